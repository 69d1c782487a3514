"""What its XBRL tags say of a row: its concepts, and the part of the company that it is about."""

import re
from collections.abc import Iterable
from functools import lru_cache

from findsum.facts.concepts import Concept, concepts_tagged
from findsum.facts.rows import Row
from findsum.language.labels import tidy
from findsum.language.terms import key_words
from findsum.records import Tag

SEGMENT_AXIS = "StatementBusinessSegmentsAxis"

# These tell the company's own figures from something else, and so do not narrow them.
_WHOLE_COMPANY = re.compile(
    r"ScenarioAxis=\S+:(?:Successor|Predecessor|ScenarioActual)|=\S+:SegmentContinuingOperations"
)
_PARTS_OF_A_COMPANY = frozenset(
    {SEGMENT_AXIS, "SubsegmentsAxis", "ProductOrServiceAxis", "StatementGeographicalAxis", "LegalEntityAxis"}
)
_NO_NAME = re.compile(
    r"(?i)\b(?:revenues?|sales|income|profit|loss|earnings|margin|ebitda?|total|net|expenses?|costs?|assets|customers"
    r"|external|intersegment|segments|results|information|data|gaap|goodwill|capital|depreciation|reported)\b|^segment$"
)
_ALL_SEGMENTS = ("ConsolidationItemsAxis", "OperatingSegmentsMember")

Members = tuple[tuple[str, str], ...]  # Each an axis and its member, without their taxonomies.


def tag_of(row: Row) -> Tag | None:
    return next((cell.tag for cell in (row.first, *row.cells.values()) if cell.tag and cell.tag.concept), None)


def members_of(row: Row) -> Members:
    """Empty for the whole company, and for a row with no tag."""
    tag = tag_of(row)
    return _members(tag.dimensions) if tag else ()


@lru_cache(maxsize=4096)
def _members(dimensions: tuple[str, ...]) -> Members:
    pairs = (one.partition("=") for one in dimensions if not _WHOLE_COMPANY.search(one))
    members = tuple(sorted((axis.rpartition(":")[2], member.rpartition(":")[2]) for axis, _, member in pairs))
    return tuple(one for one in members if one != _ALL_SEGMENTS) or members


def concepts_of(row: Row) -> dict[Concept, int]:
    """The concepts that its tags stand for, each with the rank of its tag."""
    tag = tag_of(row)
    tagged = (concepts_tagged(name) for name in (*tag.other_concepts, tag.concept)) if tag else ()
    return {concept: rank for ranks in tagged for concept, rank in ranks.items() if concept.unit == row.unit}


def best_tagged(rows: Iterable[Row]) -> dict[Concept, Row]:
    """For each concept, the row of the whole company that has its best tag; of equals, the one with most digits."""
    found: dict[Concept, tuple[tuple[float, ...], Row]] = {}
    for row in rows:
        for concept, rank in concepts_of(row).items() if not members_of(row) else ():
            value = row.value(row.period) if row.period else row.value(next(iter(row.cells)))
            order = (not row.period, -abs(value.amount) if concept.largest else rank, value.step)
            if concept not in found or order < found[concept][0]:
                found[concept] = order, row
    return {concept: row for concept, (_, row) in found.items()}


def is_a_part(members: Members) -> bool:
    """Whether they name a segment, a product, a region or a subsidiary, and nothing else."""
    return bool(members) and all(axis in _PARTS_OF_A_COMPANY for axis, _ in members)


def is_one_kind(members: Members) -> bool:
    """Whether they name only a kind of business or of counterparty, of which a company may have no other."""
    return bool(members) and all(
        member == "NonrelatedPartyMember" or axis in _PARTS_OF_A_COMPANY - {"LegalEntityAxis"}
        for axis, member in members
    )


def scope_name(row: Row, title: str = "") -> str:
    """The members of a row, each as its table prints it or else as its tag spells it."""
    members = sorted(members_of(row), key=lambda pair: pair[0] != SEGMENT_AXIS)
    if len(members) == 1 and (printed := printed_scope(row, title)):
        return printed
    return ", ".join(_alike(_spelled_out(member), _texts(row, title)) or _spelled_out(member) for _, member in members)


def printed_scope(row: Row, title: str = "") -> str | None:
    """What the table calls a row's one member. Tags keep a segment's old name long after it has changed."""
    texts, spelled = _texts(row, title), _spelled_out(members_of(row)[0][1])
    names = (text for text in _texts(row, "") if len(text.split()) <= 7 and not _NO_NAME.search(text))
    name = _alike(spelled, texts) or next(names, None)
    return name and re.sub(
        r"(?i)^(?:reportable |operating )?segments? | segment$",
        "",
        name.title() if name.isupper() and len(name) > 5 else name,
    )


def _texts(row: Row, title: str) -> list[str]:
    return [text for text in (row.scope, tidy(row.label), *map(tidy, reversed(row.groups)), title) if text]


def _alike(spelled: str, texts: list[str]) -> str | None:
    words = key_words(spelled) - {"segment"}
    return next(
        (
            one
            for one in texts
            if (words and key_words(one) - {"segment"} == words) or _letters(one) == _letters(spelled)
        ),
        None,
    )


def _letters(text: str) -> str:
    return re.sub(r"\band\b|segments?|[^a-z]", "", text.lower())


def _spelled_out(member: str) -> str:
    words = re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", member.removesuffix("Member"))
    return re.sub(r"(?<= )(?:And|Of|The|Or|For)\b", lambda word: word[0].lower(), words)
