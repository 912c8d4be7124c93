"""Creates test data on a real Gitea: repositories, commits, users and an Actions runner."""

import base64
import json

import httpx

from tests.support.interfaces import assert_success, call_cli

PASSWORD = "a-password-for-tests"


def call_api(effect, path, body=None, method=None):
    arguments = ["gitea", "api", effect, path]
    if body:
        arguments += ["--body", json.dumps(body)]
    if method:
        arguments += ["--method", method]
    if effect != "read":
        arguments.append("--allow-write")
    return assert_success(call_cli(*arguments))


class Repo:
    """A new repository. Calling it runs a gitea command on it and returns the envelope."""

    def __init__(self, name):
        envelope = call_cli(
            "gitea", "repo", "create", "--name", name, "--auto-init", "--allow-write"
        )
        self.name = assert_success(envelope)["repo"]

    def __call__(self, command, *arguments):
        return call_cli("gitea", *command.split(), *arguments, "--repo", self.name)

    def read(self, command, *arguments):
        return assert_success(self(command, *arguments))

    def write(self, command, *arguments):
        envelope = self(command, *arguments, "--allow-write")
        assert "warnings" not in envelope["meta"]
        return assert_success(envelope)

    def commit(self, branch, message, files):
        """Commit `files`, which maps paths to text or to None to delete, and return the SHA."""
        changes = [
            {"operation": "delete", "path": path, "sha": self._get_blob_sha(branch, path)}
            if text is None
            else {"operation": "upload", "path": path, "content": _encode_base64(text)}
            for path, text in files.items()
        ]
        body = {"branch": branch, "message": message, "files": changes}
        return call_api("delete", f"/repos/{self.name}/contents", body, "POST")["commit"]["sha"]

    def _get_blob_sha(self, branch, path):
        return call_api("read", f"/repos/{self.name}/contents/{path}?ref={branch}")["sha"]

    def create_pull_request(self, branch, files, *arguments):
        self.write("branch create", branch, "--from", "main")
        sha = self.commit(branch, "Change it", files)
        pull_request = self.write(
            "pr create", "--title", "T", "--head", branch, "--base", "main", *arguments
        )
        return pull_request["number"], sha


def _encode_base64(text):
    return base64.b64encode(text.encode()).decode()


def create_collaborator(gitea, repo, name):
    """Create the user `name` with write access to `repo`, and return its token."""
    user = {"username": name, "email": f"{name}@example.com", "password": PASSWORD}
    call_api("write", "/admin/users", user | {"must_change_password": False})
    call_api("write", f"/repos/{repo.name}/collaborators/{name}", {"permission": "write"}, "PUT")
    url = f"{gitea.url}/api/v1/users/{name}/tokens"
    response = httpx.post(url, json={"name": "test", "scopes": ["all"]}, auth=(name, PASSWORD))
    return response.json()["sha1"]


class Runner:
    """A fake Actions runner, which reports specified results instead of running jobs."""

    def __init__(self, gitea, repo):
        self._url = f"{gitea.url}/api/actions/runner.v1.RunnerService"
        self._headers = {}
        path = f"/repos/{repo.name}/actions/runners/registration-token"
        token = call_api("delete", path, method="POST")["token"]
        runner = self._call_rpc("Register", name="test", token=token, labels=["test"])["runner"]
        self._headers = {"x-runner-uuid": runner["uuid"], "x-runner-token": runner["token"]}

    def start_next_job(self):
        return self._call_rpc("FetchTask")["task"]

    def finish_next_job(self, results_by_job):
        """`results_by_job` maps each job's name to its result and the lines of its log."""
        task = self.start_next_job()
        result, lines = results_by_job[task["context"]["job"]]
        timestamp = "2026-03-01T10:00:00Z"
        rows = [{"time": timestamp, "content": line} for line in lines]
        self._call_rpc("UpdateLog", taskId=task["id"], index=0, rows=rows, noMore=True)
        self._call_rpc(
            "UpdateTask", state={"id": task["id"], "result": result, "stoppedAt": timestamp}
        )

    def _call_rpc(self, method, **body):
        response = httpx.post(f"{self._url}/{method}", json=body, headers=self._headers)
        assert response.is_success, response.text
        return response.json()
