"""Base URLs, page URLs and authentication."""

import json

import pytest

from tests.support.interfaces import assert_error, assert_success, call_cli, run_command_line
from tests.support.loopback import LoopbackServer, Reply
from tests.vendors import confluence
from tests.vendors.confluence import (
    KIM,
    LINK,
    ConfluenceSite,
    build_cloud_page,
    build_results,
    run_read,
    run_write,
)
from toil.areas.atlassian import gateway
from toil.areas.confluence.urls import parse_page_url

site = confluence.site


@pytest.mark.parametrize(
    "path",
    [
        "/spaces/PAY/pages/4711",
        "/spaces/PAY/pages/4711/2024+Plan?focusedCommentId=9#Setup",
        "/spaces/~557058f5e6/pages/edit-v2/4711",
        "/spaces/PAY/history/4711/Refunds",
        "/spaces/PAY/blog/2026/03/01/4711/News",
        "/spaces/PAY/overview?homepageId=4711",
        "/pages/viewpage.action?pageId=4711",
        "/pages/editpage.action?pageId=4711",
        "/pages/resumedraft.action?draftId=4711",
        "/pages/viewpage.action?spaceKey=PAY&title=Refunds",
        "/pages/tinyurl.action?urlIdentifier=ZxI",
        "/display/PAY/Refunds",
        "/x/ZxI",
        "/x/ZxI/",
    ],
)
def test_page_is_resolved_from_url(site, path):
    assert assert_success(run_read("page", "get", site.base_url + path))["id"] == "4711"
    assert site.server.requests[-1].path.endswith(("/pages/4711", "/content/4711"))
    assert all("/api/" in request.path for request in site.server.requests)


@pytest.mark.parametrize(
    ("code", "id"),
    [("aN9oDw", "258531176"), ("_-8B", "131067"), ("AQAAAAE", "4294967297"), ("AQ", "1")],
)
def test_short_link_is_decoded(code, id):
    assert parse_page_url(f"wiki.example.com/x/{code}", "https://wiki.example.com") == id


def test_title_in_a_url_is_decoded(site):
    assert_success(
        run_read("page", "get", f"{site.base_url}/display/PAY/C%2B%2B+%26+caf%C3%A9%2F1")
    )
    assert site.server.requests[-2].query["title"] == "C++ & café/1"


@pytest.mark.parametrize("path", ["/spaces/PAY", "/spaces/PAY/overview", "/display/PAY/"])
def test_space_url_resolves_to_homepage(site, path):
    assert_success(run_read("page", "get", site.base_url + path))
    assert site.server.requests[-1].path.endswith("/1")


def test_url_on_another_site_is_rejected_without_request(site):
    with LoopbackServer() as other:
        elsewhere = site.base_url.replace(site.server.url, other.url) + LINK
        disguised = elsewhere.replace("//", f"//{site.server.url[7:]}@")
        for url in (elsewhere, disguised, f"{site.base_url}-test{LINK}"):
            assert (
                "not on this"
                in assert_error(run_read("page", "get", url), "INVALID_INPUT")["message"]
            )
            assert_error(run_write("page", "move", "4711", "--parent", url), "INVALID_INPUT")
        assert not other.requests
    assert not site.server.requests


@pytest.mark.parametrize("text", ["Refunds", "", "1/../2", "http://[", "{}/l/cp/Ab1", "{}/x/é"])
def test_invalid_page_reference_is_rejected(site, text):
    assert_error(run_read("page", "get", text.format(site.base_url)), "INVALID_INPUT")
    assert not site.server.requests


def test_missing_title_or_space_is_not_found(site):
    site.routes = {"GET /(pages|content|spaces)$": build_results()}
    assert_error(run_read("page", "get", f"{site.base_url}/display/PAY/Gone"), "NOT_FOUND")
    site.routes = {"GET /(pages|content)$": build_results()}
    assert_error(run_read("page", "get", f"{site.base_url}/display/PAY/Gone"), "NOT_FOUND")


@pytest.mark.parametrize("path", ["", "/", "/wiki", "/wiki/"])
def test_cloud_base_url_works_with_or_without_wiki_path(server, connect, path):
    site = ConfluenceSite(server, connect, "cloud", path)
    assert (
        assert_success(run_read("page", "get", site.base_url + LINK))["url"] == site.base_url + LINK
    )
    assert [request.path for request in server.requests] == ["/wiki/api/v2/pages/4711"]


@pytest.mark.parametrize(
    ("deployment", "path", "prefix", "link"),
    [
        ("cloud", "/ex/confluence/CID/wiki", "/ex/confluence/CID/wiki/api/", "/wiki/api/v2/pages"),
        ("cloud", "/ex/confluence/CID", "/ex/confluence/CID/wiki/api/", "/wiki/api/v2/pages"),
        ("server", "/confluence/", "/confluence/rest/api/", "/rest/api/content"),
    ],
)
def test_next_link_preserves_path_prefix(server, connect, deployment, path, prefix, link):
    def serve_pages(request):
        if "cursor" in request.query:
            return build_results({"id": "2"})
        return build_results({"id": "1"}, next=f"{link}?cursor=YQ%3D%3D")

    ConfluenceSite(server, connect, deployment, path).routes = {
        "GET /(pages|content)$": serve_pages
    }

    rows = assert_success(run_read("page", "list", "--space", "PAY", "--all"))

    assert [row["id"] for row in rows] == ["1", "2"]
    assert all(request.path.startswith(prefix) for request in server.requests)
    assert server.requests[-1].path == server.requests[-2].path
    assert "cursor=YQ%3D%3D" in server.requests[-1].target


@pytest.mark.parametrize("site_path", [None, "", "/wiki"])
def test_gateway_connection_returns_site_urls(server, connect, monkeypatch, site_path):
    with LoopbackServer() as browser:
        home = f"{browser.url}/wiki"
        site = ConfluenceSite(server, connect, "cloud", "/ex/confluence/CID")
        if site_path is None:
            site.routes = {
                "GET /user/current": KIM | {"_links": {"base": home}},
                "GET /pages/4711": build_cloud_page(_links={"webui": LINK, "base": home}),
            }
        else:
            monkeypatch.setenv("TOIL_CONFLUENCE_SITE", browser.url + site_path)
        assert assert_success(run_read("page", "get", home + LINK))["url"] == home + LINK
        assert not browser.requests


def test_anonymous_user_fails_connection_test(site):
    assert "Kim" in json.dumps(assert_success(call_cli("connections", "test")))
    site.routes = {"GET /user/current": {"type": "anonymous", "displayName": "Anonymous"}}
    assert_error(call_cli("connections", "test"), "AUTH")


@pytest.mark.parametrize("path", ["", "/wiki"])
def test_scoped_token_uses_gateway(server, store, monkeypatch, home, path):
    with LoopbackServer() as gateway_server:
        monkeypatch.setattr(gateway, "GATEWAY_URL", gateway_server.url)
        gateway_server.response = KIM
        server.response = lambda r: {"cloudId": "CID"} if "_edge" in r.path else Reply({}, 401)
        add = "connections add w --area confluence --deployment cloud --user k@example.com"

        assert_success(
            run_command_line(
                f"{add} --token-stdin --base-url", server.url + path, stdin=b"tok-12345"
            )
        )

        assert gateway_server.requests[-1].path == "/ex/confluence/CID/wiki/rest/api/user/current"
    saved = json.loads((home / ".toil/config.json").read_text())["connections"]["w"]
    assert (saved["baseUrl"], saved["site"]) == (
        f"{gateway_server.url}/ex/confluence/CID",
        server.url,
    )
