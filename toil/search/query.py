"""Parse a search query into area names, weighted terms and the intended effect."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from toil.registry.model import AreaInfo
from toil.runtime import EFFECTS
from toil.search import vocabulary
from toil.search.stemming import normalize_text, stem_text, stem_word

MAX_QUERY_CHARS = 500

_SYNONYM_SIMILARITY, _RELATED_SIMILARITY = 0.8, 0.6
_LOCATION_WEIGHT, _FILTER_WEIGHT, _QUOTED_TEXT_WEIGHT = 0.75, 0.4, 0.25
_MAX_PHRASE_WORDS = 4
_NON_NOUNS = (
    vocabulary.STOP_WORDS
    | vocabulary.FILTER_WORDS
    | vocabulary.QUOTE_MARKERS
    | vocabulary.QUESTION_WORDS
)

# A literal value in a query, such as `PAY-12`, is replaced by the noun for its type.
_NOUNS_BY_VALUE_PATTERN = {
    r"(?i)\b(?:CVE|GHSA)-[\w-]+": " vuln ",
    r"\b[A-Z][A-Z0-9]+-\d+\b": " issue ",
    r"\b(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{7,40}\b": " commit ",
    r"(?<!\S)[\w./-]*\w\.(?:md|py|ts|go|java|ya?ml|json|toml|txt|pdf|png|csv)\b": " file ",
}


@dataclass(frozen=True)
class QueryTerm:
    """One word of a query. `forms` maps each stem that can match it to a similarity of up to 1."""

    stem: str
    forms: Mapping[str, float]
    weight: float


@dataclass(frozen=True)
class SearchQuery:
    """A parsed query.

    head_stem: the stem of the head noun, which names the resource that the query is about.
    effect_weights: the score factor for documents of each effect.
    expects_list: whether the query is for several resources.
    raw_tokens: the unmodified words, which can include a tool name, a path or an operation id.
    """

    terms: list[QueryTerm]
    head_stem: str
    effect_weights: Mapping[str, float]
    expects_list: bool
    raw_tokens: frozenset[str]


def extract_area_names(text: str, areas: Iterable[AreaInfo]) -> tuple[list[str], list[str]]:
    """Return the names of the `areas` that `text` mentions, and its remaining normalized words."""
    text = text[:MAX_QUERY_CHARS]
    for pattern, noun in _NOUNS_BY_VALUE_PATTERN.items():
        text = re.sub(pattern, noun, text)
    # Names are compared without spaces, so that "sauce labs" matches `saucelabs`.
    areas_by_alias = {
        "".join(normalize_text(alias).split()): area
        for area in areas
        for alias in (*area.aliases, area.name)
    }
    area_names, other_words = [], []
    words = normalize_text(text).split()
    while words:
        lengths = range(1 if words[0] in vocabulary.ARTICLES else _MAX_PHRASE_WORDS, 0, -1)
        length = next((count for count in lengths if "".join(words[:count]) in areas_by_alias), 1)
        area = areas_by_alias.get("".join(words[:length]))
        if area and area.name not in area_names:
            area_names.append(area.name)
        # A user's area can be named after one of its resources, so the word is also a term.
        if not area or (length == 1 and stem_word(words[0]) in stem_text(" ".join(area.commands))):
            other_words.append(words[0])
        words = words[length:]
    if len(area_names) > 1:
        # One area can be the subject of a query for another, as in "jira integration in sentry".
        other_words += ["for", *area_names]
    return area_names, other_words


def parse_query(text: str, words: list[str], is_indexed: Callable[[str], bool]) -> SearchQuery:
    """Parse the query `text`, whose `words` are those that `extract_area_names` returned.

    `is_indexed` returns whether any searched document contains a stem.
    """
    words = [part for word in _replace_phrases(words) for part in _split_compound(word, is_indexed)]
    head_noun = _find_head_noun(words)
    expects_list = "list" in words or "all" in words or _is_plural(head_noun)
    return SearchQuery(
        terms=_build_terms(words),
        head_stem=stem_word(head_noun),
        effect_weights=dict(zip(EFFECTS, _infer_effect_weights(words, expects_list), strict=True)),
        expects_list=expects_list,
        raw_tokens=frozenset(text[:MAX_QUERY_CHARS].split()),
    )


def _replace_phrases(words: list[str]) -> list[str]:
    result: list[str] = []
    while words:
        lengths = range(_MAX_PHRASE_WORDS, 1, -1)
        length = next(
            (count for count in lengths if " ".join(words[:count]) in vocabulary.PHRASES), 0
        )
        result += vocabulary.PHRASES[" ".join(words[:length])].split() if length else words[:1]
        words = words[length or 1 :]
    return [word for word in result if word != "please"]


def _split_compound(word: str, is_indexed: Callable[[str], bool]) -> list[str]:
    """Split an unknown `word` into two indexed words if possible, such as "branchprotection"."""
    stem = stem_word(word)
    if word in vocabulary.STOP_WORDS or stem in _get_related_stems() or is_indexed(stem):
        return [word]
    pairs = ([word[:index], word[index:]] for index in range(4, min(len(word) - 1, 16)))
    return next(
        (pair for pair in pairs if all(is_indexed(stem_word(part)) for part in pair)), [word]
    )


def _build_terms(words: list[str]) -> list[QueryTerm]:
    terms: dict[str, QueryTerm] = {}
    # A quote marker or a preposition lowers the weight of the words after it.
    clause_weight = 1.0
    for index, word in enumerate(words):
        if word in vocabulary.QUOTE_MARKERS and terms:
            clause_weight = _QUOTED_TEXT_WEIGHT
        elif word in vocabulary.PREPOSITIONS and terms:
            clause_weight = _LOCATION_WEIGHT
        elif word not in vocabulary.STOP_WORDS and not word.isdigit():
            stem = stem_word(word)
            weight = min(clause_weight, _FILTER_WEIGHT if word in vocabulary.FILTER_WORDS else 1)
            terms.setdefault(stem, QueryTerm(stem, _build_forms(words, index), weight))
    return list(terms.values())


def _build_forms(words: list[str], index: int) -> dict[str, float]:
    """Return the stems that can match `words[index]`, with their similarity to it."""
    stem = stem_word(words[index])
    # Relate an agent noun and its verb, such as "watcher" and "watch", in either direction.
    verb = words[index].removesuffix("s").removesuffix("er")
    derived_word = verb if len(verb) >= 5 and stem.endswith("er") else f"{stem}er"
    return {
        stem_word(derived_word): _SYNONYM_SIMILARITY,
        **_get_related_stems().get(stem, {}),
        # The word itself, and its concatenations with adjacent words, which APIs often use.
        **{
            stem_word("".join(words[start:end])): 1
            for start in range(max(0, index - 2), index + 1)
            for end in range(index + 1, start + 4)
        },
    }


def _find_head_noun(words: list[str]) -> str:
    """Return the last word of the first noun phrase, such as "keys" in "list deploy keys"."""
    has_verb = bool(words) and (words[0] in vocabulary.VERBS or _is_imperative(words))
    head_noun = ""
    for word in words[1:] if has_verb else words:
        is_noun = word not in _NON_NOUNS and not word.isdigit()
        if head_noun and (not is_noun or word in vocabulary.READ_VERBS or _is_plural(head_noun)):
            break
        head_noun = word if is_noun else head_noun
    return head_noun


def _is_plural(word: str) -> bool:
    return word.endswith("s") and stem_word(word) == stem_word(word[:-1])


def _is_imperative(words: list[str]) -> bool:
    """Return whether `words` start with a verb and an article, as in "cordon a node"."""
    first, second = [*words, "", ""][:2]
    return (
        second in vocabulary.ARTICLES
        and first not in vocabulary.STOP_WORDS
        and not _is_plural(first)
    )


def _infer_effect_weights(words: list[str], expects_list: bool) -> tuple[float, float, float]:
    """Return the score factors for reads, writes and deletes."""
    first = words[0] if words else ""
    if first in vocabulary.QUESTION_WORDS or first in vocabulary.READ_VERBS:
        return 1, 0.55, 0.4
    if first in vocabulary.UNDO_VERBS:
        return 0.6, 1, 1
    if first in ("execute", "run"):
        return 0.9, 1, 0.6
    for word in words:
        if word in vocabulary.DELETE_VERBS:
            return 0.5, 0.7, 1
        if word in vocabulary.STRONG_WRITE_VERBS:
            return 0.6, 1, 0.7
    if _is_imperative(words) or (first in vocabulary.WRITE_VERBS and not expects_list):
        return 0.6, 1, 0.7
    if first in vocabulary.WRITE_VERBS and first != "new":
        # The verb can also start a compound noun, as in "merge conflicts".
        return 0.95, 1, 0.7
    return (1, 0.65, 0.5) if expects_list else (1, 0.85, 0.7)


@cache
def _get_related_stems() -> dict[str, dict[str, float]]:
    """Return, for each stem, the similarity of its synonyms and related stems."""
    relations = [
        *((word, others, _RELATED_SIMILARITY) for word, *others in vocabulary.RELATED_WORDS),
        *((word, group, _SYNONYM_SIMILARITY) for group in vocabulary.SYNONYMS for word in group),
    ]
    related: dict[str, dict[str, float]] = {}
    for word, others, similarity in relations:
        related.setdefault(stem_word(word), {}).update(
            dict.fromkeys(map(stem_word, others), similarity)
        )
    return related
