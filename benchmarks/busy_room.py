"""A drag in the lecture view while 300 students open the embed and 30 of them drag: python benchmarks/busy_room.py

The students are a second process. Each fetches the page and its assets. Each of the 30 then does what the page does: it
starts from a state of its own, fetches ahead along a slider, asks for single frames until those arrive, drags for two
seconds, and takes another slider. The lecturer presses the slider only once the room is busy.
"""

import asyncio
import gzip
import multiprocessing
import random
import re
import statistics
import time

import feel
from playwright.sync_api import sync_playwright
from tornado.httpclient import AsyncHTTPClient

from figurebook.app.pages.controls import stop_texts
from figurebook.app.pages.figure import CHUNK
from figurebook.figures import load
from figurebook.figures.inputs import declared

SECONDS = 12
STOPS = {name: stop_texts(declared(load("roc").inputs)[name]) for name in ("separation", "threshold", "prevalence")}


async def fetch(url):
    options = {"headers": {"Accept-Encoding": "gzip"}, "decompress_response": False, "request_timeout": 60}
    return (await AsyncHTTPClient().fetch(url, connect_timeout=60, **options)).body


async def drag(frames, end):
    while time.monotonic() < end:
        name = random.choice(list(STOPS))
        others = "&".join(f"{other}={random.choice(stops)}" for other, stops in STOPS.items() if other != name)
        chunks = list(range(-(-len(STOPS[name]) // CHUNK)))

        async def lane(name=name, others=others, chunks=chunks):
            while chunks:
                await fetch(f"{frames}?{others}&along={name}&chunk={chunks.pop()}")

        ahead = asyncio.gather(*(lane() for _ in range(4)), return_exceptions=True)
        release = time.monotonic() + 2
        while time.monotonic() < release:
            if not ahead.done():
                await fetch(f"{frames}?{others}&{name}={random.choice(STOPS[name])}")
            await asyncio.sleep(1 / 60)
        chunks.clear()
        await ahead


async def student(root, drags, end):
    await asyncio.sleep(random.uniform(0, 1 if drags else SECONDS / 2))
    page = gzip.decompress(await fetch(f"{root}/embed/roc")).decode()
    assets = re.findall(r'"\.\./(assets/(\w+)/[^"]+)"', page)
    await asyncio.gather(*(fetch(f"{root}/{path}") for path, _ in assets))
    if drags:
        await drag(f"{root}/frames/{assets[0][1]}/roc", end)


def room(root, started, failures):
    async def run():
        AsyncHTTPClient.configure(None, max_clients=400)
        started.set()
        end = time.monotonic() + SECONDS
        outcomes = await asyncio.gather(*(student(root, n < 30, end) for n in range(300)), return_exceptions=True)
        failures.value = sum(outcome is not None for outcome in outcomes)

    asyncio.run(run())


def lecturers_drag(browser, busy):
    processes = multiprocessing.get_context("spawn")
    started, failures = processes.Event(), processes.Value("i", 0)
    with feel.figurebook() as root:
        page = feel.open_page(browser, f"{root}/roc?present=1")
        students = processes.Process(target=room, args=(root, started, failures))
        if busy:
            students.start()
            started.wait()
            time.sleep(1.5)
        x, y = feel.grab(page, feel.find_slider(page, "separation"))
        offsets = random.sample([d for d in range(-60, 61, 4) if d], 30)
        times = [drawn for drawn, _ in feel.time_moves(page, [(x + offset, y) for offset in offsets], 300)]
        page.context.close()
        if busy:
            students.join()
    # A move that was not drawn within the pause counts as the whole pause.
    return feel.ninetieth(times + [300] * (len(offsets) - len(times))), failures.value


def main():
    with sync_playwright() as playwright:
        browser = feel.launch(playwright)
        runs = [(lecturers_drag(browser, False)[0], *lecturers_drag(browser, True)) for _ in range(3)]
    for idle, busy, failed in runs:
        print(f"90th percentile: idle {idle:.1f} ms, busy {busy:.1f} ms; {failed} students failed")
    print(f"Median ratio: {statistics.median(busy / idle for idle, busy, _ in runs):.2f}")


if __name__ == "__main__":
    main()
