"""The commands, programs and links in the README and the docs.

The lines of a code block run in order in a new home directory, and each must succeed. They run as
written, except that every URL points to a loopback server and a token is passed on stdin.
"""

import gzip
import io
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit

import pytest

from tests.areas.kasl_fixtures import create_data_directory  # noqa: F401
from tests.clients.mcp import automations
from tests.clients.mcp.asgi_server import serve_app
from tests.support import requirements
from tests.support.examples import EXAMPLES, ROOT
from tests.support.git import create_repository, run_git
from tests.support.interfaces import TOKEN, run_cli
from tests.vendors import kasl
from toil.clients.mcp.sessions import close_sessions
from toil_generator.cli import run as toil_gen

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
HARBOUR = ROOT / "tests/generator/documents/harbour.yaml"
# These install packages or run this suite. test_shipping.py and test_tour.py cover them.
INSTALLERS = ("pipx install ", "./dev ")

BOAT = {"id": "b1", "name": "Tern"}
# Doist's server rejects a user that lacks any of these fields.
TODOIST_USER = {
    **dict.fromkeys("id email fullName karmaTrend lang startPage inboxProjectId".split(), "a"),
    **dict.fromkeys("dateFormat timeFormat weeklyGoal dailyGoal completedCount karma".split(), 1),
    **dict.fromkeys("completedToday nextWeek startDay weekendStartDay".split(), 1),
    "businessAccountId": None,
    "isPremium": False,
    "premiumStatus": "not_premium",
    "daysOff": [],
    "tzInfo": {"gmtString": "+00:00", "hours": 0, "isDst": 0, "minutes": 0, "timezone": "UTC"},
}
# By method and path. Other requests get the response of the area's examples.
RESPONSES = {
    r"GET .*/queue/item/31/api/json": {"executable": {"number": 42}},
    r"GET .*/repos/acme/pay/issues/12": {"number": 12, "state": "closed"},
    r"GET .*/boats": {"items": [BOAT]},
    r"POST .*/boats": BOAT,
    r"GET /api/v1/user": TODOIST_USER | {"login": "kim"},
    r"GET /api/v1/tasks.*": {"results": [], "next_cursor": None},
}


def find_code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def iter_scripts():
    for page in PAGES:
        scripts = [block.replace("\\\n", "").splitlines() for block in find_code_blocks(page, "sh")]
        for block in find_code_blocks(page, "console"):
            scripts.append(re.findall(r"^\$ (.*)", block, re.M))
        for number, script in enumerate(scripts, 1):
            if lines := [line for line in script if line and not line.startswith(INSTALLERS)]:
                yield pytest.param(lines, id=f"{page.stem}-{number}")


