"""Which of an author's figures can run in a browser."""

from authoring import line_of, write_figure
from workers import require_runtime

from figurebook.app.export.runtime.authored import obstacles
from figurebook.app.state.authored.files import named_figure
from figurebook.figures import load

HEIGHT = "height = inputs.point**inputs.power"
SELDOM = f"{HEIGHT}\n    if inputs.power == 9:\n        "


def test_whatever_the_browser_lacks_is_found_even_in_a_branch_that_seldom_runs(tmp_path):
    require_runtime()
    (tmp_path / "table.csv").write_text("3")
    (tmp_path / "sums.py").write_text("from scipy.special import gammaln\nimport fractions\n")
    (tmp_path / "tails.py").write_text("def tail():\n    import scipy.stats\n")
    changes = {
        "plain": ("[chart])\n", "[chart])\nif __name__ == '__main__':\n    import matplotlib\n"),
        "roc": (HEIGHT, "import sums; height = sums.gammaln(sums.fractions.Fraction(9, 3).numerator)"),
        "lazy": (HEIGHT, f"{SELDOM}from scipy import stats"),
        "beside": ("as np", "as np, tails"),
        "attribute": (HEIGHT, f"{SELDOM}scipy.special.betainc(1, 1, 1)", "as np", "as np, scipy.special"),
        "reads": (HEIGHT, "height = float(np.loadtxt(__file__.replace('reads.py', 'table.csv')))"),
        "overflow": (HEIGHT, "height = (np.arange(3) * 100_000)[2:].__pow__(2)[0]"),
    }
    figures = [named_figure(write_figure(tmp_path / f"{name}.py", *change)) for name, change in changes.items()]
    found = {figure.slug: why for figure, why in obstacles([load("roc"), *figures]).items()}
    assert found.keys() == changes.keys() - {"plain", "roc"}
    assert found["lazy"].startswith(f"lazy.py:{line_of(tmp_path / 'lazy.py', 'stats')} uses scipy.stats, which")
    assert found["beside"].startswith("tails.py:2 uses scipy.stats")
    assert "uses scipy.special.betainc" in found["attribute"]
    assert "table.csv not found" in found["reads"]
    assert "gives other results" in found["overflow"]
