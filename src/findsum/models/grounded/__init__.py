"""`grounded`: a note made of the tables' figures and the filing's own sentences."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from findsum.errors import FindsumError
from findsum.models.base import Summarizer
from findsum.models.summary import Block
from findsum.reading.reading import Reading
from findsum.records import Example

if TYPE_CHECKING:
    from findsum.selection.selectors import Selectors


class Grounded(Summarizer):
    """A hidden section's note is the selectors' guess at what management wrote. Any other is written for its reader.

    With last year's filing, a hidden section is drafted from last year's.
    """

    def __init__(self, selectors: Callable[[], Mapping[str, "Selectors"]]) -> None:
        self._selectors = selectors

    def _write(self, example: Example, sections: Sequence[str], words: int | None) -> Iterator[list[Block]]:
        return self._write_after(example, None, sections, words)

    def _write_after(
        self, example: Example, previous: Example | str | None, sections: Sequence[str], words: int | None
    ) -> Iterator[list[Block]]:
        from findsum.models.grounded.analyst.note import write_notes

        visible = [section for section in sections if section != example.hidden]
        last = Reading(previous) if isinstance(previous, Example) else None
        notes = write_notes(Reading(example), visible, words, example.hidden is None, last)
        for section in sections:
            if section in visible:
                yield next(notes)
            elif previous is None:
                yield self._predicted(example, section, words)
            else:
                from findsum.models.draft.writer import write_draft

                yield write_draft(example, section, previous, words)

    def _predicted(self, example: Example, section: str, words: int | None) -> list[Block]:
        from findsum.models.grounded.note import write_note
        from findsum.selection.document import Document

        if not (selectors := self._selectors().get(section)):
            raise FindsumError(f"these selectors were fitted on a dataset with no {section} rows")
        document = Document(example).for_section(section)
        return write_note(document, selectors.predict(document), selectors.lexicons, words)
