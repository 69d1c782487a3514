"""The kinds of statement row from which a figure is worked out. They are data, in `row_kinds.toml`."""

import re
from dataclasses import dataclass
from functools import lru_cache

from findsum.facts.concepts import read_toml
from findsum.facts.rows import Row
from findsum.facts.tags import tag_of
from findsum.language.labels import tidy

_NOTE_REFERENCE = re.compile(r"(?i)\W*\b(?:see )?notes? (?:\d{1,2}[a-z]?|[a-z]|[ivx]+)(?:(?:,| and| &)+ \w{1,2})*\W*$")
# Tags that say no more of a row than that it is not named elsewhere.
_VAGUE_TAG = re.compile(r"Other|DueTo|RelatedPart")


@dataclass(frozen=True, slots=True)
class RowKind:
    """The head of `row_kinds.toml` explains the fields."""

    label: re.Pattern[str]
    unless: re.Pattern[str] | None
    tag: re.Pattern[str] | None
    takes: list[str]
    leaves: list[str]

    def names(self, label: str) -> bool:
        return self.label.search(plain_label(label)) is not None and not self.rules_out(label)

    def rules_out(self, label: str) -> bool:
        return self.unless is not None and self.unless.search(plain_label(label)) is not None

    def tags(self, row: Row) -> bool:
        return self.tag is not None and self.tag.search(standard_tag(row)) is not None

    def holds(self, row: Row, heading: str = "") -> bool:
        """Whether the row is of this kind: by its tag, or by its label and heading where it has no telling tag."""
        if self.tags(row):
            return not self.rules_out(row.label)
        named = self.names(row.label) or (self.names(heading) and not self.rules_out(row.label))
        return named and not has_telling_tag(row)


@lru_cache(maxsize=8192)
def plain_label(label: str) -> str:
    """The label without its asides and its reference to a note."""
    return tidy(_NOTE_REFERENCE.sub("", tidy(label)))


def standard_tag(row: Row) -> str:
    """The name of the row's US GAAP tag. Empty without a tag, or with one of the filer's own."""
    tag = tag_of(row)
    return tag.concept.removeprefix("us-gaap:") if tag and tag.concept.startswith("us-gaap:") else ""


def has_telling_tag(row: Row) -> bool:
    name = standard_tag(row)
    return bool(name) and not _VAGUE_TAG.search(name)


def _pattern(parts: str | list[str], between: str, flags: int = 0) -> re.Pattern[str]:
    return re.compile(parts if isinstance(parts, str) else between.join(parts), flags)


ROW_KINDS = {
    name: RowKind(
        _pattern(fields["label"], "|", re.I),
        _pattern(fields["unless"], "|", re.I) if "unless" in fields else None,
        _pattern(fields["tag"], "") if "tag" in fields else None,
        fields["takes"],
        fields["leaves"],
    )
    for name, fields in read_toml("row_kinds.toml").items()
}
