version: 1
area: dynatrace
summary: Dynatrace problems, entities, metrics, logs and SLOs.
prose: false
tokenBudget: 1950
hooks: toil.areas.dynatrace.hooks
quoting: {mark: '"', escape: "~"}
guide: |
  Start from `problem list --state open`; `problem get` takes its `id`, not the P-number.
  `entities` is an entity selector: `type(SERVICE),entityName.contains("pay")` or
  `entityId(HOST-0A1B)`. Find a metric's key with `metric list`, and transform it in the selector:
  `builtin:host.cpu.usage:splitBy("dt.entity.host"):avg:names`.

documents:
  # Each environment serves this document at /api/v2/spec3.json.
  api:
apiPrefix: /api/v2
auth: {header: Authorization, prefix: "Api-Token "}
# No read is allowed for every scope, but a 403 also proves that the token is valid.
whoami: {operation: getProblems, fixed: {query.pageSize: 1}, take: "`null`"}
responses:
  - operations: [getProblems, getEvents, exportLogRecords, allMetrics, query]
    when: join_warnings([warnings, result[].warnings][][])
    warning: INCOMPLETE
    message: "The result may be incomplete: {join_warnings([warnings, result[].warnings][][])}"
  - operations: [query]
    when: result[?to_number(dimensionCountRatio) >= `1` || to_number(dataPointCountRatio) >= `1`]
    warning: INCOMPLETE
    message: The query reached Dynatrace's limit on series or data points. Narrow the selector or the time range.
  - operations: [getProblem]
    when: evidenceDetails.totalCount > length(evidenceDetails.details)
    warning: INCOMPLETE
    message: Dynatrace returned {length(evidenceDetails.details)} of {evidenceDetails.totalCount} items of evidence.
  - status: 204
    operations: [closeProblem]
    error: CONFLICT
    message: The problem is already closed, so the comment was not added.
    fix: Add it with problem comment.
  - {operations: [closeProblem], when: closing, warning: NOT_READY, message: Dynatrace is closing the problem. problem get shows when it has finished.}
  - status: 404
    operations: [getEntity]
    fix: Check the id. For an entity that was last seen over 3 days ago, pass a longer time range, such as since 90d.
  - status: 501
    operations: [exportLogRecords]
    error: UNSUPPORTED
    fix: This needs Log Monitoring Classic. Logs that are stored in Grail are queried with DQL, which toil does not cover.

effects:
  # These return or create a credential.
  POST /activeGateTokens: delete
  POST /apiTokens: delete
  GET /credentials/{id}/details: delete
  POST /tenantTokenRotation/start: delete
  # These only validate or look up data.
  POST /activeGates/autoUpdate/validator: read
  POST /activeGates/{agId}/autoUpdate/validator: read
  POST /activeGates/{agId}/updateJobs/validator: read
  POST /activeGates/remoteConfigurationManagement/preview: read
  POST /activeGates/remoteConfigurationManagement/validator: read
  POST /oneagents/remoteConfigurationManagement/preview: read
  POST /oneagents/remoteConfigurationManagement/validator: read
  POST /apiTokens/lookup: read
  # Each revokes one of the two tenant tokens.
  POST /tenantTokenRotation/cancel: delete
  POST /tenantTokenRotation/finish: delete
  # These have the effect of their HTTP method, despite their names.
  GET /activeGates/updateJobs: read
  GET /activeGates/{agId}/updateJobs: read

paging:
  # The key encodes the first request's query, and is rejected together with any of its parameters.
  # It also fixes the page size, so the first page is never reduced to match a row limit.
  by-key: {style: cursor, param: nextPageKey, next: nextPageKey, total: totalCount, alone: true}
  # The total of metrics is an estimate.
  by-key-without-total: {style: cursor, param: nextPageKey, next: nextPageKey, alone: true}

flags:
  problem: {positional: true, to: path.problemId}
  since: {help: "15m, 2h, 7d or ISO time", type: string, to: []}
  until: {to: {query.to: format_relative_time(@)}}
  entities: {help: Entity selector, to: entitySelector}
  body: {to: body.message, long: true}

