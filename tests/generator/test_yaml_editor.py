"""In-place edits of YAML text retain its comments and yield exactly the requested value."""

import random
import re

import pytest

from toil_generator.documents.yaml_parser import parse_yaml
from toil_generator.redraft.yaml_editor import YamlEditor
from toil_generator.redraft.yaml_nodes import YamlSource

TEXT = """\
# c1
---
version: 1  # c2
empty:
  # c3
text: >  # c4
  folded #text

"quoted é": 'a # b, c'
flow: {a: 1, b: {c: [1, {d: 2}], e: 🚤}, f: 3,}  # c5
lines: {
  a: 1,  # c6, with a comma
  b: [1,  # c7
    2]  # c8
  , c: 3  # c9
}
block:
    # c10
    first:
        items:
        - a: 1  # c11
          b: 2
        - {a: 3}
        - plain
        # c12

    second: {}
    third:
      - x  # c13
uncommented:
  a: 1

  b:
    c: 2

  d: 3

# c14
"""


def edit_text(text, new):
    return YamlEditor(YamlSource(text), parse_yaml(text, "old"), new).render_text()


def mutate_value(value, rng):
    replacements = [0, "new: #text", None, {}, [], {"x": [1]}, ["y"]]
    if isinstance(value, dict) and rng.random() < 0.95:
        mutated = {}
        for index, (key, item) in enumerate([*value.items(), (None, None)]):
            if rng.random() < 0.15:
                mutated[f"new{index}"] = rng.choice(replacements)
            if key is not None and rng.random() < 0.8:
                mutated[key] = mutate_value(item, rng)
        return mutated
    if isinstance(value, list) and rng.random() < 0.8:
        return [mutate_value(item, rng) for item in value]
    return rng.choice(replacements) if rng.random() < 0.3 else value


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_random_edits_yield_the_value_and_retain_every_comment(newline):
    text, rng = TEXT.replace("\n", newline), random.Random(1)
    old = parse_yaml(text, "old")
    assert edit_text(text, old) == text
    for _ in range(400):
        new = {key: mutate_value(value, rng) for key, value in old.items() if rng.random() < 0.9}
        edited = edit_text(text, new)
        assert parse_yaml(edited, edited) == new, edited
        assert re.findall(r"# c\d+", edited) == re.findall(r"# c\d+", text), edited
        assert set(re.findall(r"\r?\n", edited)) == {newline}


def test_values_with_anchors_or_merge_keys_are_not_changed():
    text = "a: &shared {x: 1}\nb: *shared\nc:\n  <<: *shared\n  y: 2\nd: 1\n"
    edited = edit_text(text, {"b": {"x": 2}, "c": {"x": 1}, "d": 2})
    assert edited == text.replace("d: 1", "d: 2")
