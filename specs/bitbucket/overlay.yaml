version: 1
area: bitbucket
summary: Bitbucket repositories, pull requests and pipelines, on Cloud and Data Center.
prose: false
tokenBudget: 3750
hooks: toil.areas.bitbucket.hooks
guide: |
  - `--repo` is `workspace/name` on Cloud and `PROJECT/name` on Data Center. Inside a clone, omit it.
  - To review: `pr get`, `pr files`, `pr diff --file F`, `pr comment --path F --line N`, `pr review`.
  - For a failed build: `pr checks`, then `run logs <run> --tail 100`. Data Center has no runs: a
    check's `url` leads to the system that built it.
  - Issues are in Jira.

deployments:
  cloud:
    documents:
      cloud: https://api.bitbucket.org/swagger.json
    baseUrl: https://bitbucket.org
    hosts: [bitbucket.org, "*.bitbucket.org"]
    apiPrefix: /2.0
    apiUrls: {bitbucket.org: https://api.bitbucket.org/2.0}
    auth: [basic, bearer]
    whoami: {operation: GET /user, take: nickname || display_name}
    remote: {repo: "([^/]+/[^/]+)"}
    segments: [path, spec]
    responses:
      - status: 202
        operations: ["POST /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}/merge"]
        poll:
          until: task_status == 'SUCCESS'
          failed: type == 'error' || task_status == 'FAILED'
          take: merge_result
      - operations: ["POST /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}/merge"]
        when: state == 'OPEN' && queued
        poll: {url: links.self.href, until: "state == 'MERGED'", failed: "state != 'MERGED' && !queued"}
      # For a directory, the response is its listing. A file is always sent as an attachment.
      - operations: ["GET /repositories/{workspace}/{repo_slug}/src/{commit}/{path}"]
        when: >-
          type(@) == 'string' && !header('Content-Disposition')
          && matches(header('Content-Type'), '^application/json') && contains(to_string(@), '"pagelen"')
        error: INVALID_INPUT
        message: The path is a directory, not a file.
        fix: List it with file list.
      - operations: [getPipelineStepsForRepository]
        when: page == `1` && pagelen == `100` && size > pagelen
        warning: INCOMPLETE
        message: "The run has {size} steps, and only the first {pagelen} were read."
    effects:
      # Read-only operations that use POST.
      POST /repositories/{workspace}/{repo_slug}/commits: read
      POST /repositories/{workspace}/{repo_slug}/commits/{revision}: read
      # These can delete a branch, files, or every issue.
      POST /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}/merge: delete
      POST /repositories/{workspace}/{repo_slug}/src: delete
      POST /repositories/{workspace}/{repo_slug}/issues/import: delete
      PUT /snippets/{workspace}/{encoded_id}: delete
      PUT /snippets/{workspace}/{encoded_id}/{node_id}: delete
      # These return a credential. As deletes, they are not exposed to agents.
      POST /repositories/{workspace}/{repo_slug}/pipelines-config/runners: delete
      POST /workspaces/{workspace}/pipelines-config/runners: delete
      # A webhook's URL often works as a credential.
      GET /repositories/{workspace}/{repo_slug}/hooks: write
      GET /repositories/{workspace}/{repo_slug}/hooks/{uid}: write
      GET /workspaces/{workspace}/hooks: write
      GET /workspaces/{workspace}/hooks/{uid}: write
    patches:
      - description: Requests need no `type`; none of the document's examples has one.
        target: $.definitions['object', 'pullrequest_merge_parameters', 'ref']['required', 'discriminator']
        remove: true
      - description: Every list pages by `page` and `pagelen`, according to the API's introduction.
        target: $.paths.*[?match(@.responses['200'].schema['$ref'], '.*/paginated_.*') && !@.parameters[?@.name == 'pagelen']]
        update:
          parameters:
            - {name: page, in: query, type: string}
            - {name: pagelen, in: query, type: integer}
      - description: Lists are filtered by `q` and ordered by `sort`, according to the introduction.
        target: $.paths.*[?match(@.responses['200'].schema['$ref'], '.*/paginated_.*') && !@.parameters[?@.name == 'q' || @.name == 'sort']]
        update:
          parameters:
            - {name: q, in: query, type: string}
            - {name: sort, in: query, type: string}
      - description: Any read is narrowed by `fields`, according to the introduction.
        target: $.paths.*.get
        update:
          parameters: [{name: fields, in: query, type: string}]
      - description: The operation's description has these filters, and its parameters do not.
        target: $.paths['/repositories/{workspace}/{repo_slug}/commits'].get
        update:
          parameters:
            - {name: include, in: query, type: string}
            - {name: exclude, in: query, type: string}
            - {name: path, in: query, type: string}
      - description: A pull request's link to its changed files has this parameter.
        target: $.paths['/repositories/{workspace}/{repo_slug}/diffstat/{spec}'].get.parameters
        update: [{name: from_pullrequest_id, in: query, type: integer}]
      - description: The operation's description shows this body, and its parameters do not.
        target: $.paths['/repositories/{workspace}/{repo_slug}/refs/branches'].post
        update:
          parameters: [{name: _body, in: body, required: true, schema: {$ref: "#/definitions/ref"}}]
      - description: A leading minus reverses the order, and `status` may be repeated.
        target: $.paths['/repositories/{workspace}/{repo_slug}/pipelines'].get.parameters[?@.name == 'sort' || @.name == 'status'].enum
        remove: true
      - description: As above.
        target: $.paths['/repositories/{workspace}/{repo_slug}/pipelines'].get.parameters[?@.name == 'status']
        update: {type: array, items: {type: string}, collectionFormat: multi}
      - description: The operations' descriptions show these fields, and their schemas do not.
        target: $.definitions
        update:
          pullrequest: {properties: {description: {type: string}}}
          pipeline_target:
            properties:
              ref_type: {type: string}
              ref_name: {type: string}
              selector: {type: object}

  server:
    documents:
      server: https://dac-static.atlassian.com/server/bitbucket/10.4.swagger.v3.json
    apiPrefix: /rest
    auth: [basic, bearer]
    # No operation returns the current user, but a response header does. This one needs a login.
    whoami: &me
      operation: GET /api/latest/profile/recent/repos
      fixed: {limit: 1}
      take: unquote(header('X-AUSERNAME')) || '(unknown)'
    responses:
      - status: 401
        when: header('X-AUSERNAME')
        fix: The token is valid, but it or its user lacks this permission. Request the permission.
      # With public access enabled, an invalid token is anonymous and sees only public repositories.
      - operations: [GET /api/latest/repos, "GET /api/latest/projects/{projectKey}/repos"]
        when: "!header('X-AUSERNAME')"
        checkToken: true
      - {status: 404, when: "!header('X-AUSERNAME')", checkToken: true}
    remote: {repo: "(?:scm/)?([^/]+/[^/]+)"}
    segments: [path]
    effects:
      # Read-only operations that use POST.
      POST /api/latest/markup/preview: read
      POST /api/latest/migration/exports/preview: read
      POST /api/latest/migration/mesh/preview: read
      POST /build-status/latest/commits/stats: read
      # Deletes that use POST or PUT. Synchronising a fork or forcing a tag can discard commits.
      POST /api/latest/admin/groups/remove-user: delete
      POST /api/latest/admin/users/remove-group: delete
      POST /api/latest/admin/users/erasure: delete
      POST /sync/latest/projects/{projectKey}/repos/{repositorySlug}/synchronize: delete
      POST /sync/latest/projects/{projectKey}/repos/{repositorySlug}: delete
      POST /git/latest/projects/{projectKey}/repos/{repositorySlug}/tags: delete
      # These concern only settings, despite their names.
      GET /mirroring/latest/syncSettings: read
      GET /policies/latest/admin/repos/delete: read
      PUT /policies/latest/admin/repos/delete: write
      # These return or replace a credential. As deletes, they are not exposed to agents.
      PUT /access-tokens/latest/projects/{projectKey}: delete
      PUT /access-tokens/latest/projects/{projectKey}/repos/{repositorySlug}: delete
      PUT /access-tokens/latest/users/{userSlug}: delete
      PUT /api/latest/admin/users/credentials: delete
      PUT /api/latest/users/credentials: delete
      POST /authconfig/latest/saml/certificate/reset: delete
      POST /mirroring/latest/authenticate: delete
      POST /tsv/latest/authenticate: delete
      POST /tsv/latest/authenticate/recovery-code: delete
      POST /tsv/latest/authenticate/totp-code: delete
      POST /tsv/latest/totp/complete-enforced-enrollment: delete
      POST /tsv/latest/totp/complete-enrollment-update: delete
      POST /tsv/latest/totp/complete-voluntary-enrollment: delete
      POST /tsv/latest/totp/recovery-code/rotate: delete
      POST /tsv/latest/totp/start-enforced-enrollment: delete
      POST /tsv/latest/totp/start-enrollment-update: delete
      POST /tsv/latest/totp/start-voluntary-enrollment: delete
      # Their responses can contain secrets of webhooks, identity providers, the mail server or mirrors.
      GET /api/latest/projects/{projectKey}/webhooks: write
      GET /api/latest/projects/{projectKey}/webhooks/{webhookId}: write
      GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/webhooks: write
      GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/webhooks/search: write
      GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/webhooks/{webhookId}: write
      GET /authconfig/latest/idps: write
      GET /authconfig/latest/idps/{id}: write
      GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/webhooks/{webhookId}/latest: write
      GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/webhooks/{webhookId}/statistics: write
      GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/webhooks/{webhookId}/statistics/summary: write
      GET /api/latest/projects/{projectKey}/webhooks/{webhookId}/latest: write
      GET /api/latest/projects/{projectKey}/webhooks/{webhookId}/statistics: write
      GET /api/latest/projects/{projectKey}/webhooks/{webhookId}/statistics/summary: write
      GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/settings/hooks/{hookKey}/settings: write
      GET /api/latest/projects/{projectKey}/settings/hooks/{hookKey}/settings: write
      GET /api/latest/admin/git/mesh/support-zips: write
      GET /api/latest/admin/git/mesh/support-zips/{id}: write
      GET /api/latest/admin/license: write
      GET /api/latest/admin/mail-server: write
      GET /mirroring/latest/repos/{repoId}/mirrors: write
    patches:
      - description: A request identifies a user, branch or repository by one field, not by all.
        target: $.components.schemas['RestPullRequest', 'RestPullRequestParticipant']..required
        remove: true
      - description: The operation's description sends a path as text, and a parent to reply to.
        target: $.components.schemas.RestComment.properties['parent', 'anchor']
        remove: true
      - description: As above, with the response fields that the document omits.
        target: $.components.schemas
        update:
          RestComment:
            properties:
              parent: {type: object, properties: {id: {type: integer}}}
              anchor: &anchor
                type: object
                properties:
                  path: {type: string}
                  srcPath: {type: string}
                  line: {type: integer}
                  lineType: {type: string, enum: [ADDED, REMOVED, CONTEXT]}
                  fileType: {type: string, enum: [FROM, TO]}
                  diffType: {type: string, enum: [COMMIT, EFFECTIVE, RANGE]}
          RestPullRequestActivity:
            properties:
              commentAction: {type: string}
              comment: {$ref: "#/components/schemas/RestComment"}
              commentAnchor: *anchor
          RestPullRequest: {properties: {properties: {type: object}}}
          RestDiff: {properties: {diffs: {type: array, items: {$ref: "#/components/schemas/RestDiff"}}}}
      - description: The operation's description has these filters, and its parameters do not.
        target: $.paths['/api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests'].get.parameters
        update:
          - {name: username.1, in: query, schema: {type: string}}
          - {name: role.1, in: query, schema: {type: string}}
      - description: These are paged like every other list.
        target: $.paths['/api/latest/projects/{projectKey}/repos/{repositorySlug}/browse/{path}', '/api/latest/users'].get.parameters
        update:
          - {name: start, in: query, schema: {type: integer}}
          - {name: limit, in: query, schema: {type: integer}}
      - description: These return a page of the documented type.
        target: $.paths['/api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}/changes', '/api/latest/users'].get.responses['200'].content.*.schema['$ref']
        remove: true
      - description: As above.
        target: $.paths['/api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}/changes'].get.responses['200'].content.*.schema
        update:
          properties:
            isLastPage: {type: boolean}
            nextPageStart: {type: integer}
            values: {type: array, items: {$ref: "#/components/schemas/RestChange"}}
      - description: As above.
        target: $.paths['/api/latest/users'].get.responses['200'].content.*.schema
        update:
          properties:
            isLastPage: {type: boolean}
            nextPageStart: {type: integer}
            values: {type: array, items: {$ref: "#/components/schemas/RestApplicationUser"}}

