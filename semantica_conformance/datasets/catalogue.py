"""Reads the DCAT catalogue, which says where each dataset comes from and on what terms."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pyoxigraph import QuerySolutions, RdfFormat, Store

from semantica_conformance.errors import ConformanceError
from semantica_conformance.rdf.vocabulary import DCTERMS, SC
from semantica_conformance.resources import bundled

_PREFIXES = {
    "dcat": "http://www.w3.org/ns/dcat#",
    "dcterms": DCTERMS.iri,
    "sc": SC.iri,
    "spdx": "http://spdx.org/rdf/terms#",
}
_QUERY = """
SELECT * {
  ?dataset a dcat:Dataset ; dcterms:identifier ?name ; dcterms:title ?title .
  OPTIONAL { ?dataset sc:usedInTrack ?track }
  OPTIONAL { ?dataset dcterms:rights/dcterms:title ?terms }
  OPTIONAL { ?dataset dcat:landingPage ?page }
  OPTIONAL { ?dataset sc:recordCount ?records }
  OPTIONAL { ?dataset sc:instructions ?instructions }
  OPTIONAL {
    ?dataset dcat:distribution ?file .
    ?file dcat:downloadURL ?url ; dcterms:title ?filename .
    OPTIONAL { ?file spdx:checksum/spdx:checksumValue ?sha256 }
  }
}
ORDER BY ?name ?filename
"""


@dataclass(frozen=True)
class Download:
    url: str
    filename: str
    sha256: str | None


@dataclass(frozen=True)
class Dataset:
    """A catalogue entry. One without `downloads` has `instructions` instead."""

    name: str
    title: str
    tracks: tuple[str, ...]
    terms: str
    page: str
    records: int | None
    downloads: tuple[Download, ...]
    instructions: str


def catalogue(path: Path | None = None) -> dict[str, Dataset]:
    """The datasets by name, from the bundled catalogue or from one that lists mirrors."""
    return _read(path) if path else dict(_bundled())


def how_to_get(name: str) -> str:
    """What to tell a user who lacks the dataset."""
    verb = "run" if _bundled()[name].downloads else "for instructions, run"
    return f"{verb}: semantica-conformance datasets fetch {name}"


@cache
def _bundled() -> dict[str, Dataset]:
    return _read(bundled("datasets", "catalogue.ttl"))


def _read(path: Path) -> dict[str, Dataset]:
    store = Store()
    try:
        text = path.read_text(encoding="utf-8-sig")
        store.load(text, RdfFormat.TURTLE, base_iri=path.resolve().as_uri())
        solutions = store.query(_QUERY, prefixes=_PREFIXES)
        assert isinstance(solutions, QuerySolutions)
        names = [variable.value for variable in solutions.variables]
        rows: dict[str, list[dict[str, str]]] = {}
        for solution in solutions:
            row = {name: solution[name].value for name in names if solution[name] is not None}
            rows.setdefault(row["name"], []).append(row)
        return {name: _dataset(described) for name, described in rows.items()}
    except (OSError, SyntaxError, ValueError) as error:
        raise ConformanceError(f"cannot read the catalogue {path}: {error}") from error


def _dataset(rows: list[dict[str, str]]) -> Dataset:
    first = rows[0]
    downloads = (
        Download(row["url"], row["filename"], row.get("sha256")) for row in rows if "url" in row
    )
    return Dataset(
        name=first["name"],
        title=first["title"],
        tracks=tuple(sorted({row["track"] for row in rows if "track" in row})),
        terms=first.get("terms", "not stated"),
        page=first.get("page", ""),
        records=int(first["records"]) if "records" in first else None,
        downloads=tuple(dict.fromkeys(downloads)),
        instructions=" ".join(first.get("instructions", "").split()),
    )
