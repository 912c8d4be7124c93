"""Update reports for two versions of a vendor's document, checked by an independent parser."""

import gzip
import json
import random
import re
from collections import defaultdict
from typing import NamedTuple

import pytest
import yaml

from tests.support.requirements import get_vendor_document

pytestmark = pytest.mark.real

METHODS = ("get", "head", "options", "post", "patch", "put", "delete")
DOCUMENT_PAIRS = [
    ("jira-cloud-v3-old.json.gz", "jira-cloud-v3.json.gz"),
    ("github-old.json.gz", "github.json.gz"),
    ("figma-old.yaml.gz", "figma.yaml.gz"),
    ("jira-dc-10.json.gz", "jira-dc.json.gz"),
]
# The values of these keys are sets: their order has no meaning.
UNORDERED_KEYS = ("parameters", "enum", "required", "tags", "oneOf", "anyOf")
MAX_RESPONSE_DEPTH = 3
REMOVED_KEYWORD_PATTERN = re.compile(
    r"the typed function `harbour\.(?P<module>\w+)\.(?P<name>\w+)`: (?P<text>`query.+` was removed)"
)
DESCRIPTION_KEYS = ("description", "summary", "title")


def load_vendor_document(name):
    text = gzip.decompress(get_vendor_document(name).read_bytes())
    return json.loads(text) if ".json" in name else yaml.load(text, yaml.CSafeLoader)


class OperationInput(NamedTuple):
    is_required: bool
    enum: set


class ReferenceParser:
    """Reads an OpenAPI document without using any of the generator's code."""

    def __init__(self, name):
        self.document = load_vendor_document(name)
        self.operations = {
            f"{method.upper()} {path}": path_item[method]
            | {"path_item_parameters": path_item.get("parameters", [])}
            for path, path_item in self.document["paths"].items()
            for method in METHODS
            if method in path_item
        }

    def resolve_ref(self, node):
        while "$ref" in node:
            keys = node["$ref"].split("/")[1:]
            node = self.document
            for key in keys:
                node = node[key]
        return node

    def get_inputs(self, operation_key):
        """Return the query and JSON body inputs by name, or None if the body is a composition."""
        operation = self.operations[operation_key]
        inputs = {}
        parameters = operation["path_item_parameters"] + operation.get("parameters", [])
        for parameter in map(self.resolve_ref, parameters):
            if parameter["in"] == "query":
                inputs[f"query.{parameter['name']}"] = OperationInput(
                    parameter.get("required", False), self.get_enum(parameter["schema"])
                )
        body = self.resolve_ref(operation.get("requestBody", {}))
        json_content = body.get("content", {}).get("application/json", {})
        schema = self.resolve_ref(json_content.get("schema", {}))
        if schema.keys() & {"allOf", "oneOf", "anyOf"}:
            return None
        for name, property_schema in schema.get("properties", {}).items():
            if not self.resolve_ref(property_schema).get("readOnly"):
                is_required = body.get("required", True) and name in schema.get("required", [])
                inputs[f"body.{name}"] = OperationInput(is_required, self.get_enum(property_schema))
        return inputs

    def get_response_types(self, operation_key):
        """Return the declared type of each value in the JSON response, by path."""
        responses = self.operations[operation_key].get("responses", {})
        status = min((str(status) for status in responses if str(status)[0] == "2"), default=None)
        content = self.resolve_ref(responses.get(status, {})).get("content", {})
        schema = content.get("application/json", {}).get("schema", {})
        return dict(self.iter_types(schema, "response", MAX_RESPONSE_DEPTH))

    def iter_types(self, schema, path, remaining_depth):
        schema = self.resolve_ref(schema)
        is_composition = bool(schema.keys() & {"allOf", "oneOf", "anyOf"})
        yield path, None if is_composition else schema.get("type")
        if remaining_depth and not is_composition:
            children = {f".{name}": child for name, child in schema.get("properties", {}).items()}
            children |= {"[]": schema["items"]} if "items" in schema else {}
            for step, child in children.items():
                yield from self.iter_types(child, path + step, remaining_depth - 1)

    def get_enum(self, schema):
        schema = self.resolve_ref(schema)
        return set(self.resolve_ref(schema.get("items", schema)).get("enum", [])) - {None}


