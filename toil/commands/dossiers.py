"""The `dossiers` commands."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from toil._internal import files
from toil.config import dossiers
from toil.config.dossiers import Dossier
from toil.core.call import Call
from toil.core.inputs import Inputs
from toil.core.target import find_dossier_connection
from toil.errors import InvalidInputError, ToilError, format_suggestion


def list_dossiers(call: Call, inputs: Inputs) -> list[dict[str, Any]]:
    """Return a row for each of the user's and the repository's dossiers."""
    return [_describe_dossier(dossier) for dossier in call.dossiers.list_dossiers()]


def _describe_dossier(dossier: Dossier) -> dict[str, Any]:
    row = {"name": dossier.name, "source": _get_source(dossier)}
    try:
        content = dossier.content
    except ToilError as error:
        return row | {"problem": error.message}
    return row | {key: list(content.get(key, ())) for key in ("repos", "areas", "environments")}


def _get_source(dossier: Dossier) -> str:
    return "user" if dossier.is_trusted else "repository"


def show_dossier(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Return the dossier `name`, by default the one that applies to the workspace."""
    dossier = call.dossiers.select_dossier(inputs.get("name"))
    if dossier is None:
        raise ToilError("NOT_FOUND", "No dossier applies here.", "Create one: toil dossiers init")
    return {"name": dossier.name, **dossier.content, "source": _get_source(dossier)}


def check_dossiers(call: Call, inputs: Inputs) -> list[dict[str, Any]]:
    """Validate the dossier `name`, or all dossiers, against the areas and connections."""
    selected = call.dossiers.list_dossiers()
    if "name" in inputs:
        selected = [dossiers.get_dossier_by_name(inputs["name"], selected)]
    rows = [
        {
            "name": dossier.name,
            "source": _get_source(dossier),
            "problems": list(_find_problems(call, dossier)),
        }
        for dossier in selected
    ]
    for row in rows:
        if row["problems"]:
            raise ToilError(
                "CONFIG_INVALID",
                f"{row['name']}: {row['problems'][0]}",
                "Fix each problem in details.dossiers.",
                {"dossiers": rows},
            )
    return rows


def _find_problems(call: Call, dossier: Dossier) -> Iterator[str]:
    try:
        content = dossier.content
    except ToilError as error:
        yield f"{error.message} {error.fix}"
        return
    for environment, areas in dossiers.get_areas_by_environment(content).items():
        for name in areas:
            try:
                _validate_entry(call, dossier, name, dossier.get_area_entry(name, environment))
            except ToilError as error:
                yield f"{error.message} {error.fix}"


def _validate_entry(call: Call, dossier: Dossier, name: str, entry: dict[str, Any]) -> None:
    area = call.settings.areas.get_area(name)
    for key in entry.get("inputs", {}):
        if key not in area.info.scope_inputs:
            raise InvalidInputError(
                f"A dossier cannot set {name}'s {key}.",
                format_suggestion(key, area.info.scope_inputs),
            )
    if "connection" in entry or "host" in entry:
        find_dossier_connection(dossier, entry, area, call.settings.get_connections(area))


def create_dossier(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Create an empty dossier `name`: in the repository if `shared`, else for the user."""
    remotes = call.dossiers.remotes
    remote = next(filter(None, map(remotes.resolve_location, remotes.primary_names)), None)
    default_name = remote.path.rpartition("/")[2] if remote else call.workspace.root.name
    name = inputs.get("name") or re.sub(r"[^A-Za-z0-9._-]+", "-", default_name).strip(".-_")
    content: dict[str, Any] = {
        "version": dossiers.DOSSIER_VERSION,
        "name": name,
        "repos": [str(remote)] if remote else [],
        "areas": {},
        "environments": {},
        "notes": "",
    }
    directory = (
        call.dossiers.repository_directory if inputs.get("shared") else call.dossiers.user_directory
    )
    if inputs.get("shared") and (directory is None or directory.resolve() != directory):
        raise InvalidInputError(
            "--shared needs a git repository whose .toil directory is not a symbolic link.",
            "Run it in a repository.",
        )
    return _write_dossier(directory, name, content, replace=False)


def import_dossier(call: Call, inputs: Inputs) -> dict[str, Any]:
    """Copy the repository's dossier `name` to the user's. `replace` overwrites an existing one."""
    repository_dossiers = call.dossiers.repository_dossiers
    if "name" not in inputs and len(repository_dossiers) != 1:
        fix = (
            format_suggestion("", (dossier.name for dossier in repository_dossiers))
            if repository_dossiers
            else "Run it in a repository that has a dossier."
        )
        raise InvalidInputError(f"This repository has {len(repository_dossiers)} dossiers.", fix)
    dossier = (
        dossiers.get_dossier_by_name(inputs["name"], repository_dossiers)
        if "name" in inputs
        else repository_dossiers[0]
    )
    result = _write_dossier(
        call.dossiers.user_directory,
        dossier.name,
        dossier.content,
        replace=inputs.get("replace", False),
    )
    return result | {"dossier": dossier.content}


def _write_dossier(
    directory: Path | None, name: str, content: Any, *, replace: bool
) -> dict[str, Any]:
    assert directory is not None
    if not dossiers.DOSSIER_NAME_PATTERN.fullmatch(name):
        raise InvalidInputError(
            f"{name!r} is not a valid dossier name.", "Use letters, digits and hyphens."
        )
    path = directory / f"{name}.json"
    if path.exists() and not replace:
        raise ToilError("CONFLICT", f"{path} exists.", "Edit it, or import with --replace.")
    files.write_json(path, content, replace=replace)
    return {"name": name, "file": str(path)}
