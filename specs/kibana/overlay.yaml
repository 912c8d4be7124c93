version: 1
area: kibana
summary: Kibana dashboards, data views, alerting rules and cases.
prose: false
tokenBudget: 1700
guide: |
  Kibana stores no logs: pass a data view's `index` to `elasticsearch doc search`.
  A connection covers one space, the one in its `baseUrl` (`/s/NAME`), else the default.

documents:
  api: https://www.elastic.co/docs/api/doc/kibana.yaml
patches:
  - document: api
    description: Kibana lists spaces without this parameter.
    target: $.paths['/api/spaces/space'].get.parameters[?@.name == 'include_authorized_purposes']
    update: {required: false}
  - document: api
    description: The schema is that of one rule, but the response is a page of them, as its example shows.
    target: $.paths['/api/alerting/rules/_find'].get.responses['200'].content['application/json'].schema
    update:
      properties: {total: {type: integer}, data: {type: array, items: {type: object}}}
  - document: api
    description: The schema is that of a case, but the response is a page of comments with their total.
    target: $.components.schemas.Cases_case_response_properties
    update: {properties: {total: {type: integer}}}
  - document: api
    description: The response is a list of spaces, as its examples show.
    target: $.paths['/api/spaces/space'].get.responses['200'].content['application/json']
    update: {schema: {type: array, items: {type: object, properties: {id: {type: string}}}}}
hooks: toil.areas.kibana.spaces
auth: [{header: Authorization, prefix: "ApiKey "}, basic, none]
headers: {kbn-xsrf: "true"}
# No public operation returns the user, and /api/status needs no authentication.
whoami: {operation: GET /api/spaces/space, take: "require_space(@, site()) && `null`"}

responses:
  - status: 400
    when: matches(error_text(), 'not available with the current configuration')
    error: UNSUPPORTED
    fix: This deployment does not provide that API. Elastic Cloud Serverless lacks several.
  - operations: [POST /api/saved_objects/_bulk_create, POST /api/saved_objects/_bulk_update, POST /api/saved_objects/_bulk_delete]
    when: (saved_objects || statuses)[?error]
    <<: &partial-write
      error: PARTIAL_WRITE
      message: Some of the objects were not written.
      fix: Do not repeat the request. Correct the objects in details.failed, and send only those.
    details:
      completed: "(saved_objects || statuses)[?!error].{type: type, id: id}"
      failed: "(saved_objects || statuses)[?error].{type: type, id: id, error: error}"
  - operations: [POST /api/saved_objects/_import, POST /api/saved_objects/_resolve_import_errors]
    when: success == `false`
    <<: *partial-write
    details: {completed: "successResults || `[]`", failed: errors}
  - operations: [POST /api/saved_objects/_bulk_get]
    when: saved_objects[?error]
    warning: INCOMPLETE
    message: Some of the objects could not be read, and have an error in place of their attributes.
  - operations: ["POST /api/actions/connector/{id}/_execute"]
    when: status == 'error'
    message: "The connector failed: {service_message || message}"
  - {operations: [updateCaseDefaultSpace], when: "@ == `[]`", message: Kibana reported no updated case.}

