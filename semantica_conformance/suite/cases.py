"""Reads test cases: from a W3C-style manifest, or from the names of a folder's files."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from pyoxigraph import Literal, NamedNode

from semantica_conformance.errors import ConformanceError
from semantica_conformance.inputs.reading import Document
from semantica_conformance.rdf.terms import Term
from semantica_conformance.rdf.vocabulary import RDF, RDFS, SC, Namespace
from semantica_conformance.resources import bundled

MF = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")

_MANIFEST = "manifest.ttl"
_LABEL_IN_NAME = re.compile(r"-(PASS|FAIL)(?![A-Za-z])")


class Kind(StrEnum):
    ENTAILMENT = "entailment"
    NON_ENTAILMENT = "non-entailment"
    VALID = "valid"
    INVALID = "invalid"
    UNKNOWN = "unknown"


_KINDS: dict[Term, Kind] = {
    MF.PositiveEntailmentTest: Kind.ENTAILMENT,
    MF.NegativeEntailmentTest: Kind.NON_ENTAILMENT,
    SC.ValidDocumentTest: Kind.VALID,
    SC.InvalidDocumentTest: Kind.INVALID,
}


@dataclass(frozen=True)
class Case:
    iri: str
    name: str
    section: str
    kind: Kind
    document: Path | None = None
    """What is validated, or the premise of an entailment."""
    conclusion: Path | None = None
    rules: frozenset[str] = frozenset()
    """The rules that this toolkit must report: errors if invalid, warnings if valid."""
    comment: str | None = None
    profile: str | None = None
    """The profile that it needs, if that is not applied by default."""


def read_cases(location: str | Path | None = None) -> list[Case]:
    """The cases of a manifest or a folder; by default, those of the bundled suite."""
    path = (bundled("prov_suite") if location is None else Path(location)).absolute()
    if (path / _MANIFEST).is_file():
        path /= _MANIFEST
    cases = list(_named_cases(path) if path.is_dir() else _Manifest(path).cases({path}))
    if not cases:
        lacks = f"has no {_MANIFEST}, and no file named *-PASS* or *-FAIL*"
        raise ConformanceError(f"{location} {lacks if path.is_dir() else 'lists no mf:entries'}")
    return cases


def _named_cases(folder: Path) -> Iterator[Case]:
    for path in sorted(folder.rglob("*")):
        labels = set(_LABEL_IN_NAME.findall(path.name))
        name = path.relative_to(folder)
        if not labels or path.is_dir() or any(part.startswith(".") for part in name.parts):
            continue
        if len(labels) > 1:
            raise ConformanceError(f"the name of {path} says both PASS and FAIL")
        kind = Kind.VALID if "PASS" in labels else Kind.INVALID
        yield Case(path.as_uri(), name.as_posix(), path.parent.resolve().name, kind, path)


class _Manifest:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._values: dict[tuple[Term, NamedNode], list[Term]] = defaultdict(list)
        for quad in Document(path).quads():
            self._values[quad.subject, quad.predicate].append(quad.object)

    def cases(self, seen: set[Path]) -> Iterator[Case]:
        for included in map(self._file, self._listed(MF.include)):
            if included not in seen:
                seen.add(included)
                yield from _Manifest(included).cases(seen)
        yield from map(self._case, self._listed(MF.entries))

    def _listed(self, predicate: NamedNode) -> Iterator[Term]:
        cells = [cell for (_, p), found in self._values.items() if p == predicate for cell in found]
        for cell in cells:
            passed = set()
            while cell != RDF.nil:
                if cell in passed:
                    raise ConformanceError(f"{self._path}: the list of {predicate} has no end")
                passed.add(cell)
                owner = f"a cell of the list of {predicate}"
                yield self._one(cell, RDF.first, owner)
                cell = self._one(cell, RDF.rest, owner)

    def _case(self, entry: Term) -> Case:
        if not isinstance(entry, NamedNode):
            raise ConformanceError(f"{self._path}: each of mf:entries must be an IRI, not {entry}")
        name = next(iter(self._texts(entry, MF.name)), entry.value)
        section = self._path.parent.resolve().name
        types = self._values.get((entry, RDF.type), [])
        kinds = {_KINDS[each] for each in types if each in _KINDS}
        if len(kinds) != 1:
            named = ", ".join(map(str, types)) or "none"
            return Case(entry.value, name, section, Kind.UNKNOWN, comment=f"its type is {named}")
        [kind] = kinds
        concludes = kind in (Kind.ENTAILMENT, Kind.NON_ENTAILMENT)
        return Case(
            entry.value,
            name,
            section,
            kind,
            self._file(self._one(entry, MF.action, name)),
            self._file(self._one(entry, MF.result, name)) if concludes else None,
            frozenset(self._texts(entry, SC.rule)),
            " ".join(self._texts(entry, RDFS.comment)) or None,
            next(iter(self._texts(entry, SC.profile)), None),
        )

    def _texts(self, node: Term, predicate: NamedNode) -> list[str]:
        values = self._values.get((node, predicate), [])
        return [value.value for value in values if isinstance(value, Literal)]

    def _one(self, node: Term, predicate: NamedNode, owner: str) -> Term:
        values = set(self._values.get((node, predicate), []))
        if len(values) != 1:
            raise ConformanceError(f"{self._path}: {owner} needs exactly one {predicate}")
        return values.pop()

    def _file(self, term: Term) -> Path:
        if not (isinstance(term, NamedNode) and term.value.startswith("file:///")):
            raise ConformanceError(f"{self._path}: {term} is not a local file. Use a relative IRI")
        path = Path(url2pathname(urlsplit(term.value).path))
        if not path.is_file():
            raise ConformanceError(f"{self._path} names {path}, which is not a file")
        return path
