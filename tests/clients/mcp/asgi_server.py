"""Serves an ASGI app on a loopback port."""

import threading
from contextlib import contextmanager

import uvicorn

from tests.support.requirements import wait_until


@contextmanager
def serve_app(app, **options):
    """Run `app` with the uvicorn `options`, and yield its port."""
    server = uvicorn.Server(
        uvicorn.Config(app, "127.0.0.1", 0, log_config=None, timeout_graceful_shutdown=1, **options)
    )
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    wait_until(lambda: server.started, "the MCP server")
    try:
        yield server.servers[0].sockets[0].getsockname()[1]
    finally:
        server.should_exit = True
        thread.join(5)
