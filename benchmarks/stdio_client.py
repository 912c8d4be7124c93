"""An MCP server process with a minimal client, which adds almost nothing to measured times."""

import os
import re
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tests.support.stdio import StdioClient, start_process


class McpServerProcess(ExitStack):
    def __init__(self, command: Sequence[str], **variables: str) -> None:
        super().__init__()
        process_context = start_process(
            command, env=os.environ | variables, stderr=subprocess.DEVNULL
        )
        self._client = StdioClient(self.enter_context(process_context))
        self.tools = self._client.call_method("tools/list", {})["tools"]

    def call_tool(self, tool: str, **arguments: Any) -> str:
        result = self._client.call_method("tools/call", {"name": tool, "arguments": arguments})
        text: str = result["content"][0]["text"]
        assert not result.get("isError"), text
        return text

    def get_peak_megabytes(self) -> float:
        status = Path(f"/proc/{self._client.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
