"""The change report for edits to a request."""

import pytest

from tests.generator.change_reports import (
    INTEGER,
    STRING,
    build_array,
    build_document,
    build_object,
    list_changes,
    split_breaking_messages,
)

NUMBER = {"type": "number"}
LIST = build_array(STRING)
CAT = build_object(["kind"], kind={"const": "cat"}, lives=INTEGER)
DOG = build_object(["kind"], kind={"const": "dog"}, breed=STRING)
FORM = "application/x-www-form-urlencoded"

# In each case, the second schema accepts only some of the values that the first accepts.
NARROWINGS = [
    (STRING | {"nullable": True}, STRING, "` no longer accepts null"),
    (STRING, STRING | {"pattern": "^a"}, "` must now match `^a`"),
    (STRING | {"maxLength": 9}, STRING | {"maxLength": 5}, "` must now have at most 5 characters"),
    (STRING, STRING | {"minLength": 2}, "` must now have at least 2 characters"),
    (STRING, STRING | {"format": "ipv4"}, "` must now have the format `ipv4`"),
    (STRING, {"enum": ["a"]}, "` now accepts only `a`"),
    ({"type": "boolean"}, {"type": "boolean", "const": True}, "` now accepts only `true`"),
    ({"enum": ["a", "b"]}, {"oneOf": [{"const": "a"}]}, "` no longer accepts `b`"),
    (NUMBER, INTEGER, "` accepts integer instead of number"),
    (INTEGER, INTEGER | {"minimum": 0}, "` must now be at least 0"),
    (INTEGER, INTEGER | {"maximum": 2**40}, f"` must now be at most {2**40}"),
    (NUMBER | {"maximum": 1}, NUMBER | {"exclusiveMaximum": 1}, "` must now be less than 1"),
    (
        NUMBER | {"minimum": 0},
        NUMBER | {"minimum": 0, "exclusiveMinimum": True},
        "` must now be greater than 0",
    ),
    (NUMBER | {"multipleOf": 0.1}, NUMBER | {"multipleOf": 0.3}, "` must now be a multiple of 0.3"),
    (LIST, LIST | {"maxItems": 3}, "` must now have at most 3 items"),
    (LIST, LIST | {"minItems": 1}, "` must now have at least 1 items"),
    (LIST, LIST | {"uniqueItems": True}, "` must now have unique items"),
    (LIST, build_array(STRING | {"pattern": "^a"}), "[]` must now match `^a`"),
    (CAT, CAT | {"additionalProperties": False}, "` no longer accepts additional fields"),
    (CAT, CAT | {"maxProperties": 1}, "` must now have at most 1 fields"),
    (build_object(id=STRING), build_object(), ".id` was removed"),
    (
        {"allOf": [STRING | {"maxLength": 9}, {"maxLength": 20}]},
        {"allOf": [STRING | {"maxLength": 5}, {"maxLength": 20}]},
        "` must now have at most 5 characters",
    ),
    ({"oneOf": [CAT, DOG]}, DOG, "` no longer accepts the alternative with `kind`, `lives`"),
    (
        {"oneOf": [CAT, DOG]},
        {"oneOf": [DOG, CAT | {"required": ["kind", "lives"]}]},
        ".lives` is now required",
    ),
]


def compare_bodies(old, new, **command):
    changes = list_changes(build_document(body=old), build_document(body=new), **command)
    return split_breaking_messages(changes)


def compare_parameters(old, new, **command):
    old_document, new_document = (
        build_document(parameters=[{"name": "ids", "in": "query"} | keys]) for keys in (old, new)
    )
    return split_breaking_messages(list_changes(old_document, new_document, **command))


def build_nested_schema(schema):
    return build_object(crew=build_array(build_object(value=schema)))