paging:
  cloud: {style: link, rows: values, next: next, param: page, size: pagelen, max: 100, total: size}
  cloud-50: {style: link, rows: values, next: next, param: page, size: pagelen, max: 50, total: size}
  # Pipelines come without a link to the next page.
  numbered: {style: page, rows: values, param: page, size: pagelen, max: 100, total: size}
  server: &server-paging {style: offset, rows: values, param: start, size: limit, max: 500, next: nextPageStart, last: isLastPage}

flags:
  repo: {help: owner/name, where: true, required: true, pattern: "^[^/]+/[^/]+$"}
  cloudRepo:
    use: repo
    to: {path.workspace: "split(@, '/')[0]", path.repo_slug: "split(@, '/')[1]"}
  serverRepo:
    use: repo
    to: {path.projectKey: "split(@, '/')[0]", path.repositorySlug: "split(@, '/')[1]"}
  number: {type: integer, positional: true, minimum: 1}
  run: {type: integer, positional: true, minimum: 1}
  body: {type: string, long: true}

tables:
  run-state:
    queued: [PENDING, PARSING, READY, PAUSED, HALTED, UNKNOWN]
    running: [IN_PROGRESS, INPROGRESS, RUNNING]
    success: [SUCCESSFUL]
    failure: [FAILED, ERROR]
    cancelled: [STOPPED, CANCELLED, EXPIRED]
    skipped: [NOT_RUN]

