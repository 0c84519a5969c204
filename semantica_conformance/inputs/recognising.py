"""Tells whether a file that a folder holds is RDF or PROV, whatever its name."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from io import BufferedReader
from pathlib import Path

from semantica_conformance.inputs import syntaxes
from semantica_conformance.inputs.declarations import Declarations
from semantica_conformance.inputs.streams import blocks_of_lines, opened, stream_of
from semantica_conformance.inputs.syntaxes import ARCHIVE, LFS_POINTER, Family
from semantica_conformance.inputs.turtle.documents import turtle_quads

_ARCHIVE_EXTENSIONS = {  # these are not known by a signature
    *(".tar", ".br", ".lzma", ".lzo", ".zz", ".zlib", ".deflate", ".sz", ".snappy"),
    *(".gpg", ".pgp", ".age", ".enc"),
}
_UNREAD_EXTENSIONS = {".hdt", ".jelly", ".brf", ".trix", ".rj", ".owx", ".ofn", ".omn", ".yamlld"}
_UNREAD_SYNTAX = rb"\$HDT|BRDF|\s*+(<\?xml[^>]*+>\s*+)?<TriX\b"
# Zip files and Git LFS pointers with these names are no collections of documents.
_MEDIA_EXTENSIONS = {
    *(".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".epub", ".npz"),
    *(".pdf", ".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".mp3", ".mp4"),
}
_SHAPE_EXTENSIONS = {".shex", ".shaclc", ".shc"}  # these begin as Turtle does

_PROV_KEY = rb'"((prov|time):\w+|http://www.w3.org/(ns/prov|2006/time)#\w+|was[A-Z]\w+|used)"\s*:'
_SIGNS_OF_A_GRAPH = (
    rb"""(xmlns[\w:.-]*\s*=|<!ENTITY\s+\S+)\s*["']"""
    rb"(http://www.w3.org/(ns/prov|1999/02/22-rdf-syntax-ns)#|&rdf;)"
    rb'|"@(context|graph)"\s*:|"prefix"\s*:\s*\{|"prov:\w+"\s*:'
    rb'|"http://www.w3.org/(ns/prov|2006/time)#\w+"'
)
# With no prefixes, it begins with its statements: a kind, an identifier and their attributes.
_BARE_PROV_JSON = (
    rb'\s*\{\s*"(entity|activity|agent|bundle|used|was[A-Z]\w+|actedOnBehalfOf|hadMember|\w+Of)"'
    rb'\s*:\s*\{\s*"[^"]*"\s*:[\s\[]*\{'
)
_PROV_IN_A_MANIFEST = (
    _PROV_KEY + rb'|"http://www.w3.org/(ns/prov|2006/time)#"'
    rb'|"(@?type|rdf:type)"\s*:[^:{}]*?"(prov:|http://www.w3.org/ns/prov#)'
)
# An @id is common in plain JSON. With no context, it needs a key that is PROV's or is expanded.
_NODE_AND_PROPERTY = (rb'"@id"\s*:', rb'"\w++:[^"\s]*+"\s*:[\s\[]*+\{\s*+"@|' + _PROV_KEY)
_RESEARCH_OBJECT_CONTEXT = b'"https://w3id.org/bundle/context"'
# Pictures and pages often embed RDF about themselves, under a root of their own.
_XML_ROOT_OF_A_GRAPH = (
    rb"(?s)(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*+)?>)*+"
    rb"<(?:(?:[\w.-]++:)?(?:RDF|document|Description)\s|[^>]*?\srdf:(?:about|ID|nodeID)\s*=|prov:)"
)
_PROLOGUE = rb"(?i)(?:\s|#.*+)*+(?:(?:prefix\s++[^\s:]*+:|base)\s*+<[^>]*+>(?:\s|#.*+)*+)++"
_QUERY = rb"(?i)(select|ask|construct|describe|insert|delete|with|load|clear|drop|create)[\s*{(?]"
_PROV_N_STATEMENT = rb"(?m)^\s*(prefix\s.*<|default\s*<|\w+\()|endDocument"


class Unopened(Exception):
    """The file may hold statements that are not read. The message follows its path."""


