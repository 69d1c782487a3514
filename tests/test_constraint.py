import pytest
import tiny
import torch
import transformers
from support import income, read_markup, report

from findsum.dataset.example import make_example
from findsum.language.quantities import quantities
from findsum.models.neural.allowed_numbers import AllowedNumbers
from findsum.models.neural.inputs import Piece
from findsum.models.neural.joining import whole_sentences, within, without_repeats
from findsum.models.neural.network import Network
from findsum.models.neural.repeats import NoRepeatedWords
from findsum.models.neural.storage import network_from_backbone
from findsum.models.recipes import make_recipe
from findsum.selection.document import Document


@pytest.fixture(scope="module")
def document():
    statements = income(
        "Revenue|$ 1,234,567|$ 1,100,000", "Cost of revenue|800,250|700,100", "Net income|$ 43,210|$ 40,000"
    )
    filing = read_markup(report("<p>The made-up company opened 37 shops.</p>", statements))
    return Document(make_example(filing, "roo", None))


@pytest.fixture(scope="module")
def allowed(document):
    return AllowedNumbers(document)


def of_row(document, name):
    return AllowedNumbers(document, [one for one in document.cells if one[1].row_name == name][:1])


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("37 shops in 2023.", True),
        ("$1.2 billion, up $134.6 million or 12.2%.", True),
        ("$43,210 thousand", True),
        ("38 shops", False),
        ("$1.2 million", False),
        ("$1.2", False),
        ("37%", False),
        ("37.5", False),
        ("$12.2%", False),
        ("$1.2 billioN", False),
        ("$134.7 million", False),
    ],
)
def test_a_number_is_allowed_with_its_scale(allowed, text, holds):
    assert allowed.holds(text) == holds


def test_a_rate_cannot_be_begun_after_a_dollar_sign(allowed):
    assert allowed.holds("12.", finished=False)
    assert not allowed.holds("$12.", finished=False)


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("Net income rose $3.2 million, or 8.0%, to $43.2 million in 2023, from $40,000 thousand in 2022.", True),
        ("It was 3.5% of revenue.", True),
        ("Net income rose 12.2%.", False),
        ("Net income was $1.2 billion.", False),
        ("Net income rose 37 times.", False),
        ("Net income rose $2023.", False),
    ],
)
def test_a_row_allows_its_own_numbers_and_no_others_of_the_filing(document, allowed, text, holds):
    assert allowed.holds(text)
    assert of_row(document, "Net income").holds(text) == holds


@pytest.mark.parametrize("beams", [1, 5])
@pytest.mark.parametrize("name", [None, "facebook/bart-base", "google-t5/t5-small"])
def test_a_model_that_wants_digits_writes_only_allowed_numbers(document, allowed, backbones, pretrained, name, beams):
    """LED's tokenizer is BART's. BigBird's and Pegasus's are SentencePiece models, as T5's is."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(pretrained(name) if name else backbones / "bart")
    ends = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id}
    model = tiny.make_model("bart", len(tokenizer), init_std=0.2, **ends)
    for piece, token in tokenizer.get_vocab().items():
        if piece.lstrip("Ġ▁").strip("0123456789.,%") in ("", "million", "billion") and len(piece) < 9:
            model.final_logits_bias[0, token] = 6
    settings = {"method": "text", "backbone": "", "beams": beams, "target_tokens": 40, "min_tokens": 30}
    network = Network(model, tokenizer, make_recipe(tiny.RECIPE | settings, "test"))
    sources = [network.source("Part:", [Piece((), text)]) for text in ("Revenue rose.", "Costs fell, and fell again.")]
    assert not any(allowed.holds(text, finished=False) for text in network.generate(sources))
    written = network.generate(sources, [allowed] * 2)
    assert all(allowed.holds(text, finished=False) for text in written), written
    assert len([one for text in written for one in quantities(text)]) >= 3, written
    rows = [of_row(document, row) for row in ("Revenue", "Net income")]
    written = network.generate(sources, rows)
    assert all(row.holds(text, finished=False) for row, text in zip(rows, written, strict=True)), written


@pytest.mark.parametrize(
    ("written", "barred"),
    [
        ("$|1|.|5| billion| from| $|2|.|5", []),
        (" in| December| 31|,| in| December", []),
        (" million| in| 2023| or| million| in", []),
        (" due| to| costs| due| to", [" costs"]),
        (" rose| to| $|5| rose| to", [" $"]),
        ("5|%| and|5|%", [" and"]),
    ],
)
def test_blocking_bars_words_and_never_the_rest_of_a_figure(written, barred):
    pieces = sorted(set(written.split("|")))
    tokens = torch.tensor([[pieces.index(piece) for piece in written.split("|")]])
    scores = NoRepeatedWords(3, pieces.__getitem__)(tokens, torch.zeros(1, len(pieces)))
    assert [piece for piece, score in zip(pieces, scores[0], strict=True) if score.isinf()] == barred


def test_a_number_of_several_tokens_is_steered_to_the_true_one(allowed, backbones, tmp_path):
    from findsum.train import train_network
    from findsum.training.launch import make_accelerator

    settings = {"method": "text", "backbone": str(backbones / "bart"), "steps": 80, "dropout": 0, "learning_rate": 1e-2}
    recipe = make_recipe(tiny.RECIPE | settings | {"batch_size": 3, "target_tokens": 32, "beams": 5}, "test")
    torch.manual_seed(0)
    network = network_from_backbone(recipe)
    source, texts = network.source("Part:", []), [f"Up $134.{digit} million." for digit in "776"]
    samples = [(source, network.target(text)) for text in texts]
    train_network(make_accelerator(recipe), network, samples, samples, tmp_path)
    assert (network.generate([source]), network.generate([source], [allowed])) == ([texts[0]], [texts[2]])


def test_segments_are_joined_whole_and_without_repeats(allowed):
    assert whole_sentences("We have 37 shops. Revenue was $1.2", allowed) == ["We have 37 shops."]
    assert whole_sentences("Revenue was $1.2", allowed) == []
    rose = "Revenue from all of the made-up shops in all of the made-up towns rose by {}%."
    parts = without_repeats([[rose.format(5)], [rose.format(5), rose.format(6)]])
    assert parts == [[rose.format(5)], [rose.format(6)]]
    assert within([["a b", "c d"], ["e"]], 3) == [["a b"], ["e"]]
