version: 1
area: todoist
summary: Todoist tasks, projects and comments.
prose: false
tokenBudget: 2000
guide: |
  Projects and sections go by id, labels by name. `due` is written as in the app: `tomorrow 9am`,
  `every friday`. Priorities are the app's, so `p1` is the most
  urgent. `task search` takes a Todoist filter, such as `today | overdue` or `search: invoice`.

documents:
  api: {url: https://developer.todoist.com/openapi.json, strip: /api/v1}
patches:
  - document: api
    description: The document lists no fields of the user. These are in Todoist's SDK.
    target: $.paths['/api/v1/user'].get.responses['200'].content['application/json'].schema
    update: {properties: {id: {type: string}, email: {type: string}, full_name: {type: string}}}
baseUrl: https://app.todoist.com
apiPrefix: /api/v1
apiUrls:
  app.todoist.com: https://api.todoist.com/api/v1
  todoist.com: https://api.todoist.com/api/v1
auth: bearer
# The user's record contains the account's API token, even for a request with a narrower app token.
hide: [token, websocket_url]
whoami: {operation: GET /user, take: email}

responses:
  # A deleted item remains readable by its id, with a 200 and this flag.
  - operations:
      - GET /tasks/{task_id}
      - POST /tasks/{task_id}
      - POST /tasks/{task_id}/move
      - GET /projects/{project_id}
      - GET /sections/{section_id}
    when: is_deleted == `true`
    error: NOT_FOUND
    message: "{id} has been deleted."
    fix: Use an id from a list.

effects:
  POST /labels/shared/remove: delete
  POST /workspaces/invitations/delete: delete
  # Its body can delete the logo.
  POST /workspaces/logo: delete
  # It returns a token. As a delete, it is not exposed to agents.
  POST /access_tokens/migrate_personal_token: delete
  # It publishes the project at a URL that anyone can read.
  GET /templates/url: write
  # It creates the e-mail address if there is none.
  PUT /emails: write

paging:
  by-cursor: {style: cursor, param: cursor, next: next_cursor, size: limit, max: 200, rows: results}

flags:
  id: {to: path.task_id, type: string, positional: true}
  project: {to: project_id, type: string}
  section: {to: section_id, type: string}
  parent: {to: parent_id, type: string}
  title: {to: content, type: string}
  body: {to: description, type: string, long: true}
  due: {help: "Such as: tomorrow 9am", to: due_string, type: string}
  deadline: {help: YYYY-MM-DD, to: deadline_date, type: string}
  # The API's priority numbers are in the reverse order.
  priority: {values: {p1: 4, p2: 3, p3: 2, p4: 1}}
  labels: {type: array, items: {type: string}}

views:
  task-row:
    id: id
    title: content
    due: due.date
    priority: &priority if(priority == `4`, 'p1', if(priority == `3`, 'p2', if(priority == `2`, 'p3', 'p4')))
    labels: labels
    project: project_id
    parent: parent_id
  written: {id: id, due: due.date, project: project_id, url: "concat(site(), '/app/task/', id)"}

commands:
  task list:
    summary: List open tasks.
    keywords: [todo, to-do]
    operation: GET /tasks
    paging: by-cursor
    flags: {project: {where: true}, section: {}, parent: {}, label: {}}
    ifEmpty:
      lookups:
        storedProject: &project-lookup
          when: project
          operation: GET /projects/{project_id}
          function: get_project
          send: {path.project_id: project}
        storedSection:
          when: section
          operation: GET /sections/{section_id}
          function: get_section
          send: {path.section_id: section}
        storedParent: {when: parent, operation: "GET /tasks/{task_id}", send: {path.task_id: parent}}
        personalLabels: {when: label, operation: GET /labels, paging: by-cursor, take: "[].name"}
        sharedLabels:
          when: label && !contains(personalLabels, label)
          operation: GET /labels/shared
          function: list_shared_labels
          paging: by-cursor
      refusals:
        - when: sharedLabels != `null` && !contains(sharedLabels, label)
          code: NOT_FOUND
          message: There is no label {label}.
          fix: "{suggest(label, [personalLabels, sharedLabels][])}"
    # A section or a parent is already in a project, which a default must not contradict.
    exclusive: &one-container [[project, section], [project, parent]]
    view: task-row
    examples: [{project: 6Jf8VQXx, label: waiting}, {section: 6fFPHV27, parent: 6X7rfFVP}]
  task search:
    summary: Find open tasks with a Todoist filter.
    keywords: [today, overdue, upcoming, due, agenda, todo]
    operation: GET /tasks/filter
    paging: by-cursor
    flags: {query: {help: "Such as: today | overdue", positional: true}}
    view: task-row
    examples: [{query: today | overdue}]
  task completed:
    summary: List the tasks completed in a span of up to three months.
    keywords: [done, finished, history]
    operation: GET /tasks/completed/by_completion_date
    paging: by-cursor
    rows: items
    flags: {since: {help: "Such as 2030-01-31T00:00:00Z"}, until: {}, project: {where: true}}
    ifEmpty: &project-check {lookups: {storedProject: *project-lookup}}
    view: {id: id, title: content, completed: completed_at, project: project_id}
    examples: [{since: "2030-01-01T00:00:00Z", until: "2030-01-08T00:00:00Z", project: 6Jf8VQXx}]
  task get:
    summary: Get a task.
    operation: GET /tasks/{task_id}
    flags: {id: {}}
    view:
      id: id
      title: content
      done: checked
      due: due.date
      repeats: if(due.is_recurring, due.string, `null`)
      deadline: deadline.date
      priority: *priority
      labels: labels
      project: project_id
      section: section_id
      parent: parent_id
      assignee: responsible_uid
      created: added_at
      url: concat(site(), '/app/task/', id)
      body: description
    examples: [{id: 6X7rM8997}]
  task create:
    summary: Create a task, in the inbox by default.
    keywords: [add, todo, reminder]
    operation: POST /tasks
    flags:
      title: {}
      body: {}
      project: {where: true}
      section: {}
      parent: {}
      due: {}
      deadline: {}
      priority: {}
      labels: {}
    exclusive: *one-container
    view: written
    examples:
      - {title: Send the invoice, body: For March., due: tomorrow 9am, priority: p1, labels: [work]}
      - {title: Sign it, project: 6Jf8VQXx, deadline: "2030-01-31"}
      - {title: Post it, section: 6fFPHV27, parent: 6X7rfFVP}
  task update:
    summary: Change or reschedule a task.
    keywords: [postpone, rename, edit]
    operation: POST /tasks/{task_id}
    destructive: true
    idempotent: true
    flags:
      id: {}
      title: {}
      body: {clear: ""}
      due: {clear: no date}
      deadline: {clear: null}
      priority: {}
      labels: {help: Replaces them all, clear: []}
      allowLoss: {help: Let due end a recurrence, type: boolean, to: []}
    needsOne: [title, body, due, deadline, priority, labels]
    cases:
      # A due date without a recurrence replaces the task's recurrence.
      - when: due && !allowLoss && !matches(due, '(?i)^after \d|\b(every|ev|hourly|daily|weekly|monthly|quarterly|yearly|everyday)\b')
        lookups:
          recurrence: {operation: "GET /tasks/{task_id}", take: "if(due.is_recurring, due.string, '')"}
        refusals:
          - when: recurrence
            message: The task repeats {recurrence}, and {flag('due')} {due} would end that.
            fix: Pass '{recurrence} starting {due}' to keep it repeating, or pass {flag('allowLoss')}.
      - {}
    view: written
    examples:
      - {id: 6X7rM8997, title: Pay, body: By card., due: friday, priority: p2, labels: [home]}
      - {id: 6X7rM8997, deadline: "2030-01-31", clear: [due, labels]}
  task move:
    summary: Move a task to a project, a section or a parent task.
    operation: POST /tasks/{task_id}/move
    idempotent: true
    flags: {id: {}, project: {}, section: {}, parent: {}}
    needsOne: [project, section, parent]
    exclusive: [[project, section, parent]]
    view: {id: id, project: project_id, section: section_id, parent: parent_id}
    examples:
      - {id: 6X7rM8997, project: 6Jf8VQXx}
      - {id: 6X7rM8997, section: 6fFPHV27}
      - {id: 6X7rM8997, parent: 6X7rfFVP}
  task close:
    summary: Complete a task. A recurring one moves to its next date.
    keywords: [done, finish, tick, check off]
    operation: POST /tasks/{task_id}/close
    flags: {id: {}}
    examples: [{id: 6X7rM8997}]
  task reopen:
    summary: Reopen a completed task.
    operation: POST /tasks/{task_id}/reopen
    idempotent: true
    flags: {id: {}}
    examples: [{id: 6X7rM8997}]
  task delete:
    summary: Delete a task and its subtasks for good.
    operation: DELETE /tasks/{task_id}
    flags: {id: {}}
    examples: [{id: 6X7rM8997}]
  task comments:
    summary: List a task's comments.
    operation: GET /comments
    paging: by-cursor
    flags: {id: {to: query.task_id}}
    ifEmpty: {lookups: {storedTask: {operation: "GET /tasks/{task_id}", send: {path.task_id: id}}}}
    view: {id: id, author: posted_uid, created: posted_at, file: file_attachment.file_name, body: content}
    examples: [{id: 6X7rM8997}]
  task comment:
    summary: Comment on a task.
    operation: POST /comments
    flags: {id: {to: body.task_id}, body: {to: content}}
    view: {id: id}
    examples: [{id: 6X7rM8997, body: Sent today.}]

  project list:
    summary: List projects.
    operation: GET /projects
    paging: by-cursor
    view: {id: id, name: name, parent: parent_id, shared: is_shared}
    examples: [{}]
  section list:
    summary: List sections.
    operation: GET /sections
    paging: by-cursor
    flags: {project: {where: true}}
    ifEmpty: *project-check
    view: {id: id, name: name, project: project_id}
    examples: [{project: 6Jf8VQXx}]
  label list:
    summary: List your labels.
    keywords: [tags]
    operation: GET /labels
    paging: by-cursor
    view: {id: id, name: name}
    examples: [{}]
