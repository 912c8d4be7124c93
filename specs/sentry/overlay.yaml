version: 1
area: sentry
summary: Sentry issues, stack traces, events and releases.
prose: false
tokenBudget: 1700
hooks: toil.areas.sentry.hooks
hide: {fields: [securityToken, "sentry:token", integration_key, invite_link], exceptDeletes: true}
guide: |
  `issue list` takes Sentry's search syntax: `is:unresolved assigned:me level:error release:2.1`.
  `event get <issue>` shows the stack trace, and `issue tags <issue> --key release` who is hit.
  An issue is named by its id or its short id (PAY-1A).

documents:
  api: {url: "https://raw.githubusercontent.com/getsentry/sentry-api-schema/HEAD/openapi-derefed.json", strip: /api/0}
patches:
  - document: api
    description: An update changes only the fields in its body, according to the operation's description.
    target: $.paths['/api/0/organizations/{organization_id_or_slug}/issues/{issue_id}/'].put.requestBody.content['application/json'].schema.required
    remove: true
  - document: api
    description: It also accepts an event's id, according to the parameter's description.
    target: $.paths['/api/0/organizations/{organization_id_or_slug}/issues/{issue_id}/events/{event_id}/'].get.parameters[?@.name == 'event_id'].schema.enum
    remove: true
baseUrl: https://sentry.io
apiPrefix: /api/0
whoami: {operation: listOrganizations, take: "join(', ', [].slug)"}
rateLimit: {remaining: X-Sentry-Rate-Limit-Remaining, reset: X-Sentry-Rate-Limit-Reset}
responses:
  - operations: [listOrganizationEvents]
    when: meta.dataScanned == 'partial'
    warning: INCOMPLETE
    message: Sentry scanned a sample of the data, so rows may be missing and aggregates are estimates. Use a shorter time range.
  - status: 400
    operations: [listOrganizationEvents]
    when: matches(error_text(), 'dataset must be one of')
    error: UNSUPPORTED
    fix: Use one of those datasets. spans needs Sentry 24.8, and logs needs 25.8.

effects:
  # These return or create a credential.
  GET /organizations/{organization_id_or_slug}/project-keys/: delete
  GET /projects/{organization_id_or_slug}/{project_id_or_slug}/keys/: delete
  POST /projects/{organization_id_or_slug}/{project_id_or_slug}/keys/: delete
  GET /projects/{organization_id_or_slug}/{project_id_or_slug}/keys/{key_id}/: delete
  PUT /projects/{organization_id_or_slug}/{project_id_or_slug}/keys/{key_id}/: delete
  # Their responses can contain credentials.
  GET /organizations/{organization_id_or_slug}/forwarding/: write
  GET /organizations/{organization_id_or_slug}/sentry-apps/: write
  GET /sentry-apps/{sentry_app_id_or_slug}/: write
  GET /projects/{organization_id_or_slug}/{project_id_or_slug}/hooks/: write
  GET /projects/{organization_id_or_slug}/{project_id_or_slug}/hooks/{hook_id}/: write
  # These delete data, or can through the body: `discard` an issue, or deactivate a member.
  PUT /organizations/{organization_id_or_slug}/issues/: delete
  PUT /organizations/{organization_id_or_slug}/issues/{issue_id}/: delete
  PUT /projects/{organization_id_or_slug}/{project_id_or_slug}/issues/: delete
  PATCH /organizations/{organization_id_or_slug}/scim/v2/Groups/{team_id_or_slug}: delete
  PATCH /organizations/{organization_id_or_slug}/scim/v2/Users/{member_id}: delete
  POST /projects/{organization_id_or_slug}/{project_id_or_slug}/replays/jobs/delete/: delete
  # These have the effect of their HTTP method, despite their names.
  GET /projects/{organization_id_or_slug}/{project_id_or_slug}/replays/jobs/delete/: read
  # These create a link from which anyone can install the build.
  GET /organizations/{organization_id_or_slug}/preprodartifacts/{artifact_id}/install-details/: write
  GET /projects/{organization_id_or_slug}/{project_id_or_slug}/preprodartifacts/build-distribution/latest/: write

