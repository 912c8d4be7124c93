import base64

import pytest

from tests.support.interfaces import (
    TOKEN,
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
)
from tests.support.loopback import Reply


@pytest.mark.parametrize("area", ["elasticsearch", "kibana"])
def test_token_is_an_api_key_unless_user_is_set(area, server, connect):
    connect(area, server.url)
    assert_success(call_cli("connections", "test"))
    connect(area, server.url, user="elastic")
    assert_success(call_cli("connections", "test"))

    basic = base64.b64encode(f"elastic:{TOKEN}".encode()).decode()
    sent = [request.headers["authorization"] for request in server.requests]
    assert sent == [f"ApiKey {TOKEN}", f"Basic {basic}"]


def test_time_field_name_is_not_parsed_as_json(server, connect):
    connect("elasticsearch", server.url, index="logs")
    server.response = {"hits": {"total": {"value": 1}}}
    name = 'a":{},"b\\'
    assert_success(call_cli("elasticsearch", "doc", "count", "--since", "1h", "--time-field", name))
    [clause] = server.requests[0].json["query"]["bool"]["must"]
    assert list(clause["range"]) == [name]


@pytest.mark.parametrize(
    ("method", "path", "effect"),
    [
        ("POST", "/logs/_delete_by_query", "delete"),
        ("POST", "/logs/_update/1", "delete"),
        ("POST", "/_aliases", "delete"),
        ("GET", "/_flush", "write"),
        ("GET", "/_security/enroll/kibana", "delete"),
        ("POST", "/_scripts/_field_caps", "write"),
        ("POST", "/_snapshot/_search_shards", "write"),
    ],
)
def test_api_read_rejects_operations_with_side_effects(method, path, effect, server, connect):
    connect("elasticsearch", server.url)
    envelope = call_cli("elasticsearch", "api", "read", path, "--method", method)
    assert f"is a {effect}" in assert_error(envelope, "INVALID_INPUT")["message"]
    assert server.requests == []


@pytest.mark.parametrize(
    "flags",
    [
        {"timed_out": True},
        {"_clusters": {"total": 2, "successful": 1, "skipped": 1}},
        {"_clusters": {"total": 1, "successful": 0, "skipped": 1}, "_shards": {"total": 0}},
    ],
)
def test_count_of_an_unfinished_search_is_incomplete(server, connect, flags):
    connect("elasticsearch", server.url, index="logs")
    server.response = {"took": 0, "hits": {"total": {"value": 0, "relation": "eq"}}} | flags
    assert get_warning_codes(call_cli("elasticsearch", "doc", "count")) == ["INCOMPLETE"]


@pytest.mark.parametrize(("row_count", "expected_codes"), [(1000, ["PARTIAL"]), (100, [])])
def test_esql_result_at_the_default_limit_is_partial(server, connect, row_count, expected_codes):
    connect("elasticsearch", server.url)
    warning = '299 Elasticsearch-9.0.0 "No limit defined, adding default limit of [1000]"'
    server.response = Reply({"values": [[1]] * row_count}, headers={"Warning": warning})
    arguments = ["/_query", "--method", "POST", "--body", '{"query": "FROM logs"}']
    assert get_warning_codes(call_cli("elasticsearch", "api", "read", *arguments)) == expected_codes


def test_write_only_key_can_update_a_document(server, connect):
    connect("elasticsearch", server.url, index="orders")
    server.queue_responses(Reply({"error": "unauthorized"}, 403), {"_id": "1", "result": "updated"})
    envelope = call_cli(
        "elasticsearch", "doc", "update", "1", "--body", '{"a": 1}', "--allow-write"
    )
    assert assert_success(envelope)["result"] == "updated"
