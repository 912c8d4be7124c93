"""Derives a `<resource> <action>` command name for each operation.

A name depends only on its operation: `GET /repos/{repo}/issues` becomes `repo-issue list`. Other
operations affect it only if they would get exactly the same name.
"""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

from toil._internal.naming import to_tool_name
from toil_generator.api.model import PATH_PARAMETER_PATTERN
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.compiler.limits import MAX_TOOL_NAME_LENGTH
from toil_generator.documents.normalize import HTTP_METHODS
from toil_generator.scaffold.effect_verbs import NOUN_VERBS, is_mutating_verb
from toil_generator.scaffold.effects import is_probable_read
from toil_generator.scaffold.vocabulary import (
    ACTION_VERBS,
    CREATE_VERBS,
    DELETE_VERBS,
    READ_VERBS,
    UPDATE_VERBS,
    extract_documented_verbs,
    get_procedure_name,
    is_plural,
    split_procedure_suffix,
    to_singular,
)
from toil_generator.text import split_words

Words = tuple[str, ...]

_IGNORED_SEGMENT_PATTERN = re.compile(
    r"_?apis?|json|rest|latest|-"
    # A version or a date, such as `v2`, `v1beta1`, `api-v1_1` or `2019-01-01-preview`.
    r"|(api[-_]?)?v?\d+([-._]\d+)*([-._]?(alpha|beta|preview|rc)\d*)?|v\d+([a-z]+\d*)+",
    re.IGNORECASE,
)
# A path that consists of one of these verbs and a noun, such as `/deleteBoat`, is a procedure.
_PROCEDURE_VERBS = "add create delete describe get list remove set update".split()
_QUERY_VERBS = READ_VERBS.union(
    "autocomplete check compare count download export lookup preview query search validate".split()
)
_METHOD_ACTIONS = {"POST": "create", "PUT": "update", "PATCH": "update", "HEAD": "check"}


@dataclass
class _NameParts:
    """The parts of the path and method of `entry` from which its name is built.

    `trailing_parameters` names the path parameters after the last noun, `ignored_words` contains
    the words of segments such as `api` and `v2`, and `is_collection` is true for a plural noun.
    """

    entry: CatalogueEntry
    nouns: list[Words]
    action: Words
    trailing_parameters: list[str]
    ignored_words: Words
    is_collection: bool

    @property
    def resource(self) -> list[Words]:
        """The nouns in the default name: the first one and the last two."""
        return self.nouns[:-2][:1] + self.nouns[-2:]


def assign_command_names(
    area: str,
    entries: list[CatalogueEntry],
    list_entries: set[CatalogueEntry],
    fallback_resource: str,
    existing_names: dict[CatalogueEntry, str] | None = None,
) -> dict[CatalogueEntry, str]:
    """Return a unique command name in `area` for each of `entries`.

    `list_entries` contains the operations that return rows. `fallback_resource` is used for an
    operation whose path and tags contain no noun. The entries in `existing_names` retain those.
    """
    existing_names = existing_names or {}
    max_length = MAX_TOOL_NAME_LENGTH - len(area) - 1
    names: dict[CatalogueEntry, str] = {}
    owners_by_tool_name: dict[str, _NameParts] = {}
    collisions = []
    for parts in sorted(
        (_extract_name_parts(entry, entry in list_entries, fallback_resource) for entry in entries),
        key=lambda parts: (parts.entry not in existing_names, _get_precedence(parts)),
    ):
        default_name = join_command_name(parts.resource, parts.action, max_length)
        name = existing_names.get(parts.entry, default_name)
        owner = owners_by_tool_name.setdefault(to_tool_name(name), parts)
        if owner is parts:
            names[parts.entry] = name
        else:
            collisions.append((parts, owner))
    for parts, owner in collisions:
        names[parts.entry] = next(
            name
            for name in _iter_alternative_names(parts, owner, max_length)
            if to_tool_name(name) not in owners_by_tool_name
        )
        owners_by_tool_name[to_tool_name(names[parts.entry])] = parts
    return names


def join_command_name(nouns: list[Words], action: Words, max_length: int) -> str:
    """Join `nouns` and `action` into a command name, shortened to `max_length` characters."""
    # Drop a noun that the next one repeats, as in `teams/{team}/external-teams`.
    nouns = [noun for noun, child in pairwise(nouns) if not set(noun) <= set(child)] + nouns[-1:]
    while len(nouns) > 1 and len("-".join(chain(*nouns, action))) > max_length:
        del nouns[-2]
    resource_words, action_words = list(chain(*nouns)), list(action)

    def is_too_long() -> bool:
        return len("-".join(resource_words + action_words)) > max_length

    # Drop inner words first, because the first and last words of each part are most specific.
    while is_too_long() and len(resource_words) + len(action_words) > 2:
        if len(resource_words) > max(len(action_words) - 2, 1):
            del resource_words[0 if len(resource_words) == 2 else 1]
        else:
            del action_words[1]
    while is_too_long():
        longer = max(resource_words, action_words, key=lambda words: len(words[0]))
        longer[0] = longer[0][:-1]
    resource = "-".join(resource_words)
    # Every area already has the built-in resource `api`.
    return f"{'own-api' if resource == 'api' else resource} {'-'.join(action_words)}"


