version: 1
area: checkmarx
summary: Checkmarx One projects, scans and SAST results.
aliases: [checkmarx one, cxone]
prose: false
tokenBudget: 1450
guide: |
  `project` is a project's id, from `project list`. Results belong to a scan: use the newest from
  `scan list --state Completed`. `result get` shows the path from source to sink. Only SAST
  results are covered.

documents:
  projects:
    url: https://raw.githubusercontent.com/checkmarx-ts/checkmarx-python-sdk/HEAD/docs/swagger_yaml/CxOne/PROJECTS.yaml
    prefix: /api/projects
  scans:
    url: https://raw.githubusercontent.com/checkmarx-ts/checkmarx-python-sdk/HEAD/docs/swagger_yaml/CxOne/SCANS.yaml
    prefix: /api/scans
  results:
    url: https://raw.githubusercontent.com/checkmarx-ts/checkmarx-python-sdk/HEAD/docs/swagger_yaml/CxOne/SAST_RESULTS.yaml
    prefix: /api/sast-results
auth: bearer
hooks: toil.areas.checkmarx.authentication
settings: [tenant]
headers: {Accept: "*/*; version=1.0"}
whoami: {operation: GET /api/projects/, fixed: {query.limit: 1}, take: "`null`"}

patches:
  - document: results
    target: $.paths['/'].get.parameters[?@.name == 'offset'].schema.default
    remove: true
    description: It is a string, for an integer.
  - document: scans
    target: $.components.schemas.scan.properties.statusDetails
    update: {$ref: "#/components/schemas/statusDetails"}
    description: It is a list of objects, not of lists, as Checkmarx's CLI decodes it.
  - document: scans
    target: $.components.schemas.scan.properties
    update: {engines: {type: array, items: {type: string}}}
    description: A scan names its engines, as Checkmarx's CLI decodes it.

effects:
  POST /api/scans/byFilters: read
  getSimilarResults: read

paging:
  filtered: {style: offset, param: offset, size: limit, max: 100, total: filteredTotalCount}

flags:
  project: {where: true, required: true, to: project-id}
  id: {positional: true}

