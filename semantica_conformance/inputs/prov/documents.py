"""Reads PROV-N, PROV-XML and PROV-JSON with the `prov` library, and lets it leave nothing out."""

import re
from collections.abc import Callable, Iterator
from io import StringIO
from typing import Any

import prov
from lxml import etree
from prov._warnings import collect_warnings  # unlike the `warnings` module, safe among threads
from prov.constants import PROV_BUNDLE
from prov.model import ProvDocument
from prov.serializers.provjson import decode_json_document
from prov.serializers.provn_lexer import ProvNSyntaxError
from prov.serializers.provxml import ProvXMLSerializer
from pyoxigraph import BlankNode, Literal, Quad

from semantica_conformance.inputs.declarations import Declarations
from semantica_conformance.inputs.json.values import objects_in
from semantica_conformance.inputs.prov.statements import bundle_names, quads_of
from semantica_conformance.inputs.prov.times import LONG_TIME, TIME_ARGUMENTS, LongTimes
from semantica_conformance.inputs.read_errors import ReadError
from semantica_conformance.rdf.vocabulary import PROV, RDFS, SC, XSD

_LACKS_ARGUMENT = re.compile(r"(?s)(?:PROV-N statement skipped: )?(.* requires a value for \S+)")
_LOSES_NOTHING = re.compile(r"The element '\S+' carries its prov:ref on a nested")
_IN_PROV = f"{{{PROV.iri}}}"
_JSON_TIMES = {f"prov:{name}" for name in TIME_ARGUMENTS}
_XSI = "{http://www.w3.org/2001/XMLSchema-instance}"
_STATEMENT_ATTRIBUTES = {f"{_IN_PROV}id", f"{_XSI}type"}
# ProvToolbox has long declared xsd without its "#", which `prov` takes for another namespace.
_SHORT_XSD = rf"prefix[ \t]+xsd[ \t]+<{re.escape(XSD.iri[:-1])}>"
_PROV_N_TOKEN = re.compile(
    rf"(?s)(?P<xsd>{_SHORT_XSD})|(?P<time>{LONG_TIME})(?=[\s,)])"
    r'|"""(?:[^\\]|\\.)*?(?:"""|\Z)|"(?:[^"\\]|\\.)*+"?|<[^>]*+>?|//[^\n]*+|/\*.*?(?:\*/|\Z)'
    r'|(?:[^\s,()\[;="<\\]|\\.)++'
)


def prov_n_quads(content: bytes, declared: Declarations) -> Iterator[Quad]:
    def read(times: LongTimes) -> ProvDocument:
        def readable(token: re.Match[str]) -> str:
            if token["xsd"]:
                return " " * len(token[0])
            return times.swapped(token[0]) if token["time"] else token[0]

        text = content.decode()
        if re.search(rf"\.[0-9]{{7}}|{_SHORT_XSD}", text):
            text = _PROV_N_TOKEN.sub(readable, text)
        return ProvDocument.deserialize(StringIO(text), format="provn")

    return _converted(read, declared)


def prov_json_quads(content: Any, declared: Declarations) -> Iterator[Quad]:
    def read(times: LongTimes) -> ProvDocument:
        for record in objects_in(content):
            for key in _JSON_TIMES & record.keys():
                holder, name = (
                    (record[key], "$") if isinstance(record[key], dict) else (record, key)
                )
                if isinstance(holder.get(name), str):
                    holder[name] = times.swapped(holder[name])
        try:
            decode_json_document(content, document := ProvDocument())
        except KeyError as error:
            if error.args != (PROV_BUNDLE,):
                raise
            raise ReadError("a bundle cannot contain a bundle. Move it to the top") from error
        return document

    return _converted(read, declared)


def prov_xml_quads(root: etree._Element, declared: Declarations) -> Iterator[Quad]:
    def read(times: LongTimes) -> ProvDocument:
        for time in root.iter(*(_IN_PROV + name for name in TIME_ARGUMENTS)):
            time.text = time.text and times.swapped(time.text)
        ProvXMLSerializer().deserialize_subtree(root, document := ProvDocument())
        return document

    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction)
    for container in [root, *root.iterfind(f"{_IN_PROV}bundleContent")]:
        for other in container.findall(f"{_IN_PROV}other"):
            yield Quad(BlankNode(), RDFS.comment, Literal(_inner_xml(other)))
            container.remove(other)
        for statement in container:
            if statement.tag != f"{_IN_PROV}bundleContent":
                _keep_whole(statement)
    yield from _converted(read, declared)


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


def _converted(read: Callable[[LongTimes], ProvDocument], declared: Declarations) -> Iterator[Quad]:
    times = LongTimes()
    try:
        with collect_warnings() as warnings:
            document = read(times)
        incomplete = _incomplete([warning for warning, _ in warnings])
        yield from quads_of(document, incomplete, times.originals)
    except ProvNSyntaxError as error:
        raise ReadError(error.message, error.line, error.column) from error
    except UnicodeDecodeError as error:
        raise ReadError.of_decoding(error) from error
    except (prov.Error, ValueError) as error:
        raise ReadError(str(error)) from error
    declared.bundles.update(bundle_names(document))
    for bundle in [document, *document.bundles]:
        for namespace in [bundle.get_default_namespace(), *bundle.get_registered_namespaces()]:
            if namespace is not None:
                declared.prefixes.setdefault(namespace.prefix, namespace.uri)
    declared.prefixes.setdefault("sc", SC.iri)


def _incomplete(warnings: list[str]) -> list[str]:
    """The statements that `prov` skipped for lack of an argument. Any other loss is refused."""
    found = []
    for warning in warnings:
        if incomplete := _LACKS_ARGUMENT.fullmatch(warning):
            found.append(incomplete[1])
        elif not _LOSES_NOTHING.match(warning):
            raise ReadError(
                "part of the document cannot be read, so no verdict is given: "
                f"{warning.rstrip('.')}. Remove that part, or export the document as PROV-O"
            )
    return found
