DOCUMENTS = {"api": "elasticsearch.json.gz"}
RESPONSES = {
    "POST /_search$": {
        "hits": {
            "total": {"value": 1, "relation": "eq"},
            "hits": [{"_index": "logs", "_id": "1", "_source": {"level": "error"}}],
        },
        "aggregations": {"top": {"buckets": [{"key": "pay", "doc_count": 1}]}},
    },
}
