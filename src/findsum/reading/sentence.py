"""One sentence, of a filing or of anyone's summary. What it says is worked out on first use, and only once."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from findsum.language.quantities import Quantity, quantities
from findsum.reading.dating import SentencePeriod, period_of

if TYPE_CHECKING:
    from findsum.reading.reading import Reading


@dataclass(frozen=True, slots=True, eq=False)
class Heading:
    """`parent` is the heading that it stands under, and `previous` the one before it on the page."""

    text: str
    parent: "Heading | None" = field(default=None, repr=False)
    previous: "Heading | None" = field(default=None, repr=False)

    @property
    def path(self) -> tuple["Heading", ...]:
        """Its ancestors and itself, the outermost first."""
        return (*self.parent.path, self) if self.parent else (self,)


@dataclass(eq=False)
class Sentence:
    """`reading` is the filing that it is from, or that it is about.

    `previous` is the sentence before it in its part of the report, and `lead_in` the one that introduces its list.
    A short list is one sentence with its lead-in.
    """

    text: str
    reading: "Reading" = field(repr=False)
    segment: str = ""
    heading: Heading | None = None
    paragraph: int = 0
    position: int = 0  # In its paragraph.
    previous: "Sentence | None" = field(default=None, repr=False)
    lead_in: "Sentence | None" = field(default=None, repr=False)
    after_table: bool = False  # A table or its footnotes part it from the sentence before.
    is_footnote: bool = False

    @cached_property
    def place(self) -> str:
        return self.segment.rpartition(".")[0]

    @property
    def headings(self) -> tuple[str, ...]:
        """Those that it stands under, the outermost first."""
        return tuple(heading.text for heading in self.heading.path) if self.heading else ()

    @cached_property
    def quantities(self) -> list[Quantity]:
        return quantities(self.text)

    @cached_property
    def period(self) -> SentencePeriod:
        return period_of(self)
