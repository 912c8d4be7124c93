"""The elasticsearch commands, against a real OpenSearch."""

import json
import random
from collections import Counter
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    iter_pages,
    serve_mcp,
)
from tests.support.opensearch import start_opensearch

pytestmark = pytest.mark.real

LOG_LINE_COUNT = 10_050


@pytest.fixture(scope="module")
def url():
    with start_opensearch() as base_url:
        index_log_lines(base_url)
        yield base_url


def index_log_lines(base_url):
    """Index one log line per past minute, over three shards. Every tenth line is an error."""
    now = datetime.now(UTC)
    bulk_body = ""
    for number in range(LOG_LINE_COUNT):
        line = {"@timestamp": (now - timedelta(minutes=number)).isoformat(), "n": number}
        line |= {
            "level": "info" if number % 10 else "error",
            "http": {"path": f"/pay/{number % 3}"},
        }
        bulk_body += f"{json.dumps({'index': {'_id': number}})}\n{json.dumps(line)}\n"
    with httpx.Client(base_url=base_url, trust_env=False, timeout=120) as client:
        client.put("/logs-pay", json={"settings": {"number_of_shards": 3}}).raise_for_status()
        headers = {"Content-Type": "application/x-ndjson"}
        client.post(
            "/logs-pay/_bulk?refresh=true", content=bulk_body, headers=headers
        ).raise_for_status()


@pytest.fixture(autouse=True)
def connection(url, connect):
    connect("elasticsearch", url, index="logs-*")


def run_elasticsearch(*arguments):
    return call_cli("elasticsearch", *arguments)


def search_numbers(*flags):
    return [row["n"] for row in assert_success(run_elasticsearch("doc", "search", *flags))]


def test_search_returns_all_pages_through_cli_and_mcp():
    search = ["doc", "search", "--query", "level:error"]
    all_rows_envelope = run_elasticsearch(*search, "--all")
    assert sorted(row["n"] for row in assert_success(all_rows_envelope)) == list(
        range(0, LOG_LINE_COUNT, 10)
    )
    assert all_rows_envelope["meta"]["page"] == {"nextCursor": None, "total": 1005}

    def read_page_with_cli_and_mcp(cursor):
        page = run_elasticsearch(*search, "--limit", 97, "--cursor", cursor)
        inputs = {"query": "level:error", "limit": 97, "cursor": cursor}
        assert session.call_tool("elasticsearch_doc_search", **inputs) == page
        return page

    with serve_mcp(areas=["elasticsearch"]) as session:
        rows = [
            row for page in iter_pages(read_page_with_cli_and_mcp) for row in assert_success(page)
        ]
    assert rows == assert_success(all_rows_envelope)


def test_search_warns_at_result_window_limit():
    search = ["doc", "search", "--sort", "n:asc", "--fields", "n"]
    first = run_elasticsearch(*search, "--limit", 7)
    remaining = run_elasticsearch(*search, "--all", "--cursor", first["meta"]["page"]["nextCursor"])

    assert assert_success(first)[0] == {"_index": "logs-pay", "_id": "0", "n": 0}
    assert [row["n"] for row in assert_success(first) + assert_success(remaining)] == list(
        range(10_000)
    )
    assert get_warning_codes(remaining) == ["INCOMPLETE"]
    assert assert_success(run_elasticsearch("doc", "count")) == {"count": LOG_LINE_COUNT}


def test_query_filter_and_time_range_are_combined():
    error_query = ["--query", "level:error"]
    assert search_numbers(*error_query, "--since", "35m") == [0, 10, 20, 30]
    assert search_numbers(*error_query, "--since", "55m", "--until", "25m") == [30, 40, 50]
    range_filter = '{"range": {"n": {"lt": 15}}}'
    assert search_numbers(*error_query, "--filter", range_filter, "--sort", "n:desc") == [10, 0]
    assert search_numbers("--query", "level:error n:20") == [20]
    start = (datetime.now(UTC) - timedelta(minutes=15)).isoformat()
    assert assert_success(run_elasticsearch("doc", "count", *error_query, "--since", start)) == {
        "count": 2
    }

    assert (
        "parse"
        in assert_error(run_elasticsearch("doc", "search", "--query", "level:("), "HTTP")["message"]
    )
    assert_error(run_elasticsearch("doc", "search", "--index", "absent"), "NOT_FOUND")


def test_fields_and_top_values_are_listed():
    fields = {row.pop("name"): row for row in assert_success(run_elasticsearch("field", "list"))}
    assert list(fields) == [
        "@timestamp",
        "http.path",
        "http.path.keyword",
        "level",
        "level.keyword",
        "n",
    ]
    assert fields["level"] == {"type": "text", "aggregatable": False}

    top_values = assert_success(run_elasticsearch("field", "values", "level.keyword", "--top", 1))
    assert top_values == {"values": [{"value": "info", "count": 9045}], "others": 1005}


def test_cluster_health_indices_and_shards_are_read():
    assert "cluster opensearch" in json.dumps(assert_success(call_cli("connections", "test")))
    health = assert_success(run_elasticsearch("cluster", "health"))
    assert (health["state"], health["nodes"]) == ("yellow", 1)
    [index] = assert_success(run_elasticsearch("index", "list", "--pattern", "logs-*"))
    assert (index["index"], index["docs"]) == ("logs-pay", LOG_LINE_COUNT)
    assert index["bytes"] > 0
    shards = assert_success(run_elasticsearch("shard", "list", "--pattern", "logs-*"))
    assert [(row["primary"], row["reason"]) for row in shards] == [
        (True, None),
        (False, "INDEX_CREATED"),
    ] * 3


def test_document_is_created_updated_and_deleted():
    document_arguments = ["a/b c", "--index", "orders"]
    create = ["doc", "create", *document_arguments, "--body", '{"total": 40}', "--allow-write"]
    assert assert_success(run_elasticsearch(*create)) == {
        "index": "orders",
        "id": "a/b c",
        "result": "created",
    }
    assert_error(run_elasticsearch(*create), "CONFLICT")
    assert_success(
        run_elasticsearch(
            "doc", "update", *document_arguments, "--body", '{"paid": true}', "--allow-write"
        )
    )
    expected = {"_index": "orders", "_id": "a/b c", "total": 40, "paid": True}
    assert assert_success(run_elasticsearch("doc", "get", *document_arguments)) == expected

    assert_success(
        run_elasticsearch(
            "doc", "create", "--index", "orders", "--body", '{"total": 1}', "--allow-write"
        )
    )
    assert (
        assert_success(run_elasticsearch("doc", "delete", *document_arguments, "--allow-write"))[
            "result"
        ]
        == "deleted"
    )
    assert [
        row["total"]
        for row in assert_success(run_elasticsearch("doc", "search", "--index", "orders"))
    ] == [1]


def test_api_commands_call_operations_by_path():
    body = json.dumps({"size": 0, "aggs": {"most": {"max": {"field": "n"}}}})
    result = assert_success(
        run_elasticsearch("api", "read", "/logs-pay/_search", "--method", "POST", "--body", body)
    )
    assert result["aggregations"]["most"]["value"] == LOG_LINE_COUNT - 1

    assert assert_success(run_elasticsearch("api", "read", "/_cat/indices/logs-*?h=index")) == [
        {"index": "logs-pay"}
    ]

    searches = json.dumps([{"index": "logs-pay"}, {"size": 0, "query": {"term": {"n": 5}}}])
    result = assert_success(
        run_elasticsearch("api", "read", "/_msearch", "--method", "POST", "--body", searches)
    )
    assert result["responses"][0]["hits"]["total"]["value"] == 1

    lines = json.dumps([{"index": {"_index": "bulk"}}, {"a": 1}])
    envelope = run_elasticsearch(
        "api", "delete", "/_bulk", "--method", "POST", "--body", lines, "--allow-write"
    )
    assert assert_success(envelope)["errors"] is False


def test_fields_may_be_joined_by_commas():
    [row] = assert_success(run_elasticsearch("doc", "search", "--fields", "n,level", "--limit", 1))
    assert row.keys() == {"_index", "_id", "n", "level"}


def test_error_message_includes_each_reason_once():
    message = assert_error(run_elasticsearch("doc", "search", "--query", "a/b"), "HTTP")["message"]
    assert message.count("Failed to parse query [a/b]") == 1
    assert "Lexical error" in message


@pytest.fixture
def client(url):
    with httpx.Client(base_url=url, trust_env=False, timeout=120) as http_client:
        yield http_client


def index_documents(client, index, documents_by_id):
    lines = [
        json.dumps(line) + "\n"
        for document_id, document in documents_by_id.items()
        for line in ({"index": {"_id": document_id}}, document)
    ]
    headers = {"Content-Type": "application/x-ndjson"}
    response = client.post(f"/{index}/_bulk?refresh=true", content="".join(lines), headers=headers)
    assert response.json()["errors"] is False


