version: 1
area: grafana
summary: Grafana dashboards, alerts, annotations, metrics and logs.
prose: false
tokenBudget: 1550
hooks: toil.areas.grafana.hooks
guide: |
  `dashboard get` shows each panel's queries. Fill in their `$variables`, and run them with
  `metric query` (PromQL) or `log search` (LogQL) and a uid from `datasource list`.
  A query of any other data source could be SQL that deletes, so it is `api delete /ds/query`.

documents:
  api: https://raw.githubusercontent.com/grafana/grafana/main/public/openapi3.json
patches:
  - document: api
    description: The document has this response's schema but not the operation, which is the only source of a rule's state.
    target: $.paths
    update:
      /prometheus/grafana/api/v1/rules:
        get:
          operationId: RouteGetGrafanaRuleStatuses
          parameters:
            - {name: group_limit, in: query, schema: {type: integer}}
            - {name: group_next_token, in: query, schema: {type: string}}
          responses:
            "200":
              description: The rules and their states
              content: {application/json: {schema: {$ref: "#/components/schemas/RuleResponse"}}}
  - document: api
    description: Prometheus writes its labels to JSON as a map, though its Go type is a list.
    target: $.components.schemas.Labels
    update: {type: object, additionalProperties: {type: string}}
  - document: api
    description: A map has no items.
    target: $.components.schemas.Labels.items
    remove: true
apiPrefix: /api
auth: [bearer, basic]
whoami: {operation: getSignedInUser, take: login}
segments: [datasource_proxy_route]
responses:
  # A query fails inside a 400, or inside a 207 or 200, depending on the version and its toggles.
  - status: [200, 207, 400]
    operations: [POST /ds/query]
    when: results.*.error | [?@]
    message: "The query failed: {join(' ', results.*.error)}"
    fix: Correct the query, or check that the data source is up.
  # A data source reports a partial response as a notice.
  - operations: [POST /ds/query]
    when: results.*.frames[][].schema.meta.notices[] | [?severity == 'warning' || severity == 'error']
    warning: INCOMPLETE
    message: >-
      The result may be incomplete:
      {join(' ', unique(results.*.frames[][].schema.meta.notices[] | [?severity == 'warning' || severity == 'error'].text))}
  - status: 406
    operations: [getDashboardByUID]
    error: UNSUPPORTED
    fix: This Grafana does not convert a dashboard of schema v2 for its HTTP API. Open it in the browser.
  # Nothing in these responses shows that a default limit has truncated them.
  - operations: [getAnnotations]
    when: "!query('limit') && type(@) == 'array' && length(@) >= `100`"
    warning: PARTIAL
    message: Grafana returns 100 annotations by default, and there may be more. Pass the query parameter limit.
  # This is the limit that `annotation list` sends.
  - operations: [getAnnotations]
    when: query('limit') == `1000` && type(@) == 'array' && length(@) >= `1000`
    warning: INCOMPLETE
    message: Grafana returns the newest 1000 annotations, and there may be more. Read older ones with {flag('until')}.
  - operations: [search]
    when: "!query('limit') && type(@) == 'array' && length(@) >= `1000`"
    warning: PARTIAL
    message: Grafana returns 1000 rows by default, and there may be more. Pass the query parameter page.
  - operations: [getDataSources]
    when: type(@) == 'array' && length(@) == `5000`
    warning: INCOMPLETE
    message: Grafana returns at most datasource_limit data sources, 5000 by default, and there may be more.
  - operations: [RouteGetGrafanaRuleStatuses]
    when: data.groups[].rules[] | [?!uid]
    warning: INCOMPLETE
    message: Grafana before 11.6 omits the uid of each rule. Read /v1/provisioning/alert-rules with api read for it.

