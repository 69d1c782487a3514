"""A checkpoint's card for the Hub."""

import json
import warnings
from pathlib import Path
from typing import Any

import yaml

from findsum import __version__
from findsum.display.text_tables import escape_markdown, format_table
from findsum.errors import FindsumWarning
from findsum.metrics.narrative_scores import LABELS
from findsum.metrics.results import with_warnings
from findsum.metrics.score_table import Columns, Estimate, one_systems_table, score_table
from findsum.metrics.scoring import METRICS
from findsum.models.checkpoint import Manifest
from findsum.storage.files import read_text
from findsum.storage.hub import is_repo_id
from findsum.training.stock_use import stock_section

_TEXT = "passages that findsum's selectors pick from the rest of the filing"
_SENTENCES = "sentences that it picks from the rest of the filing"
_FACTS = "line items that findsum reads from the tables, with their changes worked out"
# By the method, and whether it works on facts.
_READS = {
    ("text", False): _TEXT,
    ("cg", False): f"{_TEXT}, and selected table tuples (CG)",
    ("gcg", False): f"{_TEXT}, and a generator's descriptions of selected table tuples (GCG)",
    ("gc", False): f"{_TEXT}. findsum then appends a generator's descriptions of selected table tuples (GC)",
    ("tuples", False): "the selected tuples of one table row",
    ("cg", True): f"a brief: {_FACTS}, and {_SENTENCES} (CG)",
    ("gcg", True): f"a brief: a generator's descriptions of {_FACTS}, and {_SENTENCES} (GCG)",
    ("tuples", True): "one line item that findsum reads from the tables, with its change worked out",
}
_COLUMNS = {
    "scores": "findsum's decoding",
    "stock_scores": "stock generate",
    "random_scores": "random ratings",
    "no_network_scores": "no network",
}
_LABELS = {**LABELS, **METRICS, "bleu": "BLEU"}
_CONSTRAINED = (
    "findsum's decoding is constrained: each number is in the filing or derived from its cells. That comes from the "
    "decoding, and not from these weights. A true number can still be put on the wrong item or year."
)
_HELD = (
    "**The figures are true to the input because of findsum's decoding, and not because of these weights.** It lets "
    "the network write only a line item's own figures, periods and direction in a set wording, or one of the input's "
    "sentences. The network chooses among those, and writes nothing new. A misread table or a quote out of its "
    "context can still mislead, so a supported number does not make its sentence true."
)
_TRAINING_ADDS_LITTLE = (
    "**Training was measured to add next to nothing under this decoding.** In findsum's trial of CG, on a small LED "
    "with a shortlist of 4, the untrained backbone scored as well as the trained one, and no network beat findsum's "
    "`grounded`, which needs none (see Training in its `docs/results.md`). These weights were not compared with "
    "their own backbone."
)
_RATES = (
    "**The network writes no sentence.** findsum makes candidate sentences from the filing, each figure with its "
    "source. The network reads one at a time, with a smaller model's guess, and rates how much of it management's own "
    "section will have. findsum lays out the best rated. So the weights decide what is said, and the figures come from "
    "findsum. A misread table or a sentence out of its context can still mislead."
)
_ON_THE_PAPERS_TASK = (
    "**On this task, training was not shown to beat findsum's `grounded`, which needs no network.** In findsum's "
    "trials, on a small LED, the two were level (see Training in its `docs/results.md`)."
)
_ON_THE_SECOND_TRACK = (
    "It also reads last year's section, so its scores do not compare with the paper's. A sentence that it keeps from "
    "last year may no longer be true: read the draft before you use it."
)
_OF_A_CHOOSER = (
    "\n\nBrackets hold 95% intervals. The first three columns have the same candidates: rated by the network's "
    "chances, by the answers of the snippet above, and at random. The last is findsum's `grounded` on the same input. "
    "What these weights add is the first column's lead over the last."
)
_FREE = "Decoding is free, so this model can invent numbers."
# The Hub refuses a card whose licence it does not know, and a local folder's card may name any.
_COMMON_LICENCES = ("apache-2.0", "mit", "bsd-3-clause", "cc-by-4.0", "cc-by-sa-4.0", "cc-by-nc-4.0", "gemma")


