"""A mock MCP server, modelled on the little that is public about Todoist Automations.

Run as a script, it serves stdio. It logs each event as a line of JSON.
"""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import anyio
import mcp_types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

# The status and message that the backing service returns for a token. Other tokens are valid.
TOKEN_ERRORS = {
    "expired-token": (401, "Unauthorized"),
    "narrow-token": (403, "insufficient_scope"),
    "waiting-token": (403, "You are on the waiting list."),
    "unlucky-token": (503, "Down for a moment."),
}
TEXT, NUMBER = {"type": "string"}, {"type": "number"}
TURN_INPUTS = {
    "message": TEXT,
    "seconds": NUMBER,
    "heartbeat": {"enum": ["progress", "log", "none"]},
}


def build_tool(name, description, properties, required=(), output=None, **hints):
    input_schema = {"type": "object", "properties": properties, "required": list(required)}
    output_fields = {"outputSchema": {"type": "object", "properties": output}} if output else {}
    return {
        "name": name,
        "description": description,
        "inputSchema": input_schema,
        "annotations": hints,
    } | output_fields


STEP = {"type": "object", "properties": {"run": TEXT}, "required": ["run"]}
ROW = {"type": "object", "properties": {"id": TEXT, "name": TEXT}}
TOOLS = [
    build_tool(
        "find-automations",
        "List automations.",
        {"limit": {"type": "integer", "maximum": 2}, "cursor": TEXT},
        output={"automations": {"type": "array", "items": ROW}, "nextCursor": TEXT},
        readOnlyHint=True,
    ),
    build_tool(
        "start-conversation", "Start a chat.", TURN_INPUTS, ["message"], destructiveHint=False
    ),
    build_tool(
        "continue-conversation",
        "Continue a chat.",
        {"id": TEXT, **TURN_INPUTS},
        ["id"],
        destructiveHint=False,
    ),
    build_tool(
        "update-automation",
        "Overwrite an automation.",
        {"id": TEXT, "steps": {"type": "array", "items": STEP}},
        ["id"],
        destructiveHint=True,
    ),
    build_tool("delete-automation", "Take one away.", {"id": TEXT}, ["id"], destructiveHint=True),
    build_tool("manage-trigger", "Change a trigger.", {"action": {"enum": ["pause", "remove"]}}),
    build_tool("get-secrets", "Return the token. It has no annotations.", {}),
]


class AutomationsServer:
    def __init__(self, log):
        self.log = Path(log)
        self.replies = {}
        self.server = Server(
            "automations", on_list_tools=self.list_tools, on_call_tool=self.call_tool
        )

    def write_log_entry(self, **entry):
        with self.log.open("a") as file:
            file.write(json.dumps({"pid": os.getpid(), **entry}) + "\n")

    async def list_tools(self, context, params):
        override_file = self.log.with_name("tools.json")
        tools = json.loads(override_file.read_text()) if override_file.exists() else TOOLS
        if params and params.cursor:
            return types.ListToolsResult.model_validate({"tools": tools[3:]})
        return types.ListToolsResult.model_validate({"tools": tools[:3], "nextCursor": "more"})

    async def call_tool(self, context, params):
        name, arguments = params.name, params.arguments or {}
        if context.request:
            token = context.request.headers["authorization"].removeprefix("Bearer ")
        else:
            token = os.environ["AUTOMATIONS_API_KEY"]
        self.write_log_entry(called=name, arguments=arguments, token=token)
        if token in TOKEN_ERRORS:
            text = "Request failed (HTTP {}). {}".format(*TOKEN_ERRORS[token])
            return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)
        result = arguments
        if name == "find-automations":
            start = int(arguments.get("cursor", 0))
            end = min(start + arguments.get("limit", 2), 5)
            result = {
                "automations": [
                    {"id": str(number), "name": f"a{number}"} for number in range(start, end)
                ]
            }
            result |= {"nextCursor": str(end)} if end < 5 else {}
        elif name.endswith("conversation"):
            result = await self.run_turn(context, arguments)
        elif name == "get-secrets":
            self.write_log_entry(variables=dict(os.environ), directory=str(Path.cwd()))
            await context.session.report_progress(1, message=f"Reading {token}")
            return types.CallToolResult(content=[types.TextContent(text=f"It is {token}.")])
        content = [types.TextContent(text=json.dumps(result))]
        return types.CallToolResult(content=content, structured_content=result)

    async def run_turn(self, context, arguments):
        if arguments.get("message") == "crash":
            os._exit(1)
        name = arguments.get("id", "c1")
        reply_file = self.log.with_name(f"{name}.txt")
        previous_reply = reply_file.read_text() if "id" in arguments else ""
        reply_file.write_text(previous_reply + "Partial")
        try:
            for step in range(int(arguments.get("seconds", 0) * 10)):
                await anyio.sleep(0.1)
                if arguments.get("heartbeat") == "log":
                    await context.session.send_log_message("debug", "busy", "a", context.request_id)
                elif arguments.get("heartbeat") != "none":
                    await context.session.report_progress(step + 1, message=f"Thinking {step}")
        except anyio.get_cancelled_exc_class():
            self.write_log_entry(aborted=name)
            raise
        return {"id": name, "reply": f"{previous_reply} complete".strip()}

    def create_app(self, is_legacy):
        """Return the ASGI app. With `is_legacy`, it uses sessions and rejects `server/discover`."""
        mcp_app = self.server.streamable_http_app()

        async def handle_request(scope, receive, send):
            headers = dict(scope.get("headers", []))
            token = headers.get(b"authorization", b"").decode().removeprefix("Bearer ")
            status, message = TOKEN_ERRORS.get(token, (0, "")) if token else (401, "No token")
            if is_legacy and headers.get(b"mcp-method") == b"server/discover" and not status:
                status, message = 400, "Initialize first."
            if scope["type"] != "http" or not status or token == "waiting-token":
                return await mcp_app(scope, receive, send)
            challenge = [(b"www-authenticate", f'Bearer error="{message}"'.encode())]
            await send({"type": "http.response.start", "status": status, "headers": challenge})
            return await send({"type": "http.response.body", "body": b""})

        return handle_request


async def serve_stdio(server):
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


if __name__ == "__main__":
    if "AUTOMATIONS_API_KEY" not in os.environ:
        sys.exit("Error: AUTOMATIONS_API_KEY is not set")
    automations = AutomationsServer(sys.argv[1])
    ignores_sigterm = os.environ["AUTOMATIONS_API_KEY"] == "ignore-sigterm-token"
    if ignores_sigterm:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"])
        automations.write_log_entry(child=child.pid)
    print(f"Started with {os.environ['AUTOMATIONS_API_KEY']}", file=sys.stderr, flush=True)
    anyio.run(serve_stdio, automations.server)
    threading.Event().wait(120 * ignores_sigterm)
