"""A derived value's formula, for a spreadsheet."""

import ast
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from findsum.facts.series import Entry
from findsum.report.formulas import parse_formula


class Address(NamedTuple):
    """`cell` is as in "B7"."""

    sheet: str
    cell: str

    def seen_from(self, sheet: str) -> str:
        return self.cell if sheet == self.sheet else f"'{self.sheet}'!{self.cell}"


class Formulas:
    """Refers to the statements' own values wherever they are a formula's operands, or whole parts of it."""

    def __init__(self, placed: Sequence[tuple[Address, Entry]]) -> None:
        self._holders: dict[str, list[tuple[Address, Entry]]] = defaultdict(list)
        for address, entry in placed:
            if entry.item.unit != "percent":  # A sheet holds a rate as a fraction.
                self._holders[ast.dump(_expression(entry))].append((address, entry))

    def of(self, entry: Entry, sheet: str, printed: Mapping[int, Address]) -> str | None:
        """Return None for a printed value. `printed` has the place of each of its cells, by their identity."""
        if entry.value.pattern in ("{}", "-{}"):
            return None

        def holder(node: ast.expr) -> ast.expr | None:
            holders = self._holders.get(ast.dump(node), ())
            best = max(holders, key=lambda one: (_is_operand(one[1], entry), one[0].sheet == sheet), default=None)
            return ast.Name(best[0].seen_from(sheet)) if best else None

        def operand(node: ast.expr) -> ast.expr:
            if found := holder(node):
                return found
            if not isinstance(node, ast.Name):
                return with_operands(node)
            # Capital spending is printed negative, and stands on the sheet by its size.
            turned = holder(ast.UnaryOp(ast.USub(), node))
            return _negative(turned) if turned else ast.Name(printed[int(node.id[1:])].seen_from(sheet))

        def with_operands(node: ast.expr) -> ast.expr:
            match node:
                case ast.BinOp(left, operator, right):
                    return _joined(operand(left), operator, operand(right))
                case ast.UnaryOp(ast.USub(), inner):
                    return _negative(operand(inner))
                case ast.Call(args=[inner]):
                    return ast.Call(ast.Name("ABS"), [operand(inner)], [])
            return node

        found = with_operands(_expression(entry))
        return f"={ast.unparse(_as_fraction(found) if entry.item.unit == 'percent' else found)}"


def _expression(entry: Entry) -> ast.expr:
    """Return the entry's formula, in which each cell is named by its identity."""
    return parse_formula(entry.value.pattern.format(*(f"c{id(cell)}" for _, cell in entry.value.cells)))


def _is_operand(holder: Entry, entry: Entry) -> bool:
    """Whether the entry is derived from that item. One printed row can be two items, as net income often is."""
    return holder.key == entry.key or holder.key[0] in (entry.derivation or "").split()


def _negative(node: ast.expr) -> ast.expr:
    return node.operand if isinstance(node, ast.UnaryOp) else ast.UnaryOp(ast.USub(), node)


def _joined(left: ast.expr, operator: ast.operator, right: ast.expr) -> ast.expr:
    if isinstance(right, ast.UnaryOp) and isinstance(operator, ast.Add | ast.Sub):
        return ast.BinOp(left, ast.Sub() if isinstance(operator, ast.Add) else ast.Add(), right.operand)
    return ast.BinOp(left, operator, right)


def _as_fraction(percentage: ast.expr) -> ast.expr:
    match percentage:
        case ast.BinOp(ast.BinOp(ast.Constant(100), ast.Mult(), part), ast.Div(), whole):
            return ast.BinOp(part, ast.Div(), whole)
    return ast.BinOp(percentage, ast.Div(), ast.Constant(100))
