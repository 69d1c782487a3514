"""A number's formula in words."""

import ast
import re
from collections.abc import Mapping

_OPERATORS: dict[type[ast.operator], str] = {
    ast.Add: "plus",
    ast.Sub: "less",
    ast.Mult: "times",
    ast.Div: "divided by",
    ast.Pow: "to the power of",
}


def parse_formula(formula: str) -> ast.expr:
    """Return a formula's tree, in which `|a|` is a call."""
    closed = re.sub(r"(?<=[a-z\d)])\|+", lambda bars: ")" * len(bars[0]), formula)
    return ast.parse(closed.replace("|", "abs("), mode="eval").body


def formula_in_words(formula: str, names: Mapping[str, str]) -> str:
    """`names` has the words for each letter: "a - b" may become "Sales less Costs"."""
    words = _words(parse_formula(formula), names)
    return words[0].upper() + words[1:]


def _words(node: ast.expr, names: Mapping[str, str]) -> str:
    def operand(inner: ast.expr) -> str:
        inner = _inside_bars(inner) or inner
        return f"[{_words(inner, names)}]" if isinstance(inner, ast.BinOp) else _words(inner, names)

    match node:
        case ast.BinOp(ast.BinOp(ast.Constant(100), ast.Mult(), part), ast.Div(), whole):
            if (ends := _ends_of_change(part)) and ast.dump(ends[1]) == ast.dump(_inside_bars(whole) or whole):
                return f"the percentage change from {operand(ends[1])} to {operand(ends[0])}"
            return f"{operand(part)} as a percentage of {operand(whole)}"
        case ast.BinOp(left, operator, right):
            if ends := _ends_of_change(node):
                return f"the change in size from {operand(ends[1])} to {operand(ends[0])}"
            chained = all(isinstance(one, ast.Add | ast.Sub) for one in (operator, getattr(left, "op", None)))
            first = _words(left, names) if chained else operand(left)
            return f"{first} {_OPERATORS[type(operator)]} {operand(right)}"
        case ast.UnaryOp(ast.USub(), inner):
            return f"the negative of {operand(inner)}"
        case ast.Call(args=[inner]):
            return f"the size of {operand(inner)}"
    return names.get(ast.unparse(node), ast.unparse(node))


def _inside_bars(node: ast.expr) -> ast.expr | None:
    return node.args[0] if isinstance(node, ast.Call) else None


def _ends_of_change(node: ast.expr) -> tuple[ast.expr, ast.expr] | None:
    """The two sides of `|now| - |then|`."""
    match node:
        case ast.BinOp(ast.Call(args=[now]), ast.Sub(), ast.Call(args=[then])):
            return now, then
    return None
