import pytest

from tests.support.interfaces import (
    assert_error,
    assert_success,
    call_cli,
    get_warning_codes,
    run_command_line,
)
from tests.support.loopback import Reply

COMMIT = "6879efc2c1596d11a6a6ad296f80063b558d5e0f"


def build_affected_entry(ecosystem, name, fixed, kind="ECOSYSTEM"):
    events = [{"introduced": "0"}, {"fixed": fixed}]
    package = {"ecosystem": ecosystem, "name": name}
    return {"package": package, "ranges": [{"type": kind, "events": events}]}


VULN = {
    "id": "GHSA-1",
    "affected": [
        build_affected_entry("PyPI", "zope-interface", "5.1"),
        build_affected_entry("PyPI", "zope-interface", "0ab1c2", "GIT"),
        build_affected_entry("PyPI", "other", "9"),
        build_affected_entry("Debian:12", "zope-interface", "5.0-2"),
    ],
}


@pytest.fixture(autouse=True)
def set_base_url(server, monkeypatch):
    monkeypatch.setenv("TOIL_OSV_BASE_URL", server.url)


@pytest.mark.parametrize(
    ("flags", "fixed"),
    [
        (["--package", "Zope.Interface", "--ecosystem", "PyPI"], ["5.1"]),
        (["--package", "zope-interface", "--ecosystem", "Debian"], ["5.0-2"]),
        (["--commit", COMMIT], ["0ab1c2"]),
    ],
)
def test_fixed_versions_are_limited_to_the_queried_package(server, flags, fixed):
    server.response = {"vulns": [VULN]}
    assert assert_success(call_cli("osv", "vuln", "list", *flags))[0]["fixed"] == fixed
    assert "authorization" not in server.requests[0].headers


def test_empty_page_with_a_token_continues_pagination(server):
    server.queue_responses({"next_page_token": "t1"}, {"vulns": [VULN]})
    assert len(assert_success(call_cli("osv", "vuln", "list", "--commit", COMMIT))) == 1
    assert server.requests[1].json == {"commit": COMMIT, "page_token": "t1"}


def test_package_needs_its_ecosystem(server):
    assert_error(call_cli("osv", "vuln", "list", "--package", "jinja2"), "INVALID_INPUT")
    assert not server.requests


def test_check_is_batched_and_follows_each_page_token(server):
    def build_result(query):
        if query["package"]["purl"] not in ("pkg:npm/p7@1", "pkg:npm/p1100@1"):
            return {}
        if "page_token" in query:
            return {"vulns": [{"id": "B"}]}
        return {"vulns": [{"id": "A"}], "next_page_token": "more"}

    server.response = lambda request: {
        "results": [build_result(query) for query in request.json["queries"]]
    }
    rows = assert_success(
        call_cli("osv", "package", "check", *(f"pkg:npm/p{index}@1" for index in range(1200)))
    )

    assert rows == [{"package": f"pkg:npm/p{index}@1", "vulns": ["A", "B"]} for index in (7, 1100)]
    assert [len(request.json["queries"]) for request in server.requests] == [
        1000,
        201,
        1,
        1000,
        198,
    ]


@pytest.mark.parametrize("response", [{}, {"results": [{"next_page_token": "same"}]}])
def test_missing_results_or_repeated_page_token_is_an_error(server, response):
    server.response = response
    assert_error(call_cli("osv", "package", "check", "pkg:npm/a@1"), "HTTP")


@pytest.fixture
def database(server):
    """Serve one advisory, for version 1.0 of each of a few packages."""
    package_names = {"lodash", "a/action", "https://example.com/a.git"}
    package_names |= {"pkg:npm/lodash", "pkg:npm/@a/b", "pkg:conan/zlib", "pkg:future/a"}

    def match_query(query):
        package = query.get("package", {})
        purl, version = package.get("purl", ""), query.get("version")
        if "@" in purl.rpartition("/")[2]:
            purl, _, version = purl.rpartition("@")
        is_match = package.get("name", purl) in package_names and version in (None, "1.0")
        return {"vulns": [{"id": "GHSA-1"}]} if is_match else {}

    server.response = lambda request: (
        {"results": [match_query(query) for query in request.json["queries"]]}
        if request.path.endswith("querybatch")
        else match_query(request.json)
    )
    return server


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--package lodash --ecosystem npm --version 2.0", []),
        ("--package lodash --ecosystem npm --version 1:2.0~rc1+deb12u1", []),
        ("--package lodahs --ecosystem npm --version 1.0", ["UNVERIFIED"]),
        ("--package lodahs --ecosystem npm", ["UNVERIFIED"]),
        ("--package a/action --ecosystem 'GitHub Actions' --version 2.0", ["INCOMPLETE"]),
        ("--package https://example.com/a.git --ecosystem GIT --version tag", ["UNVERIFIED"]),
        (f"--commit {COMMIT}", ["UNVERIFIED"]),
    ],
)
def test_empty_list_warns_unless_osv_evaluated_the_query(database, flags, expected):
    envelope = run_command_line(f"osv vuln list {flags}")
    assert (assert_success(envelope), get_warning_codes(envelope)) == ([], expected)


