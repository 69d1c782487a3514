"""One mistake put into a true sentence. Not by the checker's reading of it, so as not to share its blind spots."""

import math
import re

from findsum.checking.numbers import Number
from findsum.language.labels import tidy
from findsum.language.quantities import quantities
from findsum.records import GROUP_SEPARATOR

OPPOSITES = {"increased": "decreased", "increase": "decrease", "increases": "decreases", "rose": "fell"}
OPPOSITES |= {"grew": "declined", "higher": "lower", "up": "down", "widened": "narrowed", "growth": "decline"}
OPPOSITES |= {word: opposite for opposite, word in OPPOSITES.items()}
OPPOSITES |= {"net income": "net loss", "net loss": "net income", "provided by": "used in", "used in": "provided by"}
# Each set names one item. A mutation takes the first name of another set.
ITEMS = (
    ("cost of sales", "cost of revenues?", "cost of goods sold"),
    ("revenue", "revenues", "net sales"),
    ("gross profit",),
    ("operating income", "income from operations", "operating loss", "loss from operations"),
    ("net income", "net loss", "net earnings"),
    ("operating expenses",),
    ("research and development",),
    ("general and administrative", "selling, general,? and administrative"),
    ("interest expense",),
    ("income tax expense", "provision for income taxes"),
    ("depreciation and amortization",),
    ("capital expenditures",),
    ("cash and cash equivalents",),
    ("working capital",),
    ("accounts receivable",),
    ("inventories", "inventory"),
)
ACTIVITIES = (("operating activities",), ("investing activities",), ("financing activities",))
SCALES = {"thousand": ["million"], "million": ["billion", "thousand"], "billion": ["million"]}


def digit(text, number: Number, start, end, random):
    at = random.choice([at for at in range(number.start, number.end) if text[at].isdigit()] or [None])
    if at is None:
        return None
    leading = not re.search(r"\d", text[number.start : at])
    return at, at + 1, random.choice([one for one in "0123456789"[leading:] if one != text[at]])


def scale(text, number, start, end, random):
    found = re.compile("|".join(SCALES)).search(text, number.start, number.end)
    return found and (*found.span(), random.choice(SCALES[found[0]]))


def year(text, number, start, end, random):
    """The year that follows the number before any other does, or else the one that opens the sentence."""
    found = re.compile(r"[^$%;]{0,60}?\b(20\d\d)\b").match(text, number.end, end)
    found = found or re.compile(r"(?:In|For|During|As of|At) [^$%;]{0,50}?\b(20\d\d)\b").match(
        text, start, number.start
    )
    return found and (*found.span(1), str(int(found[1]) + random.choice((-2, -1, 1))))


def direction(text, number, start, end, random):
    """The last such word in the few that lead to the number, or one right after it."""
    # "Up to $5" and "used in 2019" are no directions.
    words = rf"\b(?!up to |(?:used in|provided by) (?:\d|fiscal|the))(?:{'|'.join(OPPOSITES)})\b"
    found = re.compile(rf" ({words})").match(text, number.end, end) or _last_before(words, text, number, start, 50)
    return found and (*found.span(1), OPPOSITES[found[1].lower()])


def item(text, number, start, end, random):
    for family in (ACTIVITIES, ITEMS):
        names = "|".join(name for names in family for name in names)
        found = re.compile(rf"(?i) (?:\w+ )?(?:in|of|for) ({names})\b").match(text, number.end, end)
        if found := found or _last_before(rf"\b(?:{names})\b", text, number, start, 90):
            others = [names[0] for names in family if not any(re.fullmatch(name, found[1], re.I) for name in names)]
            name = random.choice(others)
            return *found.span(1), name.capitalize() if found[1][0].isupper() else name
    return None


def _last_before(words, text, number, start, reach):
    found = list(re.compile(f"(?i)({words})").finditer(text, max(start, number.start - reach), number.start))
    return found[-1] if found and not re.search(r"[$%;]", text[found[-1].end() : number.start]) else None


MUTATIONS = {"digit": digit, "scale": scale, "year": year, "direction": direction, "line item": item}


