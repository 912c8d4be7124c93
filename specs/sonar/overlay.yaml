version: 1
area: sonar
summary: SonarQube quality gates, issues and measures.
aliases: [sonarqube, sonarcloud]
prose: false
tokenBudget: 2000
guide: |
  `project` is a project's key. Without `branch` or `pr`, a command reads the main branch.
  When a gate fails, `gate get` names the conditions, `issue list --new` the issues behind them,
  and `rule get` how to fix one. After a scan, wait until `analysis get` shows nothing `queued`.
  From SonarQube 2026.4, `issue list --quality security` replaces `hotspot list`.

documents:
  # SonarSource publishes no document. This one is converted from a server's /api/webservices/list.
  api:
auth: bearer
hooks: toil.areas.sonar.hooks
whoami: {operation: getUsersCurrent, take: login}

patches:
  - document: api
    target: $.paths['/api/measures/component_tree'].get.parameters[?@.name == 'metricKeys']
    update: {explode: false}
    description: The server reads one comma-separated value, according to the parameter's description.
  - document: api
    target: >-
      $.paths['/api/issues/search'].get.parameters[?@.name == 'impactSeverities' ||
      @.name == 'issueStatuses'].schema.enum
    remove: true
    description: Each accepts a comma-separated list of these, as its example shows.
  - document: api
    target: $.paths['/api/components/show'].get.responses['200'].content.*.schema
    update: {properties: {component: {type: object}}}
    description: The document describes no response, and a handler reads this field.
  - document: api
    target: $.paths['/api/system/status'].get.responses['200'].content.*.schema
    update: {properties: {version: {type: string}}, required: [version]}
    description: The document describes no response, and a handler reads this field.
  - document: api
    target: $.paths['/api/issues/search'].get.responses['200'].content.*.schema
    update: {properties: {issues: {type: array, items: {type: object}}, paging: {type: object}}}
    description: The document describes no response, and a handler reads this field.

responses:
  - operations: [getUsersCurrent]
    when: isLoggedIn == `false`
    error: AUTH
    message: SonarQube ignored the token and served the request as anonymous.
    fix: Check that the server is version 10.4 or later, and that no proxy removes the Authorization header.
  # `issueStatus` was added together with its filter. An older server ignores unknown parameters.
  - operations: [getIssuesSearch]
    when: query('issueStatuses') && issues && !issues[?issueStatus || !status]
    error: UNSUPPORTED
    message: This server ignores the issue filters, which need SonarQube 10.4 or later.
    fix: Upgrade the server, or call /api/issues/search with `api read` and without issueStatuses.
  - status: 404
    operations: [getProjectPullRequestsList]
    when: &unknown-endpoint matches(error_text(), 'Unknown url')
    error: UNSUPPORTED
    message: This edition of SonarQube does not analyse pull requests.
    fix: Pull request analysis needs the Developer edition or higher.
  - status: 404
    operations: [getHotspotsSearch]
    when: *unknown-endpoint
    error: UNSUPPORTED
    message: This server has no hotspots API, which SonarQube deprecated in 2026.4.
    fix: Use `sonar issue list` with the quality `security`.

