"""A language model behind an OpenAI-compatible endpoint, as a summarizer: it writes, and mends its wrong numbers."""

import math
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import cache, partial
from typing import Any

from findsum.checking.checker import Checker
from findsum.checking.numbers import Number
from findsum.dataset.example import REFERENCE_WORDS, Row
from findsum.errors import FindsumError, FindsumWarning
from findsum.language.sentences import sentences, word_count
from findsum.models.base import Summarizer
from findsum.models.chat_client import ChatClient, DoesNotFit
from findsum.models.completions import most_tokens
from findsum.models.prompts import FACT_SHARE, INPUT_WORDS, Brief, brief_of
from findsum.models.reader_prompt import Prompt, reader_prompt, repair_messages
from findsum.models.summary import Block, Summary, Text, checked
from findsum.records import MDA_PLACES, SECTION_TITLES, Example, Filing
from findsum.selection.document import Document
from findsum.selection.storage import DEFAULT, load_selectors

ROUNDS = 2

_READER_WORDS = 400
_KEPT_SHARE = 0.75  # Of its supported numbers, which a mended summary must still have.
_MOST_FITTINGS = 6


class Endpoint(Summarizer):
    """`url` is the API's base, with the model's name after a "#" if it serves several. `context` is its size in tokens.

    `repair` sends wrong numbers back. By default it does so for a filing, and not for a dataset's row.
    """

    def __init__(self, url: str, context: int | None = None, repair: bool | None = None) -> None:
        self._client, self._repair = ChatClient(url, context), repair
        self._selectors = load_selectors(DEFAULT)

    def summarize(self, filing: Filing | Row, section: str | None = None, **options: Any) -> Summary:
        settled = copy(self)
        settled._repair = isinstance(filing, Filing) if self._repair is None else self._repair
        return Summarizer.summarize(settled, filing, section, **options)

    def _write(self, example: Example, sections: Sequence[str], words: int | None) -> Iterator[list[Block]]:
        document, checker = Document(example), cache(partial(Checker, example))
        for section in sections:
            say = partial(_say, example, section)
            text = _within(self._draft(document.for_section(section), words, say), words)
            if text and self._repair:
                text = self._mended(text, section, words, checker().check, say)
            yield [Block(Text(paragraph.strip())) for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]

    def _sourced(self, blocks: list[Block], example: Example) -> list[Block]:
        return checked(blocks, example)

    def _draft(self, document: Document, words: int | None, say: Callable[[str], None]) -> str:
        """Return the model's first reply. Each time that the context proves too small, less is sent."""
        example, client = document.example, self._client
        brief = brief_of(document, self._selectors[example.section])
        reads = example.hidden != example.section and any(one.place.startswith(MDA_PLACES) for one in example.segments)
        if not (reads or brief.facts or brief.quotes):
            return ""
        for _ in range(_MOST_FITTINGS):
            length, room = client.plan(words or (_READER_WORDS if reads else REFERENCE_WORDS[example.section]))
            prompt = reader_prompt(document, brief, length, room) if reads else _brief_prompt(brief, length, room)
            try:
                reply = client.complete(prompt.messages, length)
            except DoesNotFit:
                continue
            if prompt.shortened:
                say(f"{client.why_small}, so the model read only {prompt.shortened}")
            return reply.text
        raise client.error("no prompt was short enough for it; give the server a larger context")

    def _mended(
        self,
        text: str,
        section: str,
        words: int | None,
        check: Callable[[str], Sequence[Number]],
        say: Callable[[str], None],
    ) -> str:
        """Return the text after up to `ROUNDS` of repair. A reply that is no better is dropped, and ends them."""
        first = numbers = check(text)
        failure = ""
        for _ in range(ROUNDS):
            if not (wrong := _wrong(numbers)):
                break
            try:
                reply = self._client.complete(repair_messages(section, text, wrong), max(word_count(text), 100))
            except FindsumError as error:  # The summary that we have is still worth giving, with its marks.
                failure = f" ({error})"
                break
            new = _within(reply.text, words)
            if reply.is_cut or not new or not _is_better(again := check(new), numbers, first):
                break
            text, numbers = new, again
        if before := len(_wrong(first)):
            # A wrong number that became an unconfirmed one is still marked.
            mended = min(before - len(_wrong(numbers)), _marks(first) - _marks(numbers))
            say(
                f"wrong numbers: {before} sent back, {mended} mended or removed, {before - mended} left marked{failure}"
            )
        return text


def _wrong(numbers: Sequence[Number]) -> list[Number]:
    """Those that the filing contradicts or lacks. An unconfirmed one may be true, so it is not sent back."""
    return [number for number in numbers if number.wrong]


def _is_better(new: Sequence[Number], old: Sequence[Number], first: Sequence[Number]) -> bool:
    """Return whether a mended summary has fewer wrong numbers, no more unsupported ones, and most of the true ones."""
    keeps_the_true = len(new) - _marks(new) >= max(1, _KEPT_SHARE * (len(first) - _marks(first)))
    return len(_wrong(new)) < len(_wrong(old)) and _marks(new) <= _marks(old) and keeps_the_true


def _marks(numbers: Sequence[Number]) -> int:
    return sum(not number.supported for number in numbers)


def _brief_prompt(brief: Brief, words: int, tokens: float) -> Prompt:
    """Return the prompt that our own networks and `export --chat` have, or the best part of it that fits."""
    whole = brief.within(INPUT_WORDS * FACT_SHARE, INPUT_WORDS)
    excess = most_tokens(whole.messages(words)[0]["content"]) - tokens
    if excess <= 0:
        return Prompt(whole.messages(words))
    room = most_tokens(whole.text) - excess
    part = whole.within(math.ceil(room * FACT_SHARE), room, lambda line: most_tokens(f"{line}\n"))
    return Prompt(part.messages(words), f"{len(part.facts)} facts and {len(part.quotes)} sentences")


def _say(example: Example, section: str, message: str) -> None:
    about = filter(None, (example.company, example.period_end, SECTION_TITLES[section].lower()))
    warnings.warn(f"{', '.join(about)}: {message}", FindsumWarning, 2)


def _within(text: str, words: int | None) -> str:
    """Return the text up to the last whole sentence that fits in `words`."""
    end, count = 0, 0
    for sentence in sentences(text):
        if (count := count + word_count(sentence)) > (words or count):
            break
        end = text.index(sentence, end) + len(sentence)
    return text[:end]
