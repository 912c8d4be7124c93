"""The ado area, against mock responses that follow Azure DevOps' documents and examples."""

import re
import subprocess

import pytest

from tests.support.git import create_repository
from tests.support.interfaces import assert_error, assert_success, call_cli
from tests.support.loopback import Reply, route_request
from tests.vendors.ado import ITEM, RESPONSES, SHA, wrap_rows

REPRO_STEPS = "Microsoft.VSTS.TCM.ReproSteps"


@pytest.fixture
def serve(server, connect):
    """Return a function that sets routes, which take precedence over the default responses."""

    def set_routes(routes):
        server.response = lambda request: route_request(request, routes, RESPONSES)

    connect("ado", f"{server.url}/acme")
    set_routes({})
    return set_routes


def run_read(command, *arguments):
    return call_cli("ado", *command.split(), *arguments, "--repo", "Pay/api")


def run_write(command, *arguments):
    return run_read(command, *arguments, "--allow-write")


def build_item(item_type="Task", state="Active", **fields):
    return {"id": 12, "fields": {"System.WorkItemType": item_type, "System.State": state, **fields}}


def test_wrapped_list_is_paginated_by_continuation_header(serve, server):
    first = Reply(wrap_rows({"name": "refs/heads/a"}), headers={"x-ms-continuationtoken": "t 1"})
    server.queue_responses(first, wrap_rows({"name": "refs/heads/refs/heads/b"}))
    assert [row["name"] for row in assert_success(run_read("branch list"))] == ["a", "refs/heads/b"]
    last = server.requests[-1]
    assert (last.query["continuationToken"], last.query["api-version"]) == ("t 1", "7.1")


def test_html_login_page_is_an_auth_error(serve, server):
    server.response = Reply(b"<html>", 203, {"Content-Type": "text/html"})
    assert_error(run_read("file get a.py"), "AUTH")


@pytest.mark.parametrize(
    ("ref", "expected_type"), [("v2", "tag"), ("v", "branch"), (SHA, "commit")]
)
def test_ref_type_is_looked_up(serve, server, ref, expected_type):
    entries = wrap_rows({"path": "/src", "isFolder": True}, {"path": "/src/a.py"})
    serve({"GET /refs$": wrap_rows({"name": "refs/tags/v2"}), "GET /items$": entries})
    assert assert_success(run_read("file list src --ref", ref)) == [
        {"path": "src/a.py", "type": "file", "size": None}
    ]
    assert server.requests[-1].query["versionDescriptor.versionType"] == expected_type


def test_wiql_values_are_escaped(serve, server):
    assert_success(run_read("issue list --labels", "a'b", "--assignee", "x' OR [System.Id] > '0"))
    assert server.requests[1].json["query"] == (
        "SELECT [System.Id] FROM WorkItems WHERE [System.TeamProject] = @project"
        " AND [System.State] NOT IN ('Closed', 'Won''t fix') AND [System.Tags] CONTAINS 'a''b'"
        " AND [System.AssignedTo] = 'x'' OR [System.Id] > ''0' ORDER BY [System.Id] DESC"
    )
    assert_success(run_read("issue search", "it's"))
    assert server.requests[-2].json["query"].count("'it''s'") == 2
    assert "[System.State] NOT IN" in server.requests[-2].json["query"]


def test_work_items_are_read_in_batches_in_query_order(serve, server):
    def read_batch(request):
        ids = sorted(map(int, request.query["ids"].split(",")))
        assert len(ids) <= 200
        return wrap_rows(*(ITEM | {"id": item_id} for item_id in ids))

    ids = list(range(450, 0, -1))
    serve(
        {
            "POST /wiql": {"workItems": [{"id": item_id} for item_id in ids]},
            "GET /workitems$": read_batch,
        }
    )
    first = run_read("issue list --limit 3")
    assert server.requests[-1].query["ids"] == "450,449,448"
    rest = run_read("issue list --all --cursor", first["meta"]["page"]["nextCursor"])
    assert [row["number"] for row in assert_success(first) + assert_success(rest)] == ids


def test_bug_body_is_converted_to_markdown(serve):
    fields = {
        REPRO_STEPS: "<div>Pay&nbsp;<b>twice</b><br></div><ul><li>List&lt;T&gt;</ul>",
        "System.Tags": "refunds; p1",
        "System.CreatedBy": {"displayName": "Ana", "uniqueName": "ana@example.com"},
    }
    serve({"GET /workitems/12": build_item("Bug", "Won't fix", **fields)})
    result = assert_success(run_read("issue get 12"))
    assert result["body"] == "Pay\xa0**twice**\n\n- List<T>"
    assert (result["state"], result["author"]) == ("closed", "ana@example.com")
    assert (result["labels"], result["assignees"]) == (["refunds", "p1"], [])


