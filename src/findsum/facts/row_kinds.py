"""The kinds of statement row from which a figure is worked out. They are data, in `row_kinds.rules.toml`."""

import re
from dataclasses import dataclass
from functools import lru_cache

from findsum.facts.rows import Row
from findsum.facts.tags import tag_of
from findsum.language.labels import tidy
from findsum.language.rules import Rules

RULES = Rules(__file__)

# Tags that say no more of a row than that it is not named elsewhere.
_VAGUE_TAG = re.compile(r"Other|DueTo|RelatedPart")


@dataclass(frozen=True, slots=True)
class RowKind:
    name: str

    def names(self, label: str) -> bool:
        return _matches(self.name, plain_label(label)) and not self.rules_out(label)

    def rules_out(self, label: str) -> bool:
        return _matches(f"not_{self.name}", plain_label(label))

    def comes_first_in(self, label: str) -> bool:
        """Whether a label names this kind before it names what rules the kind out."""
        own, other = (RULES[rule].search(plain_label(label)) for rule in (self.name, f"not_{self.name}"))
        return own is not None and other is not None and own.end() <= other.start()

    def tags(self, row: Row) -> bool:
        return _matches(f"{self.name}_tag", standard_tag(row))

    def holds(self, row: Row, heading: str = "") -> bool:
        """Whether the row is of this kind: by its tag, or by its label and heading where it has no telling tag."""
        if self.tags(row):
            return not self.rules_out(row.label)
        named = self.names(row.label) or (self.names(heading) and not self.rules_out(row.label))
        return named and not has_telling_tag(row)


@lru_cache(maxsize=8192)
def plain_label(label: str) -> str:
    """The label without its asides and its reference to a note."""
    return tidy(RULES.note_reference.sub("", tidy(label)))


def standard_tag(row: Row) -> str:
    """The name of the row's US GAAP tag. Empty without a tag, or with one of the filer's own."""
    tag = tag_of(row)
    return tag.concept.removeprefix("us-gaap:") if tag and tag.concept.startswith("us-gaap:") else ""


def has_telling_tag(row: Row) -> bool:
    name = standard_tag(row)
    return bool(name) and not _VAGUE_TAG.search(name)


def _matches(rule: str, text: str) -> bool:
    return rule in RULES.entries and RULES[rule].search(text) is not None


ROW_KINDS = {name: RowKind(name) for name in RULES.entries if not name.startswith("not_") and not name.endswith("_tag")}
