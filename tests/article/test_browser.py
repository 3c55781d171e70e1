"""The HTML editions in headless Chromium, from file:// and by keyboard."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tabmc.figures.style import COLOURS

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")

pytestmark = [
    pytest.mark.xdist_group("article"),
    # A reader's fresh clone may have no browser. In CI, that is a failure.
    pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium on PATH"),
]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


@pytest.fixture(scope="module", params=["report.html", "report.zh.html"])
def opened(request, browser, article):
    """The page, and a list that gathers its errors and its requests for anything but itself."""
    address = (article.results / "report" / request.param).as_uri()
    page, faults = browser.new_page(offline=True), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("request", lambda sent: sent.url == address or faults.append(sent.url))
    page.goto(address)
    yield page, faults
    page.close()


@pytest.mark.parametrize(("widget", "controls"), [("training", 1), ("spread", 2), ("clipping", 2)])
def test_each_control_changes_its_drawing_without_errors_or_requests(opened, widget, controls):
    page, faults = opened
    box = page.locator(f"#widget-{widget}")
    assert box.locator("input, select").count() == controls
    for control in box.locator("input, select").all():
        pictures = []
        for key in ("Home", "ArrowDown" if control.locator("option").count() else "End"):
            control.press(key)
            pictures.append(box.locator(".panels").inner_html())
        assert pictures[0] != pictures[1]
        assert not any(word in "".join(pictures) for word in ("NaN", "undefined"))
    assert faults == []


def test_the_widgets_use_the_figures_colours(opened):
    box = opened[0].locator("#widget-training")
    for name in ("on-policy", "off-policy", "clipped"):
        colour = box.evaluate(f"box => getComputedStyle(box).getPropertyValue('--{name}')")
        assert colour == COLOURS[name]


def test_each_figure_has_alt_text_and_its_data(opened):
    figures = opened[0].locator("figure.quarto-float-fig").all()
    assert len(figures) >= 15
    for figure in figures:
        assert len(figure.locator("img").get_attribute("alt")) > 10
        assert figure.locator("a[download]").get_attribute("href").startswith("data:text/csv")


def test_the_page_fits_a_phone(opened):
    page = opened[0]
    page.set_viewport_size({"width": 390, "height": 844})
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_root_signs_are_drawn(opened):
    page, _ = opened
    sign_width = "e => e.firstElementChild.getBoundingClientRect().x - e.getBoundingClientRect().x"
    widths = [root.evaluate(sign_width) for root in page.locator("msqrt").all()]
    assert min(widths) > 4
