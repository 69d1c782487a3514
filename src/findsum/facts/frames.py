"""Facts as records and as a data frame."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from findsum.facts.series import Entry, Series

if TYPE_CHECKING:
    import pandas as pd

_FIELDS = (
    "concept", "label", "statement", "scope", "value", "unit", "currency", "start", "end", "months", "fiscal_year",
    "derivation",
)  # fmt: skip


def entry_record(entry: Entry) -> dict[str, Any]:
    item, period = entry.item, entry.period
    own = (
        item.concept and item.concept.id,
        entry.label,
        item.concept.statement if item.concept else item.statement,
        item.scope,
        entry.value.amount,
        item.unit,
        item.currency,
        period.start and period.start.isoformat(),
        period.end.isoformat(),
        period.months,
        period.fiscal_year,
        entry.derivation,
    )
    return dict(zip(_FIELDS, own, strict=True))


def frame_of(companies: Sequence[Series]) -> "pd.DataFrame":
    import pandas as pd

    rows = [
        (series.company, series.cik, *entry_record(entry).values(), entry.restated_from, entry.source, entry.remark)
        for series in companies
        for entry in series.entries
    ]
    frame = pd.DataFrame(rows, columns=["company", "cik", *_FIELDS, "restated_from", "source", "remark"])
    days = dict.fromkeys(("start", "end"), "datetime64[s]")
    return frame.astype({"months": "Int64", "value": "float64", "restated_from": "float64", **days})
