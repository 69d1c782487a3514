"""Lay out a note's points under their topics, within a number of words."""

from collections.abc import Iterator, Sequence

from findsum.errors import FindsumError
from findsum.language.quantities import quantities
from findsum.language.sentences import word_count
from findsum.models.grounded.alerts import alerts
from findsum.models.grounded.analyst import liquidity, results
from findsum.models.grounded.analyst.key_figures import key_figures
from findsum.models.grounded.analyst.sources import Point, Sources
from findsum.models.summary import Block, Text
from findsum.reading.prose_unit import caveat, has_bare_amount
from findsum.reading.reading import Reading
from findsum.records import SECTION_TITLES

_KEY_FIGURES = "Key figures"
_ALERTS = "Matters to note"
_UNITS = ""  # The caveat stands under the title, with no heading.
_TABLE_RANK = 1.5


def write_notes(reading: Reading, sections: Sequence[str], words: int | None, tables: bool) -> Iterator[list[Block]]:
    """Each section's note. The first opens with the alerts, and has the key figures of all."""
    sources, said = Sources(reading), set[str]()
    for section in sections:
        first = section == sections[0]
        points = (
            [Point(_ALERTS, -1, one) for one in alerts(reading.passages, reading.calendar, marked=True)]
            if first
            else []
        )
        points += _unsaid(results.results(sources) if section == "roo" else liquidity.liquidity(sources), said)
        figures = key_figures(sources, [section] if words else sections) if tables and (first or words) else []
        bare = sources.power and any(has_bare_amount(one.text) for point in points for one in point.theirs)
        if bare and (unit := caveat(sources.power)) not in said:
            points.append(Point(_UNITS, -2, Text(unit)))
            said.add(unit)
        yield _laid_out(section, points, figures, words, sources)


def _unsaid(points: Iterator[Point], said: set[str]) -> Iterator[Point]:
    """Without the quotes whose words or amounts are in `said`, which it adds to."""
    for point in points:
        texts = {one.text for one in point.theirs}
        amounts = {one.text for text in texts for one in quantities(text) if one.kind == "money"}
        repeats = texts & said or (amounts and amounts <= said)
        if point.ours.text or (texts and not repeats):
            yield Point(point.topic, point.rank, point.ours) if repeats else point
            said |= texts | amounts


def _laid_out(
    section: str, points: list[Point], figures: list[Block], words: int | None, sources: Sources
) -> list[Block]:
    if not points and not figures:
        return []
    order = (_UNITS, results.OVERVIEW, _ALERTS, _KEY_FIGURES, *results.TOPICS[1:], *liquidity.TOPICS)
    parts = [
        (point.rank, point.topic, Block(sources.written(point)))
        for point in sorted(points, key=lambda one: order.index(one.topic))
    ]
    parts += [(_TABLE_RANK, _KEY_FIGURES, block) for block in figures]
    head = [Block(Text(SECTION_TITLES[section] + sources.periods.title()), 1)]
    kept = _within(parts, words - sum(word_count(block.content.text) for block in head)) if words else parts
    if not kept:
        raise FindsumError(f"{words} words are too few for a title and one sentence")
    for topic in order:
        own = [block for _, its_topic, block in kept if its_topic == topic]
        head += [*[Block(Text(topic), 2)] * bool(topic), *own] if own else []
    return head


def _within(parts: list[tuple[float, str, Block]], words: int) -> list[tuple[float, str, Block]]:
    kept: list[tuple[float, str, Block]] = []
    for part in sorted(parts, key=lambda one: one[0]):
        cost = word_count(part[2].content.text) + word_count(part[1]) * all(topic != part[1] for _, topic, _ in kept)
        if cost <= words:
            kept.append(part)
            words -= cost
    return [part for part in parts if part in kept]
