# The paging of ten public APIs, for `benchmarks/drafts.py --key`. It is model-labelled, from the
# vendors' documents, paging guides and client libraries. docs/own-api.md names the documents.
intercom.yaml:
  - rule: {style: page, param: page, size: per_page, max: 150}
    operations:
      GET /articles: data
      GET /companies: data
      POST /companies/list: data
      GET /companies/{company_id}/contacts: data
      GET /contacts/{contact_id}/companies: companies
      GET /contacts/{contact_id}/notes: data
      GET /help_center/collections: data
      GET /help_center/help_centers: data
  - rule: {style: cursor, param: starting_after, next: pages.next.starting_after, size: per_page, max: 150}
    operations:
      GET /contacts: data
      GET /conversations: conversations
  - rule: {style: cursor, param: starting_after, next: pages.next.starting_after, size: per_page, max: 150, in: body.pagination}
    operations:
      POST /contacts/search: data
      POST /conversations/search: conversations
      POST /tickets/search: tickets
linode.yaml:
  - rule: {style: page, param: page, size: page_size, max: 500, total: results}
    operations:
      GET /account/entity-transfers: data
      GET /account/events: data
      GET /account/invoices: data
      GET /account/invoices/{invoiceId}/items: data
      GET /account/logins: data
      GET /account/maintenance: data
      GET /account/notifications: data
      GET /account/oauth-clients: data
      GET /account/payment-methods: data
      GET /account/payments: data
      GET /account/service-transfers: data
      GET /account/users: data
      GET /databases/engines: data
      GET /databases/instances: data
      GET /databases/mongodb/instances: data
      GET /databases/mongodb/instances/{instanceId}/backups: data
      GET /databases/mysql/instances: data
      GET /databases/mysql/instances/{instanceId}/backups: data
      GET /databases/postgresql/instances: data
      GET /databases/postgresql/instances/{instanceId}/backups: data
      GET /databases/types: data
      GET /domains: data
      GET /domains/{domainId}/records: data
      GET /images: data
      GET /linode/instances: data
      GET /linode/instances/{linodeId}/configs: data
      GET /linode/instances/{linodeId}/disks: data
      GET /linode/instances/{linodeId}/firewalls: data
      GET /linode/instances/{linodeId}/nodebalancers: data
      GET /linode/instances/{linodeId}/volumes: data
      GET /linode/kernels: data
      GET /linode/stackscripts: data
      GET /linode/types: data
      GET /lke/clusters: data
      GET /lke/clusters/{clusterId}/api-endpoints: data
      GET /lke/clusters/{clusterId}/pools: data
      GET /lke/versions: data
      GET /longview/clients: data
      GET /longview/subscriptions: data
      GET /managed/contacts: data
      GET /managed/credentials: data
      GET /managed/issues: data
      GET /managed/linode-settings: data
      GET /managed/services: data
      GET /networking/firewalls: data
      GET /networking/firewalls/{firewallId}/devices: data
      GET /networking/ips: data
      GET /networking/ipv6/pools: data
      GET /networking/ipv6/ranges: data
      GET /networking/vlans: data
      GET /nodebalancers: data
      GET /nodebalancers/{nodeBalancerId}/configs: data
      GET /nodebalancers/{nodeBalancerId}/configs/{configId}/nodes: data
      GET /object-storage/buckets: data
      GET /object-storage/buckets/{clusterId}: data
      GET /object-storage/clusters: data
      GET /object-storage/keys: data
      GET /profile/apps: data
      GET /profile/devices: data
      GET /profile/logins: data
      GET /profile/sshkeys: data
      GET /profile/tokens: data
      GET /regions: data
      GET /support/tickets: data
      GET /support/tickets/{ticketId}/replies: data
      GET /tags: data
      GET /tags/{label}: data
      GET /volumes: data
  - rule: {style: cursor, param: marker, next: next_marker, size: page_size, max: 500}
    operations:
      GET /object-storage/buckets/{clusterId}/{bucket}/object-list: data
