"""Declares the built-in commands. Their handlers are in `toil.commands`."""

from typing import Any

from toil.registry.model import AreaInfo, Command, Input, Route
from toil.runtime import EFFECTS, Effect

MCP_CLIENTS = ["claude-code", "codex", "vscode", "cursor", "claude-desktop"]
SHELLS = ["bash", "zsh", "fish", "powershell"]
HTTP_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"]

# Additional search terms for `find`.
_KEYWORDS = {
    "wait": "poll until watch finished ready block",
    "connections add": "connect sign-in login configure token import kubeconfig",
    "connections login": "rotate renew expired token password",
    "connections list": "configured connected services accounts",
    "connections test": "token valid works credentials whoami ping",
    "connections writes": "enable allow disable read-only",
    "connections remove": "disconnect logout",
    "doctor": "diagnose troubleshoot health proxy certificate",
    "audit list": "history log calls",
    "setup mcp": "install claude cursor codex vscode",
    "describe": "help schema usage flags",
}


def _build_flag(
    name: str, description: str = "", type_name: str = "string", **schema: Any
) -> Input:
    description_field = {"description": description} if description else {}
    return Input(name, {"type": type_name, **schema, **description_field})


def _build_positional(name: str, *, required: bool = True, **schema: Any) -> Input:
    return _build_flag(name, **schema)._replace(required=required, positional=True)


def _build_command(
    name: str, handler: str, summary: str, *inputs: Input, effect: Effect = "read", **fields: Any
) -> Command:
    fields = {"needs_connection": False, "open_world": False, "examples": [{}], **fields}
    return Command(
        name,
        summary,
        effect,
        [Route(handler=f"toil.commands.{handler}")],
        list(inputs),
        keywords=_KEYWORDS.get(name, "").split(),
        **fields,
    )


def _build_cli_command(
    name: str, handler: str, summary: str, *inputs: Input, **fields: Any
) -> Command:
    return _build_command(name, handler, summary, *inputs, tool=False, **fields)


