"""Read a git repository's remotes, and check whether it tracks a file."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit


class Remote(NamedTuple):
    """A remote's URL without its credentials. `port` is set only for HTTP and HTTPS."""

    host: str
    path: str
    port: int | None = None

    def __str__(self) -> str:
        return f"{self.host}/{self.path}"


def parse_remote(url: str) -> Remote | None:
    """Parse a remote's `url`, including scp syntax. Return None for a local or invalid path."""
    if "://" not in url:
        # `user@host:` is followed by a path, even a numeric one; `host:3000/` has a port.
        host_pattern = r"^([^/]+@[^/]+:|[^/]+:(?!\d+/))"
        url = "ssh://" + re.sub(host_pattern, lambda match: f"{match[1][:-1]}/", url)
    try:
        parts = urlsplit(url)
        port = parts.port or {"http": 80, "https": 443}.get(parts.scheme)
    except ValueError:
        return None
    path = unquote(parts.path).strip("/").removesuffix(".git")
    if not (parts.hostname or "").strip(".") or not path:
        return None
    return Remote(parts.hostname or "", path, port if parts.scheme.startswith("http") else None)


def find_repository_root(directory: Path) -> Path | None:
    """Return the root of the git repository that contains `directory`, or None."""
    candidates = (directory, *directory.parents)
    return next((path for path in candidates if (path / ".git").exists()), None)


class Remotes:
    """The remotes of the repository that contains `directory`, loaded lazily.

    If they cannot be read, `error_message` is set to the reason.
    """

    def __init__(self, directory: Path | None) -> None:
        self._directory = directory
        self._hosts_by_alias: dict[str, str] = {}
        self.error_message: str | None = None

    @property
    def names(self) -> list[str]:
        """The names of all remotes."""
        return list(self._fetch_urls)

    @property
    def primary_names(self) -> list[str]:
        """The remotes that identify the repository: `origin` if there is one, else all."""
        return ["origin"] if "origin" in self._fetch_urls else self.names

    def iter_locations(self, name: str) -> Iterator[Remote]:
        """Yield each form of the URL of the remote `name`.

        The forms are the fetch URL, that URL with its SSH alias resolved, and the configured URL
        before `insteadOf`. The later ones can start a subprocess, so stop at the first match.
        """
        if name not in self._fetch_urls:
            return
        yield from filter(None, [parse_remote(self._fetch_urls[name])])
        yield from filter(None, [self.resolve_location(name)])
        yield from filter(None, [parse_remote(self._configured_urls.get(name, ""))])

    def resolve_location(self, name: str) -> Remote | None:
        """Return the fetch URL of the remote `name` with any SSH alias resolved; None if local."""
        remote = parse_remote(self._fetch_urls[name])
        if remote is None or remote.port is not None:
            return remote
        if remote.host not in self._hosts_by_alias:
            # An alias is case-sensitive, and `parse_remote` lowercases the host.
            alias = re.search(f"(?i){re.escape(remote.host)}(?=[:/])", self._fetch_urls[name])
            self._hosts_by_alias[remote.host] = _resolve_ssh_alias(alias[0] if alias else "")
        return remote._replace(host=self._hosts_by_alias[remote.host] or remote.host)

    @cached_property
    def _configured_urls(self) -> dict[str, str]:
        assert self._directory
        output = _run_git(self._directory, "config", "--get-regexp", r"^remote\..*\.url$")
        # git fetches from the first of a remote's URLs.
        return dict(reversed(re.findall(r"(?m)^remote\.(\S+)\.url (.+)", output or "")))

    @cached_property
    def _fetch_urls(self) -> dict[str, str]:
        if self._directory is None or find_repository_root(self._directory) is None:
            self.error_message = "The workspace is not a git repository, so it has no remote."
            return {}
        output = _run_git(self._directory, "remote", "--verbose")
        if output is None:
            self.error_message = "`git remote` failed in the workspace, or git is not on PATH."
        return dict(re.findall(r"(?m)^(\S+)\t(.+) \(fetch\)", output or ""))


def _resolve_ssh_alias(alias: str) -> str:
    """Return the HostName of `alias` in the user's SSH config, or an empty string.

    `ssh -G` only prints the configuration, and opens no connection.
    """
    config_path = Path.home() / ".ssh" / "config"
    # The repository chooses the alias, and ssh puts it into the user's `Match exec` commands.
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]*", alias) or not os.access(
        config_path, os.R_OK
    ):
        return ""
    options = ["-G", "-F", str(config_path), "-o", "CanonicalizeHostname=no"]
    output = _run_program("ssh", [*options, alias], Path.home())
    match = re.search(r"(?m)^hostname (\S+)", output or "")
    return match[1].lower() if match else ""


def is_tracked(file: Path, directory: Path) -> bool:
    """Return whether the repository of `directory` tracks `file` or a symlink in its path."""
    root = find_repository_root(directory.resolve())
    if root is None:
        return False
    symlinks = [path for path in (file.absolute(), *file.absolute().parents) if path.is_symlink()]
    paths = [file.resolve(), *(link.parent.resolve() / link.name for link in symlinks)]
    repository_paths = [str(path) for path in paths if path.is_relative_to(root)]
    if not repository_paths:
        return False
    output = _run_git(
        root, "--literal-pathspecs", "ls-files", "--recurse-submodules", "--", *repository_paths
    )
    # If git fails, the output is None, and a file inside the repository counts as tracked.
    return output != ""


def _run_git(directory: Path, *arguments: str) -> str | None:
    if find_repository_root(directory) is None:
        return None
    # Disable fsmonitor, with which a repository's config could run a program.
    return _run_program("git", ["-C", str(directory), "-c", "core.fsmonitor=false", *arguments])


def _run_program(name: str, arguments: list[str], directory: Path | None = None) -> str | None:
    """Return the stdout of the program `name`, or None if it is missing or fails."""
    import subprocess

    # Only absolute entries of PATH, since a relative one could be inside the repository.
    file_name = f"{name}.exe" if os.name == "nt" else name
    paths = (Path(entry, file_name) for entry in os.get_exec_path() if Path(entry).is_absolute())
    program = next((path for path in paths if path.is_file()), None)
    if program is None:
        return None
    try:
        process = subprocess.run(
            [str(program), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=directory,
            timeout=10,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return os.fsdecode(process.stdout).strip()
