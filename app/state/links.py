"""What a page asks Python about a link, whether of a server or of its own worker."""

from collections.abc import Mapping

from figurebook.app.state.inputs import StateError
from figurebook.app.state.view import read_view
from figurebook.figures.figure import AnyFigure

NEEDS_SERVER = "This link is for your own data, which needs figurebook's server."
_MOST_PROBLEMS = 8


def describe_link(figure: AnyFigure, texts: Mapping[str, str]) -> dict[str, object]:
    """What is valid in a link, as Python writes it, and a sentence for everything that is not."""
    texts = dict(texts)
    own = bool(figure.own_data) and texts.pop("data", "").partition("-")[0] == "own"
    view = read_view(figure, texts)
    problems = [f"{NEEDS_SERVER} This is the built-in figure."] * own + list(view.problems)
    return {"values": view.state.texts(), "options": dict(view.options), "problems": problems[:_MOST_PROBLEMS]}


def qr_code(link: str) -> str:
    """As a data: URL."""
    import segno  # Slow to import in a browser, and seldom needed.

    try:
        return str(segno.make_qr(link).svg_data_uri(omitsize=True, light="white"))
    except segno.DataOverflowError:
        raise StateError(["This state's link is too long for a QR code. Shorten its text, or send the link."]) from None
