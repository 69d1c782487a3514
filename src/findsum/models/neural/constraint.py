"""Constrained decoding: only tokens that keep a text within a rule."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import accumulate, islice
from typing import Any

import torch
from transformers import LogitsProcessor

from findsum.models.neural.allowed_numbers import AllowedNumbers
from findsum.models.neural.grammar import Grammar

_LOOKED_AT = 200  # Of a beam's likeliest tokens. Past them, only one that lets the text go on is sought.
_LAST_RESORT = -30.0


class Constraint(LogitsProcessor):
    """Judges the text that a token would make, so it does not matter how a tokenizer cuts words and numbers."""

    def __init__(
        self, rules: Sequence[AllowedNumbers], piece: Callable[[int], str], end: int, beams: int, prompt: int
    ) -> None:
        """`rules` has one for each input. The output starts after `prompt` tokens."""
        self._rules = [one for one in rules for _ in range(beams)]
        self._piece, self._end, self._prompt = piece, end, prompt
        self._needed = 2 * beams if beams > 1 else 1  # The search takes no more than this from any one beam.

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        kept = torch.full_like(scores, -torch.inf)
        likeliest = scores.topk(min(_LOOKED_AT, scores.shape[1])).indices.tolist()
        for row, (written, tokens) in enumerate(zip(input_ids[:, self._prompt :].tolist(), likeliest, strict=True)):
            if self._end in written:
                kept[row] = scores[row]
                continue
            allows = self._rules[row].after("".join(map(self._piece, written)))
            chosen = self._allowed(allows, tokens, self._needed)
            kept[row, chosen] = scores[row, chosen]
            if not kept[row, chosen].isfinite().any():
                # N-gram blocking, or the least length, may have barred the only way on.
                chosen = self._allowed(allows, scores[row].argsort(descending=True).tolist(), 1) or [self._end]
                kept[row, chosen] = scores[row, chosen].clamp(min=_LAST_RESORT)
        return kept

    def _allowed(self, allows: Callable[[str, bool], bool], tokens: Iterable[int], count: int) -> list[int]:
        # A token with no text is judged as an end, or a beam could stall on it inside a number.
        pieces = ((token, "" if token == self._end else self._piece(token)) for token in tokens)
        return list(islice((token for token, piece in pieces if allows(piece, not piece)), count))


class HeldToGrammar(LogitsProcessor):
    """Allows a grammar's words, each cut as the tokenizer cuts it. Cut any other way, it would confuse the network."""

    def __init__(
        self,
        grammars: Sequence[Grammar],
        tokens: Callable[[str], list[int]],
        piece: Callable[[int], str],
        end: int,
        prompt: int,
    ) -> None:
        """`grammars` has one for each beam. The output's text starts after `prompt` tokens."""
        self._grammars, self._piece, self._end, self._prompt = grammars, piece, end, prompt

        @cache
        def next_tokens(word: str) -> dict[str, int]:
            """Each of a word's tokens, by the part of the word before it."""
            own = tokens(word)
            return dict(zip(accumulate(map(piece, own), initial=""), own, strict=False))

        self._next_tokens = next_tokens

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        if input_ids.shape[1] < self._prompt:
            return scores
        kept = torch.full_like(scores, -torch.inf)
        for row, written in enumerate(input_ids[:, self._prompt :].tolist()):
            text = "".join(map(self._piece, written))
            allowed = self._end not in written and self._allowed(self._grammars[row], text)
            chosen = allowed or [self._end]
            own = scores[row, chosen]
            # The least length may have barred the end where nothing is left to say.
            kept[row, chosen] = own if own.isfinite().any() else _LAST_RESORT
        return kept

    def _allowed(self, grammar: Grammar, text: str) -> list[int]:
        _, space, begun = text.rpartition(" ")
        tokens = {self._next_tokens(space + word).get(space + begun) for word in grammar.words_at(text)}
        if begun:
            tokens |= {self._next_tokens(f" {word}").get("") for word in grammar.words_at(f"{text} ")}
        return [token for token in tokens if token is not None] + [self._end] * grammar.is_complete(text)


class OnlyFirst(LogitsProcessor):
    """Bars the start token after its place. Fine-tuned bart-large and led-large are known to write nothing else."""

    def __init__(self, start: Sequence[int]) -> None:
        self._start = list(start)

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        if input_ids.shape[1] <= len(self._start):
            return scores
        return scores.index_fill(1, torch.tensor(self._start, device=scores.device), -torch.inf)
