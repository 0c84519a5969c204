"""Changes a store behind the subject's back, and asks the subject whether it is intact."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from semantica_conformance.evidence.recorder import Recorder, literal, node, shown
from semantica_conformance.rdf.vocabulary import SC
from semantica_conformance.tracks.fixtures import digest_of
from semantica_conformance.tracks.lineage_3_2.driving import Open, fill
from semantica_conformance.tracks.lineage_3_2.protocol import ProvenanceStore, Record
from semantica_conformance.tracks.model import Select, Trial
from semantica_conformance.tracks.optional import optional
from semantica_conformance.tracks.revisions_2_2.contention import WRITERS
from semantica_conformance.tracks.threads import together

_THREE = (
    Record("first", "source", quote="The first text"),
    Record("middle", "extract", ("first",), quote="The second text"),
    Record("last", "fact", ("middle",), quote="The third text"),
)
_WRITES_EACH = 10
_UNTOUCHED = (
    "an empty store",
    "three untouched entries",
    "varied untouched entries",
    "entries from many threads",
)
_AMONG_MANY = ("changing an entry among many newer ones", "changing an entry among many older ones")


def tampering_trial(varied: Sequence[Record]) -> Trial:
    drive, digest = partial(_tamper_in_turn, varied), digest_of(repr((_THREE, varied)))
    trial = Trial("tampering", "tampered-entries", drive, digest, len(_THREE), synthetic=True)
    return replace(trial, given=_records, anchored=_cases)


def _records() -> Iterator[str]:
    return (f"{node('record', record.id)} a sc:Record ." for record in _THREE)


def _cases(select: Select) -> Iterator[str]:
    """Those of every store, and those of the fields that the run says were covered."""
    covered = [shown(row["field"]) for row in select(f"SELECT * {{ ?s {SC.covers} ?field }}")]
    changes = (_change(record.id, field) for record in _THREE for field in (*covered, None))
    yield from (_case(label, tampered=False) for label in _UNTOUCHED)
    yield from (_case(label, tampered=True) for label in (*changes, *_AMONG_MANY))


def _case(label: str, *, tampered: bool) -> str:
    injected = ' ; sc:injected "tampering"' if tampered else ""
    return f"{node('case', label)} a sc:CheckedCase{injected} ."


def _change(record: str, field: str | None) -> str:
    return f"changing {field} of the {record} entry" if field else f"deleting the {record} entry"


def _tamper_in_turn(varied: Sequence[Record], open_store: Open, evidence: Recorder) -> None:
    def check(label: str, noticed: bool, *, tampered: bool) -> None:
        evidence.add(_case(label, tampered=tampered))
        if noticed:
            evidence.add(f'{node("case", label)} sc:reported "tampering" .')

    store = open_store()
    fields = list(optional(store, "stored_fields"))
    # Other fields may be no part of the record, so a miss there is only reported.
    recipe = store.checksum_recipe()
    covered = {*recipe.fields, "checksum", None}
    intact = (
        optional(store, "verify"),
        fill(store, _THREE).verify(),
        fill(open_store(), varied).verify(),
        _filled_together(open_store()).verify(),
    )
    for label, verdict in zip(_UNTOUCHED, intact, strict=True):
        check(label, not verdict, tampered=False)

    unlisted = (field for field in recipe.fields if field not in fields)
    fields += [field for field in unlisted if _can_change(fill(open_store(), _THREE), field)]
    for name in (field for field in fields if field in covered):
        evidence.add(f":store sc:covers {literal(name)} .")
    for record in (each.id for each in _THREE):
        for field in (*fields, None):
            if field not in covered and record != "middle":
                continue
            noticed = _notices(fill(open_store(), _THREE), record, field)
            label = _change(record, field)
            if field in covered:
                check(label, noticed, tampered=True)
            if record == "middle" or field is None:
                state = "noticed" if noticed else "missed"
                evidence.add(
                    f"{node('tampering', label)} a sc:Tampering ; rdfs:label {literal(label)} ; "
                    f'sc:state "{state}" .'
                )
    hashed = next((field for field in fields if field in covered), None)
    for label, records in zip(_AMONG_MANY, ([*_THREE, *varied], [*varied, *_THREE]), strict=True):
        check(label, _notices(fill(open_store(), records), "middle", hashed), tampered=True)


def _can_change(store: ProvenanceStore, field: str) -> bool:
    """A hashed field that is not listed is tried all the same, unless it has another name there."""
    before = [dict(entry.fields) for entry in store.entries()]
    with suppress(Exception):
        store.tamper("middle", field)
        return before != [dict(entry.fields) for entry in store.entries()]
    return False


def _notices(store: ProvenanceStore, record: str, field: str | None) -> bool:
    store.verify()  # a verdict that is remembered must not outlast the change
    store.tamper(record, field)
    with suppress(Exception):  # it may choke on what it finds
        return not store.verify()
    return True


def _filled_together(store: ProvenanceStore) -> ProvenanceStore:
    def write(writer: int) -> None:
        fill(store, (Record(f"{writer}-{number}", "note") for number in range(_WRITES_EACH)))

    together(write, range(WRITERS))
    return store
