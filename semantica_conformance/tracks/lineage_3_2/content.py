"""Sets each part of a record beside the stored fields that may hold it.

A subject names and encodes its fields as it likes, so a part has several spellings.
"""

import hashlib
import json
from ast import literal_eval
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from urllib.parse import quote

from semantica_conformance.evidence.recorder import Recorder, literal, node
from semantica_conformance.tracks.lineage_3_2.driving import Open, list_entries, stored_as
from semantica_conformance.tracks.lineage_3_2.protocol import Entry, Record
from semantica_conformance.tracks.lineage_3_2.workloads import Lineage

Name = tuple[str, ...]


def written_parts(lineage: Lineage) -> Iterator[str]:
    for name, record in _versions(lineage.records).items():
        yield f"{node('record', *name)} a sc:Record ."
        for part, field, text in _parts(name, record):
            spellings = ", ".join(map(literal, _spellings(text)))
            yield (
                f"{part} sc:partOf {node('record', *name)} ; sc:partName {literal(field)} ; "
                f"sc:written {literal(text)} ; sc:spelling {spellings} ."
            )


def read_content(lineage: Lineage, open_store: Open, evidence: Recorder) -> None:
    store, versions = open_store(), _versions(lineage.records)
    firsts = [record for name, record in versions.items() if name == (record.id,)]
    entries = list_entries(firsts, store, evidence)
    for name, record in versions.items():
        entry = entries.get(record.id)
        if entry and name != (record.id,):
            store.track(record)
            # The earlier version may still be listed under the same id.
            listed = [each for each in store.entries() if each.id == record.id]
            new = [each for each in listed if each.checksum != entry.checksum]
            if entry := next(iter(new or listed), None):
                evidence.add(stored_as(node("record", *name), entry, store.checksum_recipe()))
        if entry:
            evidence.add(" ".join(_holders(name, record, entry, entries)))


def _versions(records: Sequence[Record]) -> dict[Name, Record]:
    versions: dict[Name, Record] = {}
    for record in records:
        versions[(record.id, "revised") if (record.id,) in versions else (record.id,)] = record
    return versions


def _parts(name: Name, record: Record) -> Iterator[tuple[str, str, str]]:
    for field in ("type", "source", "quote", "agent"):
        yield node("part", *name, field), field, getattr(record, field)
    for number, parent in enumerate(record.parents, 1):
        yield node("part", *name, number), "parent", parent


def _spellings(text: str) -> list[str]:
    quoted = json.dumps(text), json.dumps(text, ensure_ascii=False), repr(text)
    encoded = quote(text), quote(text, safe=""), hashlib.sha256(text.encode()).hexdigest()
    absent = () if text else ("null", "None")
    return list(dict.fromkeys([text, *quoted, *(each[1:-1] for each in quoted), *encoded, *absent]))


def _holders(
    name: Name, record: Record, entry: Entry, entries: Mapping[str, Entry]
) -> Iterator[str]:
    for text in entry.fields.values():
        if isinstance(text, str):
            yield f"{node('record', *name)} sc:storedText {literal(text)} ."
    # A revised record may also name its earlier version.
    for parent in _listed(entry.fields.get("parents")) if name == (record.id,) else ():
        yield f"{node('record', *name)} sc:storedParent {literal(parent)} ."
    for part, field, text in _parts(name, record):
        if field == "parent":
            if text in entries:  # a Merkle graph names a parent by its checksum
                yield f"{part} sc:alias {literal(entries[text].checksum)} ."
        elif field in entry.fields:
            yield f"{part} sc:storedAs {literal(entry.fields[field] or '')} ."


def _listed(field: object) -> list[str]:
    """The texts of a list in JSON or Python. Any other encoding has none that can be told apart."""
    for read in (json.loads, literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            if isinstance(members := read(str(field)), list | tuple | set):
                return [each for each in members if isinstance(each, str)]
    return []
