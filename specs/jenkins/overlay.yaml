version: 1
area: jenkins
summary: Jenkins jobs, runs, logs, test results and the queue.
prose: false
tokenBudget: 1850
hooks: toil.areas.jenkins.hooks
guide: |
  - `--job` is a job's full name as `job list` shows it: `team/pay`, or `team/pay/main` for a branch
    of a multibranch pipeline. A slash in a branch's name is `%2F`.
  - Without an id, the `run` reads use the job's latest run.
  - For a failure, try `run stages` and `run tests`, then `run logs` with `--tail` or `--grep`.
  - `run start` only queues. `wait --until run -- jenkins queue get <queueId>` returns the run's id.
  - In an `api` path, the job `team/pay` is `/job/team/job/pay`. Narrow responses with `tree`.

documents:
  api: https://raw.githubusercontent.com/oapicf/swaggy-jenkins/HEAD/specification/jenkins.yml
auth: basic
whoami: {operation: getMe, take: id, fixed: {tree: id}}
redirectConfirms: true
responses:
  - status: 409
    operations: [postJobBuild, buildWithParameters]
    message: The job is disabled, or cannot be built for another reason.
    fix: Enable it, then start it again.
  - status: 500
    operations: [cancelQueueItem]
    when: header('X-Jenkins') || matches(error_text(), 'Could not cancel')
    error: CONFLICT
    message: Jenkins did not cancel the item, which has probably left the queue.
    fix: Read it with queue get. If it has started, stop it with run cancel.
  - status: 422
    operations: [cancelQueueItem]
    when: header('X-Jenkins') || matches(error_text(), 'not cancellable')
    error: AUTH
    fix: Request the Job/Cancel permission.
  - status: 403
    when: header('X-Jenkins')
    message: Jenkins denied the request, because the user lacks a permission.
    fix: Request the permission, and check that the token is an API token and not a password.
  - status: 404
    operations: [describePipelineRun]
    fix: Check the job and the id. Only a pipeline has stages, and only with the Pipeline Stage View plugin.
  - status: 404
    operations: [getTestReport]
    fix: Check the job and the id, and that the run published a JUnit report.
  - operations: [getJob]
    when: length(builds) == `100`
    warning: PARTIAL
    message: builds has only the newest 100 runs. Use run list, or allBuilds in tree.

# Jenkins ignores what follows an action, so /job/a/doDelete/build would delete the job, and
# /job/a/build/api/json would start it. These parameters accept only folders and run numbers.
pathPatterns:
  name: "[^/]+(?:/job/[^/]+)*"
  number: "[0-9]+|last[A-Za-z]*Build"
segments:
  - getJob: [name]
    getJobConfig: [name]
    postJobConfig: [name]
    postJobBuild: [name]
    buildWithParameters: [name]
    postJobDelete: [name]
    postJobDisable: [name]
    postJobEnable: [name]
    getJobLastBuild: [name]
    postJobLastBuildStop: [name]
    getJobProgressiveText: [name]
    getBuild: [name]
    getConsoleText: [name]
    getTestReport: [name]
    describePipelineRun: [name]
    stopBuild: [name]

effects:
  # It returns or creates a credential.
  GET /jwt-auth/token: delete
  # A delete that uses POST.
  postJobDelete: delete
  # It contains the token that starts the job, and any secrets in its steps.
  getJobConfig: write

