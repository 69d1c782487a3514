"""Every named rule takes and leaves its own examples."""

import importlib
from pathlib import Path

import pytest

import findsum
from findsum.language.rules import SUFFIX, Rules

ROOT = Path(findsum.__file__).parent
FILES = {".".join(path.relative_to(ROOT).parts).removesuffix(SUFFIX): path for path in sorted(ROOT.rglob(f"*{SUFFIX}"))}


@pytest.mark.parametrize("module", FILES)
def test_rules_take_and_leave_their_examples(module):
    rules = importlib.import_module(f"findsum.{module}").RULES
    assert isinstance(rules, Rules) and rules.entries
    for name, entry in rules.entries.items():
        assert entry["takes"] and entry["leaves"], name
        assert [text for text in entry["takes"] if not rules[name].search(text)] == [], name
        assert [text for text in entry["leaves"] if rules[name].search(text)] == [], name


def test_a_rule_can_hold_another_with_its_own_case(tmp_path):
    (tmp_path / f"made{SUFFIX}").write_text(
        "[up]\nignore_case = true\npattern = '''\n  rose\n  |grew'''\n[told]\npattern = 'Sales (?&up)'\n"
    )
    rules = Rules(str(tmp_path / "made.py"))
    assert rules.told.fullmatch("Sales rose") and rules.told.fullmatch("Sales GREW")
    assert rules.up.match("rose") and not rules.told.search("sales grew")
    assert not hasattr(rules, "down")
