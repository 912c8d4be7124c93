# A team's curated overlay for Vault's key-value store. The test replaces DOCUMENT_URL.
version: 1
area: vault
summary: Notes in Vault's key-value store.
prose: false
documents: {api: DOCUMENT_URL}
apiPrefix: /v1
auth: {header: X-Vault-Token}
hooks: vault_hooks
tokenBudget: 1500
segments: {kv-v2-read: [path], kv-v2-write: [path], kv-v2-list: [path]}
patches:
  - document: api
    description: The document omits the object that wraps each response, with the content in `data`.
    target: $.components.schemas['KvV2ReadResponse', 'KvV2WriteResponse', 'StandardListResponse'].properties
    remove: true
  - document: api
    description: This is the wrapper of a stored value.
    target: $.components.schemas.KvV2ReadResponse
    update: {properties: {data: {properties: {data: {type: object}}}}}
  - document: api
    description: This is the wrapper of a write's result.
    target: $.components.schemas.KvV2WriteResponse
    update: {properties: {data: {properties: {version: {type: integer}}}}}
  - document: api
    description: This is the wrapper of a list.
    target: $.components.schemas.StandardListResponse
    update: {properties: {data: {properties: {keys: {type: array, items: {type: string}}}}}}
flags:
  path: {positional: true}
commands:
  note get:
    summary: Get a note.
    operation: kv-v2-read
    flags: {path: {}}
    take: data.data
    examples: [{path: team/rota}]
  note set:
    summary: Store a new version of a note.
    operation: kv-v2-write
    flags: {path: {}, data: {required: true}}
    view: {version: data.version}
    examples: [{path: team/rota, data: {day: Monday}}]
  note list:
    summary: List the notes under a path.
    operation: kv-v2-list
    fixed: {query.list: "true"}
    rows: data.keys
    flags: {path: {}}
    examples: [{path: team}]
  note copy:
    summary: Copy a note.
    handler: vault_notes:copy_note
    uses: [kv-v2-read, kv-v2-write]
    flags:
      path: {type: string}
      destination: {type: string, required: true}
    view: {version: data.version}
    examples: [{path: team/rota, destination: team/backup}]
