"""The lines that stand above each table."""

from collections.abc import Iterable
from dataclasses import dataclass

from findsum.records import TABLE_TOKEN, Segment

_LONGEST_TITLE = 150
_MOST_TITLES = 8


@dataclass(frozen=True, slots=True)
class Caption:
    """`titles` are the short lines just above a table. `lead_in` is the sentence before those, since the last table."""

    titles: tuple[str, ...] = ()
    lead_in: str = ""

    @property
    def text(self) -> str:
        return "\n".join((self.lead_in, *self.titles))


def captions_of(segments: Iterable[Segment]) -> dict[int, Caption]:
    found, lead_in = {}, ""
    titles: list[str] = []
    for line in (line for segment in segments for line in segment.text.split("\n")):
        if token := TABLE_TOKEN.match(line):
            found[int(token[1])] = Caption(tuple(titles[-_MOST_TITLES:]), lead_in[-400:].rpartition(". ")[2])
            titles, lead_in = [], ""
        elif len(line) > _LONGEST_TITLE:
            titles, lead_in = [], line
        else:
            titles.append(line)
    return found
