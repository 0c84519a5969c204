"""Writes a query tree as SPARQL 1.1, with every IRI in full."""

from collections.abc import Iterable

from pyoxigraph import BlankNode, Literal, NamedNode, Variable

from semantica_conformance.rdf.vocabulary import XSD
from semantica_conformance.sparql.tree import (
    Aggregate,
    AnyOf,
    Atom,
    Bind,
    Call,
    Exists,
    Expression,
    Filter,
    Graph,
    Group,
    Minus,
    Optional,
    Part,
    Pattern,
    Select,
    Union,
    Values,
    union,
)

_INFIX = frozenset(("||", "&&", "=", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/"))
_LISTS = ("IN", "NOT IN")
_OPERATORS = _INFIX | {*_LISTS}


def printed(query: Select) -> str:
    columns = (f"({_named(c)})" if isinstance(c, Bind) else str(c) for c in query.columns)
    clauses = (
        "SELECT",
        query.modifier,
        " ".join(columns) or "*",
        f"WHERE {{ {' '.join(map(_part, query.where.parts))} }}",
        query.group_by and f"GROUP BY {' '.join(map(str, query.group_by))}",
        query.having is not None and f"HAVING ({_expression(query.having)})",
        query.order_by and f"ORDER BY {' '.join(map(str, query.order_by))}",
        query.limit is not None and f"LIMIT {query.limit}",
        query.offset is not None and f"OFFSET {query.offset}",
    )
    return " ".join([clause for clause in clauses if isinstance(clause, str) and clause])


def as_union(choice: AnyOf) -> Pattern:
    """The same in standard SPARQL."""
    if choice.marker is None:
        return union(choice.atoms)
    marker = choice.marker
    return union(Group((atom, Bind(Literal(n), marker))) for n, atom in enumerate(choice.atoms))


def _braced(group: Group) -> str:
    if len(group.parts) == 1 and isinstance(group.parts[0], Select):
        return _part(group.parts[0])
    return f"{{ {' '.join(map(_part, group.parts))} }}"


def _part(part: Part) -> str:
    match part:
        case Atom():
            return f"{' '.join(map(_expression, part))} ."
        case Group():
            return _braced(part)
        case Union():
            return " UNION ".join(map(_braced, part.branches))
        case Select():
            return f"{{ {printed(part)} }}"
        case Filter():
            return f"FILTER({_expression(part.test)})"
        case Bind():
            return f"BIND({_named(part)})"
        case Graph():
            return f"GRAPH {part.name} {_braced(part.group)}"
        case Optional():
            return f"OPTIONAL {_braced(part.group)}"
        case Minus():
            return f"MINUS {_braced(part.group)}"
        case Values():
            return f"VALUES {part.variable} {{ {' '.join(map(_expression, part.terms))} }}"
        case AnyOf():
            return _part(as_union(part))


def _named(bind: Bind) -> str:
    return f"{_expression(bind.expression)} AS {bind.variable}"


def _expression(node: Expression) -> str:
    match node:
        case Variable() | NamedNode():
            return str(node)
        case Call():
            return _call(node.function, node.arguments)
        case Literal():
            text, datatype = node.value, node.datatype
            is_count = datatype == XSD.integer and text.isascii() and text.isdecimal()
            is_truth = datatype == XSD.boolean and text in ("true", "false")
            return text if is_count or is_truth else str(node)
        case Exists():
            return f"EXISTS {_braced(node.group)}"
        case Aggregate():
            argument = "*" if node.argument is None else _expression(node.argument)
            return f"{node.function}({'DISTINCT ' * node.distinct}{argument})"
        case BlankNode():
            raise ValueError(f"a query cannot name the blank node {node}")
    return f"<<( {node} )>>"


def _call(function: str | NamedNode, arguments: tuple[Expression, ...]) -> str:
    if function in _INFIX:
        if len(arguments) == 1 and function in ("+", "-"):
            return f"{function}({_expression(arguments[0])})"
        return f" {function} ".join(map(_operand, arguments))
    if function in _LISTS:
        return f"{_operand(arguments[0])} {function} ({_listed(arguments[1:])})"
    if function == "!" and isinstance(arguments[0], Exists):
        return f"NOT {_expression(arguments[0])}"
    return f"{function}({_listed(arguments)})"


def _operand(node: Expression) -> str:
    is_compound = isinstance(node, Call) and node.function in _OPERATORS
    return f"({_expression(node)})" if is_compound else _expression(node)


def _listed(nodes: Iterable[Expression]) -> str:
    return ", ".join(map(_expression, nodes))
