version: 1
area: jira
summary: Jira issues, projects, boards and sprints, on Cloud and Data Center.
prose: false
tokenBudget: 6000
hooks: toil.areas.jira.hooks
guide: |
  Text is read and written as Markdown. Mention someone as `[@Kim](accountid:ID)` on Cloud and
  `[@Kim](username:ID)` on Data Center; `user search` returns the id. Keep placeholders such as
  `<status#c837 DONE/>` when you edit a text: they represent what Markdown cannot show.

  Name fields as Jira shows them: `--fields 'summary,Story Points'` to read, and
  `--field 'Story Points=3'` to write. Repeat `--field` for several values; a cascading select is
  `'Site=EU>Oslo'`. `issue fields` lists which are required, and their options.

  A user is `me`, an e-mail address, a full name or an id. A status changes only through
  `issue transition`. `--parent` is a subtask's parent or an issue's epic. An epic's issues are
  `--jql 'parent = PAY-1'` on Cloud and `--jql '"Epic Link" = PAY-1'` on Data Center.

authFailure:
  X-Seraph-LoginReason: [AUTHENTICATED_FAILED, AUTHENTICATION_DENIED]

deployments:
  cloud:
    documents:
      platform: https://developer.atlassian.com/cloud/jira/platform/swagger-v3.v3.json
      software: https://developer.atlassian.com/cloud/jira/software/swagger.v3.json
    hosts: ["*.atlassian.net", "*.jira.com", api.atlassian.com]
    auth: basic
    whoami: {operation: getCurrentUser, take: displayName}
    effects:
      # Reads by POST.
      analyseExpression: read
      bulkFetchIssues: read
      countIssues: read
      evaluateJiraExpression: read
      evaluateJSISJiraExpression: read
      getAutoCompletePost: read
      getBulkChangelogs: read
      getBulkPermissions: read
      getChangeLogsByIds: read
      getCommentsByIds: read
      getCustomFieldContextsForProjectsAndIssueTypes: read
      getCustomFieldsConfigurations: read
      getIsWatchingIssueBulk: read
      getPermittedProjects: read
      getPrecomputationsByID: read
      getRequiredWorkflowSchemeMappings: read
      getWorklogsByIssueIdAndWorklogId: read
      getWorklogsForIds: read
      listWorkflowHistory: read
      matchIssues: read
      migrateQueries: read
      MigrationResource.workflowRuleSearch_post: read
      parseJqlQueries: read
      readWorkflowFromHistory: read
      readWorkflowPreviews: read
      readWorkflows: read
      readWorkflowSchemes: read
      sanitiseJqlQueries: read
      searchAndReconsileIssuesUsingJqlPost: read
      searchForIssuesUsingJqlPost: read
      suggestedPrioritiesForMappings: read
      validateCreateWorkflows: read
      validateUpdateWorkflows: read
      # Deletes by POST or PUT. A merge deletes one version, and redaction cannot be undone.
      deleteAndReplaceVersion: delete
      deleteProjectAsynchronously: delete
      deleteWorkflowTransitionRuleConfigurations: delete
      mergeVersions: delete
      redact: delete
      removeCustomFieldContextFromProjects: delete
      removeIssueTypesFromContext: delete
      removeIssueTypesFromGlobalFieldConfigurationScheme: delete
      removeMappingsFromIssueTypeScreenScheme: delete
      submitBulkDelete: delete
      trashCustomField: delete
      trashPlan: delete
      # It deletes every grant that its body omits.
      updatePermissionScheme: delete
      # Their `update` can remove comments.
      doTransition: delete
      editIssue: delete
      # It only empties a field of the issues.
      removeIssuesFromEpic: write
      # A webhook's URL is often enough to post to the receiving service.
      GET /rest/api/3/webhook: write
      GET /rest/api/3/webhook/failed: write
    responses:
      # The gateway for scoped tokens returns 401 to a valid token that lacks a scope.
      - &missing-scope
        status: 401
        when: >-
          contains(error_text(), 'scope does not match')
          && !matches(header('X-Seraph-LoginReason'), 'AUTHENTICATED_FAILED|AUTHENTICATION_DENIED')
        fix: The token lacks a scope. Create one that has it, and log in again.
        details: {reason: "'missing scope'"}
      - operations: [searchAndReconsileIssuesUsingJqlPost, searchAndReconsileIssuesUsingJql]
        when: warnings
        warning: INCOMPLETE
        message: "Jira may have omitted issues: {join(' ', warnings[].message)}"
      - &unknown-jql-value
        when: issues == `[]` && matches(join(' ', warningMessages), 'does not exist for (the )?field')
        error: NOT_FOUND
        message: "{join(' ', warningMessages)}"
        fix: Correct the value. One that the token may not see is also reported as missing.
      - &jql-warning {when: issues != `null` && warningMessages, warning: JQL_WARNING, message: "{join(' ', warningMessages)}"}
      - &hidden-watchers
        operations: [getIssueWatchers]
        when: watchCount > length(watchers)
        warning: INCOMPLETE
        message: The issue has {watchCount} watchers. Seeing all of them needs the permission View voters and watchers.
      - &development-errors
        operations: [getDevelopmentSummary, getDevelopmentDetail]
        when: (summary != `null` || detail != `null`) && (errors || configErrors)
        warning: INCOMPLETE
        message: "Jira could not read a linked code host: {to_string(errors || configErrors)}"
      - operations: [submitBulkMove]
        when: taskId
        poll:
          url: concat('rest/api/3/bulk/queue/', taskId)
          until: "!contains(['ENQUEUED', 'RUNNING', 'CANCEL_REQUESTED'], status || '')"
          failed: >-
            !processedAccessibleIssues && (contains(['FAILED', 'CANCELLED', 'DEAD'], status || '')
            || status == 'COMPLETE' && (failedAccessibleIssues || invalidOrInaccessibleIssueCount > `0`))
          take: "@"
        message: >-
          Jira moved no issue. Its task ended as {status}:
          {join(' ', values(failedAccessibleIssues)[]) || 'check the keys and your permissions.'}
    patches:
      - document: platform
        description: An upload is multipart parts named `file`, as the operation's description specifies.
        target: $.paths['/rest/api/3/issue/{issueIdOrKey}/attachments'].post.requestBody.content.*.schema
        remove: true
      - document: platform
        description: The same.
        target: $.paths['/rest/api/3/issue/{issueIdOrKey}/attachments'].post.requestBody.content.*
        update: &upload
          schema:
            type: object
            required: [file]
            properties: {file: {type: array, items: {type: string, format: binary}}}
      - document: platform
        description: These lists require misspelt names that the schemas do not have.
        target: $.components.schemas['IssueBulkMovePayload','targetToSourcesMapping'].required
        remove: true
      - document: platform
        description: The development panel's endpoints, which no document has.
        target: $.paths
        update:
          /rest/dev-status/1.0/issue/summary: &development-summary
            get:
              operationId: getDevelopmentSummary
              parameters: [{name: issueId, in: query, required: true, schema: {type: string}}]
              responses:
                "200":
                  description: ""
                  content:
                    application/json:
                      schema:
                        type: object
                        properties: {summary: {type: object}, errors: {type: array}, configErrors: {type: array}}
          /rest/dev-status/1.0/issue/detail: &development-detail
            get:
              operationId: getDevelopmentDetail
              parameters:
                - {name: issueId, in: query, required: true, schema: {type: string}}
                - {name: applicationType, in: query, required: true, schema: {type: string}}
                - {name: dataType, in: query, required: true, schema: {type: string}}
              responses:
                "200":
                  description: ""
                  content:
                    application/json:
                      schema: {type: object, properties: {detail: {type: array}, errors: {type: array}}}
      - document: platform
        description: A worklog's start has no colon in its offset, as the operation's example shows.
        target: $.components.schemas.Worklog.properties.started.format
        remove: true
      - document: platform
        description: The response is a list, as its schema specifies, but its example is one user.
        target: $.paths['/rest/api/3/user/assignable/search'].get.responses['200'].content.*.example
        remove: true
      - document: software
        description: These parameters are comma-separated text, and are typed as empty objects.
        target: $.paths.*.get.parameters[?@.name == 'fields' || @.name == 'state'].schema
        remove: true
      - document: software
        description: The same.
        target: $.paths.*.get.parameters[?@.name == 'fields' || @.name == 'state']
        update: {schema: {type: string}}
      - document: software
        description: The response is a sprint, as its example shows, and it has no schema.
        target: $.paths['/rest/agile/1.0/sprint/{sprintId}'].get.responses['200'].content.*
        update: {schema: {type: object, properties: {id: {type: integer}, state: {type: string}}}}

  server:
    documents:
      server: https://dac-static.atlassian.com/server/jira/platform/jira_software_dc_11002_swagger.v3.json
    apiPrefix: /rest
    auth: [bearer, basic]
    whoami: {operation: GET /api/2/myself, take: displayName}
    effects:
      # Reads by POST.
      POST /api/2/licenseValidator: read
      POST /api/2/password/policy/createUser: read
      POST /api/2/password/policy/updateUser: read
      POST /api/2/search: read
      POST /api/2/worklog/list: read
      # Deletes by POST or PUT. Anonymising a user and reverting templates cannot be undone.
      POST /api/2/email-templates/revert: delete
      POST /api/2/user/anonymization: delete
      POST /api/2/user/anonymization/rerun: delete
      POST /api/2/version/{id}/removeAndSwap: delete
      PUT /api/2/version/{id}/mergeto/{moveIssuesTo}: delete
      # It deletes every grant that its body omits.
      updatePermissionScheme: delete
      # These issue or replace credentials, so they are unavailable to agents, like deletes.
      POST /auth/1/session: delete
      PUT /api/2/myself/password: delete
      PUT /api/2/user/password: delete
      # Their `update` can remove comments.
      doTransition: delete
      editIssue: delete
      # It only empties a field of the issues.
      POST /agile/1.0/epic/none/issue: write
    responses:
      - *missing-scope
      # A request with an expired personal access token may be served as an anonymous one.
      - {when: &anonymous "header('X-AUSERNAME') == 'anonymous'", checkToken: true}
      - {status: [400, 403, 404], when: *anonymous, checkToken: true}
      - *unknown-jql-value
      - *jql-warning
      - *hidden-watchers
      - *development-errors
      # Jira 11 returns at most 100 users, and earlier versions 1,000, whatever the offset.
      - operations: [findUsers, GET /api/2/user/assignable/search]
        when: type(@) == 'array' && contains(`[100, 1000]`, length(@))
        warning: INCOMPLETE
        message: Jira returns at most {length(@)} users, and more may match. Narrow the query.
    patches:
      - document: server
        description: An upload is multipart parts named `file`, as the operation's description specifies.
        target: $.paths['/api/2/issue/{issueIdOrKey}/attachments'].post.requestBody.content.*.schema
        remove: true
      - document: server
        description: The same.
        target: $.paths['/api/2/issue/{issueIdOrKey}/attachments'].post.requestBody.content.*
        update: *upload
      - document: server
        description: The development panel's endpoints, which no document has.
        target: $.paths
        update:
          /dev-status/1.0/issue/summary: *development-summary
          /dev-status/1.0/issue/detail: *development-detail
      - document: server
        description: These parameters are comma-separated text, and are typed as empty objects.
        target: $.paths.*.get.parameters[?@.schema.items['$ref'] == '#/components/schemas/StringList' || @.schema['$ref'] == '#/components/schemas/StringList'].schema
        remove: true
      - document: server
        description: The same.
        target: $.paths.*.get.parameters[?!@.schema]
        update: {schema: {type: string}}
      - document: server
        description: The operation's text names `expand`, and its parameters omit it.
        target: $.paths['/api/2/issue/{issueIdOrKey}/transitions'].get.parameters
        update: {name: expand, in: query, schema: {type: string}}
      - document: server
        description: A field's value is any JSON, such as the text of a summary.
        target: $.components.schemas['IssueUpdateBean','IssueBean'].properties.fields.additionalProperties.type
        remove: true
      - document: server
        description: A property's value is any JSON.
        target: $.components.schemas.EntityPropertyBean.properties.value.type
        remove: true
      - document: server
        description: An edit is keyed by its verb, as the schema's example shows.
        target: $.components.schemas.FieldOperation.properties
        remove: true
      - document: server
        description: A version's dates are days, such as 2026-03-31.
        target: $.components.schemas.VersionBean.properties['releaseDate','startDate']
        update: {format: date}
      - document: server
        description: These responses are lists or pages, but the document specifies one row's type.
        target: >-
          $.paths['/api/2/field', '/api/2/project', '/api/2/project/{projectIdOrKey}/components',
          '/api/2/project/{projectIdOrKey}/versions', '/api/2/user/search',
          '/api/2/user/assignable/search', '/api/2/issue/createmeta/{projectIdOrKey}/issuetypes',
          '/api/2/issue/createmeta/{projectIdOrKey}/issuetypes/{issueTypeId}', '/agile/1.0/board',
          '/agile/1.0/board/{boardId}/sprint', '/agile/1.0/board/{boardId}/issue',
          '/agile/1.0/board/{boardId}/backlog',
          '/api/2/issue/{issueIdOrKey}/remotelink'].get.responses['200'].content.*.schema['$ref']
        remove: true
      - document: server
        description: The same, for an upload's response.
        target: $.paths['/api/2/issue/{issueIdOrKey}/attachments'].post.responses['200'].content.*.schema['$ref']
        remove: true
      - document: server
        description: It is a list.
        target: $.paths['/api/2/field'].get.responses['200'].content.*.schema
        update: {type: array, items: {$ref: "#/components/schemas/FieldBean"}}
      - document: server
        description: It is a list.
        target: $.paths['/api/2/project'].get.responses['200'].content.*.schema
        update: {type: array, items: {$ref: "#/components/schemas/ProjectBean"}}
      - document: server
        description: It is a list.
        target: $.paths['/api/2/project/{projectIdOrKey}/components'].get.responses['200'].content.*.schema
        update: {type: array, items: {$ref: "#/components/schemas/ComponentBean"}}
      - document: server
        description: It is a list.
        target: $.paths['/api/2/project/{projectIdOrKey}/versions'].get.responses['200'].content.*.schema
        update: {type: array, items: {$ref: "#/components/schemas/VersionBean"}}
      - document: server
        description: It is a list.
        target: $.paths['/api/2/user/search','/api/2/user/assignable/search'].get.responses['200'].content.*.schema
        update: {type: array, items: {$ref: "#/components/schemas/UserBean"}}
      - document: server
        description: It is a page.
        target: $.paths['/api/2/issue/createmeta/{projectIdOrKey}/issuetypes'].get.responses['200'].content.*.schema
        update:
          type: object
          properties:
            values: {type: array, items: {$ref: "#/components/schemas/CreateMetaIssueTypeBean"}}
            total: {type: integer}
            isLast: {type: boolean}
      - document: server
        description: It is a page.
        target: $.paths['/api/2/issue/createmeta/{projectIdOrKey}/issuetypes/{issueTypeId}'].get.responses['200'].content.*.schema
        update:
          type: object
          properties:
            values: {type: array, items: {$ref: "#/components/schemas/FieldMetaBean"}}
            total: {type: integer}
            isLast: {type: boolean}
      - document: server
        description: It is a page.
        target: $.paths['/agile/1.0/board'].get.responses['200'].content.*.schema
        update:
          type: object
          properties:
            values: {type: array, items: {$ref: "#/components/schemas/BoardBean"}}
            total: {type: integer}
            isLast: {type: boolean}
      - document: server
        description: It is a page.
        target: $.paths['/agile/1.0/board/{boardId}/sprint'].get.responses['200'].content.*.schema
        update:
          type: object
          properties:
            values: {type: array, items: {$ref: "#/components/schemas/SprintBean"}}
            total: {type: integer}
            isLast: {type: boolean}
      - document: server
        description: It is a page, as a sprint's issues are.
        target: $.paths['/agile/1.0/board/{boardId}/issue','/agile/1.0/board/{boardId}/backlog'].get.responses['200'].content.*.schema
        update: {$ref: "#/components/schemas/SearchResultsBean"}
      - document: server
        description: It is a list.
        target: $.paths['/api/2/issue/{issueIdOrKey}/remotelink'].get.responses['200'].content.*.schema
        update: {type: array, items: {$ref: "#/components/schemas/RemoteIssueLinkBean"}}
      - document: server
        description: It is a list.
        target: $.paths['/api/2/issue/{issueIdOrKey}/attachments'].post.responses['200'].content.*.schema
        update: {type: array, items: {$ref: "#/components/schemas/AttachmentBean"}}
      - document: server
        description: These schemas list no fields. The main ones are the same as on Cloud.
        target: $.components.schemas
        update:
          AttachmentBean:
            properties: {id: {type: string}, filename: {type: string}, size: {type: integer}, content: {type: string}}
          EditMetaBean:
            properties: {fields: {type: object}}
          IssueLinkTypesBean:
            properties: {issueLinkTypes: {type: array, items: {$ref: "#/components/schemas/IssueLinkTypeJsonBean"}}}
          RemoteIssueLinkBean:
            properties: {id: {type: integer}, self: {type: string}, object: {type: object}}
          WatchersBean:
            properties: {watchCount: {type: integer}, watchers: {type: array, items: {$ref: "#/components/schemas/UserBean"}}}

