version: 1
area: sonatype-iq
summary: Sonatype IQ policy violations, components and waivers.
aliases: [sonatype, nexus, nexus iq, nexus lifecycle, iq server]
prose: false
tokenBudget: 1800
guide: |
  `application` is an application's public id, and a component is a package URL
  (`pkg:npm/lodash@4.17.20`). `violation list` reads the latest report of a stage, `build` by
  default. `component fixes` names the versions that would pass. A threat of 8 to 10 is critical.

documents:
  api: {url: "https://sonatype.github.io/sonatype-documentation/api/iq/1.203.0-01/iq-api.json", strip: /api/v2}
apiPrefix: /api/v2
auth: basic
hooks: toil.areas.sonatype_iq.hooks
hide: {fields: [passCode], exceptDeletes: true}
# No operation returns the current user, but this one needs authentication and no permission.
whoami: {operation: getUserTokenExistsForCurrentUser, take: "`null`"}

patches:
  - document: api
    target: $.paths['/api/v2/components/remediation/{ownerType}/{ownerId}'].post.responses['200']
    update: {content: {application/json: {schema: {type: object, properties: {remediation: {type: object}}}}}}
    description: The response is JSON, as the Component Remediation REST API's page shows.
  - document: api
    target: $.components.schemas['ApiWaiverOptionsDTO','ApiPolicyWaiverRequestOptionsDTO'].properties.expiryTime.format
    remove: true
    description: The Policy Waiver REST API's page writes the offset as +0000, which RFC 3339 does not allow.

responses:
  - operations: [getReportHistoryForApplication]
    when: length(reports) >= `100`
    warning: INCOMPLETE
    message: The server returns only the latest 100 evaluations, and there may be older ones.
  - operations: [getPolicyViolations_1]
    when: components == `[]`
    warning: UNVERIFIED
    message: The scan behind this report found no components, so no dependency was checked.
  - status: 404
    operations: [addPolicyWaiverRequestByPolicyViolationId]
    fix: Check the violation's id, and that the server is release 192 or later, which waiver requests need.

effects:
  # Read-only operations that use POST.
  getSecurityVulnerabilityDetails: read
  getComponentDetails: read
  getComponentVersions: read
  getSuggestedRemediationForComponent: read
  getMetrics: read
  getLicenseLegalCustomApplicationHTMLReport: read
  getLicenseLegalCustomApplicationHTMLReport_1: read
  getLicenseLegalCustomMultiApplicationHTMLReport: read
  getLicenseLegalCustomMultiApplicationHTMLReport_1: read
  getLicenseLegalMultiApplicationHTMLReport: read
  getLicenseLegalMultiApplicationReportFromActiveUserFilter: read
  # Writes that use GET to finish a GitHub App's registration.
  handleInstallationSetup: write
  handleRedirect: write
  # It returns a token's age, and not the token.
  getCurrentUserTokenCreateTime: read
  # It rebuilds the search index.
  createSearchIndexAsync: write
  # These revoke every member that the body omits, or purge old records.
  setBulkRoleMembersGlobalOrRepositoryContainer: delete
  setBulkRoleMembersNonGlobal: delete
  setDataRetentionPolicies: delete
  setConfiguration_6: delete
  # These can return a credential. As deletes, they are not exposed to agents.
  createUserToken: delete
  getOidcConfiguration: delete
  PUT /config/oidc: delete
  getConfiguration_6: delete

flags:
  application: {where: true, required: true, type: string, to: []}
  any-stage: {type: string, enum: &stages [source, build, stage-release, release, operate]}
  stage: {type: string, enum: *stages, default: build}
  purl: {help: Package URL, type: string, pattern: "^pkg:", positional: true}
  violation: {to: path.policyViolationId, positional: true}
  comment: {required: true}
  expires:
    help: YYYY-MM-DD; never by default
    type: string
    pattern: ^\d{4}-\d\d-\d\d$
    to: {body.expiryTime: "concat(@, 'T23:59:59.999+0000')"}

