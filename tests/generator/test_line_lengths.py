"""Records and generated JSON files have short lines, so that a small change has a small diff."""

import difflib
import json
import re
from pathlib import Path

from tests.generator.change_reports import STRING, build_array, build_document, build_object
from toil_generator.json_format import MAX_LINE_LENGTH, format_multiline_json

ROOT = Path(__file__).parents[2]
# JSON cannot split a string, so a line with only one may have any length.
SINGLE_STRING_PATTERN = re.compile(r' *("(\\.|[^"\\])*":?){1,2}[,\[{]?')


def list_long_lines(text):
    return [
        line
        for line in text.splitlines()
        if len(line) > MAX_LINE_LENGTH and not SINGLE_STRING_PATTERN.fullmatch(line)
    ]


def test_bundled_json_files_have_no_long_lines():
    paths = [*ROOT.glob("specs/*/*.api.json"), *ROOT.glob("generated/**/*.json")]
    assert paths
    for path in paths:
        assert list_long_lines(path.read_text(encoding="utf-8")) == [], path


def test_split_containers_have_the_same_value():
    value = {"list": [{"text": "é" * length, "empty": []} for length in range(120, 180)]}
    text = format_multiline_json(value, lambda path: False)
    assert json.loads(text) == value
    assert list_long_lines(text) == []


def test_small_change_to_a_large_schema_has_a_small_diff(generator_project):
    def build_version(**extra_fields):
        fields = {f"field{index:03}": STRING | {"maxLength": 9} for index in range(300)}
        schema = build_object(crew=build_array(build_object(**fields, **extra_fields)))
        return build_document(body=schema, response=schema)

    def read_lines():
        return b"".join(generator_project.read_output().values()).decode().splitlines()

    generator_project.add_area(build_version()["paths"])
    old_lines = read_lines()
    new_document = generator_project.write_file(build_version(field100a=STRING))
    generator_project.assert_success("update", "--document", new_document)
    diff = difflib.unified_diff(old_lines, read_lines(), n=0)
    changed_lines = [line for line in diff if re.match(r"[+-] ", line)]
    assert any("field100a" in line for line in changed_lines)
    assert len(changed_lines) <= 8
    assert sum(map(len, changed_lines)) < 400
