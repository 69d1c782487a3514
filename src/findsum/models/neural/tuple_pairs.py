"""The tuple-to-text dataset: sentences of a reference, each with the cells that it states."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import fast_rouge
from sacrebleu.metrics.bleu import BLEU

from findsum import __version__
from findsum.dataset.rows import Pair
from findsum.errors import FindsumError
from findsum.language.terms import key_words
from findsum.models.neural.inputs import in_table_order
from findsum.reading.reading import Reading
from findsum.records import Cell, Segment, Table
from findsum.selection.document import Document
from findsum.selection.salience import CellIndex

_LONGEST = 70


def tuple_pairs(pair: Pair) -> Iterator[tuple[list[tuple[Table, Cell]], str]]:
    """A sentence is kept if cells give at least half of its amounts: the rest would teach a generator to invent."""
    index, section = CellIndex(Document(pair.example)), pair.example.section
    target = Reading(replace(pair.example, segments=(Segment(f"{section}.0", pair.target),)))
    for sentence in (one.text for one in target.sentences if not one.is_footnote):
        stated, words = index.stated_in(sentence), key_words(sentence)

        def fit(found: tuple[Table, Cell], words: frozenset[str] = words) -> tuple[float, bool, int]:
            name = key_words(found[1].row_name)
            return len(name & words) / (len(name) or 1), found[0].place == section, -found[0].id

        cells = dict.fromkeys(max((index.cells[at] for at in found), key=fit) for _, found in stated if found)
        amounts = sum(quantity.kind == "money" for quantity, _ in stated)
        if cells and 2 * len(cells) >= amounts and len(sentence.split()) <= _LONGEST:
            yield in_table_order(cells), sentence


def description_scores(pairs: Sequence[tuple[str, str]]) -> tuple[dict[str, float], str]:
    """The paper's Table 4, and a signature: mean ROUGE, and 4-gram BLEU over the whole set."""
    if not pairs:
        raise FindsumError("no sentence of these rows states a cell, so there is nothing to score")
    rouge = [fast_rouge.score(wanted, written) for written, wanted in pairs]
    scores = {name: 100 * fmean(one[name].fmeasure for one in rouge) for name in ("rouge1", "rouge2", "rougeL")}
    bleu = BLEU(lowercase=True, force=True, smooth_method="none")  # As NLTK's, which the paper used.
    scores["bleu"] = bleu.corpus_score([written for written, _ in pairs], [[wanted for _, wanted in pairs]]).score
    return scores, f"findsum:{__version__}|rouge:f1,nostem|pairs:{len(pairs)}|bleu:{bleu.get_signature()}"
