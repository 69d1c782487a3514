"""Some filings say once that all amounts are in millions, and then write "$273". A quote must not lose that."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from findsum.facts.formatting import SCALE_NAMES
from findsum.language.quantities import Quantity, quantities
from findsum.reading.reading import Reading

_LEAST_MATCHES = 5


def prose_power(reading: Reading, stated: Iterable[Quantity] | None = None) -> int:
    """The scale of the prose's bare amounts, where they are the digits of scaled cells; else 0."""
    stated = chain.from_iterable(reading.quantities) if stated is None else stated
    bare = {one.number for one in stated if _is_bare(one) and one.digits >= 3}
    scales: dict[float, set[int]] = {number: set() for number in bare}
    for _, cell in reading.cells:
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
    return replace(quantity, power=power, step=quantity.step * 10**power) if power and _is_bare(quantity) else quantity


def has_bare_amount(text: str) -> bool:
    return any(map(_is_bare, quantities(text)))


def _is_bare(quantity: Quantity) -> bool:
    return quantity.kind == "money" and not quantity.power and quantity.step > 0.05