square.yaml:
  - rule: {style: link}
    operations:
      GET /v1/me/employees: "@"
      GET /v1/me/roles: "@"
      GET /v1/{location_id}/orders: "@"
      GET /v1/{location_id}/payments: "@"
      GET /v1/{location_id}/refunds: "@"
      GET /v1/{location_id}/settlements: "@"
  - rule: {style: cursor, param: cursor, next: cursor}
    operations:
      GET /v2/bank-accounts: bank_accounts
      GET /v2/bookings/team-member-booking-profiles: team_member_booking_profiles
      GET /v2/cards: cards
      GET /v2/cash-drawers/shifts: items
      GET /v2/cash-drawers/shifts/{shift_id}/events: events
      GET /v2/catalog/list: objects
      POST /v2/catalog/search: objects
      POST /v2/catalog/search-catalog-items: items
      GET /v2/customers: customers
      GET /v2/customers/groups: groups
      POST /v2/customers/search: customers
      GET /v2/customers/segments: segments
      GET /v2/devices/codes: device_codes
      GET /v2/disputes: disputes
      GET /v2/disputes/{dispute_id}/evidence: evidence
      GET /v2/employees: employees
      GET /v2/gift-cards: gift_cards
      GET /v2/gift-cards/activities: gift_card_activities
      POST /v2/inventory/batch-retrieve-changes: changes
      POST /v2/inventory/batch-retrieve-counts: counts
      POST /v2/inventory/changes/batch-retrieve: changes
      POST /v2/inventory/counts/batch-retrieve: counts
      GET /v2/inventory/{catalog_object_id}: counts
      GET /v2/inventory/{catalog_object_id}/changes: changes
      GET /v2/invoices: invoices
      POST /v2/invoices/search: invoices
      GET /v2/labor/break-types: break_types
      GET /v2/labor/employee-wages: employee_wages
      POST /v2/labor/shifts/search: shifts
      GET /v2/labor/team-member-wages: team_member_wages
      GET /v2/labor/workweek-configs: workweek_configs
      GET /v2/locations/{location_id}/refunds: refunds
      GET /v2/locations/{location_id}/transactions: transactions
      POST /v2/loyalty/accounts/search: loyalty_accounts
      POST /v2/loyalty/events/search: events
      POST /v2/loyalty/rewards/search: rewards
      GET /v2/merchants: merchant
      POST /v2/orders/search: orders
      GET /v2/payments: payments
      GET /v2/refunds: refunds
      POST /v2/subscriptions/search: subscriptions
      GET /v2/subscriptions/{subscription_id}/events: subscription_events
      POST /v2/team-members/search: team_members
      POST /v2/terminals/checkouts/search: checkouts
      POST /v2/terminals/refunds/search: refunds
vercel.yaml:
  - rule: {style: cursor, param: until, next: pagination.next, size: limit, max: 100}
    operations:
      GET /v2/teams: teams
      GET /v2/teams/{teamId}/members: members
      GET /v4/aliases: aliases
      GET /v4/domains/{domain}/records: records
      GET /v5/domains: domains
      GET /v6/deployments: deployments
      GET /v9/projects/{idOrName}/domains: domains
  - rule: {style: cursor, param: from, next: pagination.next, size: limit, max: 100}
    operations:
      GET /v9/projects: projects
