"""Split identifiers, paths and prose into words, and reduce the words to stems.

A Snowball stemmer ranks about equally well, but is many times slower on a catalogue's vocabulary
and does not stem abbreviations such as "PRs".
"""

import re
import string
from functools import lru_cache

from toil.search.vocabulary import COMPOUNDS, SPELLING_VARIANTS, UNSTEMMED_WORDS

_CAPITALIZED_WORD = re.compile(r"([A-Z](?:[A-Z]+(?:s(?![a-z])|(?![a-z]))|[a-z0-9]*))")
_SEPARATORS = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_SUFFIX = re.compile(r"(?<=...)(?:ing|(?<!e)ed)$|(?<=....)(?:(?<=[st])ion|ment)$")


def normalize_text(text: str) -> str:
    """Return `text` as lowercase words separated by spaces.

    Line breaks are preserved, so that one call can normalize an entire catalogue.
    """
    normalized = " ".join(_CAPITALIZED_WORD.split(text)).lower()
    normalized = normalized.encode(errors="replace").translate(_SEPARATORS).decode()
    normalized = normalized.replace("  ", " ").replace("  ", " ")
    for compound, word in COMPOUNDS.items():
        normalized = normalized.replace(compound, word)
    return normalized


@lru_cache(maxsize=20_000)
def stem_word(word: str) -> str:
    """Return the stem of `word`, which its inflections and spelling variants share."""
    stem = _strip_suffixes(word)
    return _CANONICAL_STEMS.get(stem, stem)


def stem_text(text: str) -> list[str]:
    """Return the stem of each word in `text`."""
    return [stem_word(word) for word in normalize_text(text).split()]


def _strip_suffixes(word: str) -> str:
    if len(word) > 2 and word[-1] == "s" and not word.endswith(("ss", "us", "sis")):
        word = word[:-1]
    if word in UNSTEMMED_WORDS:
        return word
    if word.endswith(("ing", "ed", "ion", "ment")):
        word = _SUFFIX.sub("", word)
    if len(word) > 3 and word[-1] == word[-2] and word[-1] in "bglmnprt":
        word = word[:-1]
    if len(word) > 3:
        word = word.removesuffix("e")
        return word[:-1] + "i" if word[-1] == "y" else word
    return word


_CANONICAL_STEMS = {
    _strip_suffixes(other): _strip_suffixes(word)
    for word, *others in SPELLING_VARIANTS
    for other in others
}
