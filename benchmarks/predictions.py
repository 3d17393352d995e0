"""CPU time and peak memory for a user's predictions, beside scikit-learn's for the same results.

python benchmarks/predictions.py [--rows N ...] [--repeats N] [--only command|server|curves|figure|reading]

The command and the server need a Unix system, and are meant for large files: --rows 4500000 makes one of 96 MB.
"""

import argparse
import io
import json
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from contextlib import contextmanager
from pathlib import Path
from urllib import request

import numpy as np
import polars as pl
import psutil
import sklearn
from sklearn import metrics

from figurebook.core.empirical_roc import empirical_roc
from figurebook.core.predictions import Predictions
from figurebook.figures.inputs import declared
from figurebook.figures.roc_data import figure_for

# Polars allocates outside tracemalloc's sight, so reading is measured in a fresh process, by sampling its memory.
READ = """
import sys, threading, time, psutil
from pathlib import Path
from figurebook.app.predictions import choose, read_table

read_table("warm-up", b"label,score\\n1,0.5\\n")
data, process = Path(sys.argv[1]).read_bytes(), psutil.Process()
peak = before = process.memory_info().rss
held, stall, start = [], 0, time.perf_counter()
reader = threading.Thread(target=lambda: held.append(choose(read_table("file", data)).nbytes))
reader.start()
while reader.is_alive():
    asleep = time.perf_counter()
    time.sleep(0.001)
    stall, peak = max(stall, time.perf_counter() - asleep), max(peak, process.memory_info().rss)
print(time.perf_counter() - start, stall, peak - before, held[0])
"""


# What an analyst would write for the two areas alone.
PEER = """
import json, sys
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

rows = pd.read_csv(sys.argv[1])
areas = roc_auc_score(rows.label, rows.score), average_precision_score(rows.label, rows.score)
print(json.dumps({"results": dict(zip(("auc", "average_precision"), areas))}))
"""

# A child starts with its parent's peak memory, so a small process stands between.
WATCH = """
import os, subprocess, sys, time

start = time.perf_counter()
_, status, used = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, peak / 1e6)
sys.exit(status != 0)
"""

FIGUREBOOK = (sys.executable, "-m", "figurebook.app")


def ours(outcomes, scores):
    roc = empirical_roc(outcomes, scores)
    return roc.fpr, roc.tpr, roc.precision, roc.auc, roc.average_precision


def four_calls(outcomes, scores):
    fpr, tpr, _ = metrics.roc_curve(outcomes, scores, drop_intermediate=False)
    precision, _, _ = metrics.precision_recall_curve(outcomes, scores)
    areas = metrics.roc_auc_score(outcomes, scores), metrics.average_precision_score(outcomes, scores)
    return fpr[1:], tpr[1:], precision[-2::-1], *areas


def two_calls(outcomes, scores):
    """The thrifty way: both areas from the curves."""
    fpr, tpr, _ = metrics.roc_curve(outcomes, scores, drop_intermediate=False)
    precision, recall, _ = metrics.precision_recall_curve(outcomes, scores)
    return fpr[1:], tpr[1:], precision[-2::-1], metrics.auc(fpr, tpr), -np.sum(np.diff(recall) * precision[:-1])


def cpu_ms(work: Callable[..., object], *arguments, **named) -> float:
    start = time.process_time()
    work(*arguments, **named)
    return 1000 * (time.process_time() - start)