effects:
  # These return or replace a credential. As deletes, they are not exposed to agents.
  getProjectBadgesToken: delete
  getSettingsGenerateSecretKey: delete
  postProjectBadgesRenewToken: delete
  postUserTokensGenerate: delete
  postAuthenticationLogin: delete
  postUsersChangePassword: delete
  # These delete or replace data, although their names do not indicate it.
  postCeCancelAll: delete
  postEditionsUnsetLicense: delete
  postNewCodePeriodsUnset: delete
  postPermissionsApplyTemplate: delete
  postPermissionsBulkApplyTemplate: delete
  postProjectDumpImport: delete
  postQualityprofilesCopy: delete
  postQualityprofilesRestore: delete
  postQualityprofilesDeactivateRules: delete
  postScimManagementDisable: delete
  postSettingsReset: delete
  postSystemMigrateDb: delete
  postUsersAnonymize: delete
  postUsersDeactivate: delete
  postSettingsSet: delete
  # Deletes that use POST.
  postAlmSettingsDelete: delete
  postAlmSettingsDeleteBinding: delete
  postAnalysisCacheClear: delete
  postApplicationsDelete: delete
  postApplicationsDeleteBranch: delete
  postApplicationsRemoveProject: delete
  postFavoritesRemove: delete
  postHotspotsDeleteComment: delete
  postIssuesDeleteComment: delete
  postNotificationsRemove: delete
  postPermissionsDeleteTemplate: delete
  postPermissionsRemoveGroup: delete
  postPermissionsRemoveGroupFromTemplate: delete
  postPermissionsRemoveProjectCreatorFromTemplate: delete
  postPermissionsRemoveUser: delete
  postPermissionsRemoveUserFromTemplate: delete
  postPluginsUninstall: delete
  postProjectAnalysesDelete: delete
  postProjectAnalysesDeleteEvent: delete
  postProjectBranchesDelete: delete
  postProjectLinksDelete: delete
  postProjectPullRequestsDelete: delete
  postProjectsBulkDelete: delete
  postProjectsDelete: delete
  postQualitygatesDeleteCondition: delete
  postQualitygatesDestroy: delete
  postQualitygatesRemoveGroup: delete
  postQualitygatesRemoveUser: delete
  postQualityprofilesDelete: delete
  postQualityprofilesRemoveGroup: delete
  postQualityprofilesRemoveProject: delete
  postQualityprofilesRemoveUser: delete
  postRulesDelete: delete
  postUserGroupsDelete: delete
  postUserGroupsRemoveUser: delete
  postUserTokensRevoke: delete
  postViewsDelete: delete
  postViewsRemoveApplication: delete
  postViewsRemoveApplicationBranch: delete
  postViewsRemovePortfolio: delete
  postViewsRemoveProject: delete
  postViewsRemoveProjectBranch: delete
  postWebhooksDelete: delete
  # These only change a setting, despite their names.
  postProjectBranchesSetAutomaticDeletionProtection: write
  postCeSetWorkerCount: write
  # A write that uses GET to start a login, and a read that uses POST.
  getSamlValidationInit: write
  postGithubProvisioningCheck: read
  # A webhook's URL often works as a credential.
  getWebhooksDeliveries: write
  getWebhooksDelivery: write
  getWebhooksList: write

paging:
  by-page: {style: page, param: p, size: ps, max: 500, total: paging.total}
  # The search index returns at most 10,000 rows.
  indexed: {style: page, param: p, size: ps, max: 500, total: paging.total, ceiling: 10000}

flags:
  project: {type: string, where: true, required: true}
  branch: {type: string}
  pr: {type: integer, to: {query.pullRequest: to_string(@)}}
  key: {to: issue, positional: true}
  new: {help: New code only, type: boolean, to: {query.inNewCodePeriod: to_string(@)}}

views:
  written: {key: issue.key, state: issue.issueStatus, assignee: issue.assignee}

