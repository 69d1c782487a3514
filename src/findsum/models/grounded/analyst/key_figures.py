"""The table of key figures, in one unit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from findsum.facts.derivations import comparisons
from findsum.facts.formatting import SCALE_NAMES, Form, as_printed, in_form
from findsum.facts.items import LineItem
from findsum.facts.values import Value
from findsum.language.currencies import sign_of
from findsum.language.labels import tidy
from findsum.language.rules import Rules
from findsum.models.grounded.analyst.drivers import drivers
from findsum.models.grounded.analyst.sources import Sources
from findsum.models.grounded.wording import capitalized, sourced
from findsum.models.summary import Block, Text, table_block
from findsum.periods.calendar import Period

RULES = Rules(__file__)
Line = tuple[str, LineItem]  # With its label.

_EARNINGS = (
    "operating_income",
    "operating_margin",
    "discontinued_operations",
    "net_income_including_noncontrolling",
    "net_income",
    "eps_basic",
    "eps_diluted",
)
_FLOWS = ("operating_cash_flow", "capex", "total_capital_spending")
_OTHER_FLOWS = ("investing_cash_flow", "acquisitions", "financing_cash_flow", "share_repurchases", "dividends_paid")
_ROWS = {
    "roo": {
        "other": ("revenue", "rental_income", "gross_margin", *_EARNINGS),
        "reit": ("revenue", "rental_income", *_EARNINGS, "ffo"),
        "insurer": (
            "revenue",
            "premiums_earned",
            "net_investment_income",
            "combined_ratio",
            "medical_care_ratio",
            "loss_ratio",
            *_EARNINGS,
        ),
        "bank": (
            "revenue",
            "net_interest_income",
            "net_interest_margin",
            "provision_for_credit_losses",
            "noninterest_income",
            "noninterest_expense",
            *_EARNINGS,
        ),
    },
    "liquidity": {
        **dict.fromkeys(("other", "reit"), (*_FLOWS, "cash", "short_term_investments", "total_debt")),
        "insurer": (*_FLOWS, "cash", "investments", "total_debt", "equity"),
        "bank": (*_FLOWS, "cash", "loans", "deposits", "total_assets", "equity", "common_equity_tier_1_ratio"),
    },
}
_ONLY_WITHOUT = {
    "loss_ratio": ("combined_ratio", "medical_care_ratio"),
    "rental_income": ("revenue",),
    "eps_basic": ("eps_diluted",),
}


def key_figures(sources: Sources, section: str, in_full: bool) -> list[Block]:
    """Return a table for each pair of periods, such as the cash flows' and the balances'.

    `in_full` adds the lines that changed most, the segments, and the other cash flows.
    """
    rows = list(_rows(sources, _ROWS[section][sources.industry]))
    if in_full and section == "roo":
        rows = [*_with_drivers(rows, sources), *_segment_rows(sources)]
    elif in_full:
        rows = _with_other_flows(rows, sources)
    money = [value for _, item in rows if item.unit == "money" for value in (item.current, item.prior) if value]
    form = _form(money)
    groups: dict[Period | None, list[Line]] = {}
    for label, item in rows:
        groups.setdefault(item.period, []).append((label, item))
    currency = next((item.currency for _, item in rows if item.currency), None)
    unit = (
        f"{sign_of(currency).strip()} {SCALE_NAMES[form.power]}s" if form.power else f"In {sign_of(currency).strip()}"
    )
    return [_table(unit, own, form, sources) for own in groups.values()]


def _rows(sources: Sources, concepts: Sequence[str]) -> Iterator[Line]:
    for name in concepts:
        if (item := sources.item(name)) and item.concept and _is_telling(item, sources):
            has_a_loss = any(item.values[one].amount < 0 for one in (item.period, item.base) if one)
            label = _label(item, sources)
            yield RULES.a_profit.sub(r"\g<0> (loss)", label, 1) if has_a_loss else label, item


def _with_drivers(rows: list[Line], sources: Sources) -> list[Line]:
    """Return the rows with the drivers among them, each before the first row that the statement prints below it."""
    rows = list(rows)
    for item in (one for one in drivers(sources) if all(one.rows[0] is not own.rows[0] for _, own in rows)):
        below = (at for at, (_, own) in enumerate(rows) if at and own.unit != "percent" and own.order > item.order)
        rows.insert(next(below, len(rows)), _as_named(item))
    return rows


def _as_named(item: LineItem) -> Line:
    """Return a line under its own name, with the signs that go with that name."""
    assert item.names
    (now, then), (plus, minus) = item.names, (item.name.plus, item.name.minus)
    name = now if now == then else f"{plus} ({minus})"
    sign = -1 if now == then != plus else 1
    return capitalized(f"{item.name.within}: {name}" if item.name.within else name), replace(item, sign=sign)


def _with_other_flows(rows: list[Line], sources: Sources) -> list[Line]:
    """A row that is no total keeps the filing's label, since another row may be of the same kind."""
    flows = [
        (label if "cash_flow" in name else capitalized(tidy(item.rows[0].label)), item)
        for name in _OTHER_FLOWS
        for label, item in _rows(sources, [name])
        if sources.is_stated(item) and ("cash_flow" in name or _is_a_plain_outflow(item))
    ]
    operating, capex = ([row for row in rows if row[1].is_a(*names)] for names in (_FLOWS[:1], _FLOWS[1:]))
    at = sum(item.is_a("investing_cash_flow") for _, item in flows)
    return [*operating, *flows[:at], *capex, *flows[at:], *(row for row in rows if not row[1].is_a(*_FLOWS))]


def _is_a_plain_outflow(item: LineItem) -> bool:
    is_paid = all(item.values[one].amount >= 0 for one in (item.period, item.base) if one)
    return is_paid and RULES.names_a_flow.search(item.rows[0].label) is not None


def _segment_rows(sources: Sources) -> Iterator[Line]:
    for segment in sources.segments:
        for item in filter(None, (segment.revenue, segment.profit)):
            measure = (item.name.plus if item.sign > 0 else item.name.minus or item.name.plus).partition(" segment ")[2]
            if item is segment.revenue:
                measure = "external " * measure.startswith("external") + "revenue"
            yield f"{segment.name}{' segment' * bool(segment.profit)} {measure or 'operating income'}", item


def _is_telling(item: LineItem, sources: Sources) -> bool:
    assert item.concept
    sizes = [abs(one.amount) for one in (item.current, item.prior) if one]
    if any(map(sources.item, _ONLY_WITHOUT.get(item.concept.id, ()))):
        return False
    # A derived gross profit may lack costs that management counts, and one from the notes may be a segment measure.
    if item.is_a("gross_margin", "operating_margin") and (len(item.current.cells) > 2 or not sources.is_stated(item)):
        return False
    # An operating income that only the notes give is mostly the segments' total, before corporate costs.
    if not sources.is_stated(item) and (item.is_a("operating_income") or not item.base):
        return False
    if item.is_a("discontinued_operations"):
        return max(sizes) > 0.05 * abs(sources.amount("net_income"))
    if item.is_a("net_income_including_noncontrolling"):
        return sources.has_large_minority or not sources.item("net_income")
    return any(sizes) and not (item.unit == "percent" and max(sizes) > 200)


def _label(item: LineItem, sources: Sources) -> str:
    """Cash and investments keep the filing's label, since what they include differs from one company to the next."""
    assert item.concept
    printed = tidy(item.rows[0].label)
    if (
        item.is_a("cash", "short_term_investments")
        and 0 < len(printed) < 45
        and printed.lower() not in ("investments", "total")
    ):
        return printed.capitalize()
    if item.is_a("revenue") and not sources.is_stated(item):
        return printed.capitalize() if "segment" in printed.lower() else f"{item.concept.label} (from the notes)"
    if item.is_a("net_income") and sources.is_parents_share(item):
        return "Net income attributable to the company"
    continuing = item.is_a("operating_cash_flow") and "continuing" in item.name.plus
    return item.concept.label + ", continuing operations" * continuing


def _form(money: Sequence[Value]) -> Form:
    """Millions, unless that would leave a figure with one digit that the filing gives more of."""
    step = min((one.step for one in money), default=1)
    smallest = min((abs(one.amount) for one in money if abs(one.amount) >= 10 * one.step), default=0)
    if step >= 1e5 or smallest >= 1e6:
        return Form(6, int(step < 1e6 and any(one.amount % 1e6 for one in money)))
    return Form(3, 0) if step >= 1e3 or smallest >= 1e4 else Form(0, 0)


def _table(unit: str, rows: Sequence[Line], form: Form, sources: Sources) -> Block:
    period = rows[0][1].period
    base = next((item.base for _, item in rows if item.base), None)
    per_share = ", except per share" * any(item.unit == "per_share" and bool(form.power) for _, item in rows)
    header = [
        unit + per_share,
        *(sources.periods.heading(one) for one in (period, base) if one),
        *["Change"] * bool(base),
    ]
    body = [
        [Text(label), _cell(item, period, form), *((_cell(item, base, form), _change(item, base)) if base else ())]
        for label, item in rows
    ]
    return table_block([list(map(Text, header)), *body])


def _cell(item: LineItem, period: Period | None, form: Form) -> Text:
    if not (period and (value := item.values.get(period))):
        return Text()
    own = form if item.unit == "money" else as_printed(value.step) if value.step else Form(0, 1)
    figure = sourced(f"{in_form(abs(value.amount), own):,f}{'%' * (item.unit == 'percent')}", value)
    return "(" + figure + ")" if value.amount < 0 else figure


def _change(item: LineItem, base: Period) -> Text:
    """A rate, between two positive amounts. One of a loss would leave its reader guessing which way it went."""
    if not (item.period and base in item.values) or item.unit == "percent":
        return Text()
    now, then = item.values[item.period], item.values[base]
    growth = next((one.value for one in comparisons(item, item.period, base) if one.measure == "growth"), None)
    if not growth or min(now.amount, then.amount) <= 0 or then.amount < 10 * then.step or growth.amount >= 1000:
        return Text()
    digits = in_form(abs(growth.amount), Form(0, 1))
    return ("-" if growth.amount < 0 else "+") * bool(digits) + sourced(f"{digits:,f}%", growth)
