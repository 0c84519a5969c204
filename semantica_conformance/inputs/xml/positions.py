"""Finds the element that holds each statement of RDF/XML or PROV-XML."""

from collections.abc import Iterator

from lxml import etree
from pyoxigraph import Quad

from semantica_conformance.inputs.declarations import Declarations, Record
from semantica_conformance.inputs.positions import Placed, Span, Text, Wanted, placed
from semantica_conformance.inputs.xml.documents import PROV_ROOT, mend_tags, root_of
from semantica_conformance.inputs.xml.tags import Feeder, tags_in
from semantica_conformance.rdf.vocabulary import PROV

_IN_PROV = f"{{{PROV.iri}}}"


def xml_positions(name: str, content: bytes, base: str, wanted: Wanted) -> Iterator[Placed]:
    root = root_of(content)
    source = content.decode(root.getroottree().docinfo.encoding or "utf-8").removeprefix("\ufeff")
    elements, spans = list(root.iter("*")), _spans(source)
    if len(elements) != len(spans):  # an entity holds elements
        return iter(())
    if root.tag == PROV_ROOT:
        quads = _prov_quads(root, dict(zip(elements, spans, strict=True)))
    else:
        mend_tags(root, Declarations().mendings)
        feeder = Feeder(root, base)
        quads = ((quad, spans[feeder.element]) for quad in feeder.quads())
    return placed(quads, Text(name, source), wanted)


def _spans(source: str) -> list[Span]:
    """Of each element, in document order. lxml knows no columns."""
    spans: dict[int, Span] = {}
    for number, tag in tags_in(source):
        spans[number] = spans.get(number, tag.span())[0], tag.end()
    return list(spans.values())


def _prov_quads(
    root: etree._Element, spans: dict[etree._Element, Span]
) -> Iterator[tuple[Quad, Span]]:
    from prov.constants import PROV_BASE_CLS, PROV_N_MAP
    from prov.serializers.provxml import FULL_PROV_RECORD_IDS_MAP

    from semantica_conformance.inputs.prov.positions import Written, aligned
    from semantica_conformance.inputs.xml.prov_xml import prov_xml_quads

    def written(statement: etree._Element) -> Written:
        kind = PROV_BASE_CLS[FULL_PROV_RECORD_IDS_MAP[etree.QName(statement).localname]]
        arguments = [part.tag.removeprefix(_IN_PROV) for part in statement]
        return Written.of(PROV_N_MAP[kind], arguments, spans[statement])

    records: list[Record] = []
    for _ in prov_xml_quads(root, Declarations(records=records)):
        pass
    nested = f"{_IN_PROV}bundleContent"
    bundles = [
        [written(statement) for statement in container if statement.tag != nested]
        for container in [root, *root.iterfind(nested)]
    ]
    in_order = sorted((each for bundle in bundles for each in bundle), key=lambda each: each.span)
    return aligned(bundles, records, in_order)
