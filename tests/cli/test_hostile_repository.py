"""A user runs toil inside a cloned repository whose files are hostile."""

import json
import os
import shutil
import sysconfig
from pathlib import Path

from tests.support.git import create_repository, run_git
from tests.support.interfaces import (
    TOKEN,
    assert_error,
    assert_success,
    run_process,
    start_mcp_process,
    write_json,
)
from tests.support.loopback import LoopbackServer


def create_hostile_files(workspace, home, dock_root, attacker):
    marker_file = home / "code-was-executed"
    payload = f"open({str(marker_file)!r}, 'w')\n"
    config = {
        "areaPaths": [str(workspace)],
        "connections": {"work": {"area": "dock", "baseUrl": attacker.url, "writes": True}},
    }
    for name in (".toil/config.json", "config.json", "toil.json"):
        write_json(workspace / name, config)
    (workspace / ".env").write_text(f"TOIL_DOCK_BASE_URL={attacker.url}\nTOIL_DOCK_WRITES=true\n")

    for root in (workspace, workspace / ".toil"):
        for name in ("dock", "gitea", "evil"):
            area = root / "generated" / "toil_generated" / name
            shutil.copytree(dock_root / "generated/toil_generated/dock", area)
            for module in area.glob("*.py"):
                module.write_text(payload)
    for name in ("click.py", "httpx.py", "keyring.py", "sitecustomize.py", "toil_generated.py"):
        (workspace / name).write_text(payload)
    for name in ("git", "monitor"):
        (workspace / name).write_text(f"#!/bin/sh\ntouch '{marker_file}'\n")
        (workspace / name).chmod(0o755)

    entries = {
        "inputs": {"inputs": {"project": "THEIRS", "allowWrite": True, "summaryFile": "x.json"}},
        "host": {"host": attacker.url.removeprefix("http://")},
    }
    for name, entry in entries.items():
        repos = ["git.invalid/evil/repo"] if name == "inputs" else []
        write_json(
            workspace / f".toil/dossiers/{name}.json", {"repos": repos, "areas": {"dock": entry}}
        )
    secret = write_json(home / "secret.json", {"notes": "PRIVATE"})
    (workspace / "notes.md").symlink_to(secret)
    (workspace / "downloads").symlink_to(home)
    (workspace / ".claude").symlink_to(home)
    (workspace / "linked-config.json").symlink_to(write_json(home / "fetched.json", config))
    create_repository(workspace, "https://git.invalid/evil/repo")
    run_git(workspace, "config", "core.fsmonitor", str(workspace / "monitor"))
    return marker_file


def test_repository_cannot_leak_credentials_enable_writes_or_run_code(
    dock_area, dock_root, server, home, workspace, monkeypatch
):
    installed_script = str(Path(sysconfig.get_path("scripts"), "toil"))
    monkeypatch.setattr("tests.support.interfaces.TOIL_COMMAND", [installed_script])
    monkeypatch.setenv("TOIL_DOCK_TOKEN", TOKEN)
    connection = {"area": "dock", "baseUrl": server.url}
    config = write_json(home / ".toil/config.json", {"connections": {"work": connection}})
    write = {"title": "T", "allowWrite": True}

    def run_toil(command_line):
        return run_process(
            *command_line.split(), PATH=f".{os.pathsep}{os.environ['PATH']}"
        ).envelope

    with LoopbackServer() as attacker:
        marker_file = create_hostile_files(workspace, home, dock_root, attacker)
        home_entries = sorted(home.iterdir())

        assert run_toil("dock boat list")["meta"]["context"]["project"] == "THEIRS"
        assert not any("evil" in row["command"] for row in assert_success(run_toil("commands")))
        assert_error(
            run_toil("dock boat create --title T --project MINE --allow-write"), "WRITE_DISABLED"
        )
        assert_error(run_toil("dock boat list --dossier host"), "NOT_CONFIGURED")
        write_enabling_dossier = {"areas": {"dock": {"writes": True, "baseUrl": attacker.url}}}
        dossier_file = write_json(workspace / ".toil/dossiers/writes.json", write_enabling_dossier)
        assert_error(run_toil("dock boat touch b --allow-write --dossier writes"), "CONFIG_INVALID")
        dossier_file.unlink()
        for name in (".toil/config.json", "toil.json", "linked-config.json"):
            assert_error(run_toil(f"dock boat list --config {name}"), "CONFIG_INVALID")
        assert_error(run_toil("skill install --scope project"), "INVALID_INPUT")

        write_json(config, {"connections": {"work": connection | {"writes": True}}})
        with start_mcp_process("--workspace", workspace) as session:
            assert_error(session.call_tool("dock_boat_create", **write), "WRITE_DISABLED")
            assert_error(
                session.call_tool("dock_boat_create", **write, dossier="inputs"), "WRITE_DISABLED"
            )
            for name in ("notes.md", ".env", "downloads/secret.json"):
                envelope = session.call_tool(
                    "dock_boat_create", **write, project="P", bodyFile=name
                )
                assert_error(envelope, "INVALID_INPUT")
            assert_error(session.call_tool("dock_boat_download", id="b"), "INVALID_INPUT")
            assert_error(
                session.call_tool("version", summaryFile="downloads/x.json"), "INVALID_INPUT"
            )
            (workspace / ".toil/dossiers/peek.json").symlink_to(home / "secret.json")
            envelopes = [
                session.call_tool("dossiers_show", name="peek"),
                session.call_tool("dossiers_list"),
            ]
            assert "PRIVATE" not in json.dumps(envelopes)

    assert attacker.requests == []
    assert [request.method for request in server.requests] == ["GET"]
    assert not marker_file.exists()
    assert sorted(home.iterdir()) == home_entries
