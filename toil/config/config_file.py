"""Read, validate and update the config file."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from toil._internal import files
from toil.errors import ToilError

CONFIG_VERSION = 1
KEYRING_PREFIX = "keyring:"
MIN_RESULT_CHARS = 1000

Config = dict[str, Any]


def read_config(path: Path) -> Config:
    """Return the validated config at `path`, or an empty config if the file does not exist."""
    with suppress(OSError):  # `read_text` reports why the file is inaccessible
        if not path.exists():
            return {}
    text = files.read_text(path, "CONFIG_INVALID", is_json=True)
    config = files.parse_json_object(text, str(path), "CONFIG_INVALID") if text.strip() else {}
    validate_config(config, str(path))
    return config


def validate_config(config: Config, source: str) -> None:
    """Validate the structure of `config`, naming `source` in errors.

    The keys of a connection are validated only when the connection is used.
    """

    def require_valid(is_valid: bool, problem: str, fix: str) -> None:
        if not is_valid:
            raise ToilError("CONFIG_INVALID", f"{source}: {problem}", fix)

    version = config.get("version", CONFIG_VERSION)
    require_valid(
        version == CONFIG_VERSION, f"unknown version {version!r}.", "Upgrade toil, or set it to 1."
    )
    for key in ("connections", "defaults"):
        entries = config.get(key, {})
        require_valid(
            isinstance(entries, dict)
            and all(isinstance(entry, dict) for entry in entries.values()),
            f"{key} must be an object whose values are objects.",
            'Write it as {"name": {…}}.',
        )
    for name, entry in config.get("connections", {}).items():
        require_valid(
            isinstance(entry.get("area"), str),
            f"connection {name} has no area.",
            'Add a key such as "area": "jira".',
        )
        token = entry.get("token")
        require_valid(
            token is None or str(token).startswith(KEYRING_PREFIX),
            f"connection {name} contains a literal token, which must not be stored in a file.",
            f"Delete it, then run: toil connections login {name}",
        )
        require_valid(
            str(entry.get("clientKey") or KEYRING_PREFIX).startswith(KEYRING_PREFIX),
            f"the clientKey of connection {name} is not a reference to the credential store.",
            "Delete it, and put the key in the clientCert file.",
        )
    area_paths = config.get("areaPaths", [])
    require_valid(
        isinstance(area_paths, list) and all(isinstance(path, str) for path in area_paths),
        f"areaPaths must be a list of strings, not {area_paths!r}.",
        "Write it as a list of directories.",
    )
    max_chars = config.get("maxResultChars", MIN_RESULT_CHARS)
    require_valid(
        isinstance(max_chars, int) and max_chars >= MIN_RESULT_CHARS,
        f"maxResultChars must be an integer of at least {MIN_RESULT_CHARS}, not {max_chars!r}.",
        "Correct it, or remove it to use the default.",
    )


def update_config(path: Path, change: Callable[[Config], None]) -> None:
    """Read the config at `path`, mutate it with `change` and write it back, under a file lock."""
    from filelock import FileLock

    # Write to the target of a symlink, so that the atomic replace preserves the link.
    path = path.resolve()
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=30, mode=0o600):
            config = {"version": CONFIG_VERSION, **read_config(path)}
            change(config)
            files.write_json(path, config, replace=True, mode=0o600)
    except OSError as error:
        raise files.build_write_error(path, error) from None
