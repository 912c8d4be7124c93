"""Select the best ranked matches, without duplicates."""

import re
from collections import Counter

from toil.search.ranking import SearchMatch

# Applied for each earlier command of the same name in another area, and for each earlier operation
# with the same terms, so that results also include other interpretations of the query.
_REPEAT_PENALTY = 0.93


def select_matches(ranked: list[SearchMatch], limit: int) -> list[SearchMatch]:
    """Return up to `limit` distinct matches from `ranked`, best first."""
    selected: list[SearchMatch] = []
    for match in _penalize_repeats(_replace_operations_with_commands(ranked)):
        if len(selected) == limit:
            break
        if not any(_is_duplicate(match, earlier) for earlier in selected):
            selected = [earlier for earlier in selected if not _is_command_for(match, earlier)]
            selected.append(match)
    return selected


def _replace_operations_with_commands(ranked: list[SearchMatch]) -> list[SearchMatch]:
    """Drop each operation that is a command's main one, and let the command inherit its score."""
    commands_by_operation: dict[tuple[object, str], SearchMatch] = {}
    for match in ranked:
        if match.command:
            for main_key, *_ in match.scope.index.list_command_operations(match.command):
                commands_by_operation.setdefault((match.scope, main_key), match)
    remaining = []
    for match in ranked:
        if command_match := commands_by_operation.get((match.scope, match.operation_key)):
            command_match.score = max(command_match.score, match.score)
        else:
            remaining.append(match)
    return sorted(remaining, key=lambda match: -match.score)


def _penalize_repeats(ranked: list[SearchMatch]) -> list[SearchMatch]:
    group_sizes: Counter[object] = Counter()
    # A command's penalty also applies to its area's later matches, so that none overtakes it.
    area_penalties: Counter[object] = Counter()
    for match in ranked:
        if match.command:
            group: object = match.command.name.split(" ", 1)[-1]
            area_penalties[match.scope] = max(area_penalties[match.scope], group_sizes[group])
            penalty_count = area_penalties[match.scope]
        else:
            group = match.scope, match.term_indexes
            penalty_count = area_penalties[match.scope] + group_sizes[group]
        match.score *= _REPEAT_PENALTY**penalty_count
        group_sizes[group] += 1
    return sorted(ranked, key=lambda match: -match.score)


def _is_command_for(match: SearchMatch, other: SearchMatch) -> bool:
    """Return whether `match` is a command that calls the operation `other`."""
    if match.command is None or match.scope is not other.scope:
        return False
    key_lists = match.scope.index.list_command_operations(match.command)
    return any(other.operation_key in keys for keys in key_lists)


def _is_duplicate(match: SearchMatch, earlier: SearchMatch) -> bool:
    """Return whether `match` is an operation that adds nothing to the `earlier` match."""
    if match.command or match.scope is not earlier.scope:
        return False
    if earlier.command:
        return _is_command_for(earlier, match)
    # Deployments name equivalent operations too differently to compare, so a result uses only one.
    deployments = set(match.scope.index.list_deployments(match.operation_key))
    if deployments.isdisjoint(match.scope.index.list_deployments(earlier.operation_key)):
        return True
    return _get_variant_key(match) == _get_variant_key(earlier)


def _get_variant_key(match: SearchMatch) -> tuple[str, ...]:
    """Return a key shared by variants of one path, such as GET `search_1` and POST `search_2`."""
    operation = match.scope.index.get_operation(match.document_id)
    name = re.sub(r"[-_]\d+$", "", operation.id) or operation.method
    return name, operation.effect, operation.path