def peak_mb(work: Callable[..., object], *arguments) -> float:
    tracemalloc.start()
    work(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def sample(rows: int):
    random = np.random.default_rng(0)
    outcomes = random.random(rows) < 0.3
    return outcomes, 1 / (1 + np.exp(1 - 1.5 * outcomes - random.normal(size=rows)))


def curves_row(rows: int, repeats: int) -> list[str]:
    data, ways = sample(rows), (ours, four_calls, two_calls)
    for theirs in ways[1:]:
        for got, expected in zip(ours(*data), theirs(*data), strict=True):
            np.testing.assert_allclose(got, expected, rtol=1e-10)
    # Taking turns spreads any disturbance over all three.
    times = np.median([[cpu_ms(way, *data) for way in ways] for _ in range(repeats)], axis=0)
    peaks = [peak_mb(way, *data) for way in ways]
    return [
        f"{times[0]:.1f} ms",
        *(f"{times[0] / theirs:.2f} of {theirs:.1f} ms" for theirs in times[1:]),
        f"{peaks[0]:.1f} MB",
        *(f"{peaks[0] / theirs:.2f} of {theirs:.1f} MB" for theirs in peaks[1:]),
    ]


def figure_row(rows: int, repeats: int) -> list[str]:
    predictions = Predictions.from_arrays(*sample(rows))
    opening = statistics.median(cpu_ms(figure_for, predictions) for _ in range(repeats))
    figure = figure_for(predictions)

    def move(**values):
        inputs = figure.inputs(**values)
        figure.draw(inputs, figure.compute(inputs))

    drags = [
        statistics.median(cpu_ms(move, **{name: stop}) for stop in declared(figure.inputs)[name].stops)
        for name in ("threshold", "prevalence")
    ]
    return [f"{opening:.1f} ms", *(f"{drag:.2f} ms" for drag in drags)]


@contextmanager
def csv_file(rows: int):
    outcomes, scores = sample(rows)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "predictions.csv"
        pl.DataFrame({"label": outcomes.astype(int), "score": scores}).write_csv(path)
        yield path


def command_row(rows: int, repeats: int) -> list[str]:
    def run(*command) -> list[float]:
        done = subprocess.run([sys.executable, "-c", WATCH, *command], capture_output=True, text=True, check=True)
        answer, _, cost = done.stdout.strip().rpartition("\n")
        results = json.loads(answer)["results"]
        return [*map(float, cost.split()), results["auc"], results["average_precision"]]

    with csv_file(rows) as path:
        commands = (*FIGUREBOOK, "compute", "roc", "--data", path), (sys.executable, "-c", PEER, path)
        mine, theirs = np.median([[run(*command) for command in commands] for _ in range(repeats)], axis=0)
        size = path.stat().st_size
    np.testing.assert_allclose(mine[3:], theirs[3:], rtol=1e-9)
    units = ("{:.2f} s", "{:.2f} s", "{:.0f} MB")
    costs = [
        f"{unit.format(a)}: {a / b:.2f} of {unit.format(b)}" for unit, a, b in zip(units, mine, theirs, strict=False)
    ]
    return [f"{size / 1e6:.1f} MB", *costs]


def server_row(rows: int, repeats: int) -> list[str]:
    """Loads a file, shows it in both figures and removes it, again and again."""
    serve = [*FIGUREBOOK, "serve", "--port", "0", "--no-browser"]
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    with csv_file(rows) as path, subprocess.Popen(serve, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            site = next(found[0] for line in server.stdout if (found := re.search(r"http://[\w.]+:\d+", line)))
            visit = request.build_opener(request.HTTPCookieProcessor(), request.ProxyHandler({})).open

            def resident() -> float:
                return psutil.Process(server.pid).memory_info().rss / 1e6

            def cycle(content: bytes) -> tuple[float, float]:
                visit(f"{site}/data/predictions")
                visit(f"{site}/data/predictions/file?name=a.csv", content)
                for slug in ("roc", "reliability"):
                    visit(f"{site}/{slug}?data=own")
                loaded = resident()
                visit(request.Request(f"{site}/data/predictions", method="DELETE"))
                time.sleep(12)  # The server tidies up on a timer.
                return loaded, resident()

            _, before = cycle(b"label,score\n1,0.9\n0,0.4\n1,0.3\n0,0.1")
            loaded, removed = zip(*(cycle(path.read_bytes()) for _ in range(repeats)), strict=True)
        finally:
            server.terminate()
    return [f"{size:.0f} MB" for size in (before, max(loaded), removed[-1])]


def reading_row(rows: int, repeats: int) -> list[str]:
    with csv_file(rows) as path:
        runs = "".join(subprocess.check_output([sys.executable, "-c", READ, path], text=True) for _ in range(repeats))
        size = path.stat().st_size
    seconds, stall, *memory = np.median(np.loadtxt(io.StringIO(runs), ndmin=2), axis=0)
    return [
        f"{size / 1e6:.1f} MB",
        f"{1000 * seconds:.0f} ms",
        f"{1000 * stall:.0f} ms",
        *(f"{m / 1e6:.1f} MB" for m in memory),
    ]


TABLES = (
    (
        "`figurebook compute roc --data`, beside pandas and scikit-learn",
        command_row,
        ("File", "Elapsed", "CPU", "Peak memory"),
    ),
    ("The server's resident memory", server_row, ("Before", "With the data", "After its removal")),
    (
        "Curves, AUC and average precision",
        curves_row,
        (
            "CPU",
            "Ratio to four calls",
            "Ratio to two calls",
            "Peak memory",
            "Ratio to four calls",
            "Ratio to two calls",
        ),
    ),
    ("The figure (CPU)", figure_row, ("Opening", "A threshold move", "A prevalence move")),
    ("Reading a CSV file", reading_row, ("File", "Elapsed", "Longest wait of another thread", "Peak memory", "Held")),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--repeats", type=int, default=5)
    names = [measure.__name__.removesuffix("_row") for _, measure, _ in TABLES]
    parser.add_argument("--only", choices=names, nargs="+", default=names)
    options = parser.parse_args()
    versions = f"Python {platform.python_version()}, numpy {np.__version__}, scikit-learn {sklearn.__version__}"
    print(f"{platform.machine()}, {os.cpu_count()} cores, {versions}. Medians of {options.repeats}.")
    for title, measure, columns in (TABLES[names.index(name)] for name in options.only):
        print(f"\n{title}\n\n| Rows | {' | '.join(columns)} |\n|{'---:|' * (len(columns) + 1)}")
        for rows in options.rows:
            print(f"| {rows:,} | {' | '.join(measure(rows, options.repeats))} |", flush=True)


if __name__ == "__main__":
    main()
