"""Checks against Atlassian's ADF schema and wiki-markup parser, from their npm packages."""

import json
import subprocess
from contextlib import suppress

import pytest
from hypothesis import given

from tests.markup.samples import (
    RICH_ADF,
    STABLE,
    WORDS,
    build_doc,
    build_node,
    from_markdown,
    markdown,
    noise,
    property_settings,
)
from tests.support import requirements
from toil.errors import ToilError
from toil.markup import replace_document, to_markdown

pytestmark = pytest.mark.real

PARSE_WIKI = """
const {WikiMarkupTransformer} = require(process.argv[1]);
const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(texts.map(text => new WikiMarkupTransformer().parse(text).toJSON())));
"""


def test_schema_rejects_invalid_adf(adf_schema):
    assert not adf_schema.is_valid(build_doc(build_node("blockquote", build_node("rule"))))


@pytest.mark.parametrize("text", [*STABLE, "", "**`a`**", "-", ">", "#", "a ![](https://x.test) b"])
def test_examples_are_valid_adf(adf_schema, text):
    adf_schema.validate(from_markdown(text, "adf"))


@pytest.mark.parametrize("word", WORDS)
def test_edited_documents_are_valid_adf(adf_schema, word):
    edited = to_markdown(RICH_ADF, "adf").replace(word, "**new** `text`")
    adf_schema.validate(replace_document(RICH_ADF, edited, "adf"))


@property_settings
@given(text=markdown | noise)
def test_all_adf_is_valid(adf_schema, text):
    with suppress(ToilError):
        adf_schema.validate(from_markdown(text, "adf"))


def test_atlassian_parser_round_trips_wiki_markup():
    texts = [
        "call `load_all_rows` on list[0], snake_case_name, https://x.test/a_b_c",
        "one\ntwo",
        "a {b} [c] d|e <f> & g, 2 * 3, C:\\temp\\x, ~5, a-b, -x-, +y+, ^z^, \\*w\\*, \\_v\\_",
        "f(x) (y) :) :-( ;) (!) (/) ??what?? !a.png! -- ---",
        "\\# one\n\\- two\n{code}\n|three|",
        "**bold** *em* ~~gone~~ <u>under</u> H<sub>2</sub>O un**believ**able ***both***",
        "`{a}` `*b*` `[c]` `__init__`s",
        "**[label](https://x.test/a_b)**",
        "## Title\n\n- a\n  1. b\n- c\n  d\n\n---\n\n> quoted",
        "1. a\n   ```python\n   x = {1}\n   ```\n2. b",
        "| **a** | **b** |\n|---|---|\n| one<br>two | [l](https://x.test) |",
        "```\n{code}\n```",
        *(text for text in STABLE if text.startswith("> [!")),
    ]
    done = subprocess.run(
        [
            requirements.find_program("node"),
            "-e",
            PARSE_WIKI,
            str(requirements.get_node_modules() / "@atlaskit/editor-wikimarkup-transformer"),
        ],
        input=json.dumps([from_markdown(text, "wiki") for text in texts]),
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    # The parser retains the space after a forced break, which a browser does not show.
    read = [to_markdown(adf, "adf").replace("<br> ", "<br>") for adf in json.loads(done.stdout)]
    assert read == texts