effects:
  # These return or create a credential.
  PUT /admin/users/{user_id}/password: delete
  GET /cloudmigration/token: delete
  POST /cloudmigration/token: delete
  GET /licensing/token: delete
  POST /licensing/token: delete
  POST /licensing/token/renew: delete
  POST /serviceaccounts/{serviceAccountId}/tokens: delete
  PUT /user/password: delete
  # Reads that have a request body.
  POST /access-control/teams/roles/search: read
  POST /access-control/users/roles/search: read
  POST /dashboards/interpolate: read
  POST /public/dashboards/{accessToken}/panels/{panelId}/query: read
  # These change state with GET.
  GET /logout/saml: write
  GET /saml/slo: write
  GET /user/email/update: write
  GET /licensing/refresh-stats: write
  # Their responses can contain credentials, or links that work as credentials.
  GET /dashboard/snapshots: write
  GET /dashboards/public-dashboards: write
  GET /dashboards/uid/{dashboardUid}/public-dashboards: write
  GET /org/invites: write
  GET /v1/provisioning/contact-points/export: write
  GET /admin/settings: write
  GET /v1/provisioning/contact-points: write
  # These delete data, or remove whatever the body omits.
  GET /snapshots-delete/{deleteKey}: delete
  POST /admin/users/{user_id}/logout: delete
  POST /admin/users/{user_id}/revoke-auth-token: delete
  POST /annotations/mass-delete: delete
  POST /user/revoke-auth-token: delete
  POST /convert/api/prom/rules: delete
  POST /convert/api/prom/rules/{NamespaceTitle}: delete
  POST /convert/prometheus/config/v1/rules: delete
  POST /convert/prometheus/config/v1/rules/{NamespaceTitle}: delete
  PUT /teams/{team_id}/members: delete
  PUT /v1/provisioning/folder/{FolderUID}/rule-groups/{Group}: delete
  POST /dashboards/uid/{uid}/permissions: delete
  POST /folders/{folder_uid}/permissions: delete
  PUT /access-control/roles/{roleUID}/assignments: delete
  PUT /access-control/teams/{teamId}/roles: delete
  PUT /access-control/users/{userId}/roles: delete
  PUT /v1/provisioning/policies: delete
  # These pass any statement to a data source, including DROP TABLE.
  POST /ds/query: delete
  POST /recording-rules/test: delete
  GET /datasources/proxy/uid/{uid}/{datasource_proxy_route}: delete
  POST /datasources/proxy/uid/{uid}/{datasource_proxy_route}: delete
  # These have the effect of their HTTP method, despite their names.
  POST /query-history: write
  POST /query-history/star/{query_history_uid}: write
  PATCH /query-history/{query_history_uid}: write
  POST /snapshots: write

paging:
  by-page: {style: page, param: page, size: limit, max: 1000}

flags:
  uid: {positional: true}
  datasource: {help: Its uid, type: string, required: true}
  since: {help: "15m, 2h, 7d or ISO time", type: string}
  until: {type: string}
  tags: {type: array, items: string}
  dashboard: {help: Its uid, type: string}

