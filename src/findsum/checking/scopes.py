"""Whose figures a row has where it does not say: the whole company's, or one part's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from findsum.checking.candidates import Candidate
from findsum.facts.concepts import TERMS, terms_of
from findsum.language.lines import lines_of
from findsum.language.terms import Terms
from findsum.reading.claims.scopes import PartTerms
from findsum.reading.reading import Reading
from findsum.records import TABLE_TOKEN

_Figure = tuple[date, float]
_LEAST_STEPS = 100  # A shorter figure recurs by chance.
_HEADINGS = 3


def assign_scopes(candidates: Sequence[Candidate], reading: Reading) -> None:
    """Goes by the named figures that a row repeats, or else by those of its table, or else by the headings above."""
    parts, headings = reading.part_terms, _table_headings(reading)
    whole = {figure for one in candidates if one.standard for figure in _figures(one)}
    owners: dict[_Figure, Terms] = {}
    tables = defaultdict(list)
    for one in candidates:
        if one.table is not None:
            tables[one.table].append(one)
        elif one.item.scope and one.item.concept and (part := parts.among(terms_of(one.item.scope))):
            owners |= {figure: part for figure in _figures(one) if figure not in whole and figure not in owners}
    for table, rows in tables.items():
        for row in rows:
            row.company_wide = not whole.isdisjoint(_figures(row))
        if rows[0].stated:
            continue
        named = [next((owners[one] for one in _figures(row) if one in owners), frozenset()) for row in rows]
        usual = frozenset[str]()
        if not any(row.company_wide for row in rows):
            usual = _part_of_table(rows, named, headings.get(table, ()), parts)
        for row, own in zip(rows, named, strict=True):
            if (part := own or usual) and not row.company_wide and not parts.among(row.names.scope):
                row.names = row.names._replace(
                    scope=row.names.scope | part - row.names.own, around=row.names.around | part
                )


def _table_headings(reading: Reading) -> dict[int, list[str]]:
    """Return the last few headings above each table, the nearest first."""
    found, above = {}, defaultdict[str, list[str]](list)
    for segment in reading.example.segments:
        for heading, prose in lines_of(segment):
            if token := TABLE_TOKEN.match(prose):
                found[int(token[1])] = above[segment.place][: -_HEADINGS - 1 : -1]
            elif heading and not prose:
                above[segment.place].append(heading)
    return found


def _figures(candidate: Candidate) -> Iterator[_Figure]:
    for period, value in candidate.item.printed.items() if candidate.item.unit == "money" else ():
        if period and abs(value.amount) >= _LEAST_STEPS * value.step:
            yield period.end, abs(value.amount)


def _part_of_table(
    rows: Sequence[Candidate], named: Sequence[Terms], headings: Sequence[str], parts: PartTerms
) -> Terms:
    """The one part whose concepts it repeats; or the one that the nearest heading of a part names."""
    owners = {part for row, part in zip(rows, named, strict=True) if part and row.names.own & TERMS}
    if owners:
        return owners.pop() if len(owners) == 1 else frozenset()
    for heading in headings:
        if "consolidated" in heading.lower():
            break
        terms = terms_of(heading)
        if (part := parts.among(terms)) and 2 * len(part) >= len(terms):
            return part
    return frozenset()