def scores_table(test: dict[str, Any], style: str) -> str:
    """Return the test scores, with those of stock `generate` and of baselines beside them where they were measured."""
    ours = _estimates(test["scores"])
    if "stock_scores" not in test:
        return one_systems_table(ours, style)
    columns = {title: _estimates(test[key]) for key, title in _COLUMNS.items() if key in test}
    rows = {name: {column: one[name] for column, one in columns.items() if name in one} for name in ours}
    return score_table("metric", rows, style)


def _estimates(scores: dict[str, Any]) -> Columns:
    return {_LABELS[name]: Estimate(**one) if "low" in one else one["mean"] for name, one in scores.items()}


def render_card(manifest: Manifest) -> str:
    return "\n\n".join(filter(None, _paragraphs(manifest)))


def rescored_card(path: Path, before: Manifest, after: Manifest) -> str:
    """Return the card at `path` with its new scores and settings. The rest stays, since its user may have edited it."""
    card = read_text(path)
    if card == render_card(before):
        return render_card(after)
    lost, is_earlier_release = [], "saved" not in before.training  # Its card lacks paragraphs that today's has.
    # The header is left out, since at the card's end it would be no header.
    for old, new in zip(_paragraphs(before)[1:], _paragraphs(after)[1:], strict=True):
        if old and old.strip() in card:
            card = card.replace(old.strip(), new.strip(), 1)
        elif new and (old != new or is_earlier_release):
            lost.append(new)
    outcome = "the new scores and settings are at its end" if lost else "only its scores and settings are renewed"
    warnings.warn(f"{path} may have been edited, so its text is kept, and {outcome}", FindsumWarning, 2)
    return "\n\n".join((card, "## Scored again", *lost)) if lost else card


def _paragraphs(manifest: Manifest) -> tuple[str, ...]:
    recipe, training, test = manifest.recipe, manifest.training, manifest.test
    networks = (
        [
            one["samples"],
            one["steps"],
            one["best_step"],
            *(one["validation_loss"][str(at)] for at in (0, one["best_step"])),
        ]
        for one in training["networks"]
    )
    columns = ["samples", "steps", "step kept", "validation loss before", "at that step"]
    settings = "\n".join(f"{key} = {json.dumps(value)}" for key, value in recipe.items() if value is not None)
    return (
        _header(manifest),
        *_introduction(recipe),
        stock_section(recipe, training["saved"]) if "saved" in training else "",
        "## Scores",
        _scores(test, training["rows"]["test"], recipe["method"]) if test else "Not measured.",
        "## Training",
        f"From {_name(recipe['backbone'])}, on {training['rows']['train']:,} "
        f"train rows, with findsum {__version__}. Each line is one network.",
        format_table(
            ([f"{one:.3f}" if isinstance(one, float) else one for one in row] for row in networks),
            columns,
            "markdown",
        ),
        _licences(manifest),
        f"```toml\n{settings}\n```\n",
    )


def _header(manifest: Manifest) -> str:
    recipe, training = manifest.recipe, manifest.training
    summarizes = not (recipe["method"] == "tuples" or recipe.get("chooses") or training.get("saved", {}).get("chats"))
    licence = training.get("licences", {}).get(recipe["backbone"])
    header = {
        "language": "en",
        "library_name": "transformers",
        "pipeline_tag": "summarization" if summarizes else "text-generation",
        "tags": ["findsum", "summarization", "finance"],
        "base_model": recipe["backbone"] if _is_on_hub(recipe["backbone"]) else None,
        "license": licence if licence in _COMMON_LICENCES else None,
    }
    return f"---\n{yaml.safe_dump({key: one for key, one in header.items() if one}, sort_keys=False)}---"


def _is_on_hub(backbone: str) -> bool:
    return is_repo_id(backbone) and not Path(backbone).exists()


def _name(backbone: str) -> str:
    return escape_markdown(backbone if _is_on_hub(backbone) else Path(backbone).name)


