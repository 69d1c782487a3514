"""What a network reads of an example: selected text for each segment of the summary, and tuples."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from findsum.dataset.tokenised import is_selected, own_segments
from findsum.facts.figures import Figure
from findsum.facts.items import LineItem
from findsum.models.grounded.figure_choice import choose_figures
from findsum.models.grounded.wording import cite
from findsum.records import TABLE_TOKEN, Cell, Table
from findsum.selection.document import Document
from findsum.selection.selectors import Selectors, top_cells

if TYPE_CHECKING:  # Recipes need the train extra, and `export` reads tuples without it.
    from findsum.models.recipes import Recipe

MOST_TUPLES = 200

_RANKER_SHARE = 0.6  # Of the text. The rest is MMRG's, which gives each segment an input of its own.
_TOKENS_A_WORD = 1.3


class Piece(NamedTuple):
    """Pieces come best first. Those that fit are then put in the order of their `place`."""

    place: tuple[int, ...]
    text: str


def text_pieces(document: Document, selectors: Selectors, recipe: "Recipe", tokens: int) -> list[list[Piece]]:
    """For each segment of the summary."""
    example, segments = document.example, document.example.segments
    if is_selected(example):
        parts = (own_segments(example, part) for part in range(1, len(selectors.mmrg) + 1))
        return [[Piece((at,), one.text.replace("\n", " ")) for at, one in enumerate(part)] for part in parts]
    positions = {segment.id: position for position, segment in enumerate(segments)}
    best = _best_passages(document, selectors, tokens * _RANKER_SHARE) if recipe.text_selector == "ranker" else []
    found = []
    for ranking in selectors.mmrg:
        # A filing without the usual Items has none of the ranked ids, so the others follow.
        order = dict.fromkeys([*(positions[part] for part in ranking if part in positions), *range(len(segments))])
        pieces = list(best)
        for position in list(order)[: len(ranking) + tokens // 100]:
            text = " ".join(TABLE_TOKEN.sub(" ", segments[position].text).split())
            for passage in best:
                text = text.replace(passage.text, "")
            pieces.append(Piece((1, position), " ".join(text.split())))
        found.append([piece for piece in pieces if piece.text])
    return found


def _best_passages(document: Document, selectors: Selectors, tokens: float) -> list[Piece]:
    chosen: dict[str, Piece] = {}
    for index in np.argsort(-selectors.passage_scores(document), kind="stable").tolist():
        text = document.passages[index].text
        if text not in chosen:
            if (tokens := tokens - _TOKENS_A_WORD * len(text.split())) < 0:
                break
            chosen[text] = Piece((0, index), text)
    return list(chosen.values())


def tuple_text(cells: Iterable[tuple[Table, Cell]]) -> str:
    """Each tuple's first four items: row name, column name, value and date."""
    found = (one for table, cell in cells for one in replace(table, cells=(cell,)).tuples())
    return " ".join(f"{' | '.join(one[:4]).rstrip('| ')} ;" for one in found)


def cell_pieces(document: Document, selectors: Selectors) -> list[Piece]:
    cells = _top(document, selectors)
    return [Piece((table.id, cell.row, cell.column), tuple_text([(table, cell)])) for table, cell in cells]


def selected_rows(document: Document, selectors: Selectors) -> dict[tuple[int, int], list[tuple[Table, Cell]]]:
    """The selected tuples of one row together, since that is what one sentence of a reference states."""
    rows: dict[tuple[int, int], list[tuple[Table, Cell]]] = {}
    for table, cell in _top(document, selectors):
        rows.setdefault((table.id, cell.row), []).append((table, cell))
    return {place: in_table_order(cells) for place, cells in rows.items()}


def in_table_order(cells: Iterable[tuple[Table, Cell]]) -> list[tuple[Table, Cell]]:
    return sorted(cells, key=lambda pair: (pair[0].id, pair[1].row, pair[1].column))


def _top(document: Document, selectors: Selectors) -> Sequence[tuple[Table, Cell]]:
    return [document.cells[index] for index in top_cells(document, selectors.cell_scores(document), MOST_TUPLES)]


def figure_pieces(document: Document, selectors: Selectors) -> list[Piece]:
    """One tuple for each line item, with its change worked out, as prose would write it. A network cannot subtract."""
    chances = selectors.predict(document).figures
    choices, _ = choose_figures(document, chances, in_full=True)
    return [
        Piece(choice.item.order, _figure_tuple(choice.item, choice.told, document.example.fiscal_year))
        for choice in choices[:MOST_TUPLES]
    ]


def _figure_tuple(line: LineItem, told: Mapping[str, Figure], year: int | None) -> str:
    now, then = line.names or (line.name.plus,) * 2
    values = [cite(told["current"]).text] if "current" in told else []
    if "prior" in told:
        values.append(f"from {f'{then} of ' * (then != now)}{cite(told['prior']).text}")
    if moves := [told[kind] for kind in ("change", "growth") if kind in told]:
        values.append(f"{'increase' if moves[0].amount > 0 else 'decrease'} {' or '.join(cite(m).text for m in moves)}")
    if "share" in told:
        values.append(f"{cite(told['share']).text} of revenue")
    return f"{' | '.join(filter(None, (now, line.name.within, ', '.join(values), str(year or ''))))} ;"
