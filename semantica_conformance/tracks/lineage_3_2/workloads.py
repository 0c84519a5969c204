"""Derivation graphs with gold ancestors: the generated chain, the edge cases, and FEVER."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from semantica_conformance import datasets
from semantica_conformance.text import plural
from semantica_conformance.tracks import variety
from semantica_conformance.tracks.fixtures import digest_of, read_fixture
from semantica_conformance.tracks.lineage_3_2.protocol import Record
from semantica_conformance.tracks.model import Settings

HOPS = 4

_SNAPSHOT = Record("wikipedia-2017-06", "snapshot", source="FEVER")


class Question(NamedTuple):
    name: tuple[str, ...]
    """What the evidence calls it."""
    record: str
    hops: int
    gold: list[str]
    after: int | None = None
    """How many records are tracked before it is asked, if not all."""


@dataclass(frozen=True)
class Lineage:
    name: str
    digest: str
    synthetic: bool
    records: list[Record]
    """Parents come before their children. A repeated id is a new version."""
    questions: list[Question]
    note: str | None = None


def chain(settings: Settings) -> Lineage:
    """A sample is of leaves, which bring their ancestors."""
    fixture, digest = read_fixture("provenance_chain_10k.json")
    records = [
        Record(each["id"], each["type"], tuple(each["parents"]), quote=f"Text of {each['id']}")
        for each in fixture["nodes"]
    ]
    gold = {each["leaf"]: each["ancestors"] for each in settings.sampled(fixture["gold"])}
    if len(gold) < len(fixture["gold"]):
        needed = set(gold).union(*gold.values())
        records = [record for record in records if record.id in needed]
    return Lineage("provenance-chain", digest, True, records, _of_leaves(gold))


def varied() -> Lineage:
    """Every record is asked about once it is tracked, and again at the end to several depths."""
    records, questions = list(_edge_cases()), []
    parents: dict[str, tuple[str, ...]] = {}
    for tracked, record in enumerate(records, 1):
        parents[record.id] = record.parents
        gold = _ancestors(parents, record.id, HOPS)
        questions.append(Question((record.id, f"step {tracked}"), record.id, HOPS, gold, tracked))
    questions += [
        Question((name, plural(hops, "hop")), name, hops, _ancestors(parents, name, hops))
        for name in parents
        if parents[name]
        for hops in (1, 2, 3, HOPS, 5, 20)
    ]
    return Lineage("varied-lineage", digest_of(repr(records)), True, records, questions)


def _edge_cases() -> Iterator[Record]:
    def record(name: str, *parents: str) -> Record:
        return Record(name, "note", parents, "archive", "The same text", "clerk")

    yield record("alone")
    # Each key has a root of its own, so that two keys taken for one share their ancestors.
    for number, key in enumerate(variety.KEYS):
        yield record(f"root-{number}")
        yield Record(key, f"type {key}", (f"root-{number}",), f"from {key}", key, f"by {key}")
    yield record("digest", *variety.KEYS)
    quoted = [Record(f"quote-{n}", "extract", quote=text) for n, text in enumerate(variety.TEXTS)]
    yield from quoted
    yield record("anthology", *(each.id for each in quoted), *variety.KEYS)
    yield record("link-0")
    yield from (record(f"link-{child}", f"link-{parent}") for parent, child in pairwise(range(13)))
    # A walk that comes to a record the long way first must still go on from it the short way.
    yield record("long way first", "link-9", "link-6")
    yield record("short way first", "link-6", "link-9")
    yield from (record("left", "link-1"), record("right", "link-1"))
    yield record("diamond", "left", "right")
    yield from (record("minutes"), record("erratum"), record("report", "minutes"))
    yield Record("report", "review", ("minutes", "erratum"), "library", "Other words", "editor")
    yield record("latest", "diamond")


def _ancestors(parents: Mapping[str, tuple[str, ...]], record: str, hops: int) -> list[str]:
    found, frontier = set[str](), {record}
    for _ in range(hops):
        frontier = {parent for each in frontier for parent in parents[each]}
        found |= frontier
    return sorted(found)


def _of_leaves(gold: Mapping[str, list[str]]) -> list[Question]:
    return [Question((leaf,), leaf, HOPS, ancestors) for leaf, ancestors in gold.items()]


def fever(copy: datasets.Copy, settings: Settings) -> Lineage:
    """Claim, sentence, page, snapshot. FEVER names no revision: its pages are one dump."""
    claims = list(datasets.claims(copy))
    cited = [claim for claim in claims if claim.evidence]
    records, gold = {_SNAPSHOT.id: _SNAPSHOT}, {}
    for claim in settings.sampled(cited):
        sources = {record.id: record for record in _sources(claim)}
        sentences = tuple(name for name, record in sources.items() if record.type == "sentence")
        leaf = Record(f"claim/{claim.id}", "claim", sentences, "FEVER", claim.text)
        records |= sources
        records[leaf.id] = leaf
        gold[leaf.id] = [_SNAPSHOT.id, *sources]
    uncited = len(claims) - len(cited)
    note = f"left out: {plural(uncited, 'claim')} with no evidence" if uncited else None
    return Lineage(copy.name, copy.digest, False, list(records.values()), _of_leaves(gold), note)


def _sources(claim: datasets.Claim) -> Iterable[Record]:
    for page, index in sorted({sentence for group in claim.evidence for sentence in group}):
        yield Record(f"page/{page}", "page", (_SNAPSHOT.id,), page)
        yield Record(f"sentence/{page}/{index}", "sentence", (f"page/{page}",), page)