def _get_precedence(parts: _NameParts) -> tuple[bool, bool, bool, int, int, int, str]:
    """Return a sort key. Of several operations with the same name, the first one retains it."""
    operation = parts.entry.operation
    # An action on a collection should have no trailing parameter; any other should have one.
    applies_to_collection = parts.action in (("list",), ("create",)) or (
        parts.action == ("get",) and not parts.is_collection
    )
    expected_parameter_count = 0 if applies_to_collection else 1
    # `GET …/merge` only checks the state, so the operation that merges gets the name `merge`.
    is_status_check = parts.entry.effect == "read" and parts.action[0] not in _QUERY_VERBS
    return (
        operation.deprecated,
        is_status_check,
        parts.action == ("delete",) and operation.method != "DELETE",
        len(parts.nouns),
        abs(len(parts.trailing_parameters) - expected_parameter_count),
        HTTP_METHODS.index(operation.method.lower()),
        parts.entry.key,
    )


def _extract_name_parts(entry: CatalogueEntry, is_list: bool, fallback_resource: str) -> _NameParts:
    literals: list[Words] = []
    ignored_words: list[str] = []
    parameters: list[str] = []
    path = entry.path.removesuffix(".json")
    has_procedure_suffix = bool(split_procedure_suffix(path))
    is_dotted = has_procedure_suffix and ":" not in path.rpartition("/")[2]
    for segment in re.split(r"[/.]" if is_dotted else r"/|:(?![^{]*\})", path):
        text = PATH_PARAMETER_PATTERN.sub("", segment)
        if _IGNORED_SEGMENT_PATTERN.fullmatch(text) or split_words(text) == ("api",):
            ignored_words += split_words(text)
        elif split_words(text):
            literals.append(_split_segment(text))
            parameters = []
        parameters += PATH_PARAMETER_PATTERN.findall(segment)
    if procedure := get_procedure_name(entry.operation):
        literals.append(procedure)
    # As in `/chat.postMessage`, `/?Action=DeleteBoat` and `/boats/{id}:archive`.
    ends_with_action = has_procedure_suffix or procedure
    is_collection = bool(literals) and is_plural(literals[-1])
    if len(literals) == 1 and len(literals[0]) > 1 and literals[0][0] in _PROCEDURE_VERBS:
        action, literals = literals[0][:1], [literals[0][1:]]
    elif literals and (ends_with_action or _is_action(literals[-1], entry, bool(parameters))):
        action = literals.pop()
        if not literals and len(action) > 1 and procedure:
            action, literals = action[:1], [action[1:]]
    else:
        action = _infer_action(entry, is_list, is_collection, bool(parameters))
    if literals[1:] and literals[-1] == action:
        literals.pop()  # `DELETE /timers/delete` becomes `timer delete`.
    if not literals:
        fallbacks = map(split_words, [*entry.operation.tags, fallback_resource])
        literals = [next(filter(_is_specific_name, fallbacks), ("root",))]
    nouns = [(*noun[:-1], to_singular(noun[-1])) for noun in literals]
    return _NameParts(entry, nouns, action, parameters, tuple(ignored_words), is_collection)


def _split_segment(text: str) -> Words:
    """Split the path segment `text` into words, without splitting one such as `k8s`."""
    return tuple(re.sub(r"(?<=\d) s\b", "s", " ".join(split_words(text))).split())


def _is_specific_name(name: Words) -> bool:
    return bool(name) and to_singular(name[-1]) not in ("api", "default")


