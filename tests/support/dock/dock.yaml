# A fictional service with one operation for each feature of the core.
openapi: 3.0.3
info: {title: Dock, version: "1"}
x-parts:
  ok: &ok {200: {description: Fine, content: {application/json: {schema: {type: object, properties: {id: {type: string}, name: {type: string}}, additionalProperties: true}}}}}
  list: &list {200: {description: Fine, content: {application/json: {schema: {type: array, items: {type: object}}}}}}
  id: &id {name: id, in: path, required: true, schema: {type: string}}
  size: &size {name: size, in: query, schema: {type: integer}}
  object: &object {content: {application/json: {schema: {type: object}}}}
  ints: &ints {type: array, items: {type: integer}}
paths:
  /me:
    get: {operationId: me, responses: *ok}
  /boats:
    get:
      operationId: listBoats
      parameters:
        - *size
        - {name: offset, in: query, schema: {type: integer}}
        - {name: project, in: query, schema: {type: string}}
        - {name: state, in: query, schema: {type: string, enum: [open, closed], default: open}}
      responses: *ok
    post:
      operationId: createBoat
      requestBody: &boat
        content:
          application/json:
            schema:
              type: object
              properties:
                title: {type: string}
                body: {type: string}
                ref: {type: string}
                project: {type: string}
                assignee: {type: string, nullable: true}
                labels: {type: array, items: {type: string}}
                archived: {type: boolean, default: false}
      responses: *ok
  /boats/search:
    post: {operationId: searchBoats, requestBody: *object, responses: *ok}
  /boats/scrap:
    post: {operationId: scrapBoats, requestBody: *object, responses: *ok}
  /boats/{id}:
    parameters: [*id]
    get: {operationId: getBoat, responses: *ok}
    post: {operationId: touchBoat, responses: *ok}
    patch: {operationId: updateBoat, requestBody: *boat, responses: *ok}
    delete: {operationId: deleteBoat, responses: *ok}
  /boats/{id}/log:
    get:
      operationId: getLog
      parameters: [*id]
      responses: {200: {description: Fine, content: {text/plain: {schema: {type: string}}}}}
  /boats/{id}/papers:
    parameters: [*id]
    get:
      operationId: getPapers
      responses: {200: {description: Fine, content: {application/zip: {schema: {type: string, format: binary}}}}}
    post:
      operationId: addPapers
      requestBody:
        content:
          multipart/form-data:
            schema: {type: object, properties: {file: {type: string, format: binary}, note: {type: string}}}
      responses: *ok
  /by-link:
    get: {operationId: byLink, parameters: [*size], responses: *list}
  /by-page:
    get: {operationId: byPage, parameters: [*size, {name: page, in: query, schema: {type: integer}}], responses: *list}
  /by-token:
    get: {operationId: byToken, parameters: [*size, &token {name: token, in: query, schema: {type: string}}], responses: *ok}
  /by-header:
    get: {operationId: byHeader, parameters: [*size, *token], responses: *list}
  /whole:
    get: {operationId: whole, responses: *list}
  /styles/{plain}/{dotted}/{matrix}:
    get:
      operationId: styles
      parameters:
        - {name: plain, in: path, required: true, schema: *ints}
        - {name: dotted, in: path, required: true, style: label, explode: true, schema: *ints}
        - {name: matrix, in: path, required: true, style: matrix, explode: true, schema: *ints}
        - {name: ids, in: query, explode: false, schema: *ints}
        - {name: where, in: query, style: deepObject, explode: true, schema: {type: object}}
        - {name: each, in: query, schema: *ints}
        - {name: spaced, in: query, style: spaceDelimited, explode: false, schema: *ints}
        - {name: piped, in: query, style: pipeDelimited, explode: false, schema: *ints}
        - {name: spread, in: query, schema: {type: object}}
        - {name: doc, in: query, content: {application/json: {schema: {type: object}}}}
        - {name: X-Tags, in: header, schema: {type: array, items: {type: string}}}
        - {name: taste, in: cookie, schema: {type: string}}
      responses: *ok
  /files/{path}:
    get: {operationId: getFile, parameters: [{name: path, in: path, required: true, schema: {type: string}}], responses: *ok}
  /vars/{name}:
    patch:
      operationId: updateVar
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
        - {name: select, in: query, schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer}}
      requestBody: {content: {application/json: {schema: {type: object, properties: {name: {type: string}}}}}}
      responses: *ok
  /tags:
    put: {operationId: setTags, requestBody: {content: {application/json: {schema: {type: array, items: {type: string}}}}}, responses: *ok}
    post: {operationId: addTag, requestBody: {content: {application/json: {schema: {type: string}}}}, responses: *ok}
  /berth:
    patch:
      operationId: patchBerth
      requestBody: {content: {application/json-patch+json: {schema: {}}, application/merge-patch+json: {schema: {}}}}
      responses: *ok
    put: {operationId: putBerth, requestBody: {content: {"*/*": {schema: {type: object}}}}, responses: *ok}
    post:
      operationId: bookBerth
      requestBody: {content: {application/x-www-form-urlencoded: {schema: {type: object, properties: {who: {type: string}}}}}}
      responses: *ok
