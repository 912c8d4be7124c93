version: 1
area: gitlab
summary: GitLab projects, issues, merge requests and pipelines.
aliases: [glab]
guide: |
  A project is a `repo`, a merge request a `pr` and a pipeline a `run`. Inside a clone, `--repo`
  comes from the git remote.
  To review: `pr get`, `pr files`, `pr diff --file F`, `pr comment --path F --line N`, `pr review`.
  For a failed build: `pr checks` returns the run, then `run logs <run> --tail 80` or `--grep`.
  A quick action such as `/close` in a body is never run: commands post it as text, and `api` rejects it.
prose: false
tokenBudget: 5200
hooks: toil.areas.gitlab.hooks
hide: [runners_token]

documents:
  api:
    url: https://gitlab.com/gitlab-org/gitlab/-/raw/master/doc/api/openapi/openapi_v3.yaml
    strip: /api/v4
baseUrl: https://gitlab.com
apiPrefix: /api/v4
auth: bearer
whoami: {operation: GET /user, take: username}

patches:
  - document: api
    target: $.components.schemas.APIEntitiesIssue.properties.assignees['$ref']
    remove: true
    description: An issue's assignees are a list of users, and the document declares one user.
  - document: api
    target: $.components.schemas.APIEntitiesIssue.properties.assignees
    update: {type: array, items: {$ref: "#/components/schemas/APIEntitiesUserBasic"}}
    description: The same.
  - document: api
    target: $.components.schemas.APIEntitiesRelease.properties['assets','_links']
    update: {type: object}
    description: A release's assets and links are objects, and the document declares strings.
  - document: api
    target: $.paths['/api/v4/projects'].post.requestBody.content
    update: {application/json: {}}
    description: A project can be created from JSON. The document has only the multipart form with an avatar.
  - document: api
    target: $.paths['/api/v4/projects'].post.requestBody.content['application/json']
    copy: $.paths['/api/v4/projects'].post.requestBody.content['multipart/form-data']
    description: The same.
  - document: api
    target: $.paths['/api/v4/projects/{id}/repository/files/{file_path}']['post','put'].requestBody.content
    update:
      application/json:
        schema:
          type: object
          required: [branch, commit_message, content]
          properties: {branch: {}, commit_message: {}, content: {}, encoding: {}, start_branch: {}, last_commit_id: {}}
    description: Clients send a file's change as JSON. The document has what GitLab's proxy passes on.
  - document: api
    target: $.paths['/api/v4/projects/{id}/repository/commits'].post.requestBody.content
    update:
      application/json:
        schema:
          type: object
          required: [branch, commit_message, actions]
          properties: {branch: {}, commit_message: {}, actions: {}, start_branch: {}}
    description: The same for a commit.
  - document: api
    target: $.paths['/api/v4/projects/{id}/merge_requests/{merge_request_iid}/changes'].get.parameters
    update: [{name: access_raw_diffs, in: query, schema: {type: boolean}}]
    description: GitLab's manual and source have this parameter, which lifts the diff limits.

responses:
  # GitLab also returns 401 to a valid token whose user may not do something.
  - status: 401
    operations: ["POST /projects/{id}/merge_requests/{merge_request_iid}/approve"]
    checkToken: true
    message: GitLab rejected the approval. You have already approved, or you may not approve it.
    fix: >-
      The token is valid. The project may bar authors and committers from approving, or require a
      password, and a merged merge request cannot be approved.
    details: &forbidden {reason: "'forbidden'"}
  - status: 401
    operations: ["PUT /projects/{id}/merge_requests/{merge_request_iid}/merge"]
    checkToken: true
    message: You have no permission to merge into the target branch.
    fix: The token is valid. Ask a user whom the branch's protection allows to merge.
    details: *forbidden
  - status: 401
    checkToken: true
    message: GitLab returned 401, though the token is valid. Its user has no permission for this.
    fix: Request a role that has the permission.
    details: *forbidden
  - status: 405
    operations: ["PUT /projects/{id}/merge_requests/{merge_request_iid}/merge"]
    fix: >-
      It is not mergeable now: it is closed or a draft, or it waits for a pipeline, an approval or
      a rebase. The raw output of pr get has the reason in detailed_merge_status.
  - operations: ["POST /projects/{id}/pipelines/{pipeline_id}/cancel"]
    when: contains(['success', 'failed', 'skipped'], status)
    error: CONFLICT
    message: The pipeline was not cancelled, because it has already ended with the status {status}.
    fix: There is nothing to cancel.
  - operations:
      - GET /projects/{id}/merge_requests/{merge_request_iid}/changes
      - GET /projects/{id}/repository/compare
    when: overflow || compare_timeout
    warning: INCOMPLETE
    message: The diff exceeds GitLab's limits, so some of its files or lines are missing.

