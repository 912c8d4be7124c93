"""`toil-gen sdk` writes a package that sends the documented requests and parses real responses."""

import re
import subprocess
import sys

import pytest

from tests.support.examples import ROOT
from tests.support.loopback import Reply
from tests.support.sdk import run_sdk_program

STRING = {"type": "string"}
STRINGS = {"type": "array", "items": STRING}
SETUP = """
import asyncio, io, json
from harbour_sdk import AuthenticatedClient, errors, models
from harbour_sdk.types import File
client = AuthenticatedClient(base_url=sys.argv[1], token="secret")
"""


def build_object(required=(), **properties):
    return {"type": "object", "required": list(required), "properties": properties}


def build_content(schema, media_type="application/json"):
    return {"content": {media_type: {"schema": schema}}}


def build_reference(name):
    return {"$ref": f"#/components/schemas/{name}"}


def build_operation(operation_id, response=None, **keys):
    responses = {"200": response or build_content({})}
    return {"operationId": operation_id, "responses": responses, **keys}


@pytest.fixture
def run_program(generator_project, server):
    """Return a function that generates the area's SDK, and runs a program that uses it."""

    def run_code(code):
        output_directory = generator_project.directory / "sdk"
        generator_project.assert_success("sdk", "harbour", "--output", output_directory)
        return run_sdk_program(SETUP + code, [output_directory], server.url)

    return run_code


