"""`entail`: from sources to all that follows from them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import DefaultGraph, Quad, RdfFormat, Triple, serialize

from semantica_conformance import progress
from semantica_conformance.arguments import checked
from semantica_conformance.checks.anonymous import Describer
from semantica_conformance.checks.inconsistent import fault_of
from semantica_conformance.checks.surroundings import Surroundings
from semantica_conformance.checks.wording import Wording
from semantica_conformance.engines.gathering import Inputs, gather
from semantica_conformance.errors import ConformanceError
from semantica_conformance.files import replacing
from semantica_conformance.inputs.overwriting import require_apart
from semantica_conformance.inputs.reading import Document
from semantica_conformance.policy.settings import documents, several
from semantica_conformance.rdf.naming import Namer
from semantica_conformance.rdf.terms import GraphName
from semantica_conformance.rdf.vocabulary import RDF
from semantica_conformance.reasoning.axioms import standard_axioms
from semantica_conformance.reasoning.entailment import Entailment
from semantica_conformance.reasoning.imports import Library
from semantica_conformance.reasoning.rewriting import Census
from semantica_conformance.reasoning.rl.closure import Closure
from semantica_conformance.reasoning.rl.ontology import axioms_among
from semantica_conformance.results.findings import Finding
from semantica_conformance.validation import read_ontologies

if TYPE_CHECKING:
    import rdflib

_FORMATS = {
    ".ttl": RdfFormat.TURTLE,
    ".trig": RdfFormat.TRIG,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".jsonld": RdfFormat.JSON_LD,
    ".rdf": RdfFormat.RDF_XML,
}


@dataclass(frozen=True)
class EntailmentResult:
    quads: tuple[Quad, ...]
    """What was stated, and what follows."""
    stated: int
    findings: tuple[Finding, ...]
    """The contradictions. With any, the graph is inconsistent and may lack some statements."""
    missing: tuple[str, ...]
    """The imports that were not at hand, and why."""
    prefixes: Mapping[str, str]

    @property
    def exit_status(self) -> int:
        return 1 if self.findings else 3 if self.missing else 0

    def dataset(self) -> "rdflib.Dataset":
        """The statements, to query with rdflib."""
        import rdflib

        text = serialize(self.quads, format=RdfFormat.TRIG, prefixes=dict(self.prefixes))
        dataset = rdflib.Dataset()
        dataset.parse(data=text, format="trig")
        return dataset


@checked
def entail(
    *sources: Inputs,
    output: str | Path | None = None,
    ontologies: Inputs = (),
    union: bool = False,
    exclude: Sequence[str] = (),
    input_format: str | None = None,
    contexts: Mapping[str, str | Path] | None = None,
) -> EntailmentResult:
    """Close the sources, merged, under OWL 2 RL with the axioms of PROV-O and OWL-Time.

    Each named graph is closed by itself, unless `union`. The extension of `output` chooses its
    syntax. Wrong arguments and unreadable input raise `ConformanceError`.
    """
    axiom_files = documents(ontologies)
    syntax = None if output is None else _syntax_of(Path(output))
    require_apart([output], [*sources, *axiom_files, *(contexts or {}).values()])
    if not sources:
        raise ConformanceError("nothing to read: name a file, a folder or '-'")
    reader = partial(Document, contexts=contexts)
    given = read_ontologies(axiom_files, reader)
    gathered = gather(
        sources,
        reader=partial(reader, input_format=input_format),
        exclude=several(exclude),
        merge=True,
    )
    for file, why in gathered.unopened.items():
        raise ConformanceError(f"{file}: {why}")
    [pending] = gathered.sources
    source = pending.open()
    imports = Library(given, [pending], reader).imports_of(source, source.graphs(), pending)
    graphs: dict[GraphName | None, list[Triple]] = defaultdict(list)
    for quad in (*source.statements(), *imports.quads):
        name = quad.graph_name
        graphs[None if union or isinstance(name, DefaultGraph) else name].append(quad.triple)
    if syntax and not syntax.supports_datasets and graphs.keys() - {None}:
        raise ConformanceError(
            f"{syntax.name} cannot hold the named graphs of {source.name}: write a .trig or .nq "
            "file, or add --union to make them one graph"
        )
    ontology = [*(axiom for axioms in given.values() for axiom in axioms), *imports.axioms]
    progress.doing(f"Applying the axioms of {source.name}")
    quads, findings = _closed(graphs, ontology, Namer(source.prefixes))
    stated = len({*ontology, *graphs.pop(None, ())}) + sum(len({*each}) for each in graphs.values())
    missing = (f"the import {name} is missing: {i.why}" for name, i in imports.unresolved.items())
    prefixes = Namer(source.prefixes).prefixes
    if output is not None:
        progress.doing(f"Writing {output}")
        with replacing(Path(output)) as stream:
            serialize(quads, stream, syntax, prefixes=prefixes)
    return EntailmentResult(tuple(quads), stated, tuple(findings), tuple(missing), prefixes)


def _closed(
    graphs: Mapping[GraphName | None, list[Triple]], ontology: Sequence[Triple], namer: Namer
) -> tuple[list[Quad], list[Finding]]:
    statements = [triple for triples in graphs.values() for triple in triples]
    used = Census(
        frozenset(triple.predicate for triple in statements),
        frozenset(triple.object for triple in statements if triple.predicate == RDF.type),
    )
    axioms = axioms_among(statements, ontology, used)
    closure = Closure([*ontology, *axioms], standard_axioms())
    # An axiom stays in its own graph. What follows from the axioms alone is in the default graph.
    placed = set(axioms).difference(ontology)
    entailed: dict[GraphName | None, dict[Triple, None]] = defaultdict(dict)
    entailed[None] = {
        triple: None for triple in closure.of_axioms.statements if triple not in placed
    }
    faults = [fault_of(found, None) for found in closure.of_axioms.inconsistencies]
    for graph, triples in graphs.items():
        own = closure.of(triples)
        entailed[graph] |= own.statements
        faults += (fault_of(found, graph) for found in own.inconsistencies)
    quads = [
        Quad(triple.subject, triple.predicate, triple.object, graph)
        for graph in sorted(entailed, key=lambda name: str(name or ""))
        for triple in sorted(entailed[graph], key=str)
    ]
    describer = Describer(namer, Surroundings(None, [*ontology, *statements]))
    return quads, list(map(describer.finding, Wording(namer, Entailment()).findings(faults)))


def _syntax_of(output: Path) -> RdfFormat:
    if output.exists() and not output.is_file() and not output.is_dir():  # such as /dev/stdout
        return RdfFormat.TRIG
    if (syntax := _FORMATS.get(output.suffix.lower())) is None:
        raise ConformanceError(
            f"cannot tell a syntax from {output}: end it in {', '.join(_FORMATS)}"
        )
    return syntax
