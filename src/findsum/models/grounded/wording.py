"""Figures as sentences, with the right direction, sign, unit and period."""

import datetime
import re
from collections.abc import Mapping, Sequence

from findsum.dataset.example import Example
from findsum.models.summary import Number, Source, Text, join
from findsum.selection.figures import Figure
from findsum.selection.lines import Line

Told = Mapping[str, Figure]  # The figures of one line that a note gives, by kind.

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_SCALES = {0: "", 6: " million", 9: " billion"}
_FORMULAS = {
    "current": "{0}",
    "prior": "{0}",
    "change": "|{0}| - |{1}|",
    "growth": "100 * (|{0}| - |{1}|) / |{1}|",
    "share": "100 * |{0}| / {1}",
    "prior_share": "100 * |{0}| / {1}",
}
_SHORTFALL = re.compile(
    r"(?:\w+ )*?(?:net|operating|gross) loss(?: attributable.*| per share)?$|loss (?:from operations|before)|working capital deficit"
)
_TAKES_THE = re.compile(
    r"effective|(?:provision|benefit) (?:for|from)|net (?:in|de)crease|changes? in|working capital deficit|accumulated deficit|current portion"
)


def cite(figure: Figure) -> Text:
    """The figure's size in words, with its cells and formula. The sentence around it carries the sign."""
    digits = f"{figure.number:,f}"
    if figure.line.unit == "percent" and figure.kind == "change":
        text = f"{digits} percentage point{'s' * (digits != '1')}"
    else:
        text = f"{digits}%" if figure.is_rate else f"{_currency(figure)}{digits}{_SCALES[figure.form.power]}"
    letters = iter("abcd")
    terms = [" - ".join(next(letters) for _ in value.cells) for value in figure.values]
    sources = tuple(Source(table, cell.row, cell.column) for value in figure.values for table, cell in value.cells)
    formula = _FORMULAS[figure.kind].format(*terms) if len(sources) > 1 else None
    return Text(text, (Number(text, 0, len(text), "derived" if formula else "found", sources, formula),))


def _currency(figure: Figure) -> str:
    """A table prints its currency on a few rows only."""
    signs = (
        sign
        for cell in figure.line.rows[0].table.cells[:60]
        for sign in re.findall(r"(?:C|CA|A|HK|NT|S|R)?\$|[€£¥]|RMB", cell.text.replace("US", ""))
    )
    return next(signs, "$")


class Periods:
    """How to name this year and last year, after the company's own habit in its MD&A."""

    def __init__(self, example: Example) -> None:
        self.example = example
        mda = " ".join(
            segment.text for segment in example.segments if segment.place.startswith(("mda", "roo", "liquidity"))
        )
        short = len(re.findall(r"\b(?:[Ii]n|[Dd]uring|[Ff]or|[Ff]iscal) (?:year )?(?:19|20)\d\d\b", mda))
        self.always_in_full = mda.count("ear ended") + mda.count("ears ended") > short / 2
        self.before_prior = ", compared to " if mda.count("compared to") > 3 * mda.count(" from $") else " from "
        self._fiscal = "fiscal year" if mda.count("iscal year 20") > mda.count("iscal 20") else "fiscal"

    def of(self, line: Line, back: int, in_full: bool) -> str:
        """This year, or with `back` 1 the year before: "in 2023", "for the year ended June 30, 2023", "as of June 30, 2023"."""
        date = self._date(line, back)
        year = (self.example.fiscal_year or 0) - back
        if line.at_a_date:
            return f"as of {date}" if date else f"at the end of {self._year(year)}"
        return f"for the year ended {date}" if in_full and date else f"in {self._year(year)}"

    def _year(self, year: int) -> str:
        return str(year) if (self.example.period_end or "").endswith("-12-31") else f"{self._fiscal} {year}"

    def _date(self, line: Line, back: int) -> str | None:
        value, end = line.prior if back else line.current, self.example.period_end or ""
        date = value.date if value and value.date and len(value.date) > 4 else None
        if not date and (not back or end.endswith("-12-31")) and len(end) > 4:
            date = f"{int(end[:4]) - back}{end[4:]}"
        try:
            day = datetime.date.fromisoformat(date or "")
        except ValueError:
            return None
        return f"{_MONTHS[day.month - 1]} {day.day}, {day.year}"