def _licences(manifest: Manifest) -> str:
    known = manifest.training.get("licences", {})
    backbones = {"backbone": manifest.recipe, "generator's backbone": manifest.generator_recipe}
    return " ".join(
        f"The licence of the {role}, {_name(recipe['backbone'])}, is "
        f"{escape_markdown(known.get(recipe['backbone']) or 'not known')}."
        for role, recipe in backbones.items()
        if recipe
    )


def _scores(test: dict[str, Any], rows: int, method: str) -> str:
    text = f"On {rows:,} test rows.\n\n{scores_table(test, 'markdown')}\n\n`{test['signature']}`"
    if "random_scores" in test:
        text += _OF_A_CHOOSER
    elif "stock_scores" in test:
        text += (
            "\n\nBoth columns have findsum's inputs; brackets hold 95% intervals. The second scores the raw outputs of "
            "the snippet above"
        )
        text += ", so it lacks the generator's descriptions." if method == "gc" else "."
    return with_warnings(text, test.get("warnings", []))


def _introduction(recipe: dict[str, Any]) -> tuple[str, ...]:
    method, section, on_facts = recipe["method"], recipe["section"], recipe.get("tuple_source") == "facts"
    if method == "narrative":
        return (
            "# findsum: narrative",
            f"The network reads the first {recipe['input_tokens']:,} tokens of a UK annual report, and writes the "
            f"first {recipe['target_tokens']} of its narrative. findsum finds those in the report, and copies up to "
            "1,000 words from there. The method is from Orzhenovskii (2021), *T5-LONG-EXTRACT at FNS-2021 Shared "
            "Task*. The FNS data is by El-Haj et al.",
            "```console\nfindsum narrative report.pdf --model FOLDER_OR_HUB_ID\n```",
        )
    if recipe.get("chooses"):
        return _chooser_introduction(recipe)
    does = (
        f"Describes figures for the `{section}` section of a 10-K: it is the tuple-to-text generator of GC and GCG."
        if method == "tuples"
        else f"Writes the `{section}` section of a 10-K, without seeing that section's prose."
    )
    held = recipe["constrained"] and on_facts
    decoding = _HELD if held else _CONSTRAINED if recipe["constrained"] else _FREE
    if recipe["no_repeat_ngram"] and not held and not recipe.get("repeat_figures"):
        decoding += " Its n-gram blocking, as in the paper, can force a wrong figure."
    if recipe.get("mend"):
        decoding += " findsum then corrects the numbers that its checker calls wrong, or drops their sentences."
    decoding += " `findsum summarize` marks the figures that the filing does not support."
    if held and method != "tuples":
        decoding += f"\n\n{_TRAINING_ADDS_LITTLE}"
    return (
        f"# findsum: {method}, {section}",
        f"{does} The network never reads a whole filing. It reads {_READS[method, on_facts]}. The method is "
        f"{'adapted ' if on_facts else ''}from Liu et al. (2022), *Long Text and Multi-Table Summarization: Dataset "
        "and Method*.",
        "```console\nfindsum summarize 10-K.html --model FOLDER_OR_HUB_ID\n```",
        decoding,
    )


def _chooser_introduction(recipe: dict[str, Any]) -> tuple[str, ...]:
    method, section, previous = recipe["method"], recipe["section"], recipe["previous"]
    reads = "a generator's description (GCG)" if method == "gcg" else "a tuple (CG)"
    option = " --previous last-year.html" if previous else ""
    return (
        f"# findsum: {method}, {section}",
        f"Chooses the sentences of the `{section}` section of a 10-K, without seeing that section's prose. The network "
        f"never reads a whole filing, and gets a table's line item as {reads}. The method is adapted from Liu et al. "
        "(2022), *Long Text and Multi-Table Summarization: Dataset and Method*.",
        f"```console\nfindsum summarize 10-K.html --model FOLDER_OR_HUB_ID{option}\n```",
        f"{_RATES}\n\n{_ON_THE_SECOND_TRACK if previous else _ON_THE_PAPERS_TASK}",
    )