paging:
  # There is always a next link. Its `results` parameter is false if the next page is empty.
  by-link: {style: link, size: per_page, max: 100, last: "link('next').results != 'true'"}
  issues: {style: link, size: limit, max: 100, last: "link('next').results != 'true'"}
  tag-values: {style: link, last: "link('next').results != 'true'", ceiling: 1000}

flags:
  org: {where: true, required: true, to: path.organization_id_or_slug}
  project: {where: true, type: string, to: []}
  issue: {positional: true, to: path.issue_id}
  environment: {type: string, to: {query.environment: "[@]"}}
  since: {help: "15m, 2h or 7d", pattern: "^\\d+[smhdw]$", to: statsPeriod}

commands:
  org list:
    summary: List your organisations.
    operation: listOrganizations
    paging: by-link
    view: {org: slug, name: name}
    examples: [{}]
  project list:
    summary: List projects.
    operation: listOrganizationProjects
    paging: by-link
    flags: {org: {}, query: {}}
    view: {project: slug, id: id, platform: platform, teams: "teams[].slug"}
    examples: [{org: acme, query: pay}]

  issue list:
    summary: List or search issues, unresolved ones by default.
    keywords: [errors, exceptions, crashes, bugs]
    operation: listOrganizationIssues
    paging: issues
    fixed: {query.shortIdLookup: "1"}
    flags:
      org: {}
      project: {}
      # Sentry's default query also excludes issues of low priority.
      query: {help: Sentry search syntax, default: "is:unresolved"}
      environment: {}
      since: {}
      sort: {enum: [date, new, freq, user]}
    # Up to 26.5, `project` must be an id. Later versions return 403 for a slug that does not exist.
    cases: &by-project-id
      - when: project && !matches(project, '^-?[0-9]+$')
        lookups: {projectId: {operation: getProject, send: {path.project_id_or_slug: project}, take: id}}
        send: {query.project: "[projectId]"}
      - send: {query.project: "[project || '-1']"}
    view:
      id: shortId
      title: title
      culprit: culprit
      level: level
      state: status
      events: to_number(count)
      users: userCount
      lastSeen: lastSeen
    examples: [{org: acme}, {org: acme, project: pay, query: "is:unresolved timeout", environment: prod, since: 24h, sort: freq}]
  issue get:
    summary: Get an issue.
    keywords: [error, exception]
    operation: getOrganizationIssue
    flags: {id: {use: issue}, org: {}}
    view:
      id: shortId
      title: title
      culprit: culprit
      project: project.slug
      level: level
      state: status
      substate: substatus
      priority: priority
      assignee: assignedTo.name
      events: to_number(count)
      users: userCount
      firstSeen: firstSeen
      lastSeen: lastSeen
      firstRelease: firstRelease.version
      lastRelease: lastRelease.version
      url: permalink
    examples: [{id: PAY-1A, org: acme}]
  issue update:
    summary: Resolve, ignore, reopen or assign an issue.
    keywords: [close, archive, mute, error]
    operation: updateOrganizationIssue
    effect: write
    because: It never sends `discard` or `merge`.
    flags:
      id: {use: issue}
      org: {}
      state: {to: body.status, enum: [resolved, resolvedInNextRelease, unresolved, ignored]}
      assignee: {help: "E-mail, or team:ID", to: body.assignedTo, clear: ""}
      priority: {}
    view: {id: shortId, state: status, assignee: assignedTo.name}
    examples:
      - {id: PAY-1A, org: acme, state: resolved, assignee: "team:12", priority: high}
      - {id: PAY-1A, org: acme, clear: [assignee]}
  issue tags:
    summary: Count an issue's events by a tag's values.
    keywords: [affected, breakdown, browsers, users]
    handler: toil.areas.sentry.issues:list_tag_values
    uses: [{operation: listOrganizationIssueTagValues, paging: tag-values}]
    returns: rows
    flags:
      id: {use: issue, type: string}
      org: {type: string}
      key: {help: "release, url, user, browser...", type: string, required: true}
    view: {value: value, events: count, lastSeen: lastSeen}
    examples: [{id: PAY-1A, org: acme, key: release}]

  event list:
    summary: List an issue's events.
    keywords: [occurrences]
    operation: listOrganizationIssueEvents
    paging: by-link
    flags: {issue: {}, org: {}, query: {}, environment: {}, since: {}}
    ifEmpty:
      lookups:
        environments:
          when: environment
          operation: listOrganizationEnvironments
          fixed: {query.visibility: all}
          take: "[].name"
          # A token can read events without the scope for the organization's environments.
          inconclusive: [403]
      refusals:
        - when: environments != `null` && !contains(environments, environment)
          code: NOT_FOUND
          message: "{flag('environment')} '{environment}' does not exist in {org}."
          fix: "{suggest(environment, environments)}"
        - when: environment && environments == `null`
          warning: UNVERIFIED
          message: The token may not check that the environment {environment} exists.
    view: {id: eventID, title: title, created: dateCreated, release: "tags[?key == 'release'].value | [0]", user: user.id || user.email || user.username || user.ip_address}
    examples: [{issue: PAY-1A, org: acme, query: "release:2.1", environment: prod, since: 24h}]
  event get:
    summary: Get the stack trace of an issue's latest event, or another's.
    help: Frames are innermost first, and the app's own where it has any. `--raw` has them all.
    keywords: [stacktrace, traceback, exception, breadcrumbs, crash, debug]
    operation: getOrganizationIssueEvent
    flags: {issue: {}, org: {}, id: {to: path.event_id, default: latest, required: false}}
    view:
      id: eventID
      title: title
      message: message
      created: dateCreated
      request: entries[?type == 'request'].data | [0].concat(method || 'GET', ' ', url)
      tags: tags[].concat(key, '=', value)
      exceptions: >-
        extract_exceptions(entries)[].{
          type: type, value: value,
          frames: reverse(stacktrace.frames[?inApp] || stacktrace.frames || `[]`)[].join(' ', compact([
            join(':', compact([filename || module || package, concat(lineNo, '')])), function]))}
      lastBreadcrumbs: entries[?type == 'breadcrumbs'].data.values[] | [-10:].join(' ', compact([timestamp, category, message || concat(data.url, '')]))
    examples: [{issue: PAY-1A, org: acme}, {issue: PAY-1A, org: acme, id: 9fac2ceed9344f2bbfdd1fdacb0ed9b1}]
  event search:
    summary: Query errors, spans or logs across issues, with aggregates.
    keywords: [discover, explore, performance, slow, transactions, count]
    operation: listOrganizationEvents
    paging: by-link
    rows: data
    flags:
      org: {}
      project: {}
      dataset: {enum: [errors, spans, logs], default: errors, required: false}
      fields: {help: "Columns: title, count(), p95(span.duration)", to: field}
      query: {}
      since: {default: 24h}
      sort: {help: "A column; - first for descending"}
    cases: *by-project-id
    examples: [{org: acme, project: pay, dataset: errors, fields: [title, count()], query: "level:error", since: 7d, sort: -count()}]

  release list:
    summary: List unarchived releases and the new issues in each.
    keywords: [versions, deploys]
    operation: listOrganizationReleases
    paging: by-link
    flags: {org: {}, project: {}, query: {}}
    cases: *by-project-id
    view: {version: version, created: dateCreated, projects: "projects[].slug", newIssues: newGroups, deployedTo: lastDeploy.environment}
    examples: [{org: acme, project: pay, query: "2.1"}]
