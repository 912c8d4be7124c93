"""A 200 response with an unexpected body is reported, for every request of every command."""

from tests.support.examples import parametrize_examples
from tests.support.interfaces import assert_success, get_warning_codes
from tests.support.loopback import Reply

LOGIN_PAGE = b'<!DOCTYPE html><title>Log in</title><form><input type="password"></form>'
RESPONSES = {
    "error message": Reply({"message": "maintenance"}),
    "failure flag": Reply({"success": False, "error": "unavailable", "requestId": "1"}),
    "login page": Reply(LOGIN_PAGE, headers={"Content-Type": "text/html"}),
    "unrelated object": Reply({"gateway": {"region": "eu"}}),
}


@parametrize_examples()
def test_unexpected_response_is_reported(example, server, connect):
    example.set_up(server, connect)
    assert_success(example.run_through_cli())
    is_write = [example.is_write(request) for request in server.requests]
    accepts_any_json = [accepts_any_object(example, request) for request in server.requests]
    faults = {}
    for index in range(len(is_write)):
        for name, response in RESPONSES.items():
            if name == "unrelated object" and accepts_any_json[index]:
                continue
            envelope = example.run_with_response(server, index, response)
            if fault := find_fault(envelope, name, is_write[: index + 1]):
                faults[index, name] = fault
    assert not faults


def accepts_any_object(example, request):
    """Whether the response is a file's content, or one whose fields are not documented."""
    operation, _ = example.match_operation(request)
    index = example.area.get_response_index(example.deployment)
    documented = operation and index.operations.get(f"{operation.method} {operation.path}")
    is_content = request.headers["accept"] != "application/json" or (
        documented and documented.media_types
    )
    is_file = example.command.returns == "file" and request.headers["accept-encoding"] == "identity"
    return (
        is_content
        or is_file
        or not (documented and (documented.fields or documented.type == "array"))
    )


def find_fault(envelope, response_name, is_write):
    """Return the envelope or its error if it misreports the response, and None otherwise.

    `is_write` has an entry for each request, up to the one that received the response.
    """
    if envelope["ok"]:
        # An optional lookup, or a read after the last write, reports its failure as a warning.
        codes = set(get_warning_codes(envelope))
        if is_write[-1] and codes != {"UNEXPECTED_RESPONSE"}:
            return envelope
        if response_name != "unrelated object":
            codes.discard("UNEXPECTED_RESPONSE")
        return None if codes else envelope
    error = envelope["error"]
    if error["code"] not in ("HTTP", "AUTH", "PARTIAL_WRITE"):
        return error
    return error if is_write[-1] and "outcome is unknown" not in error["message"] else None