effects:
  # These return or create a credential.
  POST /ai/duo_workflows/direct_access: delete
  GET /ai/duo_workflows/ws: delete
  POST /ai/third_party_agents/direct_access: delete
  POST /applications: delete
  POST /code_suggestions/direct_access: delete
  POST /groups/{id}/access_tokens: delete
  POST /groups/{id}/deploy_tokens: delete
  POST /groups/{id}/service_accounts/{user_id}/personal_access_tokens: delete
  GET /packages/conan/v1/users/authenticate: delete
  POST /projects/{id}/access_tokens: delete
  POST /projects/{id}/cluster_agents/{agent_id}/tokens: delete
  POST /projects/{id}/deploy_tokens: delete
  GET /projects/{id}/error_tracking/client_keys: delete
  POST /projects/{id}/error_tracking/client_keys: delete
  GET /projects/{id}/packages/conan/v1/users/authenticate: delete
  GET /projects/{id}/packages/conan/v2/users/authenticate: delete
  POST /projects/{id}/service_accounts/{user_id}/personal_access_tokens: delete
  GET /projects/{id}/triggers: delete
  POST /projects/{id}/triggers: delete
  GET /projects/{id}/triggers/{trigger_id}: delete
  POST /runner_controllers/{runner_controller_id}/tokens: delete
  POST /runners: delete
  POST /user/personal_access_tokens: delete
  POST /user/runners: delete
  GET /user/support_pin: delete
  POST /user/support_pin: delete
  GET /users/{id}/support_pin: delete
  POST /users/{user_id}/impersonation_tokens: delete
  POST /users/{user_id}/personal_access_tokens: delete
  PUT /projects/{id}/triggers/{trigger_id}: delete
  POST /jobs/request: delete
  # They only render, check or search.
  POST /code_suggestions/enabled: read
  POST /glql: read
  POST /markdown: read
  POST /groups/{id}/-/packages/npm/-/npm/v1/security/advisories/bulk: read
  POST /groups/{id}/-/packages/npm/-/npm/v1/security/audits/quick: read
  POST /packages/npm/-/npm/v1/security/advisories/bulk: read
  POST /packages/npm/-/npm/v1/security/audits/quick: read
  POST /projects/{id}/packages/npm/-/npm/v1/security/advisories/bulk: read
  POST /projects/{id}/packages/npm/-/npm/v1/security/audits/quick: read
  POST /projects/{id}/ci/lint: read
  POST /projects/{id}/ml/mlflow/api/2.0/mlflow/experiments/search: read
  POST /projects/{id}/ml/mlflow/api/2.0/mlflow/registered-models/get-latest-versions: read
  POST /projects/{id}/ml/mlflow/api/2.0/mlflow/runs/search: read
  POST /projects/{project_id}/product_analytics/request/meta: read
  # It writes a ref.
  GET /projects/{id}/merge_requests/{merge_request_iid}/merge_ref: write
  # Their responses commonly contain credentials.
  GET /admin/ci/variables: write
  GET /admin/ci/variables/{key}: write
  GET /application/settings: write
  GET /geo/proxy: write
  GET /groups/{id}/invitations: write
  GET /groups/{id}/variables: write
  GET /groups/{id}/variables/{key}: write
  GET /projects/{id}/invitations: write
  GET /projects/{id}/pipeline_schedules/{pipeline_schedule_id}: write
  GET /projects/{id}/pipeline_schedules/{pipeline_schedule_id}/variables/{key}: write
  GET /projects/{id}/pipelines/{pipeline_id}/variables: write
  GET /projects/{id}/secure_files/{secure_file_id}/download: write
  GET /projects/{id}/terraform/state/{name}: write
  GET /projects/{id}/terraform/state/{name}/versions/{serial}: write
  GET /projects/{id}/variables: write
  GET /projects/{id}/variables/{key}: write
  # They delete.
  PATCH /groups/{id}/enterprise_users/{user_id}/disable_two_factor: delete
  PATCH /users/{id}/disable_two_factor: delete
  POST /projects/{id}/jobs/{job_id}/erase: delete
  POST /projects/{id}/milestones/{milestone_id}/promote: delete
  POST /projects/{id}/ml/mlflow/api/2.0/mlflow/experiments/delete: delete
  POST /projects/{id}/ml/mlflow/api/2.0/mlflow/runs/delete: delete
  POST /topics/merge: delete
  POST /users/{id}/reject: delete
  PUT /projects/{id}/labels/promote: delete
  PUT /projects/{id}/labels/{name}/promote: delete
  PUT /projects/{id}/merge_requests/{merge_request_iid}/reset_approvals: delete
  PUT /projects/{id}/repository/branches/{branch}/unprotect: delete
  # These revoke a credential, even if they also replace it.
  POST /ai/duo_workflows/revoke_token: delete
  POST /applications/{id}/renew-secret: delete
  POST /groups/{id}/access_tokens/self/rotate: delete
  POST /groups/{id}/access_tokens/{token_id}/rotate: delete
  POST /groups/{id}/manage/personal_access_tokens/{pat_id}/rotate: delete
  POST /groups/{id}/manage/resource_access_tokens/{prat_id}/rotate: delete
  POST /groups/{id}/runners/reset_registration_token: delete
  POST /groups/{id}/service_accounts/{user_id}/personal_access_tokens/{token_id}/rotate: delete
  POST /personal_access_tokens/self/rotate: delete
  POST /personal_access_tokens/{id}/rotate: delete
  POST /projects/{id}/access_tokens/self/rotate: delete
  POST /projects/{id}/access_tokens/{token_id}/rotate: delete
  POST /projects/{id}/runners/reset_registration_token: delete
  POST /projects/{id}/service_accounts/{user_id}/personal_access_tokens/{token_id}/rotate: delete
  POST /runner_controllers/{runner_controller_id}/tokens/{id}/rotate: delete
  POST /runners/reset_authentication_token: delete
  POST /runners/reset_registration_token: delete
  POST /runners/{id}/reset_authentication_token: delete
  POST /user/gpg_keys/{key_id}/revoke: delete
  POST /users/{id}/gpg_keys/{key_id}/revoke: delete
  POST /users/{id}/support_pin/revoke: delete
  # Depending on the body, these delete files, branches, rules or entire projects.
  PATCH /groups/{id}/protected_branches/{name}: delete
  PATCH /projects/{id}/protected_branches/{name}: delete
  POST /projects/import: delete
  POST /projects/remote-import: delete
  POST /projects/remote-import-s3: delete
  POST /projects/{id}/housekeeping: delete
  POST /projects/{id}/merge_trains/merge_requests/{merge_request_iid}: delete
  POST /projects/{id}/repository/commits: delete
  PUT /application/settings: delete
  PUT /groups/{id}/protected_environments/{name}: delete
  PUT /projects/{id}: delete
  PUT /projects/{id}/feature_flags/{feature_flag_name}: delete
  PUT /projects/{id}/merge_requests/{merge_request_iid}/merge: delete
  PUT /projects/{id}/mirror/pull: delete
  PUT /projects/{id}/pipeline_schedules/{pipeline_schedule_id}: delete
  PUT /projects/{id}/protected_environments/{name}: delete
  PUT /projects/{id}/snippets/{snippet_id}: delete
  PUT /snippets/{id}: delete
  # These can wrap any other request.
  POST /geo/node_proxy/{id}/graphql: delete
  POST /geo/proxy_git_ssh/receive_pack: delete
  POST /mcp: delete
  # Their names suggest a different effect.
  PATCH /projects/{id}/packages/protection/rules/{package_protection_rule_id}: write
  PATCH /projects/{id}/registry/protection/repository/rules/{protection_rule_id}: write
  PATCH /projects/{id}/registry/protection/tag/rules/{protection_rule_id}: write
  POST /groups/{id}/dependency_list_exports: write
  POST /groups/{id}/push_rule: write
  POST /pipelines/{id}/dependency_list_exports: write
  POST /projects/{id}/dependency_list_exports: write
  POST /projects/{id}/packages/protection/rules: write
  POST /projects/{id}/push_rule: write
  POST /projects/{id}/registry/protection/repository/rules: write
  POST /projects/{id}/registry/protection/tag/rules: write
  PUT /groups/{id}/push_rule: write
  PUT /projects/{id}/push_rule: write
  # Its body can set a password.
  PUT /users/{id}: delete
  # A webhook's URL often works as a credential.
  GET /groups/{id}/hooks: write
  GET /groups/{id}/hooks/{hook_id}: write
  GET /groups/{id}/hooks/{hook_id}/events: write
  GET /hooks: write
  GET /hooks/{hook_id}: write
  GET /projects/{id}/hooks: write
  GET /projects/{id}/hooks/{hook_id}: write
  GET /projects/{id}/hooks/{hook_id}/events: write