vimeo.yaml:
  - rule: {style: link, param: page, next: paging.next, size: per_page, max: 100}
    operations:
      GET /categories: data
      GET /categories/{category}/channels: data
      GET /categories/{category}/groups: data
      GET /categories/{category}/videos: data
      GET /channels: data
      GET /channels/{channel_id}/moderators: data
      GET /channels/{channel_id}/privacy/users: data
      GET /channels/{channel_id}/users: data
      GET /channels/{channel_id}/videos: data
      GET /channels/{channel_id}/videos/{video_id}/comments: data
      GET /channels/{channel_id}/videos/{video_id}/credits: data
      GET /channels/{channel_id}/videos/{video_id}/likes: data
      GET /channels/{channel_id}/videos/{video_id}/pictures: data
      GET /channels/{channel_id}/videos/{video_id}/privacy/users: data
      GET /groups: data
      GET /groups/{group_id}/users: data
      GET /groups/{group_id}/videos: data
      GET /me/albums: data
      GET /me/albums/{album_id}/videos: data
      GET /me/appearances: data
      GET /me/categories: data
      GET /me/channels: data
      GET /me/followers: data
      GET /me/following: data
      GET /me/groups: data
      GET /me/likes: data
      GET /me/ondemand/pages: data
      GET /me/ondemand/purchases: data
      GET /me/pictures: data
      GET /me/portfolios: data
      GET /me/portfolios/{portfolio_id}/videos: data
      GET /me/presets: data
      GET /me/presets/{preset_id}/videos: data
      GET /me/projects: data
      GET /me/projects/{project_id}/videos: data
      GET /me/videos: data
      GET /me/watched/videos: data
      GET /me/watchlater: data
      GET /ondemand/genres/{genre_id}/pages: data
      GET /ondemand/pages/{ondemand_id}/backgrounds: data
      GET /ondemand/pages/{ondemand_id}/likes: data
      GET /ondemand/pages/{ondemand_id}/pictures: data
      GET /ondemand/pages/{ondemand_id}/promotions: data
      GET /ondemand/pages/{ondemand_id}/promotions/{promotion_id}/codes: data
      GET /ondemand/pages/{ondemand_id}/seasons: data
      GET /ondemand/pages/{ondemand_id}/seasons/{season_id}/videos: data
      GET /ondemand/pages/{ondemand_id}/videos: data
      GET /tags/{word}/videos: data
      GET /users: data
      GET /users/{user_id}/albums: data
      GET /users/{user_id}/albums/{album_id}/custom_thumbnails: data
      GET /users/{user_id}/albums/{album_id}/logos: data
      GET /users/{user_id}/albums/{album_id}/videos: data
      GET /users/{user_id}/appearances: data
      GET /users/{user_id}/categories: data
      GET /users/{user_id}/channels: data
      GET /users/{user_id}/followers: data
      GET /users/{user_id}/following: data
      GET /users/{user_id}/groups: data
      GET /users/{user_id}/likes: data
      GET /users/{user_id}/ondemand/pages: data
      GET /users/{user_id}/pictures: data
      GET /users/{user_id}/portfolios: data
      GET /users/{user_id}/portfolios/{portfolio_id}/videos: data
      GET /users/{user_id}/presets: data
      GET /users/{user_id}/presets/{preset_id}/videos: data
      GET /users/{user_id}/projects: data
      GET /users/{user_id}/projects/{project_id}/videos: data
      GET /users/{user_id}/videos: data
      GET /users/{user_id}/watchlater: data
      GET /videos: data
      GET /videos/{video_id}/comments: data
      GET /videos/{video_id}/comments/{comment_id}/replies: data
      GET /videos/{video_id}/credits: data
      GET /videos/{video_id}/likes: data
      GET /videos/{video_id}/pictures: data
      GET /videos/{video_id}/privacy/domains: data
      GET /videos/{video_id}/privacy/users: data
      GET /videos/{video_id}/videos: data
  - rule: {style: link, param: offset, next: paging.next, size: per_page, max: 100}
    operations:
      GET /me/feed: data
      GET /users/{user_id}/feed: data
