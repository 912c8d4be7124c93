version: 1
area: pagerduty
summary: PagerDuty incidents, on-calls, services and schedules.
aliases: [pd]
prose: false
tokenBudget: 2100
# Keys that let anyone trigger an incident, and the URLs of private calendars.
hide:
  fields: [integration_key, routing_key, routing_keys, http_cal_url, web_cal_url]
  exceptDeletes: true
guide: |
  An incident is named by its id or number. Services, schedules and users go by id: list them first.
  `incident create` and `incident update --assignee` page people.
  With an account's key, a write needs `from`, the e-mail of the user it is made for.

documents:
  api: https://raw.githubusercontent.com/PagerDuty/api-schema/HEAD/reference/REST/openapiv3.json
patches:
  - document: api
    description: A user's API key needs no From header.
    target: $.components.parameters.from_header
    update: {required: false}
  - document: api
    description: The name ends in [] and is repeated, according to the parameter's description, so it is a list.
    target: $..[?@.name == 'statuses[]' && @.schema.enum[1] == 'acknowledged'].schema
    update: {type: array, items: {type: string, enum: [triggered, acknowledged, resolved]}}
  - document: api
    description: The values belong to that list's items.
    target: $..[?@.name == 'statuses[]' && @.schema.enum[1] == 'acknowledged'].schema.enum
    remove: true
  - document: api
    description: Only a request with a body has a Content-Type.
    target: $.paths.*.*.parameters[?@['$ref'] == '#/components/parameters/header_Content-Type']
    remove: true
  - document: api
    description: A reference is written with its id and type, as every example of one shows.
    target: $.components.schemas.Tag.allOf[0].properties['id','type'].readOnly
    remove: true
  - document: api
    description: A new incident's body has a type, and text for its details, as the example shows.
    target: $.components.schemas.IncidentBody.properties
    update: {type: {type: string}}
  - document: api
    description: The same.
    target: $.components.schemas.IncidentBody.properties.details.type
    remove: true
  - document: api
    description: The example's request has two overrides, so its response has no third, rejected one.
    target: $.paths['/schedules/{id}/overrides'].post.responses['201'].content.*.examples.response.value[?@.status == 400]
    remove: true
