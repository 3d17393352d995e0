"""A file host for benchmarks, which gzips and allows caching as GitHub Pages does."""

import contextlib
import gzip
import mimetypes
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from figurebook.app.export.site import build_site

PACKED_ALREADY = (".bin", ".zip", ".whl")


@contextlib.contextmanager
def hosting(files):
    """Gives the URL, and a list that collects each reply's time, in milliseconds since the epoch, and size."""
    bodies = {name: body if name.endswith(PACKED_ALREADY) else gzip.compress(body, 6) for name, body in files.items()}
    sent = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            name = urlsplit(self.path).path[1:]
            name = name if name in bodies else name + "index.html"
            if name not in bodies:
                return self.send_error(404)
            sent.append((1000 * time.time(), len(bodies[name])))
            self.send_response(200)
            self.send_header("Content-Type", mimetypes.guess_type(name)[0] or "application/octet-stream")
            self.send_header("Content-Length", str(len(bodies[name])))
            self.send_header("Cache-Control", "max-age=600")
            if not name.endswith(PACKED_ALREADY):
                self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(bodies[name])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # A page that closes drops its connections.
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", sent
        finally:
            server.shutdown()


def built_site():
    with tempfile.TemporaryDirectory() as folder:
        return hosting(build_site(Path(folder)))
