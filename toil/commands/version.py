"""`version`."""

from toil import __version__
from toil.core.call import Call
from toil.core.inputs import Inputs


def get_version(call: Call, inputs: Inputs) -> dict[str, str]:
    """Return toil's version."""
    return {"version": __version__}
