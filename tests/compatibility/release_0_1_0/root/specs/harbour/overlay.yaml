version: 1
area: harbour
summary: Boats and their berths.
prose: false
documents: {api: harbour.yaml}
apiPrefix: /api/v1
auth: {header: X-Harbour-Key}
whoami: {operation: getMe, take: login}
hooks: harbour_extension
effects: {purgeBoats: delete}
paging:
  by-cursor: {style: cursor, param: cursor, next: next_cursor, size: per_page, max: 20, rows: items}
flags:
  id: {type: string, positional: true}
views:
  boat: {id: id, name: name, owner: owner.login}
commands:
  boat list:
    summary: List boats.
    operation: listBoats
    paging: by-cursor
    flags:
      state: {values: {in: moored, out: away, any: null}, where: true}
    view: boat
    examples: [{state: in}]
  boat update:
    summary: Update a boat.
    operation: updateBoat
    lookups:
      earlier: {operation: getBoat, take: name}
    flags:
      id: {}
      name: {}
      body: {to: description, long: true, clear: ""}
    send: {body.name: name || earlier}
    view: boat
    examples: [{id: b1, name: Tern}]
  boat get:
    summary: Get a boat.
    operation: getBoat
    flags: {id: {}}
    view: {id: id, name: shout(name)}
    examples: [{id: b1}]
  boat describe:
    summary: Get a boat as the service has it.
    operation: getBoat
    flags: {id: {}}
    examples: [{id: b1}]
  boat update-text:
    summary: Change a boat's description.
    operation: updateBoat
    flags: {id: {}, description: {}}
    view: boat
    examples: [{id: b1, description: Blue}]
  boat copy:
    summary: Copy a boat.
    handler: harbour_extension:copy_boat
    uses: [getBoat, createBoat, updateBoat]
    flags: {id: {}}
    view: boat
    examples: [{id: b1}]