klaviyo.json:
  - rule:
      - {style: link, param: "page[cursor]", next: links.next, size: "page[size]", max: 100}
      - {style: cursor, param: "page[cursor]", next: links.next, size: "page[size]", max: 100}
    operations:
      GET /api/campaigns: data
      GET /api/catalog-items: data
      GET /api/catalog-categories: data
      GET /api/catalog-categories/{id}/items: data
      GET /api/catalog-items/{id}/variants: data
      GET /api/catalog-items/{id}/categories: data
      GET /api/coupons: data
      GET /api/coupons/{id}/relationships/coupon-codes: data
      GET /api/object-types/{id}/object-records: data
      GET /api/forms: data
      GET /api/forms/{id}/relationships/form-versions: data
      GET /api/lists/{id}/relationships/profiles: data
      GET /api/profiles: data
      GET /api/push-tokens: data
      GET /api/profile-bulk-import-jobs/{id}/relationships/profiles: data
      GET /api/segments/{id}/relationships/profiles: data
      GET /api/template-universal-content: data
      GET /client/reviews: data
  - rule:
      - {style: link, param: "page[cursor]", next: links.next}
      - {style: cursor, param: "page[cursor]", next: links.next}
    operations:
      GET /api/campaigns/{id}/campaign-messages: data
      GET /api/campaign-audiences/{id}/campaign-messages: data
      GET /api/catalog-item-bulk-update-jobs: data
      GET /api/catalog-variant-bulk-create-jobs: data
      GET /api/catalog-variant-bulk-delete-jobs: data
      GET /api/catalog-category-bulk-update-jobs: data
      GET /api/coupon-code-bulk-create-jobs: data
      GET /api/object-types/{id}/object-ingestion-logs: data
      GET /api/profile-suppression-bulk-create-jobs: data
  - rule:
      - {style: link, param: "page[cursor]", next: links.next, size: "page[size]", max: 1000}
      - {style: cursor, param: "page[cursor]", next: links.next, size: "page[size]", max: 1000}
    operations:
      GET /api/events: data
  - rule:
      - {style: link, param: "page[cursor]", next: links.next, size: "page[size]", max: 50}
      - {style: cursor, param: "page[cursor]", next: links.next, size: "page[size]", max: 50}
    operations:
      GET /api/flows/{id}/flow-actions: data
      GET /api/flow-actions/{id}/flow-messages: data
  - rule:
      - {style: link, param: "page[cursor]", next: links.next, size: "page[size]", max: 10}
      - {style: cursor, param: "page[cursor]", next: links.next, size: "page[size]", max: 10}
    operations:
      GET /api/lists: data
      GET /api/segments: data
  - rule:
      - {style: link, param: page_cursor, next: links.next}
      - {style: cursor, param: page_cursor, next: links.next}
    operations:
      POST /api/campaign-values-reports: data.attributes.results
      POST /api/flow-series-reports: data.attributes.results
  - rule:
      - {style: link, param: "page[cursor]", next: links.next, size: "page[size]", max: 25}
      - {style: cursor, param: "page[cursor]", next: links.next, size: "page[size]", max: 25}
    operations:
      GET /api/tag-groups: data
  - rule:
      - {style: link, param: "page[cursor]", next: links.next, size: "page[size]", max: 1}
      - {style: cursor, param: "page[cursor]", next: links.next, size: "page[size]", max: 1}
    operations:
      GET /api/tracking-settings: data
  - rule:
      - {style: link, param: "page[cursor]", next: links.next, size: "page[size]", max: 20}
      - {style: cursor, param: "page[cursor]", next: links.next, size: "page[size]", max: 20}
    operations:
      GET /api/web-feeds: data
mailchimp.json:
  - rule: {style: offset, param: offset, size: count, max: 1000, total: total_items}
    operations:
      GET /activity-feed/chimp-chatter: chimp_chatter
      GET /audiences: audiences
      GET /authorized-apps: apps
      GET /batches: batches
      GET /template-folders: folders
      GET /campaigns: campaigns
      GET /conversations: conversations
      GET /file-manager/folders: folders
      GET /lists: lists
      GET /lists/{list_id}/growth-history: history
      GET /lists/{list_id}/interest-categories/{interest_category_id}/interests: interests
      GET /lists/{list_id}/segments/{segment_id}/members: members
      GET /lists/{list_id}/members/{subscriber_hash}/events: events
      GET /lists/{list_id}/merge-fields: merge_fields
      GET /reports/{campaign_id}/click-details: urls_clicked
      GET /reports/{campaign_id}/open-details: members
      GET /reports/{campaign_id}/locations: locations
      GET /reports/{campaign_id}/unsubscribed: unsubscribes
      GET /templates: templates
      GET /ecommerce/stores: stores
      GET /ecommerce/stores/{store_id}/carts/{cart_id}/lines: lines
      GET /ecommerce/stores/{store_id}/promo-rules: promo_rules
      GET /ecommerce/stores/{store_id}/orders: orders
      GET /ecommerce/stores/{store_id}/products: products
      GET /ecommerce/stores/{store_id}/products/{product_id}/images: images
      GET /facebook-ads: facebook_ads
      GET /reporting/facebook-ads/{outreach_id}/ecommerce-product-activity: products
      GET /reporting/surveys: surveys
  - rule: {style: offset, param: offset, size: count, max: 1000}
    operations:
      GET /lists/{list_id}/members/{subscriber_hash}/activity-feed: activity
