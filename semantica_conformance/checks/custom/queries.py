"""Users' own .rq files: each row of a query's answer is a finding."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from semantica_conformance.checks.custom.results import in_words
from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import read_text
from semantica_conformance.rdf.terms import Row, Term
from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.results.findings import Finding, Rule, Severity
from semantica_conformance.shacl.guard import Refused, require_reading, selected, uses
from semantica_conformance.sparql.headers import filled, read_header

_FIELDS = ("rule", "name", "severity", "problem", "message", "remedy", "link")


@dataclass(frozen=True)
class UserQuery:
    rule: Rule
    text: str
    focus: str
    message: str | None

    def finding(self, row: Row, graph: Term | None, show: Callable[[Term], str]) -> Finding:
        # A row without its focus, such as that of a COUNT, is about the graph as a whole.
        focus = row.get(self.focus) or graph or SC["default-graph"]
        if self.message:
            message = filled(self.message, row, in_words(show))
        else:
            bindings = ", ".join(f"?{name} = {show(term)}" for name, term in row.items())
            message = f"{self.rule.problem.rstrip('.')}: {bindings}."
        return Finding(self.rule, self.rule.severity, focus, message, (), graph)


def read_queries(paths: Iterable[Path]) -> list[UserQuery]:
    queries: dict[str, tuple[Path, UserQuery]] = {}
    for path, name in _files(paths):
        query = _read(path, name)
        first, _ = queries.setdefault(query.rule.id, (path, query))
        if not first.samefile(path):
            raise ConformanceError(f"{first} and {path} name the same rule, '{query.rule.id}'")
    return [query for _, query in queries.values()]


def _files(paths: Iterable[Path]) -> Iterator[tuple[Path, str]]:
    for path in paths:
        if not path.is_dir():
            yield path, path.stem
            continue
        files = [
            file
            for file in sorted(path.rglob("*"))
            if file.suffix.lower() in (".rq", ".sparql")
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
        ]
        if not files:
            raise ConformanceError(f"{path} holds no .rq or .sparql file")
        yield from ((file, file.relative_to(path).with_suffix("").as_posix()) for file in files)


def _read(path: Path, name: str) -> UserQuery:
    text = read_text(path)
    try:
        require_reading(text)
    except Refused as why:
        raise ConformanceError(f"{path}: the query {why}") from why
    if uses(text, "graph"):
        raise ConformanceError(
            f"{path}: the query uses GRAPH: each graph in scope is given to it as the default graph"
        )
    variables = selected(text)
    if not variables:
        raise ConformanceError(f"{path}: the query selects no variable")
    header = read_header(text, _FIELDS)
    try:
        severity = Severity(header.get("severity", Severity.ERROR).lower())
    except ValueError as error:
        raise ConformanceError(f"{path}: the severity must be 'error' or 'warning'") from error
    rule = Rule(
        id=header.get("rule", name),
        name=header.get("name", name),
        severity=severity,
        profile="queries",
        problem=header.get("problem", f"The query {path.name} has an answer."),
        remedy=header.get("remedy", f"Change the data so that {path.name} finds nothing."),
        link=header.get("link", ""),
    )
    focus = next(each for each in ("focus", "this", variables[0]) if each in variables)
    return UserQuery(rule, text, focus, header.get("message"))
