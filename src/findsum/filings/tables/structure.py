"""Which rows of a table are headers, and the row and column that each entry belongs to."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from findsum.filings.tables.amounts import CURRENCY_HEADER, Entry
from findsum.filings.tables.layout import Sheet, figures
from findsum.filings.tables.row_names import Groups, plain_label
from findsum.filings.tables.scales import scale_in, without_scale
from findsum.periods.dates import YEAR, date_in, is_period

_NO_FIGURE = re.compile(r"(?i)n\.?/?[am]\.?%?|\*+ ?%?|none|nmf?|not meaningful|[-–—]+|\(\w\)")
_UNFINISHED = re.compile(r"(?i)(?:\b(?:and|of|to|for|from|in|on|by|before|the|with|per|net of|or)|[,;]|\w-)$")
_UNAUDITED = re.compile(r"(?i)\(unaudited\)")


class Header(NamedTuple):
    """A column's name, and every header above it as printed, statements of scale included."""

    name: str = ""
    printed: tuple[str, ...] = ()


@dataclass(slots=True)
class Slot:
    entry: Entry
    groups: tuple[str, ...]
    label: str
    header: Header
    row: int
    column: int
    band: int  # Counts the table's sets of headers: a second set starts what is really a second table.


@dataclass(slots=True)
class Structure:
    slots: list[Slot] = field(default_factory=list)
    headers: list[Header] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # What the labels' column says beside the headers.


def read_structure(sheet: Sheet, previous: Structure | None) -> Structure:
    """Return the table's headers, and each entry in its row and column.

    `previous` is the table just above, whose headers hold where a page break cut one table in two.
    """
    return _RowReader(sheet.rows, previous).read()


class _RowReader:
    """Reads a table from the top. Headers wait until a row of the body comes under them."""

    def __init__(self, rows: list[list[Entry]], previous: Structure | None) -> None:
        amounts = [figures(row) for row in rows]
        self._rows, self._is_data = rows, list(map(_has_figures, rows, amounts))
        edge = min([entry.left for found in compress(amounts, self._is_data) for entry in found], default=1)
        self._columns = _Columns(rows, self._is_data, edge)
        self._table = Structure(headers=[Header()] * len(self._columns.spans))
        if previous and len(previous.headers) == len(self._columns.spans):
            self._table.headers = previous.headers
        # Some tables put a column of figures before the labels.
        self._labels_follow = 4 * sum(
            len(row) > 1 and bool(row[0].amount) and not row[0].is_year and _is_words(row[1])
            for row in compress(rows, self._is_data)
        ) > 3 * sum(self._is_data)
        self._groups = Groups()
        self._above: list[list[Entry]] = []
        self._pending: list[list[Entry]] = []
        self._stub: list[str] = []
        self._number = self._band = 0

    def read(self) -> Structure:
        carried = ""
        for index, row in enumerate(self._rows):
            label_entry, rest = self._columns.split(row)
            label, carried = f"{carried} {label_entry.text if label_entry else ''}".strip(), ""
            if not self._is_data[index] and _is_header(label, rest, self._number > 0, bool(self._pending)):
                self._pending.append(rest)
                self._stub += [label] if label else []
            elif rest or not label_entry:
                self._take_headers()
                self._add_row(index, label_entry, plain_label(label), rest)
            elif self._is_stub(index, label):
                self._stub.append(label)
            elif (following := self._after(index)) and _wraps(label, following[0]):
                carried = label
            else:
                self._take_headers()
                self._add_label(label_entry, label, following)
        for cells in self._pending:
            for entry in cells:
                self._add(entry, " ".join(self._stub), Header(), self._columns.index(entry) + 1)
            self._number += 1
        return self._table

    def _after(self, index: int) -> list[Entry]:
        return self._rows[index + 1] if index + 1 < len(self._rows) else []

    def _is_stub(self, index: int, label: str) -> bool:
        """Return whether a label that is alone in its row belongs with the headers."""
        if not self._number and (
            _is_remark(label)
            or any(_heads(later, self._columns) for later in _until_data(self._rows, self._is_data, index))
        ):
            return True
        # The first date stood beside the headers; this one takes its place.
        return _is_date(label) and any(map(_is_date, self._table.remarks))

    def _take_headers(self) -> None:
        table, pending, stub = self._table, self._pending, self._stub
        if not (pending or stub):
            return
        if any(len(cells) > 1 for cells in pending) or any(map(date_in, stub)):
            self._groups.clear()
        self._above = _merged(self._above, [cells for cells in pending if cells])
        table.remarks += stub
        if self._above or stub:
            table.headers = self._columns.headers(self._above, stub if stub or not self._number else table.remarks[:1])
        self._band += bool(self._number)
        self._pending, self._stub = [], []

    def _add_label(self, entry: Entry, label: str, following: list[Entry]) -> None:
        if not (following and self._groups.open(entry, label, not self._columns.split(following)[1])):
            self._add(entry, plain_label(label), Header(), 0)
            self._number += 1

    def _add_row(self, index: int, label_entry: Entry | None, label: str, rest: list[Entry]) -> None:
        table, columns, is_data = self._table, self._columns, self._is_data
        words = next(filter(_is_words, rest), None)
        if words and self._labels_follow:
            if label_entry and label_entry.amount:
                self._add(label_entry, plain_label(words.text), Header(" ".join(table.remarks[:1])), 0)
            label, label_entry = plain_label(words.text), None
        elif words is rest[0] and not label and table.slots:
            label = table.slots[-1].label
        names = self._groups.name(label_entry, label, rest[0])
        if (
            words
            and label_entry
            and not is_data[index]
            and _heads_figures(self._rows, is_data, index, columns.index(words), columns)
        ):
            self._groups.open(label_entry, label, another_follows=False)
        column = -1
        for entry in rest:
            column = own if (own := columns.index(entry)) > column else column + 1
            header = table.headers[column] if column < len(table.headers) else Header()
            table.slots.append(Slot(entry, names, label, header, self._number, column + 1, self._band))
        self._number += 1

    def _add(self, entry: Entry, label: str, header: Header, column: int) -> None:
        self._table.slots.append(Slot(entry, (), label, header, self._number, column, self._band))