class DocsShell:
    """Runs the docs' command lines, and sets up the connections and files that they assume."""

    def __init__(self, server, connect):
        self.server, self.connect = server, connect
        self.base_urls = {}
        self.example = None
        server.response = self.build_response

    def build_response(self, request):
        if request.path == "/openapi.json":
            return self.read_document()
        if "diff" in request.headers.get("accept", ""):
            return b"diff --git a/src/refund.py b/src/refund.py\n"
        for pattern, response in RESPONSES.items():
            if re.fullmatch(pattern, f"{request.method} {request.path}"):
                return response
        return self.example.build_response(request) if self.example else BOAT | {"login": "kim"}

    def read_document(self):
        return HARBOUR.read_bytes().replace(b"https://harbour.example", self.server.url.encode())

    def run_line(self, line):
        command, _, stdin_path = line.partition(" <")
        tokens = map(os.path.expandvars, shlex.split(command, comments=True))
        program, *arguments = map(self.redirect_to_loopback, tokens)
        stdin = Path(stdin_path).read_bytes() if stdin_path else TOKEN.encode()
        runners = {"toil": self.run_toil, "toil-gen": self.run_toil_gen, "python": self.run_python}
        runners[program](arguments, stdin)

    def redirect_to_loopback(self, argument):
        if argument.startswith("npx -y @doist/todoist-mcp@"):
            main = requirements.get_node_modules() / "@doist/todoist-mcp/dist/main.js"
            return shlex.join([requirements.find_program("node"), str(main)])
        if not argument.startswith("https://"):
            return argument
        path = urlsplit(argument).path
        return os.environ["URL"] if path == "/mcp" else self.server.url + path

    def run_toil(self, arguments, stdin):
        example = next((example for example in EXAMPLES if example.area.name in arguments), None)
        self.example = example or self.example
        if arguments[:2] == ["connections", "add"]:
            area = arguments[arguments.index("--area") + 1]
            base_url = self.base_urls.setdefault(area, self.server.url)
            arguments.append("--token-stdin")
            if "--base-url" not in arguments:
                arguments += ["--base-url", base_url]
        elif example and example.area.name not in self.base_urls:
            example.set_up(self.server, self.connect)
            self.connect(example.area.name, self.server.url, repo="acme/pay")
            self.server.response = self.build_response
        result = run_cli(*arguments, stdin=stdin)
        assert result.status == 0, (arguments, result)

    def run_toil_gen(self, arguments, stdin):
        if "--mcp" in arguments:
            is_http = os.environ["URL"] in arguments
            self.base_urls[arguments[1]] = os.environ["URL"] if is_http else self.server.url
            assert is_http or "--base-url-variable" in arguments, "it would call the vendor"
        elif arguments[0] != "add" and not Path("specs").exists():
            self.create_generator_root()
        stdin_stream = io.TextIOWrapper(io.BytesIO(stdin), "utf-8")
        # A stdio server receives its base URL while the generator lists its tools.
        env_vars = {f"TOIL_{area.upper()}_BASE_URL": url for area, url in self.base_urls.items()}
        with mock.patch("sys.stdin", stdin_stream), mock.patch.dict(os.environ, env_vars):
            assert toil_gen(arguments) == 0, arguments

    def create_generator_root(self):
        assert toil_gen(["add", "harbour", f"{self.server.url}/openapi.json", "--root", "."]) == 0
        assert toil_gen(["test", "--update-snapshots"]) == 0
        create_repository(".")
        run_git(".", "update-ref", "refs/remotes/origin/main", "HEAD")
        Path("api.yaml").write_bytes(self.read_document())

    def run_python(self, arguments, stdin):
        if os.name != "posix":
            pytest.skip("the benchmarks need POSIX")
        Path("DOCUMENTS").mkdir()
        for argument in arguments:
            if argument.startswith("DOCUMENTS/"):
                Path(argument).write_bytes(gzip.compress(self.read_document()))
        subprocess.run([sys.executable, ROOT / arguments[0], *arguments[1:]], check=True)


@pytest.fixture(scope="module")
def mcp_server_env_vars(tmp_path_factory):
    """Start the fake MCP server, and return the environment variables that the docs use."""
    log = tmp_path_factory.mktemp("automations") / "log"
    with serve_app(automations.AutomationsServer(log).create_app(is_legacy=False)) as port:
        command = shlex.join([sys.executable, automations.__file__, str(log)])
        yield {"URL": f"http://127.0.0.1:{port}/mcp", "COMMAND": command}
    close_sessions()


@pytest.fixture
def shell(server, connect, monkeypatch, mcp_server_env_vars, data_directory, store):
    for name, value in mcp_server_env_vars.items():
        monkeypatch.setenv(name, value)
    Path("token.txt").write_text(TOKEN)
    priority = {"name": "High", "rank": 2}
    kasl.write_records(
        data_directory, inbox=[kasl.build_issue("KA-12")], inbox_priorities=[priority]
    )
    return DocsShell(server, connect)


@pytest.mark.parametrize("lines", list(iter_scripts()))
def test_shell_block_runs(lines, shell):
    for line in lines:
        shell.run_line(line)


@pytest.mark.parametrize("program", find_code_blocks(ROOT / "docs/python.md", "python"))
def test_python_block_runs(program, server, connect, monkeypatch):
    server.response = [{"number": 1, "title": "Refunds"}]
    connect("gitea", server.url)
    monkeypatch.setenv("GITEA_URL", server.url)
    monkeypatch.setenv("GITEA_TOKEN", TOKEN)
    stdout = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert ("Refunds" in stdout) is ("print(" in program)


def test_program_for_an_added_area_runs(shell, server, connect):
    shell.run_line("toil-gen add harbour https://harbour.example/openapi.json")
    connect("harbour", server.url)
    [program] = find_code_blocks(ROOT / "docs/own-api.md", "python")
    stdout = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert stdout.split() == ["Tern", "b1"]


def test_first_overlay_example_builds(shell, server, connect, home):
    spec_directory = home / ".toil" / "specs" / "harbour"
    spec_directory.mkdir(parents=True)
    (spec_directory / "overlay.yaml").write_text(
        find_code_blocks(ROOT / "docs/overlay.md", "yaml")[0]
    )
    assert toil_gen(["update", "--document", str(HARBOUR)]) == 0
    connect("harbour", server.url)
    assert run_cli("harbour", "boat", "list").envelope["data"] == [BOAT | {"owner": None}]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for name, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
        anchors = [
            re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
        ]
        assert not anchor or anchor in anchors, f"{name}#{anchor}"
