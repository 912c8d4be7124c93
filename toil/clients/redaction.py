"""Masks the secrets that a server echoes, without altering text that only resembles them."""

import base64
import json
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, AnyStr, Literal
from urllib.parse import quote, quote_plus

# Replaces any secret in a response. It has nothing that Markdown or XML would escape.
REDACTION_MASK = "(hidden by toil)"

# Where a secret is masked. The more it resembles ordinary text, the more evidence is required:
# `substring` anywhere, `word` as a whole word, `labelled` only after a label such as "Bearer".
MatchRule = Literal["substring", "word", "labelled"]

_LABEL = r"token|pass(?:word|wd)|secret|api.?key|credentials?|auth(?:orization)?|bearer|cookie"
_LABELLED_FIELD = re.compile(rf"(?i)(?:{_LABEL})$")
# An unquoted value after a quoted name is a JSON literal, as in `"has_token": true`.
_SEPARATOR = r"""\\?["'] ?[:=] ?\\?["']|(?: ?[:=] ?| is | |%20)\\?["']?"""
_LABELLED_PREFIX = re.compile(rf"(?i)(?<![a-z])(?:{_LABEL})(?:{_SEPARATOR})\Z".encode())
_WORD_PREFIX = re.compile(rb"(?:\A|[^A-Za-z0-9]|%[0-9A-Fa-f]{2}|\\[nrt])\Z")
_PREFIX_BYTES = 32


class Redactor:
    """Replaces each of `secrets`, in any common encoding, with `REDACTION_MASK`.

    `public_text` is the connection's area, user and URL. A short secret that occurs in it is masked
    only after a label.
    """

    def __init__(self, secrets: Iterable[str] = (), public_text: str = "") -> None:
        self._secrets = set(filter(None, secrets))
        self._public_text = public_text

    def redact_text(self, text: AnyStr) -> AnyStr:
        """Return `text` with the secrets masked."""
        if isinstance(text, str):
            return self.redact_text(text.encode(errors="surrogatepass")).decode(
                errors="surrogatepass"
            )
        return _mask_spans(text, self._find_spans(text, self._rules), 0, len(text))

    def redact_json(self, body: bytes) -> bytes:
        """Mask the secrets in the JSON `body`, or in it as text if it is not JSON.

        Strings are decoded first, so that the JSON stays valid and no escape hides a secret.
        """
        if not any(fragment in body for fragment in self._literal_fragments):
            return body
        try:
            value = json.loads(body.decode("utf-8-sig", "replace"))
            return json.dumps(self.redact_value(value)).encode()
        except (ValueError, RecursionError):
            return self.redact_text(body)

    def redact_value(self, value: Any, field_name: str = "") -> Any:
        """Mask the secrets in the decoded JSON `value`, which is under the key `field_name`."""
        if isinstance(value, dict):
            return {
                self._redact_key(key): self.redact_value(item, key) for key, item in value.items()
            }
        if isinstance(value, list):
            return [self.redact_value(item, field_name) for item in value]
        is_secret = type(value) in (str, int) and str(value) in self._secrets
        if is_secret and _LABELLED_FIELD.search(field_name):
            return REDACTION_MASK
        return self.redact_text(value) if isinstance(value, str) else value

    def redact_file(self, chunks: Iterable[bytes]) -> Iterator[tuple[bytes, bool]]:
        """Yield each of `chunks` masked, and whether it contained a secret.

        A secret may span chunks. A `word` secret needs a label here, since a file must stay exact.
        """
        rules: dict[bytes, MatchRule] = {
            form: "labelled" if rule == "word" else rule for form, rule in self._rules.items()
        }
        lookahead = max(map(len, rules), default=0)
        buffer, start = b"", 0
        for chunk in chunks:
            buffer += chunk
            end = max(start, len(buffer) - lookahead)
            spans = [span for span in self._find_spans(buffer, rules, start) if span[0] < end]
            end = max([end, *(span_end for _, span_end in spans)])
            yield _mask_spans(buffer, spans, start, end), bool(spans)
            start = min(end, _PREFIX_BYTES)
            buffer = buffer[end - start :]
        spans = self._find_spans(buffer, rules, start)
        yield _mask_spans(buffer, spans, start, len(buffer)), bool(spans)

    def _redact_key(self, key: str) -> str:
        return key if _is_word_or_number(key) else self.redact_text(key)

    @cached_property
    def _rules(self) -> dict[bytes, MatchRule]:
        """The match rule for each encoded form of a secret. No cache outlives the redactor."""
        return {
            form.encode(): self._select_rule(form)
            for secret in self._secrets
            for form in _list_encoded_forms(secret)
        }

    @cached_property
    def _literal_fragments(self) -> set[bytes]:
        """Each form's longest run of letters and digits, which no JSON encoder escapes."""
        return {max(re.split(rb"[^A-Za-z0-9]", form), key=len) for form in self._rules}

    def _select_rule(self, form: str) -> MatchRule:
        if not _is_word_or_number(form):
            if len(form) >= 8:
                return "substring"
            return "word" if len(form) >= 4 else "labelled"
        return "word" if len(form) >= 6 and form not in self._public_text else "labelled"

    @staticmethod
    def _find_spans(
        data: bytes, rules: dict[bytes, MatchRule], start: int = 0
    ) -> list[tuple[int, int]]:
        # The secret goes into no regular expression, because `re` caches its patterns.
        spans = []
        for form, rule in rules.items():
            index = data.find(form, start)
            while index >= 0:
                if _is_match(data, index, index + len(form), rule):
                    spans.append((index, index + len(form)))
                index = data.find(form, index + 1)
        return sorted(spans)


def _is_word_or_number(text: str) -> bool:
    return len(text) < 12 and (text.isalpha() or text.isdigit())


def _is_match(data: bytes, start: int, end: int, rule: MatchRule) -> bool:
    if rule == "substring":
        return True
    pattern = _WORD_PREFIX if rule == "word" else _LABELLED_PREFIX
    has_prefix = pattern.search(data, max(0, start - _PREFIX_BYTES), start)
    return bool(has_prefix) and not data[end : end + 1].isalnum()


def _mask_spans(data: bytes, spans: list[tuple[int, int]], start: int, end: int) -> bytes:
    """Return `data[start:end]`, with one mask for each run of overlapping `spans`."""
    parts = []
    for span_start, span_end in spans:
        if span_start >= start:
            parts += [data[start:span_start], REDACTION_MASK.encode()]
        start = max(start, span_end)
    return b"".join([*parts, data[start:end]])


def _list_encoded_forms(secret: str) -> set[str]:
    return {
        secret,
        quote(secret),
        quote(secret, safe=""),
        quote_plus(secret),
        json.dumps(secret)[1:-1],
        secret.replace("/", "\\/"),
        secret.replace("=", "\\u003d"),
        encode_base64(secret),
    }


def encode_base64(text: str) -> str:
    """Return the Base64 encoding of `text` as UTF-8."""
    return base64.b64encode(text.encode()).decode()
