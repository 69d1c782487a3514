"""Some filings say once that all amounts are in millions, and then write "$273". A quote must not lose that."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from findsum.facts.formatting import SCALE_NAMES
from findsum.language.quantities import Quantity, quantities
from findsum.records import Cell, Table

if TYPE_CHECKING:
    from findsum.reading.sentence import Sentence

_LEAST_MATCHES = 5
_FEW_SHARES = 1e5  # Beside $100 million, so few are counted in thousands.
_LARGE_COMPANY = 1e9  # Its prose has no use for single dollars.


def prose_power(stated: Iterable[Quantity], cells: Iterable[tuple[Table, Cell]]) -> int:
    """Return the scale of the prose's bare amounts, where they are the digits of scaled cells; else 0."""
    bare = {one.number for one in stated if is_bare(one) and one.digits >= 3}
    scales: dict[float, set[int]] = {number: set() for number in bare}
    for _, cell in cells if len(bare) >= _LEAST_MATCHES else ():
        scales.get(round(abs(cell.value or 0) / 10**cell.scale, 4), set()).add(
            cell.scale if cell.unit == "money" else 0
        )
    votes = Counter(max(found) for found in scales.values() if found and 0 not in found)
    for scale, count in votes.most_common(1):
        if scale in (3, 6) and count >= max(_LEAST_MATCHES, len(bare) / 5):
            return scale
    return 0


def caveat(power: int) -> str:
    return f"As in the filing, amounts without a unit are in {SCALE_NAMES[power]}s, except per share." if power else ""


def scaled(quantity: Quantity, power: int) -> Quantity:
    return replace(quantity, power=power, step=quantity.step * 10**power) if power and is_bare(quantity) else quantity


def has_bare_amount(text: str) -> bool:
    return any(map(is_bare, quantities(text)))


def lacks_its_scale(sentence: "Sentence") -> bool:
    """Whether it has an amount such as "$5.2" whose scale the filing leaves unsaid."""
    text, assets = sentence.text, sentence.reading.accounts.standard.get("total_assets")
    bare = [one for one in sentence.amounts if is_bare(one) and not text[one.end :].startswith((" per ", " a ", "/"))]
    is_large = bool(assets and assets.period and assets.current.amount > _LARGE_COMPANY)
    # Where dollars are in millions, counts are often in thousands.
    if sentence.reading.power and any(
        one.kind == "number" and not one.power and one.value >= 1000 for one in sentence.amounts
    ):
        return True
    few_shares = (one for one in sentence.amounts if text.startswith(" shares", one.end) and one.value < _FEW_SHARES)
    if is_large and any(few_shares) and any(one.kind == "money" and one.value > 1e8 for one in sentence.amounts):
        return True
    return any(one.step == 0.1 or (is_large and one.value >= 1000 and " per " not in text) for one in bare)


def is_bare(quantity: Quantity) -> bool:
    return quantity.kind == "money" and not quantity.power and quantity.step > 0.05
