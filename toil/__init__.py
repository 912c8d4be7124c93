"""Work services as CLI commands, MCP tools and Python calls."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from toil import mcp
    from toil.errors import ToilError
    from toil.library import connect, run

__version__ = "0.1.0"
__all__ = ["ToilError", "connect", "mcp", "run"]


def __getattr__(name: str) -> Any:
    # Imported on first use, to keep the start-up of the CLI and of generated clients fast.
    if name == "mcp":
        return importlib.import_module("toil.mcp")
    if name in __all__:
        module = "toil.errors" if name == "ToilError" else "toil.library"
        return getattr(importlib.import_module(module), name)
    raise AttributeError(f"module 'toil' has no attribute {name!r}")
