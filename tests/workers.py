"""The browser runtime, on a plain file host and in a real worker."""

import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from figurebook.app.export.runtime import packages
from figurebook.app.export.runtime.files import runtime_files

# The worker's own script, with one more listener through which a test can run Python.
START = """url => {
  const script = `import { python } from "${url}";
    addEventListener("message", async ({ data, ports }) => {
      if (!data.code) return;
      try { ports[0].postMessage((await python).runPython(data.code)) }
      catch (error) { ports[0].postMessage(String(error)) }
    });`;
  window.worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), { type: "module" });
  window.heard = [];
  worker.addEventListener("message", ({ data }) => heard.push(data));
  worker.onerror = (error) => heard.push({ type: "failed", reason: error.message ?? "The script did not load." });
}"""
ASK = """request => new Promise((resolve, reject) => {
  const id = Math.random();
  worker.addEventListener("message", function hear({ data }) {
    if (data.type === "failed") reject(new Error(data.reason));
    if (data.id !== id) return;
    worker.removeEventListener("message", hear);
    resolve([data.status, data.body]);
  });
  worker.postMessage({ id, ...request });
})"""
RUN = """code => new Promise((resolve) => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data }) => resolve(data);
  worker.postMessage({ code, slug: "", query: "" }, [port2]);
})"""


def require_runtime(modules=None):
    """Where its packages cannot be fetched a test skips, except in CI, where it fails."""
    try:
        packages.node_program("node")
        for package in (packages.PYODIDE, *packages.WHEELS):
            packages.fetched(package)
    except packages.RuntimeUnavailable as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    return runtime_files(modules)


@contextmanager
def plain_host(files):
    """Serves files under /course/, uncompressed and with no type but for scripts. Gives the URL and the names asked."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(name := self.path.removeprefix("/course/"))
            body = files.get(name) if name else b"<!doctype html><link rel=icon href=data:,>"
            self.send_response(404 if body is None else 200)
            if name.endswith(".js"):
                self.send_header("Content-Type", "text/javascript")
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/course/", asked
        finally:
            server.shutdown()


class Worker:
    def __init__(self, page, url, name):
        self.page = page
        page.goto(url)
        page.evaluate(START, url + name)

    def outcome(self):
        """The message that ends the loading."""
        ended = "heard.find(({ type }) => type === 'ready' || type === 'failed')"
        return self.page.wait_for_function(ended, timeout=120_000).json_value()

    def heard(self):
        return self.page.evaluate("heard")

    def ask(self, slug, query="", **more):
        return self.page.evaluate(ASK, {"slug": slug, "query": query, **more})

    def run(self, code):
        """The value of the last expression."""
        return self.page.evaluate(RUN, code)