def find_code_spans(text):
    return re.findall(r"`([^`]+)`", text)


def normalize_input_name(name):
    """Strip prefixes and punctuation, so that `--page-size` equals `query.pageSize`."""
    return re.sub(r"^(--|query\.|body\.)(query-|body-)?|[^a-z0-9]", "", name.lower())


def find_input_names(pattern, text):
    """Return the names that `pattern` captures in `text`, except nested and header inputs."""
    return {
        normalize_input_name(name)
        for name in re.findall(pattern, text)
        if not re.search(r"^--.*\.|\..*\.|^header", name)
    }


def assert_input_changes_reported(operation_key, before, after, breaking_text, additions_text):
    """Assert that the report's texts list the differences between inputs `before` and `after`."""
    removed = set(map(normalize_input_name, before.keys() - after.keys()))
    assert find_input_names(r"`([^`]+)` was removed", breaking_text) == removed, operation_key

    previously_required = {name for name, spec in before.items() if spec.is_required}
    newly_required = {
        normalize_input_name(name)
        for name, spec in after.items()
        if spec.is_required and name not in previously_required
    }
    reported_required = find_input_names(r"now requires `([^`]+)`", breaking_text)
    reported_required |= find_input_names(r"`([^`]+)` is now required", breaking_text)
    assert reported_required == newly_required, operation_key

    narrowed = {
        normalize_input_name(name)
        for name in before.keys() & after.keys()
        if after[name].enum and (before[name].enum - after[name].enum or not before[name].enum)
    }
    narrowed_pattern = r"`([^`]+)` (?:no longer accepts|now accepts only)"
    assert find_input_names(narrowed_pattern, breaking_text) == narrowed, operation_key

    optional = {name for name in after.keys() - before.keys() if not after[name].is_required}
    listed = {
        span for span in find_code_spans(additions_text) if span.startswith(("query.", "body."))
    }
    assert listed == optional, operation_key


def assert_response_changes_reported(operation_key, before, after, breaking_text):
    """Assert that `breaking_text` agrees with the response types `before` and `after`."""
    removed = {
        path
        for path in before.keys() - after.keys()
        if after.get(path.rpartition(".")[0]) == "object" and not path.endswith("[]")
    }
    reported = set(re.findall(r"`([^`]+)` was removed", breaking_text))
    assert reported & before.keys() <= before.keys() - after.keys(), operation_key
    # A schema that occurs at several paths of a response is reported at only one of them.
    reported_names = {path.rpartition(".")[2] for path in reported}
    assert {path.rpartition(".")[2] for path in removed} <= reported_names, operation_key
    for path in before.keys() & after.keys():
        types = before[path], after[path]
        if all(isinstance(name, str) for name in types) and types[0] not in (types[1], "number"):
            assert f"is now {types[1]}, and was {types[0]}" in breaking_text, (operation_key, path)


