"""Says why a document cannot be read, and what to do about it."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from typing import Any, Self

from semantica_conformance.inputs.syntaxes import (
    ARCHIVE,
    FAMILY_OF,
    LFS_POINTER,
    Family,
    family_of_content,
)

TOO_LONG = "one term or comment is longer than the limit of 16 MB. Keep it outside the graph"
_LONGEST_CAUSE = 400
_PARSER_POSITION = re.compile(r"^Parser error (at|between) line .*?: ")

# What a file really is, from how it begins. Asked only once reading has failed.
_IMPOSTORS = (
    (
        rb"%s|%s|[^\0]\0[^\0]\0|\0[^\0]\0[^\0]" % (BOM_UTF16_LE, BOM_UTF16_BE),
        "the file is UTF-16. Save it as UTF-8, or convert it with `iconv -f UTF-16 -t UTF-8`",
    ),
    (
        rb"(?i)<\?xml[^>]*encoding\s*=\s*.utf-?16",
        'the XML declares UTF-16, but is not in it. Declare encoding="UTF-8"',
    ),
    (
        LFS_POINTER,
        "this is a Git LFS pointer, not the file that it stands for. Run `git lfs pull`",
    ),
    (
        rb"(?i)\s*(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*(<!doctype html|<html(\s|>\s*<(head|body)))",
        "this is an HTML page, such as an error or login page. Download the raw file again",
    ),
    (ARCHIVE, "this is an archive. Unpack it first: only gzip, bzip2, xz and Zstandard are read"),
)
_REMEDIES = (
    (
        r"(?i)invalid utf-8|'utf-8' codec can't decode|invalid bytes in character encoding",
        "the text is not UTF-8, and may be Latin-1. Save it as UTF-8, or convert it with "
        "`iconv -f LATIN1 -t UTF-8`",
    ),
    (r"Invalid IRI code point ' '", "{cause}: an IRI cannot hold a space. Write it as %20"),
    (r"unterminated IRI", "{cause}: it lacks its '>', or holds a space. Write it as %20 if so"),
    (r"Invalid IRI code point", "{cause}. Percent-encode the character"),
    (
        r"The prefix (\S*) has not been declared",
        "{cause}. Add a line `@prefix {0} <its namespace> .` above this one",
    ),
    (r"Namespace prefix (\S+) .*is not defined", "{cause}. Add xmlns:{0} to the root element"),
    (r"its prefix '.*' is not declared", "{cause}. Declare it with the other prefixes"),
    (
        r"No scheme found in an absolute IRI",
        "{cause}. This syntax has no relative IRIs: write the IRI in full",
    ),
    (
        r"\{ is not a valid predicate|Quads must be followed by a dot",
        "{cause}. If the file has named graphs, pass --input-format trig or n-quads",
    ),
    (
        r"of a triple must be an IRI",
        "{cause}. If the file has prefixes or other short forms, pass --input-format turtle",
    ),
    (
        r"not valid JSON: Extra data",
        "{cause}. If it has one document on each line, make them one array, as `jq -s .` does",
    ),
    (
        r"XML namespaces are required in RDF/XML",
        "{cause}: write rdf:about for about, and so on. If this is OWL/XML, save it as RDF/XML "
        "or Turtle",
    ),
    (
        r"invalid xsd:dateTime|expected an xsd:dateTime|Expected a datetime",
        "{cause}. Write it as 2024-05-01T12:00:00Z",
    ),
)


class ReadError(SyntaxError):
    """Why reading stopped, in the shape of the errors that Oxigraph's parsers raise."""

    def __init__(self, cause: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(cause, (None, line, column, None))

    @classmethod
    def at(cls, element: Any, cause: str) -> Self:
        """At an lxml element, which knows its line but not its column."""
        return cls(cause, element.sourceline)

    @classmethod
    def of_decoding(cls, error: UnicodeDecodeError) -> Self:
        before = error.object[: error.start]
        return cls(str(error), before.count(b"\n") + 1, error.start - before.rfind(b"\n"))


def explained(error: SyntaxError, name: str, head: bytes, syntax: str | None) -> str:
    """The message for a document that begins with `head` and failed as `syntax`."""
    is_wide_xml = head.startswith((BOM_UTF16_LE + b"<\0", BOM_UTF16_BE + b"\0<")) and (
        FAMILY_OF.get(syntax or "", family_of_content(head)) is Family.XML
    )
    for signature, message in () if is_wide_xml else _IMPOSTORS:
        if re.match(signature, head):
            return f"{name}: {message}"
    place = "".join(f":{number}" for number in (error.lineno, error.offset) if number)
    cause = re.sub(r"\s*\n\s*", " ", _PARSER_POSITION.sub("", error.msg)).rstrip(".")
    if len(cause) > _LONGEST_CAUSE:
        cause = f"{cause[: _LONGEST_CAUSE // 2]} ... {cause[-_LONGEST_CAUSE // 2 :]}"
    if syntax and (seen := family_of_content(head)) not in (None, FAMILY_OF[syntax]):
        return (
            f"{name}{place}: {cause}. It was read as {syntax}, but looks like {seen}: "
            "correct its extension or --input-format"
        )
    for symptom, advice in _REMEDIES:
        if found := re.search(symptom, cause):
            return f"{name}{place}: {advice.format(*found.groups(), cause=cause)}"
    return f"{name}{place}: {cause}"
