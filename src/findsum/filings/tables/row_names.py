"""Nest a table's rows under their group labels."""

import re
from dataclasses import dataclass

from findsum.filings.tables.amounts import Entry
from findsum.periods.dates import date_in

_FOOTNOTE = re.compile(r"(?:,? ?(?:\((?:\d{1,2}|[a-zA-Z])(?:, ?\w{1,2})*\)|\[\w{1,2}\]|[*†‡]))+(?=:?$)")
_TOTAL = re.compile(r"(?i)(?:sub-?)?totals?\b|(?:net )?cash (?:flows? )?\(?(?:provided|used|from|generated)|$")
_STATEMENT_LINE = re.compile(
    r"(?i)gross (?:profit|margin)|operating \(?(?:income|loss|profit|earnings)|net \(?(?:income|loss|earnings)\b"
    r"|\(?(?:income|loss|earnings)\b.* (?:from operations|before)|(?:provision|benefit) (?:for|from) income"
)
_STATEMENT_PART = re.compile(
    r"(?i)(?:other |operating |net |non-?operating )*(?:(?:revenues?|sales|costs?|expenses?)\b(?: and \w+"
    r"| of \w+)?$|\(?income \(|\(expense)"
)
_RESULT = re.compile(r"(?i)effective (?:income )?tax rate|adjusted |non-gaap |(?:adjusted )?ebitda")
_NET_RESULT = re.compile(r"(?i)net \(?(?:income|loss|earnings)")
_PER_SHARE = re.compile(r"(?i)\bper (?:\w+ ){0,2}(?:share|unit)")
_RECONCILING = re.compile(r"(?i)resulting|effect of|adjustments|^(?:add|less|plus|deduct)\b")
_NEVER_A_GROUP = re.compile(
    r"(?i)commitments?,? (?:and|&) contingen|contingencies(?: and commitments)? \((?:see )?note"
    r"|see (?:accompanying )?notes|the accompanying"
)
_FILLER = frozenset({"total", "net", "of", "and", "the", "in", "by", "from", "cash", "flows", "used", "provided"})
_STEP = 2.5


def plain_label(text: str) -> str:
    if text.rstrip(":")[-1:] in ")]*†‡":
        text = _FOOTNOTE.sub("", text) or text
    return text.rstrip(":-–— ").replace(" > ", " >")


@dataclass(slots=True)
class _Group:
    label: str
    indent: float
    emphasis: int
    child_indent: float | None = None
    has_rows: bool = False


class Groups:
    """The labels that are open at the current row."""

    def __init__(self) -> None:
        self._open: list[_Group] = []

    def clear(self) -> None:
        self._open.clear()

    def open(self, entry: Entry, text: str, another_follows: bool) -> bool:
        """Take a row that has only a label. False where it heads nothing."""
        if _NEVER_A_GROUP.match(text):
            return False
        look = entry.first.look
        dated = date_in(text) is not None and len(text) < 60 and not re.search(r"(?i)\bdue\b|notes|plan|program", text)
        emphasis = (
            20 * dated + 10 * look.centered + 2 * look.bold + 2 * text.isupper() + (look.underline or look.italic)
        )
        new = _Group(plain_label(text), _indent(entry), emphasis)
        while self._open and self._open[-1].has_rows and not _outranks(self._open[-1], new, another_follows):
            self._open.pop()
        self._open = [*self._open[-5:], new]
        return True

    def name(self, entry: Entry | None, label: str, first: Entry) -> tuple[str, ...]:
        """The groups of a row with figures, of which `first` is the leftmost."""
        is_total = _TOTAL.match(label) is not None
        while is_total and self._open and _is_beyond(self._open[-1], label):
            self._open.pop()
        closes = self._totalled(label) if is_total else None
        if self._open and first.amount and first.amount.decimals >= 2 and self._totals_per_share(entry, label):
            closes = len(self._open) - 1
        if closes is not None:
            del self._open[closes + 1 :]
        while closes is None and entry and self._open and _leaves(self._open[-1], _indent(entry), label):
            self._open.pop()
        names = tuple([group.label for group in self._open])
        if names:
            self._take_row(entry, is_total, closes is not None)
        return names

    def _totals_per_share(self, entry: Entry | None, label: str) -> bool:
        """Whether a row in cents that seems to leave a group of amounts per share is their outdented total."""
        group = self._open[-1]
        is_net = _NET_RESULT.match(label) is not None and _PER_SHARE.search(group.label) is not None
        return is_net and entry is not None and not _PER_SHARE.search(label) and _leaves(group, _indent(entry), label)

    def _take_row(self, entry: Entry | None, is_total: bool, totals_group: bool) -> None:
        """Count a row under the open groups. A total closes the innermost."""
        for group in self._open:
            group.has_rows = True
        inner = self._open[-1]
        if inner.child_indent is None and entry:
            inner.child_indent = _indent(entry)
        flat = inner.child_indent is None or inner.child_indent < inner.indent + _STEP
        if inner.emphasis < 10 and (totals_group or (is_total and flat and not inner.emphasis)):
            self._open.pop()

    def _totalled(self, label: str) -> int | None:
        words = _words(label)
        if not words:
            return len(self._open) - 1 if self._open and label.lower() != "subtotal" else None
        for index in reversed(range(len(self._open))):
            theirs = _words(self._open[index].label)
            if theirs and (words == theirs or (words < theirs and index == len(self._open) - 1)):
                return index
        return None


def _indent(entry: Entry) -> float:
    return entry.first.look.indent + 10 * min(entry.start, 6)


def _words(label: str) -> set[str]:
    return {word.rstrip("s") for word in re.findall(r"[a-z]+", label.lower()) if word not in _FILLER}


def _outranks(group: _Group, new: _Group, another_follows: bool) -> bool:
    if group.emphasis >= 10 or new.emphasis >= 10:
        return group.emphasis // 10 > new.emphasis // 10
    if abs(group.indent - new.indent) >= _STEP:
        return group.indent < new.indent
    if group.emphasis != new.emphasis:
        return group.emphasis > new.emphasis
    if (
        re.match(r"(?i)adjustments|changes? in|\(?(?:in|de)crease", new.label)
        and "operating activities" in group.label.lower()
    ):
        return True
    return group.child_indent is None and not another_follows


def _is_beyond(group: _Group, label: str) -> bool:
    """A statement's grand total belongs to none of its parts, however it is indented."""
    if group.emphasis >= 20:
        return False
    if re.search(r"(?i)operating activities", label):
        return re.match(r"(?i)adjustments|changes? in|\(?(?:in|de)crease|non-?cash", group.label) is not None
    grand = re.match(r"(?i)total (?:assets$|liabilities(?:$|,| and (?:stock|share|equity|member|partner)))", label)
    return grand is not None and not _words(label) <= _words(group.label) <= _words(label) | {
        "stockholder",
        "shareholder",
        "equity",
        "deficit",
    }


def _leaves(group: _Group, indent: float, label: str) -> bool:
    if not group.has_rows or group.emphasis >= 10:
        return False
    if (
        _STATEMENT_LINE.match(label)
        and _STATEMENT_PART.match(group.label)
        and not re.search(r"(?i)other|discontinued|affiliat|interest", label)
    ):
        return True
    if _RESULT.match(label) and _RECONCILING.search(group.label):
        return True
    if group.child_indent is not None and group.child_indent >= group.indent + _STEP:
        return indent < group.indent + _STEP
    return indent <= group.indent - _STEP and (group.child_indent is None or indent <= group.child_indent - _STEP)
