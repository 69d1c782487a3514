"""The name by which a statement's row can stand in a sentence. A row with no safe name gets none."""

import re
from collections.abc import Sequence

from findsum.facts.concepts import CONCEPTS, Concept, label_pattern
from findsum.facts.items import Name
from findsum.facts.primary import PrimaryStatement
from findsum.facts.rows import Row
from findsum.facts.values import step_of
from findsum.language.labels import by_sign, in_sentence, tidy
from findsum.language.terms import key_words

NOUN = re.compile(
    r"(?i)\b(?:revenues?|sales|expenses?|costs?|income|loss(?:es)?|earnings|profit|margin|tax(?:es)?|fees"
    r"|charges?|gains?|depreciation"
    r"|amortization|impairments?|compensation|salaries|wages|provision|premiums?|commissions|royalties"
    r"|ebitdar?|rent(?:als)?|write-?\w+"
    r"|cash|debt|borrowings|capital|expenditures|liquidity|dividends|benefits|losses|credit|investments"
    r"|securities|obligations)\b"
)
ACTIVITY = re.compile(r"(?i)\b(operating|investing|financing) activities")
_NET_CASH = re.compile(
    r"(?i)(?:total |net )*cash\b.*\b(operating|investing|financing)(?: activities)?(?! activities)"
    r"|(?:net )?cash\b.*\b(operations)$|(operating|investing|financing) activities$"
)
_SUBTOTAL = re.compile(r"(?i)(?:sub)?total|net cash")
_LONGEST = 13


def statement_names(statement: PrimaryStatement) -> dict[Row, Name | None]:
    rows = statement.rows
    if statement.kind == "cash_flow":
        names = dict(zip(rows, _cash_flow_names(statement), strict=True))
    else:
        names = {row: _income_name(row) if statement.kind == "income" else _balance_name(row) for row in rows}
    for index, row in enumerate(rows) if statement.kind == "income" else ():
        if (name := names[row]) and name.plus == name.minus and _is_a_credit(rows, index):
            names[row] = None
    for concept, row in statement.concepts.items():
        plain = (
            statement.kind == "income"
            and concept.unit == "money"
            and concept.sign == "size"
            and statement.signs[concept] > 0
        )
        if concept.names or ((concept.essential or plain) and not names[row]):
            names[row] = _oriented(concept_name(concept, row.label), statement.signs[concept])
    return names


def concept_name(concept: Concept, label: str = "") -> Name:
    """The name of its value with XBRL's sign."""
    plus, minus = concept.names or by_sign(in_sentence(concept.label))
    tail = " of continuing operations" * (concept.statement == "cash_flow" and "continuing" in label.lower())
    return Name(plus + tail, minus and minus + tail)


def _oriented(name: Name, sign: int) -> Name:
    return name if sign > 0 else Name(name.minus or name.plus, name.plus)


def _is_a_credit(statement: Sequence[Row], index: int) -> bool:
    """A negative cost among positive ones is a recovery, which its label does not name."""
    row, above = statement[index], statement[:index]
    if (row.first.value or 0) >= 0 or re.search(
        r"(?i)income|gain|interest|net loss|operati\w+ loss|loss (?:from|before)|other|tax", row.label
    ):
        return False
    costs = [other.first.value or 0 for other in above if re.search(r"(?i)cost|expenses|administrative", other.label)]
    closed = any(re.search(r"(?i)from operations|operating \(?(?:income|loss|profit)", other.label) for other in above)
    return not closed and bool(costs) and costs[0] > 0


def plain_name(label: str, within: str = "", activity: str = "") -> Name | None:
    label = label.replace("( ", " (")
    plus, minus = by_sign(in_sentence(re.sub(r"\((?=[A-Z][a-z])(.)", lambda match: f"({match[1].lower()}", label)))
    if (
        not re.search(r"[a-z]{3}|[A-Z]{3}", plus)
        or len(plus.split()) > _LONGEST
        or re.search(r"[()%$:]|\d(?<!\b20\d\d)\b", plus)
    ):
        return None
    if within and (not NOUN.search(plus) or (re.match(r"costs? of", within) and re.search(r"sales|revenue", plus))):
        # "Deposits decreased" would mislead, where the row is the interest paid on them.
        return Name(f"{within} for {plus}", None, part=True)
    return Name(plus, minus, within, activity=activity)


def _income_name(row: Row) -> Name | None:
    label = re.sub(r"(?i) and (?:total )?comprehensive \S+| for the (?:year|period)$", "", tidy(row.label))
    group = tidy(row.groups[-1]) if row.groups else ""
    if row.unit != "money" or re.search(
        r"comprehensive|translation|per share|non-?controlling|minority|attributable to >"
        r"|attributable to$|unrealized.*net of tax",
        " > ".join((*row.groups, label)).lower(),
    ):
        return None
    return _income_line(label, group)


def _income_line(label: str, group: str) -> Name | None:
    if label.lower() in ("", "total"):
        return plain_name(f"total {in_sentence(group)}") if NOUN.search(group) else None
    interest = re.match(r"(?i)interest (?:and \w+ )?(?:income|expense)s?$", group)
    if interest and not re.search(r"(?i)interest|income|expense|dividend|total|provision", label):
        name = plain_name(label)
        return name and Name(f"{in_sentence(group)} on {name.plus}", None, part=True)
    costs = re.match(r"(?i)(?:direct )?costs? of (?:net )?(?:revenues?|sales|goods|products)", group)
    if costs and not re.search(r"(?i)cost|gross|total", label):
        return plain_name(label, within=in_sentence(group))
    if (NOUN.search(label) and not re.match(r"(?i)sales (?:and|&) marketing$", label)) or re.match(
        r"(?i)total ", label
    ):
        return plain_name(label)
    if re.match(r"(?i)(?:all )?other\b", label) and not label_pattern("revenue").match(group) and len(label) < 12:
        return None
    if label_pattern("revenue").match(group):
        return plain_name(f"{in_sentence(re.sub(r',? net$', '', label))} {group.lower().split()[-1]}")
    if re.search(r"(?i)administrative|research|selling|marketing", label) or (
        re.search(r"(?i)expenses|costs", group) and "income" not in group.lower()
    ):
        return plain_name(f"{in_sentence(re.sub(r',? net$', '', label))} expenses")
    return plain_name(label, within=in_sentence(group)) if NOUN.search(group) and "(" not in group else None


def _balance_name(row: Row) -> Name | None:
    label = tidy(row.label)
    if row.unit != "money" or re.search(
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
    return plain_name(label.strip())


def _cash_flow_names(statement: PrimaryStatement) -> list[Name | None]:
    """A row belongs to the activity whose net figure comes next."""
    totals = {row: one.id.partition("_")[0] for one, row in statement.concepts.items() if one.id.endswith("_cash_flow")}
    names: list[Name | None] = []
    activity = ""
    for row in reversed(statement.rows):
        label, groups = tidy(row.label), " ".join(row.groups).lower()
        own = totals.get(row) or activity_of(label)
        if row.unit != "money" or ("discontinued" in f"{label.lower()} {groups}" and row not in totals):
            names.append(None)
        elif own:
            activity = own
            names.append(concept_name(CONCEPTS[f"{own}_cash_flow"], label))
        else:
            names.append(_component(label, groups, activity) if activity else _closing_name(label, groups))
    return _without_strays(statement.rows, names[::-1])


def activity_of(label: str) -> str | None:
    """The activity whose net cash flow a label names."""
    net = _NET_CASH.match(label)
    if not net or re.search(r"(?i)\bpaid\b|lease|before", label):
        return None
    return (net[1] or net[3] or "operating").lower()


def _closing_name(label: str, groups: str) -> Name | None:
    """For a row under the three activities."""
    if re.search(r"(?i)paid", f"{groups} {label}") and (what := re.search(r"(?i)interest|income taxes", label)):
        return Name(f"cash paid for {what[0].lower()}", None)
    return plain_name(label) if re.match(r"(?i)net \(?(?:in|de)crease", label) else None


def _without_strays(rows: Sequence[Row], names: list[Name | None]) -> list[Name | None]:
    """Where one activity's total was not recognized, its rows must not pass for the next one's."""
    checked, start = list(names), 0
    for end, total in enumerate(names):
        if not (total and (activity := ACTIVITY.search(total.plus)) and total.plus.startswith("net cash")):
            continue
        terms = [row.first.value or 0 for row in rows[start:end] if row.label and not _SUBTOTAL.match(row.label)]
        adds_up = abs(sum(terms) - (rows[end].first.value or 0)) <= 3 * step_of(rows[end].first)
        for at in range(start, end) if not adds_up and activity[1] != "operating" else ():
            checked[at] = names[at] if activity[1] in " ".join(rows[at].groups).lower() else None
        start = end + 1
    return checked


def _component(label: str, groups: str, activity: str) -> Name | None:
    if re.match(r"(?i)(?:all )?other\b|total|net cash (?:flows? )?\(?(?:provided|used|from)|$", label):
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
        name = plain_name(item)
        return name and Name(f"changes in {name.plus}", f"changes in {name.plus}", activity=activity)
    name = plain_name(label, activity=activity)
    if name and activity == "operating" and not key_words(label) & {"income"}:
        return Name(name.plus, name.plus, activity=activity)
    if name and activity == "operating" and not re.match(r"(?i)(?:consolidated )?net ", label) and "(" not in label:
        return Name(name.plus, name.plus, activity=activity)  # A gain is taken out and a loss added back.
    return name and Name(name.plus, name.minus or name.plus, activity=activity)
