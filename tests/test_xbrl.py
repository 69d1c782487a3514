"""Inline XBRL as its specification has it. The company is made up."""

import random
import re

import pytest
from support import read_markup, tagged_report

INLINE = "http://www.xbrl.org/2013/inlineXBRL"
PAGE = tagged_report([("Revenue", "Revenues", 506_044, 465_157), ("Net income", "NetIncomeLoss", 61_200, -4_310)])
PAGE = PAGE.replace("<p>(In thousands)</p>", "")  # Only the tags give the scale.


def with_revenue(text, attributes=""):
    return read_markup(PAGE.replace(">506,044<", f" {attributes}>{text}<")).tables[0].cells[0]


def with_cover(markup):
    return read_markup(PAGE.replace("<body>", f"<body>{markup}"))


@pytest.mark.parametrize(
    ("usual", "prefix", "namespace"),
    [
        ("ix", "ixbrl", INLINE),
        ("ix", "IX2", "http://www.xbrl.org/2008/inlineXBRL"),
        ("us-gaap", "gaap", "http://fasb.org/us-gaap/2023"),
        ("iso4217", "money", "http://www.xbrl.org/2003/iso4217"),
        ("dei", "cover", "http://xbrl.sec.gov/dei/2023"),
    ],
)
def test_a_namespace_may_have_any_prefix(usual, prefix, namespace):
    page = PAGE.replace(f"{usual}:", f"{prefix}:").replace("<html>", f"<html xmlns:{prefix}='{namespace}'>")
    assert read_markup(page) == read_markup(PAGE)


def test_the_inline_namespace_may_be_an_elements_default():
    page = re.sub(r"<ix:(\w+)", rf'<\1 xmlns="{INLINE}"', PAGE).replace("</ix:", "</")
    assert read_markup(page) == read_markup(PAGE)


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("ixt:num-comma-decimal", "1.527,7", 1_527_700),
        ("ixt:num-comma-decimal", "1.527", 1_527_000),
        ("ixt:num-comma-decimal", "1,527", 1_527),
        ("t:numcommadecimal", "1&#160;527,7", 1_527_700),
        ("ixt:num-dot-decimal", "1 527.7", 1_527_700),
        ("ixt:num-dot-decimal", "12,34,567", 1_234_567_000),
        ("ixt:num-dot-decimal-apos", "1'527", 1_527_000),
        ("ixt:num-unit-decimal", "5 dollars 5 cents", 5_050),
        ("ixt-sec:numwordsen", "three", 3_000),
        ("ixt-sec:numwordsen", "One hundred and twenty-one", 121_000),
        ("ixt-sec:numwordsen", "None", 0),
        ("ixt-sec:numwordsen", "several", None),
        ("ixt:fixed-zero", "N/A", 0),
        ("ixt:fixed-zero", "—", 0),
        ("ixt:num-of-the-future", "1|527", None),
    ],
)
def test_the_format_says_how_to_read_a_number(name, text, value):
    assert with_revenue(text, f'format="{name}"').value == value


def test_any_number_reads_the_same_with_a_decimal_comma():
    chance = random.Random(0)
    for _ in range(20):
        usual = f"{chance.uniform(0, 10 ** chance.randint(1, 9)):,.{chance.randint(0, 3)}f}"
        other = usual.translate({ord(","): chance.choice(". "), ord("."): ","})
        assert with_revenue(other, 'format="ixt:num-comma-decimal"') == with_revenue(usual)


def test_what_a_fact_excludes_is_no_part_of_it():
    assert with_revenue("506,044<ix:exclude>7</ix:exclude>").value == 506_044_000


def test_a_name_is_followed_through_its_continuations_even_in_a_circle():
    filing = with_cover(
        '<p><ix:nonNumeric name="dei:EntityRegistrantName" continuedAt="a">Made-Up <ix:exclude>[logo]</ix:exclude>'
        '</ix:nonNumeric></p><p><ix:continuation id="a" continuedAt="b">Kiln <ix:exclude>2</ix:exclude>'
        '</ix:continuation></p><p><ix:continuation id="b" continuedAt="a">Company</ix:continuation></p>'
    )
    assert filing.company == "Made-Up Kiln Company"


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("2023-01-01T00:00:00", "2024-01-01T00:00:00"),
        ("2022-12-31T24:00:00", "2023-12-31T24:00:00"),
        ("2023-01-01Z", "2024-01-01T00:00:00.000Z"),
        ("2023-01-01T00:00:01", "2023-12-31T23:59:59"),
    ],
)
def test_a_period_that_ends_at_midnight_ends_the_day_before(start, end):
    assert read_markup(PAGE.replace(">2023-01-01<", f">{start}<").replace(">2023-12-31<", f">{end}<")) == read_markup(
        PAGE
    )


def test_a_scale_may_have_a_sign():
    assert read_markup(PAGE.replace('scale="3"', 'scale="+3"')) == read_markup(PAGE)
