"""Turn an OpenAPI document into commands and tools, step by step. It needs no account."""

import asyncio
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import service
from mcp import Client, StdioServerParameters

SCRIPTS = Path(sysconfig.get_path("scripts"))
OVERLAY = Path(__file__).resolve().with_name("overlay.yaml")


def print_step(text: str) -> None:
    print(f"\n== {text}", flush=True)


def run_command(line: str, expected_status: int = 0) -> None:
    print(f"\n$ {line}", flush=True)
    program, *arguments = shlex.split(line)
    if subprocess.call([SCRIPTS / program, *arguments]) != expected_status:
        sys.exit(f"`{line}` did not exit with status {expected_status}.")


def export_variable(name: str, value: str) -> None:
    print(f"$ export {name}={value}", flush=True)
    os.environ[name] = value


async def call_mcp_tools() -> None:
    arguments = ["mcp", "--areas", "books"]
    server = StdioServerParameters(
        command=str(SCRIPTS / "toil"), args=arguments, env={**os.environ}
    )
    async with Client(server) as client:
        print("tools/list ->", ", ".join(tool.name for tool in (await client.list_tools()).tools))
        for tool, inputs in [
            ("books_book_create", {"title": "Knots", "allowWrite": True}),
            ("books_book_list", {"status": "lent", "limit": 3, "outputFormat": "toon"}),
        ]:
            result = await client.call_tool(tool, inputs)
            print(f"\n{tool} {inputs} ->\n{result.structured_content}")
            if result.is_error:
                sys.exit(f"The tool {tool} returned an error.")


def run_tour(home: Path) -> None:
    url = service.start_server()
    print_step(
        f"A lending library is running at {url}. One command drafts an area from its document."
    )
    run_command(f"toil-gen add books {url}/openapi.yaml")

    print_step(
        "Connect. For a real service, `toil connections add` saves the token in the OS store."
    )
    export_variable("TOIL_BOOKS_BASE_URL", f"{url}/v1")
    export_variable("TOIL_BOOKS_TOKEN", service.TOKEN)
    run_command("toil books --help")
    run_command("toil books book get 7")

    print_step("The results are verbose. Edit the overlay to select commands and add views:")
    print(OVERLAY.read_text(encoding="utf-8"), flush=True)
    shutil.copy(OVERLAY, home / ".toil" / "specs" / "books")
    run_command(f"toil-gen update books --document {url}/openapi.yaml")
    run_command("toil books book get 7")
    run_command("toil books book list --status lent --output-format table")

    print_step(
        "toil follows the pages, checks inputs before sending, and explains how to fix an error."
    )
    run_command("toil books book list --all --select 'length(@)' --verbose")
    run_command("toil books book list --stats lent", expected_status=2)

    print_step("A write needs two opt-ins: one on the connection, one on the call.")
    run_command("toil books book create --title 'Tide Tables'", expected_status=1)
    export_variable("TOIL_BOOKS_WRITES", "true")
    run_command("toil books book create --title 'Tide Tables' --allow-write")

    print_step("The same commands are MCP tools. This is the MCP SDK's client, over stdio.")
    asyncio.run(call_mcp_tools())
    run_command("toil-gen tokens books")
    print_step("That is all. docs/own-api.md shows the same steps for your API.")


def main() -> None:
    # A temporary home, so that the tour neither reads nor changes the user's configuration.
    with tempfile.TemporaryDirectory() as home:
        for name in [name for name in os.environ if name.startswith("TOIL_")]:
            del os.environ[name]
        os.environ |= {"HOME": home, "USERPROFILE": home}
        os.chdir(home)
        try:
            run_tour(Path(home))
        finally:
            os.chdir(OVERLAY.parent)


if __name__ == "__main__":
    main()
