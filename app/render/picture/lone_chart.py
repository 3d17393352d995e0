"""One chart alone, at the size of half a printed page's width."""

import io
from base64 import b64encode

from matplotlib.transforms import Bbox

from figurebook.app.render.palette import LIGHT
from figurebook.app.render.picture.charts import paint_chart
from figurebook.app.render.picture.sheet import HEIGHT, PIXELS_PER_INCH, Sheet
from figurebook.app.render.picture.slide import own_settings
from figurebook.figures.labels import Box
from figurebook.figures.scene import Chart

_BOX = Box(0, 0, 420, 300)
_TYPE_SIZE = 15


def chart_uri(chart: Chart) -> str:
    """The chart's axes and marks as an SVG image on white, without its title and key."""
    file = io.BytesIO()
    corner = Bbox.from_bounds(
        *(pixels / PIXELS_PER_INCH for pixels in (0, HEIGHT - _BOX.height, _BOX.width, _BOX.height))
    )
    with own_settings():
        sheet = Sheet(LIGHT | {"paper": "#ffffff"})
        paint_chart(sheet, chart, None, _BOX.inset(2, 4, 8, 2), _TYPE_SIZE)
        sheet.note_missing_characters(_BOX.inset(8, 0, 8))
        sheet.figure.savefig(file, format="svg", bbox_inches=corner, metadata={"Date": None})
    return f"data:image/svg+xml;base64,{b64encode(file.getvalue()).decode()}"
