"""Numbers in words, such as "twelve percent" and "five plants"."""

import re

from findsum.language.rules import Rules
from findsum.periods.dates import NUMBER_WORDS

RULES = Rules(__file__)


def with_digits(text: str) -> tuple[str, dict[int, int]]:
    """Return the text at its own length with digits for such words; and for where digits start, where the words do."""
    starts = {}

    def digits(spelled: re.Match[str]) -> str:
        number = 0
        for word in spelled[0].lower().replace("-", " ").split():
            number = number * 100 if word == "hundred" else number + NUMBER_WORDS.get(word, 0)
        starts[spelled.end() - len(str(number))] = spelled.start()
        return str(number).rjust(len(spelled[0]))

    return RULES.spelled.sub(digits, text), starts


def word_for(count: float) -> str | None:
    """Return the word for a count under 100."""
    words = {worth: word for word, worth in NUMBER_WORDS.items()}
    tens, ones = words.get(int(count) // 10 * 10), words.get(int(count) % 10)
    return words.get(int(count)) or (f"{tens}-{ones}" if tens and ones else None) if count.is_integer() else None
