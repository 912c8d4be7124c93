"""Finds the parameters through which an operation receives the connection's token."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache

from toil_generator.api.schemas import TypeTable
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.compiler.targets import RequestTarget, RequestTargets
from toil_generator.text import split_words

# These match a name's words after they are joined. An earlier pattern is the better candidate,
# because an API with two credentials uses the key as the application's id.
_NAME_PATTERNS = (
    re.compile(r"x?(\w*(auth|api|access|bearer|private|session))?token|x?auth(orization)?"),
    re.compile(r"x?(api|app)secret"),
    re.compile(r"x?(\w*(api|auth|access|subscription)|app)?key"),
)
# Many parameters have these names and are not credentials.
_GENERIC_NAMES = ("key", "token")
_CREDENTIAL_HELP_PATTERN = re.compile(
    r"(?i)((your|the|an?) )?(valid )?(auth\w*|api|access|bearer|oauth2?)[ -](token|key|secret)\b"
)
_OTHER_PURPOSE_PATTERN = re.compile(
    r"(?i)\b(activation|card|confirmation|continuation|cursor|device|invit\w+|pag(e|ing|ination)"
    r"|payment|push|refresh|reset|shar(e|ed|ing)|sync|verif\w+|webhook)\b"
)


def find_token_parameters(
    entries: list[CatalogueEntry], scheme_names: Collection[str]
) -> list[RequestTarget]:
    """Return a target for each parameter of `entries` that carries the token, most common first.

    `scheme_names` contains the names of the document's API keys. If it is not empty, a parameter
    with another name is a second credential, and is not selected.
    """
    candidates: dict[str, list[tuple[RequestTarget, str]]] = defaultdict(list)
    for entry in entries:
        for name, target in RequestTargets(entry).top_level:
            if _get_name_rank(name) is not None and _may_be_token(target, entry.types):
                help_text = entry.types.flatten_schema(target.schema).help
                candidates[_join_words(name)].append((target, help_text))
    declared_names = set(map(_join_words, scheme_names))
    for name in sorted(candidates, key=lambda name: _get_name_rank(name) or 0):
        if _is_credential(name, candidates[name], len(entries), declared_names):
            targets = {target.top_level_key: target for target, _ in candidates[name]}
            counts = Counter(target.top_level_key for target, _ in candidates[name])
            return [targets[key] for key, _ in counts.most_common()]
    return []


def is_unrelated_token(target: RequestTarget, types: TypeTable) -> bool:
    """Return whether `target` has a credential's name, but its description in `types` differs."""
    name = target.top_level_key.partition(".")[2]
    help_text = types.flatten_schema(target.schema).help
    return (
        _join_words(name) in _GENERIC_NAMES
        and _OTHER_PURPOSE_PATTERN.search(help_text) is not None
        and not _CREDENTIAL_HELP_PATTERN.match(help_text)
    )


def _is_credential(
    name: str, uses: list[tuple[RequestTarget, str]], operation_count: int, declared_names: set[str]
) -> bool:
    """Return whether the parameter `name` is the token. `uses` has its targets and descriptions."""
    # A body field often contains a secret for another service, which must not receive the token.
    parameter_uses = [(target, text) for target, text in uses if target.root != "body"]
    if declared_names:
        return name in declared_names and bool(parameter_uses)
    is_described = any(_CREDENTIAL_HELP_PATTERN.match(text) for _, text in uses)
    is_common = len(uses) * 2 > operation_count
    if not parameter_uses:
        return is_common and len(uses) > 1 and (is_described or name not in _GENERIC_NAMES)
    if is_common:
        is_always_required = len(uses) > 2 and all(target.required for target, _ in uses)
        return (
            name != "key" or is_described or (is_always_required and len(uses) == operation_count)
        )
    required_texts = [text for target, text in parameter_uses if target.required]
    # A token that few operations take is their subject, such as the token to revoke.
    if len(required_texts) * 4 <= operation_count:
        return False
    return name not in _GENERIC_NAMES or all(map(_CREDENTIAL_HELP_PATTERN.match, required_texts))


def _may_be_token(target: RequestTarget, types: TypeTable) -> bool:
    flat = types.flatten_schema(target.schema)
    return (
        target.root.partition(".")[0] in ("query", "header", "body")
        and flat.type in ("string", "")
        and not (flat.enum or is_unrelated_token(target, types))
    )


def _join_words(name: str) -> str:
    return "".join(split_words(name))


@cache
def _get_name_rank(name: str) -> int | None:
    text = _join_words(name)
    return next(
        (rank for rank, pattern in enumerate(_NAME_PATTERNS) if pattern.fullmatch(text)), None
    )
