"""A loopback web server for previewing the site."""

from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from typing import BinaryIO
from urllib.parse import urlsplit

from sota_tracker.errors import SotaError

_LOOPBACK_HOSTS = ("127.0.0.1", "localhost")


class _SiteHandler(SimpleHTTPRequestHandler):
    extensions_map = {
        ".atom": "application/atom+xml",
        ".csv": "text/csv; charset=utf-8",
        ".js": "text/javascript; charset=utf-8",
        ".md": "text/markdown; charset=utf-8",
        ".txt": "text/plain; charset=utf-8",
    }
    _etag: str | None = None

    def send_head(self) -> BytesIO | BinaryIO | None:
        self._etag = self._compute_etag()
        if self._etag is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return None
        if self.headers.get("If-None-Match") == self._etag:
            self.send_response(HTTPStatus.NOT_MODIFIED)
            self.end_headers()
            return None
        # Its resolution is one second, so it would hide a render within the same second.
        del self.headers["If-Modified-Since"]
        return super().send_head()

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        if self._etag:
            self.send_header("ETag", self._etag)
        super().end_headers()

    def _compute_etag(self) -> str | None:
        """None for a hidden file, a link out of the directory, or a foreign Host header."""
        root = Path(self.directory)
        try:
            host = urlsplit(f"//{self.headers.get('Host', 'localhost')}").hostname
            path = Path(self.translate_path(self.path))
            file = (path / "index.html" if path.is_dir() else path).resolve()
            is_hidden = any(part.startswith(".") for part in file.relative_to(root).parts)
            if host not in _LOOPBACK_HOSTS or is_hidden or not file.is_file():
                return None
            status = file.stat()
        except ValueError, OSError, RuntimeError:
            return None
        return f'"{status.st_ino:x}-{status.st_mtime_ns:x}-{status.st_size:x}"'

    def log_message(self, format: str, *args: object) -> None:
        """A preview writes no log."""


def create_preview_server(directory: Path, port: int) -> ThreadingHTTPServer:
    if not any((directory / name).is_file() for name in ("index.html", "llms.txt")):
        raise SotaError(f"There is no site in {directory}. Run `sota render` first.")
    try:
        handler = partial(_SiteHandler, directory=str(directory.resolve()))
        return ThreadingHTTPServer(("127.0.0.1", port), handler)
    except OSError as error:
        raise SotaError(
            f"Cannot serve on port {port}: {error.strerror}. Choose another with `--port`."
        ) from None
