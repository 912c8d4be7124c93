"""Read, edit and write back: only the edited text changes."""

import json
import re
from random import Random

import pytest

from tests.markup.stored_texts import GENERATORS, WORD
from toil.errors import ToilError
from toil.markup import markdown_reader, markdown_writer, replace_document, to_markdown

SEEDS = range(80)

for_generated_formats = pytest.mark.parametrize("format", GENERATORS)


def generate_documents(format):
    """Yield a seeded random generator, a stored text, its Markdown, and its editable words."""
    for seed in SEEDS:
        random = Random(seed)
        stored = GENERATORS[format](random).generate_document(3)
        markdown = to_markdown(stored, format)
        if words := WORD.findall(re.sub(r"<[\w-]+#[0-9a-f]+[^<>]*>", "", markdown)):
            yield random, stored, markdown, words


@for_generated_formats
def test_unedited_markdown_restores_the_source(format):
    for _, stored, markdown, _ in generate_documents(format):
        assert replace_document(stored, markdown, format) == stored


@for_generated_formats
def test_every_stored_word_appears_in_markdown(format):
    for _, stored, markdown, _ in generate_documents(format):
        assert WORD.findall(markdown) == WORD.findall(stored)


@for_generated_formats
@pytest.mark.parametrize(
    ("word_count", "replacement"), [(1, "new"), (1, "two words"), (1, "x-ray"), (4, "né")]
)
def test_replacing_words_changes_only_them(format, word_count, replacement):
    for random, stored, markdown, words in generate_documents(format):
        expected = stored
        for index, word in enumerate(random.sample(words, min(word_count, len(words)))):
            markdown = markdown.replace(word, f"{replacement}{index}")
            expected = expected.replace(word, f"{replacement}{index}")
        assert replace_document(stored, markdown, format) == expected


@for_generated_formats
def test_deleting_a_word_changes_only_it(format):
    for random, stored, markdown, _ in generate_documents(format):
        if pairs := [pair for pair in re.findall(r"w\d+x w\d+x", stored) if pair in markdown]:
            pair = random.choice(pairs)
            if not re.search(rf"#[0-9a-f]+ [^<>]*{pair}", markdown):
                word = pair.split()[0]
                result = replace_document(stored, markdown.replace(pair, word), format)
                assert result == stored.replace(pair, word)


@for_generated_formats
def test_new_paragraph_is_one_insertion(format):
    for _, stored, markdown, _ in generate_documents(format):
        result = replace_document(stored, f"Added.\n\n{markdown}", format)
        assert re.sub(r"<(p|div)>Added\.</\1>|Added\.\s*", "", result) in (stored, stored.lstrip())


def normalize_markdown(markdown):
    """Keep the characters and formatting, without whitespace, list markers and placeholder ids."""
    markdown = markdown_writer.write_markdown(markdown_reader.parse_markdown(markdown))
    return re.sub(r"(?m)&#32;|#[0-9a-f]{4,}|^\s*[-*] |\s", "", markdown)


@for_generated_formats
def test_inserted_markup_and_symbols_are_read_back(format):
    insertions = ["**b**", "`c`", "[l](https://y.test)", "(x)", *"-+{}!&<>#^~?"]
    written_count = 0
    for random, stored, markdown, words in generate_documents(format):
        word = random.choice(words)
        edited = markdown.replace(word, word + random.choice(insertions))
        try:
            result = replace_document(stored, edited, format)
        except ToilError:
            continue
        written_count += 1
        assert normalize_markdown(to_markdown(result, format)) == normalize_markdown(edited)
    assert written_count > 0.9 * len(SEEDS)


@pytest.mark.parametrize(
    "container",
    [
        "{}",
        "<blockquote>{}</blockquote>",
        "<ac:layout><ac:layout-section><ac:layout-cell>{}</ac:layout-cell></ac:layout-section>"
        "</ac:layout>",
        '<ac:structured-macro ac:name="tip"><ac:rich-text-body>{}</ac:rich-text-body>'
        "</ac:structured-macro>",
    ],
    ids=["page", "quote", "layout", "panel"],
)
def test_replacing_words_in_a_large_page_changes_only_them(container):
    generator = GENERATORS["storage"](Random(1))
    stored = container.format("".join(generator.generate_document() for _ in range(25)))
    markdown, expected = to_markdown(stored, "storage"), stored
    for word in generator.random.sample(WORD.findall(markdown), 5):
        markdown, expected = (text.replace(word, word.upper()) for text in (markdown, expected))
    assert replace_document(stored, markdown, "storage") == expected


def generate_adf_inline(random, words):
    link = {"type": "link", "attrs": {"href": "https://x.test", "__confluenceMetadata": {}}}
    color = {"type": "textColor", "attrs": {"color": "#ff0000"}}
    marks = [[], [{"type": "strong"}], [{"type": "em"}, link], [color, {"type": "strong"}]]
    nodes = []
    for _ in range(random.randint(1, 4)):
        template = random.choice(["{}", "{} ", " {}", "{}\xa0a", "{}\nhttps://x.test/a ", "{} *"])
        node = {"type": "text", "text": template.format(next(words))}
        nodes.append(node | ({"marks": random.choice(marks)} if random.random() < 0.6 else {}))
        if random.random() < 0.3:
            nodes.append({"type": "hardBreak", "attrs": {"text": "\n"}})
    return nodes


def generate_adf(random):
    words = (f"w{number}x" for number in range(1000))

    def create_node(type, *content, **attrs):
        return {"type": type, "attrs": attrs, "content": list(content)}

    def create_paragraph():
        return create_node("paragraph", *generate_adf_inline(random, words), localId="p")

    cell = create_node("tableCell", create_paragraph(), create_paragraph(), colwidth=[90])
    task = create_node("blockTaskItem", create_paragraph(), localId="t", state="TODO")
    blocks = [
        create_paragraph(),
        create_node("paragraph"),
        create_node("heading", *generate_adf_inline(random, words), level=2),
        create_node("bulletList", create_node("listItem", create_paragraph())),
        create_node("table", create_node("tableRow", cell)),
        create_node("taskList", task, localId="l"),
        create_node("codeBlock", {"type": "text", "text": f"{next(words)}\r\nb\nc"}),
    ]
    return {"version": 1, "type": "doc", "content": random.sample(blocks, 3)}


def test_replacing_a_word_in_adf_changes_only_it():
    for random in map(Random, SEEDS):
        stored = generate_adf(random)
        markdown = to_markdown(stored, "adf")
        word = random.choice(WORD.findall(markdown))
        expected = json.loads(json.dumps(stored).replace(word, "new"))
        assert replace_document(stored, markdown.replace(word, "new"), "adf") == expected
