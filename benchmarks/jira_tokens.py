"""Count the tokens of toil's Jira tools and results, and those of mcp-atlassian's.

    python -m benchmarks.jira_tokens PATH/TO/mcp-atlassian

Both servers run over stdio against one loopback server, which both treat as Data Center.
"""

import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mcp import StdioServerParameters

from tests.support.interfaces import (
    TOKEN,
    build_connection_variables,
    open_mcp_session,
    start_mcp_process,
)
from tests.support.loopback import LoopbackServer, RecordedRequest, Reply
from tests.vendors.jira import API_URL, build_named_entity, build_status, build_user
from toil._internal import json_codec
from toil_generator.report.tokens import count_tokens

ISSUE_COUNT = 50
FIELDS = ["summary", "status", "issuetype", "priority", "assignee", "updated"]
JQL = "project = PAY ORDER BY updated DESC"

COMPONENTS = [
    "Refund form",
    "Payout export",
    "Card vault",
    "Invoice PDF",
    "Webhook retry",
    "Ledger sync",
]
SYMPTOMS = [
    "rounds down for amounts in JPY",
    "times out after the 2.4 upgrade",
    "should show the merchant's own time zone",
    "loses the reference when a customer edits the address",
    "needs an audit trail",
    "returns 500 when the account has no default currency",
]
USER_NAMES = ["Tester One", "Second Tester", "Release Engineer", "Support Lead"]
STATUSES = [("To Do", "new"), ("In Progress", "indeterminate"), ("Done", "done")]


def generate_issues() -> Iterator[dict[str, Any]]:
    generator = random.Random(1)
    for number in generator.sample(range(1000, 3000), ISSUE_COUNT):
        user_name = generator.choice([*USER_NAMES, None])
        day, hour, minute, second = (generator.randint(1, maximum) for maximum in (28, 23, 59, 59))
        millisecond = generator.randrange(1000)
        timestamp = f"2026-03-{day:02}T{hour:02}:{minute:02}:{second:02}.{millisecond:03}+0000"
        fields = {
            "summary": f"{generator.choice(COMPONENTS)} {generator.choice(SYMPTOMS)}",
            "status": build_status(*generator.choice(STATUSES)),
            "issuetype": build_named_entity(
                generator.choice(["Bug", "Story", "Task"]), "issuetype"
            ),
            "priority": build_named_entity(generator.choice(["High", "Medium", "Low"]), "priority"),
            "assignee": user_name
            and build_user(user_name.lower().replace(" ", "."), user_name, cloud=False),
            "updated": timestamp,
        }
        issue_id = str(40000 + number)
        yield {
            "id": issue_id,
            "self": f"{API_URL}/issue/{issue_id}",
            "key": f"PAY-{number}",
            "fields": fields,
        }


def build_response(request: RecordedRequest) -> Any:
    if request.path.endswith("/search"):
        return {
            "startAt": 0,
            "maxResults": ISSUE_COUNT,
            "total": ISSUE_COUNT,
            "issues": list(generate_issues()),
        }
    return [] if request.path.endswith("/field") else Reply({}, 404)


def report_tools(name: str, client: Any) -> None:
    tools = list(client.list_tools().values())
    instruction_tokens = count_tokens(client.client.instructions or "")
    minimal_tools = [
        {key: tool[key] for key in ("name", "description", "inputSchema")} for tool in tools
    ]
    total_tokens, minimal_tokens = (
        count_tokens(json_codec.dump_json(definitions)) + instruction_tokens
        for definitions in (tools, minimal_tools)
    )
    print(
        f"{name}: {len(tools)} tools, {total_tokens} tokens ({minimal_tokens} without annotations)"
    )


def search_issues(client: Any, tool: str, **inputs: Any) -> str:
    result = client.start_call(tool, {"jql": JQL, "limit": ISSUE_COUNT, **inputs}).result(60)
    text: str = result.content[0].text
    assert all(issue["key"] in text for issue in generate_issues()), text
    return text


def main(peer: str) -> int:
    with LoopbackServer() as server, tempfile.TemporaryDirectory() as home:
        server.response = build_response
        variables = {
            "HOME": home,
            "JIRA_URL": server.url,
            "JIRA_PERSONAL_TOKEN": TOKEN,
            "FASTMCP_CHECK_FOR_UPDATES": "off",
        }
        process = StdioServerParameters(command=str(Path(peer).absolute()), env=variables, cwd=home)
        with open_mcp_session(process, mode="legacy") as client:
            report_tools("mcp-atlassian", client)
            peer_text = search_issues(client, "jira_search", fields=",".join(FIELDS))
        variables = {"HOME": home, **build_connection_variables("jira", server.url)}
        with start_mcp_process("--areas", "jira", environment=variables) as client:
            report_tools("toil", client)
            toil_texts = {
                output_format: search_issues(
                    client, "jira_issue_search", fields=FIELDS, outputFormat=output_format
                )
                for output_format in ("json", "toon")
            }
    unindented = count_tokens(json_codec.dump_json(json.loads(peer_text)))
    print(
        f"mcp-atlassian: {ISSUE_COUNT} issues, {count_tokens(peer_text)} tokens "
        f"({unindented} unindented)"
    )
    shares = {
        output_format: count_tokens(text) / count_tokens(peer_text)
        for output_format, text in toil_texts.items()
    }
    for output_format, text in toil_texts.items():
        print(
            f"toil as {output_format}: {ISSUE_COUNT} issues, {count_tokens(text)} tokens, "
            f"{shares[output_format]:.1%}"
        )
    return 0 if shares["json"] <= 1 / 3 and shares["toon"] <= 1 / 4 else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