paging:
  # Cloud accepts 5,000, and returns as many rows as it allows for the requested fields.
  cloud-issues: {style: cursor, rows: issues, param: nextPageToken, next: nextPageToken, last: isLast, size: maxResults, max: 5000}
  server-issues: {style: offset, rows: issues, param: startAt, size: maxResults, max: 1000, total: total}
  by-offset: {style: offset, param: startAt, size: maxResults, max: 100, total: total}
  values: {style: offset, rows: values, param: startAt, size: maxResults, max: 100, total: total, last: isLast}
  agile: {style: offset, rows: values, param: startAt, size: maxResults, max: 50, total: total, last: isLast}
  users: {style: offset, param: startAt, size: maxResults, max: 100, ceiling: 1000}

flags:
  key: {to: path.issueIdOrKey, positional: true}
  keys: {to: body.issues, positional: true, schema: {type: array, items: {type: string}, minItems: 1, maxItems: 50}}
  project: {to: path.projectIdOrKey, where: true, required: true}
  board: {to: path.boardId, type: integer, where: true, required: true}
  sprint: {to: path.sprintId, type: integer, positional: true}
  fields: {type: array, help: Field names to show instead}
  field: {type: pairs, help: 'Other fields by name: {"Story Points":3}'}
  description: {long: true, help: Markdown}
  body: {long: true, required: true, help: "Markdown. Mention: [@Name](accountid:ID), on Data Center (username:ID)"}
  format: {enum: [markdown, adf, wiki]}
  allowLoss: {type: boolean, help: Let the new text drop images or placeholders}
  assignee: {help: "me, e-mail or name"}
  parent: {help: Parent or epic key}
  labels: {type: array}
  day: {pattern: '^\d{4}-\d\d-\d\d$', help: YYYY-MM-DD}
  time: {help: ISO time with offset}

