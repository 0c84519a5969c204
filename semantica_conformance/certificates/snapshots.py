"""Digests each source, and sees to it that what is judged is what was digested.

A file is read once, into both the digest and a private store. Any other source is judged where it
is, as `validate` judges it, and must not change meanwhile.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import NamedNode, Quad

from semantica_conformance.certificates import relative_iris
from semantica_conformance.certificates.digests import Digest, Digester
from semantica_conformance.certificates.model import Kind, Part
from semantica_conformance.engines.base import Engine
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.gathering import Gathered, Inputs, Pending, gather, merged
from semantica_conformance.engines.loading import holding, writable
from semantica_conformance.engines.scope import scopes
from semantica_conformance.errors import IncompleteAnswer
from semantica_conformance.inputs.held import Readable
from semantica_conformance.inputs.reading import Document
from semantica_conformance.inputs.turtle.documents import Skim
from semantica_conformance.policy.settings import Settings
from semantica_conformance.progress import doing
from semantica_conformance.rdf.vocabulary import OWL, RDF, RDFS, SC
from semantica_conformance.sparql.tree import Atom, S, Select, group

_OF_EVERY_GRAPH = (
    OWL.iri,
    RDFS.iri + "sub",
    *(t.value for t in (RDFS.domain, RDFS.range, RDF.first, RDF.rest)),
)
"""Axioms and imports apply from graphs that were not chosen too."""


class _Snapshot(NamedTuple):
    copy: Engine
    part: Part
    judged: Engine
    watched: Sequence[NamedNode] = ()
    fingerprint: Hashable = None


@dataclass(frozen=True)
class Snapshots:
    gathered: Gathered
    """As `validate` gathers the sources, but none is read again."""
    _taken: Sequence[_Snapshot]

    @property
    def sources(self) -> list[Engine]:
        return [each.copy for each in self._taken]

    @property
    def parts(self) -> tuple[Part, ...]:
        return tuple(each.part for each in self._taken)

    def require_unchanged(self) -> None:
        for each in self._taken:
            if each.judged.fingerprint(each.watched) != each.fingerprint:
                raise IncompleteAnswer(f"{each.judged.name} changed while it was being certified")


def take_snapshots(
    sources: Sequence[Inputs],
    endpoint: str | Endpoint | None,
    settings: Settings,
    kind: str | None,
    patience: int = 1,
) -> Snapshots:
    digests: list[Digest] = []

    class DigestedDocument(Document):
        def quads(self, skim: Skim | None = None) -> Iterator[Quad]:
            moves = relative_iris.moves_back_to((self.path or Path("stdin")).absolute())
            self.base = relative_iris.FIXED_BASE
            digester = Digester(self.name, patience)
            for quad in super().quads():
                is_relative = relative_iris.SCHEME in digester.add(quad)
                yield relative_iris.moved(quad, moves) if is_relative else quad
            doing(f"Digesting {self.name}")
            digests.append(digester.digest())

    def reader(given: Readable) -> Document:
        return DigestedDocument(
            given, input_format=settings.input_format, contexts=settings.contexts
        )

    def snapshot(source: Engine) -> _Snapshot:
        if digests:
            part = Part(*digests.pop(), source.name)
            return _Snapshot(writable(source, in_place=True), part, source)
        [scope] = scopes(source.graphs(), settings.graphs, union=True)
        watched = [graph for graph in scope.listed if isinstance(graph, NamedNode)]
        before = source.fingerprint(watched)
        # A run is judged with its export and its fellows, which are in other graphs.
        needed = () if is_evidence(source, settings.graphs, kind) else settings.graphs
        copy, part = _copied(source.name, source.statements(needed, _OF_EVERY_GRAPH), patience)
        return _Snapshot(copy, part, source, watched, before)

    gathered = gather(sources, endpoint=endpoint, reader=reader, exclude=settings.exclude)
    taken = [snapshot(pending.open()) for pending in gathered.sources]
    opened = [
        Pending(
            pending.name,
            partial(getattr, each, "judged"),
            pending.path,
            loaded_from=pending.origins,
        )
        for pending, each in zip(gathered.sources, taken, strict=True)
    ]
    return Snapshots(replace(gathered, sources=merged(opened) if settings.merge else opened), taken)


def is_evidence(source: Engine, graphs: Sequence[str], kind: str | None) -> bool:
    """Unless `kind` says, it is if the chosen graphs hold a run."""
    if kind is not None:
        return kind == Kind.EVIDENCE
    [scope] = scopes(source.graphs(), graphs, union=True)
    return source.matches(Select((S,), group(Atom(S, RDF.type, SC.Run))), scope)


def _copied(name: str, quads: Iterable[Quad], patience: int) -> tuple[Engine, Part]:
    digester = Digester(name, patience)

    def digested() -> Iterator[Quad]:
        for quad in quads:
            digester.add(quad)
            yield quad

    copy = holding(digested())
    copy.name = name
    return copy, Part(*digester.digest(), name)
