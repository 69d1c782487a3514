"""The server's replies as text for a model: short, in pages, and with a source for each figure."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from findsum.checking.numbers import Number, Source, complaint, faults
from findsum.dataset.document import document_of
from findsum.dataset.example import make_example
from findsum.errors import FindsumError
from findsum.facts.series import Entry, Series
from findsum.records import GROUP_SEPARATOR, MDA_PLACES, TABLE_TOKEN, Filing, Segment, Table, is_quarterly
from findsum.report.statements import label_of, rows_in

PAGE_CHARACTERS = 16_000  # About 5,000 tokens.

_AROUND = 60  # Characters on each side of a number.


def page_of(title: str, lines: Iterable[str], page: int) -> str:
    """Return one page of the lines, counted from 1, under the title. Its last line says whether more follow."""
    pages: list[list[str]] = [[]]
    size = 0
    for line in lines:
        for piece in textwrap.wrap(line, PAGE_CHARACTERS // 4) if len(line) > PAGE_CHARACTERS else [line]:
            if (size := size + len(piece) + 1) > PAGE_CHARACTERS + 1:
                pages.append([])
                size = len(piece) + 1
            pages[-1].append(piece)
    if not 1 <= page <= len(pages):
        raise FindsumError(f"there is no page {page}; the last is {len(pages)}")
    more = f" Ask for page {page + 1} to go on." if page < len(pages) else ""
    footer = [f"\nPage {page} of {len(pages)}.{more}"] if len(pages) > 1 else []
    return "\n".join([f"{title}\n", *pages[page - 1], *footer])


def fact_lines(companies: Sequence[Series]) -> Iterator[str]:
    """Yield a line for each item, with its value in each period, newest first."""
    by_item = defaultdict(list)
    for entry in (entry for series in companies for entry in series.entries):
        by_item[entry.key].append(entry)
    for first in rows_in(companies):
        unit = " ".join(filter(None, (first.item.currency, None if first.item.unit == "money" else first.item.unit)))
        entries = sorted(by_item[first.key], key=lambda entry: entry.period.end, reverse=True)
        yield f"{label_of(first)} ({unit.replace('_', ' ') or 'currency unknown'}): {'; '.join(map(_fact, entries))}"


def _fact(entry: Entry) -> str:
    period, amount = entry.period, f"{entry.value.amount:,.4f}".rstrip("0").removesuffix(".")
    when = f"for {period.length} months to {period.end}" if period.start else f"at {period.end}"
    places = ", ".join(dict.fromkeys(_table_name(table, cell.page) for table, cell in entry.value.cells))
    return f"{amount} {when} [{f'worked out as {entry.derivation}, from ' if entry.derivation else ''}{places}]"


def fault_lines(text: str, numbers: Sequence[Number]) -> Iterator[str]:
    for number in faults(numbers):
        around = " ".join(text[max(0, number.start - _AROUND) : number.end + _AROUND].split())
        write = f" Write {number.correction}." if number.correction else ""
        places = ", ".join(dict.fromkeys(_place(source) for source in number.sources))
        status = "WRONG" if number.wrong else "UNCONFIRMED"
        yield f'{status}: {number.text}, in "{around}": {complaint(number)}.{write}{f" [{places}]" if places else ""}'


def source_lines(numbers: Sequence[Number], filing: Filing) -> Iterator[str]:
    """Yield the supported numbers by their source: a table's row, or a segment of text."""
    rows = {(table.id, cell.row): cell.row_name for table in filing.tables for cell in table.cells}

    def named(source: Source) -> str:
        name = rows.get((source.table, source.row), "") if source.table is not None and source.row is not None else ""
        return f'{_place(source)}, "{name.rpartition(GROUP_SEPARATOR)[2]}"' if name else _place(source)

    by_source = defaultdict(list)
    for number in (number for number in numbers if number.supported):
        worked_out = " (worked out)" if number.status == "derived" else ""
        by_source["; ".join(dict.fromkeys(map(named, number.sources)))].append(number.text + worked_out)
    if by_source:
        yield from ("", "Sources:")
    for source, texts in by_source.items():
        yield f"[{source}] {'; '.join(dict.fromkeys(texts))}"


def section_lines(filing: Filing, name: str) -> list[str]:
    """Return a part of the report with its tables, and with the names by which other replies cite its pieces."""
    places = list(dict.fromkeys(segment.place for segment in filing.segments))
    wanted = name.lower().replace(" ", "")
    prefixes = MDA_PLACES if wanted in ("mda", "md&a", "item2" if is_quarterly(filing.form) else "item7") else ()
    own = [
        segment
        for segment in filing.segments
        if wanted in (segment.place.lower(), segment.id.lower()) or segment.place.startswith(prefixes)
    ]
    if not own:
        whole = ["mda"] if any(place.startswith(MDA_PLACES) for place in places) else []
        raise FindsumError(f"this filing has no section {name!r}; it has {', '.join([*whole, *places])}")
    ids = {int(found) for segment in own for found in TABLE_TOKEN.findall(segment.text)}
    return _lines(filing, map(_labelled, own), (table for table in filing.tables if table.id in ids))


def table_lines(filing: Filing, number: int) -> list[str]:
    if not (tables := [table for table in filing.tables if table.id == number]):
        raise FindsumError(f"this filing has no table {number}")
    return [f"[table {number}, in {tables[0].place}]", *_lines(filing, (), tables)]


def _labelled(segment: Segment) -> Segment:
    text = TABLE_TOKEN.sub(r"[table \1]\n\g<0>", segment.text)
    return Segment(segment.id, f"[{_place(Source(segment=segment.id, page=segment.page_at(0)))}]\n{text}")


def _lines(filing: Filing, segments: Iterable[Segment], tables: Iterable[Table]) -> list[str]:
    part = replace(make_example(filing, "roo", None), segments=tuple(segments), tables=tuple(tables))
    return document_of(part).split("\n")


def _place(source: Source) -> str:
    if source.table is not None:
        return _table_name(source.table, source.page)
    return f"{source.segment}{_page(source.page)}"


def _table_name(table: int, page: int | None) -> str:
    return f"table {table}{_page(page)}"


def _page(page: int | None) -> str:
    return f", PDF page {page}" if page else ""