views:
  # The handlers build the issue rows, because the caller selects their columns.
  unchanged: "@"
  comment: {id: id, author: author.displayName, created: created, restrictedTo: visibility.value, internal: is_internal(@), body: markdown(body)}
  change: {created: created, author: author.displayName, changes: "items[].{field: field, from: fromString, to: toString}"}
  cloud-user: {id: accountId, name: displayName, email: emailAddress, active: active}
  server-user: {id: name, name: displayName, email: emailAddress, active: active}
  named: {id: id, name: name}
  sprint: {id: id, name: name, state: state, start: startDate, end: endDate, goal: goal}
  moved: {keys: input('keys')}

commands:
  issue get:
    summary: Get an issue, with its description, links and custom fields.
    keywords: [ticket, view, show, subtasks, dependencies, status, assignee, details]
    flags: {key: {}, fields: {}, format: {}}
    handler: toil.areas.jira.issue_queries:get_issue
    cloud: {uses: [&cloud-issue "GET /rest/api/3/issue/{issueIdOrKey}", getFields, &comments {operation: getComments, paging: by-offset, rows: comments}]}
    server: {uses: [&server-issue "GET /api/2/issue/{issueIdOrKey}", getFields, *comments]}
    view: unchanged
    resultFields:
      [key, url, summary, status, type, priority, assignee, reporter, labels, created, updated,
       resolution, resolved, due, components, fixVersions, affectsVersions, estimate, security,
       parent, subtasks, links, environment, description, "*"]
    examples:
      - {key: PAY-1}
      - {key: PAY-1, fields: [description, Story Points], format: markdown}
  issue search:
    summary: Search issues by JQL, or by text and project.
    keywords: [list, find, tickets, query, epic, children, mine, bugs, stories, assigned, open, filter]
    flags:
      jql: {}
      text: {help: Search terms}
      project: {required: false}
      fields: {}
    exclusive: [[jql, text], [jql, project]]
    needsOne: [jql, text, project]
    returns: rows
    handler: toil.areas.jira.issue_queries:search_issues
    cloud:
      uses:
        - {operation: searchAndReconsileIssuesUsingJqlPost, paging: cloud-issues, name: search}
        - getFields
        - *comments
        - &parse-jql {operation: parseJqlQueries, name: parse_jql}
        - getProject
        - {operation: searchProjects, paging: values}
    server:
      uses: [&server-search {operation: POST /api/2/search, paging: server-issues, name: search}, getFields, *comments]
    view: unchanged
    resultFields: &row-fields [key, summary, status, type, priority, assignee, updated]
    examples:
      - {jql: assignee = currentUser() AND statusCategory != Done}
      - {text: refund rounding, project: PAY, fields: [summary, Story Points]}
  issue schema:
    summary: JSON Schema and examples of the inputs to create or update an issue.
    connected: false
    handler: toil.areas.jira.input_schemas:get_input_schemas
    resultFields: [create, update]
    examples: [{}]
  issue types:
    summary: List a project's issue types.
    flags: {project: {}}
    cloud: {operation: getCreateIssueMetaIssueTypes, paging: by-offset, rows: issueTypes || createMetaIssueType}
    server: {operation: getCreateIssueMetaProjectIssueTypes, paging: values}
    view: {id: id, name: name, subtask: subtask}
    examples: [{project: PAY}]
  issue fields:
    summary: List settable fields and their options, for a new issue (project, type) or an existing one (key).
    keywords: [required, allowed values, createmeta, editmeta, custom, select]
    flags: {project: {required: false}, type: {}, key: {positional: false}, query: {help: Part of a name}}
    exclusive: [[key, project], [key, type]]
    needsOne: [key, type]
    returns: rows
    handler: toil.areas.jira.screens:list_settable_fields
    cloud:
      uses:
        - &cloud-types {operation: getCreateIssueMetaIssueTypes, paging: by-offset, rows: issueTypes || createMetaIssueType, name: issue_types}
        - &cloud-screen {operation: getCreateIssueMetaIssueTypeId, paging: by-offset, rows: fields || results, name: create_screen}
        - getEditIssueMeta
    server:
      uses:
        - &server-types {operation: getCreateIssueMetaProjectIssueTypes, paging: values, name: issue_types}
        - &server-screen {operation: getCreateIssueMetaFields, paging: values, name: create_screen}
        - getEditIssueMeta
    view:
      id: fieldId
      name: name
      type: field_type(schema)
      required: required
      options: options(allowedValues)
    examples: [{project: PAY, type: Bug}, {key: PAY-1, query: tier}]
  issue create:
    summary: Create an issue.
    keywords: [new, ticket, bug, story, task, subtask, epic, file]
    flags:
      project: {}
      type: {required: true}
      summary: {required: true}
      description: {}
      assignee: {}
      priority: {}
      labels: {}
      parent: {}
      field: {}
      format: {}
    handler: toil.areas.jira.issue_creation:create_issue
    cloud:
      uses: [createIssue, getFields, *cloud-types, *cloud-screen, findUsers, getCurrentUser]
    server:
      uses: [createIssue, getFields, *server-types, *server-screen, *server-search, findUsers, &myself {operation: GET /api/2/myself, name: get_current_user}]
    resultFields: [key, url]
    examples:
      - {project: PAY, type: Bug, summary: Refunds round down, description: Seen on **staging**.}
      - project: PAY
        type: Story
        summary: Refund in parts
        assignee: me
        priority: High
        labels: [refunds]
        parent: PAY-1
        field: {Story Points: 3, Tier: Gold}
        format: markdown
  issue create-many:
    summary: Create several issues.
    keywords: [bulk, batch, import]
    flags:
      issues:
        required: true
        help: Each as issue create's inputs
        schema: {type: array, items: {type: object}, minItems: 1, maxItems: 1000}
      project: {required: false}
      type: {}
    help: An item's project and type override the shared ones.
    handler: toil.areas.jira.bulk_creation:create_issues
    cloud: {uses: [createIssues, getFields, *cloud-types, *cloud-screen, findUsers, getCurrentUser]}
    server: {uses: [createIssues, getFields, *server-types, *server-screen, *server-search, findUsers, *myself]}
    examples:
      - {project: PAY, type: Story, issues: [{summary: Write the plan}, {summary: Fix it, type: Bug}]}
  issue update:
    summary: Change an issue's fields. Keep placeholders like <status#1a2b/> in edited text.
    keywords: [edit, set, label, epic link, unassign, estimate, due]
    flags:
      key: {}
      summary: {}
      description: {}
      assignee: {}
      priority: {empty: invalid}
      labels: {help: Replaces all}
      addLabels: {type: array}
      removeLabels: {type: array}
      parent: {empty: clear}
      field: {}
      clear: {type: array, help: Field names to empty}
      format: {}
      allowLoss: {}
    needsOne: [summary, description, assignee, priority, labels, addLabels, removeLabels, parent, field, clear]
    effect: write
    because: The body's `update` contains only labels.
    handler: toil.areas.jira.issue_update:update_issue
    cloud: {uses: [editIssue, *cloud-issue, getFields, getEditIssueMeta, findUsers, getCurrentUser]}
    server: {uses: [editIssue, *server-issue, getFields, getEditIssueMeta, *server-search, findUsers, *myself]}
    resultFields: [key, url]
    examples:
      - {key: PAY-2, summary: Refunds round up, priority: Low, addLabels: [money], removeLabels: [new]}
      - {key: PAY-2, description: Seen in **production**., format: markdown, allowLoss: true}
      - {key: PAY-2, assignee: me, labels: [money], parent: PAY-1, field: {Tier: Gold}, clear: [due]}
  issue assign:
    summary: Assign an issue. To unassign, update with clear.
    flags: {key: {}, assignee: {required: true}}
    handler: toil.areas.jira.users:assign_issue
    cloud: {uses: [assignIssue, findUsers, getCurrentUser]}
    server: {uses: [assign, findUsers, *myself]}
    resultFields: [key, assignee]
    examples: [{key: PAY-1, assignee: me}, {key: PAY-1, assignee: kim@example.com}]
  issue transitions:
    summary: List an issue's available transitions.
    flags: {key: {}}
    operation: getTransitions
    fixed: {query.expand: transitions.fields}
    rows: transitions
    view: {id: id, name: name, to: to.name, requires: "values(fields || `{}`)[?required].name"}
    examples: [{key: PAY-1}]
  issue transition:
    summary: Change an issue's status.
    keywords: [move, close, resolve, start, reopen, done, workflow, state]
    flags:
      key: {}
      to: {required: true, help: "Status, transition, or start|review|done|reopen"}
      resolution: {}
      comment: {long: true, help: Markdown}
      field: {}
      format: {}
      allowLoss: {}
    effect: write
    because: The body's `update` only adds a comment.
    handler: toil.areas.jira.transitions:transition_issue
    cloud:
      uses: [doTransition, {operation: getTransitions, name: offered_transitions}, addComment, *cloud-issue, getFields, findUsers, getCurrentUser]
    server:
      uses: [doTransition, {operation: getTransitions, name: offered_transitions}, addComment, *server-issue, getFields, *server-search, findUsers, *myself]
    resultFields: [key, status]
    examples:
      - {key: PAY-1, to: start}
      - {key: PAY-1, to: Done, resolution: Fixed, comment: Out in 2.1., field: {Tier: Gold}, format: markdown, allowLoss: false}
  issue move:
    summary: Move an issue to another project. A status that the project lacks becomes its default.
    flags: {key: {}, project: {where: false}, type: {required: true}}
    help: It waits for Jira's task, and returns the new key.
    destructive: true
    cloud: {handler: "toil.areas.jira.issue_move:move_issue", uses: [submitBulkMove, getBulkOperationProgress, *cloud-types, *cloud-issue]}
    server: unsupported
    resultFields: [key, taskId, progress]
    examples: [{key: PAY-1, project: OPS, type: Bug}]
  issue delete:
    summary: Delete an issue permanently.
    operation: deleteIssue
    flags:
      key: {}
      subtasks: {help: Delete its subtasks too, type: boolean, to: deleteSubtasks, values: {"true": "true"}}
    view: {deleted: input('key')}
    examples: [{key: PAY-1, subtasks: true}]

  issue comments:
    summary: List an issue's comments, oldest first.
    flags: {key: {}, newestFirst: {type: boolean, to: orderBy, values: {"true": -created}}}
    operation: getComments
    fixed: {query.expand: properties}
    paging: by-offset
    rows: comments
    view: comment
    examples: [{key: PAY-1, newestFirst: true}]
  issue comment:
    summary: Comment on an issue.
    keywords: [reply, note, mention]
    operation: addComment
    flags:
      key: {}
      body: {to: [], type: string}
      format: {}
      role: {help: Show only to this project role, to: {body.visibility: "{type: 'role', value: @}"}}
      internal:
        help: Hide from service desk customers
        type: boolean
        to: {body.properties: "[{key: 'sd.public.comment', value: {internal: @}}]"}
    cloud: {send: {body.body: "adf(body, format)"}}
    server: {send: {body.body: "wiki(body, format)"}}
    view: {id: id, url: "concat(site(), '/browse/', input('key'), '?focusedCommentId=', id)"}
    examples:
      - {key: PAY-1, body: Fixed in **2.1**.}
      - {key: PAY-1, body: The key was rotated., role: Developers, internal: true, format: markdown}
  comment update:
    summary: Replace a comment's text.
    keywords: [edit]
    flags: {key: {}, id: {positional: true}, body: {help: Markdown}, format: {}, allowLoss: {}}
    handler: toil.areas.jira.comments:update_comment
    uses: [updateComment, getComment]
    resultFields: [id]
    examples: [{key: PAY-1, id: "10000", body: Fixed in 2.2., format: markdown, allowLoss: true}]
  comment delete:
    summary: Delete a comment.
    operation: deleteComment
    flags: {key: {}, id: {positional: true}}
    view: {deleted: input('id')}
    examples: [{key: PAY-1, id: "10000"}]

  issue history:
    summary: List an issue's changes, oldest first.
    keywords: [changelog, audit, activity]
    flags: {key: {}}
    cloud: {operation: getChangeLogs, paging: values}
    server: {operation: *server-issue, fixed: {query.expand: changelog, query.fields: created}, rows: changelog.histories}
    view: change
    examples: [{key: PAY-1}]
  issue time-in-status:
    summary: Hours that an issue has spent in each status.
    help: These are elapsed hours. Time in a final done status is not counted.
    keywords: [sla, cycle time, lead time, dates, age]
    flags: {key: {}}
    handler: toil.areas.jira.time_in_status:compute_time_in_status
    cloud: {uses: [*cloud-issue, {operation: getChangeLogs, paging: values}]}
    server: {uses: [*server-issue]}
    resultFields: [status, since, statuses]
    examples: [{key: PAY-1}]
  issue development:
    summary: An issue's pull requests, branches and commits.
    keywords: [git, code, dev status]
    flags: {key: {}}
    handler: toil.areas.jira.development:get_development_info
    cloud: {uses: [getDevelopmentSummary, getDevelopmentDetail, *cloud-issue]}
    server: {uses: [getDevelopmentSummary, getDevelopmentDetail, *server-issue]}
    resultFields: [pullRequests, branches, commits]
    examples: [{key: PAY-1}]

  issue link:
    summary: "Link issues, read as: key type to (PAY-1 blocks PAY-2). Or add a web link: url, title."
    keywords: [relate, blocks, duplicate, dependency, remote link]
    flags: {key: {}, type: {}, to: {}, url: {}, title: {}}
    exclusive: [[to, url], [to, title], [type, url]]
    needsOne: [to, url]
    cases:
      - when: url
        operation: createOrUpdateRemoteIssueLink
        flags: {url: {to: body.object.url}, title: {to: []}, type: unsupported, to: unsupported}
        send: {body.object.title: title || url}
        view: {key: input('key'), id: to_string(id)}
      - handler: toil.areas.jira.links:link_issues
        uses: [linkIssues, {operation: getIssueLinkTypes, name: link_types}]
        flags: {url: unsupported, title: unsupported}
    resultFields: [key, type, to, id]
    examples:
      - {key: PAY-1, type: is blocked by, to: PAY-2}
      - {key: PAY-1, url: "https://example.com/runbook", title: Runbook}
  issue remote-links:
    summary: List an issue's web links.
    flags: {key: {}}
    operation: getRemoteIssueLinks
    rows: "@"
    view: {id: id, title: object.title, url: object.url}
    examples: [{key: PAY-1}]
  link types:
    summary: List the issue link types.
    operation: getIssueLinkTypes
    rows: issueLinkTypes
    view: {name: name, outward: outward, inward: inward}
    examples: [{}]
  link delete:
    summary: Remove a link between issues, by the id that issue get shows.
    keywords: [unlink]
    operation: deleteIssueLink
    flags: {id: {to: path.linkId, positional: true}}
    view: {deleted: input('id')}
    examples: [{id: "10001"}]

  issue attachments:
    summary: List an issue's attachments.
    flags: {key: {}}
    cloud: {operation: *cloud-issue, fixed: {query.fields: [attachment]}}
    server: {operation: *server-issue, fixed: {query.fields: attachment}}
    # Jira omits the field where attachments are disabled.
    rows: key && (fields.attachment || `[]`)
    view: {id: id, name: filename, bytes: size, author: author.displayName, created: created}
    examples: [{key: PAY-1}]
  issue attach:
    summary: Attach workspace files to an issue.
    keywords: [upload, attachment, screenshot]
    operation: addAttachment
    headers: {X-Atlassian-Token: no-check}
    flags: {key: {}, file: {}}
    view: "[].{id: id, name: filename, bytes: size}"
    examples: [{key: PAY-1, file: [trace.txt]}]
  issue download:
    summary: Download an attachment by its id.
    keywords: [file, image, save]
    flags: {id: {positional: true}}
    returns: file
    handler: toil.areas.jira.attachments:download_attachment
    cloud: {uses: [getAttachment, {operation: getAttachmentContent, returns: file}]}
    server: {uses: [getAttachment]}
    examples: [{id: "10000"}]
  attachment delete:
    summary: Delete an attachment.
    operation: removeAttachment
    flags: {id: {positional: true}}
    view: {deleted: input('id')}
    examples: [{id: "10000"}]

  issue worklogs:
    summary: List the work logged on an issue.
    keywords: [time, timesheet]
    flags: {key: {}}
    operation: getIssueWorklog
    rows: worklogs
    cloud: {paging: by-offset}
    view: {id: id, author: author.displayName, started: started, seconds: timeSpentSeconds, restrictedTo: visibility.value, comment: markdown(comment)}
    examples: [{key: PAY-1}]
  issue log-work:
    summary: Log time on an issue.
    keywords: [worklog, spent, track, hours]
    operation: addWorklog
    flags:
      key: {}
      timeSpent: {required: true, help: 1h 30m}
      started: {use: time, to: {body.started: jira_time(@)}}
      comment: {to: [], type: string, long: true}
      format: {}
    cloud: {send: {body.comment: "adf(comment, format)"}}
    server: {send: {body.comment: "wiki(comment, format)"}}
    view: {id: id, seconds: timeSpentSeconds}
    examples: [{key: PAY-1, timeSpent: 1h 30m, started: "2026-03-02T09:00+01:00", comment: Traced it., format: markdown}]

  issue watchers:
    summary: List an issue's watchers.
    flags: {key: {}}
    operation: getIssueWatchers
    rows: watchers
    cloud: {view: cloud-user}
    server: {view: server-user}
    examples: [{key: PAY-1}]
  issue watch:
    summary: Add a watcher, by default you.
    keywords: [subscribe, follow]
    flags: {key: {}, user: {}}
    idempotent: true
    handler: toil.areas.jira.users:add_watcher
    cloud: {uses: [addWatcher, findUsers, getCurrentUser]}
    server: {uses: [{operation: "POST /api/2/issue/{issueIdOrKey}/watchers", name: add_watcher}, findUsers, *myself]}
    resultFields: [key, watcher]
    examples: [{key: PAY-1}, {key: PAY-1, user: kim@example.com}]
  issue unwatch:
    summary: Remove a watcher, by default you.
    flags: {key: {}, user: {}}
    handler: toil.areas.jira.users:remove_watcher
    cloud: {uses: [removeWatcher, findUsers, getCurrentUser]}
    server: {uses: [{operation: "DELETE /api/2/issue/{issueIdOrKey}/watchers", name: remove_watcher}, findUsers, *myself]}
    resultFields: [key, removed]
    examples: [{key: PAY-1, user: kim@example.com}]

  field list:
    summary: List all fields; query is part of a name.
    keywords: [custom, search, id, jql]
    operation: getFields
    flags: {query: {to: []}}
    keep: contains(lower(name), lower(input('query') || ''))
    view: {id: id, name: name, type: field_type(schema)}
    examples: [{query: points}]

  user me:
    summary: Get the current user.
    keywords: [whoami, myself, profile]
    cloud: {operation: getCurrentUser, view: cloud-user}
    server: {operation: GET /api/2/myself, view: server-user}
    examples: [{}]
  user search:
    summary: Find users by name or e-mail; with key, those assignable to that issue.
    keywords: [people, profile, account id]
    flags: {query: {positional: true}, key: {positional: false, to: query.issueKey}}
    returns: rows
    cloud:
      view: cloud-user
      cases:
        # Jira filters after it applies the offset, so a page of these can be short or empty.
        - {when: key, operation: findAssignableUsers, paging: &one-user-page {style: none, size: maxResults, max: 1000}}
        - operation: findUsers
          paging: users
          flags: {key: unsupported}
          ifEmpty:
            lookups:
              maySearch:
                operation: getMyPermissions
                fixed: {query.permissions: USER_PICKER}
                take: require_user_search(permissions)
                inconclusive: [400, 404, forbidden, missing scope]
    server:
      view: server-user
      flags: {query: {to: username}}
      cases:
        - {when: key, operation: GET /api/2/user/assignable/search, fixed: {query.maxResults: 1000}}
        - {operation: findUsers, paging: *one-user-page, flags: {key: unsupported}}
    examples: [{query: kim}, {query: kim, key: PAY-1}]

  project list:
    summary: List projects; query is part of a key or name.
    keywords: [search]
    cloud: {operation: searchProjects, paging: values, flags: {query: {}}}
    server:
      operation: getAllProjects
      flags: {query: {to: []}}
      keep: contains(lower(concat(key, ' ', name)), lower(input('query') || ''))
    view: {key: key, name: name}
    examples: [{query: pay}]

  component list:
    summary: List a project's components.
    operation: getProjectComponents
    flags: {project: {}}
    view: {id: id, name: name, lead: lead.displayName, description: description}
    examples: [{project: PAY}]
  component create:
    summary: Create a component.
    operation: createComponent
    flags: {project: {to: body.project}, name: {required: true}, description: {long: false, help: ""}}
    view: named
    examples: [{project: PAY, name: Ledger, description: Double-entry books}]
  component update:
    summary: Change a component.
    operation: updateComponent
    flags: {id: {to: path.id, positional: true}, name: {}, description: {long: false, help: ""}}
    view: named
    examples: [{id: "10000", name: Books, description: The ledger}]

  version list:
    summary: List a project's versions.
    keywords: [releases, fix version]
    operation: getProjectVersions
    flags: {project: {}}
    view: {id: id, name: name, released: released, archived: archived, releaseDate: releaseDate}
    examples: [{project: PAY}]
  version create:
    summary: Create a version.
    keywords: [release]
    operation: createVersion
    flags: {project: {}, name: {required: true}, description: {long: false, help: ""}, releaseDate: {use: day}}
    cloud:
      flags: {project: {to: []}}
      lookups: {projectId: {operation: getProject, send: {path.projectIdOrKey: project}, take: to_number(id)}}
      send: {body.projectId: projectId}
    server: {flags: {project: {to: body.project}}}
    view: named
    examples: [{project: PAY, name: "2.1", description: Refunds, releaseDate: "2026-03-31"}]
  version update:
    summary: Change, release or archive a version.
    operation: updateVersion
    flags:
      id: {to: path.id, positional: true}
      name: {}
      description: {long: false, help: ""}
      releaseDate: {use: day, clear: null}
      released: {}
      archived: {}
    view: {id: input('id')}
    examples:
      - {id: "10000", released: true, releaseDate: "2026-04-02"}
      - {id: "10000", name: 2.1.0, description: Refunds, archived: true}

  board list:
    summary: List boards.
    keywords: [agile, scrum, kanban]
    operation: getAllBoards
    paging: agile
    flags: {project: {to: projectKeyOrId, required: false}, name: {}}
    view: {id: id, name: name, type: type}
    examples: [{project: PAY, name: Payments}]
  board issues:
    summary: List a board's issues, or only its backlog.
    flags: {board: {}, backlog: {type: boolean}, jql: {}, fields: {}}
    returns: rows
    handler: toil.areas.jira.issue_queries:list_board_issues
    cloud:
      uses:
        - {operation: getIssuesForBoardJSIS, paging: cloud-issues, name: issues}
        - {operation: getIssuesForBacklogJSIS, paging: cloud-issues, name: backlog}
        - getFields
        - *comments
        - *parse-jql
    server:
      uses:
        - {operation: getIssuesForBoard, paging: server-issues, name: issues}
        - {operation: getIssuesForBacklog, paging: server-issues, name: backlog}
        - getFields
        - *comments
    view: unchanged
    resultFields: *row-fields
    examples: [{board: 7, jql: assignee = currentUser()}, {board: 7, backlog: true, fields: [summary]}]
  backlog add:
    summary: Move up to 50 issues out of their sprints, to the backlog.
    operation: moveIssuesToBacklog
    flags: {keys: {}}
    idempotent: true
    view: moved
    examples: [{keys: [PAY-1, PAY-2]}]

  sprint list:
    summary: List a board's sprints.
    keywords: [current, iteration]
    operation: getAllSprints
    paging: agile
    flags: {board: {}, state: {enum: [future, active, closed]}}
    view: sprint
    examples: [{board: 7, state: active}]
  sprint issues:
    summary: List a sprint's issues.
    flags: {id: {use: sprint}, jql: {}, fields: {}}
    returns: rows
    handler: toil.areas.jira.issue_queries:list_sprint_issues
    cloud: {uses: [{operation: getIssuesForSprintJSIS, paging: cloud-issues, name: issues}, getFields, *comments, *parse-jql]}
    server:
      uses: [{operation: "GET /agile/1.0/sprint/{sprintId}/issue", paging: server-issues, name: issues}, getFields, *comments]
    view: unchanged
    resultFields: *row-fields
    examples: [{id: 42, jql: statusCategory != Done, fields: [summary, Story Points]}]
  sprint create:
    summary: Create a future sprint.
    operation: createSprint
    flags:
      board: {to: body.originBoardId}
      name: {required: true}
      goal: {}
      start: &start {empty: invalid, use: time, to: {body.startDate: iso_time(@)}}
      end: &end {empty: invalid, to: {body.endDate: iso_time(@)}}
    view: {id: id, name: name, state: state}
    examples: [{board: 7, name: Sprint 12, goal: Refunds, start: "2026-03-02T09:00Z", end: "2026-03-13T17:00Z"}]
  sprint update:
    summary: Change, start or close a sprint.
    keywords: [complete]
    operation: partiallyUpdateSprint
    flags: {id: {use: sprint}, name: {}, goal: {}, start: *start, end: *end, state: {enum: [active, closed]}}
    destructive: true
    cloud:
      cases:
        - when: start || end
          lookups: {currentState: {operation: getSprint, take: state}}
          # Cloud would ignore the dates, and report success.
          refusals:
            - when: currentState == 'closed'
              code: CONFLICT
              message: The sprint is closed, so its dates cannot be changed.
              fix: Change only its name or goal.
        - {}
    view: {id: id, name: name, state: state}
    examples:
      - {id: 42, state: active, start: "2026-03-02T09:00Z", end: "2026-03-13T17:00Z"}
      - {id: 42, name: Sprint 13, goal: Payouts}
  sprint add:
    summary: Move up to 50 issues into a sprint.
    flags: {id: {use: sprint}, keys: {}}
    cloud: {operation: moveIssuesToSprintAndRank}
    server: {operation: moveIssuesToSprint}
    idempotent: true
    view: moved
    examples: [{id: 42, keys: [PAY-1, PAY-2]}]
