"""Small suites for the runner's tests."""

from semantica_conformance.rdf.vocabulary import PREFIXES
from semantica_conformance.suite.cases import MF

VALID = ":chart a prov:Entity ."
INVALID = ":chart a prov:Entity, prov:Activity ."

_NAMESPACES = PREFIXES | {"": "http://example.org/", "mf": MF.iri}
_PROLOGUE = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in _NAMESPACES.items())


def folder(path, files):
    for name, turtle in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(_PROLOGUE + turtle, "utf-8")
    return path


def manifest(path, *entries):
    names = [f":case{number}" for number in range(len(entries))]
    described = "".join(f"{name} {entry} .\n" for name, entry in zip(names, entries, strict=True))
    folder(path, {"manifest.ttl": f"<> mf:entries ({' '.join(names)}) .\n{described}"})
    return path / "manifest.ttl"
