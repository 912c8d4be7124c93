version: 1
area: confluence
summary: Confluence pages and spaces, on Cloud and Data Center.
prose: false
tokenBudget: 3680
hooks: toil.areas.confluence.hooks
# Data Center shows a webhook with the secret that signs its calls.
hide: {fields: [secret, password], under: /rest/api/webhooks}
guide: |
  Name a page by its id or its pasted URL, and a space by its key.

  Text is Markdown. What Markdown cannot express is a placeholder, such as `<toc#1a2b/>`: keep it
  as it is. `user search` returns a user's `mention`. `![alt](a.png)` shows an attachment.

  Prefer `page edit`, which changes only the part that you name. `page update --body` replaces the
  entire page, and needs the `version` from a `page get` of the entire page. On `CONFLICT`, read the
  page again and redo your change on that text.

  Read a long page in parts: `page get --grep '^#'` lists its headings, and `--section` reads one.

authFailure:
  X-Seraph-LoginReason: [AUTHENTICATED_FAILED, AUTHENTICATION_DENIED]

deployments:
  cloud:
    documents:
      v1: {url: "https://dac-static.atlassian.com/cloud/confluence/swagger.v3.json", strip: /wiki}
      v2: {url: "https://developer.atlassian.com/cloud/confluence/openapi-v2.v3.json", prefix: /api/v2}
    hosts: ["*.atlassian.net", "*.jira.com", api.atlassian.com]
    apiPrefix: /wiki
    auth: basic
    whoami: {operation: getCurrentUser, take: signed_in(@)}
    effects:
      asyncConvertContentBodyRequest: read
      bulkAsyncConvertContentBodyRequest: read
      checkAccessByEmail: read
      checkContentPermission: read
      convertContentIdsToContentTypes: read
      createBulkUserLookup: read
      bulkRemoveSpacePermissionAccess: delete
      postBlogPostClassificationLevel: delete
      postPageClassificationLevel: delete
      postWhiteboardClassificationLevel: delete
      postDatabaseClassificationLevel: delete
      postRedactBlog: delete
      postRedactPage: delete
      # These delete data if the body requests it, or omits something.
      copyPage: delete # onto an existing page, whose attachments it replaces
      setRetentionPeriod: delete # of the audit log
      setSpaceRoleAssignments: delete
      updateAttachmentProperties: delete
      updateBlogPost: delete # saving with the status `draft` deletes the existing draft
      updatePage: delete
      updateRestrictions: delete
      # It lets the token bypass every page's restrictions, so it is unavailable to agents.
      enableAdminKey: delete
    responses:
      # The gateway for scoped tokens returns 401 to a valid token that lacks a scope.
      - &missing-scope
        status: 401
        when: >-
          contains(error_text(), 'scope does not match')
          && !matches(header('X-Seraph-LoginReason'), 'AUTHENTICATED_FAILED|AUTHENTICATION_DENIED')
        fix: The token lacks a scope. Create one that has it, and log in again.
        details: {reason: "'missing scope'"}
      # A bad token is served as anonymous, with no header to indicate it: v2 returns 404, v1 403,
      # and a list that anonymous users may request is empty.
      - &not-found {status: 404, checkToken: true}
      # An HTML body, which is null here, comes from a firewall.
      - &forbidden {status: 403, when: "@ != `null`", checkToken: true}
      - {operations: [searchByCQL, getSpaces], when: &no-results "results == `[]`", checkToken: true}
      - status: 202
        operations: [archivePages, copyPageHierarchy, deletePageTree, deleteSpace]
        poll: {url: "concat('wiki/rest/api/longtask/', id)", until: finished, failed: finished && !successful, take: "@"}
        fix: The task may have changed some pages. Read them before you repeat it.
    patches:
      - document: v2
        target: $.components.schemas.PageNestedBodyWrite
        update: {additionalProperties: false}
        description: Without this, it also matches every flat body, which then fails the oneOf.
      - document: v2
        target: $.components.schemas.BlogPostNestedBodyWrite
        update: {additionalProperties: false}
        description: The same fault.
      - document: v2
        target: $.components.schemas.CommentNestedBodyWrite
        update: {additionalProperties: false}
        description: The same fault.
  server:
    documents:
      server: https://dac-static.atlassian.com/server/confluence/10.2.14.swagger.v3.json
    auth: [bearer, basic]
    whoami: {operation: getCurrent, take: signed_in(@)}
    effects:
      convert: read
      GET /rest/api/space/{spaceKey}/trash: read
      PUT /rest/api/backup-restore/jobs/clear-queue: delete
      POST /rest/api/index/unindex: delete
      PUT /rest/api/permissions/anonymous/revoke: delete
      PUT /rest/api/permissions/group/{groupName}/revoke: delete
      PUT /rest/api/permissions/unlicensed/revoke: delete
      PUT /rest/api/permissions/user/{user}/revoke: delete
      PUT /rest/api/space/{spaceKey}/permissions/anonymous/revoke: delete
      PUT /rest/api/space/{spaceKey}/permissions/group/{groupName}/revoke: delete
      PUT /rest/api/space/{spaceKey}/permissions/user/{userKey}/revoke: delete
      PUT /rest/api/color-scheme/reset: delete
      PUT /rest/api/space/{spaceKey}/color-scheme/reset: delete
      # A restore replaces the existing data.
      createSiteRestoreJob: delete
      createSiteRestoreJobForUploadedBackupFile: delete
      createSpaceRestoreJob: delete
      createSpaceRestoreJobForUploadedBackupFile: delete
      # These delete data if the body requests it, or omits something.
      PUT /rest/api/content/{contentId}: delete
      PUT /rest/api/content/{id}/child/attachment/{attachmentId}: delete
      PUT /rest/api/content/{id}/restriction: delete
      PUT /rest/api/permissions: delete
      POST /rest/api/space/{spaceKey}/permissions: delete
      # These can lock a user out, so they are unavailable to agents.
      POST /rest/api/admin/user/{username}/password: delete
      POST /rest/api/user/current/password: delete
      # A webhook's URL is often enough to post to the receiving service.
      GET /rest/api/webhooks: write
      GET /rest/api/webhooks/{webhookId}: write
      GET /rest/api/webhooks/{webhookId}/latest: write
      GET /rest/api/webhooks/{webhookId}/statistics: write
      GET /rest/api/webhooks/{webhookId}/statistics/summary: write
      # A backup of the site contains password hashes.
      GET /rest/api/backup-restore/jobs/{jobId}/download: delete
    responses:
      - *missing-scope
      - *not-found
      - *forbidden
      - {operations: [GET /rest/api/search, GET /rest/api/space, getContent], when: *no-results, checkToken: true}
      - status: 202
        operations: ["DELETE /rest/api/space/{spaceKey}", "DELETE /rest/api/admin/user/{username}"]
        poll: {url: "concat('rest/api/longtask/', id)", until: "percentageComplete == `100` && successful", take: "@"}
    patches:
      - target: $.components.schemas.SearchResult.properties
        update:
          content: {$ref: "#/components/schemas/Content"}
          user: {$ref: "#/components/schemas/Person"}
        description: A result contains its entity under the entity's type, as `expand=content.space` shows.
      - target: $.components.schemas.MockAttachmentRequest.properties.file
        update: {format: binary}
        description: It is the file part of a multipart upload, as the operation's description specifies.
      - target: $.components.schemas.Person.properties
        update: {username: {type: string}, userKey: {type: string}}
        description: Only the base type is listed. The document's examples of restrictions have these.
      - target: $.components.schemas.ReferenceContent.properties
        update: {id: {type: string}}
        description: An expanded reference is the content itself.
      - target: $.paths['/rest/api/search'].get.responses['200'].content['application/json'].schema.properties
        update: {totalSize: {type: integer}}
        description: A search counts its results under this name, as on Cloud.
      - target: $.paths['/rest/api/content/{id}/label'].post.requestBody.content['application/json']
        update: {schema: {type: array, items: {$ref: "#/components/schemas/Label"}}}
        description: Its description specifies that the body is a list of labels.
      - target: $.paths['/rest/api/content/{id}/label'].post.requestBody.content['application/json'].schema['$ref']
        remove: true
        description: The list replaces the single label.
      - target: $.paths['/rest/api/content/{id}/child/attachment'].post.responses['200'].content['application/json'].schema['$ref']
        remove: true
        description: The response is a page of attachments, but the document specifies one row's type.
      - target: $.paths['/rest/api/content/{id}/child/attachment'].post.responses['200'].content['application/json'].schema
        update: {type: object, properties: {results: {type: array, items: {$ref: "#/components/schemas/Content"}}}}
        description: It is a page, as on Cloud.
      - target: $.paths['/rest/api/content/{id}/restriction'].put.responses['200'].content['application/json'].schema.properties
        update: {read: {type: object}, update: {type: object}}
        description: The restrictions may also be keyed by operation, as those of `byOperation` are.

