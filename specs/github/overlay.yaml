version: 1
area: github
summary: GitHub repositories, issues, pull requests and Actions runs.
aliases: [gh, ghes, github enterprise]
guide: |
  Inside a clone, `--repo` comes from the git remote.
  To review: `pr get`, `pr files`, `pr diff --file F`, `pr comment --path F --line N`, `pr review`.
  An inline comment must be on a line that the diff shows.
  For a failed build: `pr checks` returns the run, then `run logs <run> --grep '##\[error\]'`, and
  `--lines` for what is above a match. A private resource that the token may not see is NOT_FOUND.
prose: false
tokenBudget: 5200
hooks: toil.areas.github.hooks
hide: [temp_clone_token]

documents:
  api: https://raw.githubusercontent.com/octokit/openapi/main/generated/api.github.com.json
auth: bearer
headers: {X-GitHub-Api-Version: "2022-11-28"}
whoami: {operation: users/get-authenticated, take: login}
rateLimit: {remaining: x-ratelimit-remaining, reset: x-ratelimit-reset}
deployments:
  cloud:
    baseUrl: https://github.com
    hosts: [github.com, api.github.com, api.*.ghe.com]
    apiUrls: {github.com: https://api.github.com}
  server:
    apiPrefix: /api/v3

patches:
  - document: api
    target: $.components.parameters['workflow-run-status'].schema.enum
    update: [startup_failure]
    description: A run can end in this conclusion, and GitHub's CLI filters by it.

responses:
  # If no header specifies a time, GitHub requires a wait of at least a minute.
  - {status: 429, error: RATE_LIMITED, retryAfter: 60}
  - {status: 403, when: "matches(error_text(), '(?i)secondary rate|abuse detection')", error: RATE_LIMITED, retryAfter: 60}
  - when: incomplete_results == `true`
    warning: INCOMPLETE
    message: The search timed out, so it may have missed matches. Repeat it, or narrow it.
  - when: starts_with(header('X-GitHub-SSO'), 'partial-results')
    warning: INCOMPLETE
    message: The result omits organizations for whose single sign-on the token is not authorized.
  - operations: [git/get-tree]
    when: truncated
    warning: INCOMPLETE
    message: GitHub truncated the tree. Read its subtrees one at a time.
  - operations: [repos/compare-commits]
    when: total_commits > length(commits) && !query('page') && !query('per_page')
    warning: INCOMPLETE
    message: This has only some of the {total_commits} commits. Pass per_page and page for them all.
  - operations: [repos/compare-commits]
    when: length(files) >= `300`
    warning: INCOMPLETE
    message: A comparison lists at most 300 files, and there may be more.
  - status: 422
    operations: [search/repos, search/issues-and-pull-requests]
    when: contains(error_text(), 'cannot be searched')
    error: NOT_FOUND
    fix: Check the owner and the repository. What the token may not see is also reported as missing.
  # For a directory or a submodule, GitHub ignores the raw media type and returns its metadata.
  - operations: [repos/get-content]
    when: >-
      type(@) == 'string' && starts_with(header('Content-Type'), 'application/json')
      && contains(@, '"git_url":') && matches(@, '^\s*\[|"type": ?"(submodule|symlink)"')
    error: INVALID_INPUT
    message: The path is a directory, a submodule or a link, not a file.
    fix: Use file list.
  - status: 404
    operations: [repos/get-release-by-tag]
    fix: Check the repository and the tag. A draft is not found by its tag, but release list has it.

effects:
  # These return or create a credential.
  apps/create-from-manifest: delete
  apps/create-installation-access-token: delete
  apps/scope-token: delete
  actions/generate-runner-jitconfig-for-org: delete
  actions/create-registration-token-for-org: delete
  actions/create-remove-token-for-org: delete
  actions/generate-runner-jitconfig-for-repo: delete
  actions/create-registration-token-for-repo: delete
  actions/create-remove-token-for-repo: delete
  # They only render or look up.
  apps/check-token: read
  markdown/render: read
  markdown/render-raw: read
  orgs/list-attestations-bulk: read
  repos/generate-release-notes: read
  users/list-attestations-bulk: read
  # It starts a job.
  dependency-graph/generate-sbom-report: write
  # Their responses can contain credentials: a download token, or the leaked secrets themselves.
  actions/list-runner-applications-for-org: write
  actions/list-runner-applications-for-repo: write
  secret-scanning/get-alert: write
  secret-scanning/list-alerts-for-org: write
  secret-scanning/list-alerts-for-repo: write
  # They delete or revoke.
  apps/reset-token: delete
  credentials/revoke: delete
  orgs/convert-member-to-outside-collaborator: delete
  orgs/delete-attestations-bulk: delete
  orgs/update-pat-access: delete
  orgs/update-pat-accesses: delete
  pull-request-stacks/unstack: delete
  users/delete-attestations-bulk: delete
  # Depending on the body, these delete a gist's file, a branch's commits or a field's options.
  gists/update: delete
  git/update-ref: delete
  orgs/update-issue-field: delete
  # Their names suggest a different effect.
  interactions/set-pull-request-bypass-list-for-repo: write
  repos/create-for-authenticated-user: write
  repos/create-in-org: write
  repos/update: write
  # A webhook's URL often works as a credential.
  orgs/list-webhooks: write
  orgs/get-webhook: write
  orgs/get-webhook-config-for-org: write
  orgs/get-webhook-delivery: write
  repos/list-webhooks: write
  repos/get-webhook: write
  repos/get-webhook-config-for-repo: write
  repos/get-webhook-delivery: write
  apps/get-webhook-config-for-app: write
  apps/get-webhook-delivery: write

paging:
  by-link: {style: link, param: page, size: per_page, max: 100}
  counted: {style: link, param: page, size: per_page, max: 100, total: total_count}
  filtered-runs: {style: link, param: page, size: per_page, max: 100, rows: workflow_runs, total: total_count, ceiling: 1000}
  search: {style: link, param: page, size: per_page, max: 100, rows: items, total: total_count, ceiling: 1000}
  files: {style: link, param: page, size: per_page, max: 100, ceiling: 3000}

flags:
  repo:
    type: string
    help: owner/name
    where: true
    required: true
    pattern: ^[^/]+/[^/]+$
    to: {path.owner: "split(@, '/')[0]", path.repo: "split(@, '/')[1]"}
  owner: {type: string, pattern: '^[\w.-]+$', to: []}
  issue: {type: integer, to: path.issue_number, positional: true, minimum: 1}
  pr: {type: integer, to: path.pull_number, positional: true, minimum: 1}
  id: {type: integer, to: path.run_id, positional: true, minimum: 1}
  sha: {to: path.ref, positional: true}
  tag: {positional: true}
  title: {type: string}
  body: {type: string, to: body.body, long: true}
  names: {schema: {type: array, items: {type: string}}}
  ref: {type: string, help: "Branch, tag or commit"}

tables:
  # `run list` requests each status of the state that it is passed.
  run-state:
    queued: [queued, pending, waiting, requested, action_required]
    running: [in_progress]
    success: [success, neutral]
    failure: [failure, timed_out, startup_failure]
    cancelled: [cancelled, stale]
    skipped: [skipped]
  commit-state:
    queued: [pending]
    failure: [error]
  file-status:
    added: [copied]
    modified: [changed, unchanged]

views:
  repo-row:
    repo: full_name
    description: description
    private: private
    updated: updated_at
  written: {number: number, state: state, url: html_url}
  commented: {id: id, url: html_url}

commands:
  repo list:
    summary: List your repositories, or an owner's.
    flags: {owner: {}}
    cases:
      # Only a search returns the private repositories of both users and organisations.
      - when: owner
        operation: search/repos
        paging: search
        send: {q: "concat('user:', owner, ' fork:true')"}
      - {operation: repos/list-for-authenticated-user, paging: by-link}
    view: repo-row
    examples: [{}, {owner: acme}]
  repo get:
    summary: Get a repository.
    operation: repos/get
    flags: {repo: {}}
    view:
      repo: full_name
      description: description
      private: private
      archived: archived
      defaultBranch: default_branch
      updated: updated_at
      url: html_url
    examples: [{repo: acme/pay}]
  repo create:
    summary: Create a repository of your own, private by default.
    operation: repos/create-for-authenticated-user
    flags:
      name: {}
      description: {}
      private: {default: true}
      autoInit: {help: Start with a first commit}
    view: {repo: full_name, url: html_url}
    examples: [{name: pay, description: Payments, private: true, autoInit: true}]

  file get:
    summary: Read a file.
    keywords: [source, content, cat]
    operation: repos/get-content
    headers: {Accept: application/vnd.github.raw+json}
    returns: text
    flags: {path: {to: path.path, positional: true}, repo: {}, ref: {}}
    examples: [{repo: acme/pay, path: src/refund.py, ref: main}]
  file list:
    summary: List a folder, the root by default.
    keywords: [directory, tree, ls]
    flags: {path: {type: string, positional: true, required: false}, repo: {}, ref: {}}
    cases:
      - when: path
        operation: repos/get-content
        paging: {style: link, rows: to_array(@), ceiling: 1000}
        flags: {path: {to: path.path}}
        view:
          path: path
          # A directory listing reports a submodule as a file.
          type: if(type == 'file' && !download_url && size == `0`, 'submodule', type)
          size: size
      - operation: git/get-tree
        rows: tree
        send: {tree_sha: ref || 'HEAD'}
        flags: {ref: {to: []}}
        view:
          path: path
          type: if(type == 'blob', if(mode == '120000', 'symlink', 'file'), if(type == 'tree', 'dir', 'submodule'))
          size: size
    examples: [{repo: acme/pay}, {repo: acme/pay, path: src/api, ref: main}]

  branch list:
    summary: List branches.
    operation: repos/list-branches
    paging: by-link
    flags: {repo: {}}
    view: {name: name, sha: commit.sha, protected: protected}
    examples: [{repo: acme/pay}]
  branch create:
    summary: Create a branch.
    operation: git/create-ref
    lookups:
      start: {operation: repos/get-commit, send: {path.ref: from}, fixed: {per_page: 1}, take: sha}
    send: {body.sha: start}
    flags:
      name: {type: string, positional: true, to: {body.ref: "concat('refs/heads/', @)"}}
      repo: {}
      from: {use: ref, required: true, to: []}
    view: {name: input('name'), sha: object.sha}
    examples: [{repo: acme/pay, name: fix/rounding, from: main}]

  commit list:
    summary: List commits, newest first.
    keywords: [history, log]
    operation: repos/list-commits
    paging: by-link
    flags: {repo: {}, ref: {to: sha}, path: {help: Only those that change it}}
    view:
      sha: sha
      title: 'split(commit.message, `"\n"`)[0]'
      author: author.login || commit.author.name
      date: commit.author.date
    examples: [{repo: acme/pay, ref: main, path: src/refund.py}]
  commit get:
    summary: Get a commit.
    operation: repos/get-commit
    flags: {sha: {}, repo: {}}
    view:
      sha: sha
      author: author.login || commit.author.name
      date: commit.author.date
      parents: parents[].sha || `[]`
      url: html_url
      message: commit.message
    examples: [{repo: acme/pay, sha: 6dcb09b}]
  commit diff:
    summary: Read a commit's diff.
    operation: repos/get-commit
    headers: {Accept: application/vnd.github.diff}
    returns: text
    slices: {by: [file, lines, grep, tail]}
    flags: {sha: {}, repo: {}}
    examples: [{repo: acme/pay, sha: 6dcb09b}]

  issue list:
    summary: List issues, open ones by default.
    operation: issues/list-for-repo
    paging: by-link
    # GitHub's list of issues includes pull requests.
    keep: "!pull_request"
    flags:
      repo: {}
      state: {}
      labels: {use: names, to: {query.labels: "join(',', @)"}}
      author: {to: creator}
      assignee: {}
    view:
      number: number
      title: title
      state: state
      author: user.login
      labels: labels[].name || `[]`
      updated: updated_at
    examples: [{repo: acme/pay, state: closed, labels: [bug], author: ana, assignee: bo}]
  issue search:
    summary: Search issues' text, open ones by default.
    keywords: [find, bug, ticket]
    operation: search/issues-and-pull-requests
    paging: search
    send:
      q: >-
        join(' ', compact([phrases(query), 'is:issue',
        if(state == 'all', `null`, concat('state:', state || 'open')),
        concat('user:', owner) || concat('repo:', repo)]))
    flags:
      query: {type: string, positional: true, to: []}
      repo: {required: false, to: [], pattern: '^[\w.-]+/[\w.-]+$'}
      owner: {help: Search all their repositories}
      state: {type: string, enum: [open, closed, all], to: []}
    exclusive: [[repo, owner]]
    view:
      repo: join('/', split(repository_url, '/')[-2:])
      number: number
      title: title
      state: state
      author: user.login
      labels: labels[].name || `[]`
      updated: updated_at
    examples: [{query: rounding, repo: acme/pay}, {query: rounding, owner: acme, state: all}]
  issue get:
    summary: Get an issue.
    operation: issues/get
    flags: {number: {use: issue}, repo: {}}
    view:
      number: number
      title: title
      state: state
      author: user.login
      assignees: assignees[].login || `[]`
      labels: labels[].name || `[]`
      milestone: milestone.title
      comments: comments
      created: created_at
      updated: updated_at
      url: html_url
      body: body
    examples: [{repo: acme/pay, number: 12}]
  issue create:
    summary: Create an issue.
    handler: toil.areas.github.issues:create_issue
    uses: [issues/create]
    flags: {repo: {}, title: {required: true}, body: {}, labels: {use: names}, assignees: {use: names}}
    view: written
    examples:
      - {repo: acme/pay, title: Refunds round down, body: Seen on **staging**., labels: [bug], assignees: [ana]}
  issue update:
    summary: Change, close or reopen an issue.
    handler: toil.areas.github.issues:update_issue
    uses: [issues/update]
    destructive: true
    idempotent: true
    needsOne: [title, body, state, labels, assignees]
    flags:
      number: {use: issue}
      repo: {}
      title: {}
      body: {clear: ""}
      state: {type: string, enum: [closed, open]}
      labels: {use: names, help: Replaces them, clear: []}
      assignees: {use: names, help: Replaces them, clear: []}
    view: written
    examples:
      - {repo: acme/pay, number: 12, state: closed, clear: [assignees]}
      - {repo: acme/pay, number: 12, title: Rounding, body: Only in EUR., labels: [bug], assignees: [ana]}
  issue comment:
    summary: Comment on an issue.
    operation: issues/create-comment
    flags: {number: {use: issue}, repo: {}, body: {}}
    view: commented
    examples: [{repo: acme/pay, number: 12, body: Fixed in 2.1.}]
  issue comments:
    summary: List an issue's comments.
    operation: issues/list-comments
    paging: by-link
    flags: {number: {use: issue}, repo: {}}
    view: {id: id, author: user.login, created: created_at, body: body}
    examples: [{repo: acme/pay, number: 12}]

  pr list:
    summary: List pull requests, open ones by default.
    operation: pulls/list
    paging: by-link
    # GitHub ignores a head that has no owner.
    send:
      head: head && if(contains(head || '', ':'), head, concat(split(repo, '/')[0], ':', head))
    flags:
      repo: {}
      state: {values: {open: open, closed: closed, merged: closed, all: all}}
      base: {}
      head: {type: string, to: [], help: "Branch, or owner:branch in a fork"}
      author: {type: string, to: []}
    cases:
      - when: author || state == 'merged'
        keep: >-
          (merged_at || input('state') != 'merged')
          && (!input('author') || lower(user.login) == lower(input('author')))
      - {}
    view:
      number: number
      title: title
      state: if(merged_at, 'merged', state)
      author: user.login
      head: head.ref
      base: base.ref
      updated: updated_at
    examples:
      - {repo: acme/pay, base: main, head: fix/rounding}
      - {repo: acme/pay, state: merged, author: ana}
  pr get:
    summary: Get a pull request.
    operation: pulls/get
    flags: {number: {use: pr}, repo: {}}
    view:
      number: number
      title: title
      state: if(merged, 'merged', state)
      draft: draft
      author: user.login
      head: head.ref
      base: base.ref
      sha: head.sha
      mergeable: mergeable
      created: created_at
      updated: updated_at
      url: html_url
      body: body
    examples: [{repo: acme/pay, number: 7}]
  pr create:
    summary: Open a pull request.
    operation: pulls/create
    flags:
      repo: {}
      title: {required: true}
      head: {help: "Branch with the changes, or owner:branch in a fork"}
      base: {help: Branch to merge into}
      body: {}
      draft: {}
    view: written
    examples:
      - {repo: acme/pay, title: Round half up, head: fix/rounding, base: main, body: "Fixes #12.", draft: true}
  pr update:
    summary: Change, close or reopen a pull request.
    operation: pulls/update
    flags: {number: {use: pr}, repo: {}, title: {}, body: {clear: ""}, base: {}, state: {}}
    view: {number: number, state: "if(merged, 'merged', state)", url: html_url}
    examples: [{repo: acme/pay, number: 7, title: Round half up, body: Ready., base: main, state: open}]
  pr diff:
    summary: Read a pull request's diff.
    keywords: [changes, patch]
    handler: toil.areas.github.pulls:get_pull_request_diff
    uses:
      - {operation: pulls/get, name: pulls_get_diff, returns: text, headers: {Accept: application/vnd.github.diff}}
      - {operation: pulls/list-files, paging: files}
    returns: text
    slices: {by: [file, lines, grep, tail]}
    flags: {number: {use: pr}, repo: {}}
    examples: [{repo: acme/pay, number: 7}]
  pr files:
    summary: List the files that a pull request changes.
    operation: pulls/list-files
    paging: files
    flags: {number: {use: pr}, repo: {}}
    view:
      path: filename
      status: translate(status, 'file-status')
      oldPath: if(status == 'renamed', previous_filename, `null`)
      additions: additions
      deletions: deletions
    examples: [{repo: acme/pay, number: 7}]
  pr comments:
    summary: List a pull request's comments, inline ones too.
    keywords: [feedback, discussion, thread]
    handler: toil.areas.github.pulls:list_comments
    uses:
      - {operation: pulls/list-review-comments, paging: by-link}
      - {operation: issues/list-comments, paging: by-link}
    returns: rows
    flags: {number: {use: pr}, repo: {}}
    view:
      id: id
      author: user.login
      created: created_at
      path: path
      line: line || original_line
      replyTo: in_reply_to_id
      body: body
    examples: [{repo: acme/pay, number: 7}]
  pr comment:
    summary: Comment on a pull request, or with path and line on its diff.
    keywords: [inline, reply]
    handler: toil.areas.github.pulls:add_comment
    uses:
      - issues/create-comment
      - pulls/create-review-comment
      - pulls/create-reply-for-review-comment
      - pulls/get
      - pulls/get-review-comment
    flags:
      number: {use: pr}
      repo: {}
      body: {required: true}
      path: {type: string}
      line: {type: integer, minimum: 1}
      side: {type: string, enum: [new, old], help: old for a removed line}
      replyTo: {type: integer, help: An inline comment's id}
    exclusive: [[path, replyTo]]
    view: commented
    examples:
      - {repo: acme/pay, number: 7, body: Thanks!}
      - {repo: acme/pay, number: 7, body: Why drop this?, path: src/refund.py, line: 2, side: old}
      - {repo: acme/pay, number: 7, body: It was unused., replyTo: 9}
  pr reviews:
    summary: List a pull request's reviews.
    keywords: [approvals, approved]
    operation: pulls/list-reviews
    paging: by-link
    keep: state == 'APPROVED' || state == 'CHANGES_REQUESTED' || state == 'COMMENTED' && body
    flags: {number: {use: pr}, repo: {}}
    view:
      author: user.login
      verdict: &verdict >-
        state && if(state == 'APPROVED', 'approve',
        if(state == 'CHANGES_REQUESTED', 'request-changes', 'comment'))
      body: body
    examples: [{repo: acme/pay, number: 7}]
  pr review:
    summary: Approve a pull request, or request changes.
    keywords: [request changes]
    operation: pulls/create-review
    flags:
      number: {use: pr}
      repo: {}
      verdict:
        to: event
        required: true
        values: {approve: APPROVE, request-changes: REQUEST_CHANGES, comment: COMMENT}
      body: {help: Needed unless approving}
    view: {verdict: *verdict}
    examples: [{repo: acme/pay, number: 7, verdict: approve, body: Looks right.}]
  pr merge:
    summary: Merge a pull request.
    help: It never requests branch deletion. A repository set to delete merged branches still does.
    operation: pulls/merge
    flags:
      number: {use: pr}
      repo: {}
      method: {to: merge_method}
      message:
        type: string
        to:
          body.commit_title: 'split(@, `"\n"`)[0]'
          body.commit_message: 'join(`"\n"`, split(@, `"\n"`)[1:])'
      sha: {to: body.sha, positional: false, schema: {type: string, minLength: 1}, help: Only if this is still the head}
    view: {merged: merged, sha: sha}
    examples: [{repo: acme/pay, number: 7, method: squash, message: Round half up, sha: 6dcb09b5b57875f334f61aebed695e2e4193db5e}]
  pr checks:
    summary: List a pull request's CI checks.
    keywords: [build, status, failing]
    handler: toil.areas.github.checks:list_checks
    uses:
      - pulls/get
      - {operation: checks/list-for-ref, paging: counted, rows: check_runs}
      - {operation: repos/get-combined-status-for-ref, paging: counted, rows: statuses}
      - {operation: actions/list-workflow-runs-for-repo, name: list_runs, paging: filtered-runs}
    returns: rows
    flags: {number: {use: pr}, repo: {}}
    view:
      name: name || context
      state: translate(conclusion || status, 'run-state') || translate(state, 'commit-state')
      run: run
      url: html_url || target_url
    examples: [{repo: acme/pay, number: 7}]

  run list:
    summary: List CI runs, newest first.
    keywords: [actions, workflow, build, pipeline]
    returns: rows
    flags:
      repo: {}
      branch: {type: string}
      state: {type: string, enum: [queued, running, success, failure, cancelled, skipped], to: []}
    cases:
      - when: state || branch
        handler: toil.areas.github.runs:list_runs
        uses: [{operation: actions/list-workflow-runs-for-repo, name: list_filtered_runs, paging: filtered-runs}]
      - {operation: actions/list-workflow-runs-for-repo, paging: counted, rows: workflow_runs}
    view: {id: id, name: name, state: &run-state "translate(conclusion || status, 'run-state')", branch: head_branch, sha: head_sha, created: created_at}
    examples: [{repo: acme/pay, branch: main, state: failure}]
  run get:
    summary: Get a CI run and its jobs.
    keywords: [actions, workflow, build, pipeline]
    handler: toil.areas.github.runs:get_run
    uses:
      - actions/get-workflow-run
      - &jobs {operation: actions/list-jobs-for-workflow-run, name: list_jobs, paging: counted, rows: jobs}
    flags: {id: {}, repo: {}}
    view:
      id: id
      name: name
      state: *run-state
      branch: head_branch
      sha: head_sha
      event: event
      created: created_at
      url: html_url
      jobs: "jobs[].{id: id, name: name, state: translate(conclusion || status, 'run-state')}"
    examples: [{repo: acme/pay, id: 31}]
  run logs:
    summary: Read the logs of a CI run's failed jobs, or of all if none failed.
    keywords: [actions, build, output, error, why]
    handler: toil.areas.github.runs:get_run_logs
    uses:
      - *jobs
      - {operation: actions/download-job-logs-for-workflow-run, name: job_log, returns: text}
    returns: text
    flags: {id: {}, repo: {}, job: {type: string, help: Name or id}}
    examples: [{repo: acme/pay, id: 31, job: test}]
  run start:
    summary: Start a workflow that has workflow_dispatch.
    keywords: [trigger, dispatch, build, pipeline]
    operation: actions/create-workflow-dispatch
    cloud: {fixed: {return_run_details: true}}
    flags:
      repo: {}
      workflow: {type: string, to: workflow_id, help: "Its file's name, such as ci.yml"}
      ref: {help: Branch or tag}
      inputs: {type: pairs}
    view: {id: workflow_run_id, state: "'queued'", url: html_url}
    examples: [{repo: acme/pay, workflow: ci.yml, ref: main, inputs: {level: full}}]
  run cancel:
    summary: Cancel a CI run.
    keywords: [stop, abort, build]
    operation: actions/cancel-workflow-run
    destructive: true
    flags: {id: {}, repo: {}}
    view: {id: input('id')}
    examples: [{repo: acme/pay, id: 31}]

  release list:
    summary: List releases.
    operation: repos/list-releases
    paging: by-link
    flags: {repo: {}}
    view: {tag: tag_name, name: name, draft: draft, prerelease: prerelease, published: published_at}
    examples: [{repo: acme/pay}]
  release get:
    summary: Get a release and its notes.
    keywords: [changelog, version]
    operation: repos/get-release-by-tag
    flags: {tag: {}, repo: {}}
    view:
      tag: tag_name
      name: name
      draft: draft
      prerelease: prerelease
      published: published_at
      url: html_url
      assets: assets[].name || `[]`
      body: body
    examples: [{repo: acme/pay, tag: v2.1.0}]
  release create:
    summary: Create a release.
    keywords: [publish, version]
    operation: repos/create-release
    flags:
      tag: {to: tag_name}
      repo: {}
      name: {}
      body: {}
      ref: {to: target_commitish, help: Where to make a new tag}
      draft: {}
      prerelease: {}
    view: {tag: tag_name, url: html_url}
    examples: [{repo: acme/pay, tag: v2.1.0, name: Rounding, body: Rounds half up., ref: main, draft: true, prerelease: true}]
