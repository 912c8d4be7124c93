"""Detects operations whose names indicate another effect than their HTTP methods do."""

import re
from collections.abc import Iterable
from dataclasses import replace

from toil.runtime import Effect
from toil_generator.api.model import PATH_PARAMETER_PATTERN
from toil_generator.compiler.catalogue import CatalogueEntry, get_default_effect, get_highest_effect
from toil_generator.diagnostics import GeneratorError, YamlMapping
from toil_generator.scaffold.effect_verbs import (
    ATTRIBUTIVE_VERBS,
    NOUN_VERBS,
    QUALIFIERS,
    SAFE_VERBS,
    STATE_NOUNS,
    is_mutating_verb,
    list_verb_stems,
)
from toil_generator.scaffold.vocabulary import (
    DELETE_VERBS,
    READ_VERBS,
    extract_documented_verbs,
    get_procedure_name,
    is_plural,
    split_procedure_suffix,
)
from toil_generator.text import split_words

Words = tuple[str, ...]

# Words that can precede a verb, as in `bulk delete` or `harddelete`.
_VERB_MODIFIERS = ("batch", "bulk", "force", "hard", "mass", "multi", "permanently", "soft")
# These destroy something too, but a command retains them in its name.
_REVOKE_VERBS = frozenset("deprovision deregister revoke terminate uninstall unregister".split())
_DESTRUCTIVE_VERBS = DELETE_VERBS | _REVOKE_VERBS
# A word that precedes one of these is a verb, as in `Open a view`.
_DETERMINERS = ("a", "all", "an", "that", "the", "this", "your")
_SEARCH_VERBS = READ_VERBS.union("count describe filter lookup query search".split())
_FORMAT_SUFFIX_PATTERN = re.compile(r"\.(as[mph]x?|cgi|do|json|php|xml)$")


def infer_effect(entry: CatalogueEntry) -> Effect:
    """Infer the effect of `entry` from its method, path, id and summary."""
    operation = entry.operation
    if operation.method in ("DELETE", "HEAD", "OPTIONS"):
        return entry.effect
    name, is_procedure = _extract_name(entry)
    summary_words = _strip_modifiers(split_words(operation.summary[:60]))
    if operation.method == "GET":
        verb = _find_mutating_verb(entry, name, is_procedure, summary_words)
        return "delete" if _is_destructive(verb) else "write" if verb else "read"
    words = [*name, *extract_documented_verbs(operation), *summary_words[:1]]
    return "delete" if any(map(_is_destructive, words)) else entry.effect


def reject_outdated_effect(
    effects: YamlMapping, name: str, old_entry: CatalogueEntry, new_entry: CatalogueEntry
) -> None:
    """Raise if `effects[name]`, set for `old_entry`, would lower the effect of `new_entry`."""
    if old_entry.key == new_entry.key:
        return
    reviewed_effect = get_highest_effect(effects[name], _infer_default_effect(old_entry))
    new_effect = get_highest_effect(reviewed_effect, _infer_default_effect(new_entry))
    if new_effect != reviewed_effect:
        raise GeneratorError(
            f"Line {effects.get_line(name)} of the overlay makes `{old_entry.key}` a "
            f"{effects[name]}, but that operation is now `{new_entry.key}`, a {new_effect}. "
            "Delete that line, and run the command again."
        )


def _infer_default_effect(entry: CatalogueEntry) -> Effect:
    """Infer the effect of `entry` as if the overlay's `effects` did not name it."""
    return infer_effect(replace(entry, effect=get_default_effect(entry.operation)))


def is_probable_read(entry: CatalogueEntry) -> bool:
    """Return whether `entry` is a POST that is drafted as a write, but is named like a search."""
    if entry.operation.method != "POST" or entry.effect != "write":
        return False
    name, _ = _extract_name(entry)
    first_word, *other_words = split_words(entry.operation.summary[:20]) or ("",)
    summary_stems = list_verb_stems(first_word)
    # The other words can be verbs too, as in `Read or write a role`.
    verbs = [*name[:1], *extract_documented_verbs(entry.operation), *summary_stems, *other_words]
    # `POST /filter` may create a filter, and `POST /notifications/read` may mark them as read.
    is_named_search = bool(name) and name[0] in _SEARCH_VERBS and name != ("read",)
    is_documented_search = not _SEARCH_VERBS.isdisjoint(summary_stems)
    return (is_named_search or is_documented_search) and not any(map(is_mutating_verb, verbs))


def has_delete_verb(words: Iterable[str]) -> bool:
    """Return whether one of `words` is a delete verb, with or without a prefix such as `bulk`."""
    return any(_remove_modifier(word) in DELETE_VERBS for word in words)


def _is_destructive(word: str) -> bool:
    return _remove_modifier(word) in _DESTRUCTIVE_VERBS


