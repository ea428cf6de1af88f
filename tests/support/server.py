"""A scriptable web server on loopback.

    with Server({"/board.md": "| Model | WER |..."}) as server:
        server.url("/board.md")
        server.pages["/busy"] = [Reply(status=503, headers={"Retry-After": "0"}), "fine"]
        server.paths()  # what was requested, without robots.txt

A page is text, bytes, a `Reply`, a function from `Seen` to one of these, or a list of them that
is served in turn, the last for ever. A key without a query also answers that path with any query.
"""

import hashlib
import mimetypes
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    raw: Callable | None = None  # writes the whole response to the stream that it is given


@dataclass
class Seen:
    method: str
    path: str  # with its query
    headers: Mapping[str, str]
    body: bytes
    time: float
    status: int | None = None


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


class Server:
    def __init__(self, pages=None, *, etags=False, address="127.0.0.1"):
        self.pages = dict(pages or {})
        self.etags = etags
        self.requests = []
        self.connection_count = 0
        self.closing = threading.Event()  # a page that stalls should wait on this
        self._http = _Http((address, 0), _Handler)
        self._http.script = self
        self.host = f"{address}:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def url(self, path="/"):
        return f"http://{self.host}{path}"

    def paths(self):
        return [seen.path for seen in self.requests if seen.path != "/robots.txt"]

    def reply_to(self, seen):
        missing = Reply("Not found", status=404)
        page = self.pages.get(seen.path, self.pages.get(seen.path.partition("?")[0], missing))
        if isinstance(page, list):
            page = page.pop(0) if len(page) > 1 else page[0]
        if callable(page):
            page = page(seen)
        return page if isinstance(page, Reply) else Reply(page)


class _Http(ThreadingHTTPServer):
    request_queue_size = 128

    def verify_request(self, request, client_address):
        self.script.connection_count += 1
        return True

    def handle_error(self, request, client_address):
        with suppress(ConnectionError):  # clients hang up on purpose
            raise


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        script = self.server.script
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        seen = Seen(self.command, self.path, self.headers, sent, time.monotonic())
        script.requests.append(seen)
        reply = script.reply_to(seen)
        if reply.raw:
            self.close_connection = True
            reply.raw(self.wfile)
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        kind = mimetypes.guess_type(self.path.partition("?")[0])[0]
        headers = {"Content-Type": kind} if kind else {}
        seen.status = reply.status
        if script.etags and reply.status == 200:
            headers["ETag"] = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
            if self.headers.get("If-None-Match") == headers["ETag"]:
                seen.status, body = 304, b""
        self.send_response(seen.status)
        for name, value in {"Content-Length": len(body), **headers, **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass
