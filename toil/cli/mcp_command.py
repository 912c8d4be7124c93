"""The `toil mcp` command, which starts the MCP server."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from toil.cli.help import build_flag_row, write_heading, write_section
from toil.cli.options import CONFIG, WORKSPACE, build_option
from toil.cli.output import print_text, report_error
from toil.cli.parsing import InputCommand
from toil.errors import ToilError

_SUMMARY = "Serve the commands as MCP tools over stdio."
_OPTIONS = [
    build_option("areas", "string", "Serve exactly these: jira,confluence"),
    build_option("tools", "string", "Serve only these: 'jira_issue_*,version'"),
    build_option("compact", "boolean", "Serve everything through four tools."),
    CONFIG,
    WORKSPACE,
]
_TERMINAL_NOTICE = (
    "toil mcp is an MCP server: an assistant starts it and talks to it over stdin and stdout.\n"
    "Run `toil setup mcp <client>` to see how to register it. Press Ctrl-C to stop it.\n"
)


class McpCommand(InputCommand):
    """`toil mcp`. Its errors go to stderr, because stdout is only for protocol messages."""

    def __init__(self) -> None:
        super().__init__("mcp", _SUMMARY, {spec.name: spec for spec in _OPTIONS})

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Parse `args` into `ctx.params`."""
        with _report_errors_on_stderr(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        """Serve until the process exits."""
        with _report_errors_on_stderr(ctx):
            try:
                from toil.mcp.server import create_server
                from toil.mcp.stdio import serve_stdio
            except ImportError as error:
                raise ToilError(
                    "UNSUPPORTED",
                    f"The MCP SDK cannot be loaded: {error}.",
                    f"Install it: {sys.executable} -m pip install 'mcp>=2.4,<3'",
                ) from None
            options = ctx.params
            for name in options.keys() & {"areas", "tools"}:
                options[name] = [item.strip() for item in options[name].split(",") if item.strip()]
            server = create_server(**options)
            if sys.stdin.isatty():
                print_text(_TERMINAL_NOTICE, sys.stderr)
            serve_stdio(server)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Write the command's help to `formatter`."""
        write_heading(formatter, self.format_usage_line(), _SUMMARY)
        write_section(formatter, "Flags", [build_flag_row(spec) for spec in _OPTIONS])


@contextmanager
def _report_errors_on_stderr(context: click.Context) -> Iterator[None]:
    try:
        yield
    except click.exceptions.Exit:  # after --help
        raise
    except KeyboardInterrupt:
        context.exit(130)
    except Exception as error:
        context.exit(report_error(error, sys.stderr))