def _is_date(text: str) -> bool:
    return is_period(text) and date_in(text) is not None


class _Columns:
    """The table's real columns: a printed one covers several of the grid's, for its `$`, digits and `)`."""

    def __init__(self, rows: list[list[Entry]], is_data: list[bool], edge: int) -> None:
        data = list(compress(rows, is_data))
        starts = [row[0].start for row in data if row[0].start < edge]
        self._labels_end = min(edge, max(starts, default=-1) + 1)
        entries = [entry for row in data for entry in self.split(row)[1]]
        counts = Counter([(entry.start, entry.end) for entry in entries])
        taken: set[int] = set()
        self.spans: list[tuple[int, int]] = []
        for start, end in sorted(counts, key=lambda span: (span[1] - span[0], -counts[span])):
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                self.spans.append((start, end))
        self.spans = sorted(self.spans) or [(edge, edge + 1)]
        self._starts = [start for start, _ in self.spans]
        self._reach = list(self.spans)
        for entry in entries:
            if entry.amount and (entry.left < entry.start or entry.right > entry.end):
                index = self.index(entry)
                self._reach[index] = (min(self._reach[index][0], entry.left), max(self._reach[index][1], entry.right))

    def split(self, row: list[Entry]) -> tuple[Entry | None, list[Entry]]:
        return (row[0], row[1:]) if row[0].start < self._labels_end else (None, row)

    def index(self, entry: Entry) -> int:
        return bisect_right(self._starts, entry.end - 1, 1) - 1

    def headers(self, rows: list[list[Entry]], stub: list[str]) -> list[Header]:
        printed: list[list[str]] = [[] for _ in self.spans]
        for row in rows[-12:]:
            for entry, covered in zip(row, self._covered(row), strict=True):
                for index in covered:
                    printed[index].append(entry.text)
        period = " ".join(text for text in map(_name_part, stub) if is_period(text))
        headers = []
        currency = next(filter(CURRENCY_HEADER.fullmatch, printed[0]), None)  # The table's, which names no column.
        for texts in printed:
            named = [text for text in texts if text != currency]
            split_bracket = any(text.count("(") != text.count(")") for text in named)
            name = without_scale(" ".join(named if split_bracket else filter(None, map(_name_part, named))))
            # Without a year on either side, "Period" or "Fiscal Year" heads the labels' own column.
            if period and bool(YEAR.search(period)) != bool(YEAR.search(name)):
                name = f"{period} {name}".strip()
            headers.append(Header(name, (*stub, *texts)))
        return headers

    def _covered(self, row: list[Entry]) -> list[list[int]]:
        everything = list(range(len(self.spans)))
        if len(row) == len(self.spans):
            return [[index] for index in everything]
        covered = [[i for i, (a, b) in enumerate(self.spans) if a < entry.end and entry.start < b] for entry in row]
        if len(row) == 1 and len(covered[0]) < 2:
            text = row[0].text
            if (is_period(text) and not YEAR.search(text) and len(self.spans) < 4) or (
                not _name_part(text) and not covered[0]
            ):
                return [everything]
        return self._with_nearest(row, covered)

    def _with_nearest(self, row: list[Entry], covered: list[list[int]]) -> list[list[int]]:
        """Give a header that stands over no column's digits the free column whose signs it touches."""
        used = {index for indexes in covered for index in indexes}
        for entry, indexes in zip(row, covered, strict=True):
            if not indexes:
                near = (
                    i for i, (a, b) in enumerate(self._reach) if a <= entry.end and entry.start <= b and i not in used
                )
                indexes += list(near)[:1]
        return covered