def line_sentences(line: Line, told: Told, periods: Periods, in_full: bool) -> Text:
    now, then = line.names or ("", "")
    subject, be = _subject(line, now), _be(now)
    this_year, last_year = (periods.of(line, back, in_full) for back in (0, 1))
    moves = [cite(told[kind]) for kind in ("change", "growth") if kind in told]
    by = " " + join(", or ", moves) + "," * (len(moves) > 1) if moves else Text()
    if "current" not in told:
        sentence = f"{subject} {_verb(line, now)}" + by + f" {this_year} compared to {_bare(last_year)}."
        return sentence + _share_sentence(line, told, periods)
    level = cite(told["current"])
    if not line.current.amount and "prior" in told:
        opening = f"Within {line.name.within}, there" if line.name.within else "There"
        return f"{opening} {be} no {now} {this_year}, compared to " + cite(told["prior"]) + f" {last_year}."
    if not line.prior:
        sentence = f"{subject} {be} " + level + f" {this_year}"
    elif not line.prior.amount:
        sentence = f"{subject} {be} " + level + f" {this_year}, compared to none {last_year}"
    elif now != then:
        sentence = (
            f"{subject} {be} " + level + f" {this_year}, compared to {then} of " + cite(told["prior"]) + f" {last_year}"
        )
    elif abs(line.current.amount) == abs(line.prior.amount):
        sentence = f"{subject} {be} unchanged at " + level + f" {this_year}"
    elif moves or "prior" not in told:
        sentence = f"{subject} {_verb(line, now)}" + by + " to " + level + f" {this_year}"
        if "prior" in told:
            sentence += periods.before_prior + cite(told["prior"]) + f" {last_year}"
        elif moves:
            sentence += f" compared to {_bare(last_year)}"
    else:
        sentence = f"{subject} {be} " + level + f" {this_year}, compared to " + cite(told["prior"]) + f" {last_year}"
    return sentence + "." + _share_sentence(line, told, periods)


def components_sentence(total: Line, parts: Sequence[Figure], periods: Periods) -> Text:
    """What went into one year's net cash flow of an activity. `parts` are all of that year."""
    back = int(parts[0].kind == "prior")
    value = total.prior if back and total.prior else total.current
    along = [part for part in parts if (part.amount > 0) == (value.amount > 0)]
    against = [part for part in parts if part not in along]
    name = (total.names or ("", ""))[back].removeprefix("net ")
    opening = f"{_capitalized(name)} {periods.of(total, back, in_full=False)}"
    if not along:
        return f"{opening} was reduced by " + _listed(against) + "."
    return (
        f"{opening} included " + _listed(along) + (", partially offset by " + _listed(against) if against else "") + "."
    )


def _listed(parts: Sequence[Figure]) -> Text:
    ordered = sorted(parts, key=lambda part: -abs(part.amount))
    items = [f"{part.line.name.plus if part.amount > 0 else part.line.name.minus} of " + cite(part) for part in ordered]
    return join(", ", items[:-1]) + " and " * (len(items) > 1) + items[-1]


def _share_sentence(line: Line, told: Told, periods: Periods) -> Text:
    if "share" not in told:
        return Text()
    name = (line.names or ("",))[0]
    sentence = (
        f" As a percentage of revenue, {name} {_be(name)} " + cite(told["share"]) + f" {periods.of(line, 0, False)}"
    )
    if "prior_share" in told:
        sentence += ", compared to " + cite(told["prior_share"]) + f" {periods.of(line, 1, False)}"
    return sentence + "."


def _subject(line: Line, name: str) -> str:
    article = "the " * bool(_TAKES_THE.match(name))
    note = ", a non-GAAP measure," if line.non_gaap and "gaap" not in name.lower() else ""
    within = f"within {line.name.within}, " if line.name.within else ""
    return _capitalized(f"{within}{article}{name}{note}")


def _verb(line: Line, name: str) -> str:
    grew = abs(line.current.amount) > abs(line.prior.amount if line.prior else 0)
    if _SHORTFALL.match(name):
        return "widened" if grew else "narrowed"
    return "increased" if grew else "decreased"


def _be(name: str) -> str:
    head = re.split(r",? (?:of|for|provided|used|from|on|in|before|attributable|per|to|under|net$)\b|, net", name)[0]
    return "were" if re.search(r"[^su]s$", head) and not name.endswith("per share") else "was"


def _bare(period: str) -> str:
    return re.sub(r"^(?:in|for|as of|at) ", "", period)


def _capitalized(text: str) -> str:
    return text if re.match(r"[a-z]+[A-Z]", text) else text[:1].upper() + text[1:]
