"""Follows owl:imports, never over the network."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad, Triple

from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.gathering import Pending
from semantica_conformance.engines.scope import Graphs, scopes
from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import shown
from semantica_conformance.inputs.blank_nodes import apart
from semantica_conformance.inputs.origins import Origin
from semantica_conformance.inputs.reading import Document
from semantica_conformance.rdf.terms import GraphName, Term
from semantica_conformance.rdf.vocabulary import OWL, RDF, RDFS
from semantica_conformance.reasoning.asking import stated
from semantica_conformance.reasoning.axioms import is_in
from semantica_conformance.sparql.tree import Atom, O, S

_BUILT_IN = re.compile(
    r"https?://www\.w3\.org/("
    r"ns/prov(-(o|o-inverses|aq|dc|dictionary|links))?(-20130430)?|TR/prov-o|"
    r"2006/time(#2016|/rel)?|ns/time/gregorian|"
    r"2002/07/owl|2000/01/rdf-schema|1999/02/22-rdf-syntax-ns|2001/XMLSchema"
    r")(\.ttl|\.owl|\.rdf)?[#/]?"
)
_ABOUT_ONTOLOGIES = {
    Atom(S, OWL.imports, O),
    Atom(S, OWL.versionIRI, O),
    Atom(S, RDF.type, OWL.Ontology),
}
_SCHEMA = (
    *(RDF.iri, RDFS.iri, OWL.iri, "http://www.w3.org/2004/02/skos/core#"),
    *("http://purl.org/dc/", "http://purl.org/vocab/vann/"),
)
_SAY_NOTHING_OF_THEIR_OBJECT = {
    RDF.type,
    *(RDFS[name] for name in ("subClassOf", "subPropertyOf", "domain", "range")),
}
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
        return _is_schema(self.quads)

    def is_data_under(self, axioms: Iterable[Triple]) -> bool:
        """Whether an axiom makes more of them, as one that calls each skos:Concept an entity."""
        terms = _terms(self.quads)
        return any(
            axiom.subject in terms
            or (axiom.object in terms and axiom.predicate not in _SAY_NOTHING_OF_THEIR_OBJECT)
            for axiom in axioms
        )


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


@dataclass
class _Held:
    """The graphs of a source that are imports: a store keeps one as a graph that declares it, or
    that bears its name."""

    source: Engine
    graphs: dict[str, set[Graph]]
    _quads: dict[Graph, list[Quad]] = field(default_factory=dict)

    def brought_by(self, graph: Graph) -> list[Quad]:
        """What it adds to a graph that imports it. Axioms apply from every graph as it is."""
        if graph not in self._quads:
            chosen = [graph.value] if isinstance(graph, NamedNode) else []
            quads = [quad for quad in self.source.statements(chosen) if quad.graph_name == graph]
            self._quads[graph] = _imports_among(quads) if _is_schema(quads) else quads
        return self._quads[graph]


class Library:
    """The documents that one call may import from."""

    def __init__(
        self,
        ontologies: Mapping[Document, Sequence[Triple]],
        sources: Sequence[Pending],
        reader: Callable[[Path], Document],
    ) -> None:
        self._ontologies = [
            _Supplier(one.path, lambda triples=triples: ((Quad(*t) for t in triples), ()))  # type: ignore[misc]
            for one, triples in ontologies.items()
        ]
        self._sources = [
            _Supplier(part.path, lambda part=part: _content(part.open()), part)  # type: ignore[misc]
            for pending in sources
            for part in pending.parts or [pending]
        ]
        self._reader = reader
        self._neighbours: dict[Path, _Supplier] = {}
        self._neighbouring: list[Origin] = []
        self._declarations: dict[_Supplier, set[str]] = {}

    @property
    def neighbours(self) -> dict[Path, list[Quad]]:
        """The files that were read only because an import named their path."""
        return {path: supplier.content[0] for path, supplier in self._neighbours.items()}

    def origins_beside(self, pending: Pending) -> list[Origin]:
        """Where the statements that the source imports may be written."""
        own = (*pending.parts, pending)
        sources = [one.pending for one in self._sources if one.pending and one.pending not in own]
        return [*self._neighbouring, *(origin for one in sources for origin in one.origins)]

    def imports_of(self, source: Engine, graphs: Graphs, pending: Pending) -> Imports:
        found = Imports()
        parts = pending.parts or (pending,)
        own = [supplier for supplier in self._sources if supplier.pending in parts]
        said = _about_ontologies(source, graphs)
        wanted = _imports_among(said)
        held = _Held(source, _held(said, graphs) if wanted or self._ontologies else {})
        if not pending.parts:
            self._declarations[own[0]] = _declared(said)
        for quads, bundles in self._closure(wanted, own, own, held, found, joins=True):
            found.quads += quads
            found.bundles |= bundles
        for ontology in self._ontologies:
            wanted, present = _imports_among(ontology.content[0]), [*own, *self._ontologies]
            for quads, _ in self._closure(wanted, [ontology], present, held, found, joins=False):
                found.axioms += (quad.triple for quad in quads)
        return found

    def _closure(
        self,
        wanted: Iterable[Quad],
        importers: Sequence[_Supplier],
        present: Sequence[_Supplier],
        held: _Held,
        found: Imports,
        *,
        joins: bool,
    ) -> Iterator[tuple[list[Quad], set[GraphName]]]:
        """Each import's statements. Those of its default graph join the graph that imports it.

        With `joins`, so do those that the source already has in another graph.
        """
        first = _folders_of(importers)
        waiting = deque((statement, first) for statement in wanted)
        seen = set[tuple[_Supplier | Graph, Graph]]()
        relabelled = cache(lambda supplier: list(apart(supplier.content[0])))
        is_merge = joins and len(present) > 1
        while waiting:
            statement, folders = waiting.popleft()
            target, graph = statement.object, statement.graph_name
            iri = target.value if isinstance(target, NamedNode | Literal) else ""
            if _BUILT_IN.fullmatch(iri):
                continue
            name = _portable(iri, folders)
            suppliers = self._supplying(iri, folders, present)
            homes = held.graphs.get(_plain(iri), set())
            if not suppliers and not homes:
                why = _why_not_at_hand(iri, folders)
                found.unresolved.setdefault(name, Unresolved(name, why, statement.triple))
                continue
            found.followed.add(name)
            # The default graph of a merge holds far more than the part that is imported.
            for home in homes - {graph, *[DefaultGraph()] * is_merge} if joins else ():
                if (home, graph) not in seen:
                    seen.add((home, graph))
                    moved = [_in(graph, quad) for quad in held.brought_by(home)]
                    waiting += ((quad, folders) for quad in _imports_among(moved))
                    yield moved, set()
            for supplier in suppliers:
                is_there = supplier in present and (graph == DefaultGraph() or not is_merge)
                if is_there or (supplier, graph) in seen:
                    continue
                seen.add((supplier, graph))
                quads, bundles = supplier.content
                if not quads:  # a failed download
                    found.unresolved[name] = Unresolved(name, "it is empty", statement.triple)
                moved = [
                    _in(graph, quad) if quad.graph_name == DefaultGraph() else quad
                    for quad in relabelled(supplier)
                    if quad.graph_name == DefaultGraph() or supplier not in present
                ]
                further = [*folders, *_folders_of([supplier])]
                waiting += ((quad, further) for quad in _imports_among(moved))
                yield moved, set() if supplier in present else bundles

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
                    self._neighbouring += document.origins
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


def _in(graph: Graph, quad: Quad) -> Quad:
    return Quad(quad.subject, quad.predicate, quad.object, graph)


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


def _held(said: Sequence[Quad], graphs: Graphs) -> dict[str, set[Graph]]:
    by_graph = defaultdict(list)
    for quad in said:
        by_graph[quad.graph_name].append(quad)
    homes: dict[str, set[Graph]] = defaultdict(set)
    for named in graphs.named:
        if isinstance(named, NamedNode):
            homes[_plain(named.value)].add(named)
    for graph, quads in by_graph.items():
        for name in _declared(quads):
            homes[name].add(graph)
    return homes


def _imports_among(quads: Iterable[Quad]) -> list[Quad]:
    return [quad for quad in quads if quad.predicate == OWL.imports]


def _terms(quads: Iterable[Quad]) -> set[Term]:
    return {quad.object if quad.predicate == RDF.type else quad.predicate for quad in quads}


def _is_schema(quads: Iterable[Quad]) -> bool:
    return all(is_in(term, _SCHEMA) and term != OWL.sameAs for term in _terms(quads))


def _folders_of(suppliers: Iterable[_Supplier]) -> list[Path]:
    """A link's relative IRIs name its own neighbours, which may be links to its target's."""
    paths = [supplier.path for supplier in suppliers if supplier.path]
    folders = (each for path in paths for each in (path.parent.resolve(), path.resolve().parent))
    return list(dict.fromkeys(folders))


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
        return shown(iri) if re.search("[@?]", iri) else iri or "a blank node"
    inner = (path.relative_to(folder) for folder in folders if path.is_relative_to(folder))
    return next(inner, Path(path.name)).as_posix()


def _why_not_at_hand(iri: str, folders: Sequence[Path]) -> str:
    if (path := _path_of(iri)) is None:
        return "imports are never fetched"
    is_within = any(map(path.is_relative_to, folders))
    return "there is no such file" if is_within else "it is outside the importing file's folder"