def index_events(client, index, event_numbers):
    """Index an event for each number. A higher number is a later time within the past hour."""
    start_time = datetime.now(UTC).replace(microsecond=0) - timedelta(minutes=50)
    events = {
        number: {"@timestamp": (start_time + timedelta(seconds=number)).isoformat(), "n": number}
        for number in event_numbers
    }
    index_documents(client, index, events)


@pytest.mark.parametrize("command", ["doc search", "doc count", "field list", "field values level"])
def test_pattern_that_matches_no_index_is_not_found(command):
    assert_error(run_elasticsearch(*command.split(), "--index", "absent-*"), "NOT_FOUND")


def test_empty_result_of_an_existing_index_is_valid(client):
    client.put("/unused").raise_for_status()
    for arguments in (
        "doc search --index unused --since 1h",
        "field list --index unused",
        "field list --pattern absent",
        "index list --pattern absent-*",
        "doc search --index logs-*,absent-* --since 1h --query level:absent",
        'doc search --query http.path:"a:b" --until 2001-01-01T00:00:00Z',
    ):
        envelope = run_elasticsearch(*arguments.split())
        assert (assert_success(envelope), get_warning_codes(envelope)) == ([], []), arguments


@pytest.mark.parametrize(
    ("arguments", "expected_code"),
    [
        ("doc count --since 1h --time-field timestamp", "NOT_FOUND"),
        ("doc search --since 1h --time-field timestamp", "NOT_FOUND"),
        ("field values levl.keyword", "NOT_FOUND"),
        ("doc count --since 1h --time-field level.keyword --query level:error", "INVALID_INPUT"),
    ],
)
def test_field_that_cannot_match_is_an_error(arguments, expected_code):
    assert_error(run_elasticsearch(*arguments.split()), expected_code)


def test_unknown_field_in_a_query_is_reported():
    envelope = run_elasticsearch("doc", "count", "--query", "n:[1 TO 5] AND (levl:error)")
    assert get_warning_codes(envelope) == ["UNKNOWN_FIELD"]
    assert "Did you mean level?" in envelope["meta"]["warnings"][0]["message"]


def test_values_of_a_nested_field_are_not_reported_as_none(client):
    properties = {"lines": {"type": "nested"}, "labels": {"type": "flat_object"}}
    client.put("/carts", json={"mappings": {"properties": properties}}).raise_for_status()
    index_documents(client, "carts", {1: {"lines": [{"quantity": 2}], "labels": {"team": "a"}}})
    assert_error(
        run_elasticsearch("field", "values", "lines.quantity", "--index", "carts"), "INVALID_INPUT"
    )

    envelope = run_elasticsearch("doc", "count", "--index", "carts", "--query", "labels.team:b")
    assert (assert_success(envelope), get_warning_codes(envelope)) == ({"count": 0}, [])


def test_search_by_time_skips_an_index_without_the_field(client):
    index_documents(client, "timeless", {1: {"n": -1}})
    assert search_numbers("--index", "logs-*,timeless", "--since", "1d", "--limit", 2) == [0, 1]


def test_top_values_are_exact_across_shards(client):
    client.put("/visits", json={"settings": {"number_of_shards": 5}}).raise_for_status()
    generator = random.Random(1)
    pages_visited = [generator.randrange(300) for _ in range(3000)]
    index_documents(client, "visits", dict(enumerate({"page": page} for page in pages_visited)))

    top_values = assert_success(
        run_elasticsearch("field", "values", "page", "--index", "visits", "--top", 3)
    )

    expected_counts = [count for _, count in Counter(pages_visited).most_common(3)]
    assert [row["count"] for row in top_values["values"]] == expected_counts

    body = json.dumps({"size": 0, "aggs": {"top": {"terms": {"field": "page", "size": 3}}}})
    envelope = run_elasticsearch(
        "api", "read", "/visits/_search", "--method", "POST", "--body", body
    )
    assert "INCOMPLETE" in get_warning_codes(envelope)


@pytest.mark.parametrize(("added_count", "deleted_ids"), [(2, []), (1500, []), (0, [19, 18])])
def test_cursor_resumes_after_the_index_changes(client, added_count, deleted_ids):
    index = f"events-{added_count}"
    index_events(client, index, range(20))
    search = ["doc", "search", "--index", index, "--since", "1h", "--limit", 5]
    cursor = run_elasticsearch(*search)["meta"]["page"]["nextCursor"]

    if added_count:
        index_events(client, index, range(20, 20 + added_count))
    for document_id in deleted_ids:
        client.delete(f"/{index}/_doc/{document_id}?refresh=true").raise_for_status()

    rows = assert_success(run_elasticsearch(*search, "--cursor", cursor))
    assert [row["n"] for row in rows] == [14, 13, 12, 11, 10]


