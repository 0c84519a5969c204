"""Through the protocol, a subject gets what it gets in process, in lines that the schema allows."""

import json

import pytest
from jsonschema import Draft202012Validator

from semantica_conformance import gate
from semantica_conformance.harness.examples import EXAMPLES
from semantica_conformance.harness.running import record
from semantica_conformance.harness.wire.connection import Connection
from semantica_conformance.harness.wire.methods import all_methods
from semantica_conformance.harness.wire.schema import schema_of
from semantica_conformance.harness.wire.values import Misfit
from semantica_conformance.subjects import Api, Part, Subject
from semantica_conformance.tracks import load_track
from semantica_conformance.tracks.model import Settings
from tests.pipeline.support import small_trials
from tests.wire.support import processes


class Served(Subject):
    """One process for all the trials, which is quicker."""

    def __init__(self, opener):
        super().__init__("served", None)
        self.opener = opener

    def part(self, slug, protocol):
        return Part((Api(self.opener),))


def values(track, subject):
    if track.id == "gauntlet":
        trials = list(track.trials(Settings(sample=2, only=("random", "restart"))))
        trials = [each for each in trials if each.kind in ("random", "restart")]
    else:
        timed = {kind.name for kind in track.kinds if kind.timed} | set(track.self_checks)
        trials = [each for each in small_trials(track.id, 5) if each.kind not in timed][:1]
    card = gate(record(track, trials, subject, isolated=False, probing=False).source)
    return [(each.gate, each.dataset, each.outcome, each.value, each.n) for each in card.gates]


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_reference_gets_the_same_values_in_lines_that_fit_the_schema(
    name, tmp_path, monkeypatch
):
    track, call, exchanges = load_track(name), Connection.call, {}

    def noted(self, method, params):
        exchanges[method] = params, call(self, method, params)
        return exchanges[method][1]

    monkeypatch.setattr(Connection, "call", noted)
    with processes("reference", name, tmp_path) as opener:
        assert all(answer == due for _, answer, due in EXAMPLES[name](opener()))
        theirs = values(track, Served(opener))
    assert theirs == values(track, "reference")
    assert any(outcome == "passed" for _, _, outcome, _, _ in theirs)

    schema = json.loads(json.dumps(schema_of(track)))
    Draft202012Validator.check_schema(schema)
    lines = Draft202012Validator(schema)
    for method, (params, result) in exchanges.items():
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        lines.validate(request)
        assert not lines.is_valid(request | {"params": params | {"other": 1}})
        lines.evolve(schema=schema["$defs"][f"{method}.result"]).validate(result)


REVISION = {
    "entity": "e",
    "value": "v",
    "valid_from": "2020-01-01T05:30:00.123456789+05:30",
    "valid_until": None,
    "recorded_at": "2020-01-01T00:00:00Z",
    "superseded_at": None,
}


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"recorded_at": "2020-01-01T00:00:00"}, r"\[0\].recorded_at must be a time with a zone"),
        ({"recorded_at": 1577836800}, "must be a time with a zone"),
        ({"value": 7}, "value must be a string, not 7"),
        ({"value": None}, "value must be a string, not null"),
        ({"valid_to": None}, 'has no field "valid_to"'),
    ],
)
def test_a_result_is_never_coerced(change, problem):
    read = all_methods(load_track("2.2").protocol)["revisions"].result.read
    assert read([REVISION])[0].valid_from.microsecond == 123456
    with pytest.raises(Misfit, match=problem):
        read([REVISION | change])
