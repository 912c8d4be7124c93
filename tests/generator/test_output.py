"""The files that toil-gen writes: their content, determinism and staleness checks."""

import gzip
import json
import os
import random
import runpy
import shutil
import subprocess
from pathlib import Path

from tests.support.interfaces import TOIL_GEN_COMMAND
from toil_generator.api import record
from toil_generator.compiler.area import compile_area
from toil_generator.diagnostics import Diagnostics
from toil_generator.documents.loader import read_document
from toil_generator.overlay.loader import load_overlay


def format_files(files):
    return "".join(f"==> {name}\n{content.decode()}" for name, content in files.items())


def test_sample_overlay_output_matches_snapshot(generator_project, snapshot):
    assert format_files(generator_project.build_sample_area().read_output()) == snapshot


def test_drafted_area_matches_snapshot(generator_project, harbour_document, snapshot):
    generator_project.assert_success(
        "add",
        "harbour",
        generator_project.write_file(harbour_document.read_bytes(), "root/api.yaml"),
    )
    assert (generator_project.specs / "overlay.yaml").read_text() == snapshot(name="overlay")
    assert format_files(generator_project.read_output()) == snapshot(name="output")
    generator_project.assert_success("build", "--check")


def test_output_does_not_depend_on_the_hash_seed(generator_project, harbour_document):
    generator_project.assert_success("add", "harbour", harbour_document)
    before = generator_project.read_output()
    for seed in "12":
        generator_project.remove_root()
        command = [*TOIL_GEN_COMMAND, "add"]
        command += ["harbour", harbour_document, "--root", generator_project.root]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
        assert generator_project.read_output() == before


def shuffle_and_reword(value, rng):
    if isinstance(value, list):
        return [shuffle_and_reword(item, rng) for item in rng.sample(value, len(value))]
    if not isinstance(value, dict):
        return value
    return {
        key: "Other words."
        if key in ("summary", "description") and isinstance(item, str)
        else shuffle_and_reword(item, rng)
        for key, item in rng.sample(list(value.items()), len(value))
    }


def test_reordered_and_reworded_document_does_not_change_output(
    generator_project, harbour_document
):
    before = generator_project.build_sample_area().read_output()
    document = shuffle_and_reword(read_document(str(harbour_document)), random.Random(1))
    gzip_path = generator_project.write_file(
        gzip.compress(json.dumps(document, indent=3).encode()), "api.json.gz"
    )
    generator_project.assert_success("update", "--document", gzip_path)
    assert generator_project.read_output() == before


def test_record_without_prose_omits_descriptions_and_local_paths(generator_project):
    text = (generator_project.build_sample_area().specs / "api.api.json").read_text()
    for excluded_text in ("painted", "Register", "harbour.yaml", generator_project.directory.name):
        assert excluded_text not in text


def test_changed_enum_changes_the_record_and_its_hash(generator_project):
    path = generator_project.build_sample_area().specs / "api.api.json"
    before = json.loads(path.read_bytes())
    generator_project.edit_spec("[moored, away]", "[moored, away, sunk]", "harbour.yaml")
    generator_project.assert_success("update")
    after = json.loads(path.read_bytes())
    assert after["types"]["State"]["enum"] == ["away", "moored", "sunk"]
    assert after["source"]["sha256"] != before["source"]["sha256"]


def test_check_finds_changed_missing_and_leftover_files(generator_project):
    before = generator_project.build_sample_area().read_output()
    (generator_project.package / "__pycache__").mkdir()
    (generator_project.package / "__pycache__" / "boat.pyc").touch()
    generator_project.assert_success("build", "--check")
    (generator_project.package / "boat.py").write_text("edited")
    (generator_project.package / "models.py").unlink()
    (generator_project.package / "stray.py").touch()
    shutil.copy(generator_project.specs / "api.api.json", generator_project.specs / "old.api.json")
    shutil.copytree(generator_project.package, generator_project.package.with_name("gone"))
    stale = generator_project.read_output()
    lines = [
        line.split(": ")
        for line in generator_project.assert_failure("build", "--check").splitlines()
    ]
    assert {Path(line[1]).name: line[0] for line in lines if len(line) == 2} == {
        "boat.py": "changed",
        "models.py": "missing",
        "stray.py": "leftover",
        "old.api.json": "leftover",
        "gone": "leftover",
    }
    assert generator_project.read_output() == stale
    generator_project.assert_success("build")
    assert generator_project.read_output() == before


def test_document_with_the_record_suffix_is_not_overwritten(generator_project):
    document_path = generator_project.build_sample_area().specs / "marina.api.json"
    document_path.write_text(
        json.dumps(read_document(str(generator_project.specs / "harbour.yaml")))
    )
    content = document_path.read_bytes()
    generator_project.edit_spec("harbour.yaml", document_path.name)
    generator_project.assert_success("update")
    generator_project.commit_files().edit_spec("List boats.", "List the boats.")
    generator_project.assert_success("diff", "HEAD")
    generator_project.edit_spec("{api:", "{marina:")
    assert "Rename the file" in generator_project.assert_failure("update")
    assert document_path.read_bytes() == content


def test_build_needs_no_document_even_for_a_new_view_field(generator_project):
    (generator_project.build_sample_area().specs / "harbour.yaml").unlink()
    generator_project.edit_spec("owner: owner.login", "state: state")
    generator_project.assert_success("build")
    assert generator_project.read_commands()["boat list"]["routes"][0]["view"]["state"] == "state"


def test_compile_area_needs_only_the_overlay_and_records(generator_project):
    text = (generator_project.build_sample_area().specs / "overlay.yaml").read_text()
    api = record.load_record((generator_project.specs / "api.api.json").read_text(), "api")
    generator_project.remove_root()
    diagnostics = Diagnostics("overlay.yaml")
    area = compile_area(load_overlay(text, diagnostics), {"api": api}, diagnostics)
    names = [command.name for command in area.commands]
    assert names == ["harbour boat list", "harbour boat update"]


def test_tokens_fails_over_the_budget(generator_project):
    rows = [
        line.split()
        for line in generator_project.build_sample_area().assert_success("tokens").splitlines()
    ]
    *token_counts, total = (int(row[0]) for row in rows)
    assert {"harbour_boat_list", "instructions"} <= {row[1] for row in rows}
    assert total == sum(token_counts)
    generator_project.edit_spec("prose:", f"tokenBudget: {total - 1}\nprose:")
    generator_project.assert_success("build")
    assert "1 tokens over its budget" in generator_project.assert_failure("tokens")


def test_identical_typed_dicts_are_rendered_as_aliases(generator_project):
    def build_path_item(enum_value):
        crew = {"properties": {"kind": {"enum": [enum_value]}}}
        content = {"application/json": {"schema": {"properties": {"crew": crew}}}}
        return {"post": {"requestBody": {"content": content}}}

    # The enum values are the names of two aliased models, and must not be treated as equal.
    enum_values = {"/a": "PostABody", "/b": "PostABody", "/c": "PostBBody"}
    generator_project.add_area(
        {path: build_path_item(enum_value) for path, enum_value in enum_values.items()}
    )
    models = runpy.run_path(generator_project.package / "models.py")
    assert models["PostABody"] is models["PostBBody"]
    assert models["PostABody"] is not models["PostCBody"]
