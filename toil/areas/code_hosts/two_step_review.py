"""A review on a host where the verdict and its comment are separate writes."""

from collections.abc import Callable
from typing import Any

from toil.extension import Call, InvalidInputError, format_input_name


def submit_review(
    call: Call, send_verdict: Callable[[str], Any], send_comment: Callable[[str], Any]
) -> dict[str, str]:
    """Pass the input `verdict` to `send_verdict`, and then the input `body` to `send_comment`.

    Each is a write step of `call`, so a failure of the second is reported as PARTIAL_WRITE.
    """
    verdict, body = call.inputs["verdict"], call.inputs.get("body")
    if verdict == "comment" and not body:
        raise InvalidInputError(
            "The verdict comment needs a body.", f"Add {format_input_name('body')}."
        )
    if verdict != "comment":
        call.start_write_step(f"the {verdict} verdict")
        send_verdict(verdict)
    if body:
        call.start_write_step(
            "the comment",
            f"Then send only the comment, with {format_input_name('verdict')} set to comment.",
        )
        send_comment(body)
    return {"verdict": verdict}
