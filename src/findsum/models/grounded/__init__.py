"""`grounded`: an analyst's note, from the tables' figures and the filing's own sentences."""

from collections.abc import Iterator, Mapping, Sequence

from findsum.errors import FindsumError
from findsum.models.base import Summarizer
from findsum.models.grounded.note import write_note
from findsum.models.summary import Block
from findsum.records import Example
from findsum.selection.document import Document
from findsum.selection.selectors import Selectors


class Grounded(Summarizer):
    def __init__(self, selectors: Mapping[str, Selectors]) -> None:
        self._selectors = selectors

    def _write(self, example: Example, sections: Sequence[str], words: int | None) -> Iterator[list[Block]]:
        document, said = Document(example), ""
        for section in sections:
            if section not in self._selectors:
                raise FindsumError(f"these selectors were fitted on a dataset with no {section} rows")
            document, selectors = document.for_section(section), self._selectors[section]
            blocks = write_note(document, selectors.predict(document), selectors.lexicons, words, said)
            said += "\n".join(block.content.text for block in blocks)
            yield blocks