commands:
  application list:
    summary: List applications.
    operation: getApplications
    rows: applications
    view: {application: publicId, name: name, id: id}
    examples: [{}]
  report list:
    summary: List an application's last 100 evaluations, with violation counts.
    keywords: [scan, history, lifecycle]
    operation: getReportHistoryForApplication
    rows: reports
    lookups: &application
      applicationId:
        operation: getApplications
        send: {query.publicId: "[application]"}
        take: applications[0].id
    send: {path.applicationId: applicationId}
    flags: {application: {}, stage: {use: any-stage}}
    view:
      report: scanId
      stage: stage
      evaluated: evaluationDate
      commit: commitHash
      critical: policyEvaluationResult.criticalPolicyViolationCount
      severe: policyEvaluationResult.severePolicyViolationCount
      moderate: policyEvaluationResult.moderatePolicyViolationCount
      url: concat(site(), '/', reportHtmlUrl)
    examples: [{application: pay, stage: release}]

  violation list:
    summary: List components with unwaived policy violations, worst first.
    keywords: [vulnerable dependencies, findings, licence, license, report]
    operation: getPolicyViolations_1
    rows: >-
      reverse(sort_by(components[?violations[?!waived]],
      &max(violations[?!waived].policyThreatLevel) || `0`))
    flags: {application: {}, stage: {to: []}, report: {help: Instead of the stage's latest, type: string}}
    exclusive: [[stage, report]]
    send: {path.applicationPublicId: application, path.scanId: report}
    cases:
      - {when: report, flags: {stage: unsupported}}
      - lookups:
          <<: *application
          evaluation:
            operation: getByApplicationId
            send: {path.applicationId: applicationId}
            take: >-
              [?stage == input('stage')] | split(split([0].reportDataUrl, '/reports/')[1], '/')[0]
        send: {path.scanId: evaluation}
    view:
      component: packageUrl || displayName || pathnames[0]
      direct: dependencyData.directDependency
      violations: >-
        violations[?!waived].{id: policyViolationId, policy: policyName, threat: policyThreatLevel,
        reasons: constraints[].conditions[].conditionReason}
    examples: [{application: pay, stage: release}, {application: pay, report: 68b6bdb1}]
  violation get:
    summary: Get a policy violation and its reasons.
    handler: toil.areas.sonatype_iq.violations:get_violation
    uses: [getCrossStagePolicyViolationById, getCrossStagePolicyViolationByConstituentId]
    flags: {id: {type: string, positional: true}}
    view:
      id: policyViolationId
      application: applicationPublicId
      component: displayName.name || filename
      policy: policyName
      threat: threatLevel
      category: policyThreatCategory
      reachability: reachabilityStatus
      reasons: constraintViolations[].reasons[].reason
      opened: openTime
      waived: waiveTime
      fixed: fixTime
    examples: [{id: 9f2c41d7}]
  vuln get:
    summary: Explain a vulnerability and how to fix it.
    keywords: [cve, advisory]
    operation: getSecurityVulnerabilityDetails_1
    flags: {id: {help: A CVE or Sonatype id, to: refId, positional: true}}
    view:
      id: identifier
      score: mainSeverity.score
      vector: mainSeverity.vector
      cwe: weakness.cweIds[].id
      exploited: kevData.isKev
      versions: vulnerableVersionRanges
      description: description
      explanation: explanationMarkdown
      detection: detectionMarkdown
      recommendation: recommendationMarkdown
    examples: [{id: CVE-2021-44228}]

  component get:
    summary: Get a component's licences and vulnerabilities.
    keywords: [dependency, package, library, license]
    operation: getComponentDetails
    take: &known-component require_known_component(@, input('purl'))
    flags: {purl: {to: {body.components: "[{packageUrl: @}]"}}}
    view:
      component: componentDetails[0].component.packageUrl
      match: componentDetails[0].matchState
      catalogued: componentDetails[0].catalogDate
      licences: componentDetails[0].licenseData.effectiveLicenses[].licenseId
      vulns: "componentDetails[0].securityData.securityIssues[].{id: reference, score: severity}"
    examples: [{purl: "pkg:npm/lodash@4.17.20"}]
  component fixes:
    summary: List versions of a component that would pass an application's policies.
    keywords: [remediation, upgrade, safe version]
    operation: getSuggestedRemediationForComponent
    rows: remediation.versionChanges
    lookups: *application
    fixed: {path.ownerType: application}
    send: {path.ownerId: applicationId}
    flags: {purl: {to: body.packageUrl}, application: {}, stage: {to: stageId}}
    ifEmpty:
      lookups:
        component: {operation: getComponentDetails, send: {body.components: "[{packageUrl: purl}]"}, take: *known-component}
    view: {kind: type, component: data.component.packageUrl}
    examples: [{purl: "pkg:npm/lodash@4.17.20", application: pay, stage: release}]
  component search:
    summary: Find the applications that use a component.
    keywords: [affected, where used, dependency]
    handler: toil.areas.sonatype_iq.components:search_applications
    uses: [{operation: searchComponent, rows: results}]
    returns: rows
    flags: {purl: {help: Package URL; its version may be *}, stage: {use: any-stage}}
    view:
      application: applicationId
      stage: stage
      component: packageUrl
      threat: threatLevel
      direct: dependencyData.directDependency
    examples: [{purl: "pkg:npm/lodash@*", stage: release}]
  sbom download:
    summary: Download an application's CycloneDX bill of materials.
    operation: getLatest
    returns: file
    headers: {Accept: application/json}
    lookups: *application
    fixed: {path.cdxVersion: "1.5"}
    send: {path.applicationId: applicationId}
    flags: {application: {}, stage: {to: stageId}}
    examples: [{application: pay, stage: release, output: sbom.json}]

  waiver list:
    summary: List an application's own waivers.
    operation: getPolicyWaivers
    lookups: *application
    fixed: {path.ownerType: application}
    send: {path.ownerId: applicationId}
    flags: {application: {}}
    view:
      id: policyWaiverId
      policy: policyName
      component: associatedPackageUrl
      vuln: vulnerabilityId
      comment: comment
      author: creatorName
      expires: expiryTime
    examples: [{application: pay}]
  waiver request:
    summary: Request a waiver for a violation.
    keywords: [exception, exemption]
    operation: addPolicyWaiverRequestByPolicyViolationId
    lookups: *application
    fixed: &one-component {path.ownerType: application, body.matcherStrategy: EXACT_COMPONENT}
    send: {path.ownerId: applicationId}
    flags: {violation: {}, application: {}, comment: {}, expires: {}}
    view: {id: policyWaiverRequestId, status: status}
    examples: &waivers
      - {violation: 9f2c41d7, application: pay, comment: Not reachable., expires: "2030-01-31"}
  waiver create:
    summary: Waive a violation, for this component's version in this application.
    keywords: [exception, suppress, accept]
    operation: addPolicyWaiverByPolicyViolationId
    lookups: *application
    fixed: *one-component
    send: {path.ownerId: applicationId}
    flags: {violation: {}, application: {}, comment: {}, expires: {}}
    examples: *waivers
