"""Parses `<details><summary>`, the usual Markdown for a collapsible section."""

import re

from markdown_it.rules_block import StateBlock

CLOSING_TAG = "</details>"
_OPENING_TAG = re.compile(r"<details(?: open(?:=\"\w*\")?)?>[ \t]*")
_SUMMARY_TAG = re.compile(r"<summary>(.{0,1000}?)</summary>[ \t]*", re.DOTALL)


def parse_details_tag(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    """Parse a paired `details` or `summary` tag at the start of `line`.

    This is a markdown-it block rule, which defines `state`, `end_line` and `silent`. An unpaired
    tag stays text.
    """
    start = state.bMarks[line] + state.tShift[line]
    if state.src[start : start + 1] != "<" or state.is_code_block(line):
        return False
    if "last_details_end" not in state.env:
        state.env["last_details_end"] = state.src.rfind(CLOSING_TAG)
    previous_type = state.tokens[-1].type if state.tokens else ""
    if start < state.env["last_details_end"] and (tag := _OPENING_TAG.match(state.src, start)):
        token_type, content, end = "details", "", tag.end()
    elif previous_type == "details" and (tag := _SUMMARY_TAG.match(state.src, start)):
        token_type, content, end = "summary", tag[1], tag.end()
    elif state.env.get("has_details") and state.src.startswith(CLOSING_TAG, start):
        token_type, content, end = "details_end", "", start + len(CLOSING_TAG)
    else:
        return False
    if silent:
        return True
    state.env["has_details"] = True
    state.push(token_type, "", 0).content = content
    while state.eMarks[line] < end:
        line += 1
    if remainder := state.src[end : state.eMarks[line]].lstrip():
        # Parse the rest of the line as blocks. The level limits the recursion.
        state.bMarks[line], state.tShift[line] = state.eMarks[line] - len(remainder), 0
        state.sCount[line] = state.blkIndent
        state.level += 1
        state.md.block.tokenize(state, line, line + 1)
        state.level -= 1
    state.line = line + 1
    return True
