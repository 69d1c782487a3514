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
_ALL_SEGMENTS = ("ConsolidationItemsAxis", "OperatingSegmentsMember")

Members = tuple[tuple[str, str], ...]  # Each an axis and its member, without their taxonomies.


def tag_of(row: Row) -> Tag | None:
    return row.first.tag or next((cell.tag for cell in row.cells.values() if cell.tag), None)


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


def scope_name(row: Row, title: str = "") -> str:
    """The members of a row, each as its table prints it or else as its tag spells it."""
    printed = [text for text in (row.scope, tidy(row.label), *map(tidy, reversed(row.groups)), title) if text]
    names = []
    for _, member in sorted(members_of(row), key=lambda pair: pair[0] != SEGMENT_AXIS):
        spelled = _spelled_out(member)
        words = key_words(spelled) - {"segment"}
        alike = (
            text
            for text in printed
            if (words and key_words(text) - {"segment"} == words) or _letters(text) == _letters(spelled)
        )
        is_code = len(member) == 2 and len(members_of(row)) == 1 and printed  # A country.
        names.append(next(alike, printed[0] if is_code else spelled))
    return ", ".join(re.sub(r"(?i) segment$", "", name) for name in names)


def _letters(text: str) -> str:
    return re.sub(r"\band\b|segments?|[^a-z]", "", text.lower())


def _spelled_out(member: str) -> str:
    words = re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", member.removesuffix("Member"))
    return re.sub(r"(?<= )(?:And|Of|The|Or|For)\b", lambda word: word[0].lower(), words)
