"""Writes a pure-Python wheel."""

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from distlib.wheel import Wheel

from toil._internal.files import replace_file


def write_wheel(
    output_directory: Path,
    name: str,
    version: str,
    files: Mapping[str, bytes],
    metadata_fields: Iterable[tuple[str, str]],
) -> Path:
    """Write version `version` of the distribution `name` to `output_directory`; return its path.

    `files` has the content of each file by its path, and `metadata_fields` the core metadata.
    """
    fields = [("Metadata-Version", "2.1"), ("Name", name), ("Version", version), *metadata_fields]
    metadata_text = "".join(f"{key}: {' '.join(value.split())}\n" for key, value in fields)
    wheel = Wheel()
    wheel.name, wheel.version = name.replace("-", "_"), version
    metadata_path = f"{wheel.name}-{version}.dist-info/METADATA"
    output_directory.mkdir(parents=True, exist_ok=True)
    # Staged in the output directory, so that the finished wheel appears atomically.
    with tempfile.TemporaryDirectory(prefix=".building-", dir=output_directory) as stage:
        content_directory = Path(stage, "content")
        for relative_path, content in {**files, metadata_path: metadata_text.encode()}.items():
            path = content_directory / relative_path
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        wheel.dirname = stage
        staged_path = Path(wheel.build({"purelib": str(content_directory)}, {"pyver": ["py3"]}))
        replace_file(staged_path, output_directory / staged_path.name)
    return output_directory / staged_path.name
