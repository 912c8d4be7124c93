"""Names the paging rules of merged commands, and maintains the overlay's `paging` key."""

from collections.abc import Iterator, Mapping
from typing import Any

from toil_generator.diagnostics import YamlMapping
from toil_generator.redraft.drafting import CommandDefinition, inline_paging_rule
from toil_generator.redraft.state import Digests, compute_digest, is_as_drafted
from toil_generator.text import make_unique_name


class PagingRules:
    """The `rules` of `overlay`, by name, and the `digests` of those that were drafted."""

    def __init__(self, overlay: YamlMapping, digests: Digests) -> None:
        self._overlay = overlay
        self.rules: dict[str, Any] = dict(overlay.get_mapping("paging"))
        self.digests = {name: digest for name, digest in digests.items() if name in self.rules}
        # If the user corrected a drafted rule, new commands that need it get the correction.
        self._names_by_digest = {digest: name for name, digest in self.digests.items()}
        self._names_by_digest |= {compute_digest(rule): name for name, rule in self.rules.items()}

    def extract_rule(self, name: str, command: CommandDefinition) -> dict[str, Any]:
        """Return the command `name`, with a rule's name instead of the rule in `command`."""
        if "paging" not in command:
            return command
        rule, current = command["paging"], self._overlay["commands"].get(name, {})
        if inline_paging_rule(current, self._overlay).get("paging") == rule:
            return command | {"paging": current["paging"]}
        digest = compute_digest(rule)
        if digest not in self._names_by_digest:
            rule_name = make_unique_name(f"by-{rule['style']}", self.rules, "-")
            self.rules[rule_name], self.digests[rule_name] = rule, digest
            self._names_by_digest[digest] = rule_name
        return command | {"paging": self._names_by_digest[digest]}

    def remove_obsolete_rules(self, merged_overlay: Mapping[str, Any]) -> None:
        """Remove the unedited rules that the overlay used, and that `merged_overlay` does not."""
        for name in set(_iter_rule_names(self._overlay)) - set(_iter_rule_names(merged_overlay)):
            if name in self.rules and is_as_drafted(self.rules, name, self.digests):
                del self.rules[name], self.digests[name]


def _iter_rule_names(value: Any) -> Iterator[str]:
    """Yield the rules that `value` names at any depth, such as in a lookup or a case."""
    if isinstance(value, dict):
        if isinstance(value.get("paging"), str):
            yield value["paging"]
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _iter_rule_names(item)