views:
  cloud-written: {number: id, state: &state "state && if(state == 'OPEN' || state == 'MERGED', lower(state), 'closed')", url: links.html.href}
  server-written: {number: id, state: *state, url: "links.self[0].href"}

commands:
  repo list:
    summary: List repositories.
    flags:
      owner: {type: string, required: false, help: Workspace or project key}
    cloud:
      operation: GET /repositories/{workspace}
      paging: cloud
      fixed: {sort: -updated_on}
      cases:
        - when: owner
          flags: {owner: {to: path.workspace}}
        - lookups:
            workspaces:
              operation: GET /user/workspaces
              fixed: {pagelen: 100}
              take: values[].workspace.slug
          refusals:
            - when: length(workspaces) != `1`
              message: "Bitbucket Cloud lists one workspace at a time. Yours: {join(', ', workspaces)}."
              fix: Name one with {flag('owner')}.
          send: {path.workspace: "workspaces[0]"}
      view: {repo: full_name, description: description, private: is_private, updated: updated_on}
    server:
      paging: server
      cases:
        # As a filter, an unknown project would return an empty list.
        - when: owner
          operation: GET /api/latest/projects/{projectKey}/repos
          flags: {owner: {to: path.projectKey}}
        - operation: GET /api/latest/repos
          fixed: {archived: ALL}
      view:
        repo: &server-name concat(project.key, '/', slug)
        description: description
        private: &server-private "!(public || project.public)"
        updated: "`null`"
    examples: [{}, {owner: acme}]
  repo get:
    summary: Get a repository.
    cloud:
      operation: GET /repositories/{workspace}/{repo_slug}
      flags: &cloud {repo: {use: cloudRepo}}
      view:
        repo: full_name
        description: description
        private: is_private
        archived: "`null`"
        defaultBranch: mainbranch.name
        updated: updated_on
        url: links.html.href
    server:
      operation: GET /api/latest/projects/{projectKey}/repos/{repositorySlug}
      flags: &server {repo: {use: serverRepo}}
      lookups:
        branch: {operation: "GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/default-branch", take: displayId || ''}
      view:
        repo: *server-name
        description: description
        private: *server-private
        archived: archived
        defaultBranch: input('branch') || `null`
        updated: "`null`"
        url: links.self[0].href
    examples: [{repo: acme/pay}]

  file get:
    summary: Read a file.
    keywords: [contents, source, cat]
    returns: text
    flags:
      path: {positional: true}
      ref: {type: string}
    cloud:
      operation: GET /repositories/{workspace}/{repo_slug}/src/{commit}/{path}
      flags: *cloud
      cases: &at-ref
        # In the path, a branch name with a slash would be indistinguishable from a directory.
        - when: ref
          lookups:
            commit:
              operation: GET /repositories/{workspace}/{repo_slug}/commits
              fixed: {pagelen: 1}
              send: {include: ref}
              take: values[0].hash
          send: {path.commit: commit}
        - fixed: {path.commit: HEAD}
    server:
      operation: GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/raw/{path}
      flags: {repo: {use: serverRepo}, ref: {to: at}}
    examples:
      - {repo: acme/pay, path: src/refund.py, ref: fix/rounding, lines: 1-40}
      - {repo: acme/pay, path: README.md}
  file list:
    summary: List a folder.
    keywords: [directory, tree, browse, ls]
    fixed: {path.path: /}
    flags:
      path: {positional: true, required: false}
      ref: {type: string}
    cloud:
      operation: GET /repositories/{workspace}/{repo_slug}/src/{commit}/{path}
      paging: cloud
      flags: *cloud
      cases: *at-ref
      view:
        path: path
        type: >-
          if(type == 'commit_directory', 'dir', if(contains(attributes, 'subrepository'), 'submodule',
          if(contains(attributes, 'link'), 'symlink', 'file')))
        size: size
    server:
      operation: GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/browse/{path}
      paging: {style: offset, rows: children.values, param: start, size: limit, max: 500, next: children.nextPageStart, last: children.isLastPage}
      flags: {repo: {use: serverRepo}, ref: {to: at}}
      view:
        path: join('/', [split(input('path'), '/'), path.components][] | [?@])
        type: if(type == 'DIRECTORY', 'dir', lower(type))
        size: size
    examples:
      - {repo: acme/pay, path: src, ref: fix/rounding}
      - {repo: acme/pay, path: src}

  branch list:
    summary: List branches, latest changed first.
    cloud:
      operation: GET /repositories/{workspace}/{repo_slug}/refs/branches
      paging: cloud
      fixed: {sort: -target.date}
      flags: *cloud
      view: {name: name, sha: target.hash, protected: "`null`"}
    server:
      operation: GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/branches
      paging: server
      fixed: {orderBy: MODIFICATION}
      flags: *server
      view: {name: displayId, sha: latestCommit, protected: "`null`"}
    examples: [{repo: acme/pay}]
  branch create:
    summary: Create a branch.
    flags:
      name: {positional: true}
      from: {type: string, required: true, help: "Branch, tag or commit"}
    cloud:
      operation: POST /repositories/{workspace}/{repo_slug}/refs/branches
      flags: *cloud
      lookups:
        commit: {operation: "GET /repositories/{workspace}/{repo_slug}/commits", fixed: {pagelen: 1}, send: {include: from}, take: "values[0].hash"}
      send: {body.target.hash: commit}
      view: {name: name, sha: target.hash}
    server:
      operation: POST /api/latest/projects/{projectKey}/repos/{repositorySlug}/branches
      flags: {repo: {use: serverRepo}, from: {to: startPoint}}
      view: {name: displayId, sha: latestCommit}
    examples: [{repo: acme/pay, name: fix/rounding, from: main}]

  commit list:
    summary: List commits, newest first.
    keywords: [log, history]
    flags:
      ref: {type: string}
      path: {}
    cloud:
      operation: GET /repositories/{workspace}/{repo_slug}/commits
      paging: cloud
      flags: *cloud
      cases:
        - when: ref
          flags: {ref: {to: include}}
        # Without a ref, the server would list the commits of every branch.
        - lookups:
            branch: {operation: "GET /repositories/{workspace}/{repo_slug}", take: mainbranch.name}
          send: {include: branch}
      view:
        sha: hash
        title: &title "split(message, `\"\\n\"`)[0]"
        author: &cloud-author author.user.nickname || split(author.raw, ' <')[0]
        date: date
    server:
      operation: GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/commits
      paging: server
      flags: {repo: {use: serverRepo}, ref: {to: until}}
      view: {sha: id, title: *title, author: author.name, date: time_ms(authorTimestamp)}
    examples: [{repo: acme/pay}, {repo: acme/pay, ref: fix/rounding, path: src/refund.py}]
  commit get:
    summary: Get a commit.
    flags: {sha: {positional: true}}
    cloud:
      operation: GET /repositories/{workspace}/{repo_slug}/commit/{commit}
      flags: {repo: {use: cloudRepo}, sha: {to: path.commit}}
      view:
        sha: hash
        author: *cloud-author
        date: date
        parents: parents[].hash
        url: links.html.href
        message: message
    server:
      operation: GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/commits/{commitId}
      flags: {repo: {use: serverRepo}, sha: {to: path.commitId}}
      view:
        sha: id
        author: author.name
        date: time_ms(authorTimestamp)
        parents: parents[].id
        url: concat(site(), '/projects/', replace(input('repo'), '/', '/repos/'), '/commits/', id)
        message: message
    examples: [{repo: acme/pay, sha: 6dcb09b5b578}]
  commit diff:
    summary: Read a commit's diff.
    keywords: [patch, changes]
    returns: text
    slices: &diff {by: [file, lines, grep, tail]}
    flags: {sha: {positional: true}}
    cloud:
      operation: GET /repositories/{workspace}/{repo_slug}/diff/{spec}
      flags: {repo: {use: cloudRepo}, sha: {to: path.spec}}
    server:
      operation: GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/diff
      headers: {Accept: text/plain}
      flags: {repo: {use: serverRepo}, sha: {to: until}}
    examples: [{repo: acme/pay, sha: 6dcb09b5b578}]

  pr list:
    summary: List pull requests, open ones by default.
    flags:
      state: {type: string}
      base: {type: string}
      head: {type: string}
      author: {type: string}
    cloud:
      operation: GET /repositories/{workspace}/{repo_slug}/pullrequests
      paging: cloud-50
      flags:
        repo: {use: cloudRepo}
        state: {enum: [open, closed, merged, all], to: []}
      # With a query, Bitbucket ignores the `state` parameter.
      send:
        q: >-
          join(' AND ', compact([
          if(state == 'all', '(state="OPEN" OR state="MERGED" OR state="DECLINED" OR state="SUPERSEDED")',
          if(state == 'closed', '(state="DECLINED" OR state="SUPERSEDED")',
          concat('state=', quote(upper(state || 'open'))))),
          concat('destination.branch.name=', quote(base)),
          concat('source.branch.name=', quote(head)),
          concat('author.nickname=', quote(author))]))
      view:
        number: id
        title: title
        state: *state
        author: &user author.nickname || author.display_name
        head: source.branch.name
        base: destination.branch.name
        updated: updated_on
    server:
      operation: GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests
      paging: server
      flags:
        repo: {use: serverRepo}
        state: {values: {open: OPEN, closed: DECLINED, merged: MERGED, all: ALL}}
        author: {to: {username.1: "@", role.1: "'AUTHOR'"}}
      send: {at: "concat('refs/heads/', base)"}
      # The server's filter by source omits pull requests from forks, and includes those that
      # this repository sends to another.
      keep: "!input('head') || fromRef.displayId == input('head')"
      view:
        number: id
        title: title
        state: *state
        author: author.user.name
        head: fromRef.displayId
        base: toRef.displayId
        updated: time_ms(updatedDate)
    examples: [{repo: acme/pay}, {repo: acme/pay, state: merged, base: main, head: fix/rounding, author: ana}]
  pr get:
    summary: Get a pull request.
    flags: {number: {}}
    cloud:
      operation: GET /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}
      flags: &cloud-pr {repo: {use: cloudRepo}, number: {to: path.pull_request_id}}
      view:
        number: id
        title: title
        state: *state
        draft: draft
        author: *user
        head: source.branch.name
        base: destination.branch.name
        sha: source.commit.hash
        mergeable: "`null`"
        created: created_on
        updated: updated_on
        url: links.html.href
        body: summary.raw || description
    server:
      operation: GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}
      flags: &server-pr {repo: {use: serverRepo}, number: {to: path.pullRequestId}}
      view:
        number: id
        title: title
        state: *state
        draft: draft
        author: author.user.name
        head: fromRef.displayId
        base: toRef.displayId
        sha: fromRef.latestCommit
        mergeable: properties.mergeResult | if(current && outcome != 'UNKNOWN', outcome == 'CLEAN', `null`)
        created: time_ms(createdDate)
        updated: time_ms(updatedDate)
        url: links.self[0].href
        body: description
    examples: [{repo: acme/pay, number: 7}]
  pr create:
    summary: Open a pull request.
    flags:
      title: {required: true}
      head: {type: string, required: true}
      base: {type: string, required: true}
      body: {to: description}
      draft: {}
      reviewers: {type: array, items: {type: string}, help: "User names; on Cloud, account ids or {uuid}s"}
    cloud:
      operation: POST /repositories/{workspace}/{repo_slug}/pullrequests
      # Cloud would overwrite the open pull request between the same branches.
      lookups:
        existing:
          operation: GET /repositories/{workspace}/{repo_slug}/pullrequests
          fixed: {pagelen: 50}
          send:
            q: concat('state="OPEN" AND source.branch.name=', quote(head), ' AND destination.branch.name=', quote(base))
          take: values[?source.branch.name == input('head') && source.repository.full_name == destination.repository.full_name].id
      refusals:
        - when: existing
          code: CONFLICT
          message: "Pull request {existing[0]} is already open from {head} to {base}."
          fix: Change it with pr update.
      flags:
        repo: {use: cloudRepo}
        head: {to: source.branch.name}
        base: {to: destination.branch.name}
        reviewers: {to: {reviewers: "map(&if(starts_with(@, '{'), {uuid: @}, {account_id: @}), @)"}}
      view: cloud-written
    server:
      operation: POST /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests
      flags:
        repo: {use: serverRepo}
        head: {to: {fromRef.id: "concat('refs/heads/', @)"}}
        base: {to: {toRef.id: "concat('refs/heads/', @)"}}
        reviewers: {to: {reviewers: "[].{user: {name: @}}"}}
      send:
        fromRef.repository: &repository "{slug: split(repo, '/')[1], project: {key: split(repo, '/')[0]}}"
        toRef.repository: *repository
      view: server-written
    examples:
      - {repo: acme/pay, title: Round half up, head: fix/rounding, base: main, body: Fixes PAY-12., draft: true, reviewers: [ana]}
  pr update:
    summary: Change a pull request, or else its state. Cloud cannot reopen one.
    needsOne: [title, body, base, state]
    exclusive: [[state, title], [state, body], [state, base]]
    flags:
      number: {}
      title: {type: string}
      body: {to: description, clear: ""}
      base: {type: string}
      state: {type: string, enum: [open, closed]}
    cloud:
      flags: *cloud-pr
      view: cloud-written
      cases:
        - when: state == 'closed'
          operation: POST /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}/decline
          flags: &only-state {title: unsupported, body: unsupported, base: unsupported}
        # On both deployments, a PUT clears the fields that it omits, such as the reviewers.
        - operation: PUT /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}
          lookups:
            current:
              operation: GET /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}
              take: >-
                compact({title: title, description: summary.raw || description, draft: draft,
                close_source_branch: close_source_branch, reviewers: reviewers[].{uuid: uuid}})
          send: {body: current}
          flags: {state: unsupported, base: {to: destination.branch.name}}
    server:
      flags: *server-pr
      view: server-written
      lookups:
        current:
          operation: GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}
          take: >-
            compact({version: version, title: title, description: description, draft: draft,
            reviewers: reviewers[].{user: {name: user.name}}})
      cases:
        - when: state == 'closed'
          operation: POST /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}/decline
          send: &version {query.version: current.version, body.version: current.version}
          flags: *only-state
        - when: state == 'open'
          operation: POST /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}/reopen
          send: *version
          flags: *only-state
        - operation: PUT /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}
          send:
            body: current
            toRef.repository: "base && {slug: split(repo, '/')[1], project: {key: split(repo, '/')[0]}}"
          flags: {base: {to: {toRef.id: "concat('refs/heads/', @)"}}}
    examples:
      - {repo: acme/pay, number: 7, title: Round half even, body: As agreed., base: release}
      - {repo: acme/pay, number: 7, state: closed}
  pr diff:
    summary: Read a pull request's diff.
    keywords: [patch, changes, review]
    returns: text
    slices: *diff
    flags: {number: {}}
    cloud: {operation: "GET /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}/diff", flags: *cloud-pr}
    server: {operation: "GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}.diff", flags: *server-pr}
    examples: [{repo: acme/pay, number: 7}]
  pr files:
    summary: List the files that a pull request changes.
    flags: {number: {}}
    cloud:
      # The pull request's diffstat endpoint only redirects to this one, so it cannot be paged.
      operation: GET /repositories/{workspace}/{repo_slug}/diffstat/{spec}
      paging: cloud
      lookups:
        range:
          operation: GET /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}
          send: {path.pull_request_id: number}
          take: >-
            split(links.diffstat.href, concat(destination.repository.full_name, '/diffstat/'))[1]
            | replace(split(@, '?')[0], '%0D', `"\r"`)
      fixed: {topic: true}
      send: {path.spec: range}
      flags: {repo: {use: cloudRepo}, number: {to: from_pullrequest_id}}
      view:
        path: new.path || old.path
        status: if(!old, 'added', if(!new, 'removed', if(old.path == new.path, 'modified', 'renamed')))
        oldPath: if(new && old.path != new.path, old.path, `null`)
        additions: lines_added
        deletions: lines_removed
    server:
      operation: GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}/changes
      # It ignores `start`, so there is one page, of at most `page.max.changes` rows.
      paging: {style: offset, rows: values, param: start, next: "`null`", last: isLastPage}
      fixed: &all-changes {limit: 100000}
      flags: *server-pr
      view:
        path: join('/', path.components)
        status: >-
          if(type == 'ADD' || type == 'COPY', 'added',
          if(type == 'DELETE', 'removed', if(type == 'MOVE', 'renamed', 'modified')))
        oldPath: (type == 'MOVE' && join('/', srcPath.components)) || `null`
        additions: "`null`"
        deletions: "`null`"
    examples: [{repo: acme/pay, number: 7}]
  pr comments:
    summary: List a pull request's comments, inline ones too.
    returns: rows
    flags: {number: {}}
    cloud:
      operation: GET /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}/comments
      paging: cloud
      keep: "!deleted"
      flags: *cloud-pr
      view:
        id: id
        author: user.nickname || user.display_name
        created: created_on
        path: inline.path
        line: inline.to || inline.from
        replyTo: parent.id
        body: content.raw
    server:
      handler: toil.areas.bitbucket.server_comments:list_comments
      uses: [{operation: getActivities, paging: server}]
      flags: {repo: {}}
      view:
        id: id
        author: author.name
        created: time_ms(createdDate)
        path: anchor.path
        line: anchor.line
        replyTo: parent.id
        body: text
    examples: [{repo: acme/pay, number: 7}]
  pr comment:
    summary: Comment on a pull request, or with path and line on its diff.
    keywords: [inline, reply]
    together: [[path, line]]
    exclusive: [[replyTo, path]]
    flags:
      number: {}
      body: {required: true}
      path: {type: string}
      line: {type: integer, minimum: 1}
      side: {type: string, enum: [new, old], help: old for a removed line}
      replyTo: {type: integer, to: parent.id, help: A comment's id}
    cloud:
      operation: POST /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}/comments
      flags: {repo: {use: cloudRepo}, number: {to: path.pull_request_id}, body: {to: content.raw}}
      cases:
        - when: path
          send: {inline: "if(side == 'old', {path: path, from: line}, {path: path, to: line})"}
          flags: {replyTo: unsupported}
        - flags: &general {path: unsupported, line: unsupported, side: unsupported}
      view: {id: id, url: links.html.href}
    server:
      cases:
        - when: path
          handler: toil.areas.bitbucket.server_comments:add_inline_comment
          uses:
            - GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}/diff/{path}
            - {operation: "POST /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}/comments", name: add_comment}
          lookups:
            changes:
              operation: GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}/changes
              fixed: *all-changes
              send: &server-pr-path
                path.projectKey: split(repo, '/')[0]
                path.repositorySlug: split(repo, '/')[1]
                path.pullRequestId: number
          flags: {repo: {}, replyTo: unsupported}
        - operation: POST /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}/comments
          flags: {<<: *general, repo: {use: serverRepo}, number: {to: path.pullRequestId}, body: {to: text}}
      view:
        id: id
        url: >-
          concat(site(), '/projects/', replace(input('repo'), '/', '/repos/'), '/pull-requests/',
          input('number'), '/overview?commentId=', id)
    examples:
      - {repo: acme/pay, number: 7, body: Done., replyTo: 41}
      - {repo: acme/pay, number: 7, body: Why drop this?, path: src/refund.py, line: 2, side: old}
  pr reviews:
    summary: List who approved a pull request or requested changes.
    keywords: [approvals]
    flags: {number: {}}
    cloud:
      operation: GET /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}
      rows: participants[?state]
      flags: *cloud-pr
      view:
        author: user.nickname || user.display_name
        verdict: if(state == 'approved', 'approve', 'request-changes')
        body: "`null`"
    server:
      operation: GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}
      rows: "[reviewers, participants][] | [?status == 'APPROVED' || status == 'NEEDS_WORK']"
      flags: *server-pr
      view:
        author: user.name
        verdict: if(status == 'APPROVED', 'approve', 'request-changes')
        body: "`null`"
    examples: [{repo: acme/pay, number: 7}]
  pr review:
    summary: Approve a pull request, or request changes.
    keywords: [request changes]
    destructive: false
    flags:
      number: {}
      repo: {}
      verdict: {type: string, required: true, enum: [approve, request-changes, comment]}
      body: {}
    view: {verdict: verdict}
    cloud:
      handler: toil.areas.bitbucket.reviews:submit_cloud_review
      uses:
        - {operation: "POST /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}/approve", name: approve}
        - {operation: "POST /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}/request-changes", name: request_changes}
        - {operation: "POST /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}/comments", name: add_comment}
    server:
      handler: toil.areas.bitbucket.reviews:submit_server_review
      lookups: {user: *me}
      uses:
        - {operation: GET /api/latest/users, paging: server, name: find_users}
        - updateStatus
        - {operation: "POST /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}/comments", name: add_comment}
    examples:
      - {repo: acme/pay, number: 7, verdict: approve}
      - {repo: acme/pay, number: 7, verdict: request-changes, body: It needs a test.}
  pr merge:
    summary: Merge a pull request. Its branch stays.
    effect: write
    because: On Cloud it always sends close_source_branch as false.
    destructive: true
    flags:
      number: {}
      method: {}
      message: {}
      sha: {schema: {type: string, minLength: 1}, help: Only if this is still the head. Not on Cloud}
    cloud:
      operation: POST /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}/merge
      fixed: {close_source_branch: false}
      flags:
        repo: {use: cloudRepo}
        number: {to: path.pull_request_id}
        method: {to: merge_strategy, values: {merge: merge_commit, squash: squash, rebase: rebase_fast_forward}}
        sha: unsupported
      view: {merged: state == 'MERGED', sha: merge_commit.hash}
    server:
      operation: POST /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}/merge
      lookups:
        pull:
          operation: GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}
          take: "{version: version, head: fromRef.latestCommit}"
      # A push changes the version, so merging this version guarantees this head commit.
      refusals:
        - when: "!starts_with(pull.head, sha || '')"
          code: CONFLICT
          message: The head is now {pull.head}.
          fix: Review what is new, then merge.
      send: {query.version: pull.version, body.version: pull.version}
      flags:
        repo: {use: serverRepo}
        number: {to: path.pullRequestId}
        method: {to: strategyId, values: {merge: no-ff, squash: squash, rebase: rebase-ff-only}}
      view: {merged: state == 'MERGED', sha: properties.mergeCommit.id}
    examples:
      - {repo: acme/pay, number: 7, method: squash, message: Round half up}
      - {repo: acme/pay, number: 7, sha: 6dcb09b5b578}
  pr checks:
    summary: List the CI checks of a pull request's head.
    keywords: [build, status, failing]
    flags: {number: {}}
    cloud:
      operation: GET /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}/statuses
      paging: cloud
      lookups:
        head: {operation: "GET /repositories/{workspace}/{repo_slug}/pullrequests/{pull_request_id}", take: source.commit.hash}
      keep: "!links.commit.href || contains(links.commit.href, input('head'))"
      flags: *cloud-pr
      view:
        name: name || key
        state: translate(state, 'run-state')
        run: >-
          if(starts_with(lower(url), lower(concat(site(), '/', input('repo'), '/'))),
          to_number(split(url, '/results/')[1]), `null`)
        url: url
    server:
      operation: GET /build-status/latest/commits/{commitId}
      paging: {<<: *server-paging, ceiling: 100}
      lookups:
        head:
          operation: GET /api/latest/projects/{projectKey}/repos/{repositorySlug}/pull-requests/{pullRequestId}
          send: *server-pr-path
          take: fromRef.latestCommit
      send: {path.commitId: head}
      flags: {repo: {}}
      view: {name: name || key, state: "translate(state, 'run-state')", run: "`null`", url: url}
    examples: [{repo: acme/pay, number: 7}]

  run list:
    summary: List pipeline runs, newest first.
    keywords: [build, ci]
    server: unsupported
    operation: getPipelinesForRepository
    paging: numbered
    fixed: {sort: -created_on}
    flags:
      repo: {use: cloudRepo}
      branch: {to: target.branch}
      state:
        type: string
        to: status
        values:
          queued: [PARSING, PENDING, PAUSED, HALTED]
          running: [BUILDING]
          success: [PASSED]
          failure: [FAILED, ERROR]
          cancelled: null  # no status selects the expired ones
    # Bitbucket has been seen to ignore these filters.
    cases:
      - when: state || branch
        keep: >-
          (!input('branch') || input('branch') == (target.ref_name || target.source)) && (!input('state')
          || input('state') == translate(state.result.name || state.stage.name || state.name, 'run-state'))
      - {}
    view:
      id: build_number
      name: &run-name target.selector.pattern || target.selector.type
      state: &run-state translate(state.result.name || state.stage.name || state.name, 'run-state')
      branch: &run-branch target.ref_name || target.source
      sha: target.commit.hash
      created: created_on
    examples: [{repo: acme/pay, branch: main, state: failure}]
  run get:
    summary: Get a pipeline run and its steps.
    keywords: [build, ci, jobs]
    server: unsupported
    operation: getPipelineForRepository
    lookups: &steps
      pipeline:
        operation: getPipelineForRepository
        send: &of-run
          path.workspace: split(repo, '/')[0]
          path.repo_slug: split(repo, '/')[1]
          path.pipeline_uuid: id
        take: uuid
      # A pipeline has at most 100 steps.
      jobs:
        operation: getPipelineStepsForRepository
        fixed: {pagelen: 100}
        send:
          path.workspace: split(repo, '/')[0]
          path.repo_slug: split(repo, '/')[1]
          path.pipeline_uuid: pipeline
        take: "values[].{id: uuid, name: name || uuid, state: translate(state.result.name || state.stage.name || state.name, 'run-state')}"
    flags: {id: {use: run, to: path.pipeline_uuid}, repo: {use: cloudRepo}}
    view:
      id: build_number
      name: *run-name
      state: *run-state
      branch: *run-branch
      sha: target.commit.hash
      event: lower(trigger.name)
      created: created_on
      url: &run-url concat(site(), '/', input('repo'), '/pipelines/results/', build_number)
      jobs: input('jobs')
    examples: [{repo: acme/pay, id: 31}]
  run logs:
    summary: Read the logs of a run's failed steps, or of all if none failed.
    keywords: [pipeline, build, output, error, why]
    server: unsupported
    handler: toil.areas.bitbucket.runs:get_run_logs
    uses: [{operation: getPipelineStepLogForRepository, returns: text, name: step_log}]
    lookups: *steps
    returns: text
    flags: {id: {use: run}, repo: {}, job: {type: string, help: A step's name or id}}
    examples: [{repo: acme/pay, id: 31, job: test}]
  run start:
    summary: Start a pipeline on a branch or tag.
    keywords: [build, trigger, ci]
    server: unsupported
    operation: createPipelineForRepository
    lookups:
      branchOrTag:
        operation: GET /repositories/{workspace}/{repo_slug}/refs
        send: {q: "concat('name=', quote(ref))"}
        take: values[0].type
    fixed: {target.type: pipeline_ref_target}
    send: {target.ref_type: branchOrTag}
    flags:
      repo: {use: cloudRepo}
      ref: {to: target.ref_name, required: true}
      workflow: {type: string, help: A custom pipeline's name, to: {target.selector: "{type: 'custom', pattern: @}"}}
      inputs: {type: pairs, to: {variables: items(@)}}
    view: {id: build_number, state: *run-state, url: *run-url}
    examples: [{repo: acme/pay, ref: main, workflow: deploy, inputs: {ENV: staging}}]
  run cancel:
    summary: Stop a pipeline run.
    keywords: [build, abort]
    server: unsupported
    operation: stopPipeline
    destructive: true
    lookups:
      pipeline: {operation: getPipelineForRepository, send: *of-run, take: uuid}
    send: {path.pipeline_uuid: pipeline}
    flags: {id: {use: run}, repo: {use: cloudRepo}}
    view: {id: input('id')}
    examples: [{repo: acme/pay, id: 31}]