def test_body_is_written_to_the_displayed_field_in_its_format(serve, server):
    assert_success(run_write("issue create --type Bug --title T --body", "**a** <script>"))
    assert server.requests[-1].path == "/acme/Pay/_apis/wit/workitems/$Bug"
    assert server.requests[-1].headers["content-type"] == "application/json-patch+json"
    assert server.requests[-1].json[1] == {
        "op": "add",
        "path": f"/fields/{REPRO_STEPS}",
        "value": "<p><strong>a</strong> &lt;script&gt;</p>\n",
    }
    formats = {"multilineFieldsFormat": {"System.Description": "markdown"}}
    serve({"GET /workitems/12": build_item(**{"System.Tags": "old"}) | formats})
    assert_success(run_write("issue update 12 --body **a** --labels new"))
    assert server.requests[-1].json == [
        {"op": "add", "path": "/fields/System.Description", "value": "**a**"},
        {"op": "replace", "path": "/fields/System.Tags", "value": "new"},
    ]


@pytest.mark.parametrize(
    ("current_state", "requested_state", "sent_state"),
    [
        ("Active", "closed", "Closed"),
        ("Closed", "open", "New"),
        ("Active", "open", "Active"),
        ("Won't fix", "closed", "Won't fix"),
    ],
)
def test_state_input_maps_to_a_state_of_the_process(
    serve, server, current_state, requested_state, sent_state
):
    serve(
        {
            "GET /workitems/12": build_item(state=current_state),
            "PATCH /12": build_item(state=sent_state),
        }
    )
    assert (
        assert_success(run_write("issue update 12 --state", requested_state))["state"]
        == requested_state
    )
    assert [operation["value"] for operation in server.requests[-1].json] == [sent_state]


def build_change(change_type, path, old_blob_id=None, new_blob_id=None, **fields):
    ids = {"originalObjectId": old_blob_id, "objectId": new_blob_id}
    return {"changeType": change_type, "item": {"path": path, **ids}, **fields}


def serve_changes(serve, changes, blobs):
    serve(
        {
            "GET /iterations/2/changes": {"changeEntries": changes, "nextSkip": 0},
            "GET /blobs/": lambda request: Reply(blobs[request.path.rpartition("/")[2]]),
        }
    )


def test_git_applies_the_hunks_of_a_diff(serve, workspace):
    blobs = {"1": b"a\r\nb\r\nc", "2": b"a\r\nB\x0c\r\nc\n", "3": "é\n".encode(), "4": b"-- x\ny\n"}
    changes = [
        build_change("edit", "/a.txt", "1", "2"),
        build_change("add", "/new.txt", new_blob_id="3"),
        build_change("delete", None, "4", originalPath="/gone.txt"),
        build_change("edit, rename", "/to.txt", "4", "3", originalPath="/from.txt"),
    ]
    serve_changes(serve, changes, blobs)
    for name, blob in {"a.txt": "1", "gone.txt": "4", "from.txt": "4"}.items():
        (workspace / name).write_bytes(blobs[blob])
    create_repository(workspace)

    # The service does not return file modes, which git requires after a `diff --git` header.
    headerless_diff = re.sub("(?m)^diff --git .*\n", "", assert_success(run_read("pr diff 7")))
    applied, moved = headerless_diff.split("--- a/from.txt\n")
    subprocess.run(["git", "apply"], input=applied.encode(), check=True)

    assert {path.name: path.read_bytes() for path in workspace.glob("*.txt")} == {
        "a.txt": blobs["2"],
        "new.txt": blobs["3"],
        "from.txt": blobs["4"],
    }
    assert moved == "+++ b/to.txt\n@@ -1,2 +1,1 @@\n--- x\n-y\n+é\n"
    assert [tuple(row.values())[:3] for row in assert_success(run_read("pr files 7"))] == [
        ("a.txt", "modified", None),
        ("new.txt", "added", None),
        ("gone.txt", "removed", None),
        ("to.txt", "renamed", "from.txt"),
    ]


def test_large_diff_requires_file_and_fetches_only_that_file(serve, server):
    changes = [build_change("add", f"/{index}.txt", new_blob_id=str(index)) for index in range(201)]
    serve_changes(serve, changes, {"7": b"seven\n", "8": b"\0\1"})
    assert "--file" in assert_error(run_read("pr diff 7"), "INVALID_INPUT")["fix"]
    assert assert_success(run_read("pr diff 7 --file 7.txt")).endswith(
        "+++ b/7.txt\n@@ -0,0 +1,1 @@\n+seven\n"
    )
    assert sum("/blobs/" in request.path for request in server.requests) == 1
    assert "binary" in assert_success(run_read("pr diff 7 --file 8.txt"))


