"""Load the labelled queries, and find the rank of a correct row in a `find` result."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from toil._internal.naming import to_tool_name


@dataclass
class LabelledQuery:
    text: str
    expected_keys: list[str]

    @property
    def needs_operation(self):
        return " " in self.expected_keys[0]

    def find_rank(self, rows):
        """Return the 1-based rank of the first correct row, or None."""
        for rank, row in enumerate(rows, 1):
            if any(
                fnmatchcase(key, pattern)
                for key in _list_row_keys(row)
                for pattern in self.expected_keys
            ):
                return rank
        return None


def load_labelled_queries(name):
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    pairs = [line.split(" => ") for line in lines if not line.startswith("#")]
    return [LabelledQuery(text, expected.split(" | ")) for text, expected in pairs]


def format_operation_key(area, operation_key):
    return f"{area} {re.sub(r'{[^}]*}', '{}', operation_key)}"


def _list_row_keys(row):
    """Return the keys of a CLI `row`, whose usage names the command even if it is not a tool."""
    command = re.match(r"toil((?: [a-z][\w-]*)+)", row["usage"])[1].split()
    return [
        to_tool_name(" ".join(command)),
        *(format_operation_key(command[0], operation_key) for operation_key in row["operations"]),
    ]