def _remove_modifier(word: str) -> str:
    stems = (word.removeprefix(modifier) for modifier in _VERB_MODIFIERS)
    return next((stem for stem in stems if stem in _DESTRUCTIVE_VERBS), word)


def _strip_modifiers(words: Words) -> Words:
    return tuple(_remove_modifier(word) for word in words if word not in _VERB_MODIFIERS)


def _extract_name(entry: CatalogueEntry) -> tuple[Words, bool]:
    """Return the last name in the path of `entry`, and whether it names a procedure."""
    path = _FORMAT_SUFFIX_PATTERN.sub("", entry.path)
    if procedure := get_procedure_name(entry.operation) or split_procedure_suffix(path):
        return _strip_modifiers(procedure), True
    literals = PATH_PARAMETER_PATTERN.sub("", path).rstrip("/")
    return _strip_modifiers(split_words(literals.rpartition("/")[2])), False


def _find_mutating_verb(
    entry: CatalogueEntry, name: Words, is_procedure: bool, summary_words: Words
) -> str:
    """Return the verb that shows that the GET `entry` is not a read, or an empty string.

    `name` is the last name in its path, and `is_procedure` is true if that is a procedure's name.
    """
    summary_stems = list_verb_stems(summary_words[0]) if summary_words else []
    if not (READ_VERBS.isdisjoint(name[:1]) and SAFE_VERBS.isdisjoint(summary_stems)):
        return ""
    id_words = _strip_modifiers(split_words(entry.id))
    # Generators prefix ids with the method, so `get` there does not override a verb in the path.
    id_verb = next((word for word in id_words if word != "get" and _is_verb(word)), "")
    summary_verb = _find_summary_verb(summary_words, name, is_procedure)
    name_verb = _find_name_verb(name, is_procedure, entry)
    if name_verb and (is_procedure or id_verb not in SAFE_VERBS):
        return max(name_verb, summary_verb, key=_is_destructive)
    if not SAFE_VERBS.isdisjoint([id_verb, *name[:1], *name[-1:]]):
        return ""
    # The path has no known verb, as in `GET /oauth.access`, so the documentation decides.
    if summary_verb:
        return summary_verb
    is_id_action = id_words[:1] == (id_verb,) and id_words[-1] not in STATE_NOUNS
    is_confirmed = id_verb in summary_stems and "get" not in id_words
    return id_verb if is_id_action or is_confirmed else ""


def _is_verb(word: str) -> bool:
    return word in SAFE_VERBS or is_mutating_verb(word)


def _find_summary_verb(summary_words: Words, name: Words, is_procedure: bool) -> str:
    """Return the first of `summary_words` if it is clearly a verb. It is not a safe one.

    `name` is the last name in the path, and `is_procedure` is true if that is a procedure's name.
    """
    if not summary_words:
        return ""
    first_word, *stems = list_verb_stems(summary_words[0])
    has_object = len(summary_words) > 1 and summary_words[1] in _DETERMINERS
    for stem in (first_word, *stems):
        if is_mutating_verb(stem) and (has_object or is_procedure or stem in name):
            return stem
        if has_object and (stem in NOUN_VERBS or stem in name):
            return stem
    # Even an unknown verb counts for a procedure, as in `/boats.moor` with `Moors boats`.
    is_verb = has_object or any(stem in name[:1] for stem in stems)
    return first_word if is_procedure and is_verb else ""


def _find_name_verb(name: Words, is_procedure: bool, entry: CatalogueEntry) -> str:
    """Return the mutating verb in `name`, the last name in the path of `entry`, if it has one."""
    if not name or name[0] in QUALIFIERS:
        return ""
    first_word, last_word = name[0], name[-1]
    # A name such as `updateSettings` or `copyBoat` is usually a verb and its object.
    is_camel_case = len(name) > 1 and first_word + name[1].capitalize() in entry.path
    if is_mutating_verb(first_word):
        is_noun_phrase = (first_word in ATTRIBUTIVE_VERBS and is_plural(name)) or (
            last_word in STATE_NOUNS and first_word != "set"
        )
        is_add_on = name[:2] in (("add", "on"), ("add", "ons"))
        is_verb = is_procedure or is_camel_case or not (is_noun_phrase or is_add_on)
        return first_word if is_verb else ""
    if is_mutating_verb(last_word) and last_word not in ("connect", "set", "start", "write"):
        return last_word
    if first_word not in NOUN_VERBS or is_plural(name) or last_word in STATE_NOUNS:
        return ""
    if is_procedure or (is_camel_case and NOUN_VERBS[first_word] and entry.id[:3] != "get"):
        return first_word
    # `GET …/lock` next to `PUT …/lock` reads the lock, as does an operation with the id `getLock`.
    is_state = entry.operation.has_sibling_methods or "get" in split_words(entry.id)
    return first_word if len(name) == 1 and NOUN_VERBS[first_word] and not is_state else ""
