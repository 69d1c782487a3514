"""Chat completions from a server whose limits are learned as it answers: its parameters, context and need to think."""

import math
import re
from dataclasses import replace
from typing import Any

from findsum.errors import FindsumError
from findsum.language.sentences import sentences
from findsum.models.chat_server import ChatServer, Rejected
from findsum.models.completions import Completion, Messages, most_tokens, read_completion, was_truncated

SMALLEST_CONTEXT = 500

_TOKENS_A_WORD = 3  # Figures take many tokens.
_THINKING = (0, 8_000, 25_000)  # Tokens for thinking. The next is allowed when one runs out.
_REPLY_SHARE, _THINKERS_SHARE = 0.35, 0.6  # The most of a context that is kept for the reply.
_TEMPLATE_TOKENS = 60
# As OpenAI, vLLM, llama.cpp, transformers and others refuse a long prompt. Most state the size.
_TOO_LONG = re.compile(
    r'(?:maximum context length (?:is|of)|"n_ctx":|context length of only|tokens >|tokens allowed|model takes at most)'
    r" ?\(?(\d{3,9})"
    r"|context_length_exceeded(?!.*context length)|exceed_context_size(?!.*n_ctx)",
    re.S,
)
_PARAMETER = re.compile(r'"param": ?"(\w+)"')


class DoesNotFit(FindsumError):
    """The prompt was too long. The client now knows of a smaller context, so plan again."""


class ChatClient:
    def __init__(self, url: str, context: int | None) -> None:
        if context is not None and context < SMALLEST_CONTEXT:
            raise FindsumError(f"a context must have at least {SMALLEST_CONTEXT:,} tokens")
        self._server = ChatServer(url)
        self.error = self._server.error
        self._context = context or math.inf
        self.why_small = f"the context has {context or 0:,} tokens"
        self._thinking = 0
        self._limit_name: str | None = "max_tokens"  # Ollama reads no other, and reasoning models refuse it.
        self._settings = {"temperature": 0}

    def plan(self, words: int) -> tuple[int, float]:
        """Return how many of these words to ask for, and how many tokens that leaves for the prompt."""
        words = int(min(words, _REPLY_SHARE * self._context / _TOKENS_A_WORD))
        return words, self._context - self._reply_tokens(words) - _TEMPLATE_TOKENS

    def complete(self, messages: Messages, words: int) -> Completion:
        """Return a reply of about `words`, in whole sentences and without its thinking, or raise `DoesNotFit`."""
        while True:
            reply, allowed = self._ask(messages, words), self._reply_tokens(words)
            self._require_fit(messages, reply, allowed)
            if not (reply.is_cut and reply.thought and self._allow_more_thinking(words)):
                break
        if reply.finish_reason in ("content_filter", "refusal"):
            cause = "the model refused" if reply.finish_reason == "refusal" else "its content filter stopped the reply"
            raise self.error(cause)
        # The last sentence of a reply that was cut may end inside a number.
        text = reply.text[: reply.text.rfind("".join(sentences(reply.text)[-1:]))] if reply.is_cut else reply.text
        if not text.strip():
            spent = reply.is_cut and reply.thought
            cause = f"it spent {allowed:,} tokens thinking" if spent else f"it stopped for {reply.finish_reason!r}"
            raise self.error(f"the model wrote no whole sentence ({cause})")
        return replace(reply, text=self._server.without_key(text.strip().encode(errors="replace").decode()))

    def _reply_tokens(self, words: int) -> int:
        share = _THINKERS_SHARE if self._thinking else _REPLY_SHARE
        return int(min(_TOKENS_A_WORD * words + self._thinking, share * self._context))

    def _allow_more_thinking(self, words: int) -> bool:
        """Return whether the reply's limit could be raised. In a known context that takes room from the prompt."""
        before = self._reply_tokens(words)
        self._thinking = next((more for more in _THINKING if more > self._thinking), self._thinking)
        if (raised := self._reply_tokens(words) > before) and self._context < math.inf:
            raise DoesNotFit(f"{self.why_small}, and the model's thinking used them up")
        return raised

    def _ask(self, messages: Messages, words: int) -> Completion:
        while True:
            allowed = self._reply_tokens(words)
            body: dict[str, Any] = {"model": self._server.model, "messages": messages, **self._settings}
            if self._limit_name:
                body[self._limit_name] = allowed
            try:
                answer = self._server.request("chat/completions", body)
            except Rejected as rejection:
                self._adapt(rejection, _size(messages) + allowed)
                continue
            try:
                return read_completion(answer)
            except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
                raise self.error("its reply is not a chat completion") from None

    def _adapt(self, rejection: Rejected, tokens: int) -> None:
        """Drop or rename the parameter that the server refused, or learn its context. Each is done only once."""
        if too_long := _TOO_LONG.search(rejection.body):
            stated = int(too_long[1] or 0)
            is_news = 0 < stated < self._context
            why = f"the server's context has {stated:,} tokens" if is_news else "the server refused a longer prompt"
            self._shrink(stated if is_news else min(tokens, self._context) // 2, why)
        named = _PARAMETER.search(rejection.body)
        blamed = named[1] if named else str(rejection)
        if "temperature" in blamed and self._settings:
            self._settings = {}
        elif self._limit_name == "max_tokens" and "max_tokens" in blamed:
            self._limit_name, self._thinking = "max_completion_tokens", max(self._thinking, _THINKING[1])
        elif self._limit_name and self._limit_name in blamed:
            self._limit_name = None
        else:
            raise rejection

    def _require_fit(self, messages: Messages, reply: Completion, allowed: int) -> None:
        """Ollama cuts a long prompt in silence, and some servers end a reply where the context does."""
        if was_truncated(messages, reply.prompt_tokens):
            why = f"the server cut the prompt to {reply.prompt_tokens:,} tokens (raise its context, or give --context)"
            self._shrink(min(reply.prompt_tokens, 0.8 * self._context), why)
        used = reply.prompt_tokens + reply.reply_tokens
        if reply.is_cut and 0 < reply.reply_tokens < allowed / 2 and SMALLEST_CONTEXT <= used < self._context:
            self._shrink(used, f"the server stopped its reply at {used:,} tokens")

    def _shrink(self, context: float, why: str) -> None:
        if context < SMALLEST_CONTEXT:
            raise self.error(f"{why}, and findsum needs {SMALLEST_CONTEXT:,}")
        self._context, self.why_small = context, why
        raise DoesNotFit(why)


def _size(messages: Messages) -> int:
    return sum(most_tokens(message["content"]) for message in messages)
