"""Small bar charts of the statements' main figures by year, as inline SVG."""

from html import escape

from findsum.dataset.example import make_example
from findsum.facts.accounts import Accounts
from findsum.facts.formatting import SCALE_NAMES, Form, common_power, in_form
from findsum.facts.items import LineItem
from findsum.periods import Period
from findsum.records import Filing

_CHARTED = {
    "revenue": "Revenue",
    "net_income": "Net income or loss",
    "operating_cash_flow": "Operating cash flow",
    "cash": "Cash and equivalents",
}
_WIDTH, _HEIGHT, _MARGIN = 180, 70, 16


def charts(filing: Filing) -> str:
    items = Accounts(make_example(filing, "roo", None)).standard
    return "".join(_chart(title, items[name]) for name, title in _CHARTED.items() if name in items)


def _chart(title: str, item: LineItem) -> str:
    periods = sorted(
        (one for one in item.values if item.period and one.length == item.period.length), key=lambda one: one.end
    )
    amounts = {_name(period): item.values[period].amount for period in periods}
    if not any(amounts.values()):
        return ""
    top, bottom, power = max(0, *amounts.values()), min(0, *amounts.values()), common_power(amounts.values())
    unit, form = f"{SCALE_NAMES[power]}s" if power else "", Form(power, 2 if power == 9 else 1)
    labels = {year: f"{in_form(amount, form):,f}".replace("-", "−") for year, amount in amounts.items()}
    zero, slot, shapes = _MARGIN + _HEIGHT * top / (top - bottom), _WIDTH / len(amounts), []
    for index, (year, amount) in enumerate(amounts.items()):
        middle, height = slot * (index + 0.5), _HEIGHT * abs(amount) / (top - bottom)
        y = zero - height * (amount > 0)
        shapes.append(
            f'<rect x="{middle - 17:.1f}" y="{y:.1f}" width="34" height="{height:.1f}"/>'
            f'<text x="{middle:.1f}" y="{y - 4:.1f}">{labels[year]}</text>'
            f'<text x="{middle:.1f}" y="{_HEIGHT + 2 * _MARGIN}">{year}</text>'
        )
    said = escape(f"{title}: {', '.join(f'{label} in {year}' for year, label in labels.items())}")
    return (
        f'<figure><figcaption>{title} <small>{unit}</small></figcaption><svg role="img" aria-label="{said}" '
        f'viewBox="0 0 {_WIDTH} {_HEIGHT + 2 * _MARGIN + 4}"><title>{said}</title>{"".join(shapes)}'
        f'<path d="M0 {zero:.1f}H{_WIDTH}"/></svg></figure>'
    )


def _name(period: Period) -> str:
    return str(period.fiscal_year) if period.length in (None, 12) else period.end.isoformat()
