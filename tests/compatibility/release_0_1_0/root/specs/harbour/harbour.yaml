openapi: 3.0.3
info: {title: Harbour, version: "1.0"}
servers:
  - url: https://harbour.example/api/v1
paths:
  /me:
    get:
      operationId: getMe
      summary: Who is signed in.
      responses:
        "200":
          description: The person.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Person"}
  /boats:
    get:
      operationId: listBoats
      summary: List boats.
      tags: [boats]
      parameters:
        - {name: state, in: query, description: Where they are., schema: {$ref: "#/components/schemas/State"}}
        - {name: ids, in: query, explode: false, schema: {type: array, items: {type: integer}}}
        - {name: cursor, in: query, schema: {type: string}}
        - {name: per_page, in: query, schema: {type: integer, maximum: 20}}
      responses:
        "200":
          description: A page of boats.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/Boat"}}
                  next_cursor: {type: string, nullable: true}
    post:
      operationId: createBoat
      summary: Register a boat.
      tags: [boats]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Boat"}
      responses:
        "201": {$ref: "#/components/responses/Boat"}
  /boats/purge:
    post:
      operationId: purgeBoats
      summary: Strike off every sunken boat.
      tags: [boats]
      responses:
        "204": {description: Done.}
  /boats/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      operationId: getBoat
      summary: Get a boat.
      tags: [boats]
      responses:
        "200": {$ref: "#/components/responses/Boat"}
    post:
      operationId: updateBoat
      summary: Update a boat.
      tags: [boats]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string}
                description: {type: string}
      responses:
        "200": {$ref: "#/components/responses/Boat"}
  /boats/{id}/photos:
    post:
      operationId: addPhoto
      summary: Add a photo.
      tags: [photos]
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              required: [file]
              properties:
                file: {type: string, format: binary}
      responses:
        "204": {description: Added.}
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Harbour-Key}
  responses:
    Boat:
      description: The boat.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Boat"}
  schemas:
    State: {type: string, enum: [moored, away]}
    Person:
      type: object
      properties:
        login: {type: string}
    Boat:
      type: object
      required: [id, name]
      properties:
        id: {type: string, readOnly: true}
        name: {type: string, description: As painted on the hull.}
        state: {$ref: "#/components/schemas/State"}
        owner: {$ref: "#/components/schemas/Person"}
