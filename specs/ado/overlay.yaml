version: 1
area: ado
summary: Azure DevOps repositories, pull requests, work items and pipelines.
aliases: [azure devops, azure repos, azure pipelines, azure boards, azdo, vsts, tfs]
prose: false
tokenBudget: 4600
hooks: toil.areas.ado.hooks
guide: |
  - `--repo` is `project/name`; the organisation is in the connection. Inside a clone, omit it.
    For `issue` and `run` commands the project alone is enough.
  - An `issue` is a work item. `state` is `open` or `closed`; `--raw` has its type and native state.
  - Work item text is Markdown. Keep placeholders like `<style#1a2b color:red>` when you edit it.
    Mention someone as `[@Kim](identity:ID)`.
  - To review: `pr get`, `pr files`, `pr diff --file F`, `pr comment --path F --line N`, `pr review`.
  - For a failed build: `pr checks`, then `run logs <run> --grep '##\[error\]'` for the lines to read.
  - For WIQL: `api read /<project>/_apis/wit/wiql --method POST --body '{"query": "…"}'`. An operation
    in preview needs `--query api-version=7.1-preview`.

documents:
  build: {url: "https://raw.githubusercontent.com/MicrosoftDocs/vsts-rest-api-specs/HEAD/specification/build/7.1/build.json", strip: "/{organization}"}
  core: {url: "https://raw.githubusercontent.com/MicrosoftDocs/vsts-rest-api-specs/HEAD/specification/core/7.1/core.json", strip: "/{organization}"}
  git: {url: "https://raw.githubusercontent.com/MicrosoftDocs/vsts-rest-api-specs/HEAD/specification/git/7.1/git.json", strip: "/{organization}"}
  pipelines: {url: "https://raw.githubusercontent.com/MicrosoftDocs/vsts-rest-api-specs/HEAD/specification/pipelines/7.1/pipelines.json", strip: "/{organization}"}
  wit: {url: "https://raw.githubusercontent.com/MicrosoftDocs/vsts-rest-api-specs/HEAD/specification/wit/7.1/workItemTracking.json", strip: "/{organization}"}
auth: {basic: ""}
# Without this header, an invalid token is redirected to an HTML login page.
headers: {X-TFS-FedAuthRedirect: Suppress}
query: {api-version: "7.1"}
rows: value
quoting: {mark: "'", escape: "'"}
whoami:
  operation: ConnectionData_Get
  fixed: &preview {api-version: 7.1-preview.1}
  take: authenticatedUser.providerDisplayName
responses:
  - status: 400
    when: typeKey == 'VssVersionOutOfRangeException' || matches(error_text(), 'out of range for this server')
    error: UNSUPPORTED
    fix: toil needs Azure DevOps Server 2022 or later. With `api`, pass an api-version that the server has.
  # An organisation with public projects treats an invalid token as anonymous.
  - operations: [ConnectionData_Get]
    when: authenticatedUser.providerDisplayName == 'Anonymous'
    error: AUTH
    message: The token was not accepted, and the request was served as anonymous.
    fix: Create a new personal access token for this organisation, and log in again.
  - status: 401
    checkToken: true
    fix: The token is valid, but it lacks a scope or its user lacks a permission for this call.
  - operations: [Work Items_Delete]
    when: code >= `400`
    message: "The work item was not deleted: {message}"
omitsEmpty: [Timeline_Get Latest]
remote:
  # A remote omits the project if the repository has the same name.
  repo: "(?:(?=_git/([^/]+)$)|([^/]+)/)(?:_git/|_ssh/)?(?:_optimized/|_full/)?([^/]+)"

effects:
  # Read-only operations that use POST.
  Artifact Uri Query_Query: read
  Blobs_Get Blobs Zip: read
  Builds_Get Build Work Items Refs From Commits: read
  Commits_Get Commits Batch: read
  Items_Get Items Batch: read
  Preview_Preview: read
  Pull Request Query_Get: read
  Queries_Get Queries Batch: read
  Reporting Work Item Revisions_Read Reporting Revisions Post: read
  Wiql_Query By Wiql: read
  Wiql_Query Project: read
  Work Items_Get Work Items Batch: read
  # Depending on the body, these delete work items, branches, files, statuses or properties.
  Work Items_Delete Work Items: delete
  Refs_Update Refs: delete
  Pushes_Create: delete
  Pull Requests_Create: delete
  Pull Requests_Update: delete
  Pull Request Statuses_Update: delete
  Pull Request Iteration Statuses_Update: delete
  Properties_Update Build Properties: delete
  Properties_Update Definition Properties: delete
  Projects_Set Project Properties: delete
  Pull Request Properties_Update: delete
  # Its `canDelete` only describes the template.
  Templates_Save Template: write
  # A shorter retention period deletes runs.
  Retention_Update: delete
  Settings_Update: delete