paging:
  by-link: {style: link, param: page, size: per_page, max: 100, total: header('X-Total')}
  # Before 17.11 a page size above 30 fails, and 17.11 sends no paging headers.
  diffs:
    style: page
    param: page
    size: per_page
    max: 30
    total: header('X-Total')
    last: "!header('X-Total') && !link('next') && length(@) < to_number(query('per_page')) || `null`"

flags:
  repo:
    type: string
    help: group/project
    where: true
    required: true
    pattern: ^[^/]+(/[^/]+)+$
    to: path.id
  issue: {type: integer, to: path.issue_iid, positional: true, minimum: 1}
  pr: {type: integer, to: path.merge_request_iid, positional: true, minimum: 1}
  id: {type: integer, to: path.pipeline_id, positional: true, minimum: 1}
  sha: {type: string, positional: true}
  tag: {to: tag_name, positional: true}
  description: {type: string, long: true, to: {body.description: without_actions(@)}}
  note: {type: string, long: true, to: {body.body: without_actions(@)}}
  names: {type: array, items: {type: string}}
  ref: {type: string, help: "Branch, tag or commit"}
  issue-state: {to: state, default: open, values: {open: opened, closed: closed, all: all}}
  new-state: {to: state_event, values: {open: reopen, closed: close}}

