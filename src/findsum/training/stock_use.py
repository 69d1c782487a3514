"""The part of a checkpoint's card on stock transformers: the input's format, and a snippet that runs."""

import json
from pathlib import Path
from typing import Any

from findsum.dataset.example import REFERENCE_WORDS, SEGMENT_COUNTS
from findsum.models.candidates import Candidate
from findsum.models.neural.chooser import ANSWERS, CHAT_TASK
from findsum.models.prompts import instruction
from findsum.records import SECTION_TITLES
from findsum.storage.files import read_text

# A made-up company's input.
_PASSAGE = "We opened 37 shops during 2023."
_FACT = "revenue: $123.5 million in 2023, $110.0 million in 2022; increased $13.5 million or 12.2%."
_DESCRIPTION = "Revenue was $123.5 million in 2023."
_LAST_YEAR = "Our sales reached $110.0 million."
_CELLS = "Revenue | | 123.5 & 123,456 | 2023 ;"
_FIGURES = "revenue | $123.5 million, from $110.0 million, increase $13.5 million or 12.2% | 2023 ;"
_REPORT = "Made-up Shops plc Annual Report 2023 Chairman's statement We opened 37 shops during the year."


def saved_settings(folder: Path) -> dict[str, Any]:
    """Return what the card needs to know of the files that stock transformers loads."""
    config, generation = (json.loads(read_text(folder / name)) for name in ("config.json", "generation_config.json"))
    return {
        "model_type": config["model_type"],
        "chats": not config.get("is_encoder_decoder"),
        "no_repeat_ngram": generation.get("no_repeat_ngram_size") or 0,
    }


def stock_section(recipe: dict[str, Any], saved: dict[str, Any]) -> str:
    """Return the section in Markdown. `saved` is from `saved_settings`."""
    return "\n\n".join(
        (
            "## With stock transformers",
            _caveats(recipe, saved),
            _format(recipe),
            f"```python\n{_snippet(recipe, saved)}\n```",
        )
    )


def _caveats(recipe: dict[str, Any], saved: dict[str, Any]) -> str:
    if recipe["method"] == "narrative":
        return "Stock `generate` writes only the narrative's opening. That is no summary, so it is not scored."
    if recipe.get("chooses"):
        return (
            f"**Stock `generate` writes no summary,** only one candidate's rating: {', '.join(ANSWERS)}. "
            "findsum makes the candidates, and takes the mean of those answers, weighted by their chances."
        )
    text = (
        "**Stock `generate` has none of findsum's constraints or checks, so it can write false figures and false "
        "sentences.** It does not select the input either, and a filing's raw text is not what the network learnt from."
    )
    if saved["no_repeat_ngram"]:
        return f"{text} The saved config blocks n-grams, which forces wrong figures: pass `no_repeat_ngram_size=0`."
    return f"{text} The saved config has no n-gram blocking, which would force wrong figures. Text may repeat."


def _format(recipe: dict[str, Any]) -> str:
    text = f"`text` shows the input's format, for a made-up company. It may have {recipe['input_tokens']:,} tokens."
    if recipe.get("chooses"):
        text += " It opens with the candidate's kind, and the smaller model's guess in tenths."
    if recipe["method"] not in ("tuples", "narrative") and recipe.get("tuple_source") != "facts":
        text += f" The summary has {SEGMENT_COUNTS[recipe['section']]} parts, each written from an input of its own."
        if recipe["models"] == "per-segment":
            text += ' Part 2 has its own network, with `subfolder="segment-2"`, and so on.'
    if recipe.get("tokenised"):
        text += (
            " This network learnt from the official release, so give it lower-cased, tokenised text: `$ 7.9 million`."
        )
    return text


def example_input(recipe: dict[str, Any], chats: bool) -> str:
    """Return a made-up input in the format that the recipe's network reads."""
    method, section, source = recipe["method"], recipe["section"], recipe.get("tuple_source")
    if method == "narrative":
        return f"summarize: {_REPORT}"
    if method == "tuples":
        return f"Describe: {_FACT} This period: in 2023." if source == "facts" else f"Describe: {_CELLS}"
    if recipe.get("chooses"):
        fact = _DESCRIPTION if method == "gcg" else _FACT
        kind, before = ("repeated fact", _LAST_YEAR) if recipe["previous"] else ("fact", "")
        return (CHAT_TASK if chats else "") + Candidate(kind, fact, 0.6, last_year=before).question()
    if source == "facts":
        title = f"{SECTION_TITLES[section]} for the year ended December 31, 2023"
        text = "\n".join((title, "Facts:", _DESCRIPTION if method == "gcg" else _FACT, "Sentences:", _PASSAGE))
        words = REFERENCE_WORDS[section]
    else:
        tables = {"cg": _FIGURES if source == "figures" else _CELLS, "gcg": _DESCRIPTION}.get(method)
        separator = "\n" if chats else "</s>"
        text = f"Part 1: {_PASSAGE}{separator} {tables}" if tables else f"Part 1: {_PASSAGE}"
        words = REFERENCE_WORDS[section] // SEGMENT_COUNTS[section]
    return f"{instruction(section, words)}\n\n{text}" if chats else text


def _snippet(recipe: dict[str, Any], saved: dict[str, Any]) -> str:
    kind = "AutoModelForCausalLM" if saved["chats"] else "AutoModelForSeq2SeqLM"
    lines = [
        f"from transformers import {kind}, AutoTokenizer",
        "",
        'name = "FOLDER_OR_HUB_ID"',
        f"tokenizer, model = AutoTokenizer.from_pretrained(name), {kind}.from_pretrained(name)",
        f'text = """{example_input(recipe, saved["chats"])}"""',
    ]
    if saved["chats"]:
        lines += [
            'turns = [{"role": "user", "content": text}]',
            "inputs = tokenizer.apply_chat_template(",
            '    turns, add_generation_prompt=True, enable_thinking=False, return_dict=True, return_tensors="pt"',
            ")",
            'output = model.generate(**inputs)[0, inputs["input_ids"].shape[1] :]',
        ]
    else:
        # BigBird was trained with sparse attention, which stock gives up on a short input.
        is_sparse = saved["model_type"] == "bigbird_pegasus" and not recipe.get("chooses")
        padding = 'padding="max_length", ' if is_sparse else ""
        limit = f"truncation=True, max_length={recipe['input_tokens']}"
        lines.append(f'inputs = tokenizer(text, {padding}{limit}, return_tensors="pt")')
        if saved["model_type"] == "led":
            lines += [
                'inputs["global_attention_mask"] = (inputs["input_ids"] == tokenizer.eos_token_id).long()',
                'inputs["global_attention_mask"][:, 0] = 1',
            ]
        lines.append("output = model.generate(**inputs)[0]")
    return "\n".join([*lines, "print(tokenizer.decode(output, skip_special_tokens=True).strip())"])
