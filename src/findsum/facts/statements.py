"""Which tables are the financial statements, and each table's rows as this year beside last year."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from findsum.language.dates import MONTH
from findsum.records import GROUP_SEPARATOR, Cell, Example, Table

KINDS = ("other", "income", "balance", "cash_flow", "equity")

_INCOME_TITLE = re.compile(
    r"(?i)statements? of (?:consolidated )?(?:\(?loss|income|operations|earnings)|(?:income|earnings) statements?"
)
_PARENT_ONLY = re.compile(r"(?i)\bparent(?: company)?[ -]only|\(parent(?: company)?\)|information of registrant")
_BOTTOM_LINE = re.compile(r"\bnet \(?(?:income|loss|earnings|profit|increase \(decrease\) in net assets)")
_TOP_LINE = re.compile(
    r"revenue|sales|operating (?:expenses|costs)|interest (?:and \w+ )?income|administrative"
    r"|total expenses|professional fees"
)
_PART_OF_A_YEAR = re.compile(
    r"(?i)\b(?:three|six|nine|3|6|9)[ -]months|quarter|\bq[1-4]\b|\b(?:13|thirteen) weeks|inception|cumulative"
)
_DATE_WORDS = re.compile(
    rf"(?i)\b(?:{MONTH}|for|the|as|of|at|and|or|fiscal|fy\d*|calendar|years?|months|weeks?|periods?"
    rf"|end(?:ed|ing)?|twelve|fifty|two|three"
    r"|\d+(?:st|nd|rd|th)?|amounts?|total|consolidated|actual|(?:un)?audited|restated|revised|successor"
    r"|reported|dollars|balance)\b|[^\w&/. -]|(?<![a-z])[-/.]|[-/](?![a-z])"
)


@dataclass(frozen=True, slots=True)
class Row:
    """`scope` is what its columns say besides their dates: a segment, say, or "Level 2"."""

    table: Table
    groups: tuple[str, ...]
    label: str
    scope: str
    current: Cell
    prior: Cell | None


def table_kind(table: Table) -> str:
    names = list(dict.fromkeys(cell.row_name.lower() for cell in table.cells))
    text = "\n".join(names)
    activities = len(set(re.findall(r"(operating|investing|financing) activities", text)))
    if activities >= 2 or (activities and table.place == "statements"):
        return "cash_flow"
    titled_balance = table.place == "statements" and "balance sheet" in table.title.lower() and "cash" in text
    if titled_balance or re.search(r"total assets$|total liabilities,? (?:and|&|redeemable)", text, re.M):
        return "balance"
    if len(re.findall(r"^balances?\b", text, re.M)) >= 2 and table.place == "statements":
        return "equity"
    titled = _INCOME_TITLE.search(table.title) is not None
    if (
        (titled or _BOTTOM_LINE.search(text))
        and _TOP_LINE.search(text)
        and not re.search(r"ebitda|non-gaap|pro forma", text)
    ):
        return "income"
    return "other"


def primary_statements(example: Example, kinds: dict[int, str]) -> set[int]:
    """The first of each kind among the statements, with its continuation; else the fullest one elsewhere."""
    primary: set[int] = set()
    for kind in KINDS[1:4]:
        tables = [table for table in example.tables if kinds[table.id] == kind and next(rows_of(table, example), None)]
        tables = [table for table in tables if not _PARENT_ONLY.search(table.title)]
        filed = [table for table in tables if table.place == "statements"]
        if filed:
            primary.add(filed[0].id)
            names = {cell.row_name for cell in filed[0].cells}
            for table in filed[1:2]:
                if (
                    table.id == filed[0].id + 1
                    and sum(cell.row_name in names for cell in table.cells) < len(table.cells) / 4
                ):
                    primary.add(table.id)
        elif whole := [table for table in tables if any(cell.unit == "money" for cell in table.cells)]:
            primary.add(
                max(whole, key=lambda table: len({cell.row_name for cell in table.cells if cell.unit == "money"})).id
            )
    return primary


def years_back(table: Table, example: Example) -> dict[str | None, int]:
    """How many years before the report's own each of a table's dates lies. A bare year may name either end of it."""
    dates = {cell.date for cell in table.cells if cell.date}
    if example.fiscal_year is None:
        return {}
    end = example.period_end or str(example.fiscal_year)
    years = {int(date) for date in dates if len(date) == 4}
    named = (
        int(end[:4])
        if int(end[:4]) in years and int(end[:4]) - example.fiscal_year == 1 and end[5:] > "01-10"
        else example.fiscal_year
    )
    if named not in years and end[5:7] in ("01", "02") and not any(year > named for year in years):
        named = int(end[:4]) - 1
    back: dict[str | None, int] = {}
    for date in dates:
        if len(date) == 4 or len(end) == 4:
            back[date] = named - int(date[:4])
        elif (days := _days_between(date, end)) is not None and abs(days - 365.25 * round(days / 365.25)) < 12:
            back[date] = round(days / 365.25)
    return back


def rows_of(table: Table, example: Example) -> Iterator[Row]:
    back = years_back(table, example)
    found: dict[tuple[int, str, str], list[tuple[int, Cell]]] = defaultdict(list)
    for cell in table.cells:
        age = back.get(cell.date)
        if age in (0, 1) and cell.value is not None and cell.unit and (scope := scope_of(cell.column_name)) is not None:
            found[cell.row, scope, cell.unit].append((age or 0, cell))
    # Where each year has its own block of rows, a row finds its twin by name.
    blocks: dict[tuple[object, ...], list[Cell]] = defaultdict(list)
    for (_, scope, unit), cells in found.items():
        if [age for age, _ in cells] == [1]:
            blocks[_undated(cells[0][1].row_name), scope, unit].append(cells[0][1])
    for (_, scope, unit), cells in found.items():
        current, prior = ([cell for age, cell in cells if age == wanted] for wanted in (0, 1))
        if len({cell.value for cell in current}) != 1:
            continue
        names = _undated(current[0].row_name)
        prior = prior or blocks.get((names, scope, unit), [])
        only = prior[0] if len({cell.value for cell in prior}) == 1 else None
        yield Row(table, names[:-1], names[-1], scope, current[0], only)


@lru_cache(maxsize=4096)
def scope_of(column_name: str) -> str | None:
    """None for a column that covers less or more than the year."""
    return (
        None
        if _PART_OF_A_YEAR.search(column_name)
        else " ".join(word for word in _DATE_WORDS.sub(" ", column_name).split() if word.strip(".-"))
    )


@lru_cache(maxsize=8192)
def _undated(row_name: str) -> tuple[str, ...]:
    *groups, label = row_name.split(GROUP_SEPARATOR)
    return (*(group for group in groups if scope_of(group) != ""), label)


def _days_between(first: str, second: str) -> int | None:
    try:
        return (datetime.date.fromisoformat(second) - datetime.date.fromisoformat(first)).days
    except ValueError:
        return None