paging:
  v1: {style: link, size: limit, max: 100, next: _links.next, rows: results}
  v2: {style: link, size: limit, max: 250, next: _links.next, rows: results}
  search: {style: link, size: limit, max: 50, next: _links.next, rows: results, total: totalSize}
  by-offset: {style: offset, param: start, size: limit, max: 50, rows: results}

flags:
  id: {type: string, positional: true, help: Page id or URL}
  space: {type: string, help: Space key, where: true, required: true}
  parent: {type: string, help: Page id or URL}
  title: {type: string, pattern: \S}
  body: {type: string, long: true}
  format: {type: string, enum: [markdown, storage]}
  version: {type: integer, minimum: 1}
  message: {type: string, help: Version note}
  allowLoss: {type: boolean, help: "Let macros, images or anchors be dropped"}
  name: {type: string, required: true, help: File name or attachment id}

views:
  cloud-page:
    id: id
    title: title
    space: space_in(_links.webui)
    parent: parentId
    status: status
    version: version.number
    updated: version.createdAt
    labels: labels.results[].name || `[]`
    url: cloud_url(_links.webui, site(), _links.base)
    body: shown(body.storage.value, input('format'), mentioned)
  server-page:
    id: id
    title: title
    space: space.key
    parent: ancestors[-1].id
    status: status
    version: version.number
    updated: version.when
    labels: metadata.labels.results[].name || `[]`
    url: concat(site(), _links.webui)
    body: shown(body.storage.value, input('format'), mentioned)
  cloud-written: {id: id, version: version.number, url: "cloud_url(_links.webui, site(), _links.base)"}
  server-written: {id: id, version: version.number, url: "concat(site(), _links.webui)"}
  label: {name: name}

