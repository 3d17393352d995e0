"""A built site, and a plain file host for it."""

import threading
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from workers import require_runtime

from figurebook.app.export.site import build_site

PYTHON_MS = 120_000


@cache
def _scratch():
    require_runtime()
    scratch = TemporaryDirectory()
    build_site(Path(scratch.name, "course", "figures"))
    return scratch


@contextmanager
def file_host(folder, *, host="127.0.0.1", open_to_all=False, adds_slash=True):
    """As `python -m http.server`. Gives the URL, with no final slash."""

    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path):
            file = Path(super().translate_path(path))
            return str(file / "index.html") if file.is_dir() and not adds_slash else super().translate_path(path)

        def end_headers(self):
            if open_to_all:
                self.send_header("Access-Control-Allow-Origin", "*")
            super().end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.handle_error = lambda *_: None  # A page that closes drops its connections.
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://{host}:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def built_site(**options):
    """The URL of the whole book, under a path. It is built once a process."""
    with file_host(_scratch().name, **options) as url:
        yield f"{url}/course/figures"


def hold_python(page):
    """Keeps Python from loading until the result is called."""
    held, pattern = [], "**/runtime/worker-*.js"
    page.context.route(pattern, lambda route: held.append(route))

    def release():
        while not held:
            page.wait_for_timeout(50)
        held.pop().continue_()

    return release


def wait_for_python(within):
    within.locator("[data-python=ready]").first.wait_for(timeout=PYTHON_MS, state="attached")
