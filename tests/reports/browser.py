"""Headless Chromium, showing pages from files."""

import os
import shutil
import subprocess
from base64 import b64decode
from contextlib import contextmanager

import pytest

_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


class Browser:
    def __init__(self, driver, folder):
        self.driver = driver
        self._folder = folder
        self._pages = 0

    def show(self, page, *, width=1200, scheme="light", scripts=True):
        self._pages += 1
        path = self._folder / f"page{self._pages}.html"
        path.write_text(page, "utf-8")
        command = self.driver.execute_cdp_cmd
        metrics = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        command("Emulation.setDeviceMetricsOverride", metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        command("Emulation.setEmulatedMedia", {"features": features})
        command("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        self.driver.get(path.as_uri())

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        """The text of each element that matches and is on show."""
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
            ".map(e => e.textContent.trim().replace(/\\s+/g, ' '))",
            selector,
        )

    def boxes(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])]"
            ".map(e => e.getBoundingClientRect().toJSON())",
            selector,
        )

    def printed(self):
        """The text of the page as it comes out on A4."""
        paper = {"paperWidth": 8.27, "paperHeight": 11.69}
        path = self._folder / f"page{self._pages}.pdf"
        path.write_bytes(b64decode(self.driver.execute_cdp_cmd("Page.printToPDF", paper)["data"]))
        _require("pdftotext")
        text = subprocess.check_output(["pdftotext", "-layout", path, "-"], text=True)
        return " ".join(text.split())

    def complaints(self):
        """Script errors, and whatever the page's security policy refused, since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]


def overlap(one, other):
    across = min(one["right"], other["right"]) - max(one["left"], other["left"])
    return across > 0 and min(one["bottom"], other["bottom"]) > max(one["top"], other["top"])


def _require(name):
    if not (program := shutil.which(name)):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"{name} is not on PATH: run .ci/install-servers")
    return program


@contextmanager
def chromium(folder):
    program, driver_program = _require("chromium"), _require("chromedriver")
    from selenium.webdriver import Chrome, ChromeOptions, ChromeService

    options = ChromeOptions()
    options.binary_location = program
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in (*_FLAGS, f"--user-data-dir={folder / 'profile'}", *["--no-sandbox"] * is_root):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with Chrome(options, ChromeService(driver_program)) as driver:
        yield Browser(driver, folder)
