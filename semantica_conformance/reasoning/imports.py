"""Follows owl:imports, never over the network."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad, Triple

from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.gathering import Pending
from semantica_conformance.engines.scope import Graphs, scopes
from semantica_conformance.errors import ConformanceError
from semantica_conformance.inputs.blank_nodes import apart
from semantica_conformance.inputs.reading import Document
from semantica_conformance.rdf.terms import GraphName, Term
from semantica_conformance.rdf.vocabulary import OWL, RDF, RDFS
from semantica_conformance.reasoning.asking import stated
from semantica_conformance.reasoning.axioms import is_in
from semantica_conformance.sparql.tree import Atom, O, S

_BUILT_IN = re.compile(
    r"https?://www\.w3\.org/("
    r"ns/prov(-(o|o-inverses|aq|dc|dictionary|links))?(-20130430)?|TR/prov-o|"
    r"2006/time(#2016)?|2002/07/owl|2000/01/rdf-schema|1999/02/22-rdf-syntax-ns|2001/XMLSchema"
    r")(\.ttl|\.owl|\.rdf)?[#/]?"
)
_ABOUT_ONTOLOGIES = {
    Atom(S, OWL.imports, O),
    Atom(S, OWL.versionIRI, O),
    Atom(S, RDF.type, OWL.Ontology),
}
_SCHEMA = (RDF.iri, RDFS.iri, OWL.iri, "http://www.w3.org/2004/02/skos/core#")
Graph = GraphName | DefaultGraph


class Unresolved(NamedTuple):
    name: str
    why: str
    statement: Triple


@dataclass
class Imports:
    """What a source's imports, and those of the ontologies, add to it."""

    quads: list[Quad] = field(default_factory=list)
    bundles: set[GraphName] = field(default_factory=set)
    axioms: list[Triple] = field(default_factory=list)
    """Imported only by an ontology, whose data does not count either."""
    followed: set[str] = field(default_factory=set)
    unresolved: dict[str, Unresolved] = field(default_factory=dict)

    @cached_property
    def is_schema(self) -> bool:
        """Whether the quads only describe terms, so that they count in full as axioms."""
        terms = (q.object if q.predicate == RDF.type else q.predicate for q in self.quads)
        return all(is_in(term, _SCHEMA) and term != OWL.sameAs for term in terms)


@dataclass(frozen=True, eq=False)
class _Supplier:
    """A document that may be imported."""

    path: Path | None
    read: Callable[[], tuple[Iterable[Quad], Iterable[GraphName]]]
    pending: Pending | None = None

    @cached_property
    def content(self) -> tuple[list[Quad], set[GraphName]]:
        quads, bundles = self.read()
        return list(quads), set(bundles)


