"""A small lending library with a JSON API, for the tour. It publishes its OpenAPI document."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

TOKEN = "the-tours-token"
MAX_PAGE_SIZE = 10


def build_book(number: int, title: str) -> dict[str, Any]:
    return {
        "id": number,
        "title": title,
        "status": "lent" if number % 3 == 0 else "available",
        "shelf": {"code": f"S{number % 4}", "_links": {"self": f"/v1/shelves/{number % 4}"}},
        "_links": {"self": f"/v1/books/{number}", "cover": f"/v1/books/{number}/cover"},
    }


BOOKS = {n: build_book(n, f"Field Notes, Volume {n}") for n in range(1, 26)}


def build_response(method: str, path: str, query: dict[str, str], body: Any) -> tuple[int, Any]:
    match method, path.split("/")[2:]:
        case "GET", ["me"]:
            return 200, {"name": "visitor"}
        case "GET", ["books"]:
            books = [
                book
                for book in BOOKS.values()
                if query.get("status", book["status"]) == book["status"]
            ]
            start = int(query.get("offset", 0))
            end = start + min(int(query.get("count", MAX_PAGE_SIZE)), MAX_PAGE_SIZE)
            return 200, {"items": books[start:end], "total": len(books)}
        case "POST", ["books"]:
            number = len(BOOKS) + 1
            return 201, BOOKS.setdefault(number, build_book(number, body["title"]))
        case "GET", ["books", number] if number.isdigit() and int(number) in BOOKS:
            return 200, BOOKS[int(number)]
    return 404, {"message": "The library has no such thing."}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        url = urlsplit(self.path)
        request_body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if url.path == "/openapi.yaml":
            status, content = 200, Path(__file__).with_name("openapi.yaml").read_bytes()
        elif self.headers.get("Authorization") != f"Bearer {TOKEN}":
            status, content = 401, b'{"message": "Unknown token."}'
        else:
            query = dict(parse_qsl(url.query))
            status, body = build_response(
                self.command, url.path, query, json.loads(request_body or "null")
            )
            content = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


def start_server() -> str:
    """Serve on loopback until the program exits, and return the base URL."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"
