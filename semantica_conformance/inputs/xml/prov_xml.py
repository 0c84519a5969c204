"""Reads PROV-XML."""

from collections.abc import Iterator

from lxml import etree
from prov.model import ProvDocument
from prov.serializers.provxml import ProvXMLSerializer
from pyoxigraph import BlankNode, Literal, Quad

from semantica_conformance.inputs.declarations import Declarations
from semantica_conformance.inputs.prov.converting import converted
from semantica_conformance.inputs.prov.stand_ins import (
    TIME_ARGUMENTS,
    UNPREFIXED,
    StandIns,
)
from semantica_conformance.inputs.read_errors import ReadError
from semantica_conformance.rdf.vocabulary import PROV, RDFS

_IN_PROV = f"{{{PROV.iri}}}"
_XSI = "{http://www.w3.org/2001/XMLSchema-instance}"
_STATEMENT_ATTRIBUTES = {f"{_IN_PROV}id", f"{_XSI}type"}
_NAMING = (f"{_IN_PROV}id", f"{_IN_PROV}ref")
_VALUE_ATTRIBUTES = {f"{_IN_PROV}ref", f"{_XSI}type", "{http://www.w3.org/XML/1998/namespace}lang"}


def prov_xml_quads(root: etree._Element, declared: Declarations) -> Iterator[Quad]:
    def read(stand_ins: StandIns) -> ProvDocument:
        for time in root.iter(*(_IN_PROV + name for name in TIME_ARGUMENTS)):
            time.text = time.text and stand_ins.time(time.text)
        document = ProvDocument()
        if _mend_names(root, stand_ins):
            document.set_default_namespace(UNPREFIXED)
        ProvXMLSerializer().deserialize_subtree(root, document)
        return document

    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction)
    for container in [root, *root.iterfind(f"{_IN_PROV}bundleContent")]:
        for other in container.findall(f"{_IN_PROV}other"):
            yield Quad(BlankNode(), RDFS.comment, Literal(_inner_xml(other)))
            container.remove(other)
        for statement in container:
            if statement.tag != f"{_IN_PROV}bundleContent":
                _keep_whole(statement)
                yield from _without_own_attributes(statement)
    yield from converted(read, declared)


def _mend_names(root: etree._Element, stand_ins: StandIns) -> bool:
    """Whether a name needs a default namespace."""
    needs_default = False
    for element in root.iter():
        if not element.tag.startswith("{"):
            stand_ins.attribute(element.tag, has_default=False)
            needs_default = True
        for key in _NAMING:
            if name := element.get(key):
                has_default = ":" in name or None in element.nsmap
                element.set(key, stand_ins.name(name, has_default=has_default))
                needs_default |= not has_default
    return needs_default


def _without_own_attributes(statement: etree._Element) -> Iterator[Quad]:
    """The schema allows any XML attribute on a user's element. It is kept as text."""
    for part in statement:
        own = set(part.attrib) - _VALUE_ATTRIBUTES
        if own and not part.tag.startswith(_IN_PROV):
            whole = etree.tostring(part, encoding=str, with_tail=False)
            yield Quad(BlankNode(), RDFS.comment, Literal(whole))
            etree.strip_attributes(part, *own)


def _keep_whole(statement: etree._Element) -> None:
    """`prov` passes over stray XML attributes, text and nested elements without a word."""
    name = etree.QName(statement).localname
    if not statement.tag.startswith(_IN_PROV):
        raise ReadError.at(statement, f"<{name}> is no PROV statement. Put it inside <prov:other>")
    if stray := sorted(set(statement.attrib) - _STATEMENT_ATTRIBUTES):
        cause = f"<prov:{name}> has the XML attribute {stray[0]!s}, where only prov:id belongs"
        raise ReadError.at(statement, f"{cause}. Write arguments as child elements")
    if any(text and text.strip() for text in [statement.text, *(part.tail for part in statement)]):
        raise ReadError.at(
            statement, f"<prov:{name}> holds loose text. Write arguments as child elements"
        )
    for part in statement:
        if name == "bundle" and f"{_IN_PROV}id" in part.attrib:
            cause = "<prov:bundle> only declares an entity, and cannot hold statements"
            raise ReadError.at(statement, f"{cause}. Rename it to <prov:bundleContent>")
        if len(part) and not part.tag.startswith(_IN_PROV):
            part.text, part[:] = _inner_xml(part), []
        elif len(part) and (len(part) > 1 or part.attrib or f"{_IN_PROV}ref" not in part[0].attrib):
            cause = f"<prov:{etree.QName(part).localname}> holds elements"
            raise ReadError.at(part, f"{cause}, where a prov:ref or a value belongs")


def _inner_xml(element: etree._Element) -> str:
    return (element.text or "") + "".join(etree.tostring(each, encoding=str) for each in element)
