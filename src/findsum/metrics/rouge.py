"""ROUGE F1 as the `rouge-score` package defines it, with optional stemming and ROUGE-Lsum."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import fast_rouge

from findsum.language.sentences import sentences

_NAMES = ("rouge1", "rouge2", "rougeL")


@dataclass(frozen=True, slots=True)
class Rouge:
    stem: bool = False
    lsum: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return (*_NAMES, "rougeLsum") if self.lsum else _NAMES

    @property
    def signature(self) -> str:
        return f"rouge:f1,{'porter' if self.stem else 'nostem'}{',lsum' * self.lsum}"

    def __call__(self, reference: str, summary: str) -> list[float]:
        """Return the scores as fractions, in the order of `names`."""
        # rouge-rust gives the same scores about 90 times as fast, but has no stemmer and no Lsum.
        texts = (" ".join(_tokenizer(True).tokenize(text)) if self.stem else text for text in (reference, summary))
        found = fast_rouge.score(*texts)
        scores = [found[name].fmeasure for name in _NAMES]
        return [*scores, self._lsum(reference, summary)] if self.lsum else scores

    def _lsum(self, reference: str, summary: str) -> float:
        """rouge-score takes each line for a sentence, so the texts are first split into one sentence a line."""
        from rouge_score.rouge_scorer import RougeScorer

        scorer = RougeScorer(["rougeLsum"], tokenizer=_tokenizer(self.stem))
        return float(scorer.score(*("\n".join(sentences(text)) for text in (reference, summary)))["rougeLsum"].fmeasure)


PLAIN = Rouge()


@cache
def _tokenizer(stem: bool) -> Any:
    from rouge_score.tokenizers import DefaultTokenizer

    return DefaultTokenizer(stem)
