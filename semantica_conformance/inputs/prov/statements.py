"""Writes PROV-DM statements as PROV-O, such that every fault of the statements stays a fault."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from typing import Any, NamedTuple

from prov.constants import PROV_ATTRIBUTE_QNAMES, PROV_N_MAP
from prov.identifier import Identifier
from prov.model import Literal as ProvLiteral
from prov.model import ProvBundle, ProvDocument, ProvRecord, canonical_xsd_datatype
from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from semantica_conformance.inputs.declarations import Record
from semantica_conformance.inputs.prov.stand_ins import BLANK, StandIns
from semantica_conformance.inputs.read_errors import ReadError
from semantica_conformance.rdf.naming import made_up
from semantica_conformance.rdf.vocabulary import PROV, RDF, RDFS, SC, XSD

Node = NamedNode | BlankNode
Statement = tuple[Node, NamedNode, Node | Literal]

# The PROV-O properties for the arguments of an element or, after its first, of a relation.
_ARGUMENTS = {
    "entity": (),
    "agent": (),
    "activity": (PROV.startedAtTime, PROV.endedAtTime),
    "wasGeneratedBy": (PROV.activity, PROV.atTime),
    "used": (PROV.entity, PROV.atTime),
    "wasInformedBy": (PROV.activity,),
    "wasStartedBy": (PROV.entity, PROV.hadActivity, PROV.atTime),
    "wasEndedBy": (PROV.entity, PROV.hadActivity, PROV.atTime),
    "wasInvalidatedBy": (PROV.activity, PROV.atTime),
    "wasDerivedFrom": (PROV.entity, PROV.hadActivity, PROV.hadGeneration, PROV.hadUsage),
    "wasAttributedTo": (PROV.agent,),
    "wasAssociatedWith": (PROV.agent, PROV.hadPlan),
    "actedOnBehalfOf": (PROV.agent, PROV.hadActivity),
    "wasInfluencedBy": (PROV.influencer,),
}
_UNQUALIFIABLE = {
    "alternateOf": (PROV.alternateOf,),
    "specializationOf": (PROV.specializationOf,),
    "hadMember": (PROV.hadMember,),
    "mentionOf": (PROV.mentionOf, PROV.asInBundle),
}
_ATTRIBUTES = {
    PROV.type: RDF.type,
    PROV.label: RDFS.label,
    PROV.location: PROV.atLocation,
    PROV.role: PROV.hadRole,
}
# As an attribute, one of these would pass for an argument that the statement lacks.
_RESERVED = {
    *(NamedNode(name.uri) for name in PROV_ATTRIBUTE_QNAMES),
    *(PROV.hadActivity, PROV.hadGeneration, PROV.hadUsage, PROV.hadPlan, PROV.asInBundle),
}
# Not actedOnBehalfOf: the W3C's test cases let another statement supply its responsible agent.
_NEED_BOTH_ENDS = {"wasInformedBy", "wasDerivedFrom", "wasAttributedTo", "wasInfluencedBy"}


class _Absence(NamedTuple):
    argument: NamedNode
    stand_in: NamedNode


# Here the third argument, if omitted, is not unknown but absent (PROV-CONSTRAINTS, definition 4).
_ABSENCES = {
    "wasAssociatedWith": _Absence(PROV.hadPlan, SC["no-plan"]),
    "wasDerivedFrom": _Absence(PROV.hadActivity, SC["no-activity"]),
}


def records_of(
    document: ProvDocument, incomplete: list[str], stand_ins: StandIns
) -> Iterator[Record | Quad]:
    """Each bundle is a named graph. A bare quad is owed to no one statement.

    `incomplete` describes statements that are no triple.
    """
    numbers = count(1)
    for bundle in [document, *document.bundles]:
        graph = None if bundle.identifier is None else _iri(bundle.identifier)
        for record in bundle.get_records():
            quads = [Quad(*each, graph) for each in _statements(record, numbers, stand_ins)]
            yield Record(PROV_N_MAP[record.get_type()], quads)
        for statement in _contradicted_absences(bundle):
            yield Quad(*statement, graph)
        # `prov` does not say which bundle held one, so no bundle may pass when checked alone.
        for description in incomplete[:1] if graph else incomplete:
            quads = _lacking(description, numbers, graph)
            yield from quads if graph else [Record("", quads)]
        for description in _hidden_omissions(bundle):
            yield from _lacking(description, numbers, graph)


def _lacking(description: str, numbers: Iterator[int], graph: NamedNode | None) -> list[Quad]:
    node = made_up(next(numbers))
    return [
        Quad(node, RDF.type, PROV.Entity, graph),
        Quad(node, SC.incompleteStatement, Literal(description), graph),
    ]


def bundle_names(document: ProvDocument) -> list[NamedNode]:
    return [_iri(bundle.identifier) for bundle in document.bundles if bundle.identifier]


def _statements(
    record: ProvRecord, numbers: Iterator[int], stand_ins: StandIns
) -> Iterator[Statement]:
    keyword, kind = PROV_N_MAP[record.get_type()], record.get_type().localpart
    arguments: list[Any] = [_argument(value, stand_ins) for value in record.args]
    attributes = list(_attributes(record, keyword, stand_ins))
    bare = record.identifier is None and not attributes
    if keyword in _UNQUALIFIABLE:
        yield from _described(arguments[0], _UNQUALIFIABLE[keyword], arguments[1:])
        if not bare:  # PROV-DM gives these no identifier or attributes, so PROV-O has no place
            node = _node(record, numbers)
            parts = (RDF.subject, RDF.predicate, RDF.object)
            yield from _described(node, parts, [arguments[0], PROV[keyword], arguments[1]])
            yield from ((node, *attribute) for attribute in attributes)
    elif bare and None not in arguments[:2] and not any(each is not None for each in arguments[2:]):
        yield arguments[0], PROV[keyword], arguments[1]
    else:
        node = _node(record, numbers)
        if record.is_relation() and (subject := arguments.pop(0)) is not None:
            yield subject, PROV[f"qualified{kind}"], node
        yield node, RDF.type, PROV[kind]
        yield from _described(node, _ARGUMENTS[keyword], arguments)
        yield from ((node, *attribute) for attribute in attributes)


def _described(
    node: Node, properties: tuple[NamedNode, ...], values: list[Any]
) -> Iterator[Statement]:
    pairs = zip(properties, values, strict=True)
    return ((node, predicate, value) for predicate, value in pairs if value is not None)


def _node(record: ProvRecord, numbers: Iterator[int]) -> Node:
    return made_up(next(numbers)) if record.identifier is None else _named(record.identifier)


def _attributes(
    record: ProvRecord, keyword: str, stand_ins: StandIns
) -> Iterator[tuple[NamedNode, Node | Literal]]:
    for name, value in record.extra_attributes:
        predicate = _iri(name)
        if predicate in _RESERVED or predicate.value.startswith(f"{PROV.iri}qualified"):
            takes = ", ".join(map(str, record.FORMAL_ATTRIBUTES)) or "no argument"
            which = keyword if record.identifier is None else f"{keyword} {record.identifier}"
            raise ReadError(f"{which} has {name}, but takes {takes}")
        yield _ATTRIBUTES.get(predicate, predicate), _term(value, stand_ins)


def _contradicted_absences(bundle: ProvBundle) -> Iterator[Statement]:
    """Statements with one identifier become one node, on which an absence would leave no trace.

    So where one gives what another says is absent, the absence is written as a second value.
    """
    seen: dict[tuple[Identifier, _Absence], set[bool]] = {}
    for record in bundle.get_records():
        absence = _ABSENCES.get(PROV_N_MAP[record.get_type()])
        if absence and record.identifier is not None:
            seen.setdefault((record.identifier, absence), set()).add(record.args[2] is None)
    for (identifier, absence), is_absent in seen.items():
        if len(is_absent) > 1:
            yield _named(identifier), absence.argument, absence.stand_in


def _hidden_omissions(bundle: ProvBundle) -> Iterator[str]:
    """Mandatory arguments that another statement with the same identifier could seem to supply."""
    records = [record for record in bundle.get_records() if record.identifier is not None]
    uses = Counter(record.identifier for record in records)
    for record in records:
        if record.is_relation() and uses[record.identifier] > 1:
            keyword = PROV_N_MAP[record.get_type()]
            for name, value in record.formal_attributes[: 2 if keyword in _NEED_BOTH_ENDS else 1]:
                if value is None:
                    yield f"{keyword} {record.identifier} requires a value for {name}"


def _named(name: Identifier) -> Node:
    return BlankNode(name.uri.removeprefix(BLANK)) if name.uri.startswith(BLANK) else _iri(name)


def _iri(name: Identifier) -> NamedNode:
    try:
        return NamedNode(name.uri)
    except ValueError as error:
        raise ReadError(f"{name} stands for <{name.uri}>: {error}") from error


def _argument(value: Any, stand_ins: StandIns) -> Node | Literal | None:
    if isinstance(value, datetime) and value in stand_ins.times:
        return Literal(stand_ins.times[value], datatype=XSD.dateTime)
    return None if value is None else _term(value, stand_ins)


def _term(value: Any, stand_ins: StandIns) -> Node | Literal:
    if isinstance(value, Identifier):
        return _named(value)
    if isinstance(value, datetime):
        return Literal(value.isoformat().replace("+00:00", "Z"), datatype=XSD.dateTime)
    if isinstance(value, str | bool):
        return Literal(value)
    if not isinstance(value, ProvLiteral):
        value = ProvLiteral(value, canonical_xsd_datatype(value))
    if value.langtag:
        return Literal(value.value, language=stand_ins.mendings.tag(value.langtag))
    return Literal(value.value, datatype=value.datatype and _iri(value.datatype))
