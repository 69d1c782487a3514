import json
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from findsum.language.sentences import sentences
from findsum.reading.reading import Reading
from findsum.records import Example, Segment
from findsum.selection import mmrg
from findsum.selection.graph import best_within, lexrank, textrank


def recall(parts, target):
    def grams(text, size):
        words = text.split()
        return Counter(tuple(words[at : at + size]) for at in range(len(words) - size + 1))

    return sum(
        Fraction(
            (sum((grams(part, size) for part in parts), Counter()) & grams(target, size)).total(),
            grams(target, size).total() or 1,
        )
        for size in mmrg.SIZES
    )


def recall_gain(inputs, selected, targets, j):
    """RecallGain of Algorithm 1, as printed."""
    return sum(
        recall([*selected[i], inputs[i][j]], targets[i]) - recall(selected[i], targets[i]) for i in range(len(inputs))
    ) / len(inputs)


TEXT = st.lists(st.sampled_from("abcde"), min_size=1, max_size=12).map(" ".join)


@given(st.lists(st.tuples(st.lists(TEXT, min_size=5, max_size=5), TEXT), min_size=1, max_size=4))
def test_mmrg_makes_the_choices_of_algorithm_1(examples):
    inputs, targets = zip(*examples, strict=True)
    overlaps = mmrg.Overlaps(1)
    for parts, target in examples:
        overlaps.add([Segment(str(j), part) for j, part in enumerate(parts)], [target])
    ours = [int(part) for part in overlaps.rankings(parts=3, ranked=3)[0]]
    for step in range(3):
        selected = [[parts[j] for j in ours[:step]] for parts in inputs]
        gains = {j: recall_gain(inputs, selected, targets, j) for j in range(5) if j not in ours[:step]}
        if step == len(ours):
            assert max(gains.values()) == 0
            break
        assert gains[ours[step]] == max(gains.values()) > 0


def test_no_two_summary_segments_get_the_same_combination():
    overlaps = mmrg.Overlaps(2)
    overlaps.add([Segment("x", "a b c"), Segment("y", "d e"), Segment("z", "f")], ["a b c d e f"] * 2)
    assert overlaps.rankings(parts=2, ranked=2) == [["x", "y"], ["x", "z"]]


def test_mmrg_selection_skips_ids_that_a_filing_lacks_and_keeps_its_order():
    segments = [Segment("a", "one two"), Segment("b", "three"), Segment("c", "four five")]
    assert mmrg.select(segments, ["c", "gone", "a", "b"], 3) == ["one", "four five"]


@pytest.mark.parametrize("rank", [lexrank, textrank])
def test_the_central_sentence_ranks_first(rank):
    texts = [
        "Kettles boil water.",
        "Ferries cross rivers.",
        "Kettles and ferries need water and rivers.",
        "Chalk is white.",
    ]
    assert rank(texts).argmax() == 2 and rank(texts).argmin() == 3
    assert best_within(texts, rank(texts), 8) == [2]


def test_sentences():
    text = (
        "Acme Inc. paid U.S. Steel $1.5 million on Jan. 5. It sold to Acme Inc. The end.\nA Heading\n"
        "replace_table_token_1_th"
    )
    assert sentences(text) == [
        "Acme Inc. paid U.S. Steel $1.5 million on Jan. 5.",
        "It sold to Acme Inc.",
        "The end.",
        "A Heading",
    ]


def test_a_passage_keeps_what_leans_on_it():
    text = "Revenue\nSales rose. The increase was due to:\n• price\n• volume.\nCosts fell."
    found = Reading(Example("roo", None, None, None, None, (Segment("roo.0", text),), ())).passages
    assert [passage.text for passage in found] == ["Sales rose. The increase was due to: price; volume.", "Costs fell."]
    assert found[0].first.headings == ("Revenue",)


def test_table_9(dataset, run):
    result = json.loads(run("benchmark", "text", "--dataset", dataset, "--format", "json")[1])["sections"]["liquidity"][
        "methods"
    ]
    assert set(result) == {"MMRG", "LexRank", "TextRank", "passage ranker"}
    assert all(0 < row["segment 3 mean"] < row["segment 3 unigrams"] <= 100 for row in result.values())
