"""Restricts the test process to loopback, because some areas default to a vendor's host."""

_LOOPBACK_HOSTS = (None, "127.0.0.1", "::1", "localhost")


class NetworkGuard:
    """Blocks and records other hosts, once `on_event` is installed as an audit hook."""

    def __init__(self):
        self.blocked_hosts = []

    def on_event(self, event, details):
        if event == "socket.getaddrinfo":
            self._check_host(details[0])
        elif event == "socket.connect" and isinstance(details[1], tuple):
            self._check_host(details[1][0])

    def _check_host(self, host):
        host = host.decode() if isinstance(host, bytes) else host
        if host not in _LOOPBACK_HOSTS:
            self.blocked_hosts.append(host)
            raise PermissionError(f"Tests may connect only to loopback hosts, not to {host!r}.")
