"""A filing's tables, each with its rows, its caption and the kind of statement that it looks like."""

import re
from dataclasses import dataclass

from findsum.facts.captions import Caption, captions_of
from findsum.facts.concepts import STATEMENTS, title_pattern
from findsum.facts.rows import Row, rows_of
from findsum.periods.calendar import Calendar
from findsum.records import Example, Table

# Selector files store positions in this list.
KINDS = ("other", "income", "balance", "cash_flow", "equity")

_BOTTOM_LINE = re.compile(r"\bnet \(?(?:income|loss|earnings|profit|increase \(decrease\) in net assets)")
_TOP_LINE = re.compile(
    r"revenue|sales|operating (?:expenses|costs)|interest (?:and \w+ )?income|administrative|total expenses"
    r"|professional fees|premiums|formation"
)
_ACTIVITY = re.compile(
    r"(?m)(operating|investing|financing)(?: activit| cash|(?<=from investing)$|(?<=from financing)$"
    r"|(?<=in financing)$|(?<=in investing)$)"
)
# A pointer to the notes, or a line of a table of contents.
_NO_TITLE = re.compile(r"(?i)\W*(?:see|the accompanying|refer)\b|\d{1,3} [a-z]|.*[a-z] (?:f-\d\d?|\d{2,3})$")
_BALANCE_TOTAL = re.compile(r"(?m)total assets$|total liabilities,? (?:and|&|redeemable)")


@dataclass(frozen=True, slots=True, eq=False)
class ReadTable:
    table: Table
    kind: str
    caption: Caption
    rows: list[Row]

    def is_titled(self, name: str) -> bool:
        return _is_titled(self.table, self.caption, name)


def read_tables(example: Example, calendar: Calendar | None = None) -> list[ReadTable]:
    calendar, captions = calendar or Calendar.of(example), captions_of(example.segments)
    found = []
    for table in example.tables:
        caption = captions.get(table.id, Caption())
        found.append(ReadTable(table, _kind(table, caption), caption, rows_of(table, calendar, caption.text)))
    return found


def _is_titled(table: Table, caption: Caption, name: str) -> bool:
    """Whether a line above it, which is no sentence, fits one of the `titles` of `phrases.toml`."""
    lines = [line for line in caption.titles if not _NO_TITLE.match(line)]
    if name in STATEMENTS:  # An index of the statements may stand above the first one's own title.
        lines = [line for line in lines if any(title_pattern(one).search(line) for one in STATEMENTS)][-1:] or lines
    return any(map(title_pattern(name).search, lines or [table.title] * (not caption.lead_in)))


def _kind(table: Table, caption: Caption) -> str:
    text = "\n".join(dict.fromkeys(cell.row_name for cell in table.cells)).lower()
    activities, filed = len(set(_ACTIVITY.findall(text))), table.place == "statements"
    if activities >= 2 or (activities and (filed or _is_titled(table, caption, "cash_flow"))):
        return "cash_flow"
    has_totals = _BALANCE_TOTAL.search(text) or _has_balance_subtotals(text)
    if has_totals or (filed and "cash" in text and _is_titled(table, caption, "balance")):
        return "balance"
    if filed and len(re.findall(r"(?m)^balances?\b", text)) >= 2 and not _is_titled(table, caption, "income"):
        return "equity"
    return "income" if _is_income(text, filed, _is_titled(table, caption, "income")) else "other"


def _has_balance_subtotals(text: str) -> bool:
    """A balance sheet may leave both its grand totals without a label."""
    has_equity = "retained earnings" in text or "accumulated deficit" in text
    return has_equity and "total current assets" in text and "total current liabilities" in text


def _is_income(text: str, filed: bool, titled: bool) -> bool:
    if filed and titled and _BOTTOM_LINE.search(text):
        return True
    adjusted = re.search(r"ebitda|non-gaap|pro forma", text) and not filed
    return bool((titled or _BOTTOM_LINE.search(text)) and _TOP_LINE.search(text) and not adjusted)
