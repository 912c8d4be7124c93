"""Selects the operations that become commands, for `--include` and `--exclude`."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

from toil.errors import format_suggestion
from toil_generator.compiler.catalogue import CatalogueEntry
from toil_generator.diagnostics import GeneratorError


@dataclass(frozen=True)
class OperationFilter:
    """The `include` and `exclude` patterns. With no `include`, every operation is included.

    A pattern matches a tag, or a path and everything under it. `*` is a wildcard.
    """

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def select_entries(self, entries: list[CatalogueEntry]) -> list[CatalogueEntry]:
        """Return the `entries` that pass the filter. A pattern that matches none is an error."""
        included = _find_matches(self.include, entries) if self.include else set(entries)
        selected = included - _find_matches(self.exclude, entries)
        if not selected:
            raise GeneratorError(
                f"--exclude {', '.join(self.exclude)} leaves no operation. Use a narrower pattern."
            )
        return [entry for entry in entries if entry in selected]

    def is_selected(self, entry: CatalogueEntry) -> bool:
        """Return whether `entry` passes the filter."""
        is_included = not self.include or any(_is_match(pattern, entry) for pattern in self.include)
        return is_included and not any(_is_match(pattern, entry) for pattern in self.exclude)


def _find_matches(patterns: tuple[str, ...], entries: list[CatalogueEntry]) -> set[CatalogueEntry]:
    all_matches = set()
    for pattern in patterns:
        matches = {entry for entry in entries if _is_match(pattern, entry)}
        if not matches:
            valid_names = {
                name for entry in entries for name in (*entry.operation.tags, entry.path)
            }
            raise GeneratorError(
                f"No operation has the tag or path `{pattern}`. "
                f"{format_suggestion(pattern, sorted(valid_names))}"
            )
        all_matches |= matches
    return all_matches


def _is_match(pattern: str, entry: CatalogueEntry) -> bool:
    return (
        any(fnmatchcase(tag.casefold(), pattern.casefold()) for tag in entry.operation.tags)
        or fnmatchcase(entry.path, pattern)
        or fnmatchcase(entry.path, f"{pattern.rstrip('/')}/*")
    )
