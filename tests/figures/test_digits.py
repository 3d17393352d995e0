import math
from fractions import Fraction

import mpmath
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from figurebook.figures.digits import added, count, from_log, number, percent, probability, short, short_percent, signed


@pytest.mark.parametrize(
    ("write", "value", "text"),
    [
        (number, 0.077639, "0.0776"),
        (number, 1250.2, "1,250"),
        (number, 9.996, "10.0"),
        (number, 9.9996e-5, "0.000100"),
        (number, -6.22e-16, "−6.22×10⁻¹⁶"),
        (number, 9_999_999, "1.00×10⁷"),
        (number, -0.0, "0"),
        (number, -math.inf, "−∞"),
        (signed, 0.5, "+0.500"),
        (signed, 0, "0"),
        (short, 1000, "1,000"),
        (short, 0.25, "0.25"),
        (short, 1e-10, "1×10⁻¹⁰"),
        (probability, 0.99981, "0.9998"),
        (probability, 1 - 1e-12, ">0.999999"),
        (probability, 1, "1"),
        (percent, 0.077639, "7.76%"),
        (percent, 1 - 1e-12, ">99.9999%"),
        (percent, 1, "100%"),
        (percent, 0, "0%"),
        (count, 1234567.6, "1,234,568"),
        (count, -1200, "−1,200"),
    ],
)
def test_examples(write, value, text):
    assert write(value) == text


@pytest.mark.parametrize("write", [number, short, probability, percent, count])
def test_undefined_and_infinite_stay_apart(write):
    assert (write(math.nan), write(math.inf)) == ("undefined", "∞")


def read(text):
    return float(text.replace("×10", "e").translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",%>")))


@given(st.floats(-1e300, 1e300, allow_subnormal=False), st.integers(1, 8))
def test_the_digits_shown_are_right(value, digits):
    assert abs(read(number(value, digits)) - value) <= 5.0001 * 10.0**-digits * abs(value)
    assert read(short(value, digits)) == read(number(value, digits))


@given(st.floats(0, 1, exclude_min=True, exclude_max=True) | st.floats(1e-16, 0.01).map(lambda gap: 1 - gap))
@example(math.nextafter(1, 0))
@example(5e-324)
@example(0.9995)
def test_what_is_uncertain_never_looks_certain(value):
    assert 0 < read(probability(value)) < 1
    assert 0 < read(percent(value)) < 100


@pytest.mark.parametrize("log", [-800, -745, -1e5, 800, -3, 0])
def test_a_number_beyond_doubles_is_written_from_its_log(log):
    mantissa, _, power = from_log(log).partition("×")
    written = mpmath.mpf(mantissa) * mpmath.mpf(10) ** (round(read(f"1×{power}".replace("1×10", ""))) if power else 0)
    assert abs(written / mpmath.exp(log) - 1) < 0.005


def test_a_rounded_zero_or_one_is_not_shown_as_exact():
    assert probability(0, log=-800) == number(0, log=-800) == "3.67×10⁻³⁴⁸"
    assert (probability(0, log=-math.inf), probability(1, log=0)) == ("0", "1")
    assert (probability(1, log=-1e-30), percent(1, certain=False)) == (">0.999999", ">99.9999%")
    assert (short_percent(0.99999), probability(-0.99999)) == ("99.999%", "−0.99999")


@given(st.lists(st.floats(-1e3, 1e3, allow_subnormal=False).map(lambda term: term**3), min_size=2, max_size=4))
@example([0.00014226, -0.0])
@example([4.38549, 0.36945])
def test_a_displayed_sum_adds_up_or_says_that_it_is_rounded(terms):
    written = added(*terms)
    shown = [Fraction(repr(read(text))) for text in (*written.terms, written.total)]
    assert (written.sign == "=") == (sum(shown[:-1]) == shown[-1]) or max(map(abs, shown)) > 1e7
    for text, term in zip(written.terms, terms, strict=True):
        assert abs(read(text) - term) <= 5.001e-4 * max(map(abs, (*terms, sum(terms))))
        assert (read(text) == 0) == (term == 0)


def test_a_total_keeps_its_digits_when_terms_cancel():
    assert str(added(13005, -12913.13)) == "13,005 − 12,913.13 = 91.87"
    assert str(added(12345.2, 1001.1)) == "12,345 + 1,001 = 13,346"
    assert added(1e18, -1e18, total=-1.0625).sign == "≈"
