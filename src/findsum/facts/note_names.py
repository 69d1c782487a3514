"""The name by which a row outside the statements can stand in a sentence. A row with no safe name gets none."""

import re
from collections.abc import Sequence
from dataclasses import replace

from findsum.facts.concepts import CONCEPTS, Concept, label_pattern
from findsum.facts.items import Name
from findsum.facts.ledger import Ledger
from findsum.facts.rows import Row
from findsum.facts.statement_names import ACTIVITY, NOUN, activity_of, concept_name, plain_name
from findsum.language.labels import tidy
from findsum.language.terms import key_words

SEGMENT_MEASURES = ("revenue", "gross_profit", "operating_income")
_NO_NAME = re.compile(
    r"(?i)\b(?:total|other|corporate|eliminations?|intersegment|unallocated|consolidated|reconcil\w+"
    r"|adjustments?|level|change|increase"
    r"|decrease|variance|percent\w*|average|pro forma|previously|gaap|adjusted|results?|data|statements?"
    r"|information|summary|selected"
    r"|segments|operations|operating|description|items?|current|basic|diluted|numerator|net|less|add"
    r"|predecessor|period|rate|value)\b|[%$\d]"
)
_PART_OF_A_LINE = re.compile(r"(?i)revenue|sales|cost")
_HEADLINES = (
    {"revenue"},
    {"income"},
    {"operating", "income"},
    {"gross", "income"},
    {"operating", "revenue"},
    {"asset"},
)


def note_name(row: Row, whole: str | None, consolidated: bool) -> Name | None:
    """`whole` names the statement line that the row adds up to. A `consolidated` table is the company's."""
    label, group = tidy(row.label), tidy(row.groups[-1]) if row.groups else ""
    if row.unit == "money" and (name := _of_a_segment(row, label, group, whole, consolidated)):
        return name
    if row.scope or _is_proper(group):
        return None
    if whole and row.unit == "money" and not re.match(r"(?i)(?:all )?other|(?:sub)?total|net\b|$", label):
        name = plain_name(label, within=re.sub(r"^total ", "", whole))
        is_a_name = _is_proper(label) and label.istitle() and " " in label
        return replace(name, plus=name.plus.replace(label.lower(), label)) if name and is_a_name else name
    return _of_the_company(row, label, group) if consolidated else None


def _of_a_segment(row: Row, label: str, group: str, whole: str | None, consolidated: bool) -> Name | None:
    title = "" if re.search(r"(?i)information|reporting|geograph|\bnote\b", row.table.title) else row.table.title
    in_segments = "segment" in f"{title} {' '.join(row.groups)}".lower()
    if label_pattern("segment_measure").match(label):
        owners = [text for text in (row.scope, *map(tidy, reversed(row.groups))) if text and not NOUN.search(text)]
        if not owners and not consolidated and re.search(r"(?i)\w segment$", row.table.title):
            owners = [row.table.title]
        if len(owners) == 1 and _is_proper(owners[0]):
            return name_of_part(owners[0], re.sub(r"(?i)^(?:total|segment) (?=\w+ |rev|sales)", "", label), in_segments)
    if row.scope or not _is_proper(label) or len(row.groups) > 2:
        return None
    if label_pattern("segment_measure").match(group) and len(row.groups) == 1:
        return name_of_part(label, group, in_segments)
    of_revenue = whole and label_pattern("revenue").match(whole) and not _is_proper(group)
    return name_of_part(label, whole, in_segments) if whole and of_revenue else None


def _of_the_company(row: Row, label: str, group: str) -> Name | None:
    if label_pattern("company_measure").match(label):
        return plain_name(re.sub(r" %$| percentage$", "", label))
    if row.unit != "money":
        return None
    if activity := activity_of(label):
        return concept_name(CONCEPTS[f"{activity}_cash_flow"], label)
    place = row.table.place
    discussed = place in ("roo", "liquidity") or (place.startswith("mda") and label_pattern("non_gaap").search(label))
    vague = re.match(r"(?i)(?:total )?other|change|(?:in|de)crease|effect|impact", label) or " " not in label
    return plain_name(label) if discussed and NOUN.search(label) and not (vague or ACTIVITY.search(group)) else None


def name_of_part(owner: str, measure: str, in_segments: bool) -> Name | None:
    """As in "Northland segment revenue"."""
    name = plain_name(re.sub(r"(?i)^(?:total|consolidated) ", "", measure))
    in_segments = in_segments or owner.lower().endswith(" segment")
    owner = re.sub(r"(?i) segment$", "", owner.title() if owner.isupper() and len(owner) > 5 else owner)

    def owned(text: str) -> str:
        return f"{owner}{' segment' * in_segments} {text}".replace("segment segment", "segment")

    return name and Name(owned(name.plus), name.minus and owned(name.minus), owner=owner)


def concept_named(name: Name) -> Concept | None:
    """The concept of a part's item, by the words after its owner."""
    measure = name.plus.removeprefix(name.owner).strip().removeprefix("segment ")
    return next(
        (CONCEPTS[one] for one in SEGMENT_MEASURES if label_pattern(one).match(measure)),
        None,
    )


def is_about_a_part(rows: Sequence[Row], ledger: Ledger) -> bool:
    """Whether a table gives a line of the statements another figure, which shows that it is not the company's."""
    stated = {key_words(item.name.plus) - {"expense"} for item in ledger.items if item.statement == "income"}
    for row in rows:
        if not row.scope and row.unit == "money":
            words = key_words(tidy(row.label))
            restated = (
                words - {"expense"} in stated
                and words - {"expense"}
                and not any(map(_PART_OF_A_LINE.search, row.groups))
            )
            if (words in _HEADLINES or restated or {"segment", "income"} <= words) and not ledger.find(row):
                return True
    return False


def _is_proper(text: str) -> bool:
    """Whether it could name a segment, a region or a product."""
    text = re.sub(r"(?i) segment$", "", text)
    return 0 < len(text.split()) <= 5 and not (_NO_NAME.search(text) or NOUN.search(text) or "(" in text)
