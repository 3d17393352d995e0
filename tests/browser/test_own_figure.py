"""An author at work, with their figure open beside its file."""

from authoring import line_of, write_figure
from browsing import address, type_value, values, visit
from playwright.sync_api import expect
from serving import Server


def test_a_page_follows_its_file_and_keeps_its_state(page, tmp_path):
    path = write_figure(tmp_path / "power.py")
    with Server(str(path)) as server:
        visit(page, f"{server.url}/power")
        page.wait_for_selector("[data-session=open]")
        type_value(page, "power", "3")
        expect(said := page.locator(".said")).to_have_text("It is 0.125 high.")
        assert address(page) == {"power": "3"}

        write_figure(path, "inputs.point**inputs.power", "3 / inputs.power")
        expect(said).to_have_text("It is 1 high.")
        page.wait_for_selector("[data-session=open]")
        assert values(page)["power"] == "3"
        type_value(page, "power", "0")
        expect(page.locator(".notice")).to_contain_text(f"power.py:{line_of(path, 'height =')}: ZeroDivisionError")

        type_value(page, "power", "6")
        write_figure(path, '"truth"', '"truht"')
        expect(page.locator(".mistakes")).to_contain_text(f"power.py:{line_of(path, 'truht')}: There is no role")
        expect(said).to_have_text("It is 0.5 high.")

        # A page that could show only a fault comes back too.
        page.goto(f"{server.url}/power?power=0")
        expect(page.locator("main")).to_contain_text("ZeroDivisionError")
        write_figure(path)
        expect(said).to_have_text("It is 1 high.")
        assert "Traceback" not in server.log()
