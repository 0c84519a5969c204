"""Changes a store behind the subject's back, and asks the subject whether it is intact."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from semantica_conformance.evidence.recorder import Recorder, literal, node
from semantica_conformance.tracks.fixtures import digest_of
from semantica_conformance.tracks.lineage_3_2.driving import Open, fill
from semantica_conformance.tracks.lineage_3_2.protocol import ProvenanceStore, Record
from semantica_conformance.tracks.model import Trial
from semantica_conformance.tracks.optional import optional
from semantica_conformance.tracks.revisions_2_2.contention import WRITERS, together

_THREE = (
    Record("first", "source", quote="The first text"),
    Record("middle", "extract", ("first",), quote="The second text"),
    Record("last", "fact", ("middle",), quote="The third text"),
)
_WRITES_EACH = 10


def tampering_trial(varied: Sequence[Record]) -> Trial:
    drive, digest = partial(_tamper_in_turn, varied), digest_of(repr((_THREE, varied)))
    return Trial("tampering", "tampered-entries", drive, digest, len(_THREE), True, given=_records)


def _records() -> Iterator[str]:
    return (f"{node('record', record.id)} a sc:Record ." for record in _THREE)


def _tamper_in_turn(varied: Sequence[Record], open_store: Open, evidence: Recorder) -> None:
    def check(label: str, noticed: bool, *, tampered: bool) -> None:
        facts = {"injected": tampered, "reported": noticed}
        said = "".join(f' ; sc:{key} "tampering"' for key, holds in facts.items() if holds)
        evidence.add(f"{node('case', label)} a sc:CheckedCase{said} .")

    store = open_store()
    fields = list(optional(store, "stored_fields"))
    # Other fields may be no part of the record, so a miss there is only reported.
    covered = {*store.checksum_recipe().fields, "checksum", None}
    check("an empty store", not optional(store, "verify"), tampered=False)
    check("three untouched entries", not fill(store, _THREE).verify(), tampered=False)
    check("varied untouched entries", not fill(open_store(), varied).verify(), tampered=False)
    check("entries from many threads", not _filled_together(open_store()).verify(), tampered=False)

    for record in (each.id for each in _THREE):
        for field in (*fields, None):
            if field not in covered and record != "middle":
                continue
            noticed = _notices(fill(open_store(), _THREE), record, field)
            label = f"changing {field} of" if field else "deleting"
            label += f" the {record} entry"
            if field in covered:
                check(label, noticed, tampered=True)
            if record == "middle" or field is None:
                state = "noticed" if noticed else "missed"
                evidence.add(
                    f"{node('tampering', label)} a sc:Tampering ; rdfs:label {literal(label)} ; "
                    f'sc:state "{state}" .'
                )
    hashed = next((field for field in fields if field in covered), None)
    for label, records in (("newer", [*_THREE, *varied]), ("older", [*varied, *_THREE])):
        noticed = _notices(fill(open_store(), records), "middle", hashed)
        check(f"changing an entry among many {label} ones", noticed, tampered=True)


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
