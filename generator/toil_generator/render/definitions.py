"""The definitions in a typed client's `models.py`."""

import keyword
import re
from dataclasses import dataclass, field

_STRING_OR_NAME_PATTERN = re.compile(r"""(['"])(?:\\.|(?!\1).)*\1|\w+""")


@dataclass
class TypedDictDefinition:
    """A TypedDict to render. `fields` maps each key to its annotation.

    `help` describes the class, and `field_help` those keys that have a description. If `alias_of`
    is set, the TypedDict is rendered as an alias of that identical one.
    """

    name: str
    help: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    field_help: dict[str, str] = field(default_factory=dict)
    alias_of: str = ""

    @property
    def supports_class_syntax(self) -> bool:
        """Whether every key is a valid attribute name that ruff accepts in a class statement."""
        return all(
            name.isidentifier()
            and name.isascii()
            and not (keyword.iskeyword(name) or name.startswith("__") or name in ("l", "I", "O"))
            for name in self.fields
        )


def mark_aliases(definitions: list[TypedDictDefinition]) -> None:
    """Make identical `definitions` aliases of the one that has the shortest name."""
    ordered = sorted(definitions, key=lambda definition: (len(definition.name), definition.name))
    canonical_names: dict[str, str] = {}

    def get_canonical_name(token: re.Match[str]) -> str:
        return canonical_names.get(token[0], token[0])

    # Iterate to a fixed point: definitions can differ only in names that are themselves aliases.
    while True:
        names_by_content: dict[object, str] = {}
        updated_names = {}
        for definition in ordered:
            fields = tuple(
                (key, _STRING_OR_NAME_PATTERN.sub(get_canonical_name, annotation))
                for key, annotation in definition.fields.items()
            )
            content = (fields, definition.help, tuple(definition.field_help.items()))
            updated_names[definition.name] = names_by_content.setdefault(content, definition.name)
        if updated_names == canonical_names:
            break
        canonical_names = updated_names
    for definition in definitions:
        if canonical_names[definition.name] != definition.name:
            definition.alias_of = canonical_names[definition.name]