effects:
  # It returns or creates a credential.
  POST /api/apm/agent_keys: delete
  # Reads that have a request body.
  POST /api/data_views/swap_references/_preview: read
  POST /api/detection_engine/rules/_export: read
  POST /api/detection_engine/signals/search: read
  POST /api/endpoint/suggestions/{suggestion_type}: read
  POST /api/exception_lists/_export: read
  POST /api/lists/items/_export: read
  POST /api/saved_objects/_bulk_get: read
  POST /api/saved_objects/_bulk_resolve: read
  POST /api/saved_objects/_export: read
  POST /api/security/role/_query: read
  POST /api/spaces/_get_shareable_references: read
  POST /api/timeline/_export: read
  # These store data, despite their names or methods.
  POST /api/apm/settings/agent-configuration/search: write
  POST /api/detection_engine/rules/preview: write
  GET /api/timeline/_copy: write
  GET /api/timeline/_draft: write
  # Their responses can contain credentials.
  GET /api/synthetics/params: write
  GET /api/synthetics/params/{id}: write
  GET /api/synthetics/monitors/{id}: write
  GET /api/logstash/pipeline/{id}: write
  # These delete data, or can depending on the body.
  GET /api/ml/saved_objects/sync: delete
  POST /api/data_views/swap_references: delete
  POST /api/detection_engine/rules/_bulk_action: delete
  POST /api/detection_engine/rules/_bulk_delete: delete
  POST /api/saved_objects/_bulk_delete: delete
  POST /api/security/session/_invalidate: delete
  POST /api/security_ai_assistant/anonymization_fields/_bulk_action: delete
  POST /api/security_ai_assistant/knowledge_base/entries/_bulk_action: delete
  POST /api/security_ai_assistant/prompts/_bulk_action: delete
  POST /api/spaces/_update_objects_spaces: delete
  POST /api/synthetics/monitors/_bulk_delete: delete
  POST /api/timeline/_draft: delete
  POST /api/upgrade_assistant/reindex/{index}: delete
  POST /api/upgrade_assistant/reindex/batch: delete
  POST /s/{spaceId}/api/observability/slos/_delete_instances: delete
  POST /s/{spaceId}/api/observability/slos/{sloId}/_reset: delete
  POST /api/detection_engine/rules/_import: delete
  POST /api/detection_engine/signals/finalize_migration: delete
  POST /api/exception_lists/_import: delete
  # These run any command on a host, or any action of a connector.
  POST /api/actions/action/{id}/_execute: delete
  POST /api/actions/connector/{id}/_execute: delete
  POST /api/endpoint/action/execute: delete
  POST /api/endpoint/action/kill_process: delete
  POST /api/endpoint/action/runscript: delete
  # These have the effect of their HTTP method, despite their names.
  POST /api/endpoint/action/get_file: write
  POST /api/endpoint/action/running_procs: write
  POST /api/endpoint_list: write
  POST /api/lists: write
  PATCH /api/lists: write
  PUT /api/lists: write
  POST /api/lists/index: write
  POST /api/lists/items: write
  PATCH /api/lists/items: write
  PUT /api/lists/items: write
  POST /api/lists/items/_import: write

paging:
  by-page: {style: page, param: page, size: per_page, max: 100, total: total, ceiling: 10000}
  cases: {style: page, param: page, size: perPage, max: 100, total: total, ceiling: 10000}

flags:
  rule: {positional: true, to: path.id}
  case: {positional: true, to: path.caseId}
  query: {help: Any of these words, to: query.search}
  severity: {type: string, enum: [low, medium, high, critical]}

views:
  case-written: {id: id, state: status}

