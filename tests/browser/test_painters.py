"""The live plot, the inline SVG and the pictures draw every style alike."""

import io
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from browsing import visit
from PIL import Image
from scipy.ndimage import gaussian_filter

from figurebook.app.export.single_file import grid_for, store
from figurebook.app.pages import assets
from figurebook.app.pages.figure import figure_page
from figurebook.app.render.geometry import placed_marks
from figurebook.app.render.palette import LIGHT
from figurebook.app.render.picture.charts import paint_mark
from figurebook.app.render.picture.sheet import PIXELS_PER_INCH, Sheet
from figurebook.app.render.picture.slide import own_settings
from figurebook.app.state.view import read_view
from figurebook.figures import load
from figurebook.figures.labels import Box
from figurebook.figures.marks import Area, Dash, Dots, Line, Shape, Weight
from figurebook.figures.scene import Chart, Scene, blank
from figurebook.figures.shapes import rectangles

ACROSS, DOWN, CELL = 9, 4, 70
SAMPLES = [
    *({"shape": shape, "size": 40} for shape in get_args(Shape)),
    *({"shape": shape, "size": 40, "hollow": True} for shape in get_args(Shape) if shape != "cross"),
    {"size": 0.7, "cell": (1, 1), "shape": "square"},
    {"size": 0.7, "cell": (1, 1), "hollow": True},
    {"size": 40, "opacity": 0.4},
    *({"weight": weight} for weight in get_args(Weight)),
    *({"weight": "bold", "dash": dash} for dash in get_args(Dash) if dash != "solid"),
    {},
    {"outline": "ink"},
    {"hatched": True},
    {"opacity": 0.7},
    {"opacity": 0.5, "overlapping": True},
]


def sample(index, style):
    x, y = index % ACROSS + 0.5, DOWN - index // ACROSS - 0.5
    if "size" in style:
        return Dots("", x, y, "negative", **style)
    if "weight" in style:
        return Line("", [x - 0.4, x + 0.4], y, "negative", **style)
    if "overlapping" in style:
        corners = rectangles([x - 0.4, x + 0.4], [x + 0.3, x - 0.3], y - 0.4, y + 0.4)
        return Area("", *corners, "negative", opacity=style["opacity"])
    return Area("", *rectangles(x - 0.4, x + 0.4, y - 0.4, y + 0.4), "negative", **style)


CHART = Chart("chart", "", blank(0, ACROSS), blank(0, DOWN), [sample(*each) for each in enumerate(SAMPLES)], "")


def cells(png):
    """How much ink lies near each pixel, sample by sample."""
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=float)[: DOWN * CELL, : ACROSS * CELL, 0]
    ink = gaussian_filter(pixels.max() - pixels, 3)
    return ink.reshape(DOWN, CELL, ACROSS, CELL).transpose(0, 2, 1, 3).reshape(-1, CELL, CELL)[: len(SAMPLES)]


def difference(one, other):
    return abs(one - other).sum() / max(one.sum(), other.sum())


@pytest.fixture
def painted(new_page, tmp_path):
    figure = replace(load("roc"), draw=lambda *_: Scene("", [], [CHART]), layout=(("chart",),), below=())
    view = read_view(figure, {"theme": "light"})
    html = figure_page(view, "export", "", assets.inlined(), store(view, grid_for(view, [], 2)))
    size = f"position:fixed;z-index:9;inset:20px auto auto 20px;width:{ACROSS * CELL}px;height:{DOWN * CELL}px"
    path = tmp_path / "page.html"
    path.write_text(
        str(html).replace("</head>", f"<style>.frame{{{size};background:var(--paper)}}</style></head>"), "utf-8"
    )
    live, still = new_page(), new_page(java_script_enabled=False)
    visit(live, path.as_uri())
    still.goto(path.as_uri())
    file = io.BytesIO()
    with own_settings():
        sheet = Sheet(LIGHT)
        for placed in placed_marks(CHART):
            paint_mark(sheet, placed, Box(0, 0, ACROSS * CELL, DOWN * CELL), 1)
        sheet.figure.savefig(file, format="png", dpi=PIXELS_PER_INCH)
    shots = [page.locator(".frame").screenshot() for page in (live, still)]
    return [cells(png) for png in (*shots, file.getvalue())]


def test_each_painter_draws_each_style_as_the_plot_does(painted):
    live, *others = painted
    for painter, drawn in zip(("inline SVG", "picture"), others, strict=True):
        for style, own, other in zip(SAMPLES, live, drawn, strict=True):
            gaps = [difference(each, other) for each in live]
            assert SAMPLES[np.argmin(gaps)] == style, f"The {painter} draws {style} more like another style"
            assert difference(own, other) < 0.16, (painter, style)
