"""Compiles a query tree to one SQL query over the tables of `layout`.

The answer is SPARQL's, or there is none: what has no exact translation raises `Untranslatable`,
and a row on which engines could differ fails the query with `dialect.REFUSAL`.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, Variable

from semantica_conformance.engines.scope import Scope
from semantica_conformance.engines.scoping import GRAPH
from semantica_conformance.engines.sql import instants
from semantica_conformance.engines.sql.dialect import Dialect
from semantica_conformance.engines.sql.expressions import Expressions
from semantica_conformance.engines.sql.frames import (
    Bindings,
    Frame,
    Names,
    columns_of,
    compatible,
    merged,
    over,
    sealed,
)
from semantica_conformance.engines.sql.layout import ABSENT, DEFAULT_GRAPH, Kind, literals_of, spelt
from semantica_conformance.engines.sql.values import (
    Sort,
    Untranslatable,
    Value,
    common_sort,
    either,
    nothing,
    quoted,
)
from semantica_conformance.rdf.terms import Term
from semantica_conformance.sparql.passes import aggregates, find
from semantica_conformance.sparql.tree import (
    Aggregate,
    AnyOf,
    Atom,
    Bind,
    Filter,
    Graph,
    Group,
    Minus,
    Optional,
    Part,
    Select,
    Slot,
    Table,
    Union,
    Values,
)

_POSITIONS = ("s", "p", "o")


class Compiled(NamedTuple):
    sql: str
    columns: Mapping[str, Sort]
    """Each variable takes one column of the answer for each type of its sort."""
    written: str
    """`sql` before the dialect spelt it, to build on."""

    def place(self, variable: str) -> int:
        """Of its first column. The columns are named c0, c1 and so on."""
        before = takewhile(variable.__ne__, self.columns)
        return sum(len(self.columns[name].types) for name in before)


class Facts(NamedTuple):
    """What the compiler is told of the data."""

    numbers: Mapping[Term, int]
    """Of each constant of the query and each graph of the scope."""
    datatypes: Set[NamedNode]
    has_blank_nodes: bool = True


def compiled(query: Select, scope: Scope, facts: Facts, dialect: Dialect) -> Compiled:
    compiler = _Compiler(scope, facts, dialect)
    sql, bindings = compiler.select(query, frozenset())
    if Sort.TYPED in (value.sort for value in bindings.values()):
        raise Untranslatable("the answer holds a computed literal")
    columns = {variable.value: value.sort for variable, value in bindings.items()}
    written = compiler.with_tables(sql)
    return Compiled(dialect.spelt(written), columns, written)


class _Compiler:
    """`outer` is what an enclosing EXISTS may have bound, which SPARQL substitutes and SQL joins.

    The two agree if the pattern binds each of these itself before anything depends on it.
    """

    def __init__(self, scope: Scope, facts: Facts, dialect: Dialect) -> None:
        self.numbers, self.dialect, self.names = facts.numbers, dialect, Names()
        own = (term.datatype for term in facts.numbers if isinstance(term, Literal))
        self.datatypes: frozenset[Term] = frozenset([*facts.datatypes, *own])
        self.has_blank_nodes = facts.has_blank_nodes or BlankNode in map(type, facts.numbers)
        self._scope = scope
        self._graph: Slot | None = GRAPH if scope.each else None
        self._absent: dict[int, Term] = {}
        self._looks_up = False

    def select(self, query: Select, outer: Set[Variable]) -> tuple[str, Bindings]:
        if query.order_by:
            raise Untranslatable("ORDER BY")
        is_grouped, is_cut = aggregates(query), (query.limit, query.offset) != (None, None)
        if self._scope.each:
            query = replace(
                query,
                columns=query.columns and (GRAPH, *query.columns),
                group_by=(GRAPH, *query.group_by) if is_grouped else (),
            )
        outer = outer & set(query.variables or outer)
        computed = {column.variable for column in query.columns if isinstance(column, Bind)}
        _require(not (outer and is_cut) and not outer & computed)
        frame, results = self.group(query.where, outer), dict[Aggregate, Value]()
        if is_grouped:
            _require(all(_is_certain(frame, v) and v in query.group_by for v in outer))
            frame, results = self._grouped(frame, query)
        if query.having is not None:
            frame.conditions.append(self.on([frame], outer, results).test(query.having))
        for column in query.columns:
            if isinstance(column, Bind):
                value = self.on([frame], outer, results).value(column.expression)
                frame.bindings[column.variable] = value
        shown = {
            v: frame.bindings[v] for v in query.variables or frame.bindings if v in frame.bindings
        }
        _require(not query.modifier or all(v.sort is not Sort.TYPED for v in shown.values()))
        sql = frame.select(columns_of(shown.values()), distinct=bool(query.modifier))
        sql += f" LIMIT {query.limit}" * (query.limit is not None)
        return sql + f" OFFSET {query.offset}" * bool(query.offset), shown

    def group(self, group: Group, outer: Set[Variable]) -> Frame:
        frame, filters = self.unfiltered(group, outer)
        for each in filters:
            test = self.on([frame], outer).test(each.test)
            frame.conditions.append(test)
        return frame

    def unfiltered(self, group: Group, outer: Set[Variable]) -> tuple[Frame, list[Filter]]:
        """The solutions of a group before its filters, and those."""
        frame: Frame | None = None
        waiting: list[Frame] = []
        for part in group.parts:
            if isinstance(part, Optional | Minus | Bind):
                frame, waiting = self._extended(self._joined(frame, waiting), part, outer), []
            elif not isinstance(part, Filter):
                waiting.append(self._pattern(part, outer))
        return self._joined(frame, waiting), [p for p in group.parts if isinstance(p, Filter)]

    def on(
        self,
        frames: Sequence[Frame],
        outer: Set[Variable],
        results: Mapping[Aggregate, Value] | None = None,
    ) -> Expressions:
        """Expressions on a solution of each of the frames, which are compatible."""
        return Expressions(_Context(self, frames, outer, results or {}))

    def number(self, term: Term) -> str:
        if (number := self.numbers[term]) & ABSENT:
            self._absent[number] = term
        return f"CAST({number} AS BIGINT)"

    def table(self, name: str) -> str:
        self._looks_up = True
        return f"all_{name}"

    def with_tables(self, sql: str) -> str:
        """Defines the tables to look terms up in, which must know the query's own too."""
        if not self._looks_up:
            return sql
        terms, literals = "SELECT * FROM terms", "SELECT * FROM literals"
        rows = (f"(CAST({n} AS BIGINT), {quoted(spelt(t))})" for n, t in self._absent.items())
        absent = f"(VALUES {', '.join(rows)}) AS absent(id, term)"
        if self._absent:
            terms += f" UNION ALL SELECT * FROM {absent}"
        if any(number >= Kind.LITERAL for number in self._absent):
            literals += f" UNION ALL {literals_of(absent, self.dialect)}"
        return (
            f"WITH all_terms AS {self.dialect.inlined}({terms}), "
            f"all_literals AS {self.dialect.inlined}({literals}) {sql}"
        )

    def _pattern(self, part: Part, outer: Set[Variable]) -> Frame:
        match part:
            case Atom():
                return self._atoms([part])
            case AnyOf():
                return self._any_of(part)
            case Group():
                return self.group(part, outer)
            case Union():
                return self._union([self.group(branch, outer) for branch in part.branches])
            case Select():
                return over(*self.select(part, outer), self.names)
            case Values():
                return self._values(part)
            case Graph():
                return self._in_graph(part, outer)
        raise Untranslatable(f"a group holds {part}")

    def _joined(self, frame: Frame | None, waiting: list[Frame]) -> Frame:
        """In the written order, but with no product where a later part would make it a join."""
        if frame is None:
            frame = (
                waiting.pop(0) if waiting else Frame(f"(SELECT 1 AS one) AS {self.names.fresh()}")
            )
        while waiting:
            known = frame.bindings.keys() - {GRAPH}
            linked = (n for n, each in enumerate(waiting) if not known.isdisjoint(each.bindings))
            other = waiting.pop(next(linked, 0))
            other = sealed(other, self.names) if other.is_join else other
            frame.join("JOIN", other, compatible(frame.bindings, other.bindings))
            frame.conditions += other.conditions
            frame.bindings = merged(frame.bindings, other.bindings)
        return frame

    def _extended(self, frame: Frame, part: Optional | Minus | Bind, outer: Set[Variable]) -> Frame:
        if isinstance(part, Bind):
            _require(part.variable not in outer and part.variable not in frame.bindings)
            value = self.on([frame], outer).value(part.expression)
            frame.bindings[part.variable] = value
            return frame if value.certain and len(value.sql) < 50 else sealed(frame, self.names)
        mentioned = outer & {*find(part, Variable), *[GRAPH] * self._scope.each}
        if isinstance(part, Minus):
            _require(not mentioned)
            other = self.group(part.group, outer)
            if shared := [v for v in frame.bindings if v in other.bindings]:
                both = (
                    f"({frame.bindings[v].sql} IS NOT NULL AND {other.bindings[v].sql} IS NOT NULL)"
                    for v in shared
                )
                other.conditions += compatible(frame.bindings, other.bindings)
                if not any(_is_certain(frame, v) and _is_certain(other, v) for v in shared):
                    other.conditions.append(f"({' OR '.join(both)})")
                frame.conditions.append(f"NOT EXISTS ({other.select([])})")
            return frame
        _require(all(_is_certain(frame, variable) for variable in mentioned))
        other, filters = self.unfiltered(part.group, outer)
        # A filter that needs nothing from the left is applied before the join.
        for each in list(filters):
            needed = set(find(each, Variable)) & frame.bindings.keys()
            if all(_is_certain(other, variable) for variable in needed):
                test = self.on([other], outer).test(each.test)
                other.conditions.append(test)
                filters.remove(each)
        _require(not any(any(find(each, Group)) for each in filters))
        other = sealed(other, self.names)
        tests = [self.on([frame, other], outer).test(each.test) for each in filters]
        frame.join("LEFT JOIN", other, [*compatible(frame.bindings, other.bindings), *tests])
        unsure = {v: value._replace(certain=False) for v, value in other.bindings.items()}
        frame.bindings = merged(frame.bindings, unsure)
        return frame

    def _atoms(
        self, atoms: Sequence[Atom], marks: Sequence[int] = (), marker: Variable | None = None
    ) -> Frame:
        """One scan for patterns that differ in one constant at most, and all differ."""
        name = self.names.fresh()
        frame = Frame(f"statements AS {name}")
        slots: list[tuple[str, list[Slot]]] = [
            (f"{name}.{column}", list(dict.fromkeys(atom[n] for atom in atoms)))
            for n, column in enumerate(_POSITIONS)
        ]
        if self._graph is None:
            frame.conditions += self._in_scope(f"{name}.g")
        else:
            slots.append((f"{name}.g", [self._graph]))
            frame.conditions.append(f"{name}.g <> {DEFAULT_GRAPH}")
        mark = str(marks[0]) if marks else ""
        for column, options in slots:
            if isinstance(first := options[0], Table):
                listed = map(self.numbers.__getitem__, first.terms)
                frame.conditions.append(self.dialect.among(column, listed))
                frame.bindings[first.variable] = Value(Sort.STORED, (column,), True)
            elif not isinstance(first, Variable):
                numbers = [str(self.numbers[option]) for option in options]  # type: ignore[index]
                frame.conditions.append(_one_of(column, numbers))
                if marks and numbers[1:]:
                    cases = (f"WHEN {n} THEN {m}" for n, m in zip(numbers, marks, strict=True))
                    mark = f"CASE {column} {' '.join(cases)} END"
            elif first in frame.bindings:
                frame.conditions.append(f"{column} = {frame.bindings[first].sql}")
            else:
                frame.bindings[first] = Value(Sort.STORED, (column,), True)
        if marker:
            frame.bindings[marker] = Value(Sort.INTEGER, (f"CAST({mark} AS BIGINT)",), True)
        return frame

    def _in_scope(self, column: str) -> list[str]:
        scope = self._scope
        if scope.all_named:
            _require(not scope.listed)
            return [] if scope.default else [f"{column} <> {DEFAULT_GRAPH}"]
        graphs = [str(self.numbers[graph]) for graph in scope.listed]
        return [_one_of(column, graphs + [str(DEFAULT_GRAPH)] * (scope.default or not graphs))]

    def _any_of(self, choice: AnyOf) -> Frame:
        """Subproperties or subclasses are one scan, for a list of numbers."""
        scans: dict[tuple[object, ...], dict[Atom, int]] = defaultdict(dict)
        for mark, atom in enumerate(choice.atoms):
            varying = next((n for n in (2, 1) if not isinstance(atom[n], Variable)), None)
            shape = tuple(None if n == varying else slot for n, slot in enumerate(atom))
            is_apart = Table in map(type, atom) or atom in scans.get(shape, ())
            scans[(mark,) if is_apart else shape][atom] = mark
        return self._union(
            [self._atoms(list(scan), list(scan.values()), choice.marker) for scan in scans.values()]
        )

    def _union(self, branches: Sequence[Frame]) -> Frame:
        _require(bool(branches))
        if len(branches) == 1:
            return branches[0]
        bindings = {}
        for variable in dict.fromkeys(v for branch in branches for v in branch.bindings):
            values = [b.bindings[variable] for b in branches if variable in b.bindings]
            is_certain = all(_is_certain(branch, variable) for branch in branches)
            bindings[variable] = nothing(common_sort(values))._replace(
                certain=is_certain, options=either(values)
            )
        selects = (
            branch.select(columns_of(branch.bindings.get(v, none) for v, none in bindings.items()))
            for branch in branches
        )
        return over(" UNION ALL ".join(selects), bindings, self.names)

    def _values(self, table: Values) -> Frame:
        rows = ", ".join(f"({self.number(term)})" for term in table.terms)
        sql = f"SELECT c0 FROM (VALUES {rows}) AS listed(c0)"
        value = nothing(Sort.STORED)._replace(certain=True, options=None)
        sql = sql if rows else f"SELECT {value.sql} AS c0 WHERE FALSE"
        return over(sql, {table.variable: value}, self.names)

    def _in_graph(self, graph: Graph, outer: Set[Variable]) -> Frame:
        """Only around triple patterns: anything else would be evaluated once for each graph."""
        are_atoms = all(isinstance(part, Atom | AnyOf) for part in graph.group.parts)
        _require(self._scope.is_plain and are_atoms and bool(graph.group.parts))
        self._graph = graph.name
        try:
            return self.group(graph.group, outer)
        finally:
            self._graph = None

    def _grouped(self, frame: Frame, query: Select) -> tuple[Frame, dict[Aggregate, Value]]:
        clauses = [*query.columns, *[query.having] * (query.having is not None)]
        wanted = list(dict.fromkeys(a for each in clauses for a in find(each, Aggregate)))  # type: ignore[arg-type]
        keys = [variable for variable in query.group_by if variable in frame.bindings]
        _require(bool(keys) or not query.group_by)
        operands = {Variable(f"_operand{n}"): each for n, each in enumerate(wanted)}
        bindings = {key: frame.bindings[key] for key in keys}
        for name, each in operands.items():
            if each.argument is not None:
                bindings[name] = self.on([frame], frozenset()).value(each.argument)
        _require(all(value.sort is not Sort.TYPED for value in bindings.values()))
        frame = sealed(replace(frame, bindings=bindings), self.names)
        results = {key: frame.bindings[key] for key in keys}
        grouping = ", ".join(part for value in results.values() for part in value.parts)
        for name, each in operands.items():
            results[name] = self._aggregate(each, frame.bindings.get(name))
        sql = frame.select(columns_of(results.values()))
        _require(bool(keys or wanted))
        frame = over(sql + f" GROUP BY {grouping}" * bool(keys), results, self.names)
        return frame, {each: frame.bindings.pop(name) for name, each in operands.items()}

    def _aggregate(self, aggregate: Aggregate, value: Value | None) -> Value:
        function, once = aggregate.function, "DISTINCT " * aggregate.distinct
        if value is None:
            _require(not once)
            return Value(Sort.INTEGER, ("COUNT(*)",), True)
        sort, parts = value.sort, tuple[str, ...]()
        if function == "COUNT":
            whole = " || ' ' || ".join(f"CAST({part} AS VARCHAR)" for part in value.parts)
            counted = whole if once and value.parts[1:] else value.sql
            sort, parts = Sort.INTEGER, (f"COUNT({once}{counted})",)
            if isinstance(aggregate.argument, Variable):
                return Value(sort, parts, True)
        elif function in ("MIN", "MAX") and sort is Sort.INSTANT:
            parts = instants.extreme(function, value, self.dialect)
        elif function in ("MIN", "MAX") and sort in (Sort.INTEGER, Sort.TEXT):
            parts = (f"{function}({value.sql})",)
        elif function == "SUM" and sort is Sort.INTEGER:
            parts = (f"CAST(COALESCE(SUM({once}{value.sql}), 0) AS BIGINT)",)
        else:
            raise Untranslatable(f"{function} of {sort.value[0]}")
        # One error makes the whole aggregate an error.
        return Value(
            sort, (f"CASE WHEN COUNT({value.sql}) = COUNT(*) THEN {parts[0]} END", *parts[1:])
        )


