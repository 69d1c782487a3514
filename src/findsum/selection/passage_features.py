"""What the report at hand says about each passage."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from findsum.selection.document import Document, figure_stated, place_number, stated
from findsum.selection.features import Columns, Lexicons
from findsum.selection.vocabulary import BUCKETS, Floats, Grams

_CUES = {
    "moves": "increase increased increases decrease decreased decreases grew growth declined decline higher lower",
    "causes": "due primarily driven attributable offset reflecting resulting mainly",
    "compares": "compared versus respectively",
    "hedges": "may could might would cannot if",
    "expects": "believe expect anticipate intend plan sufficient",
    "ours": "we our",
    "third_person": "company",
}


def passage_features(document: Document, lexicons: Lexicons) -> Columns:
    passages, grams, example = document.passages, document.grams, document.example
    if not passages:
        return {}
    mda = np.isin(
        document.places,
        [place_number(place) for place in ("roo", "liquidity", "mda_before", "mda_between", "mda_after")],
    )
    everywhere, in_mda = grams.counts(), grams.counts(mda)
    row_names = {cell.row_name for table in example.tables if table.place == example.section for cell in table.cells}
    in_tables = (Grams.of(row_names).counts() > 0).astype(np.float32)
    rare = 1 - lexicons.presence
    weights = {
        "presence": lexicons.presence,
        "topic": lexicons.topic,
        "frequency": np.log1p(everywhere),
        "mda_frequency": np.log1p(in_mda),
        "in_section_tables": in_tables,
        "rare_in_section_tables": in_tables * rare,
        "rare_in_mda": (in_mda > 1) * rare,
        "likely_and_frequent": lexicons.presence * np.log1p(everywhere),
    }
    columns: Columns = {
        f"{name}_{size}": means
        for name, values in weights.items()
        for size, means in zip(("words", "pairs"), grams.means(values.astype(np.float32)), strict=True)
    }
    topic = np.asarray(columns["topic_pairs"])
    headings = Grams.of(passage.first.heading.text if passage.first.heading else "" for passage in passages)
    copies = Counter(passage.first.text for passage in passages)
    first_person = float(in_mda[Grams.of([_CUES["ours"]]).words].sum()) / max(float(grams.lengths[mda].sum()), 1)
    return {
        **columns,
        **_position_columns(document),
        **_number_columns(document),
        **{name: grams.means(_marked(words))[0] for name, words in _CUES.items()},
        **{f"year_{back}": grams.means(_marked(f"year{back}"))[0] for back in range(-1, 3)},
        "best_topic": grams.maxima(lexicons.topic),
        "nearby_topic": _smoothed(topic, 2),
        "wider_topic": _smoothed(topic, 8),
        "heading_topic": headings.means(lexicons.topic)[0],
        "heading_presence": headings.means(lexicons.presence)[1],
        "copies": [copies[passage.first.text] for passage in passages],
        "length": grams.lengths,
        "sentences": [len(passage.sentences) for passage in passages],
        "mda_first_person": first_person,
        "passages": len(passages),
        "section_tables": sum(table.place == example.section for table in example.tables),
    }


def _marked(words: str) -> Floats:
    marks = np.zeros(BUCKETS, np.float32)
    marks[Grams.of([words]).words] = 1
    return marks


def _smoothed(values: NDArray[np.float32], reach: int) -> NDArray[np.floating]:
    return np.convolve(np.pad(values, reach), np.ones(2 * reach + 1) / (2 * reach + 1), "valid")


def _position_columns(document: Document) -> Columns:
    places = document.places
    order = np.zeros(len(places))
    totals = np.bincount(places)
    for place in np.flatnonzero(totals):
        order[places == place] = np.arange(totals[place])
    return {
        "place": places,
        "in_place": order,
        "to_end_of_place": totals[places] - order,
        "in_paragraph": [passage.first.position for passage in document.passages],
    }


def _number_columns(document: Document) -> Columns:
    anywhere, in_mda = document.mentions
    section = document.example.section
    of_lines = {
        figure_stated(figure): figure
        for figure in document.figures
        if figure.kind in ("current", "change") and not figure.is_rate
    }
    inside = {key for key, figure in of_lines.items() if any(row.table.place == section for row in figure.item.rows)}
    rows = np.zeros((len(document.passages), 8), np.float32)
    for index, found in enumerate(document.quantities):
        if found:
            keys = [stated(quantity) for quantity in found]
            shares = (
                sum(quantity.kind == "money" for quantity in found),
                sum(quantity.kind == "percent" for quantity in found),
                sum(quantity.digits for quantity in found),
                sum(min(anywhere[key], 8) for key in keys),
                sum(min(in_mda[key], 3) for key in keys),
                sum(key in of_lines for key in keys),
                sum(key in inside for key in keys),
            )
            rows[index] = (len(found), *(share / len(found) for share in shares))
    names = (
        "numbers",
        "money",
        "rates",
        "digits",
        "number_mentions",
        "number_mda_mentions",
        "numbers_of_lines",
        "numbers_in_section",
    )
    return dict(zip(names, rows.T, strict=True))
