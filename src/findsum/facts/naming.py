"""The name by which a row can stand in a sentence, away from its table. A row with no safe name gets none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from findsum.facts.statements import Row
from findsum.facts.sums import step_of
from findsum.language.labels import NON_GAAP, REVENUE, by_sign, in_sentence, key_words, tidy

_NOUN = re.compile(
    r"(?i)\b(?:revenues?|sales|expenses?|costs?|income|loss(?:es)?|earnings|profit|margin|tax(?:es)?|fees"
    r"|charges?|gains?|depreciation"
    r"|amortization|impairments?|compensation|salaries|wages|provision|premiums?|commissions|royalties"
    r"|ebitdar?|rent(?:als)?|write-?\w+"
    r"|cash|debt|borrowings|capital|expenditures|liquidity|dividends|benefits|losses|credit|investments"
    r"|securities|obligations)\b"
)
_HEADLINE = re.compile(
    r"(?i)(?:(?:total|net|segment|adjusted|operating|external) )*(?:revenues?|sales|gross (?:profit|margin)|ebitda?"
    r"|(?:operating|segment) \(?(?:income|profit|earnings|loss)\)?(?: \(?(?:loss|income|profit)\)?)?"
    r"|income (?:\(loss\) )?from operations)$"
)
_STANDS_ALONE = re.compile(
    r"(?i)effective (?:income )?tax rate$|(?:gross|operating|net interest|gross profit) margin(?: %"
    r"| percentage)?$|total (?:long-term )?debt$"
    r"|(?:net |total )?working capital(?: \(?defici\w+\)?)?$|free cash flow$|(?:adjusted )?ebitda$"
    r"|capital expenditures$|total liquidity$|net interest income$"
)
_NO_NAME = re.compile(
    r"(?i)\b(?:total|other|corporate|eliminations?|intersegment|unallocated|consolidated|reconcil\w+"
    r"|adjustments?|level|change|increase"
    r"|decrease|variance|percent\w*|average|pro forma|previously|gaap|adjusted|results?|data|statements?"
    r"|information|summary|selected"
    r"|segments|operations|operating|description|items?|current|basic|diluted|numerator|net|less|add"
    r"|predecessor|period|rate|value)\b|[%$\d]"
)
_ACTIVITY = re.compile(r"(?i)\b(operating|investing|financing) activities")
_NET_CASH = re.compile(
    r"(?i)(?:total |net )*cash\b.*\b(operating|investing|financing)(?: activities)?(?! activities)"
    r"|(?:net )?cash\b.*\b(operations)$|(operating|investing|financing) activities$"
)
_SUBTOTAL = re.compile(r"(?i)(?:sub)?total|net cash")
_LONGEST = 13


@dataclass(frozen=True, slots=True)
class Name:
    """`plus` and `minus` name the size of a positive and a negative figure. `within` names its whole."""

    plus: str
    minus: str | None
    within: str = ""
    segment: bool = False
    part: bool = False  # It is a part of a line, and says so in `plus`.
    activity: str = ""  # In the cash flow statement: operating, investing or financing.


def statement_names(rows: Sequence[Row], kind: str) -> list[Name | None]:
    if kind == "cash_flow":
        return _cash_flow_names(rows)
    return [None if row.scope else _income_name(row) if kind == "income" else _balance_name(row) for row in rows]


def other_name(row: Row, whole: str | None, consolidated: bool) -> Name | None:
    """`whole` names the statement line that the table adds up to, if it does."""
    label, group = tidy(row.label), tidy(row.groups[-1]) if row.groups else ""
    title = "" if re.search(r"(?i)information|reporting|geograph|\bnote\b", row.table.title) else row.table.title
    in_segments = "segment" in f"{title} {' '.join(row.groups)}".lower()
    if row.current.unit == "money" and _HEADLINE.match(label):
        owners = [text for text in (row.scope, *map(tidy, reversed(row.groups))) if text and not _NOUN.search(text)]
        owners = owners or (
            [row.table.title] if not consolidated and re.search(r"(?i)\w segment$", row.table.title) else []
        )
        if len(owners) == 1 and _is_proper(owners[0]):
            return _of_part(owners[0], re.sub(r"(?i)^(?:total|segment) (?=\w+ |rev|sales)", "", label), in_segments)
    if row.scope:
        return None
    if row.current.unit == "money" and _is_proper(label) and len(row.groups) <= 2:
        if _HEADLINE.match(group) and len(row.groups) == 1:
            return _of_part(label, group, in_segments)
        if whole and REVENUE.match(whole) and not (group and _is_proper(group)):
            return _of_part(label, whole, in_segments)
    if (
        whole
        and row.current.unit == "money"
        and not re.match(r"(?i)(?:all )?other|(?:sub)?total|net\b|$", label)
        and not (group and _is_proper(group))
    ):
        name = _plain(label, within=re.sub(r"^total ", "", whole))
        if name and _is_proper(label) and label.istitle() and " " in label:
            return replace(name, plus=name.plus.replace(label.lower(), label))
        return name
    if not consolidated or (group and _is_proper(group)):
        return None
    if _STANDS_ALONE.match(label):
        return _plain(re.sub(r" %$| percentage$", "", label))
    if row.current.unit == "money" and (net := _NET_CASH.match(label)):
        return _net_cash(net, label)
    in_mda = row.table.place in ("roo", "liquidity") or (row.table.place.startswith("mda") and NON_GAAP.search(label))
    if (
        in_mda
        and row.current.unit == "money"
        and _NOUN.search(label)
        and len(label.split()) > 1
        and not _ACTIVITY.search(group)
    ):
        return None if re.match(r"(?i)(?:total )?other|change|(?:in|de)crease|effect|impact", label) else _plain(label)
    return None


def _plain(label: str, within: str = "", activity: str = "") -> Name | None:
    label = label.replace("( ", " (")
    plus, minus = by_sign(in_sentence(re.sub(r"\((?=[A-Z][a-z])(.)", lambda match: f"({match[1].lower()}", label)))
    if (
        not re.search(r"[a-z]{3}|[A-Z]{3}", plus)
        or len(plus.split()) > _LONGEST
        or re.search(r"[()%$:]|\d(?<!\b20\d\d)\b", plus)
    ):
        return None
    if within and (not _NOUN.search(plus) or (re.match(r"costs? of", within) and re.search(r"sales|revenue", plus))):
        # "Deposits decreased" would mislead, where the row is the interest paid on them.
        return Name(f"{within} for {plus}", None, part=True)
    return Name(plus, minus, within, activity=activity)


def _is_proper(text: str) -> bool:
    """Whether it could name a segment, a region or a product."""
    text = re.sub(r"(?i) segment$", "", text)
    return 0 < len(text.split()) <= 5 and not (_NO_NAME.search(text) or _NOUN.search(text) or "(" in text)


def _of_part(owner: str, metric: str, in_segments: bool) -> Name | None:
    name = _plain(re.sub(r"(?i)^(?:total|consolidated) ", "", metric))
    owner = owner.title() if owner.isupper() and len(owner) > 5 else owner
    owner = re.sub(r"(?i) segment$", "", owner) + " segment" * (in_segments or owner.lower().endswith(" segment"))
    owned = (
        text and f"{owner} {text}".replace("segment segment", "segment")
        for text in ((name.plus, name.minus) if name else ())
    )
    return name and Name(next(owned) or "", next(owned), segment=True)


def _income_name(row: Row) -> Name | None:
    label = re.sub(r"(?i) and (?:total )?comprehensive \S+| for the (?:year|period)$", "", tidy(row.label))
    group = tidy(row.groups[-1]) if row.groups else ""
    everything = " ".join((*row.groups, row.label)).lower()
    if row.current.unit == "per_share":
        if (
            "dividend" in everything
            or "diluted" not in everything
            or re.search(r"continu|class [b-z]|comprehensive|cumulative", everything)
        ):
            return None
        loss = "loss" in everything and not re.search(r"income|earnings", everything)
        return Name(
            "diluted net loss per share" if loss else "diluted earnings per share", "diluted net loss per share"
        )
    if row.current.unit != "money" or re.search(
        r"comprehensive|translation|per share|non-?controlling|minority|attributable to >"
        r"|attributable to$|unrealized.*net of tax",
        " > ".join((*row.groups, label)).lower(),
    ):
        return None
    if label.lower() in ("", "total"):
        return _plain(f"total {in_sentence(group)}") if _NOUN.search(group) else None
    costs = re.match(r"(?i)(?:direct )?costs? of (?:net )?(?:revenues?|sales|goods|products)", group)
    if costs and not re.search(r"(?i)cost|gross|total", label):
        return _plain(label, within=in_sentence(group))
    if (_NOUN.search(label) and not re.match(r"(?i)sales (?:and|&) marketing$", label)) or re.match(
        r"(?i)total ", label
    ):
        return _plain(label)
    if re.match(r"(?i)(?:all )?other\b", label) and not REVENUE.match(group) and len(label) < 12:
        return None
    if REVENUE.match(group):
        return _plain(f"{in_sentence(re.sub(r',? net$', '', label))} {in_sentence(group).split()[-1]}")
    if re.search(r"(?i)administrative|research|selling|marketing", label) or (
        re.search(r"(?i)expenses|costs", group) and "income" not in group.lower()
    ):
        return _plain(f"{in_sentence(re.sub(r',? net$', '', label))} expenses")
    return _plain(label, within=in_sentence(group)) if _NOUN.search(group) and "(" not in group else None


def _balance_name(row: Row) -> Name | None:
    label = tidy(row.label)
    if row.current.unit != "money" or re.search(
        r"(?i)^other|^total$|\bstock\b|shares|paid-in|comprehensive|liabilities,? (?:and|&)|^less", f"{label}"
    ):
        return None
    group = " ".join(row.groups).lower()
    if re.search(r"property|equipment|inventor", group) and not re.search(r"(?i)total|property|inventor", label):
        return None
    if label.lower() in (
        "investments",
        "marketable securities",
        "debt",
        "deferred revenue",
        "restricted cash",
        "operating lease liabilities",
        "notes payable",
        "borrowings",
    ):
        # A balance sheet often has two rows of such a name.
        current = re.search(r"(?<!non-)(?<!non)current (?:assets|liabilities)", group)
        classified = any(re.search(r"(?i)current assets >", cell.row_name) for cell in row.table.cells)
        label = f"{'current' if current else 'non-current' * classified} {in_sentence(label)}"
    return _plain(label.strip())


def _cash_flow_names(rows: Sequence[Row]) -> list[Name | None]:
    """A row belongs to the activity whose net figure comes next."""
    names: list[Name | None] = []
    activity = ""
    for row in reversed(rows):
        label, groups = tidy(row.label), " ".join(row.groups).lower()
        if not label and (heading := _ACTIVITY.search(groups)) and heading[1] != activity:
            label = f"net cash from {heading[0]}"  # An activity's total is often printed with no label.
        label = re.sub(r"(?i)^net (operating|investing|financing) cash$", r"net cash from \1 activities", label)
        net = _NET_CASH.match(label)
        if row.scope or row.current.unit != "money" or "discontinued" in f"{label.lower()} {groups}":
            names.append(None)
        elif net and not re.search(r"(?i)\bpaid\b|lease|before", label):
            activity = (net[1] or net[3] or "operating").lower()
            names.append(_net_cash(net, label))
        elif not activity:
            paid = re.search(r"(?i)paid", f"{groups} {label}") and (
                what := re.search(r"(?i)interest|income taxes", label)
            )
            names.append(
                Name(f"cash paid for {what[0].lower()}", None)
                if paid and what
                else _plain(label)
                if re.match(r"(?i)net \(?(?:in|de)crease", label)
                else None
            )
        else:
            names.append(_component(label, groups, activity))
    return _without_strays(rows, names[::-1])


def _without_strays(rows: Sequence[Row], names: list[Name | None]) -> list[Name | None]:
    """Where one activity's total was not recognized, its rows must not pass for the next one's."""
    checked, start = list(names), 0
    for end, total in enumerate(names):
        if not (total and (activity := _ACTIVITY.search(total.plus)) and total.plus.startswith("net cash")):
            continue
        terms = [row.current.value or 0 for row in rows[start:end] if row.label and not _SUBTOTAL.match(row.label)]
        adds_up = abs(sum(terms) - (rows[end].current.value or 0)) <= 3 * step_of(rows[end].current)
        for at in range(start, end) if not adds_up and activity[1] != "operating" else ():
            checked[at] = names[at] if activity[1] in " ".join(rows[at].groups).lower() else None
        start = end + 1
    return checked


def _component(label: str, groups: str, activity: str) -> Name | None:
    if re.match(r"(?i)(?:all )?other\b|total|net cash|$", label):
        return None
    working_capital = re.search(
        r"(?i)receivable|inventor|payable|accrued|prepaid|deferred revenue|contract (?:assets|liab)|unearned", label
    )
    if (
        activity == "operating"
        and (re.search(r"changes? in|(?:in|de)crease", groups) or working_capital)
        and not re.search(r"(?i)provision|allowance|write|amortiz|loss|gain", label)
    ):
        item = re.sub(r"(?i)^(?:net )?(?:\(?(?:(?:in|de)creases?|changes?)\)?[ /]*)+in ", "", label)
        name = _plain(item)
        return name and Name(f"changes in {name.plus}", f"changes in {name.plus}", activity=activity)
    name = _plain(label, activity=activity)
    if name and activity == "operating" and not key_words(label) & {"income"}:
        return Name(name.plus, name.plus, activity=activity)
    if name and activity == "operating" and not re.match(r"(?i)(?:consolidated )?net ", label) and "(" not in label:
        return Name(name.plus, name.plus, activity=activity)  # A gain is taken out and a loss added back.
    return name and Name(name.plus, name.minus or name.plus, activity=activity)


def _net_cash(match: re.Match[str], label: str) -> Name:
    activity = (match[1] or match[3] or "operating").lower()
    tail = f"{activity} activities" + " of continuing operations" * ("continuing" in label.lower())
    return Name(f"net cash provided by {tail}", f"net cash used in {tail}")
