"""Rewrites an overlay in memory, for `update --redraft` and for `add` on an existing area."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from toil._internal.files import decode_document
from toil_generator.commands.recording import (
    AreaDocuments,
    RefreshedArea,
    load_previous_apis,
    record_documents,
)
from toil_generator.diagnostics import Diagnostics, GeneratorError, OverlayError, YamlMapping
from toil_generator.documents.loader import read_text
from toil_generator.documents.yaml_parser import parse_yaml
from toil_generator.overlay.loader import SCHEMA_FILE, load_overlay
from toil_generator.project import OVERLAY_FILE_NAME, Project, format_path
from toil_generator.redraft.operations import OperationVersions
from toil_generator.redraft.overlay_merge import MergedOverlay, OverlayMerger
from toil_generator.redraft.state import STATE_FILE_NAME, DraftState, dump_state, load_state
from toil_generator.redraft.yaml_editor import YamlEditor
from toil_generator.redraft.yaml_nodes import YamlSource


class _RedraftDiagnostics(Diagnostics):
    """Collects the errors in the text that `editor` produced, at the lines of `file` on disk."""

    def __init__(self, file: str, editor: YamlEditor) -> None:
        super().__init__(file)
        self._editor = editor

    def build_exception(self) -> OverlayError:
        """Return an exception with the recorded errors, in line order and without duplicates."""
        errors = {
            replace(error, line=self._editor.get_original_line(error.line)): None
            for error in self.errors
        }
        return OverlayError(self.file, sorted(errors))


def rewrite_overlay(
    project: Project, documents: AreaDocuments, merge: Callable[[OverlayMerger], MergedOverlay]
) -> RefreshedArea:
    """Record `documents` of an area in `project`, with the overlay that `merge` returns.

    Nothing is written. The result contains the edited overlay file and the draft state.
    """
    overlay, area = documents.overlay, documents.overlay["area"]
    # The loader drops the invalid parts of an overlay, which must not count as edits.
    documents.diagnostics.raise_if_errors()
    path = project.get_overlay_path(area)
    content = path.read_bytes()
    previous_apis = load_previous_apis(project, overlay, documents.apis, documents.diagnostics)
    operations = OperationVersions(overlay, previous_apis, documents.apis)
    merged = merge(OverlayMerger(overlay, _read_state(project, area), operations))

    text, editor = _edit_text(path, decode_document(content), overlay, merged)
    diagnostics = _RedraftDiagnostics(format_path(path), editor)
    refreshed = record_documents(
        project, load_overlay(text, diagnostics), documents.apis, diagnostics
    )
    files: dict[str, str | bytes] = {}
    if merged.value != overlay:
        files[OVERLAY_FILE_NAME] = text.encode(json.detect_encoding(content))
        refreshed.expected_files[path] = content
        if path.with_name(SCHEMA_FILE.name).is_file():
            files[SCHEMA_FILE.name] = SCHEMA_FILE.read_text(encoding="utf-8")
    files[STATE_FILE_NAME] = dump_state(merged.state)
    # The records are replaced last, because the run that follows a killed one needs the old ones.
    refreshed.spec_files = files | refreshed.spec_files
    refreshed.warnings[:0] = merged.warnings
    return refreshed


def _read_state(project: Project, area: str) -> DraftState | None:
    path = project.get_specs_directory(area) / STATE_FILE_NAME
    return load_state(read_text(str(path)), format_path(path)) if path.exists() else None


def _edit_text(
    path: Path, text: str, overlay: YamlMapping, merged: MergedOverlay
) -> tuple[str, YamlEditor]:
    """Return `text`, the `overlay` at `path`, with the `merged` values, and the editor used."""
    if parse_yaml(text, format_path(path), is_overlay=True) != overlay:
        raise GeneratorError(f"{format_path(path)} changed during the run. Run the command again.")
    has_final_newline = text.endswith("\n")
    newline = "\r\n" if "\r\n" in text else "\n"
    source = YamlSource(text if has_final_newline else text + newline)
    editor = YamlEditor(source, overlay, merged.value)
    edited_text = editor.render_text()
    return edited_text if has_final_newline else edited_text.removesuffix(newline), editor
