version: 1
area: gitea
summary: Gitea repositories, issues, pull requests and Actions runs.
guide: |
  Inside a clone, `--repo` comes from the git remote.
  To review: `pr get`, `pr files`, `pr diff --file F`, `pr comment --path F --line N`, `pr review`.
  An inline comment must be on a line that the diff shows. To reply, comment on the same line.
  For a failed build: `pr checks` returns the run, then `run logs <run> --tail 80` or `--grep`.
aliases: [forgejo]
prose: false
tokenBudget: 5200
hooks: toil.areas.gitea.hooks
hide: [authorization_header]

documents:
  # Every Gitea server publishes its API document at this path.
  api: https://gitea.com/swagger.v1.json
apiPrefix: /api/v1
auth: {header: Authorization, prefix: "token "}
whoami: {operation: userGetCurrent, take: login}
segments:
  - filepath
  - archive
  - basehead
  - repoGetBranch: [branch]
    repoRenameBranch: [branch]
    repoDeleteBranch: [branch]
    repoListGitRefs: [ref]

responses:
  - status: [400, 500]
    operations: [issueGetComments, issueCreateComment, issueSearchIssues, repoListPullRequests]
    when: matches(error_text(), '^(issue|user) does not exist')
    error: NOT_FOUND
    fix: Check the names and ids.
  # Only an administrator receives the message of a 500.
  - status: 500
    operations: [issueGetComments]
    fix: Check the number, because Gitea also fails in this way for one that does not exist.
  - status: 404
    operations:
      - getWorkflowRuns
      - GetWorkflowRun
      - listWorkflowRunJobs
      - ActionsDispatchWorkflow
    when: error_text() == '404 page not found'
    error: UNSUPPORTED
    fix: It needs Gitea 1.25 or later. If the server has that version, check the baseUrl.
  - status: 404
    operations: [ActionsDispatchWorkflow]
    fix: Check the repository, the workflow's file name and the ref. Write a tag as refs/tags/NAME.
  - operations: [GetTree]
    when: truncated == `true` && tree
    warning: PARTIAL
    message: This is page {page} of a tree that has {total_count} entries.

effects:
  # These return or create a credential.
  adminCreateRunnerRegistrationToken: delete
  adminGetRunnerRegistrationToken: delete
  orgGetRunnerRegistrationToken: delete
  orgCreateRunnerRegistrationToken: delete
  repoGetRunnerRegistrationToken: delete
  repoCreateRunnerRegistrationToken: delete
  userGetRunnerRegistrationToken: delete
  userCreateRunnerRegistrationToken: delete
  userCreateOAuth2Application: delete
  userUpdateOAuth2Application: delete
  userCreateToken: delete
  # They only render or fetch.
  renderMarkdown: read
  renderMarkdownRaw: read
  renderMarkup: read
  repoGetFileContentsPost: read
  # Depending on the path or body, these delete accounts, files, a hook or a branch.
  adminCronRun: delete
  repoApplyDiffPatch: delete
  repoChangeFiles: delete
  repoEditGitHook: delete
  repoMergePullRequest: delete
  # Its fields whose names contain "delete" are only settings.
  repoEdit: write
  # A webhook's URL often works as a credential.
  adminListHooks: write
  adminGetHook: write
  orgListHooks: write
  orgGetHook: write
  repoListHooks: write
  repoGetHook: write
  userListHooks: write
  userGetHook: write
  # Its body can set a password.
  adminEditUser: delete

paging:
  by-link: {style: link, size: limit, max: 50, total: header('X-Total-Count')}
  # For lists that come with a count and no links.
  counted: {style: page, param: page, size: limit, max: 50, total: header('X-Total-Count')}
  # For lists whose count includes rows that the caller may not see.
  visible-by-link: {style: link, size: limit, max: 50}
  visible-by-page:
    style: page
    param: page
    size: limit
    max: 50
    last: to_number(header('X-Total-Count')) <= length(@) || `null`
  by-page: {style: page, param: page, size: limit, max: 50, total: total_count}

