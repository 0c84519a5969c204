"""A store's own reasoning as the subject of the suite. All that it writes is one scratch graph."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

from pyoxigraph import BlankNode, NamedNode, Triple

from semantica_conformance import progress
from semantica_conformance.engines.endpoint.http import Connection
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.endpoint.source import EndpointSource
from semantica_conformance.errors import ConformanceError, IncompleteAnswer
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.reasoning.axioms import is_in, standard_axioms
from semantica_conformance.suite.judging import NoAnswer, pattern_of, triples_of, variable_of

_STANDARD = "http://www.w3.org/"
# Virtuoso compiles an update to a program, whose length it limits.
_TRIPLES_PER_UPDATE = 250


@contextmanager
def scratch_reasoner(endpoint: Endpoint, premises: Iterable[Path]) -> Iterator["StoreReasoner"]:
    """The store, holding the axioms and the premises until the block ends, however it ends."""
    reasoner = StoreReasoner(endpoint, premises)
    reasoner.has_scratch_data()  # so that nothing is written where it could not be read
    try:
        reasoner.write()
        yield reasoner
    finally:
        reasoner.remove()


class StoreReasoner:
    """Each premise gets names of its own, so neither another nor the store's data can answer."""

    def __init__(self, endpoint: Endpoint, premises: Iterable[Path]) -> None:
        self._connection = Connection(endpoint)
        self._source = EndpointSource(endpoint, inferred=True)
        self._graph = SC[f"scratch:{uuid4()}"]
        self._premises = {path: triples_of(path) for path in premises}
        self._prefixes = {
            path: f"{self._graph.value}:{n}:" for n, path in enumerate(self._premises)
        }

    def has_scratch_data(self) -> bool:
        source = EndpointSource(self._connection.endpoint)  # one that has failed stays failed
        return bool(source.select(f"SELECT ?s {{ GRAPH {self._graph} {{ ?s ?p ?o }} }} LIMIT 1"))

    def write(self) -> None:
        axioms = (a for a in standard_axioms() if not any(is_in(term, SC.iri) for term in a))
        triples = [_ground(axiom, f"{self._graph.value}:") for axiom in axioms]
        for path, premise in self._premises.items():
            triples += (_ground(triple, self._prefixes[path]) for triple in premise)
        progress.doing(f"Writing {self._graph}")
        for start in range(0, len(triples), _TRIPLES_PER_UPDATE):
            batch = " .\n".join(map(str, triples[start : start + _TRIPLES_PER_UPDATE]))
            try:
                self._connection.update(f"INSERT DATA {{ GRAPH {self._graph} {{ {batch} }} }}")
            except ConformanceError as error:
                if start or self._connection.endpoint.update_url:
                    raise
                raise ConformanceError(
                    f"cannot write the scratch graph: {error}. "
                    "If the store takes updates at another URL, give --update-url"
                ) from error

    def remove(self) -> None:
        removal = f"DROP SILENT GRAPH {self._graph}"
        cause = "the store kept it"
        try:
            self._connection.update(removal)
        except ConformanceError as error:
            cause = str(error)
        # SILENT hides a failure, and a store that refused every update has nothing to remove.
        with suppress(ConformanceError):
            if not self.has_scratch_data():
                return
        raise ConformanceError(f"the scratch graph may remain ({cause}). To remove it: {removal}")

    def entails(self, premise: Path, conclusion: Sequence[Triple]) -> bool:
        prefix = self._prefixes[premise]
        if self._holds([_renamed(triple, prefix) for triple in conclusion], prefix):
            return True
        # A store that shows nothing would otherwise pass every negative case.
        if not self._holds([_ground(triple, prefix) for triple in self._premises[premise]], prefix):
            raise NoAnswer("the store does not show the premise that was written to it")
        return False

    def _holds(self, triples: Sequence[Triple], prefix: str) -> bool:
        """Some stores put what they infer in the graph of its premises, others in the default."""
        parts = [
            f"{{ {{ GRAPH {self._graph} {{ {pattern} }} }} UNION {{ {pattern} }} }}"
            for pattern in map(pattern_of, triples)
        ]
        for name in {variable_of(t) for triple in triples for t in triple if type(t) is BlankNode}:
            own = " || ".join(f'STRSTARTS(STR({name}), "{each}")' for each in (prefix, _STANDARD))
            parts.append(f"FILTER(isLiteral({name}) || {own})")
        try:
            return bool(self._source.select(f"SELECT (1 AS ?one) {{ {' '.join(parts)} }} LIMIT 1"))
        except IncompleteAnswer as error:
            raise NoAnswer(str(error)) from error


def _renamed(triple: Triple, prefix: str) -> Triple:
    def renamed(term: Term) -> Term:
        is_own = isinstance(term, NamedNode) and not term.value.startswith(_STANDARD)
        return NamedNode(prefix + quote(str(term), safe="")) if is_own else term

    return Triple(*map(renamed, triple))  # type: ignore[arg-type]


def _ground(triple: Triple, prefix: str) -> Triple:
    """Renamed, with IRIs for blank nodes, which would not keep their identity between updates."""
    named = (NamedNode(f"blank:{t.value}") if isinstance(t, BlankNode) else t for t in triple)
    return _renamed(Triple(*named), prefix)
