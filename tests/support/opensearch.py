"""A real OpenSearch on loopback: one node, without authentication."""

import json
import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support import requirements


@contextmanager
def start_opensearch():
    """Start the server and yield its URL."""
    program = Path(requirements.find_program("opensearch"))
    installation_directory = program.resolve().parents[1]
    java = Path(
        shutil.which("java", path=program.parent) or requirements.find_program("java")
    ).resolve()
    port = requirements.find_free_port()
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        # OpenSearch writes to its home directory, and the installation may be read-only.
        for subdirectory in ("bin", "config"):
            shutil.copytree(installation_directory / subdirectory, directory / subdirectory)
        (directory / "logs").mkdir()
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": requirements.find_free_port(),
            "cluster.routing.allocation.disk.threshold_enabled": False,
        }
        (directory / "config" / "opensearch.yml").write_text(json.dumps(settings))
        environment = {
            "PATH": os.defpath,
            "OPENSEARCH_JAVA_HOME": str(java.parents[1]),
            "OPENSEARCH_TMPDIR": directory_name,
            "OPENSEARCH_JAVA_OPTS": "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1",
        }
        options = {"cwd": directory, "env": environment, **requirements.drop_privileges(directory)}
        for subdirectory in ("agent", "lib", "modules"):
            (directory / subdirectory).symlink_to(installation_directory / subdirectory)
        with requirements.run_in_background(
            [directory / "bin" / "opensearch"], directory / "server.log", **options
        ) as process:
            url = f"http://127.0.0.1:{port}"

            def is_ready():
                assert process.poll() is None, (directory / "server.log").read_text()
                return requirements.is_healthy(f"{url}/_cluster/health")

            requirements.wait_until(is_ready, "OpenSearch", timeout_seconds=240)
            yield url
