"""Small bar charts of the statements' main figures by year, as inline SVG."""

from html import escape

from findsum.checking.compounds import stated
from findsum.checking.series import Series, read_series
from findsum.dataset.example import make_example
from findsum.periods import Calendar
from findsum.records import Filing
from findsum.selection.document import Document

_CHARTED = {
    "REVENUE": "Revenue",
    "NET_INCOME": "Net income or loss",
    "OPERATING_CASH": "Operating cash flow",
    "CASH": "Cash and equivalents",
}
_YEARS = (2, 1, 0)
_WIDTH, _HEIGHT, _MARGIN = 180, 70, 16


def charts(filing: Filing) -> str:
    calendar = Calendar(filing.fiscal_year, filing.period_end)
    rows = read_series(Document(make_example(filing, "roo", None)), calendar)
    found = {title: stated(rows, concept) for concept, title in _CHARTED.items()}
    return "".join(_chart(title, series, calendar) for title, series in found.items() if series)


def _chart(title: str, series: Series, calendar: Calendar) -> str:
    values = {calendar.name(age): series.values[age][0] for age in _YEARS if age in series.values}
    amounts = {year: (series.polarity(one) or 1) * abs(one.amount) for year, one in values.items()}
    if not any(amounts.values()):
        return ""
    top, bottom = max(0, *amounts.values()), min(0, *amounts.values())
    power, unit = next(
        one
        for one in ((9, "billions"), (6, "millions"), (3, "thousands"), (0, ""))
        if max(top, -bottom) >= 10 ** one[0] or not one[0]
    )
    labels = {
        year: f"{amount / 10**power:,.{2 if power == 9 else 1}f}".replace("-", "−") for year, amount in amounts.items()
    }
    zero, slot, shapes = _MARGIN + _HEIGHT * top / (top - bottom), _WIDTH / len(amounts), []
    for index, (year, amount) in enumerate(amounts.items()):
        middle, height = slot * (index + 0.5), _HEIGHT * abs(amount) / (top - bottom)
        y = zero - height * (amount > 0)
        shapes.append(
            f'<rect x="{middle - 17:.1f}" y="{y:.1f}" width="34" height="{height:.1f}"/>'
            f'<text x="{middle:.1f}" y="{y - 4:.1f}">{labels[year]}</text>'
            f'<text x="{middle:.1f}" y="{_HEIGHT + 2 * _MARGIN}">{year}</text>'
        )
    said = escape(f"{series.label}: {', '.join(f'{label} in {year}' for year, label in labels.items())}")
    return (
        f'<figure><figcaption>{title} <small>{unit}</small></figcaption><svg role="img" aria-label="{said}" '
        f'viewBox="0 0 {_WIDTH} {_HEIGHT + 2 * _MARGIN + 4}"><title>{said}</title>{"".join(shapes)}'
        f'<path d="M0 {zero:.1f}H{_WIDTH}"/></svg></figure>'
    )
