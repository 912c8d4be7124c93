"""Whichever request of a write command fails, the result lists the completed writes."""

from tests.support.examples import EXAMPLES, parametrize_examples
from tests.support.interfaces import assert_error, assert_success, get_warning_codes
from tests.support.loopback import Reply

WRITE_EXAMPLES = [example for example in EXAMPLES if example.command.effect != "read"]


@parametrize_examples(WRITE_EXAMPLES)
def test_failure_of_each_request_is_reported(example, server, connect):
    example.set_up(server, connect)
    assert_success(example.run_through_cli())
    is_write = [example.is_write(request) for request in server.requests]
    for index in range(is_write.index(True), len(is_write)):
        for status in (422, 500):
            failure = Reply({"message": "Rejected."}, status)
            envelope = example.run_with_response(server, index, failure)
            completed_count = sum(is_write[:index])
            if not any(is_write[index:]):
                assert (envelope["ok"], bool(get_warning_codes(envelope))) == (True, True), envelope
            elif completed_count == 0:
                assert_error(envelope, "HTTP")
            else:
                details = assert_error(envelope, "PARTIAL_WRITE")["details"]
                assert len(details["completed"]) == completed_count
                expected_status = {422: "failed", 500: "unknown"}[status]
                [failed] = details["failed"]
                assert failed["status"] == (expected_status if is_write[index] else "not sent")
