"""What a sentence says of one of its numbers."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from findsum.language.quantities import Quantity
from findsum.language.terms import Terms

if TYPE_CHECKING:
    from findsum.reading.sentence import Sentence

Measure = Literal["level", "change", "unknown"]


@dataclass(slots=True, eq=False)
class Claim:
    """What the words do not say is empty, 0, None or "unknown". The quantity's places index the sentence's text."""

    quantity: Quantity
    sentence: "Sentence" = field(repr=False)
    link: Literal["new", "same item", "listed", "restated"] = "new"  # To the number before it.
    words: str = ""  # Those of its own clause.
    subordinate: bool = False  # Its clause gives a cause or a part of something.
    in_a_list: bool = False
    forecast: bool = False
    hedge: str | None = None  # "about", "over" or "under".

    # Its item.
    name: Terms = frozenset()
    concept: str | None = None  # Of those in its name, the nearest to it.
    borrowed: bool = False  # Its name comes from an earlier clause or sentence.
    noun: Terms = frozenset()  # The words right after it: what a count counts.
    context: Terms = frozenset()  # Of its sentence, its paragraph and its headings.
    polarity: int = 0  # 1 for a profit or an inflow, -1 for a loss or an outflow.

    # Its unit.
    currency: str | None = None
    per_share: bool = False
    of_a_whole: bool = False
    duration: bool = False
    unit_unread: bool = False  # A word that may be its scale follows a bare amount, as in "sales were 82 crore".

    # Its scope.
    scope: Terms = frozenset()  # The part of the company that its words, its paragraph or its heading name.
    label: Terms = frozenset()  # How its paragraph opens, as in "Outlook: revenue will rise". It may name a part.
    total: bool = False  # It is called a total, or the whole company's.
    company_wide: bool = False  # It is called the whole company's.

    # Its period. Years count back from the report's own.
    years_back: frozenset[int] = frozenset()  # Those that it may be about. Empty if they were not understood.
    dated: bool = False  # Its sentence names them. Else they are those of the text above, or the report's.
    sure_of_period: bool = True  # Every word that may bear on its period was understood.
    earlier: bool = False  # It is the figure that another is compared with.
    base: int | None = None  # The year that it is compared with.
    months: frozenset[int] = frozenset()  # How long its period may be.
    measured: bool = False  # Its own sentence says how long.
    quarter: int | None = None  # Which of the fiscal year's.
    sequential: bool | None = None  # Whether a change is since the last quarter, or else since a year ago.

    # Its measure and direction.
    measure: Measure = "unknown"
    direction: int = 0
    moves: bool = False  # Its clause has a word of change.
    signed: bool = False  # Its direction or polarity comes from a sign, and not from words.
    contradicts_itself: bool = False  # "Rose from 5 to 4".
