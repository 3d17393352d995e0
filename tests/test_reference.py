"""The core against a file of high-precision cases: pytest tests/test_reference.py --reference FILE."""

import json
import math

import pytest
from reference_answers.checking import differences, faults


def pytest_generate_tests(metafunc):
    if "case" in metafunc.fixturenames:
        cases = json.loads(metafunc.config.getoption("--reference").read_text())
        pairs = [pytest.param(slug, case, id=f"{slug}:{case['name']}") for slug in cases for case in cases[slug]]
        metafunc.parametrize(("slug", "case"), pairs)


def test_case(slug, case, pytestconfig):
    assert faults(slug, case, pytestconfig.getoption("--reference").parent) == []


@pytest.mark.parametrize(
    ("expected", "got"),
    [({"a": 1.0}, {}), (1e-305, 0.0), (None, 0.0), ("inf", 1e308), (0.0, math.nan), ([1], [1, 2]), (1.0, 1 + 1e-8)],
)
def test_the_comparison_notices(expected, got):
    assert list(differences(expected, got, {}))
