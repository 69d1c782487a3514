"""What a sentence says of each of its numbers. The company is made up."""

from support import income, read_markup, report

from findsum.dataset.example import make_example
from findsum.reading.reading import Reading
from findsum.reading.sentence import Sentence

MDA = (
    "<p><b>Results of Operations</b></p><p>We report our Northland segment.</p>"
    "<p><b>Northland</b></p><p>Net sales rose twelve percent to $834.5 million in 2023 from $745.0 million.</p>"
    "<p>During 2021, we built a plant. We paid $19.3 million for it.</p>"
)
READING = Reading(make_example(read_markup(report(MDA, income("Net sales|$1,234,500|$1,100,000"))), "roo", None))


def claims_of(text):
    return Sentence(text, READING).claims


def of_the_filing(words):
    return next(one for one in READING.sentences if words in one.text)


def test_each_number_has_its_item_scope_period_measure_and_direction():
    sentence = of_the_filing("twelve")
    assert [
        (sentence.text[one.quantity.start : one.quantity.end], one.concept, one.measure, one.direction, one.years_back)
        for one in sentence.claims
    ] == [
        ("twelve percent", "REVENUE", "change", 1, {0}),
        ("$834.5 million", "REVENUE", "level", 0, {0}),
        ("$745.0 million", "REVENUE", "level", 0, {1}),
    ]
    assert {one.scope for one in sentence.claims} == {frozenset({"northland"})}


def test_a_year_from_the_text_above_is_told_from_one_that_is_stated():
    (claim,) = of_the_filing("We paid").claims
    assert 2 in claim.years_back and not claim.dated


def test_what_is_not_said_or_not_understood_is_unknown():
    (claim,) = claims_of("Some years ago, $5 million.")
    assert (claim.concept, claim.scope, claim.years_back, claim.months) == (None, set(), set(), set())
    assert (claim.measure, claim.direction, claim.currency) == ("unknown", 0, None)


def test_a_list_of_items_is_dealt_out_to_a_list_of_numbers():
    text = "Cash and cash equivalents and research and development were $5 million and $2 million, respectively."
    assert [one.concept for one in claims_of(text)] == ["CASH", "RESEARCH"]
    text = "Domestic and foreign sales were $5 million and $2 million, respectively."
    assert [one.name for one in claims_of(text)] == [{"domestic", "REVENUE"}, {"foreign", "REVENUE"}]
    text = "Selling and administrative costs were $5 million and $4 million in 2023 and 2022, respectively."
    assert [one.years_back for one in claims_of(text)] == [{0}, {1}]
