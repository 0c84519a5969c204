"""Asks the SPARQL judge which probes were answered wrongly."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from pyoxigraph import RdfFormat

from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.evidence.recorder import PREAMBLE
from semantica_conformance.rdf.terms import Row
from semantica_conformance.tracks.gauntlet.anomalies import Fault
from semantica_conformance.tracks.gauntlet.evidence import integer, statements, text
from semantica_conformance.tracks.gauntlet.queries import query
from semantica_conformance.tracks.gauntlet.transcripts import Transcript
from semantica_conformance.tracks.model import Select


def mismatches(
    select: Select, scenario: str, only: int | None = None, writes: str = "writes"
) -> list[Row]:
    """Each value on which a decided probe and the model differ. `writes` names a query."""
    if not (rows := select(query(f"wrong-probes({writes})", scenario, only=only))):
        return []
    undecided = {row["probe"] for row in select(query("undecided", scenario, only=only))}
    return [row for row in rows if row["probe"] not in undecided]


def find_faults(
    select: Select, transcripts: Sequence[Transcript], writes: str = "writes"
) -> list[Fault]:
    """The faults in those transcripts of one scenario, in the order that they happened."""
    if not transcripts:
        return []
    by_number = {transcript.number: transcript for transcript in transcripts}
    only = transcripts[0].number if len(transcripts) == 1 else None
    found: dict[tuple[int, int], tuple[list[str], ...]] = defaultdict(lambda: ([], [], []))
    for row in mismatches(select, transcripts[0].scenario, only, writes):
        place = integer(row["number"]), integer(row["step"])
        found[place][integer(row["answered"])].append(text(row["value"]))
    return [
        Fault(by_number[number], step, *(tuple(sorted(values)) for values in kinds))
        for (number, step), kinds in sorted(found.items())
    ]


def as_source(transcripts: Iterable[Transcript]) -> EmbeddedSource:
    source = EmbeddedSource()
    lines = (line for transcript in transcripts for line in statements(transcript))
    source.store.load(PREAMBLE + "\n".join(lines), RdfFormat.TURTLE)
    return source


def judge(transcripts: Sequence[Transcript]) -> list[Fault]:
    """The faults in transcripts that are not yet in any store."""
    return find_faults(as_source(transcripts).select, transcripts)
