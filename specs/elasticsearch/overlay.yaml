version: 1
area: elasticsearch
summary: Elasticsearch and OpenSearch documents, logs, indices and health.
aliases: [elastic, opensearch, es]
prose: false
tokenBudget: 1650
guide: |
  Find the index with `index list` and its fields with `field list`, then `doc search`.
  `--query` is Lucene syntax: `level:error AND service:"pay api"`. `--filter` is a Query DSL clause.
  `--since` and `--until` read `@timestamp`; pass `--time-field` if the index names it otherwise.
  `field values` counts by a keyword field, such as `service.keyword`. For other aggregations use
  `api read /INDEX/_search --method POST --body ...`.

documents:
  api: https://raw.githubusercontent.com/elastic/elasticsearch-specification/8.17/output/openapi/elasticsearch-openapi.json
patches:
  - document: api
    description: The options that choose and sort a cat API's columns are documented once, not on each.
    target: $.paths['/_cat/indices','/_cat/indices/{index}','/_cat/shards','/_cat/shards/{index}','/_cat/nodes','/_cat/aliases','/_cat/allocation','/_cat/thread_pool'].get
    update:
      parameters:
        - {name: h, in: query, schema: {type: string}}
        - {name: s, in: query, schema: {type: string}}
  - document: api
    description: The bulk and multi-search APIs accept one JSON value per line, and reject a JSON list.
    target: $.components.requestBodies['bulk','msearch','msearch_template','fleet.msearch','monitoring.bulk'].content
    update: {application/x-ndjson: {schema: {type: array, items: {type: object}}}}
  - document: api
    description: The same.
    target: $.components.requestBodies['bulk','msearch','msearch_template','fleet.msearch','monitoring.bulk'].content['application/json']
    remove: true
  - document: api
    description: Every date range is also a range of terms, so none matches exactly one of the two.
    target: $.components.schemas['_types.query_dsl:RangeQuery'].oneOf[3]
    remove: true
  - document: api
    description: A sort is keyed by a field's name, and the document lists only the special keys.
    target: $.components.schemas['_types:SortOptions']
    update: {additionalProperties: {type: object}}
auth: [{header: Authorization, prefix: "ApiKey "}, basic, none]
# The security API that returns the user is missing on OpenSearch and if security is disabled.
whoami: {operation: GET /, take: "concat('cluster ', cluster_name)"}
# Otherwise POST /_scripts/_field_caps, which stores a script, would match a read of an index.
pathPatterns: {index: "[^_/][^/]*|_all"}
hooks: toil.areas.elasticsearch.bulk