baseUrl: https://api.pagerduty.com
apiUrls: {"*.eu.pagerduty.com": "https://api.eu.pagerduty.com", "*.pagerduty.com": "https://api.pagerduty.com"}
auth: {header: Authorization, prefix: "Token token="}
headers: {Accept: application/vnd.pagerduty+json;version=2}
# /users/me rejects an account's API key.
whoami: {operation: listAbilities, take: "`null`"}
responses:
  - {status: 402, error: UNSUPPORTED, fix: The account's plan lacks this feature.}
  # The response is 201 with a status for each override, whether or not it was created.
  - operations: [createScheduleOverride]
    when: "[?status >= `400`] && [?status < `400`]"
    error: PARTIAL_WRITE
    message: >-
      PagerDuty created the overrides {[?status < `400`].override.id} and rejected those that start
      at {[?status >= `400`].override.start}: {join(' ', [].errors[])}
    fix: Correct the rejected overrides, and send only those.
  - operations: [createScheduleOverride]
    when: "[?status >= `400`]"
    error: HTTP
    message: "PagerDuty rejected the override: {join(' ', [].errors[])}"

effects:
  # These return or create a credential.
  POST /automation_actions/runners: delete
  POST /event_orchestrations/{id}/integrations: delete
  GET /event_orchestrations/{id}/integrations/{integration_id}: delete
  POST /services/{id}/integrations: delete
  GET /services/{id}/integrations/{integration_id}: delete
  PUT /services/{id}/integrations/{integration_id}: delete
  PUT /event_orchestrations/{id}/integrations/{integration_id}: delete
  # Reads that have a request body.
  POST /analytics/metrics/incidents/all: read
  POST /analytics/metrics/incidents/escalation_policies: read
  POST /analytics/metrics/incidents/escalation_policies/all: read
  POST /analytics/metrics/incidents/services: read
  POST /analytics/metrics/incidents/services/all: read
  POST /analytics/metrics/incidents/teams: read
  POST /analytics/metrics/incidents/teams/all: read
  POST /analytics/metrics/pd_advance_usage/features: read
  POST /analytics/metrics/responders/all: read
  POST /analytics/metrics/responders/teams: read
  POST /analytics/metrics/users/all: read
  POST /analytics/raw/incidents: read
  POST /analytics/raw/responders/{responder_id}/incidents: read
  POST /analytics/raw/users: read
  POST /enrichment/query: read
  POST /schedules/preview: read
  POST /templates/{id}/render: read
  # It calls another system.
  GET /enrichment/integrations/servicenow/{integration_id}/tables/{table_id}/test: write
  # These delete data, or can: a rule that the body omits is removed.
  POST /{entity_type}/{id}/change_tags: delete
  POST /business_services/{id}/unsubscribe: delete
  POST /incidents/{id}/status_updates/unsubscribe: delete
  POST /service_dependencies/disassociate: delete
  POST /teams/{id}/notification_subscriptions/unsubscribe: delete
  POST /users/{id}/notification_subscriptions/unsubscribe: delete
  POST /users/{id}/regenerate_private_url_key: delete
  PUT /event_orchestrations/services/{service_id}: delete
  PUT /event_orchestrations/{id}/global: delete
  PUT /event_orchestrations/{id}/router: delete
  PUT /event_orchestrations/{id}/unrouted: delete
  # It runs any script on a runner.
  POST /automation_actions/actions/{id}/invocations: delete
  # A webhook's URL often works as a credential.
  GET /extensions: write
  GET /extensions/{id}: write
  GET /webhook_subscriptions: write
  GET /webhook_subscriptions/{id}: write

paging:
  by-offset: {style: offset, param: offset, size: limit, max: 100, last: "!more", ceiling: 10000}

flags:
  id: {positional: true}
  from: {help: Your e-mail; for an account's key, where: true, to: header.From}
  since: {help: "2h, 7d or ISO time", type: string}
  until: {type: string}
  urgency: {type: string, enum: [high, low]}

views:
  written: {id: incident.id, number: incident.incident_number, state: incident.status, url: incident.html_url}

commands:
  incident list:
    summary: List incidents, newest first, open ones by default.
    keywords: [pages, alerts, outages, firing]
    handler: toil.areas.pagerduty.incidents:list_incidents
    uses: [{operation: listIncidents, paging: by-offset, rows: incidents}]
    returns: rows
    ifEmpty:
      lookups:
        storedService:
          verifies: service
          operation: getService
          send: {path.id: service}
          fix: &use-service-list Look it up with {command('service list')}.
          inconclusive: &unreadable [400, 403, 406]
        storedUser: &user-lookup
          verifies: assignee
          operation: getUser
          send: {path.id: assignee}
          fix: Look it up with {command('user list')}.
          inconclusive: *unreadable
    flags:
      state: {type: string, default: open, enum: [open, triggered, acknowledged, resolved, all]}
      service: {type: string}
      assignee: {help: User id, type: string}
      urgency: {}
      since: {}
      until: {}
    view:
      id: id
      number: incident_number
      title: title
      state: status
      urgency: urgency
      service: service.summary
      assignees: assignments[].assignee.summary
      created: created_at
    examples:
      - {}
      - {state: triggered, service: PIJ90N7, assignee: PXPGF42, urgency: high, since: "2026-01-05T09:00:00Z", until: "2026-01-06T09:00:00Z"}
  incident get:
    summary: Get an incident.
    operation: getIncident
    flags: {id: {}}
    view:
      id: incident.id
      number: incident.incident_number
      title: incident.title
      state: incident.status
      urgency: incident.urgency
      priority: incident.priority.summary
      service: incident.service.summary
      assignees: incident.assignments[].assignee.summary
      acknowledgedBy: incident.acknowledgements[].acknowledger.summary
      alerts: incident.alert_counts.all
      created: incident.created_at
      resolved: incident.resolved_at
      url: incident.html_url
    examples: [{id: PT4KHLK}]
  incident create:
    summary: Trigger an incident, which pages whoever is on call.
    keywords: [open, raise, page]
    operation: createIncident
    fixed: {body.incident.type: incident}
    flags:
      title: {to: body.incident.title, required: true}
      service: {help: Its id, type: string, required: true, to: {body.incident.service: "{id: @, type: 'service_reference'}"}}
      body: {type: string, long: true, to: {body.incident.body: "{type: 'incident_body', details: @}"}}
      urgency: {to: body.incident.urgency}
      from: {}
    view: written
    examples: [{title: Checkout is down, service: PIJ90N7, body: Since 09:10., urgency: high, from: ops@example.com}]
  incident update:
    summary: Acknowledge, resolve, reassign or escalate an incident.
    keywords: [ack, close, assign, page]
    operation: updateIncident
    fixed: {body.incident.type: incident_reference}
    flags:
      id: {}
      state: {to: body.incident.status}
      assignee: {help: User id, type: string, empty: invalid, to: {body.incident.assignments: "[{assignee: {id: @, type: 'user_reference'}}]"}}
      escalationLevel: {to: body.incident.escalation_level, minimum: 1}
      urgency: {to: body.incident.urgency}
      from: {}
    needsOne: [state, assignee, escalationLevel, urgency]
    exclusive: [[assignee, escalationLevel]]
    view: written
    examples:
      - {id: PT4KHLK, state: acknowledged, from: ops@example.com}
      - {id: PT4KHLK, assignee: PXPGF42, urgency: low}
      - {id: PT4KHLK, escalationLevel: 2}
  incident snooze:
    summary: Keep an acknowledged incident quiet for a while.
    keywords: [mute, silence]
    operation: createIncidentSnooze
    flags: {id: {}, seconds: {to: body.duration}, from: {}}
    view: written
    examples: [{id: PT4KHLK, seconds: 3600, from: ops@example.com}]
  incident comment:
    summary: Add a note to an incident.
    operation: createIncidentNote
    flags: {id: {}, body: {to: body.note.content, required: true, long: true}, from: {}}
    view: {id: note.id}
    examples: [{id: PT4KHLK, body: Rolled back., from: ops@example.com}]
  incident comments:
    summary: List an incident's notes.
    operation: listIncidentNotes
    rows: notes
    flags: {id: {}}
    view: {id: id, author: user.summary, created: created_at, body: content}
    examples: [{id: PT4KHLK}]
  incident alerts:
    summary: List an incident's alerts with their details.
    operation: listIncidentAlerts
    paging: by-offset
    rows: alerts
    flags: {id: {}}
    view: {id: id, title: summary, state: status, severity: severity, created: created_at, details: body.details}
    examples: [{id: PT4KHLK}]
  incident history:
    summary: List what happened in an incident, and who was told.
    keywords: [timeline, log entries, postmortem]
    operation: listIncidentLogEntries
    paging: by-offset
    rows: log_entries
    flags: {id: {}}
    view: {time: created_at, type: "replace(type, '_log_entry', '')", summary: summary}
    examples: [{id: PT4KHLK}]

  oncall list:
    summary: List who is on call, now by default.
    keywords: [duty, rota, rotation, shift]
    operation: listOnCalls
    paging: by-offset
    rows: oncalls
    flags:
      schedule: {type: string, to: {"query.schedule_ids[]": "[@]"}}
      policy: {help: Escalation policy id, type: string, to: {"query.escalation_policy_ids[]": "[@]"}}
      userId: {type: string, to: {"query.user_ids[]": "[@]"}}
      since: {help: ISO time, to: {query.since: time(ago(@))}}
      until: {to: {query.until: time(ago(@))}}
    refusals:
      # 90 days are 7,776,000 seconds.
      - when: until && ago(until) > sum([ago('0s'), `7776000`])
        warning: INCOMPLETE
        message: PagerDuty has shifts for the next 90 days only, and {flag('until')} is {until}.
    ifEmpty:
      lookups:
        storedSchedule:
          verifies: schedule
          operation: getSchedule
          send: {path.id: schedule}
          fix: Look it up with {command('schedule list')}.
          inconclusive: *unreadable
        storedPolicy:
          verifies: policy
          operation: getEscalationPolicy
          send: {path.id: policy}
          fix: *use-service-list
          inconclusive: *unreadable
        storedUser: {<<: *user-lookup, verifies: userId, send: {path.id: userId}}
    view:
      user: user.summary
      userId: user.id
      policy: escalation_policy.summary
      level: escalation_level
      schedule: schedule.summary
      start: start
      end: end
    examples:
      - {}
      - {schedule: PI7DH85, policy: PT20YPA, userId: PXPGF42, since: "2026-01-05T09:00:00Z", until: "2026-01-12T09:00:00Z"}
  service list:
    summary: List services and their state.
    operation: listServices
    paging: by-offset
    rows: services
    flags: {query: {}}
    view: {id: id, name: name, state: status, policy: escalation_policy.summary, policyId: escalation_policy.id}
    examples: [{query: pay}]
  schedule list:
    summary: List on-call schedules.
    keywords: [rota, rotation]
    handler: toil.areas.pagerduty.schedules:list_schedules
    uses:
      - {operation: listSchedules, paging: by-offset, rows: schedules}
      - {operation: listSchedulesV3, paging: by-offset, rows: schedules}
    returns: rows
    flags: {query: {type: string}}
    view: {id: id, name: name || summary, timeZone: time_zone, users: "users[].summary"}
    examples: [{query: primary}]
  schedule override:
    summary: Put someone on call for a while, in place of the schedule.
    keywords: [cover, swap, shift]
    operation: createScheduleOverride
    flags:
      id: {type: string}
      userId: {type: string, required: true}
      start: {help: ISO time, type: string, required: true}
      end: {type: string, required: true}
    send: {body.overrides: "[{start: start, end: end, user: {id: userId, type: 'user_reference'}}]"}
    view: {id: "[0].override.id"}
    examples: [{id: PI7DH85, userId: PXPGF42, start: "2026-01-05T09:00:00Z", end: "2026-01-05T17:00:00Z"}]
  user list:
    summary: Find users by name or e-mail.
    operation: listUsers
    paging: by-offset
    rows: users
    flags: {query: {}}
    view: {id: id, name: name, email: email, role: role}
    examples: [{query: ops}]