flags:
  repo:
    type: string
    help: owner/name
    where: true
    required: true
    pattern: ^[^/]+/[^/]+$
    to: {path.owner: "split(@, '/')[0]", path.repo: "split(@, '/')[1]"}
  number: {type: integer, to: path.index, positional: true, minimum: 1}
  body: {type: string, to: body.body, long: true}
  # Gitea ignores an empty value, and reports success.
  filled: {schema: {type: string, minLength: 1}}
  names: {type: array, items: {type: string}}
  ref: {type: string, help: "Branch, tag or commit"}
  sha: {positional: true}
  id: {type: integer, positional: true, minimum: 1}
  tag: {positional: true}

tables:
  run-state:
    queued: [pending, waiting, requested, action_required, blocked]
    running: [in_progress]
    success: [neutral]
    failure: [error, warning, timed_out]
  file-status:
    added: [copied]
    modified: [changed, unchanged]
    removed: [deleted]

views:
  repo-row:
    repo: full_name
    description: description
    private: private
    updated: updated_at
  repo:
    repo: full_name
    description: description
    private: private
    archived: archived
    defaultBranch: default_branch
    updated: updated_at
    url: html_url
  issue-row:
    number: number
    title: title
    state: state
    author: user.login
    labels: labels[].name || `[]`
    updated: updated_at
  issue:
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
  written: {number: number, state: state, url: html_url}
  comment: {id: id, author: user.login, created: created_at, body: body}
  pr-row:
    number: number
    title: title
    state: if(merged, 'merged', state)
    author: user.login
    head: head.ref
    base: base.ref
    updated: updated_at
  pr:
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
  entry: {path: path, type: type, size: size}

