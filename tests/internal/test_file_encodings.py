"""Users' files as Windows tools save them."""

import codecs
import json
import shutil
from pathlib import Path

import pytest

from tests.support.interfaces import assert_error, assert_success, run_command_line
from toil_generator.cli import run as toil_gen

TEXT = "naïve ✓ 日本\n"
CREATE = "dock boat create --allow-write"
DOCUMENT_ENCODINGS = ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


def write_encoded(path, text, encoding):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))


@pytest.mark.parametrize("source", ["body.md", "-"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_body_with_nul_bytes_is_rejected(dock, workspace, source, encoding):
    (workspace / "body.md").write_bytes(content := "plain\n".encode(encoding))
    envelope = run_command_line(f"{CREATE} --title T --body-file {source}", stdin=content)
    assert "UTF-16 without a byte-order mark" in assert_error(envelope, "INVALID_INPUT")["message"]
    assert dock.requests == []


@pytest.mark.parametrize(
    "content", [TEXT.encode("utf-16"), codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be")]
)
def test_body_with_a_utf16_byte_order_mark_is_read(dock, content):
    dock.response = {"id": "b1"}
    assert_success(run_command_line(f"{CREATE} --title T --body-file -", stdin=content))
    assert dock.requests[0].json["body"] == TEXT


@pytest.mark.parametrize("encoding", DOCUMENT_ENCODINGS)
def test_json_files_are_read(dock, workspace, home, config_file, encoding):
    dock.response = {"id": "b1"}
    documents = {
        workspace / "inputs.json": {"title": TEXT, "dossier": "pay"},
        home / ".toil/dossiers/pay.json": {"areas": {"dock": {"inputs": {"project": "PÄY"}}}},
        config_file: {"connections": {"saved": {"area": "dock"}}},
    }
    for path, document in documents.items():
        write_encoded(path, json.dumps(document, ensure_ascii=False, indent=2), encoding)
    assert_success(run_command_line(f"{CREATE} --input-file inputs.json --connection saved"))
    assert dock.requests[0].json == {"title": TEXT, "project": "PÄY"}


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
def test_overlay_and_openapi_document_are_read(dock_root, tmp_path, encoding):
    specs = shutil.copytree(Path(__file__).parents[1] / "support/dock", tmp_path / "specs/dock")
    for path in specs.glob("*.yaml"):
        write_encoded(path, path.read_text(encoding="utf-8"), encoding)
    assert toil_gen(["update", "--root", str(tmp_path)]) == 0
    commands = "generated/toil_generated/dock/commands/boat.json"
    assert (tmp_path / commands).read_bytes() == (dock_root / commands).read_bytes()