def quarter(text, number, start, end, random):
    """A quarter or a half year, for the year that follows the number."""
    found = re.compile(r"[^$%;]{0,12}?\b(?:in|for) ((?:fiscal )?20\d\d)\b").match(text, number.end, end)
    if not found or re.search(r"(?i)quarter|months|\bq\d|half", text[start:end]):
        return None
    return *found.span(1), f"{random.choice(('the fourth quarter of', 'Q4', 'Q2', 'the first half of'))} {found[1]}"


def other_value(text, number, value, right):
    """The number's digits, changed from `right` to `value` in the same format. None if that would not suit."""
    found = re.compile(r"\d[\d,]*(?:\.\d+)?").search(text, number.start, number.end)
    printed = float(found[0].replace(",", "")) if found else 0
    if not (printed and right and value):
        return None
    decimals, factor = len(found[0].partition(".")[2]), 10 ** round(math.log10(abs(right) / printed))
    size = abs(value) / factor
    is_apart = abs(size - printed) > 1.5 * 10**-decimals
    return (*found.span(), f"{size:,.{decimals}f}") if is_apart and 0.05 < size / printed < 20 else None


def swap(text, number, start, end, random):
    """Another number of the text nearby, of the same kind, as when a line is copied from the wrong row."""
    own, near = quantities(number.text)[:1], quantities(text[max(0, number.start - 300) : number.end + 300])
    others = [one for one in near if own and (one.kind, one.power) == (own[0].kind, own[0].power)]
    return others and other_value(text, number, random.choice(others).value, own[0].value)


def part(names):
    """A mutation that gives a number to another part of the company, or to a part where it was the whole's."""

    def mutation(text, number, start, end, random):
        if not names:
            return None
        if found := _last_before("|".join(map(re.escape, names)), text, number, start, 90):
            others = [name for name in names if not set(name.lower().split()) & set(found[1].lower().split())]
            return *found.span(1), random.choice([*others, "Consolidated"])
        found = _last_before(r"\b(?:(?:total |net )?(?:revenues?|sales)|operating income)\b", text, number, start, 40)
        return found and (*found.span(1), f"{random.choice(names)} {found[1].lower().removeprefix('total ')}")

    return mutation


def near_item(tables):
    """A mutation that puts the name of a row nearby in place of the number's own row's."""
    cells = {table.id: table.cells for table in tables}

    def mutation(text, number, start, end, random):
        source = number.sources[0] if number.sources else None
        if not source or source.table is None:
            return None
        labels = {one.row: tidy(one.row_name.rpartition(GROUP_SEPARATOR)[2]) for one in cells[source.table]}
        own = labels[source.row]
        others = [name for row, name in labels.items() if abs(row - source.row) <= 4 and name[4:] and name != own]
        found = own[4:] and others and _last_before(re.escape(own), text, number, start, 90)
        return found and (*found.span(1), random.choice(others).lower())

    return mutation


def neighbour(example, same):
    """A mutation that gives a number another value of the filing.

    It is from the same `row`, `column`, `sentence` or `page`; or from a row with the same `label`; or it is the row's
    `change`.
    """
    tables, segments = {table.id: table for table in example.tables}, {one.id: one.text for one in example.segments}

    def mutation(text, number, start, end, random):
        source = number.sources[0] if len(number.sources) == 1 else None
        if source and source.sentence and same in ("sentence", "page"):
            at = max(0, segments[source.segment].find(source.sentence[:60]) - 600)
            around = source.sentence if same == "sentence" else segments[source.segment][at : at + 1500]
            own, theirs = quantities(number.text)[:1], quantities(around)
            others = [one for one in theirs if own and one.kind == own[0].kind != "number"]
            return others and other_value(text, number, random.choice(others).value, own[0].value)
        if not source or source.table is None or same in ("sentence", "page"):
            return None
        cells = tables[source.table].cells
        own = next(one for one in cells if (one.row, one.column) == (source.row, source.column))
        if same == "label":
            cells = [one for table in example.tables for one in table.cells if one.date == own.date]
            others = [one for one in cells if one.row_name.lower() == own.row_name.lower()]
        else:
            axis = "column" if same == "column" else "row"
            others = [one for one in cells if getattr(one, axis) == getattr(own, axis) and abs(one.row - own.row) <= 4]
        values = [one.value for one in others if one.unit == own.unit and one.value and one.value != own.value]
        return values and other_value(text, number, random.choice(values) - own.value * (same == "change"), own.value)

    return mutation
