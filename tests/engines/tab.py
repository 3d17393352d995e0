"""A page in Firefox or WebKit, which Playwright cannot drive, over WebDriver."""

import io
import time

from PIL import Image
from selenium.webdriver import ActionChains, Keys

# `all(selector)` and `one(selector)`, where " >> " steps into a shadow root or a frame of the same origin.
FINDERS = """
const inside = (host) => host.shadowRoot ?? host.contentDocument ?? host;
const all = (selector) => selector.split(" >> ").reduce(
  (hosts, part) => hosts.flatMap((host) => [...inside(host).querySelectorAll(part)]), [document]);
const one = (selector) => all(selector)[0];
const seen = (selector) => all(selector).filter((part) => part.checkVisibility({ visibilityProperty: true }));
"""
NOTE_ERRORS = """window.errors = [];
addEventListener("error", ({ message }) => errors.push(message));
addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));"""
BOX = """(selector) => {
  one(selector).scrollIntoView({ block: "nearest", behavior: "instant" });
  const { x, y, width, height } = one(selector).getBoundingClientRect();
  const frame = one(selector).ownerDocument.defaultView.frameElement?.getBoundingClientRect() ?? { x: 0, y: 0 };
  return [x + frame.x, y + frame.y, width, height];
}"""


class Tab:
    """Every move is the real pointer's or keyboard's."""

    def __init__(self, driver):
        self.driver = driver

    def visit(self, url, ready=".figurebook.live"):
        self.driver.get("about:blank")  # Or a change of fragment would load nothing.
        self.driver.get(url)
        self.driver.execute_script(NOTE_ERRORS)
        self.wait_for(ready)

    def value(self, expression, *arguments):
        return self.driver.execute_script(f"{FINDERS} return ({expression})", *arguments)

    def expect(self, expression, wanted=True, *arguments, seconds=30):
        deadline = time.monotonic() + seconds
        while (found := self.value(expression, *arguments)) != wanted and time.monotonic() < deadline:
            time.sleep(0.05)
        assert found == wanted, f"{expression} {arguments} is {found!r}, not {wanted!r}"

    def wait_for(self, selector, seconds=30):
        self.expect("!!one(arguments[0])", True, selector, seconds=seconds)

    def expect_texts(self, selector, texts):
        """Of the matches that can be seen."""
        self.expect("seen(arguments[0]).map((part) => part.textContent.trim())", texts, selector)

    def box(self, selector):
        self.expect("seen(arguments[0]).includes(one(arguments[0]))", True, selector)
        return self.value(f"({BOX})(arguments[0])", selector)

    def centre(self, selector):
        x, y, width, height = self.box(selector)
        return x + width / 2, y + height / 2

    def click(self, selector):
        self.drag(selector, 0)

    def drag(self, selector, dx):
        x, y = self.centre(selector)
        moves = ActionChains(self.driver, duration=0)
        pointer = moves.w3c_actions.pointer_action.move_to_location(x, y).pointer_down()
        for share in (0.5, 1) if dx else ():
            pointer.move_to_location(x + share * dx, y)
        pointer.pointer_up()
        moves.perform()

    def press(self, keys):
        ActionChains(self.driver).send_keys(keys).perform()

    def press_control(self, key):
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    def enter(self, selector, text):
        self.click(selector)
        self.press_control("a")
        self.press(text + Keys.ENTER)

    def picture(self, selector):
        """As a PNG."""
        x, y, width, height = (round(side) for side in self.box(selector))
        screen, file = Image.open(io.BytesIO(self.driver.get_screenshot_as_png())), io.BytesIO()
        screen.crop((x, y, x + width, y + height)).save(file, "png")
        return file.getvalue()
