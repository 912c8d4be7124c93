"""Match a request's method and path to a catalogued operation."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from toil.registry.model import CatalogueOperation
from toil.runtime import EFFECTS, Effect

_PLACEHOLDER = re.compile(r"\{([^}]*)\}")


def get_effect_level(effect: Effect) -> int:
    """Return the rank of `effect`, in which read < write < delete."""
    return EFFECTS.index(effect)


def get_method_effect(method: str) -> Effect:
    """Return the default effect of the HTTP `method`."""
    if method in ("GET", "HEAD", "OPTIONS"):
        return "read"
    return "delete" if method == "DELETE" else "write"


def match_operation(
    operations: Sequence[CatalogueOperation], method: str, path: str
) -> CatalogueOperation | None:
    """Return the one of `operations` that `method` and the percent-encoded `path` reach, or None.

    If servers could route the path differently, return the operation with the highest effect.
    """
    # Servers implement HEAD by running GET.
    methods = {method, "GET"} if method == "HEAD" else {method}
    candidates = [operation for operation in operations if operation.method in methods]
    matches = [_find_most_specific(candidates, variant) for variant in _list_path_variants(path)]
    if matches[0] is None:
        return None
    return max(filter(None, matches), key=lambda operation: get_effect_level(operation.effect))


def get_max_path_effect(operations: Sequence[CatalogueOperation], method: str, path: str) -> Effect:
    """Return the highest effect among the `operations` of `method` that `path` could reach."""
    candidates = [operation for operation in operations if operation.method == method]
    matches = (_find_most_specific(candidates, variant) for variant in _list_path_variants(path))
    return max((match.effect for match in matches if match), key=get_effect_level, default="read")


def _list_path_variants(path: str) -> list[str]:
    """Return `path` as written, then with slashes decoded, and then with suffixes removed."""
    as_written = "/".join(unquote(segment).replace("/", "%2F") for segment in path.split("/"))
    without_parameters = re.sub(r";[^/]*", "", unquote(path))
    without_extension = re.sub(r"\.(json|xml)$", "", without_parameters)
    variants = [as_written, unquote(path), without_parameters, without_extension]
    return list(
        dict.fromkeys(re.sub(r"/+", "/", variant).rstrip("/").lower() for variant in variants)
    )


def _find_most_specific(
    operations: Iterable[CatalogueOperation], path: str
) -> CatalogueOperation | None:
    """Return the one of `operations` whose template matches `path` most specifically.

    A template is more specific than another if its placeholders cover a proper subset of the
    characters that the other's cover. Otherwise, the operation with the higher effect is selected.
    """
    matches = [
        (operation, {index for name in match.groupdict() for index in range(*match.span(name))})
        for operation in operations
        # Checking the literal parts first avoids compiling a pattern for every operation.
        if all(part in path for part in _PLACEHOLDER.split(operation.path.rstrip("/").lower())[::2])
        if (match := re.fullmatch(_build_path_pattern(operation), path, re.IGNORECASE))
    ]
    priorities = [
        (get_effect_level(operation.effect), -len(covered), index)
        for index, (operation, covered) in enumerate(matches)
        if not any(other_covered < covered for _, other_covered in matches)
    ]
    return matches[max(priorities)[2]][0] if priorities else None


def _build_path_pattern(operation: CatalogueOperation) -> str:
    def build_group(index: int, name: str) -> str:
        pattern = operation.patterns.get(name, ".+" if name in operation.segments else "[^/]+")
        return f"(?P<value{index}>{pattern})"

    # Literal text is at the even indexes, and placeholder names are at the odd ones.
    return "".join(
        build_group(index, part) if index % 2 else re.escape(part)
        for index, part in enumerate(_PLACEHOLDER.split(operation.path.rstrip("/")))
    )
