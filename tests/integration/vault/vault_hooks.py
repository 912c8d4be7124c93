"""The hook of the area that test_vault.py packages."""

from toil.extension import REDACTION_MASK


def redact(request, response):
    """Mask the `pin` of a note in `response`."""
    if isinstance(response, dict):
        return {
            key: REDACTION_MASK if key == "pin" else redact(request, value)
            for key, value in response.items()
        }
    return response