responses:
  # A pattern that matches no open index is searched on no shard, with no error.
  - operations: ["GET /{index}/_search", "POST /{index}/_search", "GET /{index}/_count", "POST /{index}/_count"]
    when: _shards.total == `0` && !(_clusters.skipped > `0`)
    <<: &no-index
      error: NOT_FOUND
      message: No open index matches the pattern.
      fix: Use a name from index list.
  - operations: ["GET /{index}/_field_caps"]
    when: indices == `[]` && !failures
    <<: *no-index
  - operations: [POST /_bulk, PUT /_bulk, "POST /{index}/_bulk", "PUT /{index}/_bulk"]
    when: errors == `true`
    error: PARTIAL_WRITE
    message: "{length(items[].*[] | [?error])} of the {length(items)} actions failed."
    fix: Do not repeat the request. Correct the actions in details.failed, and send only those.
    details:
      completed: summarize_bulk_items(items)[?!error]
      failed: summarize_bulk_items(items)[?error]
  # These stop at the first failed batch with its status, and do not undo the earlier ones.
  - operations: ["POST /{index}/_delete_by_query", "POST /{index}/_update_by_query", POST /_reindex]
    status: [200, 400, 403, 408, 409]
    when: (failures || timed_out) && sum(compact([created, updated, deleted])) > `0`
    error: PARTIAL_WRITE
    message: Only {sum(compact([created, updated, deleted]))} of the {total} documents were written.
    fix: Correct the cause in details.failed, then send a query that matches only the other documents.
    details:
      completed: "[compact({created: created, updated: updated, deleted: deleted})]"
      failed: "failures[].{index: index, id: id, status: status, message: cause.reason || reason.reason}"
  # The rules for all operations test several keys, because a _source response has arbitrary keys.
  - when: timed_out == `true` && (took || cluster_name)
    warning: INCOMPLETE
    message: The server timed out before it finished.
  - when: _shards.failed > `0` && !result
    warning: INCOMPLETE
    message: "{_shards.failed} of {_shards.total} shards failed, and the result omits them."
  - when: _clusters.skipped > `0` || _clusters.partial > `0` || _clusters.failed > `0`
    warning: INCOMPLETE
    message: A remote cluster was skipped or returned only part of its result.
  - when: >-
      is_partial == `true` && (took || response) || failures[0] && (took || indices)
      || docs[?error && _index] || took && responses[?error || timed_out || _shards.failed > `0`]
    warning: INCOMPLETE
    message: Part of the request failed or has not finished.
  - when: aggregations.*.doc_count_error_upper_bound | [?@ > `0`]
    warning: INCOMPLETE
    message: The counts are merged from each shard's top terms, so they may be too low and a term may be missing.
  - when: hits.total.relation == 'gte' && !aggregations
    warning: INCOMPLETE
    message: hits.total is only a lower bound. Set track_total_hits to count all hits.
  - operations: ["GET /{index}/_doc/{id}"]
    when: found && _source == `null`
    warning: INCOMPLETE
    message: The response has no _source, so the document's fields are unknown.
  - operations: [POST /_query]
    when: matches(header('warning'), concat('default limit of \[', length(values), '\]') || '$^')
    warning: PARTIAL
    message: The query has no LIMIT, so it stopped at the default of {length(values)} rows.
  - {operations: [GET /_sql, POST /_sql], when: cursor, warning: PARTIAL, message: This is one page. Send its cursor for the next.}
  - when: >-
      @ == `{"acknowledged": false}` || shards_acknowledged == `false`
      || is_running == `true` && id || task && @ == {task: task}
    warning: NOT_READY
    message: The server accepted the request and has not finished it. Do not repeat it.