commands:
  project list:
    summary: List projects.
    operation: getComponentsSearch
    paging: indexed
    rows: components
    fixed: {qualifiers: TRK}
    flags: {name: {help: Part of a name, to: q}}
    cases:
      # The server matches only the first 15 characters of each word.
      - when: matches(name, '\w{16}')
        keep: key == input('name') || contains(lower(name), lower(input('name')))
      - {}
    view: {project: key, name: name}
    examples: [{name: pay}]
  branch list:
    summary: List a project's analysed branches.
    operation: getProjectBranchesList
    rows: branches
    flags: {project: {}}
    view: {name: name, main: isMain, gate: status.qualityGateStatus, analysed: analysisDate}
    examples: [{project: acme_pay}]
  pr list:
    summary: List a project's analysed pull requests.
    operation: getProjectPullRequestsList
    rows: pullRequests
    flags: {project: {}}
    view:
      pr: key
      title: title
      head: branch
      base: base
      gate: status.qualityGateStatus
      analysed: analysisDate
    examples: [{project: acme_pay}]

  gate get:
    summary: Get a quality gate's status and conditions.
    keywords: [pass, fail, check]
    operation: getQualitygatesProjectStatus
    flags: {project: {to: projectKey}, branch: {}, pr: {}}
    exclusive: [[branch, pr]]
    view:
      status: projectStatus.status
      conditions: >-
        projectStatus.conditions[].{metric: metricKey, status: status, value: actualValue,
        failsIf: concat(comparator, ' ', errorThreshold)}
    examples: [{project: acme_pay, pr: 7}, {project: acme_pay, branch: release}]
  analysis get:
    summary: Get the state of a project's latest analysis.
    keywords: [scan, background task, queue]
    operation: getCeComponent
    flags: {project: {to: component}}
    view:
      queued: length(queue)
      type: current.type
      status: current.status
      branch: current.branch
      pr: current.pullRequest
      submitted: current.submittedAt
      error: current.errorMessage
    examples: [{project: acme_pay}]
  measure list:
    summary: List a project's measures, such as coverage.
    keywords: [metrics, duplication, lines of code, technical debt, rating]
    operation: getMeasuresComponent
    rows: component.measures
    ifEmpty: &analysis-check
      lookups:
        # Unlike a search, this fails for a project or branch that is unknown or forbidden.
        storedProject: &project-lookup
          operation: getComponentsShow
          send: {query.component: project, query.branch: branch, query.pullRequest: "pr && to_string(pr)"}
          take: component
      refusals:
        - &not-analysed
          when: "!storedProject.analysisDate"
          code: NOT_FOUND
          message: This branch of {project} has never been analysed, so it has no results.
          fix: Run a scan, or choose an analysed one from {command('branch list')}.
    flags:
      project: {to: component}
      branch: {}
      pr: {}
      metrics:
        type: array
        items: {type: string}
        to: {query.metricKeys: "join(',', @)"}
        default:
          - ncloc
          - coverage
          - new_coverage
          - duplicated_lines_density
          - new_duplicated_lines_density
          - violations
          - new_violations
          - sqale_index
    exclusive: [[branch, pr]]
    view: {metric: metric, value: value || period.value}
    examples:
      - {project: acme_pay, branch: release}
      - {project: acme_pay, pr: 7, metrics: [new_coverage, new_lines]}
  file list:
    summary: Rank a project's files by a metric, highest first.
    keywords: [coverage, uncovered, complexity, worst]
    operation: getMeasuresComponentTree
    paging: by-page
    rows: components
    fixed: {strategy: leaves, asc: "false", metricSortFilter: withMeasuresOnly}
    # A measure of new code has its value, and so its sort order, under its period.
    send:
      query.s: if(starts_with(metric, 'new_'), 'metricPeriod', 'metric')
      query.metricPeriodSort: if(starts_with(metric, 'new_'), '1', `null`)
    ifEmpty: *analysis-check
    flags:
      project: {to: component}
      metric:
        help: Such as uncovered_lines or new_uncovered_lines
        type: string
        required: true
        to: {query.metricKeys: "[@]", query.metricSort: "@"}
      branch: {}
      pr: {}
    exclusive: [[branch, pr]]
    view: {file: path, value: "measures[0].value || measures[0].period.value"}
    examples:
      - {project: acme_pay, metric: cognitive_complexity, branch: release}
      - {project: acme_pay, metric: new_uncovered_lines, pr: 7}

  issue list:
    summary: List issues, open ones by default.
    keywords: [bugs, code smells, vulnerabilities, findings, violations]
    operation: getIssuesSearch
    paging: indexed
    rows: issues
    ifEmpty:
      lookups:
        storedProject: *project-lookup
        storedFile:
          <<: *project-lookup
          # The files of an application or a portfolio have the keys of its projects.
          when: path && storedProject.analysisDate && storedProject.qualifier == 'TRK'
          send: {query.component: "concat(project, ':', path)", query.branch: branch, query.pullRequest: "pr && to_string(pr)"}
      refusals:
        - *not-analysed
        - when: storedFile.qualifier == 'DIR'
          message: "{flag('path')} must name a file, and {path} is a directory."
          fix: Pass a file's path, relative to the project's root.
    flags:
      project: {to: components}
      branch: {}
      pr: {}
      new: {}
      state:
        to: issueStatuses
        default: open
        values: {open: "OPEN,CONFIRMED", accepted: ACCEPTED, false-positive: FALSE_POSITIVE, fixed: FIXED}
      severity:
        help: This or worse
        to: impactSeverities
        values: {blocker: BLOCKER, high: "BLOCKER,HIGH", medium: "BLOCKER,HIGH,MEDIUM"}
      quality:
        to: impactSoftwareQualities
        values: {security: SECURITY, reliability: RELIABILITY, maintainability: MAINTAINABILITY}
      path: {help: One file, to: files, pattern: "^[^,]+$"}
    exclusive: [[branch, pr]]
    view:
      key: key
      file: remove_prefix(component, concat(project, ':'))
      line: line
      message: message
      rule: rule
      impacts: impacts[].concat(softwareQuality, ' ', severity)
      state: issueStatus
    examples:
      - {project: acme_pay, pr: 7, state: open, severity: high, quality: security}
      - {project: acme_pay, branch: release, new: true, state: accepted, path: src/refund.py}
  issue get:
    summary: Get an issue, with its flows and comments.
    handler: toil.areas.sonar.issues:get_issue
    uses: [{operation: getIssuesSearch, name: get_issues_search_json}]
    flags: {key: {type: string, to: []}, project: {required: false}, branch: {}, pr: {}}
    exclusive: [[branch, pr]]
    view:
      key: key
      project: project
      file: remove_prefix(component, concat(project, ':'))
      line: line
      message: message
      rule: rule
      impacts: impacts[].concat(softwareQuality, ' ', severity)
      state: issueStatus
      assignee: assignee
      created: creationDate
      transitions: transitions
      flows: "flows[*].locations[*].{component: component, line: textRange.startLine, message: msg}"
      comments: "comments[].{author: login, created: createdAt, body: markdown}"
    examples: [{key: AZk3xQ}, {key: AZk3xQ, project: acme_pay, pr: 7}, {key: AZk3xQ, project: acme_pay, branch: release}]
  issue comment:
    summary: Comment on an issue.
    operation: postIssuesAddComment
    flags: {key: {}, body: {to: text, long: true}}
    view: written
    examples: [{key: AZk3xQ, body: Checked by the caller.}]
  issue transition:
    summary: Accept or reopen an issue, or mark it a false positive.
    keywords: [resolve, wontfix, dismiss, triage]
    operation: postIssuesDoTransition
    flags:
      key: {}
      to: {to: transition, enum: [accept, falsepositive, reopen]}
    view: written
    examples: [{key: AZk3xQ, to: falsepositive}]
  issue assign:
    summary: Assign an issue, or clear its assignee.
    keywords: [unassign]
    operation: postIssuesAssign
    flags: {key: {}, assignee: {help: "A login, or _me", clear: null}}
    # The server unassigns the issue when the parameter is absent.
    refusals:
      - when: assignee == `null`
        message: Missing {flag('assignee')}.
        fix: Pass a login. To unassign the issue, name assignee in {flag('clear')}.
    view: written
    examples: [{key: AZk3xQ, assignee: _me}, {key: AZk3xQ, clear: [assignee]}]
  hotspot list:
    summary: List security hotspots to review.
    operation: getHotspotsSearch
    paging: indexed
    rows: hotspots
    fixed: {status: TO_REVIEW}
    ifEmpty:
      lookups:
        storedProject: *project-lookup
        version: {when: storedProject.analysisDate, operation: getSystemStatus, take: version}
      refusals:
        - *not-analysed
        - when: deprecates_hotspots(version)
          warning: INCOMPLETE
          message: SonarQube {version} reports former hotspots as issues, so this list omits them.
          fix: Use {command('issue list')} with {flag('quality')} security.
    flags: {project: {}, branch: {}, pr: {}, new: {}}
    exclusive: [[branch, pr]]
    view:
      key: key
      file: remove_prefix(component, concat(project, ':'))
      line: line
      message: message
      rule: ruleKey
      priority: vulnerabilityProbability
    examples: [{project: acme_pay, pr: 7}, {project: acme_pay, branch: release, new: true}]
  rule get:
    summary: Explain a rule and how to satisfy it.
    operation: getRulesShow
    flags: {key: {to: query.key, help: "Such as java:S1144"}}
    slices: {by: [section], of: body}
    view:
      key: rule.key
      name: rule.name
      language: rule.langName
      impacts: rule.impacts[].concat(softwareQuality, ' ', severity)
      body: >-
        rule.descriptionSections[].[
        concat('# ', capitalize(replace(key, '_', ' ')), concat(' in ', context.displayName) || ''),
        from_html(content)][] | join(`"\n\n"`, @ || `[]`)
    examples: [{key: "java:S1144"}]
