"""Summarizes what a draft guessed and what it could not infer, for the user to confirm."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from toil.registry.model import Auth, Command, Service
from toil_generator.compiler.area import CompiledArea
from toil_generator.compiler.catalogue import CatalogueEntry, get_default_effect
from toil_generator.compiler.services import is_origin
from toil_generator.scaffold.effects import is_probable_read
from toil_generator.scaffold.paging import explain_missing_rule
from toil_generator.scaffold.service import SourceDocument, get_url_origin, list_entries

_MAX_LISTED_NAMES = 5
_MAX_LISTED_REASONS = 3


def format_draft_summary(documents: list[SourceDocument], area: CompiledArea) -> str:
    """Return the decisions to confirm in `area`, which was just drafted from `documents`.

    Each line starts with the overlay key to edit.
    """
    (service,) = area.info.services.values()
    (compiled_entries,) = area.entries.values()
    (package,) = area.client_packages.values()
    # Only these have the details that a record omits, such as response headers.
    entries = {entry.key: entry for entry in list_entries(documents)}
    names = _map_command_names(area.commands)
    paging_styles: dict[str, str] = {
        variant.entry.key: variant.paging.style
        for variant in package.list_variants()
        if variant.paging and variant.paging.style != "none"
    }
    for entry in compiled_entries:
        entries[entry.key].effect = entry.effect
    selected = [entry for entry in entries.values() if entry.label in names]
    lines_by_key = {
        "auth": _describe_authentication(documents, service),
        "tokenParameters": _describe_token_parameters(service),
        "origins": _describe_servers(selected, names, service),
        "responses": _describe_response_rules(service),
        "effects": _describe_effects(selected, names, paging_styles),
        "paging": _describe_paging(selected, names, paging_styles),
    }
    lines = [f"  {key}: {line}" for key, key_lines in lines_by_key.items() for line in key_lines]
    return "\n".join(["Confirm these in the overlay:", *lines])


def _map_command_names(commands: list[Command]) -> dict[str, str]:
    """Map the label of each operation in `commands` to its command's name, without the area."""
    return {
        label: command.name.partition(" ")[2]
        for command in commands
        for label in command.operations
    }


def _format_names(names: Iterable[str]) -> str:
    unique_names = sorted(set(names))
    omitted_count = len(unique_names) - _MAX_LISTED_NAMES
    text = ", ".join(unique_names[:_MAX_LISTED_NAMES])
    return f"{text} and {omitted_count} more" if omitted_count > 0 else text


def _describe_auth(auth: Auth) -> str:
    if auth.location == "basic":
        return "the password of basic authentication"
    if auth.location == "header":
        return f"the header `{auth.name}: {auth.prefix}<token>`"
    return f"the {'cookie' if auth.location == 'cookie' else 'query parameter'} `{auth.name}`"


def _describe_authentication(documents: list[SourceDocument], service: Service) -> Iterator[str]:
    declared = [method for document in documents for method in document.api.auth]
    description = " or ".join(map(_describe_auth, service.auth))
    if not declared:
        yield f"The document declares no method, so this is a guess: {description}."
    elif Auth("header") in service.auth:
        yield f"The token is sent in {description}. The document names no prefix for it."
    else:
        yield f"The token is sent in {description}, as the document declares."
    used_names = {"Authorization", *(auth.name for auth in service.auth)}
    key_names = {
        name
        for method in declared
        if isinstance(method, dict)
        for location, name in method.items()
        if location != "prefix"
    }
    if unused_names := key_names - used_names:
        yield f"These API keys are declared too, but are not sent: {_format_names(unused_names)}."


def _describe_token_parameters(service: Service) -> Iterator[str]:
    if service.token_parameters:
        keys = _format_names(service.token_parameters)
        yield f"These look like the credential, so they receive the connection's token: {keys}."


def _describe_servers(
    entries: list[CatalogueEntry], names: dict[str, str], service: Service
) -> Iterator[str]:
    names_by_origin: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        names_by_origin[get_url_origin(entry.operation.server)].append(names[entry.label])
    for origin, command_names in sorted(names_by_origin.items()):
        if origin in service.origins:
            yield f"{origin} also receives the token, for: {_format_names(command_names)}."
        elif origin not in ("", get_url_origin(service.base_url or "")):
            reason = "is not listed" if is_origin(origin) else "is not a complete URL"
            yield f"{origin} {reason}, so these fail: {_format_names(command_names)}."


def _describe_response_rules(service: Service) -> Iterator[str]:
    for rule in service.response_rules:
        scope = f", for: {_format_names(rule.operations)}" if rule.operations else ""
        yield f"A 2xx response is an error if {rule.when}{scope}."


def _describe_effects(
    entries: list[CatalogueEntry], names: dict[str, str], paging_styles: dict[str, str]
) -> Iterator[str]:
    names_by_text: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        if entry.effect != get_default_effect(entry.operation):
            subject = "GET operations" if entry.operation.method == "GET" else "Writes"
            text = f"{subject} that are drafted as {entry.effect}s"
        elif is_probable_read(entry) or (entry.effect == "write" and entry.key in paging_styles):
            text = "Writes that look like reads, and are proposed in a comment"
        else:
            continue
        names_by_text[text].append(names[entry.label])
    for text, command_names in sorted(names_by_text.items()):
        yield f"{text}: {_format_names(command_names)}."
    if not names_by_text:
        yield "Every effect follows from the HTTP method."


def _describe_paging(
    entries: list[CatalogueEntry], names: dict[str, str], paging_styles: dict[str, str]
) -> Iterator[str]:
    if style_counts := Counter(paging_styles.values()).most_common():
        counts = ", ".join(f"{count} by {style}" for style, count in style_counts)
        yield f"Lists with an inferred rule: {counts}."
    names_by_reason: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        if entry.key not in paging_styles and (reason := explain_missing_rule(entry)):
            names_by_reason[reason].append(names[entry.label])
    reasons = sorted(names_by_reason, key=lambda reason: -len(names_by_reason[reason]))
    for reason in reasons[:_MAX_LISTED_REASONS]:
        yield f"No rule, because {reason}: {_format_names(names_by_reason[reason])}."
    other_names = [
        name for reason in reasons[_MAX_LISTED_REASONS:] for name in names_by_reason[reason]
    ]
    if other_names:
        yield f"No rule, for other reasons: {_format_names(other_names)}."
