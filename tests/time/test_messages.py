"""What findings about time say, and where the search gives up."""

from itertools import combinations

import pytest

from semantica_conformance.checks.time import network
from tests.time.test_descriptions import lasting
from tests.time.test_relations import NOON, day, interval, local, stamp
from tests.validation.support import at, judged

APRIL = stamp("2024-04-01T00:00:00Z")


def only(folder, text):
    (finding,) = judged(folder, text).findings
    return finding


def advice(finding):
    return " ".join([*finding.notes, finding.remedy or finding.rule.remedy])


def quarters(end, beginning):
    return f":q1 time:hasEnd [ {end} ] ; time:intervalMeets [ time:hasBeginning [ {beginning} ] ] ."


@pytest.mark.parametrize(
    "text",
    [
        quarters(day("2024-03-31"), day("2024-04-01")),
        quarters(stamp("2024-03-31T00:00:00Z"), APRIL),
        quarters(stamp("2024-03-31T23:59:59Z"), APRIL),
        quarters(stamp("2024-03-31T23:59:59.999Z"), APRIL),
        quarters(local("2024-03-31T23:59:00"), local("2024-04-01T00:00:00")),
        f":i time:hasBeginning [ {day('2024-01-01')} ] ; time:hasEnd [ {day('2024-03-31')} ] ."
        + lasting("P3M"),
    ],
)
def test_an_end_that_looks_inclusive_is_explained(tmp_path, text):
    words = advice(only(tmp_path, text))
    assert ("half-open" in words, "intervalMeets" in words) == (True, False)


@pytest.mark.parametrize("end", ["2024-03-15T00:00:00Z", "2024-04-02T00:00:00Z"])
def test_other_ends_are_not_called_inclusive(tmp_path, end):
    assert only(tmp_path, quarters(stamp(end), APRIL)).notes == ()


def test_only_intervals_that_touch_are_told_to_meet(tmp_path):
    before = interval("i", 1, 5) + ":i time:intervalBefore :j ."
    assert "intervalMeets" in advice(only(tmp_path, before + interval("j", 5, 6)))
    assert "intervalMeets" not in advice(only(tmp_path, before + interval("j", 4, 6)))
    assert "intervalMeets" not in advice(only(tmp_path, f"[ {NOON} ] time:before [ {NOON} ] ."))


def test_a_finding_names_the_relation_that_is_stated_not_one_that_follows(tmp_path):
    text = interval("i", 1, 2) + interval("j", 5, 6) + ":i time:intervalDuring :j ."
    assert only(tmp_path, text).message.startswith(":i cannot be during :j")


def pigeons(count):
    """Hours that are apart from each other, in a window that is just too short."""
    hours = [f":h{n}" for n in range(count)]
    lines = [f"{one} time:intervalDisjoint {other} ." for one, other in combinations(hours, 2)]
    lines += (lasting("PT1H", hour) + f"{hour} time:intervalIn :i ." for hour in hours)
    return lasting(f"PT{count}H") + "\n".join(lines)


def test_a_search_that_runs_out_of_steps_is_inconclusive(tmp_path, monkeypatch):
    monkeypatch.setattr(network, "SPARE_STEPS", 0)
    result = judged(tmp_path, pigeons(9))
    assert (result.verdict, result.findings) == ("inconclusive", ())
    assert "within its limit" in result.not_checked[0].reason


def test_a_search_tries_every_order(tmp_path):
    assert judged(tmp_path, pigeons(4)).verdict == "invalid"
    assert judged(tmp_path, pigeons(4).replace("PT4H", "PT4H1S")).verdict == "valid"


@pytest.mark.parametrize(
    "links",
    [
        ":z prov:wasDerivedFrom [ prov:wasDerivedFrom :a ] .",
        ":z prov:wasGeneratedBy [ prov:wasStartedBy :a ] .",
        ":z prov:wasAttributedTo [ prov:specializationOf :a ] .",
        ":x prov:generated :z ; prov:qualifiedStart [ prov:hadActivity [ prov:wasStartedBy :a ] ].",
    ],
)
def test_timestamps_are_compared_through_undated_events(tmp_path, links):
    dated = links + ":a prov:generatedAtTime {} . :z prov:generatedAtTime {} ."
    assert judged(tmp_path, dated.format(at(1), at(2))).findings == ()
    finding = only(tmp_path, dated.format(at(2), at(1)))
    assert (finding.rule.id, finding.focus.value[-1]) == ("timestamp-order", "z")


def test_a_derivation_may_name_the_generation_that_has_the_time(tmp_path):
    text = f""":a prov:generatedAtTime {at(2)} . :g prov:atTime {at(1)} .
        :z prov:qualifiedDerivation [ prov:entity :a ; prov:hadActivity :x ;
            prov:hadGeneration :g ] ."""
    assert "timestamp-order" in {finding.rule.id for finding in judged(tmp_path, text).findings}


def test_an_activity_need_not_use_its_input_before_it_generates(tmp_path):
    text = f""":a prov:generatedAtTime {at(2)} .
        :z prov:generatedAtTime {at(1)} ; prov:wasGeneratedBy [ prov:used :a ] ."""
    assert judged(tmp_path, text).findings == ()


def test_each_of_a_chain_of_wrong_relations_has_its_own_short_witness(tmp_path):
    text = "".join(interval(f"i{n}", 2 * n, 2 * n + 1) for n in range(10))
    text += "".join(f":i{n + 1} time:intervalBefore :i{n} ." for n in range(9))
    assert [len(finding.witness) for finding in judged(tmp_path, text).findings] == [5] * 9


def test_a_long_chain_behind_many_faults_is_not_repeated(tmp_path):
    text = f":e0 prov:generatedAtTime {at(2)} ."
    for n in range(100):
        text += f":e{n + 1} prov:wasDerivedFrom :e{n} ."
        text += f":output{n} prov:wasDerivedFrom :e{n} ; prov:generatedAtTime {at(1)} ."
    findings = judged(tmp_path, text).findings
    assert (len(findings), max(len(finding.witness) for finding in findings) < 30) == (100, True)
    assert any("rest of this chain" in advice(finding) for finding in findings)


@pytest.mark.parametrize(
    "line",
    [
        ":i{0} time:intervalDisjoint :i{1} .",
        ':i{0} time:intervalMeets :i{1} ; time:hasXSDDuration "P1D"^^xsd:duration .',
        ':i{0} time:intervalIn :hub ; time:hasXSDDuration "P{1}D"^^xsd:duration .',
        ":{0} time:before :{1} ; time:inTimePosition [ time:hasTRS :s; time:numericPosition {0}].",
    ],
)
def test_chains_and_hubs_need_no_more_steps_than_their_size_allows(tmp_path, monkeypatch, line):
    monkeypatch.setattr(network, "SPARE_STEPS", 0)
    text = "\n".join(line.format(n, n + 1) for n in range(1000))
    assert judged(tmp_path, text).verdict == "valid"
