"""Write docs/areas.md from the registry."""

from pathlib import Path
from statistics import mean
from typing import NamedTuple

from toil._internal.json_codec import dump_json
from toil._internal.naming import to_tool_name
from toil.config.settings import MemorySettings
from toil.mcp.selection import ToolSelection, build_area_cost_texts
from toil.registry.area import Area
from toil.registry.builtin import build_api_commands
from toil.registry.loader import list_bundled_area_names
from toil_generator.report.tokens import count_tokens

PAGE = Path(__file__).parents[1] / "docs" / "areas.md"

VENDOR = "The vendor's"
COPY = "A third party's copy of the vendor's"


class AreaMetadata(NamedTuple):
    """What the registry does not contain. Change `origin` and `date` with an area's documents."""

    page: str
    origin: str
    date: str
    checked: str = "Document and mocks"


_HOSTS, _MORE_HOSTS = "code-hosts.md", "bitbucket-and-ado.md"
_SEARCH, _MONITORING = "kubernetes-and-search.md", "monitoring.md"
_QUALITY, _PLANNING = "code-quality.md", "testing-and-planning.md"
METADATA = {
    "ado": AreaMetadata(f"{_MORE_HOSTS}#azure-devops", f"{VENDOR}, 7.1", "2024-09 to 2025-08"),
    "bitbucket": AreaMetadata(f"{_MORE_HOSTS}#bitbucket", f"{COPY}; Data Center 10.4", "2026-08"),
    "checkmarx": AreaMetadata(
        f"{_QUALITY}#checkmarx-one", f"{VENDOR}, three of about 60", "2026-06"
    ),
    "confluence": AreaMetadata("confluence.md", f"{COPY}; Data Center 10.2", "2026-07"),
    "dynatrace": AreaMetadata(f"{_MONITORING}#dynatrace", COPY, "2023-02"),
    "elasticsearch": AreaMetadata(
        f"{_SEARCH}#elasticsearch-and-opensearch", f"{VENDOR}, 8.17", "2026-04", "Real OpenSearch"
    ),
    "figma": AreaMetadata(f"{_PLANNING}#figma", VENDOR, "2026-10"),
    "gitea": AreaMetadata(f"{_HOSTS}#gitea", "Served by Gitea 1.25.5", "Undated", "Real Gitea"),
    "github": AreaMetadata(f"{_HOSTS}#github", f"{VENDOR}, for github.com", "2026-10"),
    "gitlab": AreaMetadata(f"{_HOSTS}#gitlab", COPY, "2026-05"),
    "grafana": AreaMetadata(f"{_MONITORING}#grafana", COPY, "2026-07"),
    "jenkins": AreaMetadata("jenkins.md", "Written by its community", "2026-08"),
    "jira": AreaMetadata("jira.md", f"{COPY}; Data Center 11.2", "2026-06 to 2026-07"),
    "kasl": AreaMetadata("kasl.md", "None: the area is hand-written", "", "See its page"),
    "kibana": AreaMetadata(f"{_SEARCH}#kibana", COPY, "2025-05"),
    "kubernetes": AreaMetadata(
        f"{_SEARCH}#kubernetes-and-openshift",
        "The project's: core, apps and batch",
        "2025-12",
        "Real kube-apiserver",
    ),
    "osv": AreaMetadata(f"{_QUALITY}#osv", VENDOR, "2026-08"),
    "pagerduty": AreaMetadata(f"{_MONITORING}#pagerduty", VENDOR, "2026-08"),
    "saucelabs": AreaMetadata(f"{_PLANNING}#sauce-labs", f"{VENDOR}, partial", "2025-01"),
    "sentry": AreaMetadata(f"{_MONITORING}#sentry", VENDOR, "2026-08"),
    "sonar": AreaMetadata(
        f"{_QUALITY}#sonarqube", "A third party's, from a server's own list", "2026-07"
    ),
    "sonatype-iq": AreaMetadata(f"{_QUALITY}#sonatype-iq", f"{COPY}, 1.203", "2026-07"),
    "todoist": AreaMetadata(f"{_PLANNING}#todoist", COPY, "2025-08"),
}

