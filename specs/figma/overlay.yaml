version: 1
area: figma
summary: Figma files, layers, images and comments.
prose: false
tokenBudget: 1700
guide: |
  In `figma.com/design/<key>/…?node-id=1-2`, `key` is the file and `1-2` a node. For a branch, the
  key is the one after `/branch/`. Start with `file get`, which lists pages and their frames, and
  then read one frame with `node get`. Figma allows few reads of files, so request several nodes
  at once.

documents:
  api: https://raw.githubusercontent.com/figma/rest-api-spec/main/openapi/openapi.yaml
baseUrl: https://www.figma.com
apiUrls: {www.figma.com: https://api.figma.com, figma.com: https://api.figma.com}
auth: {header: X-Figma-Token}
# Figma returns 403 for both an invalid token and a missing permission.
authFailure: {message: [Invalid token, Token expired]}
hooks: toil.areas.figma.layers
whoami: {operation: getMe, take: email}

responses:
  - {operations: [getImages], when: err, message: "Figma could not render the nodes: {err}"}
  # A node that does not exist, or cannot be rendered, is null in a 200.
  - operations: [getFileNodes, getImages]
    when: (nodes || images) && !compact(nodes || images)
    error: NOT_FOUND
    message: "The file has no such nodes, or they have nothing to render: {join(', ', keys(nodes || images))}."
    fix: Use ids from file get.
  - operations: [getFileNodes, getImages]
    when: items(nodes || images)[?!value]
    warning: INCOMPLETE
    message: "Figma returned nothing for these nodes: {join(', ', items(nodes || images)[?!value].key)}."
  - operations: [getTeamComponents, getTeamComponentSets, getTeamStyles]
    when: meta.cursor.after && (meta.components || meta.component_sets || meta.styles)
    warning: PARTIAL
    message: This is one page. The next has the query after={meta.cursor.after}.

effects:
  getDeveloperLogs: read
  # Any entry in its body may have the action DELETE.
  postVariables: delete
  # A webhook's URL often works as a credential, and its requests contain its passcode.
  GET /v2/teams/{team_id}/webhooks: write
  GET /v2/webhooks: write
  GET /v2/webhooks/{webhook_id}: write
  GET /v2/webhooks/{webhook_id}/requests: write

flags:
  key: {help: The file's key, to: path.file_key, positional: true, pattern: "^[A-Za-z0-9]+$"}
  ids:
    help: "Nodes, as 1:2 or 1-2"
    type: array
    items: {type: string}
    required: true
    to: {query.ids: "replace(join(',', @), '-', ':')"}

commands:
  folder list:
    summary: List a team's folders, or a folder's.
    keywords: [projects]
    rows: folders
    flags: {team: {help: The id in the team's URL, type: string, where: true}, folder: {type: string}}
    needsOne: [team, folder]
    exclusive: [[team, folder]]
    cases:
      - {when: folder, operation: getFolderFolders, send: {path.folder_id: folder}, flags: {team: unsupported}}
      - {operation: getTeamFolders, send: {path.team_id: team}}
    view: {id: id, name: name}
    examples: [{team: "1204"}, {folder: "5531"}]
  file list:
    summary: List a folder's files.
    keywords: [designs, project]
    operation: getFolderFiles
    rows: files
    flags: {folder: {to: folder_id}}
    view: {key: key, name: name, updated: last_modified}
    examples: [{folder: "5531"}]
  file get:
    summary: Get a file's pages and their top frames.
    keywords: [design, mockup, outline, screens]
    operation: getFile
    fixed: {depth: 2}
    flags: {key: {}}
    view:
      name: name
      version: version
      updated: lastModified
      pages: "document.children[].{id: id, name: name, frames: children[].{id: id, name: name, type: type}}"
    examples: [{key: aB3dE5}]
  file versions:
    summary: List a file's versions, newest first.
    keywords: [history]
    operation: getFileVersions
    paging: {style: link, size: page_size, max: 50, next: pagination.next_page, rows: versions}
    flags: {key: {}}
    view: {id: id, created: created_at, author: user.handle, label: label, description: description}
    examples: [{key: aB3dE5}]
  file comments:
    summary: List a file's comments.
    keywords: [feedback, review]
    operation: getComments
    rows: comments
    fixed: {as_md: true}
    flags: {key: {}}
    view:
      id: id
      replyTo: parent_id || `null`
      node: client_meta.node_id
      author: user.handle
      created: created_at
      resolved: resolved_at
      body: message
    examples: [{key: aB3dE5}]
  file comment:
    summary: Comment on a file or a node, or reply.
    operation: postComment
    flags:
      key: {}
      body: {to: message, long: true}
      node:
        type: string
        to: {body.client_meta: "{node_id: replace(@, '-', ':'), node_offset: {x: `0`, y: `0`}}"}
      replyTo: {help: A thread's first comment, to: comment_id}
    exclusive: [[node, replyTo]]
    view: {id: id}
    examples:
      - {key: aB3dE5, body: Is this gap 16 or 24?, node: 1-2}
      - {key: aB3dE5, body: Done., replyTo: "981"}

  node get:
    summary: Get layers with their text, layout, colours and fonts.
    keywords: [frame, design, inspect, css, implement, spacing]
    operation: getFileNodes
    flags: {key: {}, ids: {}, depth: {help: Levels of children; all by default, type: integer, minimum: 1}}
    view: layers(nodes)
    examples: [{key: aB3dE5, ids: [1-2, "1:9"], depth: 3}]
  node export:
    summary: Render nodes, and get links to the images.
    keywords: [screenshot, png, svg, icon, image]
    operation: getImages
    rows: items(images)
    flags: {key: {}, ids: {}, format: {}, scale: {}}
    view: {id: key, url: value}
    examples: [{key: aB3dE5, ids: [1-2], format: svg, scale: 2}]
  component list:
    summary: List the components that a library file publishes.
    keywords: [design system]
    operation: getFileComponents
    rows: meta.components
    flags: {key: {}}
    view: {node: node_id, name: name, frame: containing_frame.name, description: description}
    examples: [{key: aB3dE5}]
  style list:
    summary: List the styles that a library file publishes.
    keywords: [colours, colors, typography, design system]
    operation: getFileStyles
    rows: meta.styles
    flags: {key: {}}
    view: {node: node_id, name: name, type: style_type, description: description}
    examples: [{key: aB3dE5}]
  variable list:
    summary: List a file's variables, by mode. Enterprise plans only.
    keywords: [design tokens, theme, colours, colors]
    operation: getLocalVariables
    rows: variables(meta)
    resultFields: [name, collection, values]
    flags: {key: {}}
    examples: [{key: aB3dE5}]