miro.json:
  - rule: {style: cursor, param: cursor, next: cursor, size: limit, max: 100}
    operations:
      GET /v2/orgs/{org_id}/ai-interaction-logs: data
      GET /v2/audit/logs: data
      GET /v2/orgs/{org_id}/cases: data
      GET /v2/orgs/{org_id}/cases/{case_id}/legal-holds: data
      GET /v2/orgs/{org_id}/cases/{case_id}/export-jobs: data
      GET /v2/orgs/{org_id}/cases/{case_id}/legal-holds/{legal_hold_id}/content-items: data
      GET /v2/orgs/{org_id}/members: data
      GET /v2/orgs/{org_id}/teams/{team_id}/projects: data
      GET /v2/orgs/{org_id}/teams/{team_id}/projects/{project_id}/members: data
      GET /v2/orgs/{org_id}/teams: data
      GET /v2/orgs/{org_id}/teams/{team_id}/members: data
      GET /v2/orgs/{org_id}/groups: data
      GET /v2/orgs/{org_id}/groups/{group_id}/members: data
      GET /v2/orgs/{org_id}/groups/{group_id}/teams: data
      GET /v2/orgs/{org_id}/teams/{team_id}/groups: data
      GET /v2/orgs/{org_id}/boards/{board_id}/groups: data
      GET /v2/orgs/{org_id}/projects/{project_id}/groups: data
  - rule: {style: cursor, param: cursor, next: cursor, size: limit, max: 500}
    operations:
      GET /v2/orgs/{org_id}/boards/export/jobs: data
      GET /v2/orgs/{org_id}/boards/export/jobs/{job_id}/tasks: data
  - rule: {style: cursor, param: cursor, next: cursor, size: limit, max: 1000}
    operations:
      GET /v2/orgs/{org_id}/content-logs/items: data
  - rule: {style: offset, param: startIndex, first: 1, size: count, max: 1000, total: totalResults}
    operations:
      GET /Users: Resources
      GET /Groups: Resources
  - rule:
      - {style: offset, param: offset, size: limit, max: 50, total: total}
      - {style: link, param: offset, next: links.next, size: limit, max: 50}
    operations:
      GET /v2/boards: data
      GET /v2/boards/{board_id}/members: data
      GET /v2/boards/{board_id}/tags: data
      GET /v2/boards/{board_id_PlatformTags}/items: data
  - rule:
      - {style: cursor, param: cursor, next: cursor, size: limit, max: 50}
      - {style: link, param: cursor, next: links.next, size: limit, max: 50}
    operations:
      GET /v2/boards/{board_id}/connectors: data
      GET /v2/boards/{board_id}/items: data
      GET /v2/boards/{board_id_PlatformContainers}/items: data
      GET /v2-experimental/boards/{board_id}/items: data
      GET /v2-experimental/boards/{board_id}/code_widgets: data
  - rule:
      - {style: cursor, param: cursor, next: cursor, size: limit, max: 100}
      - {style: link, param: cursor, next: links.next, size: limit, max: 100}
    operations:
      GET /v2-experimental/boards/{board_id}/mindmap_nodes: data
  - rule: {style: cursor, param: cursor, next: cursor, size: limit, max: 50}
    operations:
      GET /v2/boards/{board_id}/groups: data
      GET /v2/boards/{board_id}/groups/items: data.data