def _is_action(segment: Words, entry: CatalogueEntry, has_parameters: bool) -> bool:
    """Return whether `segment`, the last literal in the path of `entry`, is a verb phrase."""
    method = entry.operation.method
    verb = segment[1] if segment[0] in ("bulk", "batch") and len(segment) > 1 else segment[0]
    if method == "GET" and entry.effect != "read":
        return verb in ACTION_VERBS or is_mutating_verb(verb) or verb in NOUN_VERBS
    if (
        method == "POST"
        and len(segment) == 1
        and is_probable_read(entry)
        and not is_plural(segment)
    ):
        return verb in (*ACTION_VERBS, "filter", "paginate")
    if method == "POST" and len(segment) == 1 and (is_mutating_verb(verb) or NOUN_VERBS.get(verb)):
        return True
    if verb not in ACTION_VERBS or method not in ("GET", "POST", "PUT", "PATCH"):
        return False
    if len(segment) == 1:
        return True
    if method == "GET":
        return verb in ("get", "list", "find", "search", "validate")
    # `merge-requests` and `check-runs` are nouns, but `add-users` is not.
    may_be_noun = has_parameters or is_plural(segment)
    return not may_be_noun or verb in (*DELETE_VERBS, "add", "create", "get", "set", "update")


def _infer_action(
    entry: CatalogueEntry, is_list: bool, is_collection: bool, has_parameters: bool
) -> Words:
    """Infer the action of `entry`, whose path contains none, from its method and documentation."""
    operation = entry.operation
    verbs = extract_documented_verbs(operation)
    if entry.effect == "delete":
        return ("delete",)
    if operation.method == "GET":
        if has_parameters:
            return ("list",) if is_list and ("list" in verbs or not is_collection) else ("get",)
        response = entry.types.flatten_schema(operation.response_schema)
        is_untyped = operation.returns == "json" and not response.fields
        may_be_list = response.type == "array" or (
            is_collection and (is_untyped or "list" in verbs)
        )
        return ("list",) if is_list or may_be_list else ("get",)
    if operation.method == "POST" and verbs:
        if verbs[0] in UPDATE_VERBS:
            return ("update",)
        if verbs[0] in READ_VERBS:
            return ("query",)
        if verbs[0] not in CREATE_VERBS and not is_collection:
            return (verbs[0],)
    return (_METHOD_ACTIONS.get(operation.method, operation.method.lower()),)


def _iter_alternative_names(parts: _NameParts, owner: _NameParts, max_length: int) -> Iterator[str]:
    """Yield names for `parts`, best first, that distinguish it from `owner` of its default name."""
    method = parts.entry.operation.method
    action = parts.action
    if method != owner.entry.operation.method and parts.nouns == owner.nouns:
        is_put_update = (method, action) == ("PUT", ("update",))
        action = ("replace",) if is_put_update else (*action, method.lower())
    resources = [parts.resource]
    if parts.nouns != owner.nouns:
        distinct_nouns = [noun for noun in parts.nouns if noun not in owner.nouns]
        resources = [
            [noun for noun in parts.nouns if noun == distinct_noun or noun in parts.resource]
            for distinct_noun in distinct_nouns
        ]
        resources += [parts.nouns, *([noun, parts.nouns[-1]] for noun in distinct_nouns)]
    for suffix in [(), *_iter_distinguishing_suffixes(parts, owner)]:
        for resource in resources:
            yield join_command_name(resource, (*action, *suffix), max_length)
    digest = hashlib.sha256(parts.entry.key.encode(errors="replace")).hexdigest()
    for start in range(len(digest) - 4):
        yield join_command_name(parts.resource, (*action, digest[start : start + 4]), max_length)


def _iter_distinguishing_suffixes(parts: _NameParts, owner: _NameParts) -> Iterator[Words]:
    """Yield action suffixes, most informative first, that apply to `parts` but not to `owner`."""
    entry, other = parts.entry, owner.entry
    parameters = PATH_PARAMETER_PATTERN.findall(entry.path)
    other_parameters = PATH_PARAMETER_PATTERN.findall(other.path)
    extra_parameters = [
        split_words(name)
        for name in parameters
        if name not in other_parameters and split_words(name)
    ]
    yield split_words(entry.operation.variant)[:3]
    yield tuple(word for word in parts.ignored_words if word not in owner.ignored_words)
    is_broader = len(parameters) < len(other_parameters) and not extra_parameters
    if is_broader and (parts.is_collection or parameters):
        yield ("all",)  # For a single resource, such as `PUT /user`, this is the last resort.
    for name in reversed(extra_parameters):
        yield ("by", *name)
    if len(extra_parameters) > 1:
        yield ("by", *extra_parameters[0], *extra_parameters[-1])
    if entry.document != other.document:
        yield split_words(entry.document)
    if entry.operation.method != other.operation.method:
        yield (entry.operation.method.lower(),)
    used_words = {*split_words(other.id), *parts.action, *chain(*parts.resource)}
    yield tuple(
        word for word in split_words(entry.id) if word not in used_words and not word.isdigit()
    )[-3:]
    yield tuple(word for word in split_words(entry.path) if word not in split_words(other.path))[
        -2:
    ]
    yield ("all",) if is_broader else ()
