"""One model with its tokenizer: text to tokens, batches, and generation."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import takewhile
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import GenerationConfig, LogitsProcessor, LogitsProcessorList, NoRepeatNGramLogitsProcessor

from findsum.errors import FindsumError
from findsum.models.neural.allowed_numbers import AllowedNumbers
from findsum.models.neural.backbones import speed_up
from findsum.models.neural.bigbird_attention import padded_length
from findsum.models.neural.constraint import Constraint, HeldToGrammar, OnlyFirst
from findsum.models.neural.grammar import Grammar
from findsum.models.neural.inputs import Piece
from findsum.models.neural.packed_weights import packed_weights
from findsum.models.neural.repeats import LONGEST_REPEAT, NoRepeatedWords, OnOutput
from findsum.models.neural.shared_beams import sharing_inputs
from findsum.models.recipes import Recipe

IGNORED = -100  # The label that the loss skips.

_SAMPLE_TOKENS = 48

Tokens = list[int]


class Network:
    """An encoder and a decoder. `ChatNetwork` is its causal kind."""

    chats = False

    def __init__(self, model: Any, tokenizer: Any, recipe: Recipe) -> None:
        speed_up(model)
        self.model, self.tokenizer, self.recipe = model, tokenizer, recipe
        self._start, self._end = self._marks()
        self._pad: int = self._end if tokenizer.pad_token_id is None else tokenizer.pad_token_id
        self._piece = cache(partial(self._text_after, self.tokens("a")))
        self._loaded_generation = model.generation_config
        # The backbone's own settings are for another task. These are saved, for stock `generate`. They have no n-gram
        # blocking, which forces wrong figures, and no least length, which forces text after all has been said.
        model.generation_config = GenerationConfig(  # type: ignore[no-untyped-call]
            decoder_start_token_id=getattr(model.config, "decoder_start_token_id", None),
            pad_token_id=self._pad,
            eos_token_id=self._end,
            forced_bos_token_id=next(iter(self._start), None),
            bad_words_ids=[[token, token] for token in self._start] or None,
            suppress_tokens=sorted(set(tokenizer.all_special_ids) - {self._end, *self._start}),
            max_new_tokens=recipe.target_tokens,
            num_beams=recipe.beams,
            no_repeat_ngram_size=0,
            **({"length_penalty": recipe.length_penalty} if recipe.beams > 1 else {}),
        )

    def _marks(self) -> tuple[Tokens, int]:
        """The tokens that start an output, and the one that ends it."""
        end = self.tokenizer.eos_token_id
        return [token for token in self.tokenizer("")["input_ids"] if token != end], end

    def _frame(self) -> tuple[Tokens, Tokens, Tokens]:
        """The tokens before an input, between its text and its tables, and after it."""
        return self._start, [self._end], [self._end]

    def save(self, folder: Path) -> None:
        # The backbone's limit would have stock truncation cut the input short, or not at all.
        self.tokenizer.model_max_length = self.recipe.input_tokens + (self.recipe.target_tokens if self.chats else 0)
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def to_bf16(self) -> None:
        """For faster decoding. Buffers stay as they are, since rotary positions need their precision."""
        for weight in self.model.parameters():
            weight.data = weight.data.to(torch.bfloat16)

    def tokens(self, text: str) -> Tokens:
        return tokens_of(self.tokenizer, text)

    def size(self, line: str) -> float:
        """A line's tokens in an input. It is infinite if the network cannot write the line, token by token."""
        tokens = self.tokens(f" {line}")
        return len(tokens) + 1 if "".join(map(self._piece, tokens)).strip() == line else math.inf

    @property
    def room(self) -> int:
        """The tokens of an input that are left for its text."""
        head, _, tail = self._frame()
        return self.recipe.input_tokens - len(head) - len(tail)

    def source(self, prefix: str, text: Sequence[Piece] = (), tables: Sequence[Piece] | None = None) -> Tokens:
        """Tables come after a separator and have their own budget. What they leave of it goes to the text."""
        head, separator, tail = self._frame()
        opening = self.tokens(prefix)[: max(0, self.room)]
        rows = [] if tables is None else [*separator, *self._fill(tables, self.recipe.tuple_tokens)]
        return [*head, *opening, *self._fill(text, self.room - len(opening) - len(rows), cut=True), *rows, *tail]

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

    def batch(self, sources: Sequence[Tokens]) -> dict[str, Tensor]:
        ids = padded(sources, self._pad)
        if is_bigbird(self.model):
            extra = padded_length(self.model.config, self.recipe.input_tokens) - ids.shape[1]
            ids = torch.nn.functional.pad(ids, (0, extra), value=self._pad)
        positions = torch.arange(ids.shape[1])
        batch = {"input_ids": ids, "attention_mask": (positions < torch.tensor([[len(one)] for one in sources])).long()}
        if self.model.config.model_type == "led":
            batch["global_attention_mask"] = ((positions == 0) | (ids == self._end)).long()
        return {name: tensor.to(self.model.device) for name, tensor in batch.items()}

    def summed_loss(self, model: Any, sources: Sequence[Tokens], targets: Sequence[Tokens]) -> Any:
        """Over the targets' tokens. `model` is this network's, as Accelerate has wrapped it."""
        labels = padded(targets, IGNORED).to(self.model.device)
        return model(**self.batch(sources), labels=labels, use_cache=False).loss * sum(map(len, targets))

    def generate(
        self,
        sources: Sequence[Tokens],
        numbers: Sequence[AllowedNumbers] = (),
        share: float = 1.0,
        grammars: Sequence[Grammar] = (),
    ) -> list[str]:
        """All in one batch. `numbers` or `grammars` has each source's constraint. `share` shortens the outputs."""
        recipe, batch = self.recipe, self.batch(sources)
        prompt = batch["input_ids"].shape[1] if self.chats else 1
        # A grammar lets nothing be said twice, and its wordings must be free to repeat.
        ngram = 0 if grammars else recipe.no_repeat_ngram
        sparing = recipe.repeat_figures and 0 < ngram < LONGEST_REPEAT
        processors: list[LogitsProcessor] = [OnlyFirst(self._start)] if self._start else []
        processors += [NoRepeatedWords(ngram, self._piece)] if sparing else []
        processors += [NoRepeatNGramLogitsProcessor(LONGEST_REPEAT if sparing else ngram)] if ngram else []
        # A causal model may copy its prompt, so that is no part of what must not repeat.
        processors = [OnOutput(one, prompt) for one in processors] if self.chats else processors
        processors += [Constraint(numbers, self._piece, self._end, recipe.beams, prompt)] if numbers else []
        if of_beams := [grammar for grammar in grammars for _ in range(recipe.beams)]:
            processors.append(HeldToGrammar(of_beams, self.tokens, self._piece, self._end, prompt + len(self._start)))
        return self._texts(
            batch,
            recipe.beams,
            max_new_tokens=max(2, round(recipe.target_tokens * share)),
            min_new_tokens=int(recipe.min_tokens * share),
            length_penalty=recipe.length_penalty if recipe.beams > 1 else None,
            logits_processor=LogitsProcessorList(processors),
        )

    def chances(self, sources: Sequence[Tokens], answers: Sequence[str]) -> Tensor:
        """Return each source's chance of each answer, by the first token in which the answers differ."""
        targets = [self.target(one) for one in answers]
        shared = len(list(takewhile(lambda column: len(set(column)) == 1, zip(*targets, strict=False))))
        self.model.eval()
        with advice_on_memory("lower decoding_batch_size"), torch.no_grad():
            logits = self._logits_after(sources, targets[0][:shared])
        return logits[:, [one[shared] for one in targets]].float().softmax(1)

    def _logits_after(self, sources: Sequence[Tokens], written: Tokens) -> Tensor:
        begun = torch.tensor([[self.model.config.decoder_start_token_id, *written]] * len(sources))
        output = self.model(**self.batch(sources), decoder_input_ids=begun.to(self.model.device), use_cache=False)
        logits: Tensor = output.logits[:, -1]
        return logits

    def stock_generate(self, sources: Sequence[Tokens]) -> list[str]:
        """What stock `generate` writes with the generation config that was loaded, whatever the recipe now says."""
        ours, self.model.generation_config = self.model.generation_config, self._loaded_generation
        try:
            return self._texts(self.batch(sources), self._loaded_generation.num_beams or 1)
        finally:
            self.model.generation_config = ours

    def _texts(self, batch: dict[str, Tensor], beams: int, **settings: Any) -> list[str]:
        rows, width = batch["input_ids"].shape
        self.model.eval()
        with advice_on_memory("lower decoding_batch_size or beams"), torch.no_grad(), contextlib.ExitStack() as faster:
            if not self.chats:
                faster.enter_context(sharing_inputs(self.model, beams))
                faster.enter_context(packed_weights(self.model, rows * beams))
            written = self.model.generate(**batch, num_beams=beams, **settings)
        return [self._decode(tokens).strip() for tokens in written[:, width if self.chats else 1 :].tolist()]

    def sample(self, source: Tokens) -> str:
        """The start of an output, with no constraint and with its special tokens, to show how training goes."""
        most = min(_SAMPLE_TOKENS, self.recipe.target_tokens)
        self.model.eval()
        with torch.no_grad():
            (written,) = self.model.generate(
                **self.batch([source]), max_new_tokens=most, num_beams=1, length_penalty=None
            )
        return str(self.tokenizer.decode(written[len(source) if self.chats else 1 :]))

    def _text_after(self, word: Tokens, token: int) -> str:
        """A token's text after a word of one letter, since a decoder drops the space before a text's first word."""
        return self._decode([*word, token])[1:]

    def _decode(self, tokens: Tokens) -> str:
        tokens = [token for token in tokens if token != self._end]  # A chat's end of turn may not be marked special.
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


def is_bigbird(model: Any) -> bool:
    return getattr(model.config, "attention_type", None) == "block_sparse"


def padded(rows: Sequence[Tokens], value: int, side: str = "right") -> Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=value, padding_side=side)
