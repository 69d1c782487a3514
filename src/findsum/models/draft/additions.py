"""What is new and large this year: the statements' lines that last year's section had no cause to tell."""

from collections.abc import Iterator

from findsum.facts.items import LineItem
from findsum.models.draft.own_words import OwnWords
from findsum.models.summary import Text
from findsum.reading.reading import Reading

_STATEMENTS = {"roo": "income", "liquidity": "cash_flow"}
_LARGE = {"roo": 0.02, "liquidity": 0.15}  # Of the statement's largest line.
_TIMES_LAST_YEAR = 3
_MOST = 4


def additions(reading: Reading, section: str, own_words: OwnWords) -> Iterator[Text]:
    """Yield a sentence for each of the largest of them that the draft has not told."""
    lines = [one for one in reading.accounts.items if one.statement == _STATEMENTS[section] and one.unit == "money"]
    lines = [one for one in lines if section == "roo" or one.name.activity in ("investing", "financing")]
    least = _LARGE[section] * max(map(_size, lines), default=0)
    new = [one for one in lines if _is_new(one) and _size(one) >= least and not own_words.has_told(one)]
    distinct = {_size(one): one for one in reversed(new) if not one.parts}
    for size in sorted(distinct, reverse=True)[:_MOST]:
        if (sentence := own_words.line(distinct[size], {"current", "prior"})).text:
            yield sentence


def _size(item: LineItem) -> float:
    return abs(item.current.amount)


def _is_new(item: LineItem) -> bool:
    return item.prior is not None and _size(item) > _TIMES_LAST_YEAR * abs(item.prior.amount)
