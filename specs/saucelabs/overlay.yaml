version: 1
area: saucelabs
summary: Sauce Labs test jobs, their logs, and tunnels.
aliases: [sauce]
prose: false
tokenBudget: 1600
guide: |
  Covers jobs on virtual devices, not real ones. To see why a job failed, read `error` in
  `job get`, then `job logs --tail 100`. `asset list` names its other logs, video and screenshots.

documents:
  api: https://raw.githubusercontent.com/saucelabs/node-saucelabs/HEAD/apis/sauce.json
baseUrl: https://app.saucelabs.com
apiPrefix: /rest
apiUrls:
  app.saucelabs.com: https://api.us-west-1.saucelabs.com/rest
  app.us-west-1.saucelabs.com: https://api.us-west-1.saucelabs.com/rest
  app.asia-south-2.saucelabs.com: https://api.asia-south-2.saucelabs.com/rest
  app.us-east-4.saucelabs.com: https://api.us-east-4.saucelabs.com/rest
  app.eu-central-1.saucelabs.com: https://api.eu-central-1.saucelabs.com/rest
auth: basic
# Accounts include their access keys, even other users', and jobs include their capabilities.
hide: [access_key, accessKey, accesskey, video_secret]
whoami: {operation: get_current_user_full, take: username}
omitsEmpty: [list_tunnels]

patches:
  - document: api
    target: $.paths
    description: The Jobs API's page has these three reads, which the document lacks.
    update:
      /v1/{username}/jobs:
        get:
          operationId: get_jobs
          parameters:
            - $ref: "#/parameters/username"
            - $ref: "#/parameters/full"
            - {name: limit, in: query, type: integer}
            - {name: skip, in: query, type: integer}
            - {name: from, in: query, type: integer}
            - {name: to, in: query, type: integer}
          responses:
            "200": {description: Jobs, schema: {type: array, items: {$ref: "#/definitions/Job"}}}
      /v1/{username}/jobs/{id}/assets:
        get:
          operationId: list_job_assets
          parameters: [{$ref: "#/parameters/username"}, {$ref: "#/parameters/id"}]
          responses: {"200": {description: Names, schema: {type: object}}}
      /v1/{username}/jobs/{id}/assets/{assetName}:
        get:
          operationId: get_job_asset
          produces: [application/octet-stream]
          parameters:
            - $ref: "#/parameters/username"
            - $ref: "#/parameters/id"
            - $ref: "#/parameters/assetName"
          responses: {"200": {description: The file, schema: {type: file}}}
  - document: api
    target: $.definitions.Job.properties
    update: {error: {type: string}}
    description: The Jobs API's page shows it in every job.
  - document: api
    target: $.definitions.Job.required
    remove: true
    description: An update's body has only the fields to change, and the id is in the path.
  - document: api
    target: $.paths['/v1/{username}/tunnels'].get.responses['200'].schema
    remove: true
    description: The response's type depends on `full` and `all`.
  - document: api
    target: $.paths['/v1/{username}/tunnels'].get.responses['200']
    update: {schema: {additionalProperties: {type: array, items: {$ref: "#/definitions/Tunnel"}}}}
    description: With `full` and `all`, it maps each owner to a list of tunnels.
  - document: api
    target: $.paths['/v1/{username}/jobs/{id}/stop'].put.responses['200']
    update: {schema: {$ref: "#/definitions/Job"}}
    description: The Jobs API's page shows the job as the response.

flags:
  # The default is the connection's `user`.
  user: {help: Whose; yours by default, to: username, where: true}
  id: {to: path.id, positional: true}

views:
  written: {id: id, state: consolidated_status || status}

commands:
  job list:
    summary: List test jobs, newest first.
    keywords: [tests, runs, selenium, browser, failed]
    operation: get_jobs
    paging: {style: offset, param: skip, size: limit, max: 100}
    fixed: {full: true}
    flags: {user: {}, since: {help: "Such as 2h, 7d or a time", type: string, to: {query.from: floor(ago(@))}}}
    view:
      id: id
      name: name
      state: consolidated_status || status
      build: build
      browser: concat(browser, ' ', browser_short_version) || browser
      os: os
      started: time(start_time)
    examples: [{user: ci, since: 7d}]
  job get:
    summary: Get a test job, with its error.
    operation: get_job
    flags: {id: {}, user: {}}
    view:
      id: id
      name: name
      state: consolidated_status || status
      error: error
      failedCommands: commands_not_successful
      build: build
      tags: tags
      framework: automation_backend
      browser: concat(browser, ' ', browser_short_version) || browser
      os: os
      owner: owner
      started: time(start_time)
      ended: time(end_time)
      url: concat(replace(replace(site(), '://api.', '://app.'), '.com/rest', '.com'), '/tests/', id)
    examples: [{id: 3bad2bfb, user: ci}]
  job logs:
    summary: Read one of a job's logs.
    operation: get_job_asset
    returns: text
    flags:
      id: {}
      user: {}
      name: {help: From asset list, to: assetName, required: false, default: selenium-server.log}
    examples: [{id: 3bad2bfb, user: ci, tail: 100}, {id: 3bad2bfb, user: ci, name: console.log}]
  job update:
    summary: Mark a job passed or failed, or rename or tag it.
    operation: update_job
    flags: {id: {}, user: {}, passed: {}, name: {}, build: {}, tags: {help: Replaces them all, clear: []}}
    view: written
    examples:
      - {id: 3bad2bfb, user: ci, passed: false, name: Checkout, build: "412", tags: [flaky]}
  job cancel:
    summary: Stop a running job.
    operation: stop_job
    returns: json
    flags: {id: {}, user: {}}
    view: written
    examples: [{id: 3bad2bfb, user: ci}]

  asset list:
    summary: Name a job's logs, video and screenshots.
    keywords: [artifacts, files]
    operation: list_job_assets
    # Each kind of asset has one or several names, and some names appear under two kinds.
    rows: sort(unique(values(@)[] | [?@ && type(@) == 'string']))
    flags: {id: {}, user: {}}
    view: {name: "@"}
    examples: [{id: 3bad2bfb, user: ci}]
  asset download:
    summary: Download a job's video, screenshot or log.
    operation: get_job_asset
    returns: file
    flags: {id: {}, name: {to: assetName, positional: true}, user: {}}
    examples: [{id: 3bad2bfb, name: video.mp4, user: ci}]

  tunnel list:
    summary: List running Sauce Connect tunnels, shared ones included.
    keywords: [proxy]
    operation: list_tunnels
    fixed: {full: true, all: true}
    rows: values(@)[]
    flags: {user: {}}
    view:
      id: id
      name: tunnel_identifier
      state: status
      owner: owner
      shared: shared_tunnel
      host: metadata.hostname
      created: time(creation_time)
    examples: [{user: ci}]
  concurrency get:
    summary: Get how many machines are in use and allowed.
    keywords: [quota, capacity, queued, usage]
    operation: get_user_concurrency
    flags: {user: {}}
    # Sauce Labs documents that this endpoint's count of real devices in use is wrong.
    view: >-
      items(concurrency)[].{
        scope: key, current: {vms: value.current.vms, mac_vms: value.current.mac_vms}, allowed: value.allowed}
    examples: [{user: ci}]
  platform list:
    summary: List the available browsers and devices.
    operation: list_platforms
    flags: {kind: {to: platform, required: false, default: webdriver}}
    view: {name: api_name, version: short_version, os: os, device: device}
    examples: [{kind: appium}]
