"""A dry run sends no write request, and lists the write requests of the real run."""

from tests.support.examples import EXAMPLES, parametrize_examples
from tests.support.interfaces import assert_success, get_warning_codes


@parametrize_examples([example for example in EXAMPLES if example.command.effect != "read"])
def test_dry_run_lists_writes_of_real_run(example, server, connect):
    def list_sent_writes():
        return [
            (request.method, server.url + request.target)
            for request in server.requests
            if (operation := example.match_operation(request)[0]) and operation.effect != "read"
        ]

    example.set_up(server, connect)
    dry_run = example.run_through_cli("--dry-run")
    dry_run_writes = [
        (request["method"], request["url"]) for request in assert_success(dry_run)["requests"]
    ]
    assert dry_run_writes
    assert list_sent_writes() == []

    assert_success(example.run_through_cli())

    sent_writes = list_sent_writes()
    assert dry_run_writes == sent_writes[: len(dry_run_writes)]
    # A later write may depend on the response to an earlier one. The dry run must then warn.
    assert get_warning_codes(dry_run) == ([] if dry_run_writes == sent_writes else ["DRY_RUN"])