@pytest.mark.parametrize(("old_name", "new_name"), DOCUMENT_PAIRS)
def test_report_matches_reference_parser(generator_project, monkeypatch, old_name, new_name):
    old, new = ReferenceParser(old_name), ReferenceParser(new_name)
    generator_project.assert_success("add", "harbour", get_vendor_document(old_name))
    monkeypatch.chdir(generator_project.root)
    operation_by_command = {
        entry["name"]: entry["operations"][0]
        for entry in generator_project.read_commands().values()
    }
    operation_by_function = {
        entry["routes"][0]["step"]["function"]: entry["operations"][0]
        for entry in generator_project.read_commands().values()
    }
    # A paginated command returns only the rows of a response.
    paged_keys = {
        entry["operations"][0]
        for entry in generator_project.read_commands().values()
        if entry.get("returns") == "rows"
    }
    removed_keys = old.operations.keys() - new.operations.keys()
    common_keys = old.operations.keys() - removed_keys
    report = generator_project.run_report(
        *("update", "--document", get_vendor_document(new_name), "--format", "json"),
        status=1 if removed_keys else 0,
    )
    changes = json.loads(report)["changes"]

    def list_code_spans(kind):
        return [find_code_spans(change["message"]) for change in changes if change["kind"] == kind]

    def index_by_operation(severity, kind):
        text_by_operation = defaultdict(str)
        for change in changes:
            if (change["severity"], change["kind"]) == (severity, kind):
                for name in change["commands"]:
                    text_by_operation[operation_by_command[name]] += change["message"] + "; "
        return text_by_operation

    renamed_or_moved = list_code_spans("operation-moved")
    moved = {spans[0]: spans[2] for spans in renamed_or_moved if len(spans) == 4}
    renamed = {spans[0]: spans[2] for spans in renamed_or_moved if len(spans) == 3}
    removed = {spans[0] for spans in list_code_spans("operation-removed")}
    added = {spans[0] for spans in list_code_spans("operation-added")}
    assert removed | moved.keys() == removed_keys
    assert added | set(moved.values()) == new.operations.keys() - common_keys
    assert renamed == {
        key: new.operations[key].get("operationId")
        for key in common_keys
        if new.operations[key].get("operationId") != old.operations[key].get("operationId")
    }
    assert index_by_operation("warning", "deprecated").keys() - removed_keys == {
        key
        for key in common_keys
        if new.operations[key].get("deprecated") and not old.operations[key].get("deprecated")
    }

    assert removed_keys <= index_by_operation("breaking", "command").keys()
    breaking = index_by_operation("breaking", "request")
    # A parameter without a flag, such as an unused paging one, is still a function's keyword.
    for change in changes:
        if match := REMOVED_KEYWORD_PATTERN.fullmatch(change["message"]):
            breaking[operation_by_function[f"{match['module']}:{match['name']}"]] += match["text"]
    additions = index_by_operation("info", "request")
    for key in common_keys:
        before, after = old.get_inputs(key), new.get_inputs(key)
        if before is not None and after is not None:
            assert_input_changes_reported(
                key, before, after, breaking.get(key, ""), additions.get(key, "")
            )

    response_texts = index_by_operation("breaking", "response")
    for key in common_keys & set(operation_by_command.values()) - paged_keys:
        before, after = old.get_response_types(key), new.get_response_types(key)
        assert_response_changes_reported(key, before, after, response_texts[key])

    # Drafting takes most of the time, so the same area also tests --redraft.
    generator_project.run_report("update", "--redraft", "--document", get_vendor_document(new_name))
    redrafted = {
        entry["name"]: entry["operations"][0]
        for entry in generator_project.read_commands().values()
    }
    assert sorted(redrafted.values()) == sorted(new.operations)
    for name, key in operation_by_command.items():
        if key in common_keys or key in moved:
            assert redrafted[name] == moved.get(key, key)


def shuffle_and_reword(value, rng, parent_key=""):
    """Return an equivalent of `value` with shuffled keys and sets, and different descriptions."""
    if isinstance(value, dict):
        keys = rng.sample(list(value), len(value))
        return {str(key): shuffle_and_reword(value[key], rng, key) for key in keys}
    if isinstance(value, list):
        items = [shuffle_and_reword(item, rng) for item in value]
        return rng.sample(items, len(items)) if parent_key in UNORDERED_KEYS else items
    if parent_key in DESCRIPTION_KEYS and isinstance(value, str):
        return f"Reworded. {value}"
    return value


@pytest.mark.parametrize("name", ["jira-cloud-v3.json.gz", "figma.yaml.gz"])
def test_reordered_and_reworded_document_generates_identical_output(generator_project, name):
    generator_project.assert_success("add", "harbour", get_vendor_document(name))
    generator_project.edit_spec("area: harbour\n", "area: harbour\nprose: false\n")
    generator_project.assert_success("update")
    original_output = generator_project.read_output()
    document = shuffle_and_reword(load_vendor_document(name), random.Random(1))
    document_path = generator_project.write_file(json.dumps(document, default=str))
    assert "No change" in generator_project.run_report("update", "--document", document_path)
    assert generator_project.read_output() == original_output