okta.yaml:
  - rule: {style: link, param: after}
    operations:
      GET /api/v1/agentPools: "@"
      GET /integrations/api/v1/api-services: "@"
  - rule: {style: link, param: after, size: limit, max: 1000}
    operations:
      GET /api/v1/apps/{appId}/group-push/mappings: "@"
      GET /api/v1/groups/{groupId}/users: "@"
      GET /api/v1/identity-sources/{identitySourceId}/groups/{groupOrExternalId}/membership: memberExternalIds
  - rule: {style: link, param: after, size: limit, max: 200}
    operations:
      GET /api/v1/apps/{appId}/tokens: "@"
      GET /api/v1/authorizationServers: "@"
      GET /api/v1/authorizationServers/{authServerId}/clients/{clientId}/tokens: "@"
      GET /api/v1/brands: "@"
      GET /api/v1/brands/{brandId}/templates/email/{templateName}/customizations: "@"
      GET /api/v1/groups/{groupId}/apps: "@"
      GET /api/v1/groups/{groupId}/roles/{roleAssignmentId}/targets/catalog/apps: "@"
      GET /api/v1/idps/credentials/keys: "@"
      GET /api/v1/logStreams: "@"
      GET /api/v1/mappings: "@"
      GET /api/v1/realm-assignments/operations: "@"
      GET /api/v1/trustedOrigins: "@"
      GET /api/v1/users/{userId}/clients/{clientId}/tokens: "@"
      GET /api/v1/users/{userId}/roles/{roleAssignmentId}/targets/catalog/apps: "@"
      GET /api/v1/users/{userId}/roles/{roleIdOrEncodedRoleId}/targets: "@"
      GET /oauth2/v1/clients/{clientId}/roles/{roleAssignmentId}/targets/groups: "@"
      GET /privileged-access/api/v1/service-accounts: "@"
  - rule: {style: link, param: after, size: limit, max: 10000}
    operations:
      GET /api/v1/groups: "@"
  - rule:
      - {style: link, param: after, next: _links.next.href, size: limit, max: 200}
      - {style: cursor, param: after, next: _links.next.href, size: limit, max: 200}
    operations:
      GET /api/v1/iam/governance/bundles: bundles
      GET /api/v1/iam/governance/bundles/{bundleId}/entitlements/{entitlementId}/values: entitlementValues
      GET /api/v1/iam/resource-sets/{resourceSetIdOrLabel}/resources: resources
  - rule:
      - {style: link, param: after, next: _links.next.href}
      - {style: cursor, param: after, next: _links.next.href}
    operations:
      GET /api/v1/iam/resource-sets/{resourceSetIdOrLabel}/bindings: roles
  - rule: {style: link, param: after, size: limit, max: 50}
    operations:
      GET /api/v1/principal-rate-limits: "@"
webflow.yaml:
  - rule: {style: offset, param: offset, size: limit, max: 100, total: pagination.total}
    operations:
      GET /workspaces/{workspace_id_or_slug}/audit_logs: items
      GET /sites/{site_id}/activity_logs: items
      GET /collections/{collection_id}/items: items
      GET /collections/{collection_id}/items/live: items
      GET /sites/{site_id}/comments: comments
      GET /sites/{site_id}/comments/{comment_thread_id}/replies: comments
      GET /sites/{site_id}/pages: pages
      GET /pages/{page_id}/dom: nodes
      GET /sites/{site_id}/components: components
      GET /sites/{site_id}/components/{component_id}/dom: nodes
      GET /sites/{site_id}/components/{component_id}/properties: properties
      GET /sites/{site_id}/custom_code/blocks: blocks
      GET /sites/{site_id}/assets: assets
      GET /sites/{site_id}/custom_fonts: customFonts
      GET /sites/{site_id}/forms: forms
      GET /forms/{form_id}/submissions: formSubmissions
      GET /sites/{site_id}/form_submissions: formSubmissions
      GET /sites/{site_id}/forms/{form_id}/submissions: formSubmissions
      GET /sites/{site_id}/products: items
      GET /sites/{site_id}/orders: orders
