"""Random edits to random documents: each breaking edit is reported, and no harmless one is."""

import copy
import random

import pytest

from tests.generator.change_reports import (
    STRING,
    build_array,
    build_document,
    build_object,
    build_reference,
    list_changes,
    split_breaking_messages,
)

MAX_DEPTH = 9
DOCUMENT_COUNT = 120


def set_keywords(**keywords):
    return lambda schema: schema.update(keywords)


def remove_keyword(keyword):
    return lambda schema: schema.pop(keyword)


def replace_with_boolean(schema):
    schema.clear()
    schema["type"] = "boolean"


def add_field(schema):
    schema["properties"]["added"] = dict(STRING)


def add_required_field(schema):
    add_field(schema)
    schema["required"].append("added")


def add_alternative(schema):
    schema["oneOf"].insert(0, build_object(["kind", "size"], kind={"const": "added"}, size=STRING))


def add_enum_value(schema):
    schema["enum"].append("added")


def remove_field(schema):
    del schema["properties"]["note"]


def require_field(schema):
    schema["required"].append("note")


def make_field_optional(schema):
    schema["required"].remove("id")


# The breaking edits and the harmless edits of each kind of schema.
REQUEST_EDITS = {
    "string": (
        [
            *(replace_with_boolean, remove_keyword("nullable"), set_keywords(pattern="^a")),
            *(set_keywords(maxLength=5), set_keywords(minLength=3), set_keywords(format="uuid")),
            *(set_keywords(default="b"), set_keywords(enum=["a", None])),
        ],
        [set_keywords(maxLength=50), remove_keyword("maxLength"), set_keywords(description="New.")],
    ),
    "integer": (
        [
            *(replace_with_boolean, set_keywords(minimum=2), set_keywords(maximum=50)),
            *(set_keywords(exclusiveMaximum=99), set_keywords(multipleOf=2)),
        ],
        [set_keywords(type="number"), set_keywords(nullable=True), remove_keyword("maximum")],
    ),
    "enum": ([set_keywords(enum=["a"])], [add_enum_value, remove_keyword("enum")]),
    "array": (
        [set_keywords(maxItems=2), set_keywords(minItems=1), set_keywords(uniqueItems=True)],
        [set_keywords(maxItems=20), set_keywords(nullable=True)],
    ),
    "object": (
        [remove_field, require_field, add_required_field, set_keywords(additionalProperties=False)],
        [add_field, make_field_optional],
    ),
    "union": ([lambda schema: schema["oneOf"].pop()], [add_alternative]),
}
RESPONSE_EDITS = {
    "string": ([replace_with_boolean], [remove_keyword("nullable"), set_keywords(maxLength=5)]),
    "integer": (
        [set_keywords(type="string"), set_keywords(type="number"), set_keywords(nullable=True)],
        [set_keywords(maximum=50), set_keywords(default=3)],
    ),
    "enum": ([replace_with_boolean], [add_enum_value, set_keywords(enum=["a"])]),
    "array": ([replace_with_boolean], [set_keywords(maxItems=2)]),
    "object": ([remove_field, make_field_optional], [add_field, add_required_field, require_field]),
    "union": ([replace_with_boolean], [add_alternative]),
}


class RandomSchema:
    """A random `root` schema, its `named_schemas`, and its `nodes` as (kind, depth, schema)."""

    def __init__(self, rng):
        self._rng = rng
        self.named_schemas = {}
        self.nodes = []
        self.root = build_object(value=self._build_schema(0, rng.randint(1, MAX_DEPTH), []))

    def _add_node(self, kind, depth, schema):
        self.nodes.append((kind, depth, schema))
        return schema

    def _build_schema(self, depth, max_depth, ancestor_names):
        if depth >= max_depth:
            return self._build_scalar(depth)
        kind = self._rng.choice(["object", "array", "map", "reference", "allOf", "union"])
        if kind == "reference":
            name = f"Schema{len(self.named_schemas)}"
            self.named_schemas[name] = {}
            self.named_schemas[name] = self._build_object(depth, max_depth, [*ancestor_names, name])
            return build_reference(name)
        if kind == "array":
            items = self._build_schema(depth + 1, max_depth, ancestor_names)
            return self._add_node("array", depth, build_array(items) | {"maxItems": 9})
        if kind == "map":
            values = self._build_schema(depth + 1, max_depth, ancestor_names)
            return {"type": "object", "additionalProperties": values}
        schema = self._build_object(depth, max_depth, ancestor_names)
        if kind == "allOf":
            return {"allOf": [schema, build_object(other=self._build_scalar(depth + 1))]}
        if kind == "union":
            # The alternatives have the same field names, so only their tags tell them apart.
            alternatives = [schema, self._build_object(depth, 0, ancestor_names)]
            for tag, alternative in zip(["first", "second"], alternatives, strict=True):
                alternative["properties"]["kind"] = {"const": tag}
            return self._add_node("union", depth, {"oneOf": alternatives})
        return schema

    def _build_object(self, depth, max_depth, ancestor_names):
        child = self._build_schema(depth + 1, max_depth, ancestor_names)
        schema = build_object(["id"], id=self._build_scalar(depth + 1), note=STRING, child=child)
        if ancestor_names:
            schema["properties"]["parent"] = build_reference(self._rng.choice(ancestor_names))
        return self._add_node("object", depth, schema)

    def _build_scalar(self, depth):
        scalars = {
            "string": {"type": "string", "maxLength": 20, "nullable": True, "default": "a"},
            "integer": {"type": "integer", "minimum": 1, "maximum": 99},
            "enum": {"type": "string", "enum": ["a", "b"]},
        }
        kind = self._rng.choice(list(scalars))
        return self._add_node(kind, depth, scalars[kind])

    def build_document(self, direction):
        key = "body" if direction == "request" else "response"
        return copy.deepcopy(build_document(**{key: self.root}, schemas=self.named_schemas))


@pytest.mark.parametrize(
    ("direction", "edits"), [("request", REQUEST_EDITS), ("response", RESPONSE_EDITS)]
)
def test_random_edits_are_classified_correctly(direction, edits):
    command = {"flags": {"value": {}}} if direction == "request" else {"view": {"value": "value"}}
    edited_depths, edited_kinds = set(), set()
    for seed in range(DOCUMENT_COUNT):
        rng = random.Random(seed)
        schema = RandomSchema(rng)
        original = schema.build_document(direction)
        breaking_node, *other_nodes = rng.sample(schema.nodes, len(schema.nodes))
        for kind, _, node in other_nodes[:4]:
            rng.choice(edits[kind][1])(node)
        changes = list_changes(original, schema.build_document(direction), **command)
        assert split_breaking_messages(changes) == ([], []), f"seed {seed}"

        kind, depth, node = breaking_node
        rng.choice(edits[kind][0])(node)
        changes = list_changes(original, schema.build_document(direction), **command)
        assert all(split_breaking_messages(changes)), f"seed {seed}: {changes}"
        edited_depths.add(depth)
        edited_kinds.add(kind)
    assert edited_kinds == edits.keys()
    assert max(edited_depths) >= MAX_DEPTH - 1
