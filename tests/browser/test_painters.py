"""The live plot, the inline SVG and the pictures draw every style alike."""

import io

import pytest
from browsing import visit
from style_samples import ACROSS, CELL, CHART, DOWN, assert_drawn_alike, cells, samples_page

from figurebook.app.render.geometry import placed_marks
from figurebook.app.render.palette import LIGHT
from figurebook.app.render.picture.charts import paint_mark
from figurebook.app.render.picture.sheet import PIXELS_PER_INCH, Sheet
from figurebook.app.render.picture.slide import own_settings
from figurebook.figures.labels import Box


@pytest.fixture
def painted(new_page, tmp_path):
    (path := tmp_path / "page.html").write_text(samples_page(), "utf-8")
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
        assert_drawn_alike(live, drawn, painter)
