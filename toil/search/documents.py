"""Convert commands and operations to search documents: weighted sets of word stems."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from toil._internal.naming import to_tool_name
from toil.registry.model import CatalogueOperation, Command
from toil.runtime import Effect
from toil.search.stemming import normalize_text, stem_text, stem_word

PLACEHOLDER = re.compile(r"\{[^}\n]*\}")

_VERSION_SEGMENT = re.compile(r"v?\d.*|api|rest|latest|json")
_VERBS_BY_METHOD = {"POST": "create", "PUT": "update create", "PATCH": "update", "DELETE": "delete"}
_READ_VERB_STEMS = frozenset(map(stem_word, ("get", "list", "search")))


@dataclass(frozen=True)
class SearchDocument:
    """A command or an operation, in the form that the ranking scores.

    intent: the effect that a user who searches for it has in mind.
    stem_weights: the weight of each stem, which depends on the field that contains it.
    subject_weights: the weighted stems that a query for exactly this document would contain.
    resource_stems: the stems of the resource that it returns or changes.
    returns_list: whether it returns several resources.
    exact_names: its tool name, or its path and operation id.
    """

    intent: Effect
    stem_weights: dict[str, float]
    subject_weights: dict[str, float]
    resource_stems: frozenset[str]
    returns_list: bool
    exact_names: frozenset[str]


def get_intent(method: str, effect: Effect) -> Effect:
    """Return the intent of an operation with `method` and `effect`.

    A GET is a read to the user, even if its effect is higher because it returns secrets.
    """
    return "read" if method == "GET" else effect


def list_command_fields(command: Command, area_name: str) -> list[tuple[float, str]]:
    """Return the (weight, text) fields of `command` in `area_name`, by increasing weight."""
    inputs = " ".join(f"{spec.name} {spec.schema.get('enum', '')}" for spec in command.inputs)
    descriptions = " ".join(spec.schema.get("description", "") for spec in command.inputs)
    view_fields = " ".join(
        name for route in command.routes if isinstance(route.view, dict) for name in route.view
    )
    path = command.operations[0].partition(" ")[2] if command.operations else ""
    # Later sentences are advice, often about other commands.
    purpose, _, advice = command.summary.partition(". ")
    return [
        (0.25, f"{command.help} {descriptions}"),
        (0.4, advice),
        (0.45, view_fields if command.effect == "read" else ""),
        (0.5, inputs),
        (0.5, PLACEHOLDER.sub("", path)),
        (0.75, purpose),
        (0.85, " ".join(command.keywords)),
        (1.0, _get_short_name(command, area_name)),
    ]


def build_command_document(command: Command, area_name: str, area_text: str) -> SearchDocument:
    """Return the document for `command` in `area_name`, which `area_text` describes."""
    name_stems = [
        stem
        for stem in stem_text(_get_short_name(command, area_name))
        if stem not in _READ_VERB_STEMS
    ]
    resource_stems = name_stems[-1:] if command.effect == "read" else name_stems
    return SearchDocument(
        intent=command.effect,
        stem_weights=_compute_stem_weights(
            [(0.3, area_text), *list_command_fields(command, area_name)]
        ),
        subject_weights=dict.fromkeys(name_stems, 1.0),
        resource_stems=frozenset([*resource_stems, *stem_text(" ".join(command.keywords))]),
        returns_list=command.returns == "rows",
        exact_names=frozenset([to_tool_name(command.name)] if " " in command.name else []),
    )


def build_operation_document(
    operation: CatalogueOperation, area_text: str, compute_rarity: Callable[[str], float]
) -> SearchDocument:
    """Return the document for `operation`, in the area that `area_text` describes.

    `compute_rarity` returns near 0 for a stem that most of the area's operations contain, and at
    most 1.
    """
    literal_path = PLACEHOLDER.sub("", operation.path)
    segments = [
        [stem_word(word) for word in segment.split() if not _VERSION_SEGMENT.fullmatch(word)]
        for segment in normalize_text(literal_path.replace("/", "\n")).split("\n")
    ]
    *parents, leaf = list(filter(None, segments)) or [stem_text(operation.path)]
    intent = get_intent(operation.method, operation.effect)
    fields = [
        (0.3, area_text),
        (0.35, " ".join([*operation.query, *operation.body])),
        (0.4, operation.path),
        (0.6, " ".join(operation.tags)),
        (0.75, literal_path),
        (0.8, "" if intent == "read" else _VERBS_BY_METHOD.get(operation.method, "")),
        (0.85, f"{operation.id} {operation.summary}"),
    ]
    if intent == "read" and set(leaf) - _READ_VERB_STEMS:
        resource_stems = leaf[-1:]
    else:
        # The last segment can be an action, whose resource is the segment before it.
        resource_stems = leaf + parents[-1] if parents else leaf
    # An id of one word, such as `search`, would match queries that do not mean this operation.
    distinctive_ids = [operation.id] if len(stem_text(operation.id)) > 1 else []
    return SearchDocument(
        intent=intent,
        stem_weights=_compute_stem_weights(fields) | dict.fromkeys(leaf, 1.0),
        subject_weights={
            **{stem: 0.6 * compute_rarity(stem) for segment in parents for stem in segment},
            **{stem: 1.5 / len(leaf) ** 0.5 for stem in leaf if stem not in _READ_VERB_STEMS},
        },
        resource_stems=frozenset(resource_stems),
        returns_list=not operation.path.rstrip("/").endswith("}"),
        exact_names=frozenset([operation.path, *distinctive_ids]),
    )


def _get_short_name(command: Command, area_name: str) -> str:
    return command.name.removeprefix(f"{area_name} ") if command.needs_connection else command.name


def _compute_stem_weights(fields: list[tuple[float, str]]) -> dict[str, float]:
    lines = normalize_text(join_as_lines(text for _, text in fields)).split("\n")
    return {
        stem_word(word): weight
        for (weight, _), line in zip(fields, lines, strict=True)
        for word in line.split()
    }


def join_as_lines(texts: Iterable[str]) -> str:
    """Join `texts` with one line for each, so that one call can normalize them all."""
    return "\n".join([text.replace("\n", " ") for text in texts])
