"""toil-gen: generates an area's commands and typed client from API documents and an overlay.

`documents` loads a vendor's document and normalizes it to the model in `api`, which is recorded.
`overlay` loads the overlay, `compiler` combines it with the record, and `render` emits the files.
`scaffold` drafts a first overlay, `report` compares two versions of an area, and `commands` runs
these stages for each `toil-gen` command.
"""

import gc
import sys
from importlib.util import find_spec

_GEN_EXTRA_MODULES = (
    "bpe_openai",
    "distlib",
    "jinja2",
    "jsonpath",
    "jsonschema",
    "openapi_python_client",
    "packaging",
    "ruff",
    "yaml",
)


def main() -> None:
    """Run `toil-gen` and exit, after checking that the `gen` extra is installed."""
    if missing_modules := [name for name in _GEN_EXTRA_MODULES if find_spec(name) is None]:
        sys.exit(
            f"toil-gen requires toil's `gen` extra, but {missing_modules[0]} is not installed.\n"
            "Install the extra from toil's checkout: pip install '.[gen]'"
        )
    # The process is short-lived, and garbage collection takes a third of a large document's run.
    gc.disable()
    from toil_generator.cli import run

    sys.exit(run(sys.argv[1:]))
