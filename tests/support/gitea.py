"""A real Gitea on loopback, with one administrator."""

import getpass
import os
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support import requirements

_CONFIG = """\
RUN_USER = {user}
WORK_PATH = {directory}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[mirror]
ENABLED = false
[log]
LEVEL = Error
"""


@dataclass
class Gitea:
    url: str
    token: str
    user: str = "tester"


@contextmanager
def start_gitea():
    program = requirements.find_program("gitea")
    port = requirements.find_free_port()
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        config = directory / "app.ini"
        config.touch()
        user_options = requirements.drop_privileges(directory)
        user = "nobody" if user_options else getpass.getuser()
        config.write_text(_CONFIG.format(user=user, directory=directory, port=port))
        path = os.pathsep.join([str(Path(program).parent), os.defpath])
        options = {
            "cwd": directory,
            "env": {"HOME": directory_name, "USER": user, "PATH": path},
            **user_options,
        }

        def run_gitea(arguments):
            command = [program, "-c", config, *arguments.split()]
            return subprocess.run(command, capture_output=True, text=True, check=True, **options)

        run_gitea("migrate")
        run_gitea(
            "admin user create --admin --must-change-password=false --username tester "
            "--random-password --email tester@example.com"
        )
        token_result = run_gitea(
            "admin user generate-access-token --username tester --scopes all --raw"
        )
        with requirements.run_in_background(
            [program, "-c", config, "web"], directory / "web.log", **options
        ):
            url = f"http://127.0.0.1:{port}"
            requirements.wait_until(lambda: requirements.is_healthy(f"{url}/api/healthz"), "Gitea")
            yield Gitea(url, token_result.stdout.split()[-1])