def test_cursor_of_a_truncated_result_resumes_after_the_index_grows(client):
    index_events(client, "events-truncated", range(900))
    inputs = {"index": "events-truncated", "since": "1h", "limit": 900}
    with serve_mcp(areas=["elasticsearch"]) as session:
        first = session.call_tool("elasticsearch_doc_search", **inputs)
        index_events(client, "events-truncated", range(900, 903))
        cursor = first["meta"]["page"]["nextCursor"]
        second = session.call_tool("elasticsearch_doc_search", **inputs, cursor=cursor)
    assert assert_success(second)[0]["n"] == assert_success(first)[-1]["n"] - 1


def test_cursor_whose_last_hit_was_deleted_is_a_conflict(client):
    index_events(client, "events-deleted", range(4))
    search = ["doc", "search", "--index", "events-deleted", "--since", "1h", "--limit", 2]
    cursor = run_elasticsearch(*search)["meta"]["page"]["nextCursor"]
    client.delete("/events-deleted/_doc/2?refresh=true").raise_for_status()
    assert_error(run_elasticsearch(*search, "--cursor", cursor), "CONFLICT")


def test_update_in_a_missing_index_does_not_create_it(client):
    arguments = ["1", "--index", "ordrs", "--body", '{"paid": true}', "--allow-write"]
    assert_error(run_elasticsearch("doc", "update", *arguments), "NOT_FOUND")
    assert client.get("/ordrs").status_code == 404


def test_document_without_a_source_is_incomplete(client):
    client.put("/metrics", json={"mappings": {"_source": {"enabled": False}}}).raise_for_status()
    index_documents(client, "metrics", {1: {"n": 1}})
    for command in (["get", "1"], ["search"]):
        assert get_warning_codes(run_elasticsearch("doc", *command, "--index", "metrics")) == [
            "INCOMPLETE"
        ]


def send_delete(path, body):
    return run_elasticsearch(
        "api", "delete", path, "--method", "POST", "--body", json.dumps(body), "--allow-write"
    )


def test_bulk_request_with_a_failed_action_is_a_partial_write():
    lines = [{"index": {"_id": "a"}}, {"total": 1}, {"index": {"_id": "b"}}, {"total": "many"}]
    details = assert_error(send_delete("/totals/_bulk", lines), "PARTIAL_WRITE")["details"]
    assert details["completed"] == [{"action": 1, "index": "totals", "id": "a"}]
    [failed] = details["failed"]
    assert (failed["action"], failed["error"]["type"]) == (2, "mapper_parsing_exception")


def test_reindex_that_stops_at_a_conflict_is_a_partial_write(client):
    index_documents(client, "source", {1: {"n": 1}, 2: {"n": 2}})
    index_documents(client, "target", {2: {"n": 2}})
    body = {"source": {"index": "source"}, "dest": {"index": "target", "op_type": "create"}}

    details = assert_error(send_delete("/_reindex", body), "PARTIAL_WRITE")["details"]

    assert details["completed"][0]["created"] == 1
    assert [failure["id"] for failure in details["failed"]] == ["2"]
    assert get_warning_codes(send_delete("/_reindex?wait_for_completion=false", body)) == [
        "NOT_READY"
    ]


def test_api_read_warns_of_partial_results(client):
    index_documents(client, "texts", {1: {"n": "one"}})
    for path, body in (
        ("/logs-pay,texts/_search", {"query": {"term": {"n": "one"}}}),  # fails on a numeric n
        ("/logs-pay/_search", {"size": 0}),  # stops counting at 10,000
        ("/_msearch", [{"index": "absent"}, {}]),
        ("/_mget", {"docs": [{"_index": "absent", "_id": "1"}]}),
    ):
        envelope = run_elasticsearch(
            "api", "read", path, "--method", "POST", "--body", json.dumps(body)
        )
        assert "INCOMPLETE" in get_warning_codes(envelope), path


def test_flags_in_a_users_document_cause_no_warning(client):
    document = {"timed_out": True, "acknowledged": False, "task": "a", "failures": ["b"]}
    index_documents(client, "alerts", {1: document})
    envelope = run_elasticsearch("api", "read", "/alerts/_source/1")
    assert (assert_success(envelope), get_warning_codes(envelope)) == (document, [])