_CONNECTION_NAME = _build_positional("name", pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$")
_TOKEN_STDIN = _build_flag(
    "tokenStdin", "Read the token, then each secret header, from standard input.", "boolean"
)
_HEADER_INPUTS = [
    _build_flag(
        "header", "A header for a gateway: 'X-Tenant: acme'", "array", items={"type": "string"}
    ),
    _build_flag(
        "secretHeader",
        "The name of a header whose value is prompted for and stored like the token.",
        "array",
        items={"type": "string"},
    ),
]
_DOSSIER_NAME = _build_positional("name", required=False)

CORE_SUMMARIES = {
    "commands": "List every command.",
    "describe": "Show one command's inputs and examples.",
    "find": "Find the command or API operation for a task.",
    "wait": "Repeat a read until a condition is true.",
    "connections": "Add, test and choose connections to your services.",
    "dossiers": "Store a project's repositories, inputs and notes.",
    "skill": "Show or install the agent skill.",
    "setup": "Print a shell alias, completion or an MCP registration.",
    "doctor": "Check the config, credential store, network and connections.",
    "audit": "Read the local log of calls.",
    "version": "Show toil's version.",
}

CORE_COMMANDS = [
    _build_command("version", "version:get_version", CORE_SUMMARIES["version"]),
    _build_command(
        "commands", "commands:list_commands", CORE_SUMMARIES["commands"], _build_flag("area")
    ),
    _build_command(
        "describe",
        "describe:describe_command",
        CORE_SUMMARIES["describe"],
        _build_positional("tool"),
        examples=[{"tool": "connections_test"}],
    ),
    _build_command(
        "find",
        "find:find_commands",
        CORE_SUMMARIES["find"],
        _build_positional("words"),
        _build_flag("area"),
        Input("limit", {"type": "integer", "minimum": 1, "maximum": 100}, default=5),
        examples=[{"words": "why did the build fail"}],
    ),
    _build_command(
        "wait",
        "wait:wait_until",
        "Repeat a read tool until a condition holds. Keep timeout under your call limit.",
        Input("tool", {"type": "string"}, required=True),
        _build_flag("input", type_name="object"),
        Input("until", {"type": "string", "description": "JMESPath over its data"}, required=True),
        Input("interval", {"type": "string", "description": "Like 15s"}, default="15s"),
        Input("timeout", {"type": "string", "description": "Like 10m"}, default="10m"),
        help="Some MCP clients time out a call even if it reports progress. For example: "
        "toil wait --until \"state == 'closed'\" -- <area> issue get 12",
        open_world=True,
        wraps_command=True,
        served_with_reads=True,
        examples=[{"tool": "version", "until": "version", "timeout": "30s"}],
    ),
    _build_cli_command(
        "connections add",
        "connections:add_connection",
        "Prompt for a token, test it, and store it in the OS credential store.",
        _CONNECTION_NAME._replace(required=False),
        Input("area", {"type": "string"}, required=True),
        _build_flag("baseUrl", "The URL of the service's home page."),
        _build_flag("deployment", enum=["cloud", "server"]),
        _build_flag("user", "The user or email address, for Basic authentication."),
        _build_flag("writes", "Allow calls with --allow-write to change data.", "boolean"),
        _build_flag("caFile", "A PEM file with a private certificate authority."),
        _build_flag("clientCert", "A PEM file with a client certificate and its key."),
        _build_flag("kubeconfig", "A kubeconfig to import the server and credentials from."),
        _build_flag("context", "The kubeconfig's context; by default the current one."),
        _build_flag("proxy", "The proxy's URL."),
        _build_flag("allowHttp", "Allow unencrypted http to other hosts.", "boolean"),
        Input("set", {"type": "object", "description": "A default: project=PAY"}, kind="pairs"),
        *_HEADER_INPUTS,
        _TOKEN_STDIN,
        effect="write",
        open_world=True,
        examples=[{"name": "work", "area": "AREA", "baseUrl": "https://example.com"}],
    ),
    _build_cli_command(
        "connections login",
        "connections:replace_token",
        "Replace a connection's token.",
        _CONNECTION_NAME,
        *_HEADER_INPUTS,
        _TOKEN_STDIN,
        effect="write",
        open_world=True,
        examples=[{"name": "work"}],
    ),
    _build_command(
        "connections list", "connections:list_connections", "List connections.", _build_flag("area")
    ),
    _build_command(
        "connections test",
        "connections:check_connections",
        "Test a connection's credentials; without name, test all.",
        _build_positional("name", required=False),
        open_world=True,
    ),
    _build_cli_command(
        "connections default",
        "connections:set_default_connection",
        "Make a connection its area's default.",
        _CONNECTION_NAME,
        effect="write",
        examples=[{"name": "work"}],
    ),
    _build_cli_command(
        "connections writes",
        "connections:set_writes",
        "Enable or disable writes on a connection.",
        _CONNECTION_NAME,
        _build_positional("state", enum=["on", "off"]),
        effect="write",
        examples=[{"name": "work", "state": "on"}],
    ),
    _build_cli_command(
        "connections remove",
        "connections:remove_connection",
        "Remove a connection and its stored token.",
        _CONNECTION_NAME,
        effect="delete",
        examples=[{"name": "work"}],
    ),
    _build_command(
        "dossiers list", "dossiers:list_dossiers", "List dossiers: a project's inputs and notes."
    ),
    _build_command(
        "dossiers show",
        "dossiers:show_dossier",
        "Show a dossier, by default the one that applies.",
        _DOSSIER_NAME,
    ),
    _build_command(
        "dossiers check",
        "dossiers:check_dossiers",
        "Check dossiers against your connections.",
        _DOSSIER_NAME,
    ),
    _build_cli_command(
        "dossiers init",
        "dossiers:create_dossier",
        "Create a dossier for this workspace.",
        _DOSSIER_NAME,
        _build_flag("shared", "Create it in the repository, to share it.", "boolean"),
        effect="write",
        examples=[{"name": "payments"}],
    ),
    _build_cli_command(
        "dossiers import",
        "dossiers:import_dossier",
        "Trust a repository's dossier, by copying it to your dossiers.",
        _DOSSIER_NAME,
        _build_flag("replace", "Replace your existing dossier of that name.", "boolean"),
        effect="write",
        examples=[{"name": "payments"}],
    ),
    _build_cli_command(
        "skill show",
        "skill:show_skill",
        "Show the skill's index, its page `core`, or an area's page.",
        _build_positional("area", required=False),
    ),
    _build_cli_command(
        "skill install",
        "skill:install_skill",
        "Write the skill where coding agents find it.",
        _build_flag("client", "By default claude-code.", enum=MCP_CLIENTS[:-1]),
        _build_flag("scope", "By default user.", enum=["user", "project"]),
        effect="write",
    ),
    _build_cli_command(
        "setup alias",
        "setup:build_shell_alias",
        "Print a shell alias for toil, and the line that enables completion.",
        _build_flag("shell", "By default the value of SHELL.", enum=SHELLS),
    ),
    _build_cli_command(
        "setup mcp",
        "setup:build_mcp_registration",
        "Print how to register the MCP server with a client.",
        _build_positional("client", enum=MCP_CLIENTS),
        _build_flag("scope", "By default user.", enum=["user", "project"]),
        _build_flag("areas", "Serve only these areas, separated by commas."),
        _build_flag("compact", "Serve everything through four tools.", "boolean"),
        examples=[{"client": "claude-code"}],
    ),
    _build_cli_command("doctor", "doctor:run_checks", CORE_SUMMARIES["doctor"], open_world=True),
    _build_cli_command(
        "audit list",
        "audit:list_entries",
        "List logged calls, newest first.",
        _build_flag("area"),
        _build_flag("month", "YYYY-MM", pattern=r"^\d{4}-\d{2}$"),
        returns="rows",
    ),
]

NAMES_SERVED_WITH_READS = [command.name for command in CORE_COMMANDS if command.served_with_reads]


def build_api_commands(area: AreaInfo) -> list[Command]:
    """Return `api read`, `api write` and `api delete`, which call any operation of `area`."""
    return [
        Command(
            f"{area.name} api {effect}",
            f"Call any other {effect} operation; find gives its path.",
            effect,
            [Route(handler="toil.commands.api:call_api")],
            [
                _build_positional("path"),
                _build_flag("method", enum=HTTP_METHODS),
                Input("query", {"type": "object"}, kind="pairs"),
                Input("body", {"description": "JSON"}, kind="long"),
            ],
            destructive=effect != "read",
        )
        for effect in EFFECTS
    ]
