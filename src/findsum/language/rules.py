"""Named patterns as data. A module's rules stand beside it in `<module>.rules.toml`, each with its examples.

A rule has a `pattern`, in which line breaks and their indents do not count and `(?&name)` stands for another rule.
It `takes` some examples and `leaves` others, and one test runs them all.
"""

import re
import tomllib
from functools import cached_property
from pathlib import Path
from typing import Any

SUFFIX = ".rules.toml"


class Rules:
    """A file's rules, as attributes. Each is compiled on first use.

    `shared` are other rules that `(?&name)` may refer to, and `fragments` patterns that code owns.
    """

    def __init__(self, module_file: str, *shared: "Rules", **fragments: str) -> None:
        self._path, self._shared, self._fragments = Path(module_file).with_suffix(SUFFIX), shared, fragments

    @cached_property
    def entries(self) -> dict[str, dict[str, Any]]:
        return tomllib.loads(self._path.read_text(encoding="utf-8"))

    def __getattr__(self, name: str) -> re.Pattern[str]:
        if name not in self.entries:
            raise AttributeError(name)
        pattern = vars(self)[name] = re.compile(self.source(name))
        return pattern

    def __getitem__(self, name: str) -> re.Pattern[str]:
        pattern: re.Pattern[str] = getattr(self, name)
        return pattern

    def source(self, name: str) -> str:
        """Return a rule's pattern, with the rules that it refers to written out."""
        entry = self.entries[name]
        text = re.sub(r"^  +|\n *", "", entry["pattern"])
        text = re.sub(r"\(\?&(\w+)\)", lambda found: self._referred_to(found[1]), text)
        return f"(?i:{text})" if entry.get("ignore_case") else f"(?:{text})"

    def _referred_to(self, name: str) -> str:
        if name in self._fragments:
            return f"(?:{self._fragments[name]})"
        return next(rules for rules in (self, *self._shared) if name in rules.entries).source(name)