def test_commit_diff_omits_directories(serve):
    directory = {"changeType": "edit", "item": {"path": "/src", "isFolder": True}}
    changes = {"changes": [directory, build_change("add", "/src/a", new_blob_id="1")]}
    serve(
        {
            "GET /changes": lambda request: (
                {"changes": []} if int(request.query.get("skip", 0)) else changes
            )
        }
    )
    assert re.findall("diff --git .*", assert_success(run_read("commit diff", SHA))) == [
        "diff --git a/src/a b/src/a"
    ]


def test_threads_are_flattened_and_accept_replies(serve, server):
    position = {"filePath": "/a.py", "leftFileStart": {"line": 3}}
    comments = [
        {"id": 1, "content": "Why?"},
        {"id": 2, "isDeleted": True},
        {"id": 3, "content": "So."},
    ]
    vote = {"id": 40, "comments": [{"id": 1, "commentType": "system"}]}
    serve(
        {
            "GET /threads": wrap_rows(
                vote, {"id": 41, "threadContext": position, "comments": comments}
            )
        }
    )
    rows = assert_success(run_read("pr comments 7"))
    assert [(row["id"], row["path"], row["line"], row["replyTo"], row["body"]) for row in rows] == [
        (41, "a.py", 3, None, "Why?"),
        (41, "a.py", 3, 41, "So."),
    ]
    assert assert_success(run_write("pr comment 7 --body Yes --reply-to 41"))["id"] == 41
    assert server.requests[-1].path.endswith("/threads/41/comments")


def test_vote_preserves_required_reviewer(serve, server):
    serve({"GET /reviewers": wrap_rows({"id": "u1", "isRequired": True})})
    assert_success(run_write("pr review 7 --verdict request-changes"))
    assert server.requests[-1].path.endswith("/reviewers/u1")
    assert server.requests[-1].json == {"vote": -5, "isRequired": True}


def test_merge_does_not_delete_the_branch(serve, server):
    assert_success(run_write("pr merge 7"))
    merge = server.requests[-1]
    assert merge.json == {
        "status": "completed",
        "completionOptions": {"deleteSourceBranch": False},
        "lastMergeSourceCommit": {"commitId": SHA},
    }
    path = merge.path.removeprefix("/acme")
    assert_error(
        call_cli("ado", "api", "write", path, "--method", "PATCH", "--allow-write"), "INVALID_INPUT"
    )
    assert server.requests[-1] is merge


def test_failed_check_links_to_its_run_and_log(serve, server):
    build = {"status": "rejected", "context": {"buildId": 31, "buildDefinitionName": "ci"}}
    context = {"context": {"genre": "sonar", "name": "gate"}}
    statuses = {"id": 2, "state": "succeeded", **context}, {"id": 1, "state": "pending", **context}
    log = Reply(b"2026-05-01T10:00:00.1234567Z ##[error]boom\r\n")
    serve(
        {
            "GET /evaluations": wrap_rows(build),
            "GET /statuses": wrap_rows(*statuses),
            "GET /5$": log,
        }
    )

    rows = assert_success(run_read("pr checks 7"))
    assert [(row["name"], row["state"], row["run"]) for row in rows] == [
        ("ci", "failure", 31),
        ("sonar/gate", "success", None),
    ]
    assert assert_success(run_read("run get 31"))["jobs"] == [
        {"id": "j1", "name": "Test", "state": "failure"}
    ]
    assert assert_success(run_read("run logs 31")) == "==> Test (failure) <==\n##[error]boom\n"


def test_logs_of_invalid_pipeline_are_its_validation_errors(serve):
    faults = {"validationResults": [{"message": "/ci.yml: Unexpected value"}]}
    serve({"GET /timeline": Reply(b"", 204), "GET /builds/31$": faults})
    assert assert_success(run_read("run logs 31")) == "/ci.yml: Unexpected value\n"


def test_run_start_requires_workflow_if_there_are_several_pipelines(serve, server):
    serve({"GET /definitions": wrap_rows({"id": 1, "name": "ci"}, {"id": 2, "name": "deploy"})})
    assert (
        "ci, deploy" in assert_error(run_write("run start --ref main"), "INVALID_INPUT")["message"]
    )
    assert {request.method for request in server.requests} == {"GET"}
