"""Reports which of the interfaces that the specification names exist and work in a subject."""

from collections.abc import Callable, Mapping

from semantica_conformance.evidence.recorder import Recorder, literal, node
from semantica_conformance.harness.isolation import is_out_of_room
from semantica_conformance.subjects import Absent
from semantica_conformance.tracks.model import Kind, Metric

NAMED_APIS = Kind(
    "named-apis",
    (
        Metric(
            "named-apis-working",
            "The share of the interfaces named by the specification that exist and return.",
            query="../run/named-apis-working",
            gated=False,
            witness="{name} {state}: {note}",
        ),
    ),
    required=False,
)


def call_probes(probes: Mapping[str, Callable[[], str | None]], evidence: Recorder) -> None:
    for name, probe in probes.items():
        try:
            state, note = "works", probe() or "returns"
        except Absent as error:
            state, note = "is absent", str(error)
        except Exception as error:
            if is_out_of_room(error):
                raise
            state, note = "crashes", f"{type(error).__name__}: {error}"
        evidence.add(
            f"{node('api', name)} a sc:NamedApi ; rdfs:label {literal(name)} ; "
            f"sc:state {literal(state)} ; rdfs:comment {literal(note)} ."
        )
