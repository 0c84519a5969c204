from itertools import pairwise

import pytest
from click.testing import CliRunner

from semantica_conformance import certify, validate, verify
from semantica_conformance.checks.history.sweep import Box, Sweep
from semantica_conformance.cli import main
from semantica_conformance.errors import ConformanceError
from semantica_conformance.reports import findings_text, render
from tests.history import cases
from tests.history.cases import GAP, INVERTED, OVERLAP, UNDECIDED, VALID, at, pair
from tests.history.support import judged, outcome, spelt
from tests.validation.support import triples, written

CASES = cases.TIMES | cases.ILL_TYPED | cases.VERSIONS | cases.GRAPHS | cases.ANNOTATIONS


@pytest.mark.parametrize("name", CASES)
def test_a_history(name, tmp_path):
    text, expected = CASES[name]
    result = judged(tmp_path, text)
    assert outcome(result) == expected
    if "{|" not in text and "[" not in text and "_:" not in text and "<<" not in text:
        assert {triple for each in result.findings for triple in each.witness} <= triples(
            spelt(text)
        )


@pytest.mark.parametrize(
    ("name", "together", "apart"),
    [("a gap that another graph fills", VALID, GAP), ("an overlap across graphs", OVERLAP, VALID)],
)
def test_the_user_says_how_graphs_are_read(name, together, apart, tmp_path):
    text, _ = CASES[name]
    assert "--union" in judged(tmp_path, text).reason
    assert outcome(judged(tmp_path, text, union=True)) == together
    assert outcome(judged(tmp_path, text, bundles=True)) == apart


def test_only_the_chosen_graph_is_read(tmp_path):
    text, _ = CASES["a gap that another graph fills"]
    assert outcome(judged(tmp_path, text, graphs=["http://example.org/g"])) == GAP


def test_no_versions_is_inconclusive_though_another_profile_applied(tmp_path):
    result = judged(tmp_path, ":a prov:specializationOf :b .", profiles=["prov", "history"])
    assert (result.verdict, "no versions" in result.reason) == (UNDECIDED, True)


def test_the_profile_is_off_by_default_and_coverage_says_so(tmp_path):
    path = written(tmp_path, spelt(pair("D2", "D3") + ":a a prov:Entity ."))
    [off], [on] = validate(path).results, validate(path, profiles=["history", "prov"]).results
    assert (off.verdict, outcome(on)) == (VALID, GAP)
    assert "histories" in dict(off.coverage.left_out)
    assert on.coverage.judged == on.coverage.statements == off.coverage.judged + 4


@pytest.mark.parametrize(
    ("end", "start"),
    [
        ('"2024-02-29"^^xsd:date', "D3"),
        ('"2024-02"^^xsd:gYearMonth', "D3"),
        ('"2023"^^xsd:gYear', "D1"),
        (at("02-29T23:59:59Z"), "T3"),
        (at("02-29T23:59:59.999Z"), "T3"),
    ],
)
def test_ends_that_look_inclusive_are_named_and_can_be_set(end, start, tmp_path):
    [finding] = judged(tmp_path, pair(end, start)).findings
    assert (finding.rule.id, "add --inclusive-ends" in finding.message) == (GAP, True)
    assert outcome(judged(tmp_path, pair(end, start), inclusive_ends=True)) == VALID


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (pair("D3", "D3"), OVERLAP),
        (pair('"2024-02-28"^^xsd:date', "D3"), GAP),
        (':a :of :x ; :from D3 ; :until "2024-02-29"^^xsd:date .', INVERTED),
        (":a :of :x ; :from D1 ; :withdrawn T2 . :b :of :x ; :from D1 ; :entered T2 .", VALID),
    ],
)
def test_inclusive_ends(text, expected, tmp_path):
    assert outcome(judged(tmp_path, text, inclusive_ends=True)) == expected


@pytest.mark.parametrize("name", ["certificate.ttl", "certificate.html"])
def test_a_certificate_keeps_the_configured_setting(name, tmp_path):
    data = written(tmp_path, spelt(pair('"2024-02-29"^^xsd:date', "D3")))
    config, output = tmp_path / "settings.toml", tmp_path / name
    config.write_text("[tool.semantica-conformance]\ninclusive-ends = true\n")
    assert not certify(data, profiles=["history"])
    made = certify(data, output=output, profiles=["history"], config=config)
    assert made
    assert made.assessment.options.inclusive_ends
    assert verify(output, data)
    config.write_text('[tool.semantica-conformance]\ninclusive-ends = "false"\n')
    with pytest.raises(ConformanceError, match="true or false"):
        validate(data, config=config)


def test_the_commands_take_the_profile_and_the_setting(tmp_path):
    data = str(written(tmp_path, spelt(pair('"2024-02-29"^^xsd:date', "D3"))))
    for command in (["validate"], ["certify", "-o", str(tmp_path / "c.ttl")]):
        arguments = [*command, data, "--no-config", "--profile", "history"]
        assert CliRunner().invoke(main, arguments).exit_code == 1
        assert CliRunner().invoke(main, [*arguments, "--inclusive-ends"]).exit_code == 0


def test_a_finding_says_when_it_was_believed_and_draws_its_timeline(tmp_path):
    text = pair("D2", "D3") + ":a :entered T4 . :b :entered T5 ."
    report = findings_text.render(validate(written(tmp_path, spelt(text)), profiles=["history"]))
    assert (
        "from 2024-02-01 until 2024-03-01, as believed at 2024-05-01T00:00:00Z.\n"
        "    :a   <===)\n"
        "    :b                   [===========>\n"
        "    gap      ^^^^^^^^^^^^\n"
        "             2024-02-01  2024-03-01\n"
    ) in report


def test_versions_that_all_overlap_give_one_finding_each(tmp_path):
    assert len(judged(tmp_path, "[] :of :x ; :from D1 . " * 30).findings) == 29


@pytest.mark.parametrize(
    ("more", "expected"), [("", UNDECIDED), ("[] :of :x ; :from D1 .", OVERLAP)]
)
def test_too_many_zones_to_try_leave_only_overlaps_decided(more, expected, tmp_path):
    times = [at(f"03-01T{hour:02}:{hour:02}:00{'Z' * (hour % 2)}") for hour in range(24)]
    text = "".join(f"[] :of :x ; :from {a} ; :until {b} ." for a, b in pairwise(times))
    assert outcome(judged(tmp_path, text + more)) == expected


@pytest.mark.parametrize("name", ["with a gap", "a literal key", "dated graphs that overlap"])
def test_a_finding_is_reported_in_each_format_and_baselined(name, tmp_path):
    text, rule = CASES[name]
    data, options = written(tmp_path, spelt(text)), {"profiles": ["history"]}
    result = validate(data, **options)
    assert all(rule in render(result, form) for form in ("json", "turtle", "junit", "html"))
    validate(data, baseline=tmp_path / "known.json", update_baseline=True, **options)
    assert validate(data, baseline=tmp_path / "known.json", **options)


def test_a_sweep_that_runs_out_of_steps_says_so():
    chain = [Box(n, n + 1) for n in range(200)]
    sweep = Sweep(chain + [Box(0, 200, 2 * n, 2 * n + 1) for n in range(200)])
    assert sum(not clash.is_gap for clash in sweep.clashes()) == 200
    assert not sweep.saw_every_gap