commands:
  dashboard list:
    summary: List or search dashboards.
    operation: findSavedObjects
    paging: by-page
    rows: saved_objects
    fixed: {query.type: dashboard, query.fields: [title, description]}
    flags: {query: {}}
    ifEmpty: &space-check
      lookups: &space-lookup
        space:
          when: matches(site(), '/s/[^/]+/?$')
          operation: GET /api/spaces/space
          take: require_space(@, site())
    view:
      id: id
      title: attributes.title
      description: attributes.description
      updated: updated_at
      url: concat(site(), '/app/dashboards#/view/', id)
    examples: [{query: payments}]
  dataview list:
    summary: List data views and the indices that they read.
    keywords: [index patterns]
    operation: getAllDataViewsDefault
    rows: data_view
    ifEmpty: *space-check
    view: {id: id, name: name, index: title}
    examples: [{}]

  rule list:
    summary: List alerting rules; `active` ones are firing.
    keywords: [alerts, monitors]
    operation: GET /api/alerting/rules/_find
    paging: by-page
    rows: data
    fixed: {query.sort_field: name}
    flags:
      query: {}
      state:
        type: string
        enum: [active, ok, error, warning, pending, unknown, disabled]
        to:
          query.filter: >-
            if(@ == 'disabled', 'alert.attributes.enabled:false',
            concat('alert.attributes.enabled:true and alert.attributes.executionStatus.status:', @))
    ifEmpty: *space-check
    view:
      id: id
      name: name
      enabled: enabled
      # A disabled rule retains the status of its last run.
      state: &rule-state if(enabled == `false`, 'disabled', execution_status.status)
      tags: tags
    examples: [{query: latency, state: active}]
  rule get:
    summary: Get an alerting rule and how its last run went.
    keywords: [alert, threshold]
    operation: GET /api/alerting/rule/{id}
    flags: {id: {use: rule}}
    view:
      id: id
      name: name
      type: rule_type_id
      enabled: enabled
      muted: mute_all
      state: *rule-state
      error: execution_status.error.message || execution_status.warning.message
      lastRun: execution_status.last_execution_date
      activeAlerts: last_run.alerts_count.active
      interval: schedule.interval
      tags: tags
      params: params
    examples: [{id: 3583a470-74f6}]
  rule enable:
    summary: Turn an alerting rule on.
    operation: POST /api/alerting/rule/{id}/_enable
    idempotent: true
    flags: {id: {use: rule}}
    view: {id: input('id')}
    examples: [{id: 3583a470-74f6}]
  rule disable:
    summary: Turn an alerting rule off.
    keywords: [alert, pause, stop]
    operation: POST /api/alerting/rule/{id}/_disable
    idempotent: true
    flags: {id: {use: rule}}
    view: {id: input('id')}
    examples: [{id: 3583a470-74f6}]

  case list:
    summary: List or search cases.
    keywords: [incidents, investigations]
    operation: findCasesDefaultSpace
    paging: cases
    rows: cases
    flags: {query: {}, state: {to: status}, severity: {}}
    ifEmpty: *space-check
    view: {id: id, title: title, state: status, severity: severity, tags: tags, created: created_at}
    examples: [{query: checkout, state: open, severity: high}]
  case get:
    summary: Get a case.
    operation: getCaseDefaultSpace
    flags: {id: {use: case}}
    view:
      id: id
      title: title
      state: status
      severity: severity
      author: created_by.username
      tags: tags
      alerts: totalAlerts
      comments: totalComment
      created: created_at
      updated: updated_at
      body: description
    examples: [{id: 66b9aa00-94fa}]
  case create:
    summary: Open a case.
    operation: createCaseDefaultSpace
    # Kibana would store the case in a space that does not exist, where nobody sees it.
    lookups: *space-lookup
    fixed:
      body.connector: {id: none, name: none, type: .none, fields: null}
      body.settings: {syncAlerts: false}
      body.tags: []
    flags:
      title: {}
      body: {to: body.description, long: true}
      severity: {}
      tags: {required: false}
      owner: {help: The app that shows it, default: cases, required: false}
    view: case-written
    examples: [{title: Checkout is slow, body: Since **09:10**., severity: high, tags: [pay], owner: observability}]
  case update:
    summary: Change, close or reopen a case.
    handler: toil.areas.kibana.cases:update_case
    uses: [getCaseDefaultSpace, updateCaseDefaultSpace]
    flags:
      id: {type: string, positional: true}
      title: {type: string}
      state: {type: string, enum: [open, in-progress, closed]}
      severity: {}
    needsOne: [title, state, severity]
    view: {id: "[0].id", state: "[0].status"}
    examples: [{id: 66b9aa00-94fa, state: closed, severity: low, title: Checkout was slow}]
  case comment:
    summary: Comment on a case.
    operation: addCaseCommentDefaultSpace
    lookups:
      owner: {operation: getCaseDefaultSpace, take: owner}
    flags: {id: {use: case}, body: {type: string, required: true, long: true}}
    send: {body: "{type: 'user', owner: owner, comment: body}"}
    view: {case: id, comments: totalComment}
    examples: [{id: 66b9aa00-94fa, body: Rolled back.}]
  case comments:
    summary: List a case's comments.
    operation: findCaseCommentsDefaultSpace
    paging: cases
    rows: comments
    fixed: {query.sortOrder: asc}
    flags: {id: {use: case}}
    ifEmpty: {lookups: {storedCase: {operation: getCaseDefaultSpace}}}
    view: {id: id, author: created_by.username, created: created_at, body: comment}
    examples: [{id: 66b9aa00-94fa}]
