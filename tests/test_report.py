import base64
import csv
import io
import os
import shutil

import pypdfium2
import pytest
from selenium import webdriver
from selenium.webdriver import Keys
from support import FERRIES, KETTLES, ROOT, income, path_of, report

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
    [one for one in find("a.derived") if "21.2%" in one.text][-1].click()
    assert [one.text.strip("$") for one in find("aside .lit")] == ["73,065", "92,732"]
    assert find("aside .formula")[0].text == (
        "The percentage change from the year ended December 31, 2022 (b) to the year ended December 31, 2023 (a)"
    )
    assert "819.3" in find("figure")[0].text
    assert browser.get_log("browser") == []


def test_the_keyboard_reaches_each_number_and_colour_is_not_the_only_mark(show, browser):
    find = show(*CHECK)
    webdriver.ActionChains(browser).send_keys(Keys.TAB * (1 + len(find("#faults a")))).perform()
    assert "819" in find("aside .lit")[0].text
    webdriver.ActionChains(browser).send_keys(Keys.TAB * 5).perform()
    assert "Wrong period" in find("aside")[0].text
    marks = [find(f"a.{status}")[0] for status in ("found", "derived", "unsupported")]
    assert len({one.text[-1] for one in marks}) == 3
    assert len({one.value_of_css_property("text-decoration-style") for one in marks}) == 3


def test_a_checks_page_lists_every_fault_and_each_leads_to_its_source(show):
    find = show(*CHECK)
    assert len(find("#faults li")) == len(find("a.unsupported")) > 0
    assert "the filing has" in find("#faults .wrong")[0].text
    find("#faults a")[0].click()
    assert find("aside .lit")[0].is_displayed()


def test_on_a_phone_in_the_dark(show, browser):
    find = show(*CHECK, width=360, scheme="dark")
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
    assert find("body")[0].value_of_css_property("background-color") == "rgba(13, 17, 23, 1)"
    assert not find("aside")[0].is_displayed()
    find("a.unsupported")[0].click()
    assert find("aside .lit")[0].is_displayed()
    find("#back")[0].click()
    assert not find("aside")[0].is_displayed()


def test_the_keyboard_enters_the_source_and_comes_back(show, browser):
    find = show("summarize", path_of(KETTLES))

    def press(*keys):
        webdriver.ActionChains(browser).send_keys(*keys).perform()
        return browser.switch_to.active_element

    bar = press(Keys.TAB)
    assert bar == find("a.bar")[0]
    assert press(Keys.ENTER) == find("#shown")[0]
    assert press(Keys.TAB) == find("aside .wide")[0]
    assert press(Keys.ESCAPE) == bar
    assert press(Keys.ENTER, Keys.TAB * 3) == bar
    assert press(Keys.TAB) == find("a.bar")[1]


def test_on_a_phone_no_source_covers_its_sentence_or_cuts_off_an_operand(show, browser):
    find = show("summarize", path_of(KETTLES), width=360)
    tap_each = """return [...document.querySelectorAll("a.number, a.bar")].map((link) => {
        link.scrollIntoView({ block: "end" });
        link.click();
        const own = link.closest("tr, figure, .sentence").getBoundingClientRect();
        const panel = document.querySelector("aside").getBoundingClientRect();
        const lit = [...document.querySelectorAll("aside .lit, aside mark")].map((one) => one.getBoundingClientRect());
        return own.top >= 0 && own.bottom <= panel.top && lit.length > 0
            && lit.every((one) => one.left >= 0 && one.right <= innerWidth && one.bottom <= innerHeight);
    })"""
    assert browser.execute_script(tap_each) == [True] * len(find("a.number, a.bar"))
    find("a.bar")[0].click()
    assert sum(one.is_displayed() for one in find("aside tr")) <= 3
    find("aside .exhibit button")[0].click()
    assert all(one.is_displayed() for one in find("aside tr"))


def test_a_quoted_number_is_lit_alone_in_its_paragraph(show, tmp_path):
    prose = "Demand was firm. Sales of kettles rose 5% to $4.1 million, and sales of lids rose 5%. Prices held."
    mda = f"<p><b>Results of Operations</b></p><p><b>Net Sales</b></p><p>{prose}</p>"
    (tmp_path / "10-K.html").write_text(report(mda, income("Revenue|$5,100|$4,200", "Net income|900|800")))
    (tmp_path / "summary.txt").write_text("Sales of kettles rose 5% to $4.1 million, and sales of lids rose 5%.")
    find = show("check", tmp_path / "summary.txt", tmp_path / "10-K.html")
    find("a.number")[2].click()
    assert find("aside blockquote")[0].text == prose
    assert find("aside .quoted")[0].get_attribute("innerHTML").endswith("and sales of lids rose <mark>5%</mark>.")
    assert len(find("aside mark")) == 1
    assert find("aside cite")[0].text == "MD&A › Results of Operations › Net Sales"


def test_in_print_each_number_has_a_footnote(show):
    find = show(*CHECK, media="print")
    assert len(find("a.number")) == 12
    assert sum(one.is_displayed() for one in find(".sources li")) == len(find("a.number, a.bar")) > 12
    assert all(one.is_displayed() for one in find("a .index"))
    assert "Consolidated Statements of Operations" in find(".sources")[0].text
    assert not find("aside")[0].is_displayed()


@pytest.mark.parametrize(("media", "width"), [("print", 700), ("screen", 360)])
def test_no_two_labels_of_a_chart_overlap(show, browser, tmp_path, media, width):
    for year in range(2001, 2024, 2):
        # One small amount gives every bar of its chart three decimals.
        losses = f"Net income|(9,876,543)|{12 if year == 2001 else '(9,876,543)'}"
        markup = report(statements=income("Revenue|$9,123,456|$9,023,456", losses))
        markup = markup.replace("2022", "LAST").replace("2023", str(year)).replace("LAST", str(year - 1))
        (tmp_path / f"{year}.html").write_text(markup)
    find = show("facts", *sorted(tmp_path.glob("2*.html")), media=media, width=width)
    overlaps = """const labels = [...document.querySelectorAll(".bar text, .bar span")];
        const boxes = labels.map((one) => one.getBoundingClientRect());
        return boxes.filter((a, at) => boxes.slice(0, at).some((b) =>
            a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1)).length"""
    assert (len(find(".bar")), browser.execute_script(overlaps)) == (48, 0)


def test_each_printed_sheet_names_its_filing(show, browser):
    show("summarize", path_of(KETTLES), path_of(FERRIES), media="print")
    printed = pypdfium2.PdfDocument(base64.b64decode(browser.execute_cdp_cmd("Page.printToPDF", {})["data"]))
    heads = [sheet.get_textpage().get_text_bounded(bottom=sheet.get_height() - 40) for sheet in printed]
    assert len(heads) > 4
    names = ["2 companies side by side", KETTLES.name, FERRIES.name]
    named = [name for head in heads for name in names if name.replace(" ", "") in "".join(head.split())]
    assert (len(named), list(dict.fromkeys(named))) == (len(heads), names)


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


def test_csv_has_a_row_for_each_cell_and_no_formula(run, hostile):
    status, out, _ = run("parse", hostile, "missing.html", "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(out)))
    assert (status, len(rows)) == (1, 10)
    assert [rows[4][name] for name in ("row_name", "text", "value", "date")] == ["'=1+2", "(3)", "-3000", "2023"]
    assert rows[6]["row_name"].startswith("Tax;'@SUM")
