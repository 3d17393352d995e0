from pathlib import Path

import pytest
from serving import Server

from . import browsers
from .tab import Tab

LESSON = Path(__file__).parents[1] / "app" / "lessons" / "version-1" / "screening.md"


@pytest.fixture(scope="package", params=[browsers.firefox, browsers.webkit])
def driver(request):
    with request.param() as driver:
        yield driver


@pytest.fixture(scope="package")
def site():
    with Server(str(LESSON)) as server:
        yield f"http://127.0.0.1:{server.port}"
        assert "Traceback" not in server.log()


@pytest.fixture
def tab(driver):
    yield (tab := Tab(driver))
    errors = tab.value("window.errors")
    driver.get("about:blank")
    assert errors == []