patches:
  - document: core
    description: Microsoft's clients read the current user here, but no document lists the operation.
    target: $.paths
    update:
      /{organization}/_apis/connectionData:
        get:
          operationId: ConnectionData_Get
          parameters:
            - &organization {name: organization, in: path, required: true, type: string}
            - &version {name: api-version, in: query, required: true, type: string}
          responses:
            "200":
              description: OK
              schema:
                type: object
                properties: {authenticatedUser: {type: object}, authorizedUser: {type: object}, instanceId: {type: string}}
  - document: git
    description: >-
      The project is optional in the first path. The second is from the Policy API, whose
      evaluations contain a pull request's builds.
    target: $.paths
    update:
      /{organization}/_apis/git/repositories:
        get:
          operationId: Repositories_List All
          parameters: [*organization, *version]
          responses:
            "200": {description: OK, schema: {type: array, items: {$ref: "#/definitions/GitRepository"}}}
      /{organization}/{project}/_apis/policy/evaluations:
        get:
          operationId: Evaluations_List
          parameters:
            - *organization
            - &project {name: project, in: path, required: true, type: string}
            - {name: artifactId, in: query, required: true, type: string}
            - *version
          responses: {"200": {description: OK, schema: {type: array, items: {type: object}}}}
  - document: git
    description: What changed is an item, as the operations' examples show.
    target: $.definitions.Change.properties.item
    update: {type: object, properties: {path: {type: string}}}
  - document: build
    description: The timeline's id is optional, and without it the response is the build's timeline.
    target: $.paths
    update:
      /{organization}/{project}/_apis/build/builds/{buildId}/timeline:
        get:
          operationId: Timeline_Get Latest
          parameters: [*organization, *project, {name: buildId, in: path, required: true, type: integer}, *version]
          responses: {"200": {description: OK, schema: {$ref: "#/definitions/Timeline"}}}
  - document: build
    description: These filters are sets of flags, joined by commas.
    target: $.paths['/{organization}/{project}/_apis/build/builds'].get.parameters[?@.name == 'statusFilter' || @.name == 'resultFilter']['enum', 'x-ms-enum']
    remove: true
  - document: wit
    description: The team is optional in a query's path.
    target: $.paths
    update:
      /{organization}/{project}/_apis/wit/wiql:
        post:
          operationId: Wiql_Query Project
          consumes: [application/json]
          parameters:
            - *organization
            - *project
            - {name: body, in: body, required: true, schema: {$ref: "#/definitions/Wiql"}}
            - {name: $top, in: query, type: integer}
            - *version
          responses: {"200": {description: OK, schema: {$ref: "#/definitions/WorkItemQueryResult"}}}
  - document: wit
    description: A JSON Patch is a list, and its values are of any type.
    target: $.definitions['JsonPatchDocument', 'JsonPatchOperation']..[?@ == 'object']
    remove: true
  - document: wit
    description: As above. Work items also report which of their long text fields contain Markdown.
    target: $.definitions
    update:
      JsonPatchDocument: {type: array, items: {$ref: "#/definitions/JsonPatchOperation"}}
      WorkItem: {properties: {multilineFieldsFormat: {type: object}}}

paging:
  by-token: {style: cursor, param: continuationToken, next: header('x-ms-continuationtoken'), size: $top, max: 200}
  iteration:
    style: offset
    rows: changeEntries
    param: $skip
    size: $top
    max: 2000
    next: if(nextSkip > `0`, nextSkip, `null`)

flags:
  repo:
    help: project/name
    where: true
    required: true
    pattern: ^[^/]+/[^/]+$
    to: {path.project: "split(@, '/')[0]", path.repositoryId: "split(@, '/')[1]"}
  project:
    help: project, or project/name
    where: true
    required: true
    pattern: ^[^/]+(/[^/]+)?$
    to: {path.project: "split(@, '/')[0]"}
  number: {type: integer, to: path.pullRequestId, positional: true, minimum: 1}
  item: {type: integer, to: path.id, positional: true, minimum: 1}
  id: {type: integer, to: path.buildId, positional: true, minimum: 1}
  body: {type: string, long: true}
  labels: {type: array, items: {type: string}}
  assignees: {schema: {type: array, items: {type: string}, maxItems: 1}}
  listed: {type: string, enum: [open, closed, all]}

