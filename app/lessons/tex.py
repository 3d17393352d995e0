"""A lesson's TeX as MathML. The converter passes on whatever it does not understand, so its tree is checked here."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

MOST_CHARACTERS = 5000

_REFUSED = re.compile(
    r"\\(href|url|style|class|cssId|(?:re)?new(?:command|environment)|def|let|DeclareMathOperator)(?![a-zA-Z])"
)
_ALIASES = {"aligned": "align*", "align": "align*", "gathered": "matrix", "gather*": "matrix", "gather": "matrix"}
_ENVIRONMENTS = re.compile(r"align\*|split|array|cases|(?:[pbBvV]|small)?matrix\*?")
_ARGUMENTS = {"mfrac": 2, "mroot": 2, "msub": 2, "msup": 2, "munder": 2, "mover": 2, "msubsup": 3, "munderover": 3}
_FUNCTIONS = frozenset(("log", "ln", "exp", "sin", "cos", "tan", "tanh", "arg"))


def _environment(found: re.Match[str]) -> str:
    name = _ALIASES.get(found[2], found[2])
    if not _ENVIRONMENTS.fullmatch(name):
        raise ValueError(f"there is no environment {found[2][:40]}. Use aligned, cases, array or a kind of matrix.")
    return f"\\{found[1]}{{{name}}}"


def _check_braces(tex: str) -> None:
    depth = 0
    for brace in re.findall(r"[{}]", re.sub(r"\\.", "", tex)):
        if (depth := depth + (1 if brace == "{" else -1)) < 0:
            break
    if depth:
        raise ValueError("its braces do not match.")


def _mend(element: Element) -> None:
    text = html.unescape(element.text or "")
    if element.tag == "mtext":
        text = re.sub(r"\\([%$&#_{}])", r"\1", text)
    if unknown := re.search(r"\\[a-zA-Z]+", text):
        raise ValueError(f"{unknown[0]} is not known{' inside text' * (element.tag == 'mtext')}.")
    if element.tag == "mi" and element.text == "&":
        raise ValueError(r"& belongs inside \begin{aligned}. For the sign itself, write \&.")
    if len(element) < _ARGUMENTS.get(element.tag, 0):
        raise ValueError("a fraction, root or script lacks a part.")
    element.text = text
    if element.tag == "mi" and text in _FUNCTIONS:
        element.set("class", "function")  # TeX leaves room around a function's name, and MathML does not.


@lru_cache(maxsize=4096)
def checked_mathml(tex: str, display: bool) -> str:
    """Raises `ValueError`, with the reason."""
    if len(tex) > MOST_CHARACTERS:
        raise ValueError(f"a formula may have at most {MOST_CHARACTERS:,} characters.")
    if refused := _REFUSED.search(tex):
        raise ValueError(f"{refused[0]} cannot be used in a lesson.")
    if re.search(r"(?<!\\)%", tex):
        raise ValueError(r"% would hide the rest of the line. Write \%.")
    if re.search(r"\{\{ +[a-zA-Z][\w.| -]* \}\}", tex):
        raise ValueError("a live value cannot be inside TeX. Close the formula before it, as in $p =$ {{ key }}.")
    _check_braces(tex)
    tex = re.sub(r"\\(begin|end)\s*\{([^{}]*)\}", _environment, tex)
    try:
        tree = convert_to_element(tex, display="block" if display else "inline")
    except Exception as error:  # Its errors share no base class, and only their names say anything.
        named = type(error).__module__.startswith("latex2mathml")
        words = re.sub(r"(?<!^)(?=[A-Z])", " ", type(error).__name__.removesuffix("Error")).lower()
        raise ValueError(f"it cannot be read{f' ({words})' * named}.") from None
    try:
        for element in tree.iter():
            _mend(element)
        return tostring(tree, encoding="unicode", short_empty_elements=False)
    except RecursionError:
        raise ValueError("it is nested too deeply.") from None
