"""One sequence-to-sequence model with its tokenizer: text to tokens, batches, and generation."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import GenerationConfig, LogitsProcessor, LogitsProcessorList

from findsum.errors import FindsumError
from findsum.models.neural.backbones import led_from_bart, length_limits, load_pretrained, speed_up
from findsum.models.neural.bigbird_attention import padded_length
from findsum.models.neural.constraint import AllowedNumbers, OnlyAllowedNumbers
from findsum.models.neural.inputs import Piece
from findsum.models.neural.packed_weights import packed_weights
from findsum.models.neural.repeats import LONGEST_REPEAT, NoRepeatedWords
from findsum.models.neural.shared_beams import sharing_inputs
from findsum.models.recipes import Recipe

IGNORED = -100  # The label that the loss skips.

Tokens = list[int]


class Network:
    def __init__(self, model: Any, tokenizer: Any, recipe: Recipe) -> None:
        speed_up(model)
        self.model, self.tokenizer, self.recipe = model, tokenizer, recipe
        self._end: int = tokenizer.eos_token_id
        self._start: Tokens = [token for token in tokenizer("")["input_ids"] if token != self._end]
        self._piece = cache(self._text_of)
        # The backbone's own settings are for another task. These are saved, for stock `generate`.
        model.generation_config = GenerationConfig(  # type: ignore[no-untyped-call]
            decoder_start_token_id=model.config.decoder_start_token_id,
            pad_token_id=tokenizer.pad_token_id,
            eos_token_id=self._end,
            forced_bos_token_id=next(iter(self._start), None),
            suppress_tokens=sorted(set(tokenizer.all_special_ids) - {self._end, *self._start}),
            max_new_tokens=recipe.target_tokens,
            min_new_tokens=recipe.min_tokens,
            num_beams=recipe.beams,
            no_repeat_ngram_size=recipe.no_repeat_ngram,
            **({"length_penalty": recipe.length_penalty} if recipe.beams > 1 else {}),
        )

    @classmethod
    def from_backbone(cls, recipe: Recipe) -> "Network":
        model, tokenizer = load_pretrained(recipe.backbone, recipe.dropout)
        model = led_from_bart(model, recipe.led_window) if recipe.led_window else model
        longest = padded_length(model.config, recipe.input_tokens) if _is_bigbird(model) else recipe.input_tokens
        needed = {"input_tokens": longest, "target_tokens": recipe.target_tokens}
        for (key, tokens), limit in zip(needed.items(), length_limits(model.config), strict=True):
            if tokens > limit:
                raise FindsumError(f"{key} is {tokens}, but {recipe.backbone} takes at most {limit}")
        return cls(model, tokenizer, recipe)

    @classmethod
    def load(cls, folder: Path, recipe: Recipe) -> "Network":
        model, tokenizer = load_pretrained(folder, use_safetensors=True)
        return cls(model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu"), tokenizer, recipe)

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def tokens(self, text: str) -> Tokens:
        return tokens_of(self.tokenizer, text)

    def source(self, prefix: str, text: Sequence[Piece], tables: Sequence[Piece] | None = None) -> Tokens:
        """Tables come after a separator and have their own budget. What they leave of it goes to the text."""
        head = [*self._start, *self.tokens(prefix)]
        tail = [self._end] if tables is None else [self._end, *self._fill(tables, self.recipe.tuple_tokens), self._end]
        return [*head, *self._fill(text, self.recipe.input_tokens - len(head) - len(tail), cut=True), *tail]

    def target(self, text: str) -> Tokens:
        """One that is cut has no end token, or the model would learn to stop in the middle of a sentence."""
        return [*self._start, *self.tokens(text), self._end][: self.recipe.target_tokens]

    def _fill(self, pieces: Sequence[Piece], budget: int, cut: bool = False) -> Tokens:
        kept = []
        for piece in pieces:
            tokens = self.tokens(f" {piece.text}")
            if len(tokens) <= budget or cut:
                kept.append((piece.place, tokens[: max(0, budget)]))
            if (budget := budget - len(tokens)) <= 0:
                break
        return [token for _, tokens in sorted(kept) for token in tokens]

    def batch(self, sources: Sequence[Tokens], targets: Sequence[Tokens] = ()) -> dict[str, Tensor]:
        ids = _padded(sources, self.tokenizer.pad_token_id)
        if _is_bigbird(self.model):
            extra = padded_length(self.model.config, self.recipe.input_tokens) - ids.shape[1]
            ids = torch.nn.functional.pad(ids, (0, extra), value=self.tokenizer.pad_token_id)
        positions = torch.arange(ids.shape[1])
        batch = {"input_ids": ids, "attention_mask": (positions < torch.tensor([[len(one)] for one in sources])).long()}
        if self.model.config.model_type == "led":
            batch["global_attention_mask"] = ((positions == 0) | (ids == self._end)).long()
        if targets:
            batch["labels"] = _padded(targets, IGNORED)
        return {name: tensor.to(self.model.device) for name, tensor in batch.items()}

    def generate(
        self, sources: Sequence[Tokens], allowed: Sequence[AllowedNumbers] = (), share: float = 1.0
    ) -> list[str]:
        """All in one batch. `allowed` has each source's numbers, if any. `share` shortens the outputs."""
        recipe = self.recipe
        sparing = recipe.repeat_figures and 0 < recipe.no_repeat_ngram < LONGEST_REPEAT
        rules: list[LogitsProcessor] = [NoRepeatedWords(recipe.no_repeat_ngram, self._piece)] if sparing else []
        rules += [OnlyAllowedNumbers(allowed, self._piece, self._end, recipe.beams)] if allowed else []
        self.model.eval()
        with (
            advice_on_memory("fewer beams need less"),
            torch.no_grad(),
            sharing_inputs(self.model, recipe.beams),
            packed_weights(self.model, len(sources) * recipe.beams),
        ):
            written = self.model.generate(
                **self.batch(sources),
                max_new_tokens=max(2, round(recipe.target_tokens * share)),
                min_new_tokens=int(recipe.min_tokens * share),
                no_repeat_ngram_size=LONGEST_REPEAT if sparing else recipe.no_repeat_ngram,
                logits_processor=LogitsProcessorList(rules),
            )
        return [self._decode(tokens).strip() for tokens in written.tolist()]

    def _text_of(self, token: int) -> str:
        """After another token, since a decoder drops the space before a text's first word."""
        return self._decode([*self.tokens("a"), token])[1:]

    def _decode(self, tokens: Tokens) -> str:
        text: str = self.tokenizer.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        return text


def tokens_of(tokenizer: Any, text: str) -> Tokens:
    """A "</s>" in a filing stays text."""
    found: Tokens = tokenizer(text, add_special_tokens=False, split_special_tokens=True, verbose=False)["input_ids"]
    return found


@contextlib.contextmanager
def advice_on_memory(advice: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # Only a GPU's allocator has an error class of its own.
        says_so = any(words in str(error) for words in ("can't allocate memory", "out of memory"))
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or says_so:
            raise FindsumError(f"out of memory; {advice}") from None
        raise


def _is_bigbird(model: Any) -> bool:
    return getattr(model.config, "attention_type", None) == "block_sparse"


def _padded(rows: Sequence[Tokens], value: int) -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value)
