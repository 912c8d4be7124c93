"""The accuracy of `find`. Fix a class of failures, and never tune for a single query."""

from fnmatch import fnmatchcase

import pytest

from tests.search.labelled_queries import format_operation_key, load_labelled_queries
from tests.support.interfaces import assert_success, call_cli
from toil._internal.json_codec import dump_json
from toil._internal.naming import to_tool_name
from toil.config.settings import Settings
from toil.search.formatting import build_result_row
from toil.search.index import get_area_index
from toil_generator.report.tokens import count_tokens

QUERY_SETS = ["tuning", "held_out"]


@pytest.mark.parametrize("name", QUERY_SETS)
def test_top_five_accuracy_is_at_least_90_percent(name):
    queries, correct_count = load_labelled_queries(name), 0
    for query in queries:
        envelope = call_cli("find", query.text)
        assert len(assert_success(envelope)) <= 5
        assert count_tokens(dump_json(envelope)) <= 1200
        correct_count += bool(query.find_rank(assert_success(envelope)))
    assert correct_count / len(queries) >= 0.9


def test_every_expected_key_exists():
    keys = set()
    for area in Settings().areas:
        keys |= set(map(to_tool_name, area.command_names))
        operations = [
            operation for name in area.info.services for operation in area.get_catalogue(name)
        ]
        keys |= {
            format_operation_key(area.name, f"{operation.method} {operation.path}")
            for operation in operations
        }
    expected_keys = {
        key
        for name in QUERY_SETS
        for query in load_labelled_queries(name)
        for key in query.expected_keys
    }
    assert [
        pattern
        for pattern in expected_keys - keys
        if not any(fnmatchcase(key, pattern) for key in keys)
    ] == []


@pytest.mark.parametrize("is_cli", [True, False])
def test_five_largest_rows_are_within_the_token_budget(is_cli):
    token_counts = []
    for area in Settings().areas:
        index = get_area_index(area, tuple(area.info.services))
        rows = (
            build_result_row(index, document_id, (), is_cli=is_cli, max_tokens=224)
            for document_id in range(len(index.operation_keys))
        )
        token_counts += [count_tokens(dump_json(row)) for row in rows]
    assert len(token_counts) > 9000
    assert sum(sorted(token_counts)[-5:]) <= 1150
