"""A real, unlocked GNOME Keyring on a private D-Bus session bus."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support import requirements

_LIST_NAMES_ARGUMENTS = (
    "--session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListNames"
)


@contextmanager
def start_secret_service():
    """Start the service and yield the environment variables that locate it."""
    bus_daemon, keyring_daemon = (
        requirements.find_program("dbus-daemon"),
        requirements.find_program("gnome-keyring-daemon"),
    )
    with tempfile.TemporaryDirectory() as directory_name:
        directory, address = Path(directory_name), f"unix:path={directory_name}/bus"
        variables = {"XDG_RUNTIME_DIR": directory_name, "DBUS_SESSION_BUS_ADDRESS": address}
        environment = os.environ | variables | {"XDG_DATA_HOME": f"{directory_name}/data"}

        def is_serving():
            list_command = [requirements.find_program("dbus-send"), *_LIST_NAMES_ARGUMENTS.split()]
            names = subprocess.run(list_command, capture_output=True, env=environment).stdout
            return b"org.freedesktop.secrets" in names

        bus_command = [bus_daemon, "--session", "--nofork", f"--address={address}"]
        keyring_command = [keyring_daemon, "--foreground", "--unlock", "--components=secrets"]
        with requirements.run_in_background(bus_command, directory / "bus.log", env=environment):
            requirements.wait_until((directory / "bus").exists, "the session bus")
            options = {"stdin": subprocess.PIPE, "env": environment}
            with requirements.run_in_background(
                keyring_command, directory / "store.log", **options
            ) as daemon:
                daemon.stdin.write(b"a password")
                daemon.stdin.close()
                requirements.wait_until(is_serving, "the Secret Service")
                yield variables
