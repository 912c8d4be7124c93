"""Fake keyring backends, which a test selects through PYTHON_KEYRING_BACKEND."""

import threading

from keyring.backend import KeyringBackend


class Memory(KeyringBackend):
    priority = 1
    entries = {}  # noqa: RUF012 - shared, because keyring creates an instance for each use

    def get_password(self, service, username):
        return self.entries.get((service, username))

    def set_password(self, service, username, password):
        self.entries[service, username] = password

    def delete_password(self, service, username):
        del self.entries[service, username]


class Small(Memory):
    """Silently truncates a long password."""

    def set_password(self, service, username, password):
        super().set_password(service, username, password[:1280])


class Locked(Memory):
    def get_password(self, service, username):
        return None


class Raising(Memory):
    def get_password(self, service, username):
        raise RuntimeError("no daemon")


class Hanging(Memory):
    def get_password(self, service, username):
        threading.Event().wait(30)


class LengthLimited(Memory):
    """Rejects a long password, as Windows Credential Manager does."""

    def set_password(self, service, username, password):
        if len(password) > 1280:
            raise OSError(1783, "The stub received bad data")
        super().set_password(service, username, password)


class ReadOnly(Memory):
    def set_password(self, service, username, password):
        raise RuntimeError("the collection is locked")
