"""Reads RDF/XML and PROV-XML.

libxml2 reads the XML first. Oxigraph's own XML reader expands entities without bound, and takes
a truncated file for a whole one.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import cast

from lxml import etree
from pyoxigraph import Quad, RdfFormat, parse

from semantica_conformance.inputs.declarations import Declarations
from semantica_conformance.inputs.mending import Mendings
from semantica_conformance.inputs.read_errors import ReadError
from semantica_conformance.inputs.xml.tags import Feeder
from semantica_conformance.rdf.vocabulary import PROV, RDF

PROV_ROOT = f"{{{PROV.iri}}}document"
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_TAGGED = "//*[@xml:lang][not(ancestor::*[@rdf:parseType='Literal'])]"
_MOST_LOGGED = 100  # libxml2 reports no more errors than this
_REWORDED = (
    (
        "entity amplification|entity nesting|entity reference loop",
        "XML entities expand past the limit of 1 MB or five times the file. Write their text out",
    ),
    (
        "Excessive depth",
        "elements are nested more than 256 deep, which is the limit. Refer to inner nodes by "
        "their identifiers",
    ),
    (
        "Resource limit exceeded",
        "one text or name is longer than the limit of 10 MB. Keep it outside the graph",
    ),
    (
        "Entity '.*' not defined",
        "{cause}. External entities and DTDs are never read: declare its text in the DOCTYPE",
    ),
)


def xml_quads(
    content: bytes, syntax: str | None, base: str, declared: Declarations
) -> Iterator[Quad]:
    root = root_of(content)
    declared.prefixes.update((prefix or "", iri) for prefix, iri in root.nsmap.items())
    if root.tag == PROV_ROOT and syntax != "rdf-xml":
        from semantica_conformance.inputs.xml.prov_xml import prov_xml_quads

        return prov_xml_quads(root, declared)
    if root.tag == PROV_ROOT:
        raise ReadError("this is PROV-XML, not RDF/XML: correct its extension or --input-format")
    if syntax == "prov-xml" or (syntax is None and RDF.iri not in root.nsmap.values()):
        expected = "PROV-XML's prov:document" + ("" if syntax else " or RDF/XML's rdf:RDF")
        raise ReadError.at(root, f"the root element is {root.tag}, not {expected}")
    mend_tags(root, declared.mendings)
    return _rdf_quads(root, base)


def mend_tags(root: etree._Element, mendings: Mendings) -> None:
    for element in cast(list[etree._Element], root.xpath(_TAGGED, namespaces={"rdf": RDF.iri})):
        element.set(_LANG, mendings.tag(element.get(_LANG, "")))


def root_of(content: bytes) -> etree._Element:
    # Recovery serves only to let a namespace be an IRI, where libxml2 wants an ASCII URI.
    parser = etree.XMLParser(
        resolve_entities="internal",  # type: ignore[arg-type]
        no_network=True,
        recover=True,
    )
    root = None
    with suppress(etree.XMLSyntaxError):
        root = etree.fromstring(content, parser)
    errors = list(parser.error_log.filter_from_errors())
    for count, error in enumerate(errors, 1):
        if error.type_name != "WAR_NS_URI" or count == _MOST_LOGGED:
            wordings = (text for symptom, text in _REWORDED if re.search(symptom, error.message))
            cause = next(wordings, "{cause}").format(cause=error.message.strip())
            raise ReadError(cause, error.line, error.column)
    if root is None:
        raise ReadError("the XML has no root element")
    return root


def _rdf_quads(root: etree._Element, base: str) -> Iterator[Quad]:
    try:
        yield from parse(etree.tostring(root, encoding="utf-8"), RdfFormat.RDF_XML, base_iri=base)
    except SyntaxError as error:
        raise ReadError.at(_faulty_element(root, base), error.msg) from error


def _faulty_element(root: etree._Element, base: str) -> etree._Element:
    feeder = Feeder(root, base)
    with suppress(SyntaxError):
        for _ in feeder.quads():
            pass
    return next(islice(root.iter("*"), feeder.element, None), root)
