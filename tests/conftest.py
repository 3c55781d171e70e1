import compileall
import os
import shutil

import pytest


def pytest_configure(config):
    """Tests start some 200 processes, and many containers tell Python to keep no bytecode."""
    compileall.compile_dir(config.rootpath / "src", quiet=2)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A reader may lack a browser, a compiler or a font. In CI, every test must run."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium on PATH")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def visit(browser):
    """Opens a file offline. The test fails if the page has an error, or asks for anything else."""
    pages, faults = [], []

    def open_page(file, fragment="", width=1280, **options):
        page = browser.new_page(offline=True, viewport={"width": width, "height": 844}, **options)
        page.set_default_timeout(60_000)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.message))
        is_ours = (file.parent.as_uri(), "blob:", "data:")
        page.on("request", lambda sent: sent.url.startswith(is_ours) or faults.append(sent.url))
        page.goto(file.as_uri() + fragment)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []
