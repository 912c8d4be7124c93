"""The layout of a generator root: the directory that contains `specs/` and `generated/`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import toil
from toil._internal.naming import CORE_AREAS
from toil.errors import format_suggestion
from toil_generator.api import record
from toil_generator.api.model import Api
from toil_generator.diagnostics import Diagnostics, GeneratorError, YamlMapping
from toil_generator.documents.loader import read_text
from toil_generator.overlay.loader import load_overlay

OVERLAY_FILE_NAME = "overlay.yaml"
AREA_NAME_PATTERN = re.compile(r"[a-z][a-z0-9-]*")


@dataclass(frozen=True)
class Project:
    """The overlays, records and generated packages under the directory `root`."""

    root: Path

    @property
    def generated_directory(self) -> Path:
        """The directory that contains one generated package for each area."""
        return self.root / "generated" / "toil_generated"

    def get_specs_directory(self, area: str) -> Path:
        """Return the directory that contains the overlay and the records of `area`."""
        return self.root / "specs" / area

    def get_overlay_path(self, area: str) -> Path:
        """Return the path of the overlay of `area`."""
        return self.get_specs_directory(area) / OVERLAY_FILE_NAME

    def get_record_path(self, area: str, document_name: str) -> Path:
        """Return the path at which `area` records the document `document_name`."""
        return self.get_specs_directory(area) / f"{document_name}{record.SUFFIX}"

    def get_package_directory(self, area: str) -> Path:
        """Return the directory of the generated package of `area`."""
        return self.generated_directory / area.replace("-", "_")

    def list_areas(self, selected_area: str | None = None) -> list[str]:
        """Return the areas that have an overlay, or only `selected_area`, which must have one."""
        names = sorted(path.parent.name for path in self.root.glob(f"specs/*/{OVERLAY_FILE_NAME}"))
        if not names:
            raise GeneratorError(
                f"{self.root} has no specs/<area>/{OVERLAY_FILE_NAME}. "
                "Create an area with `toil-gen add`, or pass another directory with --root."
            )
        if selected_area is not None and selected_area not in names:
            raise GeneratorError(
                f"{self.root} has no area `{selected_area}`. "
                f"{format_suggestion(selected_area, names)}"
            )
        return names if selected_area is None else [selected_area]

    def validate_area_name(self, area: str) -> None:
        """Raise `GeneratorError` if the name `area` is malformed or reserved by toil."""
        from toil.registry.loader import list_bundled_area_names

        if not AREA_NAME_PATTERN.fullmatch(area):
            raise GeneratorError(
                f"`{area}` is not a valid area name. Use lower-case letters, digits and hyphens."
            )
        # Only toil's source checkout may build the bundled areas.
        is_checkout = (
            Path(toil.__file__).resolve().parents[1] == self.root.resolve()
            or (self.root / "generator" / "toil_generator").is_dir()
        )
        if area in CORE_AREAS or (area in list_bundled_area_names() and not is_checkout):
            raise GeneratorError(
                f"The area name `{area}` is reserved by toil. Choose another, such as my-{area}."
            )

    def validate_document_source(self, area: str, document_name: str, source: str) -> None:
        """Raise `GeneratorError` if recording `document_name` of `area` would replace `source`."""
        path = self.get_record_path(area, document_name)
        if Path(source).resolve() == path.resolve():
            raise GeneratorError(
                f"{format_path(path)} would be overwritten by the record of `{document_name}`. "
                "Rename the file."
            )

    def read_overlay(self, area: str) -> tuple[YamlMapping, Diagnostics]:
        """Return the overlay of `area`, and the diagnostics that collect its errors."""
        self.validate_area_name(area)
        path = self.get_overlay_path(area)
        diagnostics = Diagnostics(format_path(path))
        overlay = load_overlay(read_text(str(path)), diagnostics)
        if overlay["area"] != area:
            diagnostics.add_error(
                overlay,
                "area",
                f"`area` must be `{area}`, the name of its directory, not `{overlay['area']}`.",
            )
        return overlay, diagnostics

    def read_records(self, area: str, document_names: Iterable[str]) -> dict[str, Api]:
        """Return the recorded API of each of `document_names` that has a record in `area`."""
        paths = {name: self.get_record_path(area, name) for name in document_names}
        return {
            name: record.load_record(read_text(str(path)), format_path(path))
            for name, path in paths.items()
            if path.is_file()
        }

    def find_stale_files(self, area: str, expected_files: dict[str, str]) -> list[str]:
        """Return a line for each file of the package of `area` that differs from `expected_files`.

        `expected_files` maps paths, relative to the package, to their text.
        """
        directory = self.get_package_directory(area)
        existing_names = {
            path.relative_to(directory).as_posix()
            for path in directory.rglob("*")
            if path.is_file() and "__pycache__" not in path.relative_to(directory).parts
        }
        states = dict.fromkeys(expected_files.keys() - existing_names, "missing")
        states |= dict.fromkeys(existing_names - expected_files.keys(), "leftover")
        for name in existing_names & expected_files.keys():
            # Git may check out text files with CRLF line endings.
            content = (directory / name).read_bytes().replace(b"\r\n", b"\n")
            if content != encode_file_text(expected_files[name]):
                states[name] = "changed"
        return [
            f"{state}: {format_path(directory / name)}" for name, state in sorted(states.items())
        ]

    def find_leftover_packages(self) -> list[Path]:
        """Return the directories of the generated packages that no longer have an overlay."""
        existing = {path.parent for path in self.generated_directory.glob("*/area.json")}
        return sorted(existing - set(map(self.get_package_directory, self.list_areas())))


def get_default_root() -> Path:
    """Return the root in which toil finds user-defined areas without any configuration."""
    return Path.home() / ".toil"


def resolve_project(root: Path | None) -> Project:
    """Return the project at `root`.

    Without `root`, use the working directory if it contains `specs/`, or else the default root.
    """
    fallback_root = Path.cwd() if Path("specs").is_dir() else get_default_root()
    return Project((root or fallback_root).expanduser().absolute())


def format_path(path: Path) -> str:
    """Format `path` for a message: relative to the working directory, if it is inside it."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def encode_file_text(text: str) -> bytes:
    """Encode `text`, the content of a generated file, as UTF-8."""
    # A document may contain an unpaired surrogate, which JSON can represent only as an escape.
    return text.encode(errors="backslashreplace")
