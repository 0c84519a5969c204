"""Makes every variant of a module that one small change to its syntax tree gives."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

_OPERATORS: dict[type[ast.AST], tuple[type[ast.AST], ...]] = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.In: (ast.NotIn,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
}
_NAMES = {"min": "max", "max": "min", "microseconds": "seconds"}
_IN_SPARQL = {"<": ("<=", ">"), "<=": ("<", ">="), "=": ("!=",), "&&": ("||",), "||": ("&&",)}
_DROPPED_CALLS = {"lower", "casefold", "clip", "removeprefix"}
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Variant:
    name: str
    """Where and what the change is. It has no line number, so that other edits leave it alone."""
    tree: ast.Module

    def load(self, class_name: str) -> Any:
        namespace: dict[str, Any] = {"__name__": __name__}
        exec(compile(ast.fix_missing_locations(self.tree), self.name, "exec"), namespace)
        return namespace[class_name]


def variants(source: str) -> Iterator[Variant]:
    seen = Counter[str]()
    for tree, name in _changed(ast.parse(source), "module"):
        assert isinstance(tree, ast.Module)
        seen[name] += 1
        yield Variant(name if seen[name] == 1 else f"{name} ({seen[name]})", tree)


def _changed(node: ast.AST, owner: str) -> Iterator[tuple[ast.AST, str]]:
    """Copies of the node with one change each, at any depth. They share what is unchanged."""
    if isinstance(node, ast.Assert | ast.Import | ast.ImportFrom) or _is_docstring(node):
        return
    if isinstance(node, ast.FunctionDef):
        owner = node.name
    for other in _replacements(node):
        yield other, f"{owner}: {_difference(node, other)}"
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns", "decorator_list"):
            continue
        if isinstance(value, ast.AST):
            yield from ((_with(node, field, new), name) for new, name in _changed(value, owner))
        for place, child in enumerate(value if isinstance(value, list) else ()):
            for new, name in _changed(child, owner) if child else ():
                yield _with(node, field, _put(value, place, new)), name


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(ops=operators):
            for place, operator in enumerate(operators):
                for other in _OPERATORS.get(type(operator), ()):
                    yield _with(node, "ops", _put(operators, place, other()))
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            yield from (_with(node, "op", other()) for other in _OPERATORS.get(type(node.op), ()))
            if isinstance(node, ast.BoolOp):
                yield from node.values
            elif isinstance(node, ast.AugAssign):
                yield ast.Pass()
            elif isinstance(node.op, ast.Add | ast.Sub | ast.BitAnd):
                yield node.left
        case ast.UnaryOp(op=ast.Not() | ast.USub()):
            yield node.operand
        case ast.If() | ast.IfExp():
            yield from (_with(node, "test", ast.Constant(always)) for always in (True, False))
        case ast.comprehension(ifs=[_, *_]):
            yield _with(node, "ifs", [])
        case ast.Expr() | ast.Raise() | ast.Assign(targets=[ast.Attribute() | ast.Subscript()]):
            yield ast.Pass()
        case ast.Slice():
            yield from (_with(node, end, None) for end in ("lower", "upper") if getattr(node, end))
        case ast.Call(func=ast.Attribute(attr=method, value=owner)) if method in _DROPPED_CALLS:
            yield owner
        case ast.Call(args=arguments):
            for place, (first, second) in enumerate(pairwise(arguments)):
                if type(first) is type(second):
                    swapped = _put(_put(arguments, place, second), place + 1, first)
                    yield _with(node, "args", swapped)
        case ast.Name(id=name) if name in _NAMES:
            yield _with(node, "id", _NAMES[name])
        case ast.keyword(arg=str(name)) if name in _NAMES:
            yield _with(node, "arg", _NAMES[name])
        case ast.Constant(value=value):
            yield from map(ast.Constant, _neighbours(value))


def _neighbours(value: object) -> Iterator[bool | float | str]:
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int):
        yield from (value - 1, value + 1)
    elif isinstance(value, float):
        yield from (value / 2, value * 2)
    elif isinstance(value, str):
        for found in re.finditer(r"(?<= )(<=?|=|&&|\|\|)(?= )", value):
            for other in _IN_SPARQL[found[0]]:
                yield value[: found.start()] + other + value[found.end() :]


def _difference(old: ast.AST, new: ast.AST) -> str:
    if isinstance(new, ast.Pass):
        return f"drop {_shown(old)}"
    if isinstance(old, ast.If | ast.IfExp) and isinstance(new, ast.If | ast.IfExp):
        return f"if {_shown(old.test)} -> if {_shown(new.test)}"
    return f"{_shown(old)} -> {_shown(new)}"


def _shown(node: ast.AST) -> str:
    return " ".join(ast.unparse(node).split())[:_LONGEST_NAME].strip()


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _with(node: ast.AST, field: str, value: object) -> ast.AST:
    changed = copy(node)
    setattr(changed, field, value)
    return changed


def _put(items: list[Any], place: int, item: object) -> list[Any]:
    return [*items[:place], item, *items[place + 1 :]]
