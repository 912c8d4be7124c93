"""toil-gen rejects invalid documents and area names quickly, and keeps the existing output."""

import gzip

import pytest

import toil_generator
from tests.support.loopback import Reply
from toil.registry import loader
from toil_generator.documents.yaml_parser import MAX_DOCUMENT_BYTES

ALIAS_BOMB = "a0: &a0 [x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30)
)
INVALID_DOCUMENTS = {
    "aliases": ("api.yaml", ALIAS_BOMB, "once its aliases are expanded"),
    "recursive alias": ("api.yaml", "a: &a [*a]", "is inside its own anchor"),
    "deep YAML": ("api.yaml", "a: " + "[" * 300 + "]" * 300, "Nested more than 200 deep"),
    "deep JSON": ("api.json", '{"a":' * 100_000, "Nested too deeply"),
    "truncated JSON": ("api.json", '{\n"openapi": "3', "api.json:2: Not valid JSON"),
    "invalid YAML": ("api.yaml", "a: 1\n b: 2", "api.yaml:2: Not valid YAML"),
    "truncated gzip": ("api.gz", gzip.compress(b"{}" * 99)[:-9], "Cannot be read"),
    "empty": ("api.yaml", "\n", "Is empty"),
    "trailing comma": ("api.json", '{"tags": [1,\n]}', "comma before"),
    "JSON comment": (
        "api.json",
        "{\n// Boats\n}",
        "api.json:2: Not valid JSON: Remove the comment",
    ),
    "HTML page": ("api.json", "<html>Sign in</html>", "Not an OpenAPI document"),
    "no paths": ("api.json", '{"openapi": "3.0.0", "paths": []}', "Has no operations"),
    "Latin-1": ("api.json", '{"é": 1}'.encode("latin-1"), "Save it as UTF-8"),
}


@pytest.mark.parametrize("case", INVALID_DOCUMENTS)
def test_invalid_document_is_rejected(generator_project, case):
    name, content, expected = INVALID_DOCUMENTS[case]
    before = generator_project.build_sample_area().read_output()
    assert expected in generator_project.assert_failure(
        "update", "--document", generator_project.write_file(content, name)
    )
    assert expected in generator_project.assert_failure(
        "add", "other", generator_project.directory / name
    )
    assert generator_project.read_output() == before
    assert not (generator_project.root / "specs" / "other").exists()


@pytest.mark.parametrize("is_compressed", [False, True])
def test_oversized_document_is_rejected(generator_project, is_compressed):
    path = generator_project.write_file(gzip.compress(bytes(2**20)) * 129 if is_compressed else b"")
    if not is_compressed:
        with path.open("wb") as file:
            file.truncate(MAX_DOCUMENT_BYTES + 1)
    assert "Larger than 128 MiB" in generator_project.assert_failure("add", "harbour", path)


def test_exponentially_nested_schemas_are_accepted(generator_project):
    def build_schema(depth):
        child = {"$ref": f"#/components/schemas/S{depth + 1}"}
        composite = {"allOf": [child, {"oneOf": [child, {"type": "array", "items": child}]}]}
        return {"allOf": [child, child], "properties": {"a": composite, "b": composite}}

    schemas = {f"S{depth}": build_schema(depth) for depth in range(60)} | {
        "S60": {"type": "object"}
    }
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/S0"}}}
    paths = {"/boats": {"post": {"requestBody": {"content": content}}}}
    inputs = generator_project.add_area(paths, schemas=schemas)["boat create"]["inputs"]
    assert [spec["name"] for spec in inputs] == ["a", "b"]


@pytest.mark.parametrize(
    ("type_name", "second_part"),
    [
        ("boolean", {"type": "integer", "enum": [-2]}),
        ("string", {"enum": [3]}),
        ("integer", {"enum": ["a"]}),
        ("integer", {"enum": [1.5]}),
        ("object", {"enum": ["a"]}),
    ],
)
def test_contradictory_all_of_has_the_first_type(generator_project, type_name, second_part):
    field_schema = {"allOf": [{"type": type_name}, second_part]}
    schema = {"properties": {"state": field_schema}, "required": ["state"]}
    content = {"application/json": {"schema": schema}}
    paths = {"/boats": {"post": {"requestBody": {"content": content}}}}
    [state_input] = generator_project.add_area(paths)["boat create"]["inputs"]
    assert state_input["schema"] == {"type": type_name}


@pytest.mark.parametrize("name", ["version", "shipped", "Harbour", "../up"])
def test_reserved_or_unsafe_area_name_is_rejected(
    generator_project, harbour_document, monkeypatch, name
):
    monkeypatch.setattr(loader, "list_bundled_area_names", lambda: ["shipped"])
    assert f"`{name}`" in generator_project.assert_failure("add", name, harbour_document)
    assert not generator_project.root.exists()


def test_add_does_not_overwrite_an_existing_overlay(generator_project, harbour_document):
    before = (generator_project.build_sample_area().specs / "overlay.yaml").read_bytes()
    assert "toil-gen update harbour" in generator_project.assert_failure(
        "add", "harbour", harbour_document
    )
    assert (generator_project.specs / "overlay.yaml").read_bytes() == before


def test_url_with_password_is_rejected_without_printing_it(generator_project, server):
    output = generator_project.assert_failure(
        "add", "harbour", server.url.replace("//", "//ana:hunter2@")
    )
    assert "cannot contain a password" in output
    assert ("hunter2" in output, server.requests) == (False, [])


def test_build_reports_an_unknown_area_and_a_corrupt_record(generator_project):
    assert "Did you mean harbour?" in generator_project.build_sample_area().assert_failure(
        "build", "harbor"
    )
    generator_project.edit_spec('"operations"', "<<<<<<<", "api.api.json")
    assert "Run `toil-gen update`" in generator_project.assert_failure("build")
    generator_project.assert_success("update")


def test_missing_dependency_error_names_the_gen_extra(monkeypatch):
    monkeypatch.setattr(toil_generator, "find_spec", lambda name: None)
    with pytest.raises(SystemExit, match=r"\[gen\]"):
        toil_generator.main()


def test_document_url_with_stacked_compression_is_rejected_at_the_limit(
    generator_project, server, monkeypatch
):
    monkeypatch.setattr("toil_generator.documents.loader.MAX_DOCUMENT_BYTES", 1 << 20)
    bomb = gzip.compress(gzip.compress(b" " * (8 << 20)))
    server.response = Reply(bomb, 200, {"Content-Encoding": "gzip, gzip"})
    assert "Larger than" in generator_project.assert_failure(
        "add", "other", f"{server.url}/api.json"
    )