commands:
  problem list:
    summary: List problems, by default of the last 2 hours, or year if open.
    keywords: [incidents, alerts, outages, davis]
    operation: getProblems
    paging: by-key
    rows: problems
    fixed: {query.sort: -startTime}
    flags:
      state: {to: problemSelector, values: {open: status("open"), closed: status("closed")}}
      entities: {}
      since: {}
      until: {}
    # A problem is listed if it starts or ends in the range, which an old open one does not.
    send: {query.from: "format_range_start(@, if(state == 'open', 'now-1y', `null`))"}
    view:
      id: problemId
      number: displayId
      title: title
      state: lower(status)
      severity: severityLevel
      affected: affectedEntities[].name
      started: time_ms(startTime)
    examples: [{state: open, entities: type(SERVICE), since: 7d, until: 1h}]
  problem get:
    summary: Get a problem with its root cause and evidence.
    keywords: [incident, why]
    operation: getProblem
    fixed: {query.fields: "evidenceDetails"}
    flags: {id: {use: problem}}
    view:
      id: problemId
      number: displayId
      title: title
      state: lower(status)
      severity: severityLevel
      impact: impactLevel
      started: time_ms(startTime)
      ended: if(endTime > `0`, time_ms(endTime), `null`)
      rootCause: "rootCauseEntity.{id: entityId.id, name: name}"
      affected: "affectedEntities[].{id: entityId.id, name: name}"
      evidence: "evidenceDetails.details[].{what: displayName, entity: entity.name, rootCause: rootCauseRelevant}"
    examples: [{id: 4718_1767603600000V2}]
  problem comments:
    summary: List a problem's comments.
    operation: getComments
    paging: by-key
    rows: comments
    flags: {id: {use: problem}}
    view: {id: id, author: authorName, created: time_ms(createdAtTimestamp), body: content}
    examples: [{id: 4718_1767603600000V2}]
  problem comment:
    summary: Comment on a problem.
    operation: createComment
    flags: {id: {use: problem}, body: {}}
    view: {problem: input('id')}
    examples: [{id: 4718_1767603600000V2, body: Rolled back.}]
  problem close:
    summary: Close a problem, with a comment.
    keywords: [resolve]
    operation: closeProblem
    flags: {id: {use: problem}, body: {}}
    view: {id: input('id'), closed: time_ms(closeTimestamp), pending: closing}
    examples: [{id: 4718_1767603600000V2, body: Fixed in 2.1.}]

  entity list:
    summary: Find hosts, services or other entities, seen in the last 3 days by default.
    keywords: [search, servers, applications, processes]
    operation: getEntities
    paging: by-key
    rows: entities
    flags:
      type: {help: "HOST, SERVICE, APPLICATION...", type: string, required: true}
      name: {help: Part of it, type: string}
      since: {to: {query.from: format_relative_time(@)}}
    send:
      query.entitySelector: >-
        join(',', compact([concat('type(', quote(type), ')'), concat('entityName.contains(', quote(name), ')')]))
    ifEmpty:
      lookups:
        exactType: &type-lookup {operation: getEntityType, send: {path.type: type}, take: "`true`", inconclusive: [400, 404]}
        # A selector accepts a built-in type in any case.
        builtInType: {<<: *type-lookup, when: "!exactType && type != upper(type)", send: {path.type: upper(type)}}
      refusals:
        - when: "!exactType && !builtInType"
          code: NOT_FOUND
          message: "{flag('type')} '{type}' is not an entity type."
          fix: Read /entityTypes with {command('api read')}.
    view: {id: entityId, name: displayName}
    examples: [{type: SERVICE, name: pay}, {type: HOST, since: 30d}]
  entity get:
    summary: Get an entity's properties, tags and relations.
    keywords: [host, service, dependencies]
    operation: getEntity
    flags: {id: {positional: true, to: path.entityId}, since: {to: {query.from: format_relative_time(@)}}}
    view:
      id: entityId
      name: displayName
      type: type
      lastSeen: time_ms(lastSeenTms)
      tags: tags[].stringRepresentation
      properties: properties
      calls: fromRelationships.calls[].id
      calledBy: toRelationships.calls[].id
      runsOn: fromRelationships.runsOn[].id
    examples: [{id: SERVICE-0A1B2C3D4E5F6071}, {id: HOST-0A1B2C3D4E5F6071, since: 30d}]

  metric list:
    summary: Find metrics' keys.
    keywords: [search]
    operation: allMetrics
    paging: by-key-without-total
    rows: metrics
    flags: {query: {help: Words to look for, to: text}}
    view: {key: metricId, name: displayName, unit: unit}
    examples: [{query: response time}]
  metric query:
    summary: Get a metric's values, of the last 2 hours by default.
    help: The values of a series are one resolution apart, and `from` is the end of the first one's interval.
    keywords: [cpu, memory, latency, timeseries]
    operation: query
    flags:
      selector: {help: A key and its transformations, positional: true, to: metricSelector}
      entities: {}
      since: {}
      until: {}
      resolution: {help: "A step (5m), a number of points, or Inf for one", default: "12"}
    send: {query.from: "format_range_start(@, `null`)"}
    view:
      resolution: resolution
      series: "result[].{metric: metricId, data: data[].{labels: dimensionMap, from: time_ms(timestamps[0]), values: values}}"
      warnings: "[warnings, result[].warnings][][]  | compact(@)"
    examples: [{selector: "builtin:host.cpu.usage:avg", entities: type(HOST), since: 1d, until: 1h, resolution: 1h}]

  log search:
    summary: Search logs, newest first, of the last 2 hours by default.
    keywords: [errors]
    operation: exportLogRecords
    paging: by-key
    rows: results
    fixed: {query.sort: -timestamp, query.pageSize: 200}
    flags: {query: {help: status="ERROR" AND content="timeout"}, since: {}, until: {}}
    send: {query.from: "format_range_start(@, 'now-2h')"}
    view: {time: time_ms(timestamp), level: status, line: content}
    examples: [{query: status="ERROR", since: 30m, until: 5m}]
  event list:
    summary: List events, of the last 2 hours by default.
    keywords: [deployments, restarts, changes]
    operation: getEvents
    paging: by-key
    rows: events
    flags: {entities: {}, since: {}, until: {}}
    send: {query.from: "format_range_start(@, `null`)"}
    view: {id: eventId, type: eventType, title: title, state: lower(status), entity: entityId.name, started: time_ms(startTime)}
    examples: [{entities: type(HOST), since: 1d, until: 1h}]
  slo list:
    summary: List service-level objectives and their error budgets.
    keywords: [sla, availability]
    operation: getSlo
    paging: by-key
    rows: slo
    # A page has at most 25 evaluated objectives.
    fixed: {query.evaluate: "true", query.pageSize: 25, query.enabledSlos: all}
    # An objective that was not evaluated has the value -1, and can still have the status SUCCESS.
    view:
      id: id
      name: name
      state: if(enabled == `false`, 'disabled', if(evaluatedPercentage == `-1`, 'unknown', lower(status)))
      value: if(evaluatedPercentage == `-1`, `null`, evaluatedPercentage)
      target: target
      errorBudget: if(evaluatedPercentage == `-1`, `null`, errorBudget)
      timeframe: timeframe
      error: if(error == 'NONE', `null`, error)
    examples: [{}]
  vulnerability list:
    summary: List security problems, riskiest first.
    keywords: [cve]
    operation: getSecurityProblems
    paging: by-key
    rows: securityProblems
    # The default range of 30 days would omit older problems.
    fixed: {query.from: now-365d, query.fields: +riskAssessment, query.sort: -riskAssessment.riskScore}
    flags:
      state: {to: securityProblemSelector, values: {open: status("OPEN"), resolved: status("RESOLVED")}}
    view: {id: securityProblemId, title: title, state: lower(status), risk: riskAssessment.riskLevel, package: packageName, cves: cveIds}
    examples: [{state: open}]
