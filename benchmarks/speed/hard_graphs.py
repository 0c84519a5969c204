"""Graphs whose shape would show up any step that is not linear."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

_PREFIXES = """@prefix : <http://example.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix prov: <http://www.w3.org/ns/prov#> .
@prefix sc: <urn:semantica-conformance:> .
@prefix time: <http://www.w3.org/2006/time#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


def _at(second: int, datatype: str = "dateTime") -> str:
    moment = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(seconds=second)
    return f'"{moment:%Y-%m-%dT%H:%M:%SZ}"^^xsd:{datatype}'


def closed_chain(size: int) -> Iterator[str]:
    for n in range(size):
        yield f":e{(n + 1) % size} prov:wasDerivedFrom :e{n} ."


def deep_chain(size: int) -> Iterator[str]:
    for n in range(size):
        yield f":e{n + 1} prov:wasDerivedFrom :e{n} ; prov:generatedAtTime {_at(n)} ."


def many_outputs(size: int) -> Iterator[str]:
    yield f":run prov:startedAtTime {_at(0)} ; prov:endedAtTime {_at(size)} ."
    yield ":run prov:wasAssociatedWith :agent ."
    for n in range(size):
        yield f":run prov:qualifiedUsage [ prov:entity :input ; prov:atTime {_at(n)} ] ."
        yield f":e{n} prov:wasGeneratedBy :run ; prov:wasAttributedTo :agent ;"
        yield f"  prov:qualifiedGeneration [ prov:activity :run ; prov:atTime {_at(n)} ] ."


def blank_generations(size: int) -> Iterator[str]:
    for _ in range(size):
        yield ":e prov:qualifiedGeneration"
        yield f"  [ a prov:Generation ; prov:activity :run ; prov:atTime {_at(0)} ] ."


def specialization_chain(size: int) -> Iterator[str]:
    yield ":e0 a prov:EmptyCollection ; prov:wasDerivedFrom :source . :source prov:hadMember :m ."
    for n in range(size):
        yield f":e{n + 1} prov:specializationOf :e{n} ."


def _step(n: int, node: str) -> Iterator[str]:
    yield f"{node}a{n} a prov:Activity ; prov:startedAtTime {_at(n)} ; prov:used {node}e{n} ;"
    yield f"  prov:qualifiedAssociation [ prov:agent {node}agent ] ."
    yield f"{node}e{n + 1} prov:qualifiedGeneration [ prov:activity {node}a{n} ] ;"
    yield f"  prov:qualifiedDerivation [ prov:entity {node}e{n} ; prov:hadActivity {node}a{n} ] ."


def bundles(size: int) -> Iterator[str]:
    for n in range(size // 10):
        yield f":bundle{n} {{"
        yield from (line for step in range(3) for line in _step(step, ":"))
        yield "}"


def all_blank(size: int) -> Iterator[str]:
    for n in range(size // 2):
        yield from _step(n, "_:")


def every_node_faulty(size: int) -> Iterator[str]:
    for n in range(size // 2):
        yield f":e{n} a prov:Entity ; prov:wasDerivedFrom :e{n} ;"
        yield f"  prov:startedAtTime {_at(n)}, {_at(n + 1)} ."
        yield f':i{n} time:inXSDDateTimeStamp "day {n}" .'


def meeting_intervals(size: int) -> Iterator[str]:
    for n in range(size // 2):
        yield f":i{n} time:hasBeginning :t{n} ; time:hasEnd :t{n + 1} ."
        yield f":i{n} time:intervalMeets :i{n + 1} ."
        yield f":t{n} time:inXSDDateTimeStamp {_at(n, 'dateTimeStamp')} ."


def merging_agents(size: int) -> Iterator[str]:
    for n in range(size // 4):
        yield f":run prov:qualifiedAssociation [ prov:agent _:x{n}, :agent ] ."
        yield f":e{n + 1} prov:wasAttributedTo _:x{n} ; prov:wasDerivedFrom :e{n} ."


def aliases(size: int) -> Iterator[str]:
    for n in range(size):
        yield f":e{n} owl:sameAs :f{n} . :e{n + 1} prov:wasDerivedFrom :f{n} ."


def versions(size: int) -> Iterator[str]:
    for n in range(size // 2):
        yield f":v{n} sc:versionOf :thing ; sc:validFrom {_at(n)} ; sc:validUntil {_at(n + 1)} ."


def corrected_versions(size: int) -> Iterator[str]:
    """Each is first recorded with an open end, and is closed when the next one is."""
    for n in range(size // 4):
        yield f":open{n} sc:versionOf :thing ; sc:validFrom {_at(n)} ;"
        yield f"  sc:recordedAt {_at(n)} ; sc:supersededAt {_at(n + 1)} ."
        yield f":v{n} sc:versionOf :thing ; sc:validFrom {_at(n)} ; sc:validUntil {_at(n + 1)} ;"
        yield f"  sc:recordedAt {_at(n + 1)} ."


def overlapping_versions(size: int) -> Iterator[str]:
    for n in range(size // 2):
        yield f":v{n} sc:versionOf :thing ; sc:validFrom {_at(n)} ; sc:validUntil {_at(size + n)} ;"
        yield f"  sc:recordedAt {_at(n)} ; sc:supersededAt {_at(size + n)} ."


class HardGraph(NamedTuple):
    lines: Callable[[int], Iterator[str]]
    status: int = 0
    options: tuple[str, ...] = ()

    def write(self, size: int, folder: Path) -> Path:
        path = folder / f"{self.lines.__name__}-{size}.trig"
        path.write_text(_PREFIXES + "\n".join(self.lines(size)) + "\n", "utf-8")
        return path


_HISTORY = ("--profile", "history")
CLOSED_CHAIN = HardGraph(closed_chain, status=1)
HARD_GRAPHS = {
    "A chain of 100,000 derivations": HardGraph(deep_chain),
    "One activity with 100,000 outputs": HardGraph(many_outputs),
    "100,000 blank generations of one entity": HardGraph(blank_generations),
    "A chain of 100,000 specializations": HardGraph(specialization_chain),
    "10,000 bundles": HardGraph(bundles),
    "250,000 nodes, all blank": HardGraph(all_blank),
    "100,000 nodes, all faulty": HardGraph(every_node_faulty, status=1),
    "50,000 intervals that meet": HardGraph(meeting_intervals),
    "25,000 blank agents that merge": HardGraph(merging_agents),
    "100,000 entities with two names": HardGraph(aliases),
    "50,000 versions of one thing": HardGraph(versions, 0, _HISTORY),
    "50,000 bitemporal versions": HardGraph(corrected_versions, 0, _HISTORY),
    "50,000 bitemporal versions that all overlap": HardGraph(overlapping_versions, 1, _HISTORY),
}
"""Named for their size at 100,000."""
