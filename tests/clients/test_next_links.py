"""A next link that writes a parameter differently does not send that parameter twice."""

from urllib.parse import parse_qsl, urlsplit

import pytest

import toil
from tests.support.interfaces import assert_success, call_cli, iter_pages
from tests.support.loopback import Reply
from toil.runtime import Paging, Request


def serve_two_pages(server, link_query):
    def build_response(request):
        if "page" in request.query:
            return [{"iid": 2}]
        link = f'<{server.url}/issues?{link_query}&page=2>; rel="next"'
        return Reply([{"iid": 1}], headers={"Link": link})

    server.response = build_response


def get_query_pairs(request):
    return sorted(parse_qsl(urlsplit(request.target).query))


@pytest.mark.parametrize(
    "link_query",
    [
        "labels%5B%5D=bug&labels%5B%5D=ui&assignee_username%5B%5D=bo",
        "labels[0]=bug&labels[1]=ui&assignee_username[0]=bo",
    ],
)
@pytest.mark.parametrize("limit", [1, 30])
def test_second_page_has_the_filters_of_the_first(link_query, limit, server, connect):
    connect("gitlab", server.url)
    serve_two_pages(server, link_query)
    arguments = ["gitlab", "issue", "list", "--repo", "acme/pay", "--limit", limit]
    filters = ["--labels", "bug", "--labels", "ui", "--assignee", "bo"]

    envelopes = iter_pages(lambda cursor: call_cli(*arguments, *filters, "--cursor", cursor))

    assert [row["number"] for envelope in envelopes for row in assert_success(envelope)] == [1, 2]
    first_pairs, second_pairs = map(get_query_pairs, server.requests)
    assert second_pairs == sorted([*first_pairs, ("page", "2")])


@pytest.mark.parametrize(
    ("query", "link_query"),
    [
        ({"ids[]": [1, 2]}, "ids=1,2"),
        ({"not": {"labels": "bug"}}, "not[labels][]=bug"),
    ],
)
def test_bracketed_and_nested_names_are_sent_once(query, link_query, server, connect):
    connect("gitlab", server.url)
    serve_two_pages(server, link_query)
    request = Request("GET", "/issues", "read", query=query, styles={"query.not": "deepObject"})

    rows = list(toil.connect("gitlab").rows(request, Paging(style="link")))

    assert rows == [{"iid": 1}, {"iid": 2}]
    first_pairs, second_pairs = map(get_query_pairs, server.requests)
    assert second_pairs == sorted([*first_pairs, ("page", "2")])