effects:
  # These return or create a credential.
  POST /_security/api_key: delete
  PUT /_security/api_key: delete
  POST /_security/api_key/grant: delete
  POST /_security/cross_cluster/api_key: delete
  POST /_security/delegate_pki: delete
  GET /_security/enroll/kibana: delete
  GET /_security/enroll/node: delete
  POST /_security/oauth2/token: delete
  POST /_security/oidc/authenticate: delete
  POST /_security/saml/authenticate: delete
  POST /_security/service/{namespace}/{service}/credential/token: delete
  POST /_security/service/{namespace}/{service}/credential/token/{name}: delete
  PUT /_security/service/{namespace}/{service}/credential/token/{name}: delete
  POST /_security/user/_password: delete
  PUT /_security/user/_password: delete
  POST /_security/user/{username}/_password: delete
  PUT /_security/user/{username}/_password: delete
  POST /_security/user/{username}: delete
  PUT /_security/user/{username}: delete
  # Searches and other reads that have a request body.
  POST /_async_search: read
  POST /{index}/_async_search: read
  POST /_search/scroll: read
  POST /_search/scroll/{scroll_id}: read
  POST /_cluster/allocation/explain: read
  POST /_count: read
  POST /{index}/_count: read
  POST /{index}/_eql/search: read
  POST /_query/async: read
  POST /_query: read
  POST /{index}/_explain/{id}: read
  POST /_field_caps: read
  POST /{index}/_field_caps: read
  POST /_fleet/_fleet_msearch: read
  POST /{index}/_fleet/_fleet_msearch: read
  POST /{index}/_fleet/_fleet_search: read
  POST /{index}/_graph/explore: read
  POST /_analyze: read
  POST /{index}/_analyze: read
  POST /_index_template/_simulate_index/{name}: read
  POST /_index_template/_simulate: read
  POST /_index_template/_simulate/{name}: read
  POST /_validate/query: read
  POST /{index}/_validate/query: read
  POST /_ingest/pipeline/_simulate: read
  POST /_ingest/pipeline/{id}/_simulate: read
  POST /{index}/_knn_search: read
  POST /_mget: read
  POST /{index}/_mget: read
  POST /_ml/calendars/{calendar_id}: read
  POST /_ml/anomaly_detectors/{job_id}/model_snapshots/{snapshot_id}: read
  POST /_ml/anomaly_detectors/_estimate_model_memory: read
  POST /_ml/data_frame/_evaluate: read
  POST /_ml/data_frame/analytics/_explain: read
  POST /_ml/data_frame/analytics/{id}/_explain: read
  POST /_ml/anomaly_detectors/{job_id}/results/buckets/{timestamp}: read
  POST /_ml/anomaly_detectors/{job_id}/results/buckets: read
  POST /_ml/calendars: read
  POST /_ml/anomaly_detectors/{job_id}/results/categories/{category_id}: read
  POST /_ml/anomaly_detectors/{job_id}/results/categories: read
  POST /_ml/anomaly_detectors/{job_id}/results/influencers: read
  POST /_ml/anomaly_detectors/{job_id}/model_snapshots: read
  POST /_ml/anomaly_detectors/{job_id}/results/overall_buckets: read
  POST /_ml/anomaly_detectors/{job_id}/results/records: read
  POST /_ml/data_frame/analytics/_preview: read
  POST /_ml/data_frame/analytics/{id}/_preview: read
  POST /_ml/datafeeds/{datafeed_id}/_preview: read
  POST /_ml/datafeeds/_preview: read
  POST /_ml/anomaly_detectors/_validate: read
  POST /_ml/anomaly_detectors/_validate/detector: read
  POST /_msearch: read
  POST /{index}/_msearch: read
  POST /_msearch/template: read
  POST /{index}/_msearch/template: read
  POST /_mtermvectors: read
  POST /{index}/_mtermvectors: read
  POST /{index}/_pit: read
  POST /_query_rules/{ruleset_id}/_test: read
  POST /_rank_eval: read
  POST /{index}/_rank_eval: read
  POST /_render/template: read
  POST /_render/template/{id}: read
  POST /{index}/_rollup_search: read
  POST /_scripts/painless/_execute: read
  POST /_search: read
  POST /{index}/_search: read
  POST /_application/search_application/{name}/_render_query: read
  POST /_application/search_application/{name}/_search: read
  POST /{index}/_mvt/{field}/{zoom}/{x}/{y}: read
  POST /_search_shards: read
  POST /{index}/_search_shards: read
  POST /_search/template: read
  POST /{index}/_search/template: read
  POST /_security/user/_has_privileges: read
  POST /_security/user/{user}/_has_privileges: read
  POST /_security/profile/_has_privileges: read
  POST /_security/_query/api_key: read
  POST /_security/_query/role: read
  POST /_security/_query/user: read
  POST /_security/profile/_suggest: read
  POST /_ingest/_simulate: read
  POST /_ingest/{index}/_simulate: read
  POST /_sql/close: read
  POST /_sql: read
  POST /_sql/translate: read
  POST /{index}/_terms_enum: read
  POST /{index}/_termvectors/{id}: read
  POST /{index}/_termvectors: read
  POST /_text_structure/find_message_structure: read
  POST /_text_structure/find_structure: read
  POST /_text_structure/test_grok_pattern: read
  POST /_transform/{transform_id}/_preview: read
  POST /_transform/_preview: read
  POST /_watcher/_query/watches: read
  # These change state, even with GET.
  GET /_flush: write
  GET /{index}/_flush: write
  GET /_refresh: write
  GET /{index}/_refresh: write
  GET /{index}/_reload_search_analyzers: write
  # Their responses can contain credentials.
  GET /_connector/{connector_id}: write
  GET /_connector: write
  GET /_connector/_sync_job/{connector_sync_job_id}: write
  GET /_connector/_sync_job: write
  GET /_logstash/pipeline: write
  GET /_logstash/pipeline/{id}: write
  # These delete data, or can through an action, a script or a retention rule in the body.
  POST /_bulk: delete
  PUT /_bulk: delete
  POST /{index}/_bulk: delete
  PUT /{index}/_bulk: delete
  POST /_cluster/reroute: delete
  POST /{index}/_delete_by_query: delete
  POST /_features/_reset: delete
  PUT /_ilm/policy/{policy}: delete
  POST /_ilm/migrate_to_data_tiers: delete
  POST /_ilm/move/{index}: delete
  POST /_ml/anomaly_detectors/{job_id}/_update: delete
  POST /{index}/_ilm/remove: delete
  PUT /_data_stream/{name}/_lifecycle: delete
  POST /_data_stream/_modify: delete
  POST /_aliases: delete
  POST /_ml/anomaly_detectors/{job_id}/_reset: delete
  POST /_ml/anomaly_detectors/{job_id}/model_snapshots/{snapshot_id}/_revert: delete
  POST /_reindex: delete
  POST /_security/oidc/logout: delete
  POST /_security/saml/complete_logout: delete
  POST /_security/saml/invalidate: delete
  POST /_security/saml/logout: delete
  PUT /_slm/policy/{policy_id}: delete
  POST /_slm/_execute_retention: delete
  POST /_snapshot/{repository}/_cleanup: delete
  POST /_snapshot/{repository}/{snapshot}/_restore: delete
  POST /_transform/{transform_id}/_reset: delete
  POST /{index}/_update/{id}: delete
  POST /{index}/_update_by_query: delete
  POST /_watcher/watch/{id}/_execute: delete
  PUT /_watcher/watch/{id}/_execute: delete
  POST /_watcher/watch/_execute: delete
  PUT /_watcher/watch/_execute: delete
  PUT /_transform/{transform_id}: delete
  POST /_transform/{transform_id}/_update: delete
  PUT /_settings: delete
  PUT /{index}/_settings: delete
  POST /_watcher/watch/{id}: delete
  PUT /_watcher/watch/{id}: delete
  # These have the effect of their HTTP method, despite their names.
  POST /_application/analytics/{collection_name}/event/{event_type}: write
  PUT /_application/analytics/{name}: write
  PUT /_application/search_application/{name}: write
  POST /_cache/clear: write
  POST /_delete_by_query/{task_id}/_rethrottle: write
  POST /_ml/trained_models/{model_id}/deployment/cache/_clear: write
  PUT /_query_rules/{ruleset_id}: write
  PUT /_query_rules/{ruleset_id}/_rule/{rule_id}: write
  POST /_searchable_snapshots/cache/clear: write
  POST /_security/api_key/{ids}/_clear_cache: write
  POST /_security/privilege/{application}/_clear_cache: write
  POST /_security/realm/{realms}/_clear_cache: write
  POST /_security/role/{name}/_clear_cache: write
  POST /_security/service/{namespace}/{service}/credential/token/{name}/_clear_cache: write
  POST /{index}/_cache/clear: write
  POST /{index}/_reload_search_analyzers: write
  POST /{index}/_searchable_snapshots/cache/clear: write