def test_match_needs_one_request(database):
    assert assert_success(
        run_command_line("osv vuln list --package lodash --ecosystem npm --version 1.0")
    )
    assert len(database.requests) == 1


@pytest.mark.parametrize("version", ["^1.0", "~1.0", ">=1.0", "1.x", "1.*", "[1.0,2.0)", "latest"])
def test_version_range_is_rejected(database, version):
    assert_error(
        run_command_line("osv vuln list --package lodash --ecosystem npm --version", version),
        "INVALID_INPUT",
    )
    assert_error(
        run_command_line("osv package check", f"pkg:npm/lodash@{version}"), "INVALID_INPUT"
    )
    assert database.requests == []


def test_abbreviated_commit_is_rejected(database):
    assert_error(run_command_line("osv vuln list --commit", COMMIT[:8]), "INVALID_INPUT")
    assert database.requests == []


def test_unknown_ecosystem_is_invalid_input(server):
    server.response = Reply({"code": 3, "message": "invalid ecosystem"}, 400)
    failure = assert_error(
        run_command_line("osv vuln list --package jinja2 --ecosystem pypi"), "INVALID_INPUT"
    )
    assert "PyPI" in failure["fix"]


def test_check_names_each_package_that_it_could_not_verify(database):
    safe = ["pkg:npm/lodash@2.0", "pkg:npm/@a/b@2.0"]
    unchecked = ["pkg:pip/jinja2@1.0", "pkg:rpm/fedora/curl@1.0", "pkg:npm/lodash@%5E1.0"]
    unknown = ["pkg:npm/lodahs@1.0", "pkg:npm/nameless"]
    purls = [*safe, *unchecked, *unknown, "pkg:conan/zlib@2.0", "pkg:future/a@1.0"]

    envelope = call_cli("osv", "package", "check", *purls)

    assert assert_success(envelope) == [{"package": "pkg:future/a@1.0", "vulns": ["GHSA-1"]}]
    assert [
        (warning["code"], [purl for purl in purls if purl in warning["message"]])
        for warning in envelope["meta"].get("warnings", [])
    ] == [
        ("INCOMPLETE", unchecked),
        ("UNVERIFIED", unknown),
        ("INCOMPLETE", ["pkg:conan/zlib@2.0"]),
    ]


def test_check_of_only_unsupported_types_is_rejected(database):
    assert_error(run_command_line("osv package check pkg:pip/jinja2@1.0"), "INVALID_INPUT")


def test_check_rejects_a_misspelt_field(database):
    assert_error(
        run_command_line("osv package check pkg:npm/lodash@1.0 --select '[].vuln'"), "INVALID_INPUT"
    )
    assert database.requests == []


def test_empty_object_is_not_a_vulnerability(server):
    server.response = {}
    assert_error(run_command_line("osv vuln get GHSA-1"), "HTTP")


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--package https://example.com/a --ecosystem GIT --version v1", ["0ab1c2"]),
        ("--package curl --ecosystem Ubuntu:18.04", ["7.58+esm1"]),
        ("--package serde-json --ecosystem crates.io", ["1.1"]),
    ],
)
def test_fixed_versions_follow_the_name_matching_of_osv(server, flags, expected):
    git_range = {
        "type": "GIT",
        "repo": "https://example.com/a.git",
        "events": [{"fixed": "0ab1c2"}],
    }
    entries = [
        {"ranges": [git_range]},
        build_affected_entry("Ubuntu:Pro:18.04:LTS", "curl", "7.58+esm1"),
        build_affected_entry("Ubuntu:22.04:LTS", "curl", "7.81"),
        build_affected_entry("crates.io", "serde_json", "1.1"),
    ]
    server.response = {"vulns": [{"id": "A", "affected": entries}]}
    assert assert_success(run_command_line(f"osv vuln list {flags}"))[0]["fixed"] == expected


def test_severity_comes_from_the_matching_affected_entry(server):
    entries = [
        build_affected_entry("OSS-Fuzz", name, "2") | {"ecosystem_specific": {"severity": severity}}
        for name, severity in (("other", "LOW"), ("mruby", "HIGH"))
    ]
    server.response = {"vulns": [{"id": "A", "affected": entries}, {"id": "B"}]}
    rows = assert_success(run_command_line("osv vuln list --package mruby --ecosystem OSS-Fuzz"))
    assert [row["severity"] for row in rows] == ["HIGH", None]
