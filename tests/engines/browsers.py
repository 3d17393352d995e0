"""Starts Debian's Firefox and WebKitGTK. Selenium is given every program's path, so it downloads nothing."""

import os
import subprocess
from contextlib import contextmanager

from selenium import webdriver
from serving import require_program

WIDTH, HEIGHT = 1280, 800


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = require_program("firefox-esr", "Install it, as with `apt-get install firefox-esr`.")
    options.add_argument("-headless")
    driver = require_program("geckodriver", "Install it, as with `micromamba install -c conda-forge geckodriver`.")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_window_size(WIDTH, HEIGHT)
        yield browser


@contextmanager
def virtual_screen():
    program = require_program("Xvfb", "Install it, as with `apt-get install xvfb`.")
    words = [program, "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{int(screen.stdout.readline())}"
        finally:
            screen.terminate()


@contextmanager
def webkit():
    driver = require_program("WebKitWebDriver", "Install it, as with `apt-get install webkit2gtk-driver`.")
    with virtual_screen() as display:
        # WebKit would share its tiles between the CPU and an emulated GPU, which smooth thin lines differently.
        settings = {"DISPLAY": display, "GDK_BACKEND": "x11", "WEBKIT_SKIA_ENABLE_CPU_RENDERING": "1"}
        service = webdriver.WebKitGTKService(driver, env=os.environ | settings)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as browser:
            browser.set_window_size(WIDTH, HEIGHT)
            yield browser