class _Context:
    def __init__(
        self,
        compiler: _Compiler,
        frames: Sequence[Frame],
        outer: Set[Variable],
        results: Mapping[Aggregate, Value],
    ) -> None:
        self.dialect, self.number = compiler.dialect, compiler.number
        self.datatypes, self.has_blank_nodes = compiler.datatypes, compiler.has_blank_nodes
        self._compiler, self._frames, self._outer, self._results = compiler, frames, outer, results
        self._bindings: dict[Variable, Value] = {}
        for frame in frames:
            self._bindings = merged(self._bindings, frame.bindings)

    def value_of(self, variable: Variable) -> Value | None:
        value = self._bindings.get(variable)
        _require(variable not in self._outer or bool(value and value.certain))
        return value

    def looked_up(self, table: str, value: Value) -> str:
        compiler = self._compiler
        owners = [frame for frame in self._frames if _is_among(value, frame.bindings.values())]
        _require(bool(owners) or len(self._frames) == 1)
        frame = (owners or self._frames)[0]
        return frame.looked_up(table, compiler.table(table), value.sql, compiler.names)

    def exists(self, pattern: Group) -> str:
        compiler = self._compiler
        for variable in self._outer & {*find(pattern, Variable), GRAPH}:
            self.value_of(variable)
        inner, filters = compiler.unfiltered(pattern, self._bindings.keys())
        joining = compatible(inner.bindings, self._bindings)
        tests = [compiler.on([inner, *self._frames], frozenset()).test(f.test) for f in filters]
        inner.conditions += [*joining, *tests]
        return f"EXISTS ({inner.select([])})"

    def aggregated(self, aggregate: Aggregate) -> Value:
        _require(aggregate in self._results)
        return self._results[aggregate]


def _require(condition: bool) -> None:
    if not condition:
        raise Untranslatable("SQL would evaluate a pattern otherwise than SPARQL")


def _is_certain(frame: Frame, variable: Variable) -> bool:
    return variable in frame.bindings and frame.bindings[variable].certain


def _is_among(value: Value, values: Iterable[Value]) -> bool:
    return any(value.sql == other.sql for other in values)


def _one_of(column: str, numbers: Sequence[str]) -> str:
    return f"{column} IN ({', '.join(numbers)})" if numbers[1:] else f"{column} = {numbers[0]}"