def is_document(path: Path) -> bool:
    """A file named as a document is one even if unreadable, so that the fault is reported."""
    extension = syntaxes.extension(path)
    # Editors and macOS leave files such as .#a.ttl and ._a.ttl beside a.ttl.
    is_sidecar = path.name.startswith((".#", "._"))
    is_named = extension in syntaxes.BY_EXTENSION and not is_sidecar
    if not path.is_file():
        if not path.exists() and not is_named and not is_sidecar:
            raise Unopened("is a link to nothing. Mend it")
        if path.exists() and is_named:
            raise Unopened("is a pipe or a device. Name it to have it read")
        return is_named
    if is_named:
        return True
    is_shared = extension in syntaxes.SHARED_EXTENSIONS and not is_sidecar
    try:
        with opened(path) as (head, stream):
            if is_shared and (b"\0" in head or re.match(LFS_POINTER, head)):
                return True
            _require_readable(head, extension)
            if head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
                head = head.decode("utf-16", "ignore").encode()
                stream = stream_of([head])
            if _holds_a_graph(head, stream, extension):
                return True
    except (OSError, SyntaxError) as error:
        if is_shared:
            return True
        cause = error.msg if isinstance(error, SyntaxError) else error.strerror
        raise Unopened(f"cannot be read: {cause}") from error
    if extension == ".prov" and not is_sidecar:
        raise Unopened("is named as PROV, but its syntax does not show. Give it its extension")
    return False


def _require_readable(head: bytes, extension: str) -> None:
    if extension in _MEDIA_EXTENSIONS:
        return
    if re.match(LFS_POINTER, head):
        raise Unopened("is a Git LFS pointer. Run `git lfs pull`")
    if re.match(ARCHIVE, head) or extension in _ARCHIVE_EXTENSIONS:
        raise Unopened("is an archive. Unpack it")
    if re.match(_UNREAD_SYNTAX, head) or extension in _UNREAD_EXTENSIONS:
        raise Unopened("is RDF in a syntax that is not read. Export it as Turtle")


def _holds_a_graph(head: bytes, stream: BufferedReader, extension: str) -> bool:
    family = syntaxes.family_of_content(head)
    is_shared = extension in syntaxes.SHARED_EXTENSIONS
    if family is Family.PROV_N:
        return re.search(_PROV_N_STATEMENT, head) is not None
    if family is Family.XML and not (is_shared or re.match(_XML_ROOT_OF_A_GRAPH, head)):
        return False
    if family in (Family.XML, Family.JSON) or (family is None and is_shared):
        return _shows_signs(head, stream, family)
    if extension in _SHAPE_EXTENSIONS:
        return False
    if prologue := re.match(_PROLOGUE, head):
        return not re.match(_QUERY, head[prologue.end() :])
    return re.match(rb"(\s|#.*+)*+@(prefix|base)\s", head) is not None or _parses(head, stream)


def _shows_signs(head: bytes, stream: BufferedReader, family: Family | None) -> bool:
    # cwltool's manifest only lists the files beside it, under a context that is not at hand.
    is_manifest = family is Family.JSON and _RESEARCH_OBJECT_CONTEXT in head
    if re.match(_BARE_PROV_JSON, head):
        return True
    lacking = set(_NODE_AND_PROPERTY)
    for escaped in blocks_of_lines(stream):
        block = escaped.replace(b"\\/", b"/")
        if re.search(_PROV_IN_A_MANIFEST if is_manifest else _SIGNS_OF_A_GRAPH, block):
            return True
        if family is Family.JSON and not is_manifest:
            lacking = {sign for sign in lacking if not re.search(sign, block)}
    return not lacking


def _parses(head: bytes, stream: BufferedReader) -> bool:
    """Whether the text begins with a statement."""
    quads = turtle_quads(stream, syntaxes.turtle_format(None, head), "file:///", Declarations())
    try:
        return next(quads, None) is not None
    except (SyntaxError, MemoryError):
        return re.match(rb"(\s|#.*+)*+(<\w++:[^<>]*+>|_:\S++)\s*+(<\w++:|a\s)", head) is not None
