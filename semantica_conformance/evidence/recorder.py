"""Writes down what a subject does, as Turtle, while it happens."""

import math
import re
import threading
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from urllib.parse import quote, unquote

from pyoxigraph import Literal, NamedNode, RdfFormat, parse, serialize

from semantica_conformance.evidence.traits import Traits
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import PREFIXES, SC
from semantica_conformance.text import printable

ITEM = SC.iri + "item:"
PREAMBLE = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in {**PREFIXES, "": ITEM}.items())

STATEMENTS, EXPORT = "statements.ttl", "export.nt"

_PLAIN = re.compile(r"[A-Za-z0-9_-]*")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


class Recorder:
    """Each statement reaches the disk at once, so that it outlives a subject that crashes."""

    def __init__(self, folder: Path, run: str) -> None:
        self.run = run
        """The run's own term."""
        self.traits: Traits | None = None
        """Set by a trial that takes the traits from the opened subject, not from its class."""
        self._folder = folder
        self._statements = (folder / STATEMENTS).open("wb")
        self._lock = threading.Lock()

    def add(self, statements: str) -> None:
        """Record whole Turtle statements, on one line. Safe to call from any thread."""
        with self._lock:
            self._statements.write(statements.encode() + b"\n")
            self._statements.flush()

    def export(self, turtle: str | bytes) -> None:
        """Keep the subject's own RDF whole, apart from the harness's record."""
        triples = parse(
            turtle, RdfFormat.TURTLE, base_iri=SC.iri + "export/", rename_blank_nodes=True
        )
        (self._folder / EXPORT).write_bytes(serialize(triples, format=RdfFormat.N_TRIPLES) or b"")

    def close(self) -> None:
        self._statements.close()


def node(kind: str, *ids: object) -> str:
    """The IRI of a thing of some kind. Different ids, whatever their text, give different IRIs."""
    return ":" + ".".join([kind, *map(_name_part, ids)])


def _name_part(identifier: object) -> str:
    text = str(identifier)
    if _PLAIN.fullmatch(text):
        return text or "%7e"  # no other id gives a lower-case escape
    return quote(text, safe="", errors="surrogatepass").replace(".", "%2E").replace("~", "%7E")


def shown(term: Term) -> str:
    """A term for people: a literal's text, or the ids that an item's IRI was made from."""
    if not isinstance(term, Literal | NamedNode):
        return str(term)
    if not term.value.startswith(ITEM):
        return term.value
    kind, *ids = term.value.removeprefix(ITEM).split(".")
    return "/".join(map(unquote, ids)) or kind


def literal(value: str | bool | int | float | Decimal | datetime) -> str:
    """A Turtle literal. Floats are written as decimals, since Virtuoso rounds doubles."""
    if isinstance(value, str):
        return str(Literal(_SURROGATE.sub(lambda match: printable(match[0]), value)))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return str(value)
    if isinstance(value, datetime):
        return f'"{_stamp(value)}"^^xsd:dateTime'
    if not math.isfinite(value):
        raise ValueError(f"{value} is not a number that evidence can hold")
    return f"{value:.9f}"


def interval(start: datetime | None, end: datetime | None) -> str:
    """A half-open OWL-Time interval. Its instants are its own, so each can be edited alone."""
    bounds = (
        f'time:{bound} [ time:inXSDDateTimeStamp "{_stamp(instant)}"^^xsd:dateTimeStamp ]'
        for bound, instant in (("hasBeginning", start), ("hasEnd", end))
        if instant is not None
    )
    return f"[ {' ; '.join(bounds)} ]"


def _stamp(instant: datetime) -> str:
    if instant.utcoffset() is None:
        raise ValueError(f"the time {instant.isoformat()} has no time zone")
    return instant.isoformat().replace("+00:00", "Z")