@pytest.mark.parametrize(("wider", "narrower", "expected"), NARROWINGS)
def test_narrowing_is_breaking_and_its_inverse_is_not(wider, narrower, expected):
    wider, narrower, flags = build_nested_schema(wider), build_nested_schema(narrower), {"crew": {}}
    [command_message], [function_message] = compare_bodies(wider, narrower, flags=flags)
    assert command_message.startswith(f"`--crew[].value{expected}")
    assert function_message.startswith(f"`body.crew[].value{expected}")
    assert compare_bodies(narrower, wider, flags=flags) == ([], [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (INTEGER | {"minimum": 1}, INTEGER | {"exclusiveMinimum": 0}),
        (INTEGER, INTEGER | {"format": "int64", "maximum": 2**63 - 1, "multipleOf": 1}),
        (STRING, STRING | {"minLength": 0}),
        ({"enum": ["ab"]}, {"enum": ["ab"], "maxLength": 2}),
        ({"enum": ["a", "b"]}, {"oneOf": [{"const": "b"}, {"const": "a"}]}),
        (INTEGER | {"default": 5}, INTEGER | {"default": "5"}),
        (INTEGER, INTEGER | {"default": 5}),
        (CAT, {"allOf": [CAT, build_object(["id"], id=STRING | {"readOnly": True})]}),
    ],
)
def test_schema_that_accepts_the_same_values_is_not_breaking(old, new):
    assert compare_bodies(
        build_nested_schema(old), build_nested_schema(new), flags={"crew": {}}
    ) == ([], [])


def test_each_change_to_one_flag_is_reported():
    old, new = {"enum": ["a", "b"]}, {"enum": ["a"], "pattern": "^a"}
    command_messages, _ = compare_parameters({"schema": old}, {"schema": new}, flags={"ids": {}})
    assert command_messages == ["`--ids` no longer accepts `b`", "`--ids` must now match `^a`"]


@pytest.mark.parametrize(
    ("command", "expected_name"),
    [
        ({"flags": {"ids": {}}}, "--ids"),
        ({}, "query.ids"),
        ({"flags": {"ids": {"default": 3}}}, None),
        ({"flags": {"ids": {"required": True}}}, None),
    ],
)
def test_changed_default_is_breaking_unless_a_value_is_always_sent(command, expected_name):
    old, new = ({"schema": INTEGER | {"default": default}} for default in (0, 1))
    predicate = "now has the default `1`, and had `0`"
    assert compare_parameters(old, new, **command) == (
        [f"`{expected_name}` {predicate}"] if expected_name else [],
        [f"`query.ids` {predicate}"],
    )


def test_changed_explode_is_breaking_only_for_a_list():
    predicate = "now has the style `form` with `explode: false`, and had the default style"
    assert compare_parameters(
        {"schema": LIST}, {"schema": LIST, "explode": False}, flags={"ids": {}}
    ) == ([f"`--ids` {predicate}"], [f"`query.ids` {predicate}"])
    assert compare_parameters(
        {"schema": STRING}, {"schema": STRING, "explode": False}, flags={"ids": {}}
    ) == ([], [])


@pytest.mark.parametrize("command", [{}, {"flags": {"ids": {"maximum": 10}}}])
def test_value_that_no_command_sends_is_breaking_only_for_the_function(command):
    old, new = ({"schema": INTEGER | {"maximum": maximum}} for maximum in (100, 50))
    assert compare_parameters(old, new, **command) == ([], ["`query.ids` must now be at most 50"])


def test_page_size_above_a_new_maximum_is_breaking():
    def build_version(maximum):
        parameters = [
            {"name": "page", "in": "query", "schema": INTEGER},
            {"name": "size", "in": "query", "schema": INTEGER | {"maximum": maximum}},
        ]
        return build_document(parameters=parameters, response=LIST)

    paging = {"style": "page", "param": "page", "size": "size", "max": 50}
    for maximum, expected in ((50, []), (20, ["`query.size` must now be at most 20"])):
        changes = list_changes(build_version(100), build_version(maximum), paging=paging)
        assert split_breaking_messages(changes)[0] == expected


def test_required_sibling_of_a_nested_target_is_breaking():
    old, new = (
        build_object(owner=build_object(required, id=STRING, name=STRING))
        for required in ([], ["name"])
    )
    assert compare_bodies(old, new, flags={"owner": {"to": "body.owner.id"}}) == (
        ["`POST /boats` now requires `body.owner.name`"],
        ["`body.owner.name` is now required"],
    )


@pytest.mark.parametrize(
    ("media_types", "is_breaking"),
    [
        ([FORM], True),
        (["application/json"], False),
        (["application/json", FORM, "text/csv"], False),
    ],
)
def test_removing_the_media_type_in_use_is_breaking(media_types, is_breaking):
    body = build_object(name=STRING)
    changes = list_changes(
        build_document(body=body, media_types=["application/json", FORM]),
        build_document(body=body, media_types=media_types),
        flags={"name": {}},
    )
    messages = ["`body` no longer has the media type `application/json`"] if is_breaking else []
    assert changes
    assert split_breaking_messages(changes) == (messages, messages)
