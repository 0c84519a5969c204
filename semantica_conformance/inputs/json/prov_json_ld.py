"""What PROV-JSONLD means beyond its triples. Its provext terms are in shapes/axioms/."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from pyoxigraph import BlankNode, NamedNode, Quad

from semantica_conformance.inputs.declarations import Declarations
from semantica_conformance.inputs.json.values import objects_in
from semantica_conformance.rdf.vocabulary import RDF, SC

CONTEXT_URL = "https://openprovenance.org/prov-jsonld/context.jsonld"
NAMESPACE = b"https://openprovenance.org/ns/provext#"
_ABSENCES = {"Association": ("plan", SC["no-plan"]), "Derivation": ("activity", SC["no-activity"])}


def shipped_context() -> dict[str, Any]:
    from prov.serializers.provjsonld import load_vendored_context

    return load_vendored_context()


def has_bundles(document: Any) -> bool:
    return any(_kind(node) == "Bundle" and "@graph" in node for node in objects_in(document))


def noting_bundles(quads: Iterable[Quad], declared: Declarations) -> Iterator[Quad]:
    """The context does not define `Bundle`, so that type lands in any namespace."""
    for quad in quads:
        match quad.subject, quad.object:
            case (NamedNode() | BlankNode()) as node, NamedNode(value=kind):
                if quad.predicate == RDF.type and kind.endswith("Bundle"):
                    declared.bundles.add(node)
        yield quad


def write_absences(document: Any) -> bool:
    """Statements with one identifier become one node, on which an absence would leave no trace.

    So where one gives what another says is absent, the absence is written as a second value.
    """
    twins: dict[tuple[int, str, str], list[dict[str, Any]]] = defaultdict(list)
    for holder in objects_in(document):
        for node in statements if isinstance(statements := holder.get("@graph"), list) else ():
            if isinstance(node, dict) and "@id" in node and (kind := _kind(node)) in _ABSENCES:
                twins[id(holder), kind, str(node["@id"])].append(node)
    is_changed = False
    for (_, kind, _), nodes in twins.items():
        key, stand_in = _ABSENCES[kind]
        lacking = [node for node in nodes if key not in node]
        if 0 < len(lacking) < len(nodes):
            lacking[0][key], is_changed = stand_in.value, True
    return is_changed


def _kind(node: dict[str, Any]) -> str:
    match node.get("@type"):
        case str(kind) | [str(kind)]:
            return kind
    return ""