commands:
  project list:
    summary: List projects.
    operation: GET /api/projects/
    paging: filtered
    rows: projects
    flags: {name: {help: Part of a name}}
    view: {project: id, name: name, repo: repoUrl, mainBranch: mainBranch}
    examples: [{name: pay}]
  project get:
    summary: Get a project.
    operation: GET /api/projects/{id}
    flags: {project: {to: path.id}}
    view:
      project: id
      name: name
      repo: repoUrl
      mainBranch: mainBranch
      criticality: criticality
      tags: tags
      created: createdAt
    examples: [{project: &project 0b6f3c1e-7a52-4d0e-9a55-1f4f2a8c9d10}]
  branch list:
    summary: List a project's scanned branches.
    operation: GET /api/projects/branches
    paging: {style: offset, param: offset, size: limit, max: 100}
    flags: {project: {}}
    # Checkmarx treats the project as a filter, not as a resource.
    ifEmpty:
      lookups:
        storedProject: &project-lookup
          operation: GET /api/projects/{id}
          send: {path.id: project}
          take: "`true`"
          inconclusive: [400, 404]
      refusals:
        - &unknown-project
          when: "!storedProject"
          code: NOT_FOUND
          message: Checkmarx has no project {project}.
          fix: Pass a project's id, not its name, from {command('project list')}.
    view: {name: "@"}
    examples: [{project: *project}]

  scan list:
    summary: List a project's scans, newest first.
    keywords: [sast, history, latest]
    operation: GET /api/scans/
    paging: filtered
    rows: scans
    fixed: {query.sort: [-created_at]}
    flags:
      project: {}
      branch: {type: string, to: {query.branches: "[@]"}}
      state:
        type: string
        enum: [Queued, Running, Completed, Failed, Partial, Canceled]
        to: {query.statuses: "[@]"}
    ifEmpty:
      lookups:
        branchScans:
          when: branch && state
          operation: GET /api/scans/
          fixed: {query.sort: [-created_at], query.offset: 0, query.limit: 100}
          send: {query.project-id: project, query.branches: "[branch]"}
          take: scans || `[]`
        storedProject: {<<: *project-lookup, when: "!branchScans"}
      refusals:
        - {<<: *unknown-project, when: "!branchScans && !storedProject"}
        - when: branch && !branchScans
          code: NOT_FOUND
          message: The project has no scan of the branch {branch}.
          fix: List the scanned branches with {command('branch list')}.
    view: {id: id, state: status, branch: branch, initiator: initiator, created: createdAt}
    examples: [{project: *project, branch: main, state: Completed}]
  scan get:
    summary: Get a scan, with each engine's state.
    keywords: [status, progress]
    operation: GET /api/scans/{id}
    flags: {id: {}}
    view:
      id: id
      project: projectId
      state: status
      branch: branch
      commit: commitId
      placeInQueue: positionInQueue
      engines: "statusDetails[].{name: name, state: status, details: details}"
      created: createdAt
      updated: updatedAt
    examples: [{id: &scan 5d1c9e44-2b7f-4c3a-8e61-0a9b7c6d5e4f}]
  scan logs:
    summary: List the steps that a scan went through.
    keywords: [workflow, failed, why]
    operation: GET /api/scans/{id}/workflow
    flags: {id: {}}
    view: {time: timestamp || Timestamp, source: source || Source, message: info || Info}
    examples: [{id: *scan}]
  scan start:
    summary: Run a project's last valid scan again.
    keywords: [rescan, trigger]
    operation: POST /api/scans/rescan
    flags: {project: {to: body.project_id}}
    view: {id: id, state: status}
    examples: [{project: *project}]
  scan cancel:
    summary: Cancel a scan.
    keywords: [stop]
    operation: PATCH /api/scans/{id}
    fixed: {body.status: Canceled}
    flags: {id: {}}
    examples: [{id: *scan}]

  result list:
    summary: List a scan's SAST results.
    keywords: [findings, vulnerabilities, security issues]
    handler: toil.areas.checkmarx.results:list_results
    uses:
      - operation: getSASTResultsByScan
        paging: {style: offset, param: offset, size: limit, max: 200, total: totalCount}
        rows: results
      - GET /api/scans/{id}
    returns: rows
    flags:
      scan: {type: string, positional: true}
      severity: {type: array, items: {type: string, enum: [CRITICAL, HIGH, MEDIUM, LOW, INFO]}}
      state:
        type: array
        items: {type: string, enum: [TO_VERIFY, CONFIRMED, URGENT, PROPOSED_NOT_EXPLOITABLE, NOT_EXPLOITABLE]}
      new: {help: First found in this scan, type: boolean}
      query: {help: Part of a query's name, type: string}
    view:
      id: resultHash
      query: queryName
      severity: severity
      state: state
      new: status == 'NEW'
      source: concat(nodes[0].fileName, ':', nodes[0].line)
      sink: concat(nodes[-1].fileName, ':', nodes[-1].line)
    examples:
      - {scan: *scan, severity: [CRITICAL, HIGH], state: [TO_VERIFY], new: true, query: SQL}
  result get:
    summary: Get a SAST result, with its path from source to sink.
    keywords: [finding, data flow, attack vector]
    operation: getSASTResultsByScan
    take: results[?resultHash == input('id')] | [0]
    flags:
      id: {type: string, to: {result-id: "[@]"}}
      scan: {type: string, required: true, to: scan-id}
    view:
      id: resultHash
      query: queryName
      language: languageName
      cwe: cweID
      severity: severity
      state: state
      firstFound: firstFoundAt
      flow: "nodes[].{file: fileName, line: line, name: name}"
    examples: [{id: q1Zk8Jw=, scan: *scan}]
