"""The one table of scores, which the benchmarks, `score` and a checkpoint's card all print."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from findsum.display.text_tables import format_table


@dataclass(frozen=True, slots=True)
class Estimate:
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:.1f} [{self.low:.1f}, {self.high:.1f}]"


Columns = Mapping[str, Estimate | float]  # By the heading of their column.


def score_table(corner: str, rows: Mapping[str, Columns], style: str, marked: Collection[tuple[str, str]] = ()) -> str:
    """Return the table, with `corner` above the rows' names. `marked` has the row and column of each starred score."""
    columns = list(dict.fromkeys(column for scores in rows.values() for column in scores))
    star = r"\*" if style == "markdown" else "*"

    def cell(row: str, column: str) -> str:
        score = rows[row].get(column)
        text = "" if score is None else str(score) if isinstance(score, Estimate) else f"{score:.1f}"
        return text + star * ((row, column) in marked)

    return format_table(([row, *(cell(row, one) for one in columns)] for row in rows), [corner, *columns], style)


def one_systems_table(scores: Columns, style: str) -> str:
    """Return one system's scores, with a row for each metric."""
    return score_table("metric", {name: {"mean [95% interval]": score} for name, score in scores.items()}, style)