patches:
  - description: A job is built without `json`, which only the browser's form sends.
    target: $.paths['/job/{name}/build'].post.parameters[?@.name == 'json']
    update: {required: false}
  - description: Every api/json accepts `tree` and `depth`, according to each server's /api/ page.
    target: $.paths['/api/json', '/job/{name}/api/json', '/job/{name}/lastBuild/api/json', '/queue/api/json', '/queue/item/{number}/api/json', '/view/{name}/api/json', '/computer/api/json']
    update:
      parameters:
        - &tree {name: tree, in: query, schema: {type: string}}
        - &depth {name: depth, in: query, schema: {type: integer}}
  - description: The `depth` of the list of nodes is optional too.
    target: $.paths['/computer/api/json'].get.parameters
    remove: true
  - description: A configuration is sent as XML.
    target: $.paths['/job/{name}/config.xml', '/view/{name}/config.xml', '/createItem', '/createView'].post.requestBody.content
    update: {application/xml: {schema: {type: string}}}
  - description: Jenkins cannot read a configuration that is a JSON string.
    target: $.paths['/job/{name}/config.xml', '/view/{name}/config.xml', '/createItem', '/createView'].post.requestBody.content['application/json']
    remove: true
  - description: The document describes one freestyle job, with no parameters, folders or git.
    target: $.components.schemas
    update:
      FreeStyleProject:
        properties:
          jobs: {type: array, items: {$ref: "#/components/schemas/FreeStyleProject"}}
          allBuilds: {type: array, items: {$ref: "#/components/schemas/FreeStyleBuild"}}
          property: {type: array, items: {type: object}}
      CauseAction:
        properties:
          parameters: {type: array, items: {type: object}}
          lastBuiltRevision: {type: object}
      QueueBlockedItem:
        properties:
          cancelled: {type: boolean}
          executable: {$ref: "#/components/schemas/FreeStyleBuild"}
  - description: One item of the queue is an item, not a queue.
    target: $.paths['/queue/item/{number}/api/json'].get.responses['200'].content.*.schema
    update: {$ref: "#/components/schemas/QueueBlockedItem"}
  - description: The document lacks these parts of the remote access API and its usual plugins.
    target: $.paths
    update:
      /me/api/json:
        get:
          operationId: getMe
          parameters: [*tree]
          responses:
            "200":
              description: OK
              content:
                application/json:
                  schema: {type: object, properties: {_class: &text {type: string}, id: *text, fullName: *text}}
      /job/{name}/buildWithParameters:
        post:
          operationId: buildWithParameters
          parameters: [&job {name: name, in: path, required: true, schema: {type: string}}]
          requestBody:
            content:
              application/x-www-form-urlencoded:
                schema: {type: object, additionalProperties: {type: string}}
          responses: {"201": {description: Queued}}
      /job/{name}/{number}/api/json:
        get:
          operationId: getBuild
          parameters:
            - *job
            - &number {name: number, in: path, required: true, schema: {type: string}}
            - *tree
            - *depth
          responses:
            "200":
              description: OK
              content: {application/json: {schema: {$ref: "#/components/schemas/FreeStyleBuild"}}}
      /job/{name}/{number}/consoleText:
        get:
          operationId: getConsoleText
          parameters: [*job, *number]
          responses: {"200": {description: OK, content: {text/plain: {schema: {type: string}}}}}
      /job/{name}/{number}/testReport/api/json:
        get:
          operationId: getTestReport
          parameters: [*job, *number, *tree]
          responses:
            "200":
              description: OK
              content:
                application/json:
                  schema:
                    type: object
                    properties: {_class: *text, suites: &objects {type: array, items: {type: object}}, childReports: *objects}
      /job/{name}/{number}/wfapi/describe:
        get:
          operationId: describePipelineRun
          parameters: [*job, *number]
          responses:
            "200":
              description: OK
              content:
                application/json:
                  schema: {type: object, properties: {id: *text, name: *text, status: *text, stages: *objects}}
      /job/{name}/{number}/stop:
        post:
          operationId: stopBuild
          parameters: [*job, *number]
          responses: {"302": {description: Asked to stop}}
      /queue/cancelItem:
        post:
          operationId: cancelQueueItem
          parameters: [{name: id, in: query, required: true, schema: {type: integer}}]
          responses: {"204": {description: Cancelled}}

flags:
  job:
    help: Full name, such as folder/job
    where: true
    required: true
    pattern: ^[^/]+(/[^/]+)*$
    to: {path.name: "replace(@, '/', '/job/')"}
  run: {type: integer, minimum: 1, positional: true, required: false, to: path.number, help: Default the latest}
  queued: {type: integer, positional: true, minimum: 1}