tables:
  # `run list` requests each status of the state that it is passed.
  run-state:
    queued: [created, pending, preparing, scheduled, manual, waiting_for_resource, waiting_for_callback]
    running: [running, canceling]
    success: [success]
    failure: [failed]
    cancelled: [canceled]
    skipped: [skipped]

views:
  written:
    number: iid
    state: &state if(state == 'opened' || state == 'locked', 'open', state)
    url: web_url

commands:
  repo list:
    summary: List your projects, or a group's.
    keywords: [project]
    paging: by-link
    flags: {owner: {type: string, help: A group}}
    cases:
      - when: owner
        operation: GET /groups/{id}/projects
        fixed: {include_subgroups: true, with_shared: false}
        flags: {owner: {to: path.id}}
      - {operation: GET /projects, fixed: {membership: true}, flags: {owner: {to: []}}}
    view:
      repo: path_with_namespace
      description: description
      private: &private visibility && visibility != 'public'
      updated: last_activity_at
    examples: [{}, {owner: acme}]
  repo get:
    summary: Get a project.
    operation: GET /projects/{id}
    flags: {repo: {}}
    view:
      repo: path_with_namespace
      description: description
      private: *private
      archived: archived
      defaultBranch: default_branch
      updated: last_activity_at
      url: web_url
    examples: [{repo: acme/pay}]
  repo create:
    summary: Create a project of your own, private by default.
    operation: POST /projects
    flags:
      name: {required: true}
      description: {long: false, to: body.description}
      private: {type: boolean, default: true, to: {body.visibility: "if(@, 'private', 'public')"}}
      autoInit: {to: initialize_with_readme, help: Start with a first commit}
    view: {repo: path_with_namespace, url: web_url}
    examples: [{name: pay, description: Payments, private: true, autoInit: true}]

  file get:
    summary: Read a file.
    keywords: [source, content, cat]
    operation: GET /projects/{id}/repository/files/{file_path}/raw
    returns: text
    flags: {path: {to: file_path, positional: true}, repo: {}, ref: {}}
    examples: [{repo: acme/pay, path: src/refund.py, ref: main}]
  file list:
    summary: List a folder, the root by default.
    keywords: [directory, tree, ls]
    operation: GET /projects/{id}/repository/tree
    paging: by-link
    flags: {path: {to: query.path, positional: true, required: false}, repo: {}, ref: {}}
    ifEmpty:
      refusals:
        # Git has no empty directories. GitLab itself returns 404 from 17.7.
        - when: path
          code: NOT_FOUND
          message: There is no directory {path}.
          fix: List its parent directory, or read it as a file.
    view:
      path: path
      type: if(type == 'blob', if(mode == '120000', 'symlink', 'file'), if(type == 'tree', 'dir', 'submodule'))
      size: "`null`"
    examples: [{repo: acme/pay, path: src/api, ref: main}]

  branch list:
    summary: List branches.
    operation: GET /projects/{id}/repository/branches
    paging: by-link
    flags: {repo: {}}
    view: {name: name, sha: commit.id, protected: protected}
    examples: [{repo: acme/pay}]
  branch create:
    summary: Create a branch.
    operation: POST /projects/{id}/repository/branches
    flags: {name: {to: branch, positional: true}, repo: {}, from: {use: ref, to: ref}}
    view: {name: name, sha: commit.id}
    examples: [{repo: acme/pay, name: fix/rounding, from: main}]

  commit list:
    summary: List commits, newest first.
    keywords: [history, log]
    operation: GET /projects/{id}/repository/commits
    paging: by-link
    flags: {repo: {}, ref: {to: ref_name}, path: {to: query.path, help: Only those that change it}}
    # `ref` may be a range, such as v1..v2, and either end may be omitted.
    ifEmpty:
      lookups:
        rangeStart:
          when: &range-start split(replace(ref, '...', '..'), '..')[0]
          operation: GET /projects/{id}/repository/commits/{sha}
          send: {path.sha: *range-start}
        rangeEnd:
          when: &range-end split(replace(ref, '...', '..'), '..')[1]
          operation: GET /projects/{id}/repository/commits/{sha}
          send: {path.sha: *range-end}
    view: {sha: id, title: title, author: author_name, date: authored_date}
    examples: [{repo: acme/pay, ref: main, path: src/refund.py}]
  commit get:
    summary: Get a commit.
    operation: GET /projects/{id}/repository/commits/{sha}
    flags: {sha: {}, repo: {}}
    view:
      sha: id
      author: author_name
      date: authored_date
      parents: parent_ids
      url: web_url
      message: message
    examples: [{repo: acme/pay, sha: 6dcb09b}]
  commit diff:
    summary: Read a commit's diff.
    handler: toil.areas.gitlab.diffs:get_commit_diff
    uses:
      - {operation: "GET /projects/{id}/repository/commits/{sha}/diff", name: list_diffs, paging: by-link}
      - GET /projects/{id}/repository/commits/{sha}
    returns: text
    slices: {by: [file, lines, grep, tail]}
    flags: {sha: {}, repo: {}}
    examples: [{repo: acme/pay, sha: 6dcb09b}]

  issue list:
    summary: List issues, open ones by default.
    operation: GET /projects/{id}/issues
    paging: by-link
    flags:
      repo: {}
      state: {use: issue-state}
      # Of a name that is repeated in a query, GitLab reads only the last.
      labels: {use: names, to: {query.labels: "[join(',', @)]"}}
      author: {to: author_username}
      assignee: {type: string, to: {query.assignee_username: "[@]"}}
    view: {number: iid, title: title, state: *state, author: author.username, labels: labels, updated: updated_at}
    examples: [{repo: acme/pay, state: closed, labels: [bug, urgent], author: ana, assignee: bo}]
  issue search:
    summary: Search issues' text, open ones by default.
    keywords: [find, bug, ticket]
    paging: by-link
    flags:
      query: {to: search, positional: true}
      repo: {required: false, to: []}
      owner: {type: string, to: [], help: Search all of this group}
      state: {use: issue-state}
    exclusive: [[repo, owner]]
    cases:
      # By default GitLab omits the issues of archived projects.
      - {when: owner, operation: "GET /groups/{id}/issues", send: {path.id: owner}, fixed: {non_archived: false}}
      - {when: repo, operation: "GET /projects/{id}/issues", send: {path.id: repo}}
      - {operation: GET /issues, fixed: {scope: all, non_archived: false}}
    view:
      repo: split(references.full, '#')[0]
      number: iid
      title: title
      state: *state
      author: author.username
      labels: labels
      updated: updated_at
    examples:
      - {query: rounding, repo: acme/pay}
      - {query: rounding, owner: acme, state: all}
      - {query: rounding}
  issue get:
    summary: Get an issue.
    operation: GET /projects/{id}/issues/{issue_iid}
    flags: {number: {use: issue}, repo: {}}
    view:
      number: iid
      title: title
      state: *state
      author: author.username
      assignees: assignees[].username || `[]`
      labels: labels
      milestone: milestone.title
      comments: user_notes_count
      created: created_at
      updated: updated_at
      url: web_url
      body: description
    examples: [{repo: acme/pay, number: 12}]
  issue create:
    summary: Create an issue.
    handler: toil.areas.gitlab.issues:create_issue
    uses: ["POST /projects/{id}/issues"]
    lookups: &assignee-ids
      user: {operation: GET /users, each: assignees, send: {username: item}, take: "[0].id"}
    flags: {repo: {}, title: {type: string, required: true}, body: {use: description}, labels: {use: names}, assignees: {use: names}}
    view: written
    examples:
      - {repo: acme/pay, title: Refunds round down, body: Seen on **staging**., labels: [bug], assignees: [ana]}
  issue update:
    summary: Change, close or reopen an issue.
    handler: toil.areas.gitlab.issues:update_issue
    uses: ["PUT /projects/{id}/issues/{issue_iid}"]
    lookups: *assignee-ids
    destructive: true
    idempotent: true
    needsOne: [title, body, state, labels, assignees]
    flags:
      number: {use: issue}
      repo: {}
      title: {type: string}
      body: {use: description, clear: ""}
      state: {type: string, enum: [open, closed]}
      labels: {use: names, help: Replaces them, clear: []}
      assignees: {use: names, help: Replaces them, clear: []}
    view: written
    examples:
      - {repo: acme/pay, number: 12, state: closed, clear: [assignees]}
      - {repo: acme/pay, number: 12, title: Rounding, body: Only in EUR., labels: [bug], assignees: [ana]}
  issue comment:
    summary: Comment on an issue.
    keywords: [note]
    operation: POST /projects/{id}/issues/{noteable_id}/notes
    flags: {number: {use: issue, to: noteable_id}, repo: {}, body: {use: note}}
    view:
      id: id
      url: concat(site(), '/', input('repo'), '/-/issues/', input('number'), '#note_', id)
    examples: [{repo: acme/pay, number: 12, body: Fixed in 2.1.}]
  issue comments:
    summary: List an issue's comments.
    keywords: [notes]
    operation: GET /projects/{id}/issues/{noteable_id}/notes
    paging: by-link
    fixed: {sort: asc}
    keep: "!system"
    flags: {number: {use: issue, to: noteable_id}, repo: {}}
    view: {id: id, author: author.username, created: created_at, body: body}
    examples: [{repo: acme/pay, number: 12}]
  issue delete:
    summary: Delete an issue for good.
    operation: DELETE /projects/{id}/issues/{issue_iid}
    flags: {number: {use: issue}, repo: {}}
    examples: [{repo: acme/pay, number: 12}]

  pr list:
    summary: List merge requests, open ones by default.
    operation: GET /projects/{id}/merge_requests
    paging: by-link
    flags:
      repo: {}
      state: {default: open, values: {open: opened, closed: closed, merged: merged, all: all}}
      base: {to: target_branch}
      head: {to: source_branch}
      author: {to: author_username}
    view:
      number: iid
      title: title
      state: *state
      author: author.username
      head: source_branch
      base: target_branch
      updated: updated_at
    examples: [{repo: acme/pay, state: merged, base: main, head: fix/rounding, author: ana}]
  pr get:
    summary: Get a merge request.
    operation: GET /projects/{id}/merge_requests/{merge_request_iid}
    flags: {number: {use: pr}, repo: {}}
    view:
      number: iid
      title: title
      state: *state
      draft: draft
      author: author.username
      head: source_branch
      base: target_branch
      sha: sha
      # Null while GitLab is still checking.
      mergeable: if(has_conflicts, `false`, merge_status == 'can_be_merged' || `null`)
      created: created_at
      updated: updated_at
      url: web_url
      body: description
    examples: [{repo: acme/pay, number: 7}]
  pr create:
    summary: Open a merge request.
    handler: toil.areas.gitlab.pulls:create_merge_request
    uses: ["POST /projects/{id}/merge_requests"]
    lookups:
      user: {operation: GET /users, each: reviewers, send: {username: item}, take: "[0].id"}
    flags:
      repo: {}
      title: {type: string, required: true}
      head: {type: string, required: true, help: Branch with the changes}
      base: {type: string, required: true, help: Branch to merge into}
      body: {use: description}
      draft: {type: boolean}
      reviewers: {use: names}
    view: written
    examples:
      - {repo: acme/pay, title: Round half up, head: fix/rounding, base: main, body: "Fixes #12.", draft: true, reviewers: [ana]}
  pr update:
    summary: Change, close or reopen a merge request.
    operation: PUT /projects/{id}/merge_requests/{merge_request_iid}
    flags:
      number: {use: pr}
      repo: {}
      title: {}
      body: {use: description, clear: ""}
      base: {to: target_branch}
      state: {use: new-state}
    view: written
    examples: [{repo: acme/pay, number: 7, title: Round half up, body: Ready., base: main, state: open}]
  pr diff:
    summary: Read a merge request's diff.
    keywords: [changes, patch]
    handler: toil.areas.gitlab.diffs:get_merge_request_diff
    uses:
      - &raw-diff {operation: "GET /projects/{id}/merge_requests/{merge_request_iid}/raw_diffs", returns: text}
      - &changes {operation: "GET /projects/{id}/merge_requests/{merge_request_iid}/changes", name: get_changes}
    returns: text
    slices: {by: [file, lines, grep, tail]}
    flags: {number: {use: pr}, repo: {}}
    examples: [{repo: acme/pay, number: 7}]
  pr files:
    summary: List the files that a merge request changes.
    handler: toil.areas.gitlab.diffs:list_changed_files
    uses:
      - {operation: "GET /projects/{id}/merge_requests/{merge_request_iid}/diffs", paging: diffs}
      - &merge-request {operation: "GET /projects/{id}/merge_requests/{merge_request_iid}", name: get_merge_request}
    returns: rows
    flags: {number: {use: pr}, repo: {}}
    view:
      path: new_path
      status: if(new_file, 'added', if(deleted_file, 'removed', if(renamed_file, 'renamed', 'modified')))
      oldPath: if(renamed_file, old_path, `null`)
      # Before 18.4, no flag distinguishes a truncated diff from an empty one.
      additions: 'if(too_large || collapsed || !diff && collapsed == `null`, `null`, length(split(diff, `"\n+"`)[1:]))'
      deletions: 'if(too_large || collapsed || !diff && collapsed == `null`, `null`, length(split(diff, `"\n-"`)[1:]))'
    examples: [{repo: acme/pay, number: 7}]
  pr comments:
    summary: List a merge request's comments, inline ones too.
    keywords: [feedback, discussion, thread, notes]
    handler: toil.areas.gitlab.pulls:list_comments
    uses:
      - &discussions {operation: "GET /projects/{id}/merge_requests/{noteable_id}/discussions", name: list_discussions, paging: by-link}
    returns: rows
    flags: {number: {use: pr}, repo: {}}
    view:
      id: id
      author: author.username
      created: created_at
      path: position.new_path
      line: position.new_line || position.old_line
      replyTo: reply_to
      body: body
    examples: [{repo: acme/pay, number: 7}]
  pr comment:
    summary: Comment on a merge request, or with path and line on its diff.
    keywords: [inline, reply, note]
    handler: toil.areas.gitlab.pulls:add_comment
    uses:
      - &create-note {operation: "POST /projects/{id}/merge_requests/{noteable_id}/notes", name: create_note}
      - {operation: "POST /projects/{id}/merge_requests/{noteable_id}/discussions", name: create_discussion}
      - {operation: "POST /projects/{id}/merge_requests/{noteable_id}/discussions/{discussion_id}/notes", name: reply}
      - *merge-request
      - {operation: "GET /projects/{id}/merge_requests/{merge_request_iid}/diffs", name: list_diffs, paging: diffs}
      - *raw-diff
      - *changes
      - *discussions
    flags:
      number: {use: pr}
      repo: {}
      body: {use: note, required: true}
      path: {type: string}
      line: {type: integer, minimum: 1}
      side: {type: string, enum: [new, old], help: old for a removed line}
      replyTo: {type: integer, help: A comment's id}
    exclusive: [[path, replyTo]]
    view:
      id: id
      url: concat(site(), '/', input('repo'), '/-/merge_requests/', input('number'), '#note_', id)
    examples:
      - {repo: acme/pay, number: 7, body: Thanks!}
      - {repo: acme/pay, number: 7, body: Why drop this?, path: src/refund.py, line: 2, side: old}
      - {repo: acme/pay, number: 7, body: It was unused., replyTo: 9}
  pr reviews:
    summary: List who approved a merge request or requested changes.
    keywords: [approvals]
    handler: toil.areas.gitlab.pulls:list_reviews
    uses:
      - &approvals {operation: "GET /projects/{id}/merge_requests/{merge_request_iid}/approvals", name: get_approvals}
      - {operation: "GET /projects/{id}/merge_requests/{merge_request_iid}/reviewers", name: list_reviewers, paging: {style: link}}
    returns: rows
    flags: {number: {use: pr}, repo: {}}
    view:
      author: user.username
      verdict: if(state == 'approved', 'approve', 'request-changes')
      body: "`null`"
    examples: [{repo: acme/pay, number: 7}]
  pr review:
    summary: Approve a merge request, or add a general comment.
    flags:
      number: {use: pr}
      repo: {}
      verdict: {type: string, enum: [approve, comment], required: true}
      body: {use: note}
    handler: toil.areas.gitlab.pulls:review_merge_request
    uses:
      - {operation: "POST /projects/{id}/merge_requests/{merge_request_iid}/approve", name: approve}
      - *approvals
      - *create-note
    view: {verdict: input('verdict')}
    examples:
      - {repo: acme/pay, number: 7, verdict: approve, body: Looks right.}
      - {repo: acme/pay, number: 7, verdict: comment, body: Two questions.}
  pr merge:
    summary: Merge a merge request. Its branch stays.
    operation: PUT /projects/{id}/merge_requests/{merge_request_iid}/merge
    fixed: {should_remove_source_branch: false}
    effect: write
    because: It always sends should_remove_source_branch as false.
    flags:
      number: {use: pr}
      repo: {}
      method: {to: squash, values: {squash: true}, help: Else as the project is set}
      message: {type: string, to: {body.merge_commit_message: "@", body.squash_commit_message: "@"}}
      sha: {positional: false, schema: {type: string, minLength: 1}, help: Only if this is still the head}
    cases:
      # GitLab would merge without squashing.
      - when: method
        lookups:
          project: {operation: "GET /projects/{id}"}
        refusals:
          - when: project.squash_option == 'never'
            code: CONFLICT
            message: The project does not allow squashing.
            fix: Omit {flag('method')}, or change the project's setting.
      - {}
    view: {merged: state && state == 'merged', sha: merge_commit_sha || squash_commit_sha || sha}
    examples: [{repo: acme/pay, number: 7, method: squash, message: Round half up, sha: 6dcb09b5b57875f334f61aebed695e2e4193db5e}]
  pr checks:
    summary: List a merge request's CI checks.
    keywords: [build, status, failing, pipeline]
    handler: toil.areas.gitlab.checks:list_checks
    uses:
      - GET /projects/{id}/merge_requests/{merge_request_iid}
      - {operation: "GET /projects/{id}/repository/commits/{sha}/statuses", paging: by-link}
    returns: rows
    flags: {number: {use: pr}, repo: {}}
    view:
      name: name
      state: if(status == 'failed' && allow_failure, 'warning', translate(status, 'run-state'))
      run: pipeline_id
      url: target_url
    examples: [{repo: acme/pay, number: 7}]

  run list:
    summary: List CI pipelines, newest first.
    keywords: [build]
    handler: toil.areas.gitlab.runs:list_runs
    uses: [{operation: "GET /projects/{id}/pipelines", paging: by-link}]
    returns: rows
    flags:
      repo: {}
      branch: {type: string}
      state: {type: string, enum: [queued, running, success, failure, cancelled, skipped]}
    view: {id: id, name: name, state: &run-state "translate(status, 'run-state')", branch: ref, sha: sha, created: created_at}
    examples: [{repo: acme/pay, branch: main, state: failure}]
  run get:
    summary: Get a CI pipeline and its jobs.
    keywords: [build]
    handler: toil.areas.gitlab.runs:get_run
    uses:
      - &pipeline {operation: "GET /projects/{id}/pipelines/{pipeline_id}", name: get_pipeline}
      - &jobs {operation: "GET /projects/{id}/pipelines/{pipeline_id}/jobs", name: list_jobs, paging: by-link}
      - &bridges {operation: "GET /projects/{id}/pipelines/{pipeline_id}/bridges", name: list_bridges, paging: by-link}
    flags: {id: {}, repo: {}}
    view:
      id: id
      name: name
      state: *run-state
      branch: ref
      sha: sha
      event: source
      created: created_at
      url: web_url
      jobs: "jobs[].{id: id, name: name, state: conclusion || translate(status, 'run-state')}"
    examples: [{repo: acme/pay, id: 31}]
  run logs:
    summary: Read the logs of a CI pipeline's failed jobs, or of all if none failed.
    keywords: [build, output, trace, error, why]
    handler: toil.areas.gitlab.runs:get_run_logs
    uses:
      - *jobs
      - *bridges
      - *pipeline
      - {operation: "GET /projects/{id}/jobs/{job_id}/trace", name: job_log, returns: text}
    returns: text
    flags: {id: {}, repo: {}, job: {type: string, help: Name or id}}
    examples: [{repo: acme/pay, id: 31, job: test}]
  run start:
    summary: Start a CI pipeline.
    keywords: [trigger, build]
    operation: POST /projects/{id}/pipeline
    flags:
      repo: {}
      ref: {help: Branch or tag}
      inputs: {type: pairs}
      variables: {type: pairs, to: {body.variables: items(@)}}
    cases:
      # An older GitLab would ignore them, and start the pipeline with the defaults.
      - when: inputs
        lookups:
          version: {operation: GET /metadata, take: version}
        refusals:
          - when: matches(version, '^(1[0-6]|17[.][0-9])[.]')
            code: UNSUPPORTED
            message: "{flag('inputs')} needs GitLab 17.10 or later, and this is {version}."
            fix: Use {flag('variables')}.
      - {}
    view: {id: id, state: *run-state, url: web_url}
    examples: [{repo: acme/pay, ref: main, inputs: {level: full}, variables: {DEBUG: "yes"}}]
  run cancel:
    summary: Cancel a CI pipeline.
    keywords: [stop, abort, build]
    operation: POST /projects/{id}/pipelines/{pipeline_id}/cancel
    destructive: true
    flags: {id: {}, repo: {}}
    view: {id: id}
    examples: [{repo: acme/pay, id: 31}]

  release list:
    summary: List releases.
    operation: GET /projects/{id}/releases
    paging: by-link
    flags: {repo: {}}
    view: {tag: tag_name, name: name, draft: "`null`", prerelease: "`null`", published: released_at}
    examples: [{repo: acme/pay}]
  release get:
    summary: Get a release and its notes.
    keywords: [changelog, version]
    operation: GET /projects/{id}/releases/{tag_name}
    flags: {tag: {}, repo: {}}
    view:
      tag: tag_name
      name: name
      draft: "`null`"
      prerelease: "`null`"
      published: released_at
      url: _links.self
      assets: assets.links[].name || `[]`
      body: description
    examples: [{repo: acme/pay, tag: v2.1.0}]
  release create:
    summary: Create a release.
    keywords: [publish, version]
    operation: POST /projects/{id}/releases
    flags:
      tag: {}
      repo: {}
      name: {}
      body: {to: description, long: true}
      ref: {help: Where to make a new tag}
    view: {tag: tag_name, url: _links.self}
    examples: [{repo: acme/pay, tag: v2.1.0, name: Rounding, body: Rounds half up., ref: main}]
