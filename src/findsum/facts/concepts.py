"""The concepts that statements share, and the phrases that name them. Both are data, in the TOML files here."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

from findsum.language.terms import TermReader
from findsum.records import Unit

Statement = Literal["income", "balance", "cash_flow"]
STATEMENTS: dict[Statement, str] = {"income": "Income statement", "balance": "Balance sheet", "cash_flow": "Cash flows"}


@dataclass(frozen=True, eq=False)
class Concept:
    """The head of `concepts.toml` explains the fields."""

    id: str
    statement: Statement
    label: str
    tags: list[str] = field(default_factory=list)
    sign: Literal["amount", "size", "result", "cost"] = "size"
    unit: Unit = "money"
    term: str | None = None
    largest: bool = False
    alone: str | None = None
    unless: str | None = None
    formula: str | None = None
    names: list[str] | None = None
    topic: str | None = None
    essential: str | None = None
    printed_as: str | None = None
    noted_as: str | None = None
    stated_as: str | None = None
    banks_only: bool = False

    @property
    def is_balance(self) -> bool:
        return self.statement == "balance"

    def __repr__(self) -> str:
        return self.id


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))


def _patterns(table: dict[str, str | list[str]]) -> dict[str, str]:
    return {name: value if isinstance(value, str) else "|".join(value) for name, value in table.items()}


_CONCEPTS, _PHRASES = _read("concepts.toml"), _read("phrases.toml")

CONCEPTS = {name: Concept(name, kind, **fields) for kind in STATEMENTS for name, fields in _CONCEPTS[kind].items()}
TOPICS = {section: _patterns(topics) for section, topics in _PHRASES["topics"].items()}
TERMS = frozenset(_PHRASES["terms"])
# Results that can be on either side of zero. The first two have no concept of their own.
SIGNED_TERMS = frozenset({"EBITDA", "COMPREHENSIVE"}) | {
    one.term for one in CONCEPTS.values() if one.term and one.sign == "result" and one.unit == "money"
} - {"REVENUE"}

_TERM_READER = TermReader(_patterns(_PHRASES["terms"]))
terms_of, terms_in_order = _TERM_READER.terms_of, _TERM_READER.in_order


@cache
def label_pattern(name: str) -> re.Pattern[str]:
    """One of the `labels` of `phrases.toml`."""
    return re.compile(_patterns(_PHRASES["labels"])[name], re.I)


@cache
def concepts_tagged(tag: str) -> dict[Concept, int]:
    """The concepts that an XBRL tag stands for, each with the tag's rank among its own."""
    taxonomy, _, name = tag.partition(":")
    return {one: one.tags.index(name) for one in CONCEPTS.values() if taxonomy == "us-gaap" and name in one.tags}


@cache
def title_pattern(name: str) -> re.Pattern[str]:
    """One of the `titles` of `phrases.toml`."""
    return re.compile(_patterns(_PHRASES["titles"])[name], re.I)