tables:
  run-state:
    queued: [QUEUED, PAUSED_PENDING_INPUT]
    running: [IN_PROGRESS]
    success: [SUCCESS]
    failure: [FAILURE, FAILED, UNSTABLE]
    cancelled: [ABORTED]
    skipped: [NOT_BUILT, NOT_EXECUTED]

views:
  run-row:
    id: number
    name: displayName
    state: &state if(building, 'running', translate(result, 'run-state') || 'queued')
    # A run that checks out several repositories does not report which one belongs to the job.
    # A branch name cannot contain a colon, so a colon marks where the remote's name may start.
    branch: &branch >-
      actions[].lastBuiltRevision
      | if(length(@) == `1`, [0].branch[0].name, `null`)
      | replace(replace(replace(concat(':', @), ':refs/remotes/', ':'), ':origin/', ':'), ':', '')
    sha: &sha actions[].lastBuiltRevision | if(length(@) == `1`, [0].SHA1, `null`)
    created: time_ms(timestamp)
  job-row:
    job: fullName
    type: if(color, 'job', 'folder')
    run: lastBuild.number
    state: &latest lastBuild && if(lastBuild.building, 'running', translate(lastBuild.result, 'run-state') || 'queued')

commands:
  job list:
    summary: List jobs and folders, with each job's latest run.
    keywords: [pipelines, projects, branches, multibranch, failing]
    rows: jobs
    fixed: {tree: "jobs[fullName,color,lastBuild[number,building,result]]"}
    cases:
      - when: folder
        operation: getJob
        flags:
          folder:
            help: A folder's or multibranch pipeline's full name
            pattern: ^[^/]+(/[^/]+)*$
            to: {path.name: "replace(@, '/', '/job/')"}
      - operation: getJenkins
    view: job-row
    examples: [{}, {folder: team/pay}]
  job get:
    summary: Get a job, with its parameters.
    keywords: [pipeline, inputs, last successful build]
    operation: getJob
    fixed:
      tree: "fullName,description,buildable,url,lastBuild[number,building,result],lastSuccessfulBuild[number],property[parameterDefinitions[name,description,choices,defaultParameterValue[value]]]"
    flags: {job: {}}
    view:
      job: fullName
      description: description
      enabled: buildable
      run: lastBuild.number
      state: *latest
      lastSuccess: lastSuccessfulBuild.number
      inputs: >-
        property[].parameterDefinitions[].compact({name: name, default: defaultParameterValue.value,
        choices: choices, description: description || `null`}) || `[]`
      url: url
    examples: [{job: team/pay}]

  run list:
    summary: List a job's runs, newest first.
    keywords: [builds, history]
    operation: getJob
    # Jenkins has no paging parameters: the range is written inside `tree`.
    paging:
      style: range
      rows: allBuilds
      param: tree
      template: "allBuilds[number,displayName,building,result,timestamp,actions[lastBuiltRevision[SHA1,branch[name]]]]{{start},{end}}"
    flags:
      job: {}
      state: {enum: [running, success, failure, cancelled, skipped]}
    keep: "!input('state') || input('state') == if(building, 'running', translate(result, 'run-state'))"
    view: run-row
    examples: [{job: team/pay, state: failure}]
  run get:
    summary: Get a run's state, cause and parameters.
    keywords: [build, status, result]
    cases:
      - {when: id, operation: getBuild}
      - {operation: getJobLastBuild, flags: {id: unsupported}}
    fixed:
      tree: "number,displayName,building,result,timestamp,duration,url,actions[causes[shortDescription],parameters[name,value],lastBuiltRevision[SHA1,branch[name]]]"
    flags: {id: {use: run}, job: {}}
    view:
      id: number
      name: displayName
      state: *state
      branch: *branch
      sha: *sha
      event: actions[].causes[].shortDescription | [0]
      created: time_ms(timestamp)
      durationMs: if(building, `null`, duration)
      url: url
      inputs: "actions[].parameters[].{name: name, value: value} || `[]`"
    examples: [{job: team/pay, id: 42}, {job: team/pay}]
  run logs:
    summary: Read a run's console log.
    keywords: [build, output, why failed, error]
    operation: getConsoleText
    fixed: {path.number: lastBuild}
    flags: {id: {use: run}, job: {}}
    examples: [{job: team/pay, id: 42, tail: 100}]
  run stages:
    summary: List a pipeline run's stages, with the error of one that failed.
    help: It needs the Pipeline Stage View plugin.
    keywords: [build, steps]
    operation: describePipelineRun
    rows: stages
    fixed: {path.number: lastBuild}
    flags: {id: {use: run}, job: {}}
    view:
      name: name
      state: translate(status, 'run-state')
      durationMs: durationMillis
      error: error.message
    examples: [{job: team/pay, id: 42}]
  run tests:
    summary: List the tests that failed in a run.
    help: A run that published no test report is NOT_FOUND.
    keywords: [build, junit, failures, results]
    operation: getTestReport
    rows: "[suites, childReports[].result.suites[]][].cases[]"
    keep: status == 'FAILED' || status == 'REGRESSION'
    fixed:
      path.number: lastBuild
      tree: "suites[cases[className,name,status,failedSince,errorDetails]],childReports[result[suites[cases[className,name,status,failedSince,errorDetails]]]]"
    flags: {id: {use: run}, job: {}}
    view: {class: className, name: name, failedSince: failedSince, error: errorDetails}
    examples: [{job: team/pay, id: 42}]
  run start:
    summary: Queue a run of a job. queue get then returns its id.
    keywords: [build, trigger, deploy, parameters]
    handler: toil.areas.jenkins.runs:start_run
    uses: [getJob, buildWithParameters, postJobBuild]
    flags:
      job: {}
      inputs: {type: pairs, help: The job's parameters}
    view: {queueId: queueId}
    examples: [{job: team/pay}, {job: team/deploy, inputs: {ENV: staging}}]
  run cancel:
    summary: Stop a run.
    keywords: [build, abort]
    operation: stopBuild
    destructive: true
    idempotent: true
    flags:
      id: {type: integer, minimum: 1, positional: true, to: path.number}
      job: {}
    view: {id: "input('id')"}
    examples: [{job: team/pay, id: 42}]

  queue list:
    summary: List the runs that wait to start, and why.
    keywords: [builds, pending, stuck, blocked]
    operation: getQueue
    rows: items
    fixed: {tree: "items[id,why,stuck,inQueueSince,task[fullName,url]]"}
    view:
      id: id
      # A pipeline's step that waits for a node has no full name, only the URL of its run.
      job: &queued-job task.fullName || parse_job_name(task.url)
      since: time_ms(inQueueSince)
      stuck: stuck
      why: why
    examples: [{}]
  queue get:
    summary: Get a queued item, with its run's id once that has started.
    help: Jenkins forgets an item about five minutes after it leaves the queue.
    operation: getQueueItem
    fixed: {tree: "id,why,cancelled,task[fullName,url],executable[number,url]"}
    flags: {id: {use: queued, to: path.number}}
    view:
      job: *queued-job
      state: if(cancelled, 'cancelled', if(executable, 'started', 'queued'))
      why: why
      run: executable.number
      url: executable.url
    examples: [{id: 31}]
  queue cancel:
    summary: Remove an item from the queue.
    keywords: [build, pending]
    operation: cancelQueueItem
    destructive: true
    flags: {id: {use: queued}}
    view: {id: "input('id')"}
    examples: [{id: 31}]

  node list:
    summary: List the nodes that run builds, and why any is offline.
    keywords: [agents, executors, computers]
    operation: getComputer
    rows: computer
    fixed: {tree: "computer[displayName,offline,offlineCauseReason,idle,numExecutors]"}
    view:
      name: displayName
      offline: offline
      why: offlineCauseReason || `null`
      idle: idle
      executors: numExecutors
    examples: [{}]
