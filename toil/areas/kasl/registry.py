"""The kasl area's commands. Handlers are referenced by name, so that they load lazily."""

from typing import Any

from toil.areas.kasl.result_fields import RESULT_FIELDS
from toil.extension import DEFAULT_DEPLOYMENT, Area, AreaInfo, Command, Input, Route, Service

_GUIDE = """\
Reads kasl's records on this machine, and changes nothing. Times are local, durations are seconds,
and productivity is a percentage. `day` summarizes one day. The inbox is kasl's copy of the user's
Jira issues, as of its last sync. No command is paged: `all` and `limit` are kasl's options."""


def _build_input(name: str, json_type: str, description: str = "", **schema: Any) -> Input:
    annotations = {"description": description} if description else {}
    return Input(name, {"type": json_type, **schema, **annotations})


def _build_date_input(description: str) -> Input:
    return _build_input("date", "string", description, pattern=r"^[12]\d{3}-\d\d-\d\d$")


def _build_age_input(name: str, description: str) -> Input:
    return _build_input(name, "string", description, pattern=r"^[1-9]\d{0,5}[hdw]?$")


def _build_list_input(name: str) -> Input:
    return _build_input(name, "array", items={"type": "string"})


def _build_command(
    name: str, handler: str, summary: str, *inputs: Input, **options: Any
) -> Command:
    defaults = {"open_world": False, "examples": [{}], "result_fields": RESULT_FIELDS[name]}
    options = {**defaults, **options}
    routes = [Route(handler=f"toil.areas.kasl.{handler}")]
    return Command(f"kasl {name}", summary, "read", routes, list(inputs), **options)


_DATE_INPUT = _build_date_input("YYYY-MM-DD; today by default")

_COMMANDS = [
    _build_command(
        "day",
        "reports:get_day",
        "Get a day's working time, productivity, tasks and inbox counts.",
        _DATE_INPUT,
        examples=[{}, {"date": "2026-10-21"}],
        keywords=["today", "yesterday", "hours", "worked", "report", "standup", "time tracking"],
    ),
    _build_command(
        "pauses",
        "reports:list_pauses",
        "List a day's pauses.",
        _DATE_INPUT,
        _build_input("minMinutes", "integer", "The shortest to list", minimum=0),
        examples=[{"date": "2026-10-21", "minMinutes": 5}],
        keywords=["breaks", "lunch", "away"],
    ),
    _build_command(
        "week",
        "summaries:get_week",
        "Total a week's working time, Monday to Sunday.",
        _build_date_input("Any day in it, YYYY-MM-DD"),
        examples=[{}, {"date": "2026-10-21"}],
        keywords=["hours", "worked", "timesheet", "weekly"],
        open_world=True,
    ),
    _build_command(
        "month",
        "summaries:get_month",
        "Total a month's working time.",
        _build_input("month", "string", "YYYY-MM", pattern=r"^[12]\d{3}-(0[1-9]|1[0-2])$"),
        examples=[{}, {"month": "2026-10"}],
        keywords=["hours", "worked", "timesheet", "monthly"],
        open_world=True,
    ),
    _build_command(
        "tasks",
        "tasks:list_tasks",
        "List tasks by at most one of these inputs; today's by default.",
        _build_date_input("YYYY-MM-DD"),
        _build_input("all", "boolean", "From every day"),
        _build_input(
            "incomplete", "boolean", "Left unfinished in about the two weeks before today"
        ),
        _build_input("tag", "string"),
        _build_input("ids", "array", items={"type": "integer"}, minItems=1),
        exclusive=[["date", "all", "incomplete", "tag", "ids"]],
        examples=[
            {"date": "2026-10-21"},
            {"all": True},
            {"incomplete": True},
            {"tag": "payments"},
            {"ids": [1, 2]},
        ],
        keywords=["done", "unfinished", "work log"],
    ),
    _build_command(
        "inbox",
        "inbox:list_issues",
        "List the Jira issues in kasl's inbox, pinned first and then by score.",
        _build_input("limit", "integer", "Only the first N", minimum=1),
        _build_input("all", "boolean", "Also those gone from Jira"),
        _build_input("snoozed", "boolean", "Also snoozed ones"),
        _build_input("dismissed", "boolean", "Also dismissed ones"),
        _build_age_input("since", "First seen within 12h, 7d or 2w"),
        _build_input("new", "boolean", "First seen within a day"),
        _build_age_input("changed", "Changed within 12h, 7d or 2w"),
        _build_input("minScore", "number"),
        _build_input("priority", "string", "High, or High+ for it and above"),
        _build_list_input("status"),
        _build_list_input("type"),
        _build_list_input("project"),
        _build_input("sort", "string", enum=["score", "priority", "new", "changed"]),
        exclusive=[["since", "new"]],
        examples=[
            {"priority": "High+", "minScore": 5, "since": "7d", "limit": 10},
            {"new": True, "status": ["Open"], "type": ["Bug"], "project": ["KA"]},
            {"all": True, "snoozed": True, "dismissed": True, "changed": "1d", "sort": "changed"},
        ],
        keywords=["assigned", "tickets", "next"],
    ),
    _build_command(
        "issue",
        "inbox:get_issue",
        "Get one issue from kasl's inbox, hidden or not.",
        Input("key", {"type": "string"}, required=True, positional=True),
        _build_input("why", "boolean", "Explain its position in the list"),
        examples=[{"key": "KA-12", "why": True}],
    ),
    _build_command(
        "server status",
        "server:get_server_status",
        "Check the connection to the team's kasl-server.",
        keywords=["pulse", "reachable"],
        open_world=True,
    ),
    _build_command(
        "server queue",
        "server:list_queued_days",
        "List the days not yet sent to the team's kasl-server.",
        keywords=["outbox", "unsent"],
    ),
]

AREA = Area(
    AreaInfo(
        "kasl",
        "Your working time, tasks and Jira inbox, as kasl records them.",
        {DEFAULT_DEPLOYMENT: Service()},
        [command.name.removeprefix("kasl ") for command in _COMMANDS],
        settings=["dataDir"],
        guide=_GUIDE,
        token_budget=1150,
    ),
    _COMMANDS,
)
