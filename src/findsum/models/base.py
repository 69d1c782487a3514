"""The interface of every summarizer."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from findsum.dataset.example import Example, make_example
from findsum.errors import FindsumError
from findsum.filings.records import SECTION_TITLES, SECTIONS, Filing
from findsum.models.summary import Block, Summary, Text


class Summarizer(ABC):
    def summarize(
        self, filing: Filing, section: str | None = None, *, hide: str | None = None, words: int | None = None
    ) -> Summary:
        """Summarize `section` ("roo" or "liquidity"), or both under their titles.

        `hide` takes one section's prose out of the input; hiding the one that is summarized is the paper's task.
        `words` is the most that each section's summary may have.
        """
        for name in (section, hide):
            if name is not None and name not in SECTIONS:
                raise FindsumError(f"there is no section {name!r}; choose {' or '.join(SECTIONS)}")
        if words is not None and words < 1:
            raise FindsumError("words must be above 0")
        blocks: list[Block] = []
        for name in [section] if section else SECTIONS:
            if written := self._write(make_example(filing, name, hide), words, blocks):
                blocks += (
                    written if section or written[0].level == 1 else [Block(Text(SECTION_TITLES[name]), 1), *written]
                )
        if not blocks:
            raise FindsumError("nothing to summarize: the filing has no financial statements and no discussion of them")
        return Summary(tuple(blocks))

    def _summarize_example(self, example: Example) -> Summary:
        return Summary(tuple(self._write(example, None, ())))

    @abstractmethod
    def _write(self, example: Example, words: int | None, earlier: Sequence[Block]) -> list[Block]:
        """`earlier` is what the reader has just read, of the other section."""