commands:
  page get:
    summary: Read a page as Markdown. A slice has no version.
    keywords: [view, show, content, document, wiki, blog post, link]
    handler: toil.areas.confluence.pages:get_page
    flags: {id: {}, version: {help: An older one}, format: {}}
    slices: {by: [section, lines, grep], of: body, drop: [version]}
    cloud:
      # From getSpaces on, these resolve a URL that contains no id, for every command.
      uses:
        - getPageById
        - getBlogPostById
        - createBulkUserLookup
        - &cloud-labels {operation: getPageLabels, paging: v2}
        - {operation: getBlogPostLabels, paging: v2}
        - getSpaces
        - &cloud-pages {operation: getPagesInSpace, paging: v2}
        - getCurrentUser
      view: cloud-page
    server:
      uses:
        - getContentById
        - getUser
        - &server-labels {operation: "GET /rest/api/content/{id}/label", paging: v1, name: get_labels}
        - &server-pages {operation: getContent, paging: v1}
        - {operation: "GET /rest/api/space/{spaceKey}", name: get_space}
      view: server-page
    examples:
      - {id: "4711"}
      - {id: "4711", section: Setup}
      - {id: "4711", version: 2, format: storage}
  page search:
    summary: Search pages by text, title, label and space, or anything by CQL alone.
    keywords: [find, query, full text, descendants]
    flags:
      text: {type: string, pattern: \S}
      title: {help: Title terms}
      label: {type: string}
      space: {where: false, required: false}
      cql: {to: [], type: string, required: false}
    exclusive: [[cql, text], [cql, title], [cql, label], [cql, space]]
    needsOne: [text, title, label, space, cql]
    send:
      query.cql: >-
        cql || join(' AND ', compact([
          'type = page',
          concat('text ~ ', quote(text)),
          concat('title ~ ', quote(title)),
          concat('label = ', quote(label)),
          concat('space = ', quote(space))
        ]))
      # By default Confluence omits an archived space, even if the query names it.
      query.includeArchivedSpaces: >-
        (space || matches(cql, '(?i)\b(space(\.\w+)?|ancestor|parent|container|content|id)\s*(=|in\b)'))
        && `true` || `null`
    paging: search
    cloud:
      operation: searchByCQL
      fixed: {query.expand: [content.space]}
      ifEmpty: &cloud-space-check
        lookups:
          storedSpace:
            <<: &space-lookup
              verifies: space
              fix: Find its key with {command('space list')}.
              inconclusive: [missing scope]
            operation: getSpaces
            send: {query.keys: "[space]"}
            # A space whose key was changed has both keys.
            take: results[?contains([lower(key), lower(currentActiveAlias)], lower(input('space')))] | [0]
      view:
        id: content.id
        type: content.type || entityType
        title: content.title || plain(title)
        space: content.space.key
        updated: lastModified
        excerpt: plain(excerpt)
        url: cloud_url(url, site(), content._links.self)
    server:
      operation: GET /rest/api/search
      fixed: {query.expand: content.space}
      ifEmpty:
        lookups:
          storedSpace:
            <<: *space-lookup
            operation: GET /rest/api/space/{spaceKey}
            function: get_space
            send: {path.spaceKey: space}
      view:
        id: content.id
        type: content.type || entityType
        title: content.title || plain(title)
        space: content.space.key
        updated: lastModified
        excerpt: plain(excerpt)
        url: concat(site(), url)
    examples:
      - {text: refund policy, space: PAY}
      - {title: runbook, label: ops}
      - {cql: ancestor = 4711 ORDER BY lastmodified DESC}
  page list:
    summary: List a space's pages, each with its parent.
    keywords: [space tree, hierarchy, by title]
    handler: toil.areas.confluence.page_tree:list_pages
    returns: rows
    flags: {space: {}, title: {help: Exact title}}
    cloud:
      uses: [*cloud-pages, getSpaces]
      view: {id: id, title: title, parent: parentId, updated: version.createdAt}
    server:
      uses: [*server-pages]
      view: {id: id, title: title, parent: "ancestors[-1].id", updated: version.when}
    examples: [{space: PAY}, {space: PAY, title: Refunds}]
  page children:
    summary: List a page's direct children.
    keywords: [subpages, tree]
    handler: toil.areas.confluence.page_tree:list_children
    returns: rows
    flags: {id: {}}
    cloud:
      uses: [{operation: getPageDirectChildren, paging: v2}]
      keep: status != 'archived'
    server: {uses: [{operation: childrenOfType, paging: v1}]}
    view: {id: id, type: type, title: title}
    examples: [{id: "4711"}]
  page create:
    summary: Create a page from Markdown.
    keywords: [new, publish, write, from template]
    handler: toil.areas.confluence.pages:create_page
    flags:
      space: {}
      title: {required: true}
      body: {}
      parent: {}
      format: {enum: [markdown, storage, wiki]}
    cloud: {uses: [createPage, getSpaces], view: cloud-written}
    server: {uses: [createContent], view: server-written}
    examples:
      - {space: PAY, title: Refunds, body: Refunds take **five** days., parent: "4700"}
      - {space: PAY, title: Contents, body: <ac:structured-macro ac:name="toc"/>, format: storage}
  page update:
    summary: Rename a page, or replace its entire Markdown body. Keep placeholders like <toc#1a2b/>.
    keywords: [overwrite, title, rewrite]
    handler: toil.areas.confluence.pages:update_page
    effect: write
    because: The page's status stays current.
    destructive: true
    idempotent: false
    flags:
      id: {}
      title: {}
      body: {}
      version: {help: From page get; required with body}
      format: {enum: [markdown, storage, wiki]}
      message: {}
      allowLoss: {}
    needsOne: [title, body]
    cloud: &cloud-save
      uses: [updatePage, getPageById, updateBlogPost, getBlogPostById]
      view: cloud-written
    server: &server-save
      uses:
        - &server-update {operation: "PUT /rest/api/content/{contentId}", name: update_content}
        - getContentById
      view: server-written
    examples:
      - {id: "4711", title: Refund policy}
      - {id: "4711", body: Refunds take **three** days., version: 3, message: Faster, allowLoss: true}
      - {id: "4711", body: <p>Moved.</p>, format: storage, version: 3}
  page edit:
    summary: "Change part of a page, leaving the rest untouched: find with replace, section with body, or append. Text is Markdown."
    keywords: [update section, patch, modify, add text]
    handler: toil.areas.confluence.page_edit:edit_page
    effect: write
    because: The page's status stays current.
    destructive: true
    idempotent: false
    flags:
      id: {}
      find: {type: string, help: Text that occurs once, empty: invalid}
      replace: {type: string}
      section: {type: string, help: Heading whose content is replaced}
      body: {empty: invalid}
      append: {type: string, long: true, pattern: \S, help: Text to add at the end}
      format: {}
      version: {help: Fail if no longer current}
      message: {}
      allowLoss: {}
    exclusive: [[find, section, append], [replace, body, append]]
    needsOne: [find, section, append]
    cloud: *cloud-save
    server: *server-save
    examples:
      - {id: "4711", find: five days, replace: three days, message: Faster}
      - {id: "4711", section: Setup, body: Run `make`., version: 3, allowLoss: true}
      - {id: "4711", append: <ac:structured-macro ac:name="children"/>, format: storage}
  page move:
    summary: Move a page under a parent, or before or after a sibling.
    keywords: [reparent, reorder]
    handler: toil.areas.confluence.page_tree:move_page
    effect: write
    because: The page's status stays current.
    destructive: false
    idempotent: true
    flags: {id: {}, parent: {}, before: {type: string}, after: {type: string}}
    exclusive: [[parent, before, after]]
    needsOne: [parent, before, after]
    cloud: {uses: [movePage]}
    server:
      uses: [*server-update, getContentById]
      flags: {before: unsupported, after: unsupported}
    view: {id: pageId || id}
    examples:
      - {id: "4711", parent: "4700"}
      - {id: "4711", before: "4712"}
      - {id: "4711", after: "4712"}
  page copy:
    summary: Copy a page, by default beside itself.
    help: On Data Center a copy has no attachments or restrictions, so a page with any needs --allow-loss.
    keywords: [duplicate, clone]
    handler: toil.areas.confluence.page_copy:copy_page
    effect: write
    because: The copy is always a new page.
    destructive: false
    idempotent: false
    flags:
      id: {}
      title: {required: true}
      parent: {}
      allowLoss: {help: "Data Center: drop attachments and restrictions"}
    cloud: {uses: [copyPage, getPageById], view: cloud-written}
    server:
      uses:
        - createContent
        - getContentById
        - &server-attachments {operation: getAttachments, paging: v1}
        - &server-restrictions {operation: forOperation, name: get_restrictions_for_operation}
        - *server-labels
        - addLabels
      view: server-written
    examples:
      - {id: "4712", title: Refunds 2027}
      - {id: "4711", title: Refunds 2027, parent: "4700", allowLoss: true}
  page delete:
    summary: Move a page to the trash.
    keywords: [remove]
    handler: toil.areas.confluence.page_tree:delete_page
    flags: {id: {}}
    cloud: {uses: [deletePage]}
    server: {uses: [{operation: "DELETE /rest/api/content/{id}", name: delete_content}, getContentById]}
    resultFields: [id]
    examples: [{id: "4711"}]

  page history:
    summary: List a page's versions, newest first.
    keywords: [revisions, who changed, author]
    handler: toil.areas.confluence.history:list_versions
    returns: rows
    flags: {id: {}}
    cloud:
      uses: [{operation: getPageVersions, paging: v2}, createBulkUserLookup]
      view: {version: number, author: author, updated: createdAt, message: message || `null`}
    server:
      uses: [getContentById]
      view: {version: number, author: by.displayName, updated: when, message: message || `null`}
    examples: [{id: "4711"}]
  page diff:
    summary: Diff two versions of a page; by default, its last change.
    keywords: [compare, changes]
    handler: toil.areas.confluence.history:diff_versions
    flags: {id: {}, from: {use: version}, to: {use: version}, format: {}}
    slices: {by: [lines], of: diff}
    cloud: {uses: [getPageById, getBlogPostById, createBulkUserLookup]}
    server: {uses: [getContentById, getUser]}
    resultFields: [from, to, diff]
    examples: [{id: "4711"}, {id: "4711", from: 1, to: 2, format: storage}]
  page views:
    summary: Count a page's views and viewers.
    keywords: [analytics, statistics, popularity]
    handler: toil.areas.confluence.history:count_views
    flags: {id: {}, since: {type: string, help: YYYY-MM-DD, pattern: '^\d{4}-\d\d-\d\d$'}}
    cloud: {uses: [getViews, getViewers]}
    server: unsupported
    resultFields: [views, viewers]
    examples: [{id: "4711", since: "2026-01-01"}]

  page comments:
    summary: List a page's comments, inline ones and replies included.
    keywords: [discussion, feedback, thread]
    handler: toil.areas.confluence.comments:list_comments
    returns: rows
    flags: {id: {}}
    cloud:
      uses:
        - {operation: getPageFooterComments, paging: v2}
        - {operation: getPageInlineComments, paging: v2}
        - {operation: getFooterCommentChildren, paging: v2}
        - {operation: getInlineCommentChildren, paging: v2}
        - {operation: getFooterCommentVersionDetails, name: get_footer_version}
        - {operation: getInlineCommentVersionDetails, name: get_inline_version}
        - createBulkUserLookup
      view:
        id: id
        replyTo: parentCommentId
        author: author
        updated: version.createdAt
        anchor: properties.inlineOriginalSelection
        state: resolutionStatus
        body: shown(body.storage.value, 'markdown', mentioned)
    server:
      uses: [{operation: commentsOfContent, paging: v1}, getUser]
      view:
        id: id
        replyTo: ancestors[-1].id
        author: history.createdBy.displayName
        updated: version.when
        anchor: extensions.inlineProperties.originalSelection || `null`
        state: if(extensions.location == 'footer', `null`, extensions.resolution.status)
        body: shown(body.storage.value, 'markdown', mentioned)
    examples: [{id: "4711"}]
  page comment:
    summary: Comment on a page in Markdown, or reply to a comment.
    keywords: [inline comment, respond]
    handler: toil.areas.confluence.comments:create_comment
    flags:
      id: {}
      body: {required: true, pattern: \S}
      replyTo: {type: string, help: Comment id, pattern: "^[0-9]{1,19}$"}
      anchor: {type: string, help: "For an inline comment: plain text that occurs once"}
      format: {}
    exclusive: [[replyTo, anchor]]
    cloud:
      uses: [createFooterComment, createInlineComment, getFooterCommentById, getInlineCommentById, getPageById]
      view: {id: id, url: "cloud_url(_links.webui, site(), _links.base)"}
    server:
      uses: [createContent, getContentById]
      flags: {anchor: unsupported}
      view: {id: id, url: "concat(site(), _links.webui)"}
    examples:
      - {id: "4711", body: Is this still **true**?}
      - {id: "4711", body: <p>Yes.</p>, format: storage, replyTo: "900"}
      - {id: "4711", body: Three by now., anchor: five days}

  page labels:
    summary: List a page's labels.
    keywords: [tags]
    handler: toil.areas.confluence.labels:list_labels
    returns: rows
    flags: {id: {}}
    cloud: {uses: [*cloud-labels]}
    server: {uses: [*server-labels]}
    view: label
    examples: [{id: "4711"}]
  page label:
    summary: Add labels to a page.
    keywords: [tag]
    handler: toil.areas.confluence.labels:add_labels
    idempotent: true
    flags:
      id: {}
      labels: {type: array, items: {type: string}, required: true}
    cloud: {uses: [addLabelsToContent]}
    server: {uses: [addLabels]}
    view: {labels: "results[].name"}
    examples: [{id: "4711", labels: [ops, runbook]}]
  page unlabel:
    summary: Remove a label from a page.
    keywords: [tag, delete]
    handler: toil.areas.confluence.labels:remove_label
    flags: {id: {}, label: {type: string, required: true, pattern: \S}}
    cloud: {uses: [{operation: removeLabelFromContentUsingQueryParameter, name: remove_label}]}
    server: {uses: [{operation: deleteLabelWithQueryParam, name: remove_label}]}
    resultFields: [id, label]
    examples: [{id: "4711", label: ops}]

  page attachments:
    summary: List a page's files.
    keywords: [images]
    handler: toil.areas.confluence.attachments:list_attachments
    returns: rows
    flags: {id: {}}
    cloud:
      uses: [&cloud-attachments {operation: getPageAttachments, paging: v2}]
      view: {id: id, name: title, type: mediaType, bytes: fileSize, updated: version.createdAt}
    server:
      uses: [*server-attachments]
      view:
        id: id
        name: title
        type: extensions.mediaType || metadata.mediaType
        bytes: extensions.fileSize
        updated: version.when
    examples: [{id: "4711"}]
  page attach:
    summary: Upload files to a page, as new versions where the names exist. ![](name) shows an image.
    keywords: [attachment]
    handler: toil.areas.confluence.attachments:upload_attachments
    destructive: false
    idempotent: false
    flags: {id: {}, file: {type: array, items: file, required: true}}
    cloud:
      uses: [{operation: createOrUpdateAttachments, headers: &no-check {X-Atlassian-Token: no-check}}]
    server:
      uses:
        - {operation: createAttachments, headers: *no-check}
        - {operation: updateData, headers: *no-check}
        - *server-attachments
    view: "[].{id: id, name: title, bytes: extensions.fileSize}"
    examples: [{id: "4711", file: [flow.png, notes.txt]}]
  page download:
    summary: Download one of a page's files.
    keywords: [attachment, image]
    handler: toil.areas.confluence.attachments:download_attachment
    returns: file
    flags: {id: {}, name: {}}
    cloud:
      uses: [{operation: downloadAttatchment, returns: file, name: download_attachment}, *cloud-attachments]
    server: {uses: [*server-attachments]}
    examples: [{id: "4711", name: flow.png}]
  page detach:
    summary: Delete one of a page's files.
    keywords: [attachment, remove]
    handler: toil.areas.confluence.attachments:delete_attachment
    flags: {id: {}, name: {}}
    cloud: {uses: [deleteAttachment, *cloud-attachments]}
    server: {uses: [removeAttachment, *server-attachments]}
    resultFields: [id, name]
    examples: [{id: "4711", name: flow.png}]

  page restrictions:
    summary: List whom viewing or editing a page is limited to. Ancestors and the space may limit it further.
    keywords: [permissions, access, who can see]
    handler: toil.areas.confluence.restrictions:list_restrictions
    flags: {id: {}}
    cloud: {uses: [getRestrictionsForOperation]}
    server: {uses: [*server-restrictions]}
    resultFields: [view, edit]
    examples: [{id: "4711"}]
  page restrict:
    summary: Limit viewing or editing a page to you, these users and those already listed.
    keywords: [permissions, access, lock, private, share]
    handler: toil.areas.confluence.restrictions:restrict_page
    effect: write
    because: It sends back everyone who is already listed.
    destructive: true
    idempotent: true
    flags:
      id: {}
      action: {type: string, enum: [view, edit], required: true}
      users: {type: array, items: {type: string}, help: Ids from user search}
      groups: {type: array, items: {type: string}, help: "Ids; names on Data Center"}
    cloud: {uses: [addRestrictions, getCurrentUser]}
    server:
      uses:
        - {operation: "PUT /rest/api/content/{id}/restriction"}
        - *server-restrictions
        - {operation: getCurrent, name: get_current_user}
    resultFields: [id, action]
    examples: [{id: "4711", action: edit, users: [kim], groups: [payments]}]

  space list:
    summary: List unarchived spaces.
    keywords: [key, home page]
    flags: {type: {enum: [global, personal]}}
    fixed: {query.status: current}
    cloud:
      operation: getSpaces
      paging: v2
      # Cloud has several types of shared space, and its filter accepts only one.
      flags: {type: {to: {query.type: "if(@ == 'personal', @, `null`)"}}}
      keep: input('type') != 'global' || type != 'personal'
      view: {key: key, name: name, type: "if(type == 'personal', type, 'global')", homepage: homepageId}
    server:
      operation: GET /rest/api/space
      paging: v1
      fixed: {query.expand: homepage}
      view: {key: key, name: name, type: type, homepage: homepage.id}
    examples: [{}, {type: personal}]
  user search:
    summary: Find users by name, with the Markdown that mentions them.
    keywords: [account id, username, person, people]
    flags: {name: {to: [], help: Part of a full name, pattern: \S}}
    cloud:
      operation: searchUser
      paging: by-offset
      send: {query.cql: "concat('user.fullname ~ ', quote(name))"}
      view:
        id: user.accountId
        name: user.displayName
        mention: mention(user.accountId, 'accountid', user.displayName)
    server:
      operation: GET /rest/api/search
      paging: search
      send: {query.cql: "concat('type = user AND user.fullname ~ ', quote(name))"}
      view:
        id: user.username
        name: user.displayName
        mention: mention(user.userKey, 'userkey', user.displayName)
    examples: [{name: Kim}]
  template list:
    summary: List a space's page templates, or the site's.
    server: unsupported
    operation: getContentTemplates
    paging: by-offset
    flags: {space: {to: spaceKey, required: false, where: false}}
    ifEmpty: *cloud-space-check
    view: {id: templateId, name: name, description: description}
    examples: [{space: PAY}]
  template get:
    summary: Get a template's body in the storage format, to fill in for page create.
    server: unsupported
    operation: getContentTemplate
    fixed: {query.expand: [body.storage]}
    flags: {id: {to: contentTemplateId, help: From template list}}
    view: {id: templateId, name: name, body: body.storage.value}
    examples: [{id: "88"}]
