"""The front page: each figure's own chart, as it stands by default."""

from collections.abc import Mapping, Sequence

from figurebook.app.pages import assets
from figurebook.app.pages.templating import render
from figurebook.app.render.markup import labels_html
from figurebook.app.render.svg import still_svg
from figurebook.app.state.inputs import read_state
from figurebook.figures import load, parts
from figurebook.figures.scene import Chart


def _card(slug: str) -> dict[str, object]:
    figure = load(slug)
    panels = read_state(figure, {}).scene().panels
    chart = next((panel for panel in panels if isinstance(panel, Chart) and panel.name == figure.cover), None)
    if chart is None:
        return {"figure": figure, "picture": "", "labels": "", "alt": figure.title}
    return {"figure": figure, "picture": still_svg(chart), "labels": labels_html(chart), "alt": chart.description}


def gallery_page(
    lectures: Sequence[object],
    tags: assets.Tags | None = None,
    *,
    licences: str = "",
    only: Mapping[str, Sequence[str]] | None = None,
) -> str:
    """`lectures` are lessons. Only a built site has `licences`, those of the Python in it.

    `only` gives slugs under their headings, in place of every figure.
    """
    cards = {title: [_card(slug) for slug in slugs] for title, slugs in (only or parts()).items()}
    tags = tags or assets.served("./", plots=False)
    return render(
        "gallery.html",
        title="figurebook",
        parts=cards,
        lectures=lectures,
        built=bool(licences),
        licences=licences,
        root="./",
        remember_theme=True,
        assets=tags,
    )
