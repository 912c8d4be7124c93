"""Creates git repositories for tests."""

import subprocess


def run_git(directory, *arguments):
    identity = ["-c", "user.name=tester", "-c", "user.email=tester@example.com"]
    subprocess.run(["git", "-C", directory, *identity, *arguments], check=True, capture_output=True)


def create_repository(directory, origin=None):
    """Commit all files in `directory` to a new repository, whose remote URL is `origin`."""
    run_git(directory, "init")
    run_git(directory, "add", "--all")
    run_git(directory, "commit", "--allow-empty", "--message", "Start")
    if origin:
        run_git(directory, "remote", "add", "origin", origin)
