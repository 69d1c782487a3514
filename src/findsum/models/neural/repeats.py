"""N-gram blocking that spares figures. Stock's bars ".5 billion" after "$1.5 billion", and so forces a wrong number."""

import re
from collections.abc import Callable
from typing import Any

import torch
from transformers import LogitsProcessor

from findsum.language.quantities import SCALE_WORDS
from findsum.periods.dates import MONTH

LONGEST_REPEAT = 24  # Tokens. Stock's blocking, at this length, still ends a loop of figures.

_STARTS_A_FIGURE = re.compile(rf"\d|\b{MONTH}\b", re.I)
_GOES_ON = re.compile(rf"[.,]$| ?%| (?:{'|'.join(SCALE_WORDS)}|percent)\b")


class NoRepeatedWords(LogitsProcessor):
    def __init__(self, size: int, piece: Callable[[int], str]) -> None:
        self._size, self._piece = size, piece

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        scores = scores.clone()
        for row, written in enumerate(input_ids.tolist()):
            opening = written[len(written) - self._size + 1 :]
            grams = (written[at : at + self._size] for at in range(len(written) - self._size + 1))
            repeats = {gram[-1] for gram in grams if gram[:-1] == opening}
            scores[row, [token for token in repeats if not self._is_of_a_figure(written[-1], token)]] = -torch.inf
        return scores

    def _is_of_a_figure(self, last: int, token: int) -> bool:
        piece, after_a_digit = self._piece(token), self._piece(last)[-1:].isdigit()
        return bool(_STARTS_A_FIGURE.search(piece) or (after_a_digit and _GOES_ON.match(piece)))


class OnOutput(LogitsProcessor):
    """Hides a causal model's prompt from another processor."""

    def __init__(self, inner: LogitsProcessor, prompt: int) -> None:
        self._inner, self._prompt = inner, prompt

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        return self._inner(input_ids[:, self._prompt :], scores)