commands:
  dashboard search:
    summary: Find dashboards by title or tag.
    keywords: [list]
    operation: search
    paging: by-page
    fixed: {query.type: dash-db}
    flags: {query: {}, tags: {to: tag}, folder: {help: Its uid, type: string, to: {query.folderUIDs: "[@]"}}}
    ifEmpty:
      lookups:
        storedFolder:
          verifies: folder
          # Search accepts these uids, and no stored folder has them.
          when: "!contains(['general', 'sharedwithme'], folder)"
          operation: getFolderByUID
          send: {path.folder_uid: folder}
          fix: Look it up with {command('folder list')}.
          # The token may not read it, or it is in a format that this endpoint does not serve.
          inconclusive: &unreadable [400, 403, 406]
    view: {uid: uid, title: title, folder: folderTitle, tags: tags}
    examples: [{query: payments, tags: [prod], folder: nErXDvCkzz}]
  dashboard get:
    summary: Get a dashboard's panels and their queries.
    keywords: [graphs, charts]
    handler: toil.areas.grafana.dashboards:get_dashboard
    uses: [getDashboardByUID, getLibraryElementByUID]
    flags: {uid: {type: string}}
    view:
      uid: dashboard.uid
      title: dashboard.title
      folder: meta.folderTitle
      updated: meta.updated
      url: concat(site(), '/d/', dashboard.uid)
      variables: "dashboard.templating.list[].{name: name, value: current.value} || `[]`"
      # A library panel that could not be read has no type, and its queries are unknown.
      panels: >-
        dashboard.panels[].{
          id: id, title: title || libraryPanel.name, type: type || if(libraryPanel, 'library', `null`),
          datasource: datasource.uid || datasource || targets[0].datasource.uid,
          queries: targets[].extract_query(@) || if(libraryPanel && !type, `null`, `[]`)}
    examples: [{uid: cIBgcSjkk}]
  folder list:
    summary: List dashboard folders.
    operation: search
    paging: by-page
    fixed: {query.type: dash-folder}
    flags: {query: {}}
    view: {uid: uid, title: title, parent: folderTitle}
    examples: [{query: team}]
  datasource list:
    summary: List data sources.
    keywords: [prometheus, loki]
    operation: getDataSources
    view: {uid: uid, name: name, type: type, default: isDefault}
    examples: [{}]

  metric query:
    summary: "Run PromQL: the values now, or a series with since."
    keywords: [prometheus, mimir, cpu, latency, rate]
    operation: POST /ds/query
    effect: read
    because: It sends only `expr`, which is PromQL or LogQL. Neither can write.
    flags: {query: {type: string, positional: true}, datasource: {}, since: {}, until: {}}
    send:
      body.from: to_string(milliseconds(ago(since || until || '0s')))
      body.to: to_string(milliseconds(ago(until || '0s')))
      body.queries: >-
        [{refId: 'A', datasource: {uid: datasource}, expr: query, maxDataPoints: `30`,
          instant: !since, range: !!since, queryType: if(since, 'range', 'instant')}]
    view: extract_series(results || `{}`)
    examples:
      - {query: "sum by (job) (up)", datasource: prom}
      - {query: "rate(http_requests_total[5m])", datasource: prom, since: "2026-01-05T09:00:00Z", until: "2026-01-05T10:00:00Z"}
  log search:
    summary: Run LogQL on Loki for the newest lines, of the last hour by default.
    keywords: [errors, query]
    handler: toil.areas.grafana.logs:search_logs
    uses: [POST /ds/query]
    effect: read
    because: It sends only `expr`, which is PromQL or LogQL. Neither can write.
    flags:
      query: {help: '{app="pay"} |= "error"', type: string, positional: true}
      datasource: {}
      since: {}
      until: {}
      maxLines: {type: integer, minimum: 1, maximum: 5000, default: 50}
    view: {lines: "lines[].{time: time, line: line}", mayHaveMore: mayHaveMore}
    examples:
      - {query: '{app="pay"} |= "error"', datasource: loki, since: "2026-01-05T09:00:00Z", until: "2026-01-05T10:00:00Z", maxLines: 20}

  alert list:
    summary: List Grafana-managed alert rules and whether they are firing.
    keywords: [alarms, monitors]
    operation: RouteGetGrafanaRuleStatuses
    paging: {style: cursor, param: group_next_token, next: data.groupNextToken}
    rows: data.groups[].rules[]
    keep: "!input('state') || state == input('state')"
    flags: {state: {type: string, enum: [firing, pending, recovering, inactive]}}
    view: {uid: uid, name: name, state: state, health: health, since: activeAt, summary: annotations.summary, labels: labels}
    examples: [{state: firing}]
  alert get:
    summary: Get an alert rule's queries and condition.
    keywords: [threshold]
    operation: RouteGetAlertRule
    flags: {uid: {to: path.UID}}
    view:
      uid: uid
      name: title
      group: ruleGroup
      paused: isPaused
      for: for
      condition: condition
      queries: >-
        data[].compact({ref: refId, datasource: datasourceUid, type: model.type,
          query: model.expr || model.rawSql || model.expression || model.query,
          thresholds: model.conditions[].evaluator})
      labels: labels
      annotations: annotations
    examples: [{uid: d9f3c1a2}]

  annotation list:
    summary: List annotations, newest first.
    keywords: [deploys, markers, history]
    operation: getAnnotations
    # The endpoint is not paginated, so it sends no link. A response rule warns of a truncated list.
    paging: {style: link}
    fixed: {query.limit: 1000}
    flags: {dashboard: {to: dashboardUID}, tags: {}, since: {}, until: {}}
    # Grafana ignores a range that lacks either end, or starts at 0.
    send:
      query.from: if(since || until, max([milliseconds(ago(since)) || `1`, `1`]), `null`)
      query.to: if(since || until, milliseconds(ago(until || '0s')), `null`)
    ifEmpty:
      lookups: &dashboard-lookup
        storedDashboard:
          verifies: dashboard
          operation: getDashboardByUID
          send: {path.uid: dashboard}
          fix: Look it up with {command('dashboard search')}.
          inconclusive: *unreadable
    view: {id: id, time: time_ms(time), dashboard: dashboardUID, author: login, tags: tags, body: text}
    examples: [{dashboard: cIBgcSjkk, tags: [deploy], since: "2026-01-05T09:00:00Z", until: "2026-01-05T10:00:00Z"}]
  annotation create:
    summary: Mark a moment on graphs, now by default.
    keywords: [deploy, marker, note]
    operation: postAnnotation
    # Grafana accepts an annotation for a dashboard that does not exist.
    lookups: *dashboard-lookup
    flags:
      body: {to: body.text}
      dashboard: {to: dashboardUID}
      tags: {}
      time: {help: ISO time, type: string, to: {body.time: milliseconds(ago(@))}}
    view: {id: id}
    examples: [{body: Released 2.1, dashboard: cIBgcSjkk, tags: [deploy], time: "2026-01-05T09:00:00Z"}]
