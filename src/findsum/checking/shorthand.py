"""A summary's shorthand, put into the words that a filing would use."""

from collections.abc import Callable

from findsum.checking.prose import Words
from findsum.language.rules import Rules
from findsum.periods.dates import MONTH, date_in

RULES = Rules(__file__, month=MONTH)

_SCALES = {"k": "thousand", "m": "million", "b": "billion", "t": "trillion"}
_FRACTIONS = {"half": "0.5", "three": "0.75", "quarter": "0.25", "a": "1"}
_MULTIPLES = {"doubl": 2.0, "tripl": 3.0, "quadrupl": 4.0, "twofold": 2.0, "threefold": 3.0, "hal": 0.5}


def in_full(words: Words) -> Words:
    """Apply the rules in their order: each that says what it `becomes`, or that has a function here."""
    for name, rule in RULES.entries.items():
        if "becomes" in rule or name in _REWRITERS:
            words = words.replaced(RULES[name], _REWRITERS.get(name) or rule["becomes"])
    return words


def with_commas(digits: str) -> str:
    return f"{int(digits):,}"


def times_of(verb: str) -> float:
    """Return the size after a verb such as "doubled", in times the size before."""
    return next(times for stem, times in _MULTIPLES.items() if stem in verb.lower())


_REWRITERS: dict[str, Callable[[str], str]] = {
    "numeric_date": lambda day: date_in(day) or day,
    "month_and_short_year": lambda month: f"{month[:3]} {date_in(f'FY{month[-2:]}')}",
    "opening_balance": lambda words: f"ended {int(words[-4:]) - 1}",
    "decimal_comma": lambda digits: digits.translate(str.maketrans(". ,", ",,.")),
    "other_groups": lambda digits: digits.translate(str.maketrans("'’ ", ",,,")),
    "scale_letter": lambda mark: f" {_SCALES[mark[0].lower()]}",
    "fraction": lambda words: _FRACTIONS[next(word for word in _FRACTIONS if word in words.lower())],
    "count_like_a_year": with_commas,
    "multiple": lambda verb: "fell 50%" if times_of(verb) < 1 else f"rose {times_of(verb) - 1:.0%}",
}
