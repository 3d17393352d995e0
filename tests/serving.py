"""A real figurebook server in its own process, for tests."""

import os
import shutil
import subprocess
import sys
import tempfile
from urllib.parse import urlsplit

import pytest


def require_program(name, advice):
    """The program's path. Without it a test skips, except in CI, where it fails."""
    if path := shutil.which(name):
        return path
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on PATH. {advice}")


def chromium_path():
    return require_program("chromium", "Install it, as with `apt-get install chromium`, to run the browser tests.")


class Server:
    """`with Server("--prefix", "/p") as server:` gives `server.url`, with no final slash."""

    def __init__(self, *options, command=("-m", "figurebook.app"), launcher=()):
        self.options, self.command, self.port = options, (*launcher, sys.executable, *command), 0
        self.errors = tempfile.TemporaryFile("a+")  # noqa: SIM115

    def start(self):
        """A restart takes the same port."""
        words = [*self.command, "serve", "--no-browser", "--port", str(self.port), *self.options]
        self.process = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=self.errors, text=True)
        self.printed = ""
        while "Ctrl-C" not in self.printed:
            line = self.process.stdout.readline()
            assert line, f"The server did not start:\n{self.log()}"
            self.printed += line
        self.url = self.printed.split()[3].removesuffix("lecture").rstrip("/")
        self.port = urlsplit(self.url).port
        return self

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def log(self):
        self.errors.seek(0)
        return self.errors.read()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        if self.process.poll() is None:
            self.kill()
        self.errors.close()
