"""One sentence, of a filing or of anyone's summary. What it says is worked out on first use, and only once."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from findsum.language.lexicon import CAUSE
from findsum.language.quantities import Quantity, quantities
from findsum.reading import quoting, wording_model
from findsum.reading.dating import SentencePeriod, period_of
from findsum.reading.links import Link, link_of
from findsum.reading.prose_unit import scaled
from findsum.reading.scopes import scope_of

if TYPE_CHECKING:
    from findsum.reading.claims.record import Claim
    from findsum.reading.claims.wording import Wording
    from findsum.reading.reading import Reading


@dataclass(frozen=True, slots=True, eq=False)
class Heading:
    """`parent` is the heading that it stands under, and `previous` the one before it on the page."""

    text: str
    paragraph: int = 0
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
    following: "Sentence | None" = field(default=None, repr=False)

    @cached_property
    def place(self) -> str:
        return self.segment.rpartition(".")[0]

    @property
    def headings(self) -> tuple[str, ...]:
        """Those that it stands under, the outermost first."""
        return tuple(heading.text for heading in self.heading.path) if self.heading else ()

    @property
    def first_under_heading(self) -> "Sentence":
        first = self
        while first.previous and first.previous.heading is self.heading:
            first = first.previous
        return first

    @cached_property
    def quantities(self) -> list[Quantity]:
        return quantities(self.text)

    @cached_property
    def period(self) -> SentencePeriod:
        return period_of(self)

    @cached_property
    def amounts(self) -> list[Quantity]:
        """Its quantities, with bare ones at the scale that the filing gives them."""
        return [scaled(one, self.reading.power) for one in self.quantities]

    @cached_property
    def main_clause(self) -> str:
        """Its text up to its reasons."""
        cause = CAUSE.search(self.text, 12)
        return self.text[: cause.start()] if cause else self.text

    @cached_property
    def link(self) -> Link:
        return link_of(self)

    @cached_property
    def scope(self) -> tuple[str, ...]:
        """The names of its part of the company. Empty for the whole company, or where nothing says."""
        return scope_of(self)

    @cached_property
    def features(self) -> NDArray[np.uint32]:
        return wording_model.features_of(self)

    @cached_property
    def chances(self) -> dict[str, float]:
        """How likely it is to be of each kind, to lean on the sentence before, to be `unclear` alone, or to be
        `lasting`: repeated in next year's report."""
        return {name: float(one[0]) for name, one in wording_model.default_model().chances([self.features]).items()}

    @cached_property
    def kind(self) -> wording_model.Kind:
        return max(wording_model.KINDS, key=self.chances.__getitem__)

    @property
    def is_fragment(self) -> bool:
        """Whether it is an item of a list that only its lead-in makes a sentence."""
        return self.lead_in is not None and not self.position and not quoting.is_whole(self.text)

    @cached_property
    def quotable(self) -> str:
        """Its text as it can be quoted, or nothing."""
        return quoting.quotable(self)

    @cached_property
    def leans_on(self) -> "Sentence | Heading | None":
        return quoting.leans_on(self)

    @cached_property
    def wording(self) -> "Wording":
        from findsum.reading.claims.wording import Wording  # Not above, since a plain summary needs no claims.

        return Wording(self.text, self.reading.calendar)

    @cached_property
    def claims(self) -> list["Claim"]:
        """What it says of each of its numbers."""
        from findsum.reading.claims import claims_of

        return claims_of(self)
