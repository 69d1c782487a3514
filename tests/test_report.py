import csv
import io
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import Keys
from support import KETTLES, ROOT, income, path_of, report

HOSTILE = "<img src=x onerror=\"document.title='run'\"></template><script>document.title='run'</script>"
QUIET = (
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
)  # fmt: skip


@pytest.fixture(scope="module")
def browser():
    binary, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (binary and driver):
        pytest.skip("needs Debian's chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    # Chromium's sandbox does not start for root.
    for flag in (*QUIET, *(["--no-sandbox"] if os.geteuid() == 0 else [])):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chromium:
        yield chromium


@pytest.fixture
def show(browser, run, tmp_path):
    def open_report(*command, width=1200, media="screen", scheme="light"):
        run(*command, "--report", tmp_path / "report.html")
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media, "features": features})
        browser.get((tmp_path / "report.html").as_uri())
        return lambda selector: browser.find_elements("css selector", selector)

    return open_report


CHECK = ("check", ROOT / "examples" / "summary.md", path_of(KETTLES))


def test_a_click_lights_the_cells_and_gives_the_formula(show, browser):
    find = show("summarize", path_of(KETTLES))
    next(one for one in find("a.derived") if "8.3%" in one.text).click()
    assert [one.text.strip("$") for one in find("aside .lit")] == ["504,426", "465,874"]
    assert find("aside code")[0].text == "100 * (|a| - |b|) / |b|"
    assert "819.3" in find("svg")[0].text
    assert browser.get_log("browser") == []


def test_the_keyboard_reaches_each_number_and_colour_is_not_the_only_mark(show, browser):
    find = show(*CHECK)
    webdriver.ActionChains(browser).send_keys(Keys.TAB).perform()
    assert find("aside mark")[0].text == "7.4%"
    webdriver.ActionChains(browser).send_keys(Keys.TAB * 5).perform()
    assert "Wrong year" in find("aside")[0].text
    marks = [find(f"a.{status}")[0] for status in ("found", "derived", "unsupported")]
    assert len({one.text[-1] for one in marks}) == 3
    assert len({one.value_of_css_property("text-decoration-style") for one in marks}) == 3


def test_on_a_phone_in_the_dark(show, browser):
    find = show(*CHECK, width=360, scheme="dark")
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
    assert find("body")[0].value_of_css_property("background-color") == "rgba(13, 17, 23, 1)"
    assert not find("aside")[0].is_displayed()
    find("a.unsupported")[0].click()
    assert find("aside .lit")[0].is_displayed()
    find("aside button")[0].click()
    assert not find("aside")[0].is_displayed()


def test_in_print_each_number_has_a_footnote(show):
    find = show(*CHECK, media="print")
    assert sum(one.is_displayed() for one in find("#sources li")) == len(find("a.number")) == 12
    assert not find("aside")[0].is_displayed()


@pytest.fixture
def hostile(tmp_path):
    label = HOSTILE.replace("<", "&lt;")
    rows = ("Revenue|$5,100|$4,200", f"{label}|7|8", "=1+2|(3)|4", "Tax;@SUM(1)|5|6", "Net income|900|800")
    (tmp_path / "10-K.html").write_text(report(statements=income(*rows)))
    return tmp_path / "10-K.html"


def test_markup_in_a_filing_or_a_summary_stays_text(show, browser, hostile, tmp_path):
    (tmp_path / "summary.txt").write_text(f"Revenue was $5.1 million. {HOSTILE}")
    find = show("check", tmp_path / "summary.txt", hostile)
    find("a.number")[0].click()
    assert HOSTILE in find("article")[0].text
    assert "<img src=x" in find("aside table")[0].text
    assert (find("img"), len(find("script"))) == ([], 1)


def test_a_report_replaces_only_a_report(run, refusal, tmp_path):
    page = tmp_path / "page.html"
    assert [run("summarize", path_of(KETTLES), "--report", page)[0] for _ in range(2)] == [0, 0]
    page.write_text("mine")
    assert "did not make it" in refusal(*CHECK, "--report", page)
    assert page.read_text() == "mine"
    assert "one filing" in refusal("summarize", path_of(KETTLES), path_of(KETTLES), "--report", tmp_path / "new.html")


def test_csv_has_a_row_for_each_cell_and_no_formula(run, hostile):
    status, out, _ = run("parse", hostile, "missing.html", "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(out)))
    assert (status, len(rows)) == (1, 10)
    assert [rows[4][name] for name in ("row_name", "text", "value", "date")] == ["'=1+2", "(3)", "-3000", "2023"]
    assert rows[6]["row_name"].startswith("Tax;'@SUM")
