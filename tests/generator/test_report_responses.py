"""The change report for edits to a response."""

import pytest

from tests.generator.change_reports import (
    INTEGER,
    STRING,
    build_array,
    build_document,
    build_object,
    build_reference,
    list_changes,
    split_breaking_messages,
)

NULLABLE_STRING = {"type": ["string", "null"]}
CAT = build_object(["kind"], kind={"const": "cat"}, lives=INTEGER)
DOG = build_object(["kind", "lives"], kind={"const": "dog"}, lives=STRING)


def compare_responses(old, new, **command):
    changes = list_changes(build_document(response=old), build_document(response=new), **command)
    return split_breaking_messages(changes)


def build_nested_schema(schema):
    return build_object(crew=build_array(build_object(value=schema)))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (INTEGER, STRING, "` is now string, and was integer"),
        (INTEGER, {"type": "number"}, "` is now number, and was integer"),
        (INTEGER, {"type": ["integer", "string"]}, "` is now integer or string, and was integer"),
        (INTEGER, {}, "` is now anything, and was integer"),
        (STRING, NULLABLE_STRING, "` is now nullable"),
        (STRING, STRING | {"nullable": True}, "` is now nullable"),
        (STRING, {"anyOf": [STRING, {"type": "null"}]}, "` is now nullable"),
        (STRING, STRING | {"writeOnly": True}, "` was removed"),
        (build_object(id=STRING), build_object(), ".id` was removed"),
        (build_object(["id"], id=STRING), build_object(id=STRING), ".id` is now optional"),
        (
            {"additionalProperties": INTEGER},
            {"additionalProperties": STRING},
            ".*` is now string, and was integer",
        ),
        (
            STRING | {"format": "date"},
            STRING | {"format": "uuid"},
            "` now has the format `uuid`, and had `date`",
        ),
        (
            {"oneOf": [CAT, DOG]},
            {"oneOf": [DOG, build_object(["kind"], kind={"const": "cat"})]},
            ".lives` was removed",
        ),
        (
            {"oneOf": [CAT, DOG], "discriminator": {"propertyName": "kind"}},
            {"oneOf": [CAT, DOG], "discriminator": {"propertyName": "lives"}},
            "` now has the discriminator `lives`, and had `kind`",
        ),
    ],
)
def test_nested_change_is_breaking_for_command_and_function(old, new, expected):
    messages = [f"`response.crew[].value{expected}"]
    assert compare_responses(build_nested_schema(old), build_nested_schema(new)) == (
        messages,
        messages,
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (build_object(id=STRING), build_object(["name"], id=STRING, name=STRING)),
        (build_object(id=STRING), build_object(["id"], id=STRING)),
        ({"enum": ["a"]}, {"enum": ["a", "b"]}),
        ({"enum": ["a", "b"]}, {"enum": ["a"]}),
        (CAT, {"oneOf": [CAT, DOG]}),
        (NULLABLE_STRING, STRING),
        ({"type": "number"}, INTEGER),
        ({}, CAT),
        (STRING, STRING | {"format": "uuid", "maxLength": 36}),
    ],
)
def test_compatible_change_is_reported_but_not_breaking(old, new):
    changes = list_changes(
        build_document(response=build_nested_schema(old)),
        build_document(response=build_nested_schema(new)),
    )
    assert {change["severity"] for change in changes} == {"info"}


@pytest.mark.parametrize(
    ("expression", "is_affected"),
    [
        ("crew", True),
        ("crew[0].value", True),
        ("crew[].{text: value}", True),
        ("crew[?value].id", True),
        ("map(&value, crew)", True),
        ("max_by(crew, &id).value", True),
        ("name || to_string(crew[0].value)", True),
        ("name", False),
        ("length(crew)", False),
        ("crew[].id", False),
        ("crew[].{value: id}", False),
        ("max_by(crew, &id).id", False),
    ],
)
def test_command_is_affected_only_if_its_view_reads_the_field(expression, is_affected):
    old, new = (
        build_object(name=STRING, crew=build_array(build_object(id=STRING, value=schema)))
        for schema in (INTEGER, STRING)
    )
    message = "`response.crew[].value` is now string, and was integer"
    command_messages = [f"{message} (read by `result` in its result)"] if is_affected else []
    assert compare_responses(old, new, view={"result": expression}) == (command_messages, [message])


def test_nullable_parent_of_a_view_field_is_breaking():
    owner = build_object(login=STRING)
    command_messages, _ = compare_responses(
        build_object(owner=owner),
        build_object(owner=owner | {"nullable": True}),
        view={"login": "owner.login"},
    )
    assert command_messages == ["`response.owner` is now nullable (read by `login` in its result)"]


def test_list_depends_on_its_rows_but_not_on_the_rest_of_a_page():
    rows = build_array(build_object(id=STRING, name=STRING))
    old = build_object(rows=rows, took=INTEGER)
    command = {"paging": {"style": "none", "rows": "rows"}}
    assert compare_responses(old, build_object(rows=rows), **command) == ([], [])
    new = build_object(rows=build_array(build_object(id=STRING)), took=INTEGER)
    messages = ["`response.rows[].name` was removed"]
    assert compare_responses(old, new, **command) == (messages, messages)


def test_change_at_the_end_of_a_long_cycle_of_references_is_found():
    schema_count = 1500

    def build_version(leaf):
        schemas = {
            f"S{index}": build_object(next=build_reference(f"S{index + 1}"))
            for index in range(schema_count)
        }
        schemas[f"S{schema_count}"] = build_object(first=build_reference("S0"), id=leaf)
        return build_document(response=build_reference("S0"), schemas=schemas)

    messages = [f"`response{'.next' * schema_count}.id` is now string, and was integer"]
    changes = list_changes(build_version(INTEGER), build_version(STRING))
    assert split_breaking_messages(changes) == (messages, messages)


def test_schema_with_exponentially_many_paths_is_reported_once():
    def build_version(leaf):
        schemas = {"S40": build_object(id=leaf)}
        for index in range(40):
            child = build_reference(f"S{index + 1}")
            schemas[f"S{index}"] = build_object(left=child, right=child)
        return build_document(response=build_reference("S0"), schemas=schemas)

    changes = list_changes(build_version(INTEGER), build_version(STRING))
    assert list(map(len, split_breaking_messages(changes))) == [1, 1]


def test_renamed_and_inlined_schemas_are_not_a_change():
    def build_tree(name):
        return {name: build_object(id=INTEGER, children=build_array(build_reference(name)))}

    old = build_document(response=build_reference("Node"), schemas=build_tree("Node"))
    new = build_document(response=build_tree("Tree")["Tree"], schemas=build_tree("Tree"))
    assert list_changes(old, new) == []


def test_json_response_that_becomes_text_is_breaking():
    new = build_document()
    new["paths"]["/boats"]["post"]["responses"]["200"]["content"] = {"text/plain": {}}
    for messages in split_breaking_messages(list_changes(build_document(response=CAT), new)):
        assert "`response` is now text, and was json" in messages
