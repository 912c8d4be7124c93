from contextlib import suppress
from xml.etree import ElementTree

import pytest
from hypothesis import given

from tests.markup.samples import (
    STABLE,
    build_doc,
    build_paragraph,
    escape_markdown,
    for_all_formats,
    from_markdown,
    markdown,
    noise,
    plain_text,
    property_settings,
)
from toil.errors import ToilError
from toil.markup import (
    formats,
    markdown_reader,
    markdown_writer,
    replace_document,
    to_markdown,
)


def get_paragraph_text(blocks):
    (block,) = blocks
    assert block.kind == "paragraph"
    assert {node.kind for node in block.children} <= {"text", "break"}
    assert {mark.kind for node in block.children for mark in node.marks} <= {"link"}
    return "".join(node.text or "\n" for node in block.children)


@for_all_formats
@pytest.mark.parametrize("text", STABLE)
def test_sample_markdown_round_trips(text, format):
    assert to_markdown(from_markdown(text, format), format) == text


@for_all_formats
@property_settings
@given(markdown)
def test_generated_markdown_round_trips(format, text):
    normalized = markdown_writer.write_markdown(markdown_reader.parse_markdown(text))
    assert to_markdown(from_markdown(text, format), format) == normalized
    assert to_markdown(from_markdown(normalized, format), format) == normalized


@for_all_formats
@property_settings
@given(plain_text)
def test_escaped_text_is_stored_literally(format, text):
    assert (
        get_paragraph_text(
            formats.read_blocks(from_markdown(escape_markdown(text), format), format)
        )
        == text
    )


@property_settings
@given(plain_text)
def test_literal_text_is_escaped_in_markdown(text):
    assert (
        get_paragraph_text(
            markdown_reader.parse_markdown(to_markdown(build_doc(build_paragraph(text)), "adf"))
        )
        == text
    )


@property_settings
@given(markdown)
def test_storage_is_well_formed_xml(text):
    page = from_markdown(text, "storage")
    assert len(ElementTree.fromstring(f'<r xmlns:ac="a" xmlns:ri="r">{page}</r>'))


@for_all_formats
@property_settings
@given(noise)
def test_any_input_is_written_or_rejected(format, text):
    with suppress(ToilError):
        assert isinstance(to_markdown(from_markdown(text, format), format), str)


@property_settings
@given(noise)
def test_any_wiki_text_can_be_read_and_written_back(wiki):
    text = to_markdown(wiki, "wiki")
    assert to_markdown(replace_document(wiki, text, "wiki"), "wiki") == text


@for_all_formats
def test_byte_order_mark_and_crlf_change_nothing(format):
    text = "# Title\n\none\ntwo\n\n```\na\nb\n```"
    saved = "\ufeff" + text.replace("\n", "\r\n")
    assert from_markdown(saved, format) == from_markdown(text, format)
