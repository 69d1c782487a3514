"""The interface of every summarizer."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from findsum.dataset.example import Row, make_example, read_example, require_sections
from findsum.errors import FindsumError
from findsum.filings.outline.places import explain_missing
from findsum.models.summary import Block, Summary, Text, paged
from findsum.records import SECTION_TITLES, SECTIONS, Example, Filing, is_transition

_LEAST_WORDS = 10


class Summarizer(ABC):
    @property
    def _only(self) -> str | None:
        """The one section that a trained model writes. It never reads that section's prose."""
        return None

    @property
    def _needs_previous(self) -> bool:
        """Whether it is a model of the second track, which cannot write without last year's section."""
        return False

    def summarize(
        self,
        filing: Filing | Row,
        section: str | None = None,
        *,
        hide: str | None = None,
        words: int | None = None,
        previous: Filing | str | None = None,
    ) -> Summary:
        """Summarize `section` ("roo" or "liquidity"), or both under their titles. A checkpoint knows only one.

        `hide` takes one section's prose out of the input; hiding the one that is summarized is the paper's task.
        `words` is the most that each section's summary may have.

        `previous` is the company's annual report of the year before. A hidden section is then drafted from last
        year's, and a note tells what is new. For a draft, the text of last year's section will do.

        `filing` may also be a dataset's row. Then `section` defaults to the row's own, which is hidden, and the
        summary is the one that `benchmark` scores: it is empty where there is nothing to say.
        """
        require_sections(section, hide)
        if words is not None and words < 1:
            raise FindsumError("words must be above 0")
        if not isinstance(filing, Filing):
            if isinstance(previous, Filing):
                raise FindsumError('with a row, give row["previous_summary"] as previous')
            return self._of_row(read_example(filing, hide), section, words, previous)
        section = section or self._only
        require_section(self, section)
        sections = (section,) if section else SECTIONS
        blocks: list[Block] = []
        example = make_example(filing, sections[0], hide)
        last = _last_year(filing, previous, self._only or (hide if hide in sections else None))
        for name, written in zip(sections, self._write_after(example, last, sections, words), strict=True):
            untitled = written and not section and written[0].level != 1
            blocks += [Block(Text(SECTION_TITLES[name]), 1), *written] if untitled else written
        if not blocks:
            raise FindsumError(f"nothing to summarize: {_why_empty(filing)}")
        return Summary(tuple(paged(block, example) for block in self._sourced(blocks, example)))

    def _of_row(self, example: Example, section: str | None, words: int | None, previous: str | None) -> Summary:
        example = replace(example, section=section or example.section)
        require_section(self, example.section)
        blocks = next(self._write_after(example, previous, (example.section,), words))
        return Summary(tuple(self._sourced(blocks, example)))

    def _write_after(
        self, example: Example, previous: Example | str | None, sections: Sequence[str], words: int | None
    ) -> Iterator[list[Block]]:
        """As `_write`, with last year's filing or section at hand. Override it if the model can use that."""
        if previous is not None:
            raise FindsumError("only the grounded model and draft- checkpoints can use the previous filing")
        return self._write(example, sections, words)

    def _sourced(self, blocks: list[Block], example: Example) -> list[Block]:
        """Return the blocks with each number's sources. Override it if `_write` does not record them."""
        return blocks

    @abstractmethod
    def _write(self, example: Example, sections: Sequence[str], words: int | None) -> Iterator[list[Block]]:
        """Yield the summary of each of `sections`. The first of them is `example.section`."""


def _last_year(filing: Filing, previous: Filing | str | None, drafted: str | None) -> Example | str | None:
    if previous is None:
        return None
    if not isinstance(previous, Filing):
        # A file's name is a text too, and its draft would be that name.
        if not (drafted and isinstance(previous, str) and previous.count(" ") >= _LEAST_WORDS):
            raise FindsumError(
                "previous must be a filing from `read_filing`, or last year's text of the hidden section"
            )
        return previous
    from findsum.models.draft.pairing import require_previous

    require_previous(filing, previous)
    if drafted and previous.sections[drafted] is None:
        raise FindsumError(f"the previous filing gives no draft: {explain_missing(drafted, previous.missing[drafted])}")
    return make_example(previous, drafted or SECTIONS[0], None)


def _why_empty(filing: Filing) -> str:
    if is_partial_amendment(filing):
        return f"this amendment has no MD&A; give the original {filing.form.removesuffix('/A')}"
    if "mda_elsewhere" in filing.missing.values():
        return "MD&A and the statements are in an exhibit; give the full submission"
    if any(filing.sections.values()):
        return "no whole sentence was written; allow more words, or try another model"
    return "the filing has no financial statements and no discussion of them"


def is_partial_amendment(filing: Filing) -> bool:
    return filing.form.endswith("/A") and "no_mda" in filing.missing.values()


def caveats(filing: Filing) -> list[str]:
    """Return the warnings that a summary's reader needs: parts that the file lacks, or an unusual period."""
    found = []
    reason = next((reason for reason in filing.missing.values() if reason != "not_in_mda"), None)
    has_statements = any(table.place in ("statements", "item8") for table in filing.tables)
    if is_partial_amendment(filing):
        found.append(
            f"this amendment has no MD&A; the original {filing.form.removesuffix('/A')} gives a fuller summary"
        )
    elif reason:
        lacking = "MD&A" if has_statements else "MD&A or the financial statements"
        advice = "; EDGAR's full submission usually has it" if reason == "mda_elsewhere" else ""
        found.append(f"the summary was written without {lacking}: {explain_missing(SECTIONS[0], reason)}{advice}")
    elif not has_statements and _refers_to_exhibit(filing):
        found.append("the summary was written without the financial statements: Item 8 refers to another document")
    if is_transition(filing.form):
        found.append("this is a transition report; a quoted sentence may be about the fiscal year before it")
    return found


def _refers_to_exhibit(filing: Filing) -> bool:
    stub = " ".join(segment.text for segment in filing.segments if segment.place == "item8").lower()
    has_notes = any(segment.place == "notes" for segment in filing.segments)
    return not has_notes and any(words in stub for words in ("by reference", "annual report to", "exhibit 13"))


def require_section(summarizer: Summarizer, section: str | None) -> None:
    if summarizer._only not in (None, section):
        raise FindsumError(f"this model was trained to summarize {summarizer._only}, not {section}")


def require_own_sections(own_sections: Mapping[str, str | None], section: str) -> None:
    """Refuse, by its name, a model whose only section is another."""
    for name, own in own_sections.items():
        if own not in (None, section):
            raise FindsumError(f"{name}: this model was trained to summarize {own}, not {section}")


def summarize_example(summarizer: Summarizer, example: Example, previous: str | None = None) -> Summary:
    """Return a row's summary, for scoring. It is empty where there is nothing to say, and so scores 0."""
    require_section(summarizer, example.section)
    return Summary(tuple(next(summarizer._write_after(example, previous, (example.section,), None))))
