"""A checkpoint's card for the Hub."""

import json
import warnings
from pathlib import Path
from typing import Any

import yaml

from findsum import __version__
from findsum.errors import FindsumWarning
from findsum.files import read_text
from findsum.hub import is_repo_id
from findsum.metrics.narrative_scores import LABELS
from findsum.metrics.results import with_warnings
from findsum.metrics.score_table import Estimate, one_systems_table
from findsum.metrics.scoring import METRICS
from findsum.models.checkpoint import Manifest
from findsum.text_tables import escape_markdown, format_table

_METHODS = {
    "text": "from the filing's selected text",
    "cg": "from the filing's selected text and table tuples (CG)",
    "gcg": "from the filing's selected text and generated descriptions of its table tuples (GCG)",
    "gc": "by joining a summary of the text to generated descriptions of table tuples (GC)",
    "tuples": "by describing selected table tuples. It is the tuple-to-text generator of GC and GCG",
}
_NARRATIVE = (
    "# findsum: narrative",
    "Finds where the narrative of a UK annual report begins, and copies up to 1,000 words from there. The method is "
    "from Orzhenovskii (2021), *T5-LONG-EXTRACT at FNS-2021 Shared Task*. The FNS data is by El-Haj et al.",
    "```console\nfindsum narrative report.pdf --model FOLDER_OR_HUB_ID\n```",
)
_LABELS = {**LABELS, **METRICS, "bleu": "BLEU"}
_CONSTRAINED = (
    "Decoding is constrained: each number is in the filing or derived from its cells. "
    "A true number can still be put on the wrong item or year."
)
_HELD = (
    "Decoding is held to the input: a sentence gives one line item's own figures, periods and direction in a set "
    "wording, or quotes the filing. A misread table or a quote out of its context can still mislead."
)
_FREE = "Decoding is free, so this model can invent numbers."


def scores_table(test: dict[str, Any], style: str) -> str:
    scores = {_LABELS[name]: Estimate(**one) if "low" in one else one["mean"] for name, one in test["scores"].items()}
    return one_systems_table(scores, style)


def render_card(manifest: Manifest) -> str:
    return "\n\n".join(_paragraphs(manifest))


def rescored_card(path: Path, before: Manifest, after: Manifest) -> str:
    """Return the card at `path` with its new scores and settings. The rest stays, since its user may have edited it."""
    card = read_text(path).replace("\r\n", "\n")
    if card == render_card(before):
        return render_card(after)
    changes = [(old, new) for old, new in zip(_paragraphs(before), _paragraphs(after), strict=True) if old != new]
    lost = [new for old, new in changes if old.strip() not in card]
    for old, new in changes:
        card = card.replace(old.strip(), new.strip(), 1)
    outcome = "the new scores and settings are at its end" if lost else "only its scores and settings are renewed"
    warnings.warn(f"{path} may have been edited, so its text is kept, and {outcome}", FindsumWarning, 2)
    return "\n\n".join((card, "## Scored again", *lost)) if lost else card


def _paragraphs(manifest: Manifest) -> tuple[str, ...]:
    recipe, training, test = manifest.recipe, manifest.training, manifest.test
    backbone = recipe["backbone"]
    on_hub = is_repo_id(backbone) and not Path(backbone).exists()
    header = {"language": "en", "library_name": "transformers", "tags": ["findsum", "summarization", "finance"]}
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
        f"---\n{yaml.safe_dump(header | ({'base_model': backbone} if on_hub else {}), sort_keys=False)}---",
        *(_NARRATIVE if recipe["method"] == "narrative" else _introduction(recipe)),
        "## Scores",
        _scores(test, training["rows"]["test"]) if test else "Not measured.",
        "## Training",
        f"From {escape_markdown(backbone if on_hub else Path(backbone).name)}, on {training['rows']['train']:,} "
        f"train rows, with findsum {__version__}. Each line is one network.",
        format_table(
            ([f"{one:.3f}" if isinstance(one, float) else one for one in row] for row in networks),
            columns,
            "markdown",
        ),
        f"```toml\n{settings}\n```\n",
    )


def _scores(test: dict[str, Any], rows: int) -> str:
    text = f"On {rows:,} test rows.\n\n{scores_table(test, 'markdown')}\n\n`{test['signature']}`"
    return with_warnings(text, test.get("warnings", []))


def _introduction(recipe: dict[str, Any]) -> tuple[str, ...]:
    on_facts = recipe.get("tuple_source") == "facts"
    decoding = _FREE if not recipe["constrained"] else _HELD if on_facts else _CONSTRAINED
    return (
        f"# findsum: {recipe['method']}, {recipe['section']}",
        f"Summarizes the `{recipe['section']}` section of a 10-K {_METHODS[recipe['method']]}. The method is from "
        "Liu et al. (2022), *Long Text and Multi-Table Summarization: Dataset and Method*.",
        "```console\nfindsum summarize 10-K.html --model FOLDER_OR_HUB_ID\n```",
        f"{decoding} `findsum summarize` marks the figures that the filing "
        "does not support. Stock transformers loads the weights, but does not select the input.",
    )
