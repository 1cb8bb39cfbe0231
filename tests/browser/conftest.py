"""One Chromium for all tests. Start them with `run`."""

import os

import pytest
from playwright.sync_api import sync_playwright
from support import DESKTOP

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

# What a page copies is kept in `copied`, since the clipboard is shared and needs a permission.
CLIPBOARD = "if (navigator.clipboard) navigator.clipboard.writeText = async (text) => { window.copied = text }"


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ["CHROMIUM"], args=OFFLINE)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser, request):
    """Opens an address under a root. An error of the page, or a request for anything else, fails the test."""
    faults, pages = [], []

    def visit(root, address="", size=DESKTOP, **context):
        page = browser.new_page(viewport={"width": size[0], "height": size[1]}, **context)
        page.set_default_timeout(15_000)
        page.add_init_script(CLIPBOARD)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "status of 4" in message.text or faults.append(message.text))
        page.on("request", lambda sent: sent.url.startswith(root) or faults.append(sent.url))
        page.goto(root + address, timeout=120_000)
        pages.append(page)
        return page

    yield visit
    for index, page in enumerate(pages):
        if folder := os.environ.get("PICTURES"):
            page.screenshot(path=f"{folder}/{request.node.name}-{index}.png")
        page.close()
    assert faults == []
