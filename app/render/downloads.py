"""A state as a picture or as numbers, for the command line and the page alike."""

from figurebook.app.render.plotted_data import plotted_csv
from figurebook.app.state.view import View

TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf", "csv": "text/csv; charset=utf-8"}


def download(view: View, extension: str) -> bytes:
    if extension == "csv":
        return plotted_csv(view)
    from figurebook.app.render.picture.slide import picture  # Importing matplotlib is slow.

    return picture(view, extension)
