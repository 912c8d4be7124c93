"""A misspelt field in `select` never ends in a silent success, and a real one is accepted."""

import json

from tests.support.examples import parametrize_examples
from tests.support.interfaces import assert_error, assert_success, get_warning_codes


def get_first_object(result):
    candidate = result[0] if isinstance(result, list) and result else result
    return candidate if isinstance(candidate, dict) else {}


def select_fields(example, result, names):
    fields = ", ".join(map(json.dumps, names))
    example.reset_workspace()
    return example.run_through_cli(
        "--select", f"[].[{fields}]" if isinstance(result, list) else f"[{fields}]"
    )


@parametrize_examples()
def test_select_reports_a_misspelt_field_and_accepts_real_ones(example, server, connect):
    example.set_up(server, connect)
    result = assert_success(example.run_through_cli())
    names = list(get_first_object(result))
    if names:
        envelope = select_fields(example, result, names)
        assert envelope["ok"], envelope["error"]
        assert "UNKNOWN_FIELD" not in get_warning_codes(envelope)
    server.requests.clear()
    misspelt_name = max(names, key=len, default="title") + "x"

    envelope = select_fields(example, result, [misspelt_name])

    command = example.command
    has_views = all(isinstance(route.view, dict) for route in command.routes)
    if has_views or command.returns in ("text", "file") or not envelope["ok"]:
        assert_error(envelope, "INVALID_INPUT")
        assert server.requests == []
    elif result not in (None, []):
        assert "UNKNOWN_FIELD" in get_warning_codes(envelope)
