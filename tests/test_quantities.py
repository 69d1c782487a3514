import pytest
from hypothesis import given
from hypothesis import strategies as st

from findsum.language.quantities import quantities


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$1.2 billion", [("money", 1.2e9)]),
        ("$1.2B, $3bn, $4 MM, US$5m and $600K", [("money", v) for v in (1.2e9, 3e9, 4e6, 5e6, 6e5)]),
        ("1,234.5 Million", [("number", 1234.5e6)]),
        ("$ 7.9 million", [("money", 7.9e6)]),
        ("$7.9\u00a0million", [("money", 7.9e6)]),
        ("USD 7 million and $101,186USD", [("money", 7e6), ("money", 101186)]),
        ("(3.4), (3.4)% and $(3.4) million", [("number", 3.4), ("percent", 3.4), ("money", 3.4e6)]),
        ("12 percent, 12 per cent, 12 %", [("percent", 12)] * 3),
        ("40 basis points, 40bps, 0.4 percentage points", [("percent", 0.4)] * 3),
        ("$.05, or 5 cents", [("money", 0.05)] * 2),
        ("$5 to $7 million", [("money", 5e6), ("money", 7e6)]),
        ("$5-7 million", [("money", 5e6), ("money", 7e6)]),
        ("between 10 and 12%, or 10–12%", [("percent", 10), ("percent", 12)] * 2),
        ("rose $950,000 to $1.5 million", [("money", 950e3), ("money", 1.5e6)]),
        ("rose 12% to $15 million", [("percent", 12), ("money", 15e6)]),
        ("leverage of 2.5x", [("number", 2.5)]),
        ("a 5 mm bolt", [("number", 5)]),
        ("Form 10-K, the 10-k, Note 5, Item 7A, COVID-19, 401(k), 3M, Q4 of FY23, Chapter 11", []),
        ("December 31, 2023; 31 December 2023; 12/31/2023; 2023-12-31; 2022-23; december 31 , 2019; the 3rd", []),
    ],
)
def test_quantities_as_people_write_them(text, expected):
    assert [(one.kind, pytest.approx(one.value)) for one in quantities(text)] == expected


@given(st.text("0123456789.,$%()-  mbilonKx/t", max_size=40))
def test_quantities_are_spans_of_the_text_in_order(text):
    found = quantities(text)
    assert all(text[one.start : one.end] == one.text and one.step > 0 for one in found)
    assert [one.start for one in found] == sorted(one.start for one in found)


@given(st.integers(10**6, 10**12), st.integers(0, 3))
def test_a_rounded_amount_states_its_value_and_no_other(value, decimals):
    (quantity,) = quantities(f"It cost ${value / 1e6:,.{decimals}f} million.")
    assert quantity.states(value) and quantity.states(-value)
    assert not quantity.states(value + 1.1 * quantity.step)
