"""Keeps the number of open sockets within what the system allows. A browser holds up to six, most of them idle."""

import errno
import logging
import selectors
import socket
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, cast

from tornado.http1connection import HTTP1ServerConnection
from tornado.httpserver import HTTPServer
from tornado.httputil import HTTPConnection, HTTPMessageDelegate, HTTPServerRequest
from tornado.ioloop import IOLoop
from tornado.iostream import IOStream
from tornado.routing import Router

WANTED_FILES = 8192
SELECT_LIMIT = 512
"""On Windows, Tornado waits in `select()`, which fails for good if it is given more sockets than this."""
OTHER_FILES = 48
"""Left for listeners, pipes, fonts and modules."""
IDLE_SECONDS = 75
"""Longer than nginx keeps an idle connection to us."""
BODY_SECONDS = 60
_FIRST_REQUEST_SECONDS = 2
_PAUSE_SECONDS = 0.02
_FAILURE_PAUSE_SECONDS = 0.25


def most_connections() -> int:
    """Raises this process's limit on open files as far as is useful and allowed, and says how many may be sockets."""
    files = SELECT_LIMIT if issubclass(selectors.DefaultSelector, selectors.SelectSelector) else sys.maxsize
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = WANTED_FILES if hard == resource.RLIM_INFINITY else min(WANTED_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        files = min(files, max(soft, wanted))
    return max(files - OTHER_FILES, files // 4)


class _Stream(IOStream):
    """Reports its end, even after it has become a websocket, which the HTTP server no longer follows."""

    def __init__(self, connection: socket.socket, on_closed: Callable[[IOStream], None]) -> None:
        super().__init__(connection)
        self._on_closed = on_closed

    def close_fd(self) -> None:
        self._on_closed(self)
        super().close_fd()


def _has_unread_bytes(stream: IOStream) -> bool:
    with suppress(OSError):
        return bool(stream.socket.recv(1, socket.MSG_PEEK))
    return False


class Connections(Router):
    """Serves an application on at most `most` connections.

    At that number, a newcomer takes the place of the connection that has been idle for longest, which its browser opens
    again when it needs to. If none is idle, newcomers wait in the system's queue.
    """

    def __init__(self, application: Router, listeners: Iterable[socket.socket], most: int, **limits: Any) -> None:
        self._application, self._listeners, self._most = application, list(listeners), most
        self._http = HTTPServer(self, idle_connection_timeout=IDLE_SECONDS, body_timeout=BODY_SECONDS, **limits)
        self._open: dict[IOStream, float] = {}
        """Each with the time from which it may be closed if idle."""
        self._idle: dict[IOStream, None] = {}
        """Longest idle first."""
        self._warned = False
        for listener in self._listeners:
            self._resume(listener)

    async def close(self) -> None:
        while self._listeners:
            IOLoop.current().remove_handler(self._listeners[-1])
            self._listeners.pop().close()
        await self._http.close_all_connections()

    def start_request(self, server_conn: object, request_conn: HTTPConnection) -> HTTPMessageDelegate:
        """Tornado calls this as a connection starts to wait for a request, and `find_handler` when one has come."""
        if (stream := cast(HTTP1ServerConnection, server_conn).stream) in self._open:
            self._idle[stream] = None
        return super().start_request(server_conn, request_conn)

    def find_handler(self, request: HTTPServerRequest, **options: Any) -> HTTPMessageDelegate | None:
        if (stream := cast(HTTP1ServerConnection, request.server_connection).stream) in self._open:
            del self._idle[stream]
            self._open[stream] = 0
        return self._application.find_handler(request, **options)

    def _forget(self, stream: IOStream) -> None:
        self._open.pop(stream, None)
        self._idle.pop(stream, None)

    def _close_an_idle_one(self) -> bool:
        now = time.monotonic()
        spare = next((each for each in self._idle if self._open[each] <= now and not _has_unread_bytes(each)), None)
        if spare:
            spare.close()
        return bool(spare)

    def _accept(self, listener: socket.socket, _events: int) -> None:
        for _ in range(128):  # Then other work has its turn.
            if len(self._open) >= self._most and not self._close_an_idle_one():
                return self._pause(listener, _PAUSE_SECONDS)
            try:
                connection, address = listener.accept()
            except (BlockingIOError, ConnectionError):
                return None
            except OSError as error:
                return self._back_off(listener, error)
            stream = _Stream(connection, self._forget)
            self._open[stream] = time.monotonic() + _FIRST_REQUEST_SECONDS
            self._http.handle_stream(stream, address)
        return None

    def _back_off(self, listener: socket.socket, error: OSError) -> None:
        if not self._warned:
            self._warned = True
            advice = " To allow more, raise `ulimit -n`." if error.errno == errno.EMFILE else ""
            logging.warning("Visitors are waiting for a connection: %s.%s", error.strerror, advice)
        for _ in range(OTHER_FILES):
            self._close_an_idle_one()
        self._pause(listener, _FAILURE_PAUSE_SECONDS)

    def _pause(self, listener: socket.socket, seconds: float) -> None:
        IOLoop.current().remove_handler(listener)
        IOLoop.current().call_later(seconds, self._resume, listener)

    def _resume(self, listener: socket.socket) -> None:
        if listener in self._listeners:
            IOLoop.current().add_handler(listener, self._accept, IOLoop.READ)
