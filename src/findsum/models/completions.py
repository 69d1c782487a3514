"""A language model's reply, read without its thinking; and text measured in tokens, with no tokenizer at hand."""

import math
import re
from dataclasses import dataclass
from typing import Any

Messages = list[dict[str, str]]

_TAG = "(?:think|thinking|thought|reasoning)"
_OPENS = re.compile(rf"<{_TAG}>|\[THINK\]|◁think▷|<\|channel\|>analysis", re.I)
_CLOSES = re.compile(rf"</{_TAG}>|\[/THINK\]|◁/think▷|<\|channel\|>final<\|message\|>", re.I)
# Some chat templates open the tag themselves, so thinking that was cut short has no tag at all.
_MUSING = re.compile(r"(?:Okay|OK|Alright|Hmm|So,|Let me|Let's|(?:First, )?(?:I|We) need to|The user|Thinking)\b")
_PIECE = re.compile(r"[A-Za-z]{1,12}|\s(?=[\d\s])|\n|\S")
_FEWEST_CUT_TOKENS = 256  # A smaller count is a server that does not count, or counts only what it had not cached.
_KEPT_TOKENS = 4  # Ollama adds the first few tokens to what it keeps.


@dataclass(frozen=True, slots=True)
class Completion:
    """`thought` says whether the model spent tokens on thinking. A count is 0 where the server gives none."""

    text: str
    finish_reason: object
    thought: bool
    prompt_tokens: int
    reply_tokens: int

    @property
    def is_cut(self) -> bool:
        return self.finish_reason == "length"


def read_completion(reply: Any) -> Completion:
    """Return the first choice of a chat completion's JSON. Other JSON raises the error of its first wrong part."""
    choice, usage = reply["choices"][0], reply.get("usage") or {}
    message, finish = choice.get("message") or {}, choice.get("finish_reason")
    content = message.get("content") or ""
    parts = content if isinstance(content, list) else [{"type": "text", "text": content}]
    whole = "".join(part["text"] for part in parts if part.get("type", "text") in ("text", "output_text")).strip()
    text = _without_thinking(whole, finish == "length")
    thought = (
        text != whole
        or any(message.get(field) for field in ("reasoning", "reasoning_content", "thinking"))
        or any(part.get("type") in ("thinking", "reasoning") for part in parts)
        or (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
        or (finish == "length" and not text)
    )
    counts = (int(usage.get(name) or 0) for name in ("prompt_tokens", "completion_tokens"))
    return Completion(text, "refusal" if message.get("refusal") else finish, bool(thought), *counts)


def _without_thinking(text: str, is_cut: bool) -> str:
    *thinking, answer = _CLOSES.split(text)
    if is_cut and not thinking and _MUSING.match(answer):
        return ""
    return _OPENS.split(answer)[0].strip()


def most_tokens(text: str) -> int:
    """Return about how many tokens the least thrifty tokenizers take. They give each digit its own."""
    return math.ceil(1.05 * len(_PIECE.findall(text)))


def was_truncated(messages: Messages, prompt_tokens: int) -> bool:
    """Return whether a server that reports `prompt_tokens` read only a part of the messages.

    No word takes less than a token. Above that, a power of two is a cut: it is a context's size, or half of it.
    """
    if prompt_tokens < _FEWEST_CUT_TOKENS:
        return False
    text = "\n".join(message["content"] for message in messages)
    is_round = prompt_tokens > 1000 and abs(prompt_tokens - 2 ** round(math.log2(prompt_tokens))) <= _KEPT_TOKENS
    return prompt_tokens < 0.95 * len(text.split()) or (is_round and prompt_tokens < most_tokens(text))