def test_documented_example_runs_and_type_checks(generator_project, server, harbour_document):
    generator_project.assert_success("add", "harbour", harbour_document)
    output_directory = generator_project.directory / "sdk"
    generator_project.assert_success("sdk", "harbour", "--output", output_directory)
    page = (ROOT / "docs" / "sdk.md").read_text(encoding="utf-8")
    (code,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    code = code.replace("https://harbour.example", server.url)
    server.queue_responses({"items": [{"name": "1"}]}, {"id": "b3", "name": "Tern"})

    # The example prints each listed boat's name, and the name is valid JSON.
    token_setup = "import os; os.environ['HARBOUR_TOKEN'] = 'secret'\n"
    assert run_sdk_program(token_setup + code, [output_directory]) == 1

    assert [request.method for request in server.requests] == ["GET", "POST"]
    assert server.requests[0].target.endswith("/boats?state=moored")
    assert server.requests[1].json == {"name": "Tern"}
    (output_directory / "example.py").write_text(code.replace('"moored"', '"sunk"'))
    process = subprocess.run(
        [sys.executable, "-m", "mypy", "--follow-imports=silent", "example.py"],
        cwd=output_directory,
        capture_output=True,
        text=True,
    )
    (error,) = [line for line in process.stdout.splitlines() if ": error:" in line]
    assert "sunk" in error


def test_requests_follow_the_document_and_the_overlay(generator_project, server, run_program):
    parameters = [
        {"in": "path", "name": "file.path", "schema": STRING, "x-multi-segment": True},
        {"in": "query", "name": "ids", "schema": STRINGS, "explode": False},
        {"in": "query", "name": "client", "schema": {"type": "boolean"}},
        {"in": "header", "name": "X-Tags", "schema": STRINGS},
    ]
    upload = build_object(file=STRING | {"format": "binary"}, public={"type": "boolean"})
    patch = build_content(build_object(name=STRING), "application/merge-patch+json")
    generator_project.add_area(
        {
            "/files/{file.path}": {
                "get": build_operation(
                    "getFile", build_content(STRING, "text/plain"), parameters=parameters
                ),
                "patch": build_operation("updateFile", requestBody=patch),
            },
            "/files": {
                "post": build_operation(
                    "uploadFile", requestBody=build_content(upload, "multipart/form-data")
                )
            },
        },
        securitySchemes={"key": {"type": "apiKey", "in": "query", "name": "key"}},
    )
    generator_project.edit_spec("commands:", "headers: {X-Version: '2'}\ncommands:")
    generator_project.assert_success("build")
    server.queue_responses(b"text", Reply(b"", 204), {"id": 1})

    results = run_program("""
from harbour_sdk.api.file import get_file, update_file, upload_file
results = [
    get_file.sync("a b/c", client=client, ids=["1", "2"], client_value=True, x_tags=["x", "y"]),
    update_file.sync("a/b", client=client, body=models.UpdateFileBody(name="n")),
    asyncio.run(upload_file.asyncio(
        client=client, body=models.UploadFileBody(File(io.BytesIO(b"+++"), "a.txt"), public=True)
    )),
]
try:
    get_file.sync("../admin", client=client)
except ValueError as error:
    results.append(str(error))
print(json.dumps([*results, "secret" in repr(client)]))
""")

    assert results == ["text", None, {"id": 1}, "'../admin' has a . or .. segment.", False]
    read, update, upload = server.requests
    assert read.target == "/files/a%20b/c?key=secret&client=true&ids=1,2"
    assert (read.headers["x-tags"], read.headers["x-version"]) == ("x,y", "2")
    assert (update.method, update.path, update.json) == ("PATCH", "/files/a%2Fb", {"name": "n"})
    assert update.headers["content-type"] == "application/merge-patch+json"
    assert b'filename="a.txt"\r\nContent-Type: text/plain\r\n\r\n+++\r\n' in upload.body
    assert b'name="public"\r\n\r\ntrue\r\n' in upload.body


def test_responses_are_parsed_without_loss(generator_project, server, run_program):
    names = ["+1", "-1", "d", "cls", "toDict", "a_b", "aB", "名", 'a"b', "tagsItem"]
    tags = {"type": "array", "items": build_object(name=STRING)}
    vehicle = build_object(["kind", "id"], kind=STRING, id=STRING, tags=tags)
    vehicle["properties"] |= dict.fromkeys(names, STRING) | {"state": {"enum": ["new"]}}
    schemas = {
        "Vehicle": vehicle | {"discriminator": {"propertyName": "kind"}},
        "Bike": {"allOf": [build_reference("Vehicle"), build_object(gears={"type": "integer"})]},
        "Client": {"allOf": [build_reference("Vehicle"), build_object(doors=STRING)]},
    }
    response = build_content({"type": "array", "items": build_reference("Vehicle")})
    generator_project.add_area(
        {"/vehicles": {"get": build_operation("listVehicles", response)}}, schemas=schemas
    )
    server.response = rows = [
        {"kind": "Client", "tags": [{"name": "t"}], **{name: name for name in names}},
        {"kind": "Bike", "gears": 3, "tags": None, "state": "undocumented", "extra": [1]},
        {"kind": "Sled"},
    ]

    class_names, parsed_rows, gears = run_program("""
from harbour_sdk.api.vehicle import list_vehicles
rows = list_vehicles.sync(client=client)
dicts = [row if isinstance(row, dict) else row.to_dict() for row in rows]
print(json.dumps([[type(row).__name__ for row in rows], dicts, rows[1].gears]))
""")

    assert (class_names, parsed_rows, gears) == (["Client2", "Bike", "dict"], rows, 3)


def test_errors_raise_and_redirects_do_not_leak_the_token(generator_project, server, run_program):
    generator_project.add_area(
        {"/logs": {"get": build_operation("getLogs", build_content({}, "application/zip"))}},
        securitySchemes={"key": {"type": "apiKey", "in": "header", "name": "X-Key"}},
    )
    redirect = Reply(b"", 302, {"Location": server.url.replace("127.0.0.1", "localhost") + "/zip"})
    server.queue_responses(Reply(b"", 404), redirect, b"sync", redirect, b"async")

    results = run_program("""
from harbour_sdk.api.log import get_logs
try:
    get_logs.sync(client=client)
except errors.UnexpectedStatus as error:
    status = error.status_code
files = [get_logs.sync(client=client), asyncio.run(get_logs.asyncio(client=client))]
print(json.dumps([status, *(file.payload.read().decode() for file in files)]))
""")

    assert results == [404, "sync", "async"]
    tokens = [request.headers.get("x-key") for request in server.requests]
    assert tokens == ["secret", "secret", None, "secret", None]


def test_token_parameters_and_operation_servers_apply(generator_project, server, run_program):
    upload_url = server.url.replace("127.0.0.1", "localhost") + "/upload"
    token = STRING | {"description": "Authentication token."}
    form = build_content(build_object(["token"], token=token), "application/x-www-form-urlencoded")
    operation = build_operation("createFile", requestBody=form, servers=[{"url": upload_url}])
    parameters = [{"in": "query", "name": "token", "required": True, "schema": token}]
    document = generator_project.build_document(
        {"/files": {"post": operation, "get": build_operation("listFiles", parameters=parameters)}}
    )
    path = generator_project.write_file(document | {"servers": [{"url": server.url}]})
    generator_project.assert_success("add", "harbour", path)
    server.response = {}

    message = run_program("""
from harbour_sdk.api.file import create_file, list_files
list_files.sync(client=client)
body = models.CreateFileBody()
create_file.sync(client=client.with_headers({"X-Gateway": "g"}), body=body)
staging = AuthenticatedClient(base_url=sys.argv[1].replace("http", "https"), token="t")
try:
    create_file.sync(client=staging, body=body)
except ValueError as error:
    print(json.dumps(str(error)))
""")

    list_request, request = server.requests
    assert list_request.target == "/files?token=secret"
    assert (request.path, request.body) == ("/upload/files", b"token=secret")
    assert "x-gateway" not in request.headers
    assert f"is on {upload_url}" in message


def test_existing_output_is_unchanged_and_a_failure_writes_nothing(generator_project, monkeypatch):
    generator_project.build_sample_area()
    notes = generator_project.write_file("notes", "output/full/notes.txt")
    empty_directory = generator_project.directory / "output" / "empty"
    empty_directory.mkdir()
    arguments = ["sdk", "harbour", "--output"]

    assert "is not empty" in generator_project.assert_failure(*arguments, notes.parent)
    assert "not '1\"'" in generator_project.assert_failure(
        *arguments, empty_directory, "--package-version", '1"'
    )
    with monkeypatch.context() as patch:
        # An operation that openapi-python-client rejects must not be omitted silently.
        patch.setattr(
            "toil_generator.sdk.document._convert_body",
            lambda *_: {"content": {"image/png": {"schema": {}}}},
        )
        assert "cannot generate" in generator_project.assert_failure(*arguments, empty_directory)

    remaining_names = sorted(path.name for path in empty_directory.parent.rglob("*"))
    assert remaining_names == ["empty", "full", "notes.txt"]
    generator_project.assert_success(*arguments, empty_directory)
    assert (empty_directory / "harbour_sdk" / "py.typed").is_file()
