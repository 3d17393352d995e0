"""The view's words in a page, frames of a fixed height, and a clicker's keys."""

import pytest
from browsing import drag, settle, visit

from figurebook.app.pages import assets
from figurebook.app.pages.figure import DataOffer, figure_page
from figurebook.app.pages.templating import script_json
from figurebook.app.state.inputs import split_query
from figurebook.app.state.own_data import kind_of
from figurebook.app.state.view import read_view
from figurebook.figures import load

SEEN = """() => [...document.querySelectorAll(".figurebook, .sheet *:not(.canvas *, .still, .still *)")]
  .filter((part) => part.checkVisibility({ visibilityProperty: true }))
  .map((part) => [part.tagName, part.children.length ? "" : part.textContent.trim(),
    ...["x", "y", "width", "height"].map((side) => Math.round(part.getBoundingClientRect()[side]))])"""


@pytest.mark.parametrize("kind", ["embed", "dashboard"])
@pytest.mark.parametrize(
    "query",
    [
        "controls=miss_cost,threshold&charts=cost,roc,matrix&readouts=auc,recall&title=A+<b>&question=Why?&hide=1",
        "bare=1&charts=scores&controls=threshold&marks=negatives,threshold",
        "controls=none&charts=none&readouts=none",
        "charts=roc,rock&controls=separation",
    ],
)
def test_a_view_applied_in_the_page_is_the_servers(page, site, kind, query):
    visit(page, f"{site}/{'embed/' * (kind == 'embed')}roc?{query}")
    served, notice = page.evaluate(SEEN), page.locator(".notice").inner_text()

    tags = assets.served("./")
    complete = figure_page(
        read_view(load("roc"), {}), kind, "./", tags, data=DataOffer(kind_of(load("roc"))), complete=True
    )
    texts = script_json({name: str(text) for name, text in split_query(query).items()})
    script = f"{assets.script('view.js')}.applyView(document.querySelector('.figurebook'), {texts})"
    body = str(complete).replace("</main>", f"</main><script>{script}</script>")
    page.route("**/stored", lambda route: route.fulfill(body=body, content_type="text/html"))
    visit(page, f"{site}/stored")
    assert page.evaluate(SEEN) == served
    assert page.locator(".notice").inner_text() == notice


def test_marks_are_revealed_without_python(page, site):
    visit(page, f"{site}/embed/roc?charts=scores&marks=negatives")
    labels = page.locator(".labels span:visible")
    assert labels.all_text_contents() == ["Negatives"]
    assert page.locator(".knob:visible").count() == 0
    page.evaluate("paints = 0")
    page.requested.clear()
    page.evaluate("figurebook.figure.setOption('marks', 'negatives,positives,threshold')")
    assert "Positives" in labels.all_text_contents()
    page.wait_for_function("paints > 0")
    assert not any("/frames/" in url for url in page.requested)
    drag(page, page.locator(".knob"), 40)
    settle(page)
    assert "Positives" in labels.all_text_contents()