commands:
  repo list:
    summary: List your repositories, or an owner's.
    flags: {owner: {type: string}}
    cases:
      - {when: owner, operation: userListRepos, paging: visible-by-link, flags: {owner: {to: username}}}
      - {operation: userCurrentListRepos, paging: by-link}
    view: repo-row
    examples: [{}, {owner: acme}]
  repo get:
    summary: Get a repository.
    operation: repoGet
    flags: {repo: {}}
    view: repo
    examples: [{repo: acme/pay}]
  repo create:
    summary: Create a repository of your own, private by default.
    operation: createCurrentUserRepo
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
    operation: repoGetRawFile
    returns: text
    flags: {path: {to: filepath, positional: true}, repo: {}, ref: {to: []}}
    cases:
      # Gitea returns the default branch's file for an unknown ref or an abbreviated commit.
      - when: ref
        lookups: &commit-of-ref
          commit: &commit
            operation: repoGetSingleCommit
            send: {path.sha: ref}
            fixed: {stat: false, verification: false, files: false}
            take: sha
        send: {query.ref: commit}
      # With no ref, Gitea reads docs/a.md as the file a.md of a branch named docs, if there is one.
      - fixed: {query.ref: HEAD}
    examples: [{repo: acme/pay, path: src/refund.py, ref: main}, {repo: acme/pay, path: README.md}]
  file list:
    summary: List a folder, the root by default.
    keywords: [directory, tree, ls]
    rows: to_array(@)
    flags: {path: {type: string, positional: true, required: false}, repo: {}, ref: {}}
    cases:
      - {when: path, operation: repoGetContents, flags: {path: {to: filepath}}}
      - {operation: repoGetContentsList}
    view: entry
    examples: [{repo: acme/pay}, {repo: acme/pay, path: src/api, ref: main}]

  branch list:
    summary: List branches.
    operation: repoListBranches
    paging: by-link
    flags: {repo: {}}
    view: {name: name, sha: commit.id, protected: protected}
    examples: [{repo: acme/pay}]
  branch create:
    summary: Create a branch.
    operation: repoCreateBranch
    # Gitea reports an unknown ref as a 500, which would leave the outcome unknown.
    lookups:
      commit: {<<: *commit, send: {path.sha: from}}
    flags:
      name: {to: new_branch_name, positional: true}
      repo: {}
      from: {use: ref, to: old_ref_name, required: true}
    view: {name: name, sha: commit.id}
    examples: [{repo: acme/pay, name: fix/rounding, from: main}]

  commit list:
    summary: List commits, newest first.
    keywords: [history, log]
    operation: repoGetAllCommits
    paging: by-link
    fixed: {stat: false, verification: false, files: false}
    flags: {repo: {}, ref: {to: sha}, path: {help: Only those that change it}}
    cases:
      # With a path, Gitea reports an unknown ref as a 500.
      - {when: "ref && path && !contains(ref, '..')", lookups: *commit-of-ref}
      - {}
    view:
      sha: sha
      title: 'split(commit.message, `"\n"`)[0]'
      author: author.login || commit.author.name
      date: commit.author.date
    examples: [{repo: acme/pay, ref: main, path: src/refund.py}]
  commit get:
    summary: Get a commit.
    operation: repoGetSingleCommit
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
    operation: repoDownloadCommitDiffOrPatch
    returns: text
    slices: {by: [file, lines, grep, tail]}
    fixed: {diffType: diff}
    flags: {sha: {}, repo: {}}
    examples: [{repo: acme/pay, sha: 6dcb09b}]

  issue list:
    summary: List issues, open ones by default.
    operation: issueListIssues
    paging: by-link
    fixed: {query.type: issues}
    flags:
      repo: {}
      state: {}
      labels: {use: names, to: {query.labels: "join(',', @)"}}
      author: {to: created_by}
      assignee: {to: assigned_by}
    cases:
      # Gitea ignores an unknown label, and would list every issue.
      - when: labels
        keep: >-
          !difference(input('labels'), labels[].name)
          || !difference(split(join(',', input('labels')), ','), labels[].name)
      - {}
    view: issue-row
    examples:
      - {repo: acme/pay, state: closed, labels: [bug], author: ana, assignee: bo}
      - {repo: acme/pay}
  issue search:
    summary: Search issues' text, open ones by default.
    keywords: [find, bug, ticket]
    paging: by-link
    fixed: {query.type: issues}
    flags:
      query: {to: q, positional: true}
      repo: {required: false}
      owner: {type: string, help: Search all their repositories}
      state: {}
    exclusive: [[repo, owner]]
    cases:
      - {when: repo && !owner, operation: issueListIssues, flags: {owner: {to: []}}}
      - {operation: issueSearchIssues, flags: {repo: {to: []}}}
    view:
      repo: repository.full_name
      number: number
      title: title
      state: state
      author: user.login
      labels: labels[].name || `[]`
      updated: updated_at
    examples: [{query: rounding, repo: acme/pay}, {query: rounding, owner: acme, state: all}]
  issue get:
    summary: Get an issue.
    operation: issueGetIssue
    flags: {number: {}, repo: {}}
    view: issue
    examples: [{repo: acme/pay, number: 12}]
  issue create:
    summary: Create an issue.
    flags:
      repo: {}
      title: {type: string, required: true}
      body: {}
      labels: {use: names}
      assignees: {use: names}
    handler: toil.areas.gitea.issues:create_issue
    uses:
      - issueCreateIssue
      - {operation: issueListLabels, paging: counted}
      - {operation: orgListLabels, paging: counted}
    view: written
    examples:
      - {repo: acme/pay, title: Refunds round down, body: Seen on **staging**.}
      - {repo: acme/pay, title: Refunds round down, labels: [bug], assignees: [ana]}
  issue update:
    summary: Change, close or reopen an issue.
    destructive: true
    idempotent: true
    flags:
      number: {}
      repo: {}
      title: {use: filled}
      body: {clear: ""}
      state: {type: string, enum: [open, closed]}
      labels: {use: names, help: Replaces them, clear: []}
      assignees: {use: names, help: Replaces them, clear: []}
    needsOne: [title, body, state, labels, assignees]
    handler: toil.areas.gitea.issues:update_issue
    uses:
      - issueEditIssue
      - issueGetIssue
      - issueReplaceLabels
      - repoGetAssignees
      - {operation: issueListLabels, paging: counted}
      - {operation: orgListLabels, paging: counted}
    view: written
    examples:
      - {repo: acme/pay, number: 12, state: closed}
      - {repo: acme/pay, number: 12, clear: [assignees]}
      - {repo: acme/pay, number: 12, title: Rounding, body: Only in EUR., labels: [bug], assignees: [ana]}
  issue comment:
    summary: Comment on an issue.
    operation: issueCreateComment
    flags: {number: {}, repo: {}, body: {}}
    view: {id: id, url: html_url}
    examples: [{repo: acme/pay, number: 12, body: Fixed in 2.1.}]
  issue comments:
    summary: List an issue's comments.
    operation: issueGetComments
    flags: {number: {}, repo: {}}
    view: comment
    examples: [{repo: acme/pay, number: 12}]
  issue delete:
    summary: Delete an issue for good.
    operation: issueDelete
    flags: {number: {}, repo: {}}
    examples: [{repo: acme/pay, number: 12}]

  pr list:
    summary: List pull requests, open ones by default.
    operation: repoListPullRequests
    paging: by-link
    flags:
      repo: {}
      # Without a state, Gitea lists all pull requests, contrary to its document.
      state: {default: open, values: {open: open, closed: closed, merged: closed, all: all}}
      base: {to: base_branch}
      head: {type: string, to: []}
      author: {to: poster}
    cases:
      # Gitea ignores the author before 1.23, and the base before 1.24.
      - when: head || base || author || state == 'merged'
        keep: >-
          (merged || input('state') != 'merged')
          && (!input('head') || head.ref == input('head'))
          && (!input('base') || base.ref == input('base'))
          && (!input('author') || lower(user.login) == lower(input('author')))
      - {}
    view: pr-row
    examples:
      - {repo: acme/pay, state: all}
      - {repo: acme/pay, state: merged, base: main, head: fix/rounding, author: ana}
  pr get:
    summary: Get a pull request.
    operation: repoGetPullRequest
    flags: {number: {}, repo: {}}
    view: pr
    examples: [{repo: acme/pay, number: 7}]
  pr create:
    summary: Open a pull request.
    operation: repoCreatePullRequest
    send: {body.title: "if(draft, concat('WIP: ', title), title)"}
    flags:
      repo: {}
      title: {type: string, required: true, to: []}
      head: {required: true, help: Branch with the changes}
      base: {required: true, help: Branch to merge into}
      body: {}
      draft: {type: boolean}
      reviewers: {}
    view: written
    examples:
      - {repo: acme/pay, title: Round half up, head: fix/rounding, base: main, body: "Fixes #12.", draft: true, reviewers: [ana]}
  pr update:
    summary: Change, close or reopen a pull request.
    operation: repoEditPullRequest
    flags: {number: {}, repo: {}, title: {use: filled}, body: {clear: ""}, base: {use: filled}, state: {enum: [open, closed]}}
    cases:
      # Gitea saves the other fields before it rejects a base, and ignores the base once merged.
      - when: base
        lookups:
          pull: {operation: repoGetPullRequest}
          branch: {operation: repoGetBranch, send: {path.branch: base}, take: name}
        refusals:
          - when: base != pull.base.ref && (pull.merged || (state || pull.state) == 'closed')
            code: CONFLICT
            message: The base of a closed or merged pull request cannot change.
            fix: Change the base while the pull request is open.
      - {}
    view: {number: number, state: "if(merged, 'merged', state)", url: html_url}
    examples: [{repo: acme/pay, number: 7, title: Round half up, body: Ready., base: main, state: open}]
  pr diff:
    summary: Read a pull request's diff.
    keywords: [changes, patch]
    operation: repoDownloadPullDiffOrPatch
    returns: text
    slices: {by: [file, lines, grep, tail]}
    fixed: {diffType: diff}
    flags: {number: {}, repo: {}}
    examples: [{repo: acme/pay, number: 7}]
  pr files:
    summary: List the files that a pull request changes.
    operation: repoGetPullRequestFiles
    paging: by-link
    flags: {number: {}, repo: {}}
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
    handler: toil.areas.gitea.pulls:list_comments
    uses:
      - issueGetComments
      - &reviews {operation: repoListPullReviews, paging: visible-by-page}
      - repoGetPullReviewComments
    returns: rows
    flags: {number: {}, repo: {}}
    view:
      id: id
      author: user.login
      created: created_at
      path: path
      line: '[position, original_position][?@ > `0`] | [0]'
      replyTo: "`null`"
      body: body
    examples: [{repo: acme/pay, number: 7}]
  pr comment:
    summary: Comment on a pull request, or with path and line on its diff.
    keywords: [inline]
    handler: toil.areas.gitea.pulls:add_comment
    uses:
      - issueCreateComment
      - repoCreatePullReview
      - repoGetPullReviewComments
      - *reviews
      - userGetCurrent
      - {operation: repoGetPullRequestFiles, paging: by-link}
      - {operation: repoDownloadPullDiffOrPatch, returns: text}
    flags:
      number: {}
      repo: {}
      body: {required: true}
      path: {type: string}
      line: {type: integer, minimum: 1}
      side: {type: string, enum: [new, old], help: old for a removed line}
    view: {id: id, url: html_url}
    examples:
      - {repo: acme/pay, number: 7, body: Thanks!}
      - {repo: acme/pay, number: 7, body: Why drop this?, path: src/refund.py, line: 2, side: old}
  pr reviews:
    summary: List a pull request's reviews.
    keywords: [approvals, approved]
    operation: repoListPullReviews
    paging: visible-by-page
    keep: "!dismissed && (state == 'APPROVED' || state == 'REQUEST_CHANGES' || state == 'COMMENT' && body)"
    flags: {number: {}, repo: {}}
    view:
      author: user.login
      verdict: &verdict "state && if(state == 'APPROVED', 'approve', replace(lower(state), '_', '-'))"
      body: body
    examples: [{repo: acme/pay, number: 7}]
  pr review:
    summary: Approve a pull request, or request changes.
    operation: repoCreatePullReview
    flags:
      number: {}
      repo: {}
      verdict:
        to: event
        required: true
        values: {approve: APPROVED, request-changes: REQUEST_CHANGES, comment: COMMENT}
      body: {}
    view: {verdict: *verdict}
    examples: [{repo: acme/pay, number: 7, verdict: approve, body: Looks right.}]
  pr merge:
    summary: Merge a pull request. Its branch stays.
    handler: toil.areas.gitea.pulls:merge_pull_request
    uses: [repoMergePullRequest, repoGetPullRequest]
    effect: write
    because: It always sends delete_branch_after_merge as false.
    destructive: true
    flags:
      number: {}
      repo: {}
      method: {type: string, enum: [merge, squash, rebase]}
      message: {type: string}
      sha: {use: filled, help: Only if this is still the head}
    view: {merged: merged, sha: merge_commit_sha}
    examples: [{repo: acme/pay, number: 7, method: squash, message: Round half up, sha: 6dcb09b5b57875f334f61aebed695e2e4193db5e}]
  pr checks:
    summary: List a pull request's CI checks.
    keywords: [build, status, failing]
    handler: toil.areas.gitea.checks:list_checks
    uses:
      - repoGetPullRequest
      - {operation: repoGetCombinedStatusByRef, paging: {style: page, param: page, size: limit, max: 50}, rows: statuses}
      - {operation: getWorkflowRuns, paging: by-page, rows: workflow_runs}
      - {operation: listWorkflowRunJobs, paging: by-page, rows: jobs}
    returns: rows
    flags: {number: {}, repo: {}}
    view:
      name: context
      state: translate(status, 'run-state')
      run: run
      url: if(starts_with(target_url, '/'), concat(join('/', split(site(), '/')[:3]), target_url), target_url || `null`)
    examples: [{repo: acme/pay, number: 7}]

  run list:
    summary: List CI runs, newest first.
    keywords: [actions, workflow, build, pipeline]
    operation: getWorkflowRuns
    paging: by-page
    rows: workflow_runs
    flags:
      repo: {}
      branch: {}
      state:
        type: string
        enum: [queued, running, success, failure, cancelled, skipped]
        # Gitea reads every value of a repeated status.
        to:
          query.status: >-
            if(@ == 'queued', ['queued', 'waiting', 'pending', 'requested'],
            if(@ == 'running', 'in_progress', @))
    view:
      id: id
      name: split(path, '@')[0]
      state: &run-state translate(conclusion || status, 'run-state')
      branch: &run-branch head_branch || `null`
      sha: head_sha
      created: &started if(started_at > '1971', started_at, `null`)
    examples: [{repo: acme/pay, branch: main, state: failure}]
  run get:
    summary: Get a CI run and its jobs.
    keywords: [actions, workflow, build, pipeline]
    handler: toil.areas.gitea.runs:get_run
    uses:
      - GetWorkflowRun
      - {operation: listWorkflowRunJobs, paging: by-page, rows: jobs}
    flags: {id: {}, repo: {}}
    view:
      id: id
      name: split(path, '@')[0]
      state: *run-state
      branch: *run-branch
      sha: head_sha
      event: event
      created: *started
      url: html_url
      jobs: "jobs[].{id: id, name: name, state: translate(conclusion || status, 'run-state')}"
    examples: [{repo: acme/pay, id: 31}]
  run logs:
    summary: Read the logs of a CI run's failed jobs, or of all if none failed.
    keywords: [actions, build, output, error, why]
    handler: toil.areas.gitea.runs:get_run_logs
    uses:
      - GetWorkflowRun
      - {operation: listWorkflowRunJobs, paging: by-page, rows: jobs}
      - {operation: downloadActionsRunJobLogs, returns: text}
    returns: text
    flags: {id: {}, repo: {}, job: {type: string, help: Name or id}}
    examples: [{repo: acme/pay, id: 31, job: test}]
  run start:
    summary: Start a workflow that has workflow_dispatch.
    keywords: [trigger, dispatch, build, pipeline]
    handler: toil.areas.gitea.workflows:start_run
    uses: [ActionsDispatchWorkflow, {operation: repoGetRawFile, returns: text}]
    flags:
      repo: {}
      workflow: {type: string, required: true, help: "Its file's name, such as ci.yml"}
      ref: {required: true, help: "Branch, or refs/tags/NAME"}
      inputs: {type: pairs}
    # Gitea does not return the id of the new run.
    view: {id: "`null`", state: "'queued'", url: "concat(site(), '/', input('repo'), '/actions')"}
    examples: [{repo: acme/pay, workflow: ci.yml, ref: main, inputs: {level: full}}]

  release list:
    summary: List releases.
    operation: repoListReleases
    paging: by-link
    flags: {repo: {}}
    view: {tag: tag_name, name: name, draft: draft, prerelease: prerelease, published: published_at}
    examples: [{repo: acme/pay}]
  release get:
    summary: Get a release and its notes.
    keywords: [changelog, version]
    operation: repoGetReleaseByTag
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
    operation: repoCreateRelease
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
