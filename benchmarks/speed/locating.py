"""What it costs to locate 100,000 findings in a million triples, in CPU time."""

import gc
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any
from unittest.mock import patch

from pyoxigraph import RdfFormat, parse, serialize

from benchmarks.speed.measuring import bare_load, generated, measure, print_target
from semantica_conformance import validate
from semantica_conformance.checks import placing
from semantica_conformance.rdf.vocabulary import PREFIXES
from semantica_conformance.results.findings import SourceResult

_PREFIXES = {"": "http://example.org/"} | {name: PREFIXES[name] for name in ("prov", "time", "xsd")}


def named(triples: int, folder: Path) -> Path:
    """A twentieth larger, which brings the findings to a tenth of `triples`."""
    return generated(triples * 21 // 20, folder, fault_every=3)


def in_turtle(triples: int, folder: Path) -> Path:
    path = folder / "named.ttl"
    serialize(parse(path=named(triples, folder)), path, RdfFormat.TURTLE, prefixes=_PREFIXES)
    return path


def anonymous(triples: int, folder: Path) -> Path:
    """Each entity has two `[ ]` attributions, of which one lacks its agent."""
    path = folder / "anonymous.ttl"
    with path.open("w") as file:
        file.writelines(f"@prefix {name}: <{iri}> .\n" for name, iri in _PREFIXES.items())
        file.writelines(
            f':e{n} a prov:Entity ;\n  :label "entity {n}" ;\n  prov:wasGeneratedBy :run{n} ;\n'
            "  prov:qualifiedAttribution [ a prov:Attribution ; prov:hadRole :editor ],\n"
            f"    [ a prov:Attribution ; prov:agent :agent{n % 10} ] .\n:run{n} a prov:Activity .\n"
            for n in range(triples // 10)
        )
    return path


GRAPHS: dict[str, Callable[[int, Path], Path]] = {
    "N-Triples": named,
    "Turtle": in_turtle,
    "Turtle, each finding at a `[ ]`": anonymous,
}


def locating(folder: Path, runs: int) -> None:
    """Times all that follows the verdict: locations, descriptions of nodes, and remedies."""
    gc.set_threshold(100_000)  # as the command does
    for name, write in GRAPHS.items():
        path = write(1_000_000, folder)
        ours, bare, result = _costs(path, runs)
        located = sum(bool(finding.locations) for finding in result.findings)
        print(f"{name}: {located:,} of {len(result.findings):,} findings located in {ours:.2f} s")
        print_target(f"Over a bare load of {bare:.2f} s", ours / bare, 1)


def _costs(path: Path, runs: int) -> tuple[float, float, SourceResult]:
    ours, bare, placed = [], [], placing.placed

    def timed(*arguments: Any) -> SourceResult:
        for _ in range(runs):
            bare.append(measure(bare_load(path)).cpu_seconds)
            started = time.process_time()
            result = placed(*arguments)
            ours.append(time.process_time() - started)
        return result

    with patch.object(placing, "placed", timed):
        [result] = validate(path, engine="oxigraph").results
    return median(ours), median(bare), result
