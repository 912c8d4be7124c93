"""Builds JQL, escaping user input so that it cannot change the query structure."""

import re

_SEARCH_SYNTAX = r'[-+&|!(){}\[\]^~*?\\:"/]'
_SEARCH_OPERATOR = r"\b(AND|OR|NOT)\b"


def build_search_query(project: str | None, text: str | None) -> str:
    """Return the JQL for the issues in `project` that contain `text`. Either may be None."""
    clauses = [f"project = {quote_text(project)}"] if project is not None else []
    if text is not None:
        # The text index has a separate syntax inside the JQL string, so the text is escaped twice.
        terms = re.sub(_SEARCH_OPERATOR, lambda match: match[0].lower(), text)
        clauses.append("text ~ " + quote_text(re.sub(_SEARCH_SYNTAX, r"\\\g<0>", terms)))
    return f"{' AND '.join(clauses)} ORDER BY updated DESC"


def quote_text(text: str) -> str:
    """Return `text` as a JQL string literal, with its whitespace collapsed."""
    return '"' + re.sub(r'[\\"]', r"\\\g<0>", " ".join(text.split())) + '"'