tables:
  run-state:
    queued: [notStarted, postponed, pending, notSet]
    running: [inProgress, cancelling]
    success: [succeeded, approved]
    # A partial success has a step that failed.
    failure: [failed, partiallySucceeded, succeededWithIssues, error, rejected, broken]
    cancelled: [canceled, abandoned]
    skipped: [notApplicable]

views:
  repo-row:
    repo: concat(project.name, '/', name)
    description: "`null`"
    private: project.visibility && project.visibility != 'public'
    updated: "`null`"
  issue-row:
    number: id
    title: fields."System.Title"
    state: &issue-state get_item_state(fields, input('types'))
    author: &creator fields."System.CreatedBy" | uniqueName || displayName
    labels: &labels split(fields."System.Tags" || `null`, '; ') || `[]`
    updated: fields."System.ChangedDate"
  issue-written:
    number: id
    state: *issue-state
    url: &issue-url concat(site(), '/_workitems/edit/', id)
  pr-written:
    number: pullRequestId
    state: &pr-state status && if(status == 'active', 'open', if(status == 'completed', 'merged', 'closed'))
    url: &pr-url concat(repository.webUrl, '/pullrequest/', pullRequestId)

commands:
  repo list:
    summary: List repositories.
    cases:
      - when: owner
        operation: Repositories_List
        flags: {owner: {to: path.project, help: A project}}
      - operation: Repositories_List All
    view: repo-row
    examples: [{}, {owner: Pay}]
  repo get:
    summary: Get a repository.
    operation: Repositories_Get Repository
    flags: {repo: {}}
    view:
      repo: concat(project.name, '/', name)
      description: "`null`"
      private: project.visibility && project.visibility != 'public'
      archived: isDisabled
      defaultBranch: remove_prefix(defaultBranch, 'refs/heads/')
      updated: "`null`"
      url: webUrl
    examples: [{repo: Pay/api}]

  file get:
    summary: Read a file.
    keywords: [contents, source, cat]
    operation: Items_Get
    returns: text
    fixed: {$format: octetStream}
    flags: {path: {positional: true}, repo: {}, ref: {type: string}}
    cases: &at-ref
      - when: ref
        lookups: &kind
          kind:
            operation: Refs_List
            send: {filter: "concat('tags/', ref)"}
            take: >-
              if(is_commit(input('ref')), 'commit',
              if(value[?name == concat('refs/tags/', input('ref'))], 'tag', 'branch'))
        send: {versionDescriptor.version: ref, versionDescriptor.versionType: kind}
      - flags: {ref: unsupported}
    examples:
      - {repo: Pay/api, path: src/refund.py, ref: fix/rounding, lines: 1-40}
      - {repo: Pay/api, path: README.md}
  file list:
    summary: List a folder.
    keywords: [directory, tree, browse, ls]
    operation: Items_List
    # The first row is the directory itself.
    rows: if(value[0].isFolder, value[1:], value)
    fixed: {recursionLevel: oneLevel}
    flags: {path: {positional: true, required: false, to: scopePath}, repo: {}, ref: {type: string}}
    cases: *at-ref
    view:
      path: remove_prefix(path, '/')
      type: if(gitObjectType == 'commit', 'submodule', if(isFolder, 'dir', if(isSymLink, 'symlink', 'file')))
      size: "`null`"
    examples: [{repo: Pay/api}, {repo: Pay/api, path: src, ref: v2.1}]

  branch list:
    summary: List branches.
    operation: Refs_List
    paging: by-token
    fixed: {filter: heads/}
    flags: {repo: {}}
    view: {name: "remove_prefix(name, 'refs/heads/')", sha: objectId, protected: "`null`"}
    examples: [{repo: Pay/api}]

  commit list:
    summary: List commits, newest first.
    keywords: [log, history]
    operation: Commits_Get Commits
    paging: {style: offset, param: searchCriteria.$skip, size: searchCriteria.$top}
    flags: {repo: {}, ref: {type: string}, path: {to: searchCriteria.itemPath}}
    cases:
      - when: ref
        lookups: *kind
        send: {searchCriteria.itemVersion.version: ref, searchCriteria.itemVersion.versionType: kind}
      # Without a ref, the server would list the commits of every branch.
      - lookups:
          branch: {operation: Repositories_Get Repository, take: "remove_prefix(defaultBranch, 'refs/heads/')"}
        send: {searchCriteria.itemVersion.version: branch}
    view:
      sha: commitId
      title: "if(commentTruncated && !contains(comment, `\"\\n\"`), concat(comment, '…'), split(comment, `\"\\n\"`)[0])"
      author: author.name
      date: author.date
    examples: [{repo: Pay/api}, {repo: Pay/api, ref: fix/rounding, path: src/refund.py}]
  commit get:
    summary: Get a commit.
    operation: Commits_Get
    flags: {sha: {positional: true, to: path.commitId}, repo: {}}
    view: {sha: commitId, author: author.name, date: author.date, parents: parents, url: remoteUrl, message: comment}
    examples: [{repo: Pay/api, sha: &sha 6dcb09b5b57875f334f61aebed695e2e4193db5e}]
  commit diff:
    summary: Read a commit's diff.
    keywords: [patch, changes]
    handler: toil.areas.ado.diffs:get_commit_diff
    uses:
      - operation: Commits_Get Changes
        name: list_changes
        paging: {style: offset, rows: changes, param: skip, size: top, max: 1000}
      - &blob {operation: Blobs_Get Blob, name: get_blob, returns: text}
    returns: text
    slices: &diff {by: [file, lines, grep, tail]}
    flags: {sha: {type: string, positional: true}, repo: {}}
    examples: [{repo: Pay/api, sha: *sha}]

  issue list:
    summary: List a project's work items, open ones by default.
    keywords: [bugs, tasks, stories, backlog, boards]
    handler: toil.areas.ado.work_items:list_work_items
    uses: &read [{operation: Work Items_List, name: read, returns: rows}]
    returns: rows
    lookups:
      # Each process defines its states, and which of them are final.
      types: &types
        operation: Work Item Types_List
        send: {path.project: "split(repo, '/')[0]"}
        take: value
      ids:
        operation: Wiql_Query Project
        fixed: {$top: 19999}
        send:
          path.project: split(repo, '/')[0]
          body.query: >-
            build_query([build_state_clause(state || 'open', types),
            map(&concat('[System.Tags] CONTAINS ', quote(@)), labels || `[]`),
            concat('[System.CreatedBy] = ', quote(author)),
            concat('[System.AssignedTo] = ', quote(assignee)),
            concat('[System.WorkItemType] = ', quote(type))][])
        take: workItems[].id
    flags:
      repo: {use: project}
      state: {use: listed}
      labels: {}
      author: {type: string}
      assignee: {type: string}
      type: {type: string}
    view: issue-row
    examples: [{repo: Pay}, {repo: Pay/api, state: closed, labels: [refunds], author: ana@example.com, assignee: ana@example.com, type: Bug}]
  issue search:
    summary: Search a project's work items' text, open ones by default.
    keywords: [bugs, tasks, stories, wiql]
    handler: toil.areas.ado.work_items:list_work_items
    uses: *read
    returns: rows
    lookups:
      types: *types
      ids:
        operation: Wiql_Query Project
        fixed: {$top: 19999}
        send:
          path.project: split(repo, '/')[0]
          body.query: build_query([build_state_clause(state || 'open', types), build_text_clause(query, types)])
        take: workItems[].id
    flags: {query: {type: string, positional: true}, repo: {use: project}, state: {use: listed}}
    view:
      repo: fields."System.TeamProject"
      number: id
      title: fields."System.Title"
      state: *issue-state
      author: *creator
      labels: *labels
      updated: fields."System.ChangedDate"
    examples: [{repo: Pay, query: rounding, state: all}]
  issue get:
    summary: Get a work item.
    keywords: [bug, task, story]
    operation: Work Items_Get Work Item
    lookups: {types: *types}
    flags: {number: {use: item}, repo: {use: project}}
    view:
      number: id
      title: fields."System.Title"
      state: *issue-state
      author: *creator
      assignees: compact([fields."System.AssignedTo" | uniqueName || displayName])
      labels: *labels
      milestone: fields."System.IterationPath"
      comments: fields."System.CommentCount"
      created: fields."System.CreatedDate"
      updated: fields."System.ChangedDate"
      url: *issue-url
      body: read_body(@)
    examples: [{repo: Pay, number: 12}]
  issue create:
    summary: Create a work item.
    keywords: [bug, task, story]
    operation: Work Items_Create
    send:
      body: 'build_patch({fields: {"System.WorkItemType": type}}, compact({title: title, body: body, labels: labels, assignees: assignees}))'
    flags:
      repo: {use: project}
      title: {type: string, required: true}
      body: {}
      labels: {}
      assignees: {}
      type: {default: Task, help: "Bug, User Story, …"}
    view: {number: id, state: id && 'open', url: *issue-url}
    examples:
      - {repo: Pay, type: Bug, title: Refunds round down, body: Seen on **staging**., labels: [refunds], assignees: [ana@example.com]}
  issue update:
    summary: Change, close or reopen a work item. Keep placeholders like <style#1a2b> in edited text.
    keywords: [bug, task, story, assign]
    handler: toil.areas.ado.work_items:update_work_item
    uses: [Work Items_Get Work Item, Work Item Type States_List, Work Items_Update]
    lookups: {types: *types}
    needsOne: [title, body, state, labels, assignees]
    flags:
      number: {use: item}
      repo: {use: project}
      title: {type: string}
      body: {}
      state: {type: string, enum: [open, closed]}
      labels: {}
      assignees: {}
      allowLoss: {type: boolean, help: Let body drop images or placeholders}
    view: issue-written
    examples:
      - {repo: Pay, number: 12, state: closed}
      - {repo: Pay, number: 12, title: Refunds round up, body: Also in prod., allowLoss: true, labels: [refunds], assignees: [ana@example.com]}
  issue comment:
    summary: Comment on a work item.
    operation: Comments_Add Comment
    fixed: {api-version: 7.1-preview.4}
    flags:
      number: {use: item, to: path.workItemId}
      repo: {use: project}
      body: {required: true, to: {text: to_html(@)}}
    view: {id: id, url: "concat(site(), '/_workitems/edit/', workItemId)"}
    examples: [{repo: Pay, number: 12, body: Fixed in 2.1.}]
  issue comments:
    summary: List a work item's comments.
    operation: Comments_Get Comments
    paging: {style: cursor, rows: comments, param: continuationToken, next: continuationToken, size: $top, max: 200, total: totalCount}
    fixed: {api-version: 7.1-preview.4, order: asc}
    flags: {number: {use: item, to: path.workItemId}, repo: {use: project}}
    view:
      id: id
      author: &author createdBy.uniqueName || createdBy.displayName
      created: createdDate
      body: if(format == 'markdown', text, from_html(text))
    examples: [{repo: Pay, number: 12}]
  issue delete:
    summary: Move a work item to the recycle bin.
    operation: Work Items_Delete
    flags: {number: {use: item}, repo: {use: project}}
    view: "`null`"
    examples: [{repo: Pay, number: 12}]

  pr list:
    summary: List pull requests, open ones by default.
    operation: Pull Requests_Get Pull Requests
    paging: {style: offset, param: $skip, size: $top}
    # The service filters only by a user's GUID.
    keep: "!input('author') || contains([lower(createdBy.uniqueName), lower(createdBy.displayName)], lower(input('author')))"
    flags:
      repo: {}
      state: {to: searchCriteria.status, values: {open: active, closed: abandoned, merged: completed, all: all}}
      base: {type: string, to: {searchCriteria.targetRefName: &full "concat('refs/heads/', @)"}}
      head: {type: string, to: {searchCriteria.sourceRefName: *full}}
      author: {type: string}
    view:
      number: pullRequestId
      title: title
      state: *pr-state
      author: *author
      head: remove_prefix(sourceRefName, 'refs/heads/')
      base: remove_prefix(targetRefName, 'refs/heads/')
      updated: closedDate
    examples: [{repo: Pay/api, state: merged, base: main, head: fix/rounding, author: ana@example.com}]
  pr get:
    summary: Get a pull request.
    operation: Pull Requests_Get Pull Request
    flags: {number: {}, repo: {}}
    view:
      number: pullRequestId
      title: title
      state: *pr-state
      draft: isDraft
      author: *author
      head: remove_prefix(sourceRefName, 'refs/heads/')
      base: remove_prefix(targetRefName, 'refs/heads/')
      sha: lastMergeSourceCommit.commitId
      mergeable: if(mergeStatus == 'queued' || mergeStatus == 'notSet', `null`, mergeStatus && mergeStatus == 'succeeded')
      created: creationDate
      updated: closedDate
      url: *pr-url
      body: description
    examples: [{repo: Pay/api, number: 7}]
  pr create:
    summary: Open a pull request.
    operation: Pull Requests_Create
    effect: write
    because: It never sends completion options, which could delete the branch.
    flags:
      repo: {}
      title: {required: true}
      head: {type: string, required: true, to: {sourceRefName: *full}}
      base: {type: string, required: true, to: {targetRefName: *full}}
      body: {to: description}
      draft: {to: isDraft}
    view: pr-written
    examples: [{repo: Pay/api, title: Round half up, head: fix/rounding, base: main, body: "Fixes #12.", draft: true}]
  pr update:
    summary: Change, abandon or reopen a pull request.
    operation: Pull Requests_Update
    effect: write
    because: It never completes the pull request, which could delete the branch.
    flags:
      number: {}
      repo: {}
      title: {}
      body: {to: description, clear: ""}
      base: {type: string, to: {targetRefName: *full}}
      state: {to: status, values: {open: active, closed: abandoned}}
    view: pr-written
    examples:
      - {repo: Pay/api, number: 7, title: Round half even, body: As agreed., base: release}
      - {repo: Pay/api, number: 7, state: closed}
  pr diff:
    summary: Read a pull request's diff.
    keywords: [patch, changes, review]
    handler: toil.areas.ado.diffs:get_pull_request_diff
    uses:
      - {operation: Pull Request Iteration Changes_Get, name: list_changes, paging: iteration}
      - *blob
    lookups: &latest
      iteration:
        operation: Pull Request Iterations_List
        send: &of-pr
          path.project: split(repo, '/')[0]
          path.repositoryId: split(repo, '/')[1]
          path.pullRequestId: number
        take: max(value[].id)
    returns: text
    slices: *diff
    flags: {number: {}, repo: {}}
    examples: [{repo: Pay/api, number: 7}]
  pr files:
    summary: List the files that a pull request changes.
    operation: Pull Request Iteration Changes_Get
    paging: iteration
    lookups: *latest
    send: {path.iterationId: iteration}
    flags: {number: {}, repo: {}}
    view:
      path: remove_prefix(item.path || originalPath, '/')
      status: >-
        split(changeType, ', ') | if(contains(@, 'add'), 'added',
        if(contains(@, 'delete'), 'removed', if(contains(@, 'rename'), 'renamed', 'modified')))
      oldPath: if(contains(changeType, 'rename'), remove_prefix(originalPath, '/'), `null`)
      additions: "`null`"
      deletions: "`null`"
    examples: [{repo: Pay/api, number: 7}]
  pr comments:
    summary: List a pull request's comments, inline ones too. Those of one thread share an id.
    handler: toil.areas.ado.pull_requests:list_comments
    lookups:
      threads: {operation: Pull Request Threads_List, send: *of-pr, take: "value[?!isDeleted]"}
    returns: rows
    keep: "!isDeleted && commentType != 'system'"
    flags: {number: {}, repo: {}}
    view:
      id: threadId
      author: author.uniqueName || author.displayName
      created: publishedDate
      path: remove_prefix(threadContext.filePath, '/')
      line: threadContext.rightFileStart.line || threadContext.leftFileStart.line
      replyTo: if(id > `1`, threadId, `null`)
      body: content
    examples: [{repo: Pay/api, number: 7}]
  pr comment:
    summary: Comment on a pull request, or with path and line on its diff.
    keywords: [inline, reply, thread]
    together: [[path, line]]
    flags:
      number: {}
      repo: {}
      body: {required: true}
      path: {type: string}
      line: {type: integer, minimum: 1}
      side: {type: string, enum: [new, old], help: old for a removed line}
      replyTo: {type: integer, help: A comment's id}
    cases:
      - when: replyTo
        operation: Pull Request Thread Comments_Create
        fixed: {parentCommentId: 1, commentType: text}
        flags: {replyTo: {to: path.threadId}, body: {to: content}, path: unsupported, line: unsupported, side: unsupported}
      - when: path
        operation: Pull Request Threads_Create
        fixed: {status: active}
        send:
          comments: &thread "[{content: body, commentType: 'text'}]"
          threadContext: >-
            {file: concat('/', remove_prefix(path, '/')), at: {line: line, offset: `1`}, side: side}
            | if(side == 'old', {filePath: file, leftFileStart: at, leftFileEnd: at},
            {filePath: file, rightFileStart: at, rightFileEnd: at})
      - operation: Pull Request Threads_Create
        send: {comments: *thread}
        flags: {line: unsupported, side: unsupported}
    view:
      id: input('replyTo') || id
      url: >-
        concat(site(), '/', replace(replace(input('repo'), '/', '/_git/'), ' ', '%20'),
        '/pullrequest/', input('number'), '?discussionId=', input('replyTo') || id)
    examples:
      - {repo: Pay/api, number: 7, body: Thanks!}
      - {repo: Pay/api, number: 7, body: Done., replyTo: 41}
      - {repo: Pay/api, number: 7, body: Why drop this?, path: src/refund.py, line: 2, side: old}
  pr reviews:
    summary: List who approved a pull request or requested changes.
    keywords: [approvals, votes]
    operation: Pull Request Reviewers_List
    keep: vote != `0` && !isContainer
    flags: {number: {}, repo: {}}
    view:
      author: uniqueName || displayName
      verdict: if(vote > `0`, 'approve', 'request-changes')
      body: "`null`"
    examples: [{repo: Pay/api, number: 7}]
  pr review:
    summary: Approve a pull request, or request changes.
    keywords: [vote, request changes]
    handler: toil.areas.ado.pull_requests:review_pull_request
    uses:
      - {operation: Pull Request Reviewers_Create Pull Request Reviewer, name: vote}
      - {operation: Pull Request Threads_Create, name: start_thread}
    lookups:
      me: {operation: ConnectionData_Get, fixed: *preview, take: authenticatedUser.id}
      # A vote replaces the reviewer record, so a required reviewer would become optional.
      isRequired:
        operation: Pull Request Reviewers_List
        send: *of-pr
        take: length(value[?id == input('me') && isRequired]) > `0`
    destructive: false
    flags:
      number: {}
      repo: {}
      verdict: {type: string, required: true, enum: [approve, request-changes, comment]}
      body: {}
    view: {verdict: verdict}
    examples: [{repo: Pay/api, number: 7, verdict: approve, body: Looks right.}]
  pr merge:
    summary: Merge a pull request. Its branch stays.
    keywords: [complete]
    handler: toil.areas.ado.merges:merge_pull_request
    uses: [Pull Requests_Update, Pull Requests_Get Pull Request]
    effect: write
    because: It always sends deleteSourceBranch as false.
    idempotent: false
    flags:
      number: {}
      repo: {}
      method: {type: string, enum: [merge, squash, rebase]}
      message: {type: string}
      sha: {schema: {type: string, minLength: 1}, help: Only if this is still the head}
    cases:
      - when: sha
      - lookups:
          head: {operation: Pull Requests_Get Pull Request, send: *of-pr, take: lastMergeSourceCommit.commitId}
    view:
      merged: status == 'completed'
      sha: if(status == 'completed', lastMergeCommit.commitId, `null`)
    examples:
      - {repo: Pay/api, number: 7}
      - {repo: Pay/api, number: 7, method: squash, message: Round half up, sha: *sha}
  pr checks:
    summary: List a pull request's builds, policies and statuses.
    keywords: [ci, failing]
    handler: toil.areas.ado.pull_requests:list_checks
    lookups:
      projectId: {operation: Pull Requests_Get Pull Request, send: *of-pr, take: repository.project.id}
      policies:
        operation: Evaluations_List
        fixed: *preview
        send:
          path.project: projectId
          artifactId: concat('vstfs:///CodeReview/CodeReviewId/', projectId, '/', number)
        take: >-
          value[].{state: status, run: context.buildId,
          name: configuration.settings.displayName || context.buildDefinitionName || configuration.type.displayName,
          url: concat(site(), '/', input('projectId'), '/_build/results?buildId=', context.buildId)}
      statuses:
        operation: Pull Request Statuses_List
        send: *of-pr
        take: >-
          sort_by(value, &id)[].{state: state || 'notSet', url: targetUrl,
          name: join('/', compact([context.genre, context.name]))}
    returns: rows
    flags: {number: {}, repo: {}}
    view: {name: name, state: "translate(state, 'run-state')", run: run, url: url}
    examples: [{repo: Pay/api, number: 7}]

  run list:
    summary: List pipeline runs, newest first.
    keywords: [build, ci]
    operation: Builds_List
    paging: by-token
    fixed: {queryOrder: queueTimeDescending}
    keep: "!input('state') || input('state') == translate(if(status && status != 'completed', status, result), 'run-state')"
    send:
      statusFilter: if(state == 'queued', 'notStarted,postponed', if(state == 'running', 'inProgress,cancelling', `null`))
      resultFilter: if(state == 'failure', 'failed,partiallySucceeded', if(state == 'cancelled', 'canceled', `null`))
    flags:
      repo: {use: project}
      branch: {type: string, to: {branchName: &any-ref "if(starts_with(@, 'refs/'), @, concat('refs/heads/', @))"}}
      state: {type: string, enum: [queued, running, success, failure, cancelled]}
    cases:
      - when: contains(repo, '/')
        lookups:
          repository: &repository
            operation: Repositories_Get Repository
            send: {path.repositoryId: "split(repo, '/')[1]"}
            take: id
        fixed: {repositoryType: TfsGit}
        send: {repositoryId: repository}
      - {}
    view:
      id: id
      name: definition.name
      # Until a run completes, its result is `none` or that of an earlier attempt.
      state: &run-state translate(if(status && status != 'completed', status, result), 'run-state')
      branch: remove_prefix(sourceBranch, 'refs/heads/')
      sha: sourceVersion
      created: queueTime
    examples: [{repo: Pay}, {repo: Pay/api, branch: main, state: failure}]
  run get:
    summary: Get a pipeline run and its jobs.
    keywords: [build, ci, timeline]
    operation: Builds_Get
    lookups:
      jobs: &jobs
        operation: Timeline_Get Latest
        send: &of-run {path.project: "split(repo, '/')[0]", path.buildId: id}
        take: >-
          sort_by(records[?type == 'Job'] || `[]`, &(startTime || 'later'))[].{id: id, name: name,
          state: translate(result || state, 'run-state'), log: log.id, errors: issues[?type == 'error'].message || `[]`}
    flags: {id: {}, repo: {use: project}}
    view:
      id: id
      name: definition.name
      state: *run-state
      branch: remove_prefix(sourceBranch, 'refs/heads/')
      sha: sourceVersion
      event: reason
      created: queueTime
      url: &run-url concat(site(), '/', project.id, '/_build/results?buildId=', id)
      jobs: "input('jobs')[].{id: id, name: name, state: state}"
    examples: [{repo: Pay, id: 31}]
  run logs:
    summary: Read the logs of a run's failed jobs, or of all if none failed.
    keywords: [pipeline, build, output, error, why]
    handler: toil.areas.ado.runs:get_run_logs
    uses: [{operation: Builds_Get Build Log, name: get_log, returns: text, headers: {Accept: text/plain}}]
    lookups:
      jobs: *jobs
      faults: {operation: Builds_Get, send: *of-run, take: "validationResults[].message || `[]`"}
    returns: text
    flags: {id: {}, repo: {use: project}, job: {type: string, help: Name or id}}
    examples: [{repo: Pay, id: 31, job: Test}]
  run start:
    summary: Start a pipeline.
    keywords: [build, queue, trigger, ci]
    operation: Builds_Queue
    refusals:
      - when: length(pipelines) > `1`
        message: "There are several pipelines: {join(', ', pipelines[].name)}."
        fix: Name one in {flag('workflow')}.
    send: {definition.id: "pipelines[0].id"}
    flags:
      repo: {use: project}
      ref: {type: string, required: true, help: "Branch, or refs/tags/T", to: {sourceBranch: *any-ref}}
      workflow: {type: string, help: The pipeline's name}
      inputs: {type: pairs, to: templateParameters}
    cases:
      - when: contains(repo, '/')
        lookups:
          repository: *repository
          pipelines:
            operation: Definitions_List
            fixed: {repositoryType: TfsGit}
            send: {name: workflow, repositoryId: repository}
            take: value || `null`
      - lookups:
          pipelines: {operation: Definitions_List, send: {name: workflow}, take: value || `null`}
    view: {id: id, state: *run-state, url: *run-url}
    examples: [{repo: Pay/api, ref: main}, {repo: Pay, ref: main, workflow: deploy, inputs: {env: staging}}]
  run cancel:
    summary: Cancel a pipeline run.
    keywords: [build, stop, abort]
    operation: Builds_Update Build
    fixed: {status: cancelling}
    flags: {id: {}, repo: {use: project}}
    view: {id: id}
    examples: [{repo: Pay, id: 31}]
