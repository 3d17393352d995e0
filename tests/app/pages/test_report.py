import hashlib
from base64 import b64decode
from importlib.metadata import version
from pathlib import Path
from xml.etree import ElementTree

from bs4 import BeautifulSoup

INPUTS = Path(__file__).parents[2] / "data" / "inputs"


def report(run, *words):
    ran = run("report", *words, "-o", "report.html")
    assert ran.status == 0, ran.err
    return BeautifulSoup(Path("report.html").read_bytes(), "html.parser")


def test_the_report_stands_alone_and_agrees_with_compute(run):
    page = report(run, "example", "threshold=0.3", "bins=15", "model=2")
    asked = [("roc", "threshold=0.3"), ("reliability", "bins=15")]
    for (slug, setting), digits in zip(asked, page.select(".digits"), strict=True):
        answer = run("compute", slug, "--data", "example", setting, "model=2").json
        shown = {entry.dt.text: entry.dd.text for entry in digits.select("div")}
        assert shown.keys() & {"auc", "ece"}
        assert shown == {name: str(answer["results"][name]) for name in shown}
    for words in (answer["data"]["sha256"], version("figurebook"), "Wolberg", "Threshold: 0.3", "Model: naive Bayes"):
        assert words in page.main.text
    assert page.select(".definitions math")
    assert not page.select("script, [href]:not([href^='data:']), [src]:not([src^='data:'])")
    assert len(page.select("img")) == 6
    for picture in page.select("img"):
        assert picture["alt"]
        assert ElementTree.fromstring(b64decode(picture["src"].partition(",")[2])).tag.endswith("svg")


def test_what_cannot_be_worked_out_is_explained(run):
    Path("breast-cancer.csv").write_bytes(content := b"label,score\n0,7\n0,2\n")
    text = report(run, "breast-cancer.csv").main.text
    assert "Calibration needs probabilities" in text
    assert "aucundefined" in text
    assert run("compute", "roc", "--data", "breast-cancer.csv").json["results"]["notes"][0] in text
    assert hashlib.sha256(content).hexdigest() in text
    assert "Wolberg" not in text


def test_names_stay_text(run):
    name = "<img onerror=x>$\\frac{$&amp;"
    Path(f"{name}.csv").write_text(f"{name}y,{name}s,{name}z\n{name}1,0.9,a\n{name}0,0.2,b\n{name}0,0.4,c\n")
    page = report(run, f"{name}.csv", "--positive", f"{name}1")
    assert not page.select("[onerror]")
    assert page.title.text == page.h1.text == f"Report on {name}.csv"
    assert all(f"“{name}{end}”" in page.select_one(".facts").text for end in "ysz10")