paging:
  # A search cannot page past its first 10,000 hits.
  by-offset: {style: offset, rows: hits.hits, param: from, size: size, max: 1000, total: hits.total.value, ceiling: 10000}

flags:
  index: {help: Name or pattern, type: string, where: true, required: true, pattern: "^([^_]|_all$)", to: path.index}
  id: {positional: true}
  query: {help: "Lucene: level:error AND pay", type: string, to: []}
  filter: {help: Query DSL clause, type: object, to: []}
  since: {help: "15m, 2h, 7d or ISO time", type: string, to: []}
  until: {type: string, to: []}
  timeField: {type: string, default: "@timestamp", to: []}
  body: {help: The fields, type: object, required: true}

views:
  written: {index: _index, id: _id, result: result}

commands:
  cluster health:
    summary: Get the cluster's health.
    keywords: [status, red, yellow, nodes]
    operation: GET /_cluster/health
    view:
      cluster: cluster_name
      state: status
      nodes: number_of_nodes
      activeShards: active_shards
      relocatingShards: relocating_shards
      initializingShards: initializing_shards
      unassignedShards: unassigned_shards
      pendingTasks: number_of_pending_tasks
    examples: [{}]
  index list:
    summary: List indices with their health and size.
    keywords: [indexes, disk]
    operation: GET /_cat/indices/{index}
    fixed: {query.bytes: b, query.s: index}
    flags: {pattern: {help: logs-*, type: string, default: "*", to: path.index}}
    view: {index: index, health: health, state: status, docs: to_number("docs.count"), bytes: to_number("store.size")}
    examples: [{}, {pattern: logs-*}]
  shard list:
    summary: List shards, their nodes and why any is unassigned.
    keywords: [allocation, replicas]
    operation: GET /_cat/shards/{index}
    fixed:
      query.bytes: b
      query.h: index,shard,prirep,state,docs,store,node,unassigned.reason
      query.s: index,shard,prirep,node
    flags: {pattern: {help: Of index names, type: string, default: "*", to: path.index}}
    view:
      index: index
      shard: to_number(shard)
      primary: prirep == 'p'
      state: state
      bytes: to_number(store)
      node: node
      reason: '"unassigned.reason"'
    examples: [{pattern: logs-*}]

  field list:
    summary: List an index's fields and their types.
    keywords: [mapping, schema]
    operation: GET /{index}/_field_caps
    rows: sort_by(items(fields), &key)[?!(value.object || starts_with(keys(value)[0], '_') || key == '_doc_count')]
    flags: {index: {}, pattern: {help: Of field names, type: string, default: "*", to: query.fields}}
    view: {name: key, type: "join(',', keys(value))", aggregatable: "!contains(values(value)[].aggregatable, `false`)"}
    examples: [{index: logs-*, pattern: http.*}]
  field values:
    summary: Count matching documents by a field's commonest values.
    keywords: [aggregate, terms, group by, top]
    handler: toil.areas.elasticsearch.documents:count_field_values
    uses:
      - POST /{index}/_search
      - {operation: "GET /{index}/_field_caps", name: get_capabilities}
    flags:
      field: {type: string, positional: true, to: []}
      index: {}
      top: {type: integer, minimum: 1, maximum: 10000, default: 10, to: []}
      query: {}
      filter: {}
      since: {}
      until: {}
      timeField: {}
    view:
      values: "aggregations.top.buckets[].{value: key_as_string || key, count: doc_count}"
      others: aggregations.top.sum_other_doc_count
    examples:
      - {field: service.name, index: logs-*, query: "level:error", since: 1h, top: 5}
      - {field: status, index: orders, filter: {exists: {field: paid}}, until: "2026-01-01", timeField: created}

  doc search:
    summary: Search documents or logs; newest first when a time is given.
    keywords: [query, find, errors, lucene]
    handler: toil.areas.elasticsearch.documents:search_documents
    uses:
      - {operation: "POST /{index}/_search", paging: by-offset}
      - {operation: "POST /{index}/_search", name: search_3_json}
    returns: rows
    flags:
      index: {}
      query: {}
      filter: {}
      since: {}
      until: {}
      timeField: {}
      sort: {help: "field:asc or field:desc", type: string, to: []}
      fields: {type: array, items: {type: string}}
    view: "merge({_index: _index, _id: _id}, _source || `{}`)"
    examples:
      - {index: logs-*, query: "level:error AND timeout", since: 1h, fields: ["@timestamp", message]}
      - {index: orders, filter: {exists: {field: paid}}, until: "2026-01-01", timeField: created, sort: "total:desc"}
  doc count:
    summary: Count matching documents.
    keywords: [how many, logs]
    handler: toil.areas.elasticsearch.documents:count_documents
    uses: [{operation: "POST /{index}/_search", name: search_3_json}]
    flags: {index: {}, query: {}, filter: {}, since: {}, until: {}, timeField: {}}
    view: {count: hits.total.value}
    examples:
      - {index: logs-*, query: "level:error", since: 15m}
      - {index: orders, filter: {exists: {field: paid}}, until: "2026-01-01", timeField: created}
  doc get:
    summary: Get a document.
    operation: GET /{index}/_doc/{id}
    flags: {id: {}, index: {help: Name}}
    view: "merge({_index: _index, _id: _id}, _source || `{}`)"
    examples: [{id: A-17, index: orders}]
  doc create:
    summary: Add a document.
    keywords: [index, insert]
    fixed: {query.op_type: create, query.refresh: "true"}
    flags: {id: {type: string, positional: true, required: false}, index: {help: Name}, body: {to: body, empty: invalid}}
    cases:
      - {when: id, operation: "POST /{index}/_doc/{id}"}
      - {operation: "POST /{index}/_doc", flags: {id: {to: []}}}
    view: written
    examples: [{id: A-17, index: orders, body: {total: 40}}, {index: orders, body: {total: 40}}]
  doc update:
    summary: Change some of a document's fields.
    handler: toil.areas.elasticsearch.documents:update_document
    uses: ["GET /{index}/_doc/{id}", "POST /{index}/_update/{id}"]
    effect: write
    because: Only a script can delete, and this sends none.
    destructive: true
    idempotent: true
    flags: {id: {type: string}, index: {help: Name}, body: {empty: invalid}}
    view: written
    examples: [{id: A-17, index: orders, body: {paid: true}}]
  doc delete:
    summary: Delete a document.
    operation: DELETE /{index}/_doc/{id}
    fixed: {query.refresh: "true"}
    flags: {id: {}, index: {help: Name}}
    view: written
    examples: [{id: A-17, index: orders}]
