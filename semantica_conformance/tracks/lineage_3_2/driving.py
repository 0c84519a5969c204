"""What a provenance store is given, and what comes back."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from pyoxigraph import NamedNode

from semantica_conformance.evidence.recorder import Recorder, literal, node
from semantica_conformance.tracks.lineage_3_2.protocol import Entry, ProvenanceStore, Recipe, Record
from semantica_conformance.tracks.lineage_3_2.workloads import Lineage
from semantica_conformance.tracks.revisions_2_2.contention import Access

Open = Callable[[], ProvenanceStore]

# A read this early costs little, and shows up an answer that is cached for good.
_EARLY = 3


def gold_ancestors(lineage: Lineage) -> Iterator[str]:
    revised = _revised(lineage.records)
    if revised:
        yield from written_records(lineage)
    for question in lineage.questions:
        gold = "".join(f" ; sc:goldAncestor {node('record', each)}" for each in question.gold)
        gold += " ; a sc:BesideVersions" if question.record in revised else ""
        yield f"{node('record', *question.name)} sc:hops {question.hops}{gold} ."


def trace_ancestors(lineage: Lineage, open_store: Open, evidence: Recorder) -> None:
    store, due = open_store(), defaultdict(list)
    for question in lineage.questions:
        due[question.after or len(lineage.records)].append(question)
    for tracked, record in enumerate(lineage.records, 1):
        store.track(record)
        for question in due.get(tracked, ()):
            returned = store.ancestors(question.record, question.hops)
            if names := ", ".join(node("record", each) for each in returned):
                evidence.add(f"{node('record', *question.name)} sc:returnedAncestor {names} .")


def written_records(lineage: Lineage) -> Iterator[str]:
    return (f"{node('record', record.id)} a sc:Record ." for record in lineage.records)


def read_checksums(lineage: Lineage, open_store: Open, evidence: Recorder) -> None:
    list_entries(lineage.records, open_store(), evidence)


def list_entries(
    records: Sequence[Record], store: ProvenanceStore, evidence: Recorder
) -> dict[str, Entry]:
    """Track records that have one version each, and record the recipe and the entries."""
    fill(store, records[:_EARLY])
    list(store.entries())
    recipe = fill(store, records[_EARLY:]).checksum_recipe()
    parts = "".join(
        f" ; sc:hashes [ sc:index {index} ; sc:field {node('field', name)} ]"
        for index, name in enumerate(recipe.fields, 1)
    )
    evidence.add(f":recipe a sc:ChecksumRecipe ; sc:separator {literal(recipe.separator)}{parts} .")
    written, entries = {record.id for record in records}, {}
    for entry in store.entries():
        if entry.id in entries:
            raise ValueError(f"the store returned two entries with the id {entry.id}")
        entries[entry.id], name = entry, node("record", entry.id)
        stored = f" {stored_as(name, entry, recipe)}" if entry.id in written else ""
        evidence.add(f":store sc:listed {name} .{stored}")
    return entries


def stored_as(name: str, entry: Entry, recipe: Recipe) -> str:
    fields = (f" ; {node('field', key)} {literal(entry.fields[key])}" for key in recipe.fields)
    return f"{name} sc:checksum {literal(entry.checksum)}{''.join(fields)} ."


def written_derivations(lineage: Lineage) -> Iterator[str]:
    revised = _revised(lineage.records)
    for record in lineage.records:
        parents = "".join(f" ; prov:wasDerivedFrom {node('record', p)}" for p in record.parents)
        yield f"{node('record', record.id)} sc:source {literal(record.source)}{parents} ."
        if record.id in revised:
            for name in (record.id, *record.parents):
                yield f"{node('record', name)} a sc:BesideVersions ."


def _revised(records: Iterable[Record]) -> set[str]:
    """A subject has its own names for their earlier versions, and may derive them from those."""
    return {name for name, count in Counter(each.id for each in records).items() if count > 1}


def take_export(lineage: Lineage, open_store: Open, evidence: Recorder) -> None:
    store = fill(open_store(), lineage.records[:_EARLY])
    store.export_prov()
    evidence.export(fill(store, lineage.records[_EARLY:]).export_prov())
    for record in lineage.records:
        name = NamedNode(store.exported_iri(record.id))
        evidence.add(f"{node('record', record.id)} sc:exportedAs {name} .")


def versions(store: ProvenanceStore) -> Access:
    """A version's value is its agent."""
    latest: dict[str, Record] = {}

    def write(entity: str, agent: str) -> None:
        record = Record(entity, "entity", agent=agent)
        # The very same record twice running need not make a version.
        latest[entity] = new = (
            record._replace(quote="Again") if latest.get(entity) == record else record
        )
        store.track(new)

    return Access(write, store.versions)


def fill(store: ProvenanceStore, records: Iterable[Record]) -> ProvenanceStore:
    for record in records:
        store.track(record)
    return store
