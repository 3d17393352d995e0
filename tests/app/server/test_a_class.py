"""A whole class arrives at once, on a server that is short of sockets."""

import asyncio
import json
import sys
from collections import Counter
from contextlib import asynccontextmanager

import pytest
from serving import Server
from tornado.httpclient import HTTPClientError
from tornado.websocket import websocket_connect

from figurebook.app.server.connections import most_connections

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The pretended limits need POSIX.")

LIKE_WINDOWS = """
import selectors
class Capped(selectors.SelectSelector):
    def select(self, timeout=None):
        if len(self.get_map()) > 512:
            raise ValueError("too many file descriptors in select()")
        return super().select(timeout)
selectors.DefaultSelector = Capped
"""
FEW_FILES = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, ({0}, {0}))"


def server_after(setup, *options):
    return Server(*options, command=("-c", f"{setup}\nimport sys, figurebook.app.cli as cli; sys.exit(cli.main())"))


class Browser:
    """Holds a websocket, and a connection for each request that it has made at once. It never closes one itself."""

    def __init__(self, server):
        self.port, self.idle, self.session = server.port, [], None

    async def get(self, path):
        """Like Chromium, asks again if a connection that was used before turns out to be closed."""
        reused = bool(self.idle)
        reader, writer = self.idle.pop() if reused else await asyncio.open_connection("127.0.0.1", self.port)
        try:
            writer.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{self.port}\r\n\r\n".encode())
            head = (await reader.readuntil(b"\r\n\r\n")).decode()
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()
            if reused:
                return await self.get(path)
            raise
        body = await reader.readexactly(int(head.split("Content-Length: ")[1].split()[0]))
        self.idle.append((reader, writer))
        return int(head.split()[1]), body

    async def take_token(self):
        status, body = await self.get("/sigmoid/token")
        self.token = json.loads(body)["token"] if status == 200 else None

    async def open_session(self):
        try:
            url = f"ws://127.0.0.1:{self.port}/sigmoid/ws"
            self.session = await websocket_connect(url, subprotocols=["bokeh", self.token], connect_timeout=200)
        except HTTPClientError as error:
            assert error.code == 503
        else:
            assert "ACK" in await self.session.read_message()

    async def arrive(self):
        paths = ("/sigmoid", "/assets/x/figurebook.css", "/assets/x/icon.svg", "/healthz")
        assert {status for status, _ in await asyncio.gather(*map(self.get, paths))} == {200}
        await self.take_token()
        await self.open_session()

    async def session_answers(self):
        for part in ('{"msgid": "1", "msgtype": "PULL-DOC-REQ"}', "{}", "{}"):
            await self.session.write_message(part)
        while message := await self.session.read_message():
            if "PULL-DOC-REPLY" in message:
                return True
        return False


@asynccontextmanager
async def class_of(size, server):
    if most_connections() < 6 * size:
        pytest.skip("This system's limit on open files is too low to play the class.")
    browsers = [Browser(server) for _ in range(size)]

    async def everyone(action):
        return await asyncio.gather(*map(action, browsers))

    try:
        async with asyncio.timeout(240):
            yield browsers, everyone
    finally:
        for browser in browsers:
            for connection in filter(None, [browser.session, *(writer for _, writer in browser.idle)]):
                connection.close()


@pytest.mark.parametrize("limit", [LIKE_WINDOWS, FEW_FILES.format(1024)], ids=["512 sockets", "1024 files"])
def test_three_hundred_are_seated_and_every_figure_moves(limit):
    async def lesson(server):
        async with class_of(300, server) as (_, everyone):
            await everyone(Browser.arrive)
            frames = await everyone(lambda browser: browser.get("/frames/x/roc?separation=2"))
            assert Counter((status, b"readouts" in body) for status, body in frames) == {(200, True): 300}
            assert await everyone(Browser.session_answers) == [True] * 300

    with server_after(limit) as server:
        asyncio.run(lesson(server))
        assert server.log() == ""


def test_arrivals_in_one_instant_do_not_pass_the_cap_on_sessions_and_a_seat_is_given_back():
    async def lesson(server):
        async with class_of(40, server) as (browsers, everyone):
            await everyone(Browser.take_token)
            await everyone(Browser.open_session)
            seated = [browser for browser in browsers if browser.session]
            assert len(seated) == 10
            seated[0].session.close()
            late = next(browser for browser in browsers if not browser.session)
            while not late.session:
                await asyncio.sleep(0.1)
                await late.open_session()

    with Server("--max-sessions", "10") as server:
        asyncio.run(lesson(server))


def test_those_who_leave_while_their_session_opens_keep_no_seat():
    async def leave_at_once(browser):
        reader, writer = await asyncio.open_connection("127.0.0.1", browser.port)
        headers = "Host: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        headers += f"Sec-WebSocket-Key: {'A' * 22}==\r\nSec-WebSocket-Protocol: bokeh, {browser.token}\r\n"
        writer.write(f"GET /sigmoid/ws HTTP/1.1\r\n{headers}\r\n".encode())
        assert b" 101 " in await reader.readline()
        writer.close()

    async def lesson(server):
        async with class_of(10, server) as (browsers, everyone):
            await everyone(Browser.take_token)
            await everyone(leave_at_once)
            await asyncio.sleep(1)
            async with asyncio.timeout(15):
                for browser in browsers:
                    browser.token = None
                    while not browser.session:
                        await browser.take_token()
                        await (browser.open_session() if browser.token else asyncio.sleep(0.2))

    with Server("--max-sessions", "10") as server:
        asyncio.run(lesson(server))
        assert "Traceback" not in server.log()


def test_a_server_that_runs_out_of_files_warns_once_and_recovers():
    """Its own count of connections is put out of use, as if something else had taken the files."""
    miscounting = "from figurebook.app.server import application; application.most_connections = lambda: 10_000"

    async def lesson(server):
        async with class_of(150, server) as (_, everyone):
            for _ in range(2):
                assert set(await everyone(lambda browser: browser.get("/healthz"))) == {(200, b"ok\n")}

    with server_after(f"{FEW_FILES.format(100)}\n{miscounting}") as server:
        asyncio.run(lesson(server))
        (warning,) = server.log().splitlines()
        assert "ulimit -n" in warning


def test_a_hundred_pictures_wait_their_turn():
    slow_drawing = """
import time
from figurebook.app.render import downloads
downloads.download = lambda view, extension: time.sleep(0.02) or view.state.query().encode()
"""

    async def lesson(server):
        async with class_of(100, server) as (browsers, _):
            queries = [f"separation=2.{number}1" for number in range(100)]
            asked = [
                browser.get(f"/download/roc.png?{query}") for browser, query in zip(browsers, queries, strict=True)
            ]
            assert await asyncio.gather(*asked) == [(200, query.encode()) for query in queries]

    with server_after(LIKE_WINDOWS + slow_drawing) as server:
        asyncio.run(lesson(server))
