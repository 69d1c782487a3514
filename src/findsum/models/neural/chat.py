"""A causal language model with a chat template, as a network. It is tuned with LoRA."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from jinja2 import TemplateError
from torch import Tensor

from findsum.errors import FindsumError
from findsum.models.neural.network import IGNORED, Network, Tokens, padded
from findsum.runtime.extras import require_extra

_QUESTION, _ANSWER = "findsum-question", "findsum-answer"


class ChatNetwork(Network):
    chats = True

    def _marks(self) -> tuple[Tokens, int]:
        """An answer ends with the token that the template puts after it."""
        after = self._rendered(answered=True).rpartition(_ANSWER)[2].strip()
        first = next(iter(self._with_specials(after)), None)
        return (
            [],
            first
            if first is not None and first in self.tokenizer.added_tokens_decoder
            else self.tokenizer.eos_token_id,
        )

    def _frame(self) -> tuple[Tokens, Tokens, Tokens]:
        head, tail = self._around_question
        return head, self.tokens("\n"), tail

    @cached_property
    def _around_question(self) -> tuple[Tokens, Tokens]:
        """The template is tokenized apart from the filing, whose text can then never be a special token."""
        before, _, after = self._rendered(answered=False).partition(_QUESTION)
        return self._with_specials(before), self._with_specials(after)

    def _rendered(self, answered: bool) -> str:
        turns = [{"role": "user", "content": _QUESTION}, {"role": "assistant", "content": _ANSWER}][: 1 + answered]
        options = {"tokenize": False, "add_generation_prompt": not answered, "enable_thinking": False}
        try:
            return str(self.tokenizer.apply_chat_template(turns, **options))
        except TemplateError as error:
            raise FindsumError(f"{self.recipe.backbone}: its chat template fails: {error}") from None

    def _with_specials(self, text: str) -> Tokens:
        return list(self.tokenizer(text, add_special_tokens=False)["input_ids"])

    def add_adapters(self) -> None:
        """Freezes the model, and adds LoRA's weights to each of its linear layers but the last."""
        require_extra("train", "LoRA", "peft")
        import peft

        rank = self.recipe.lora_rank
        torch.manual_seed(self.recipe.seed)
        settings = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear")
        self.model = peft.get_peft_model(self.model, settings)

    def save(self, folder: Path) -> None:
        """With the adapters merged, so that the checkpoint needs neither peft nor the backbone."""
        if hasattr(self.model, "merge_and_unload"):
            self.model = self.model.merge_and_unload()
        super().save(folder)

    def batch(self, sources: Sequence[Tokens]) -> dict[str, Tensor]:
        """Padded on the left, so that every output starts in the same column."""
        ids, mask = padded(sources, self._pad, "left"), padded([[1] * len(one) for one in sources], 0, "left")
        return {"input_ids": ids.to(self.model.device), "attention_mask": mask.to(self.model.device)}

    def summed_loss(self, model: Any, sources: Sequence[Tokens], targets: Sequence[Tokens]) -> Any:
        labels = padded(targets, IGNORED, "left").to(self.model.device)
        texts = [[*source, *target[:-1]] for source, target in zip(sources, targets, strict=True)]
        predicted = self._last_logits(model, texts, labels.shape[1]).flatten(0, 1).float()
        return torch.nn.functional.cross_entropy(predicted, labels.flatten(), ignore_index=IGNORED, reduction="sum")

    def _logits_after(self, sources: Sequence[Tokens], written: Tokens) -> Tensor:
        return self._last_logits(self.model, [[*source, *written] for source in sources], 1)[:, 0]

    def _last_logits(self, model: Any, texts: Sequence[Tokens], count: int) -> Tensor:
        """The prompt's logits would take more memory than all the rest."""
        batch = self.batch(texts)
        positions = (batch["attention_mask"].cumsum(1) - 1).clamp(min=0)
        logits: Tensor = model(**batch, position_ids=positions, logits_to_keep=count, use_cache=False).logits
        return logits[:, -count:]
