"""Compares a case with the core's answer. Needs only numpy, so that it also runs in the browser's Python."""

import csv
import math
from importlib import import_module

import numpy as np

SPECIAL = {"inf": math.inf, "-inf": -math.inf}


def with_infinities(value):
    if isinstance(value, list):
        return [with_infinities(entry) for entry in value]
    return SPECIAL.get(value, value) if isinstance(value, str) else value


def differences(expected, got, tolerances, path="", tolerance=1e-9):
    if isinstance(expected, dict):
        for key, value in expected.items():
            if key not in got:
                yield f"{path}.{key} is not checked"
            else:
                yield from differences(value, got[key], tolerances, f"{path}.{key}", tolerances.get(key, tolerance))
    elif isinstance(expected, list):
        if len(expected) != len(got):
            yield f"{path} has {len(got)} entries, not {len(expected)}"
        for index, pair in enumerate(zip(expected, got, strict=False)):
            yield from differences(*pair, tolerances, f"{path}[{index}]", tolerance)
    elif not matches(with_infinities(expected), got, tolerance):
        yield f"{path} is {got!r}, not {expected!r}"


def matches(expected, got, tolerance):
    if expected is None:
        return got is None or bool(np.all(np.isnan(got)))
    if not isinstance(expected, float) or math.isinf(expected):
        return got == expected
    return abs(got - expected) <= (tolerance * abs(expected) if expected else 1e-12)


def faults(slug, case, folder):
    """`folder` holds any file that the case names."""
    module = import_module(f"reference_answers.{slug.replace('-', '_')}")
    given = {key: with_infinities(value) for key, value in case["given"].items()}
    if "file" in given:
        with (folder / given["file"]).open() as file:
            rows = list(csv.DictReader(file))
        given["values"] = [float(row[given["column"]]) for row in rows]
        given["outcomes"] = [int(row["outcome"]) for row in rows]
    expected, got = case["expect"], module.answer(given)
    if hasattr(module, "comparable"):
        expected, got = module.comparable(expected, got)
    return list(differences(expected, got, getattr(module, "TOLERANCE", {})))