TEMPLATE = """\
# Areas

<!-- Written by `./dev docs`. Do not edit. -->

An area is the set of commands for one service. This page lists the bundled areas, and links to
each one's documentation. To list an area's commands, run:

```sh
toil commands --area gitea
```

The {areas} areas have {commands} commands. [`find`](find.md) and `<area> api read|write|delete`
reach {operations:,} operations. A curated tool costs {average:.0f} tokens on average.
`toil mcp --compact` costs {compact} tokens in total, with every area connected and writes enabled.

| Area | Commands | Operations | Tokens | API documents | Their date | Tested against |
| --- | --: | --: | --: | --- | --- | --- |
{rows}

- **Commands** counts the curated commands, without the three `api` commands.
- **Operations** counts each method and path once, across all the area's deployments.
- **Tokens** counts the area's tool definitions and the server's instructions with o200k_base, with
  writes enabled, one connection and no dossier. `toil-gen tokens <area>` prints each tool's count.
- **Their date** is the date of the recorded copy. `specs/<area>/*.api.json` has its SHA-256 and,
  if the vendor publishes one, the URL that `toil-gen update` reads.
- **Document and mocks** means that the area has never run against the real service. Its requests
  are validated against the API document, and mock servers in the tests respond to them.

## Effects that differ from the HTTP method

Every operation has an effect: read, write or delete. `find` shows it. In addition to the
[general rules](safety.md#writes), the bundled areas apply these:

- A GET whose response can contain a credential is a write. Examples are CI variables, a webhook's
  URL and a Jenkins job's configuration. Call it with `api write --method GET`.
- Setting a password, a retention rule, or a complete list of grants or routing rules is a delete.
- An operation that only replaces a value is a write. So is one that stores code to run later, such
  as a workflow file, a pod or an alert rule's query. Restrict those with the token's scopes.
"""


def list_bundled_areas() -> list[Area]:
    return [MemorySettings({}).areas.get_area(name) for name in list_bundled_area_names()]


def measure_curated_costs(area: Area) -> list[int]:
    excluded_tools = {
        "instructions",
        *(to_tool_name(command.name) for command in build_api_commands(area.info)),
    }
    return [
        count_tokens(text)
        for tool, text in build_area_cost_texts(area).items()
        if tool not in excluded_tools
    ]


def _measure_compact_cost(areas: list[Area]) -> int:
    connection = {"baseUrl": "http://127.0.0.1", "writes": True}
    settings = MemorySettings({area.name: {"area": area.name, **connection} for area in areas})
    selection = ToolSelection(settings, is_compact=True)
    return count_tokens(dump_json(selection.tools)) + count_tokens(selection.instructions)


def _count_operations(area: Area) -> int:
    catalogues = map(area.get_catalogue, area.info.services)
    return len(
        {(operation.method, operation.path) for catalogue in catalogues for operation in catalogue}
    )


def _render_row(area: Area) -> str:
    page, *metadata = METADATA[area.name]
    tokens = sum(map(count_tokens, build_area_cost_texts(area).values()))
    counts = [f"{count:,}" for count in (len(area.info.commands), _count_operations(area), tokens)]
    return f"| [`{area.name}`]({page}) | {' | '.join([*counts, *metadata])} |"


def render_page() -> str:
    areas = list_bundled_areas()
    return TEMPLATE.format(
        areas=len(areas),
        commands=sum(len(area.info.commands) for area in areas),
        operations=sum(map(_count_operations, areas)),
        average=mean(cost for area in areas for cost in measure_curated_costs(area)),
        compact=_measure_compact_cost(areas),
        rows="\n".join(map(_render_row, areas)),
    )


if __name__ == "__main__":
    PAGE.write_text(render_page(), encoding="utf-8", newline="\n")