@lru_cache(maxsize=4096)
def _name_part(text: str) -> str:
    return plain_label(without_scale(_UNAUDITED.sub("", text)).strip()) if not text.isdigit() else text


def _has_figures(row: list[Entry], found: list[Entry]) -> bool:
    if not found:
        return False
    years = sum([entry.is_year for entry in row[1:]]) + (row[0].is_year and row[0].start > 0)
    return years < 2 or any(entry.amount and (entry.amount.currency or len(entry.amount.digits) > 2) for entry in found)


def _is_header(label: str, rest: list[Entry], started: bool, continued: bool) -> bool:
    if not rest or all(_NO_FIGURE.fullmatch(entry.text) for entry in rest):
        return False
    if not started or continued:
        return True
    if not label:
        return any(entry.first.look.bold or entry.first.look.centered or _is_remark(entry.text) for entry in rest)
    dated = all(date_in(entry.text) for entry in rest[:2]) and not re.search(r"(?i)date|matur|expir|due|notes", label)
    return (
        _is_remark(label) or (dated and len(rest) > 1) or all(e.first.look.bold and e.first.look.centered for e in rest)
    )


@lru_cache(maxsize=4096)
def _is_remark(label: str) -> bool:
    return (scale_in(label) is not None and len(without_scale(label)) < 4) or (
        is_period(label) and not YEAR.search(label)
    )


def _until_data(rows: list[list[Entry]], is_data: list[bool], index: int) -> list[list[Entry]]:
    later = []
    for row, data in zip(rows[index + 1 : index + 8], is_data[index + 1 : index + 8], strict=True):
        if data:
            break
        later.append(row)
    return later


def _heads(row: list[Entry], columns: _Columns) -> bool:
    return len(columns.split(row)[1]) > 1


def _is_words(entry: Entry) -> bool:
    return not entry.amount and len(entry.text) > 8 and " " in entry.text and not is_period(entry.text)


def _heads_figures(rows: list[list[Entry]], is_data: list[bool], index: int, column: int, columns: _Columns) -> bool:
    """A row of words heads the next where that leaves the words' column empty, as a borrower heads its loans."""
    below = rows[index + 1] if is_data[index + 1 : index + 2] == [True] else []
    return bool(below) and all(columns.index(entry) != column for entry in columns.split(below)[1])


def _wraps(label: str, following: Entry) -> bool:
    if label.endswith(":") or following.amount or len(label) > 600:
        return False
    return bool(
        _UNFINISHED.search(label)
        or re.match(r"\(?[a-z]+\b(?!\))", following.text)
        or label.count("(") > label.count(")")
    )


def _merged(old: list[list[Entry]], new: list[list[Entry]]) -> list[list[Entry]]:
    """New headers replace the old. A lone banner, such as another year, replaces only the banner of its kind."""

    def kind(row: list[Entry]) -> str:
        return "scale" if not _name_part(row[0].text) else "date" if YEAR.search(row[0].text) else "other"

    kinds = {kind(row) for row in new}
    if any(len(row) > 1 for row in new):
        return [row for row in old if kind(row) == "scale" and "scale" not in kinds] + new
    return new + [row for row in old if len(row) > 1 or kind(row) not in kinds]