class Library:
    """The documents that one call may import from."""

    def __init__(
        self,
        ontologies: Mapping[Path, Sequence[Triple]],
        sources: Sequence[Pending],
        reader: Callable[[Path], Document],
    ) -> None:
        self._ontologies = [
            _Supplier(path, lambda triples=triples: ((Quad(*t) for t in triples), ()))  # type: ignore[misc]
            for path, triples in ontologies.items()
        ]
        self._sources = [
            _Supplier(part.path, lambda part=part: _content(part.open()), part)  # type: ignore[misc]
            for pending in sources
            for part in pending.parts or [pending]
        ]
        self._reader = reader
        self._neighbours: dict[Path, _Supplier] = {}
        self._declarations: dict[_Supplier, set[str]] = {}

    @property
    def neighbours(self) -> dict[Path, list[Quad]]:
        """The files that were read only because an import named their path."""
        return {path: supplier.content[0] for path, supplier in self._neighbours.items()}

    def imports_of(self, source: Engine, graphs: Graphs, pending: Pending) -> Imports:
        found = Imports()
        parts = pending.parts or (pending,)
        own = [supplier for supplier in self._sources if supplier.pending in parts]
        folders = [part.path.resolve().parent for part in parts if part.path]
        said = _about_ontologies(source, graphs)
        wanted = [quad for quad in said if quad.predicate == OWL.imports]
        held = _held(said, graphs) if wanted or self._ontologies else set()
        if not pending.parts:
            self._declarations[own[0]] = _declared(said)
        for quads, bundles in self._closure(wanted, folders, own, held, found):
            found.quads += quads
            found.bundles |= bundles
        for ontology in self._ontologies:
            wanted = [quad for quad in ontology.content[0] if quad.predicate == OWL.imports]
            folders = [ontology.path.resolve().parent] if ontology.path else []
            for quads, _ in self._closure(wanted, folders, [*own, *self._ontologies], held, found):
                found.axioms += (quad.triple for quad in quads)
        return found

    def _closure(
        self,
        wanted: Iterable[Quad],
        folders: Sequence[Path],
        present: Sequence[_Supplier],
        held: set[str],
        found: Imports,
    ) -> Iterator[tuple[list[Quad], set[GraphName]]]:
        """Each import's statements. Those of its default graph join the graph that imports it."""
        waiting, seen = deque(wanted), set[tuple[_Supplier, Graph]]()
        while waiting:
            statement = waiting.popleft()
            target, graph = statement.object, statement.graph_name
            iri = target.value if isinstance(target, NamedNode | Literal) else ""
            if _BUILT_IN.fullmatch(iri):
                continue
            name = _portable(iri, folders)
            suppliers = self._supplying(iri, folders, present)
            if not suppliers and _plain(iri) not in held:
                why = _why_not_at_hand(iri, folders)
                found.unresolved.setdefault(name, Unresolved(name, why, statement.triple))
                continue
            found.followed.add(name)
            for supplier in suppliers:
                if supplier in present or (supplier, graph) in seen:
                    continue
                seen.add((supplier, graph))
                quads, bundles = supplier.content
                if not quads:  # a failed download
                    found.unresolved[name] = Unresolved(name, "it is empty", statement.triple)
                moved = [
                    Quad(quad.subject, quad.predicate, quad.object, graph)
                    if quad.graph_name == DefaultGraph()
                    else quad
                    for quad in apart(quads)
                ]
                waiting += (quad for quad in moved if quad.predicate == OWL.imports)
                yield moved, bundles

    def _supplying(
        self, iri: str, folders: Sequence[Path], present: Sequence[_Supplier]
    ) -> list[_Supplier]:
        """Every document that claims the name: to choose one could leave a fault out."""
        if path := _path_of(iri):
            for supplier in (*present, *self._ontologies, *self._sources):
                if supplier.path and supplier.path.resolve() == path:
                    return [supplier]
            if path.is_file() and any(map(path.is_relative_to, folders)):
                if path not in self._neighbours:
                    document = self._reader(path)
                    read = lambda: (list(document.quads()), document.bundles)  # noqa: E731
                    self._neighbours[path] = _Supplier(path, read)
                return [self._neighbours[path]]
        candidates = (*self._ontologies, *self._sources, *self._neighbours.values())
        return [supplier for supplier in candidates if _plain(iri) in self._declared_by(supplier)]

    def _declared_by(self, supplier: _Supplier) -> set[str]:
        if supplier not in self._declarations:
            self._declarations[supplier] = set()
            # A source that cannot be read has its own result.
            with suppress(ConformanceError):
                if supplier.pending:
                    source = supplier.pending.open()
                    said = _about_ontologies(source, source.graphs())
                else:
                    said = supplier.content[0]
                self._declarations[supplier] = _declared(said)
        return self._declarations[supplier]


def _content(source: Engine) -> tuple[Iterable[Quad], Iterable[GraphName]]:
    return source.statements(), source.graphs().bundles


def _about_ontologies(source: Engine, graphs: Graphs) -> list[Quad]:
    found = (quad for scope in scopes(graphs) for quad in stated(source, scope, _ABOUT_ONTOLOGIES))
    return sorted(found, key=str)


def _declared(quads: Iterable[Quad]) -> set[str]:
    """Some writers type each import as an owl:Ontology, which does not supply it."""
    names: set[Term] = set()
    imported: set[Term] = set()
    for quad in quads:
        if quad.predicate == OWL.versionIRI:
            names.add(quad.object)
        elif quad.predicate == RDF.type and quad.object == OWL.Ontology:
            names.add(quad.subject)
        elif quad.predicate == OWL.imports and quad.subject != quad.object:
            imported.add(quad.object)
    return {_plain(name.value) for name in names - imported if isinstance(name, NamedNode)}


def _held(said: Sequence[Quad], graphs: Graphs) -> set[str]:
    """A store keeps an import as a graph that declares it, or that bears its name."""
    by_graph = defaultdict(list)
    for quad in said:
        by_graph[quad.graph_name].append(quad)
    named = {_plain(graph.value) for graph in graphs.named if isinstance(graph, NamedNode)}
    return named.union(*map(_declared, by_graph.values()))


def _plain(iri: str) -> str:
    return iri.rstrip("#/")


def _path_of(iri: str) -> Path | None:
    with suppress(ValueError, OSError, RuntimeError):
        parts = urlsplit(iri)
        if parts.scheme == "file" and not parts.netloc:
            return Path(unquote(parts.path)).resolve()
    return None


def _portable(iri: str, folders: Sequence[Path]) -> str:
    """A relative import as it was written, since a certificate must hold anywhere."""
    if (path := _path_of(iri)) is None:
        return iri or "a blank node"
    inner = (path.relative_to(folder) for folder in folders if path.is_relative_to(folder))
    return next(inner, Path(path.name)).as_posix()


def _why_not_at_hand(iri: str, folders: Sequence[Path]) -> str:
    if (path := _path_of(iri)) is None:
        return "imports are never fetched"
    is_within = any(map(path.is_relative_to, folders))
    return "there is no such file" if is_within else "it is outside the importing file's folder"
