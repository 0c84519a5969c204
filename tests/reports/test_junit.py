from dataclasses import replace
from xml.etree import ElementTree

import pytest

from semantica_conformance.reports import render
from semantica_conformance.results.findings import (
    NotChecked,
    Policy,
    Severity,
    ValidationResult,
    Verdict,
)
from semantica_conformance.results.scorecards import Outcome, Scorecard
from tests.reports.support import (
    AWKWARD_AS_SHOWN,
    ERROR,
    WARNING,
    awkward_scorecard,
    awkward_validation,
    finding,
    gate,
    scorecard,
    validation,
)


def parsed(result):
    return ElementTree.fromstring(render(result, "junit").encode())


def statuses(result):
    """Each case's name and status, having checked the counts and that red means a failing exit."""
    root = parsed(result)
    for holder in (root, *root):
        for count, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            assert int(holder.get(count)) == len(holder.findall(f".//{tag}"))
    assert (root.get("failures") == root.get("errors") == "0") == (result.exit_status == 0)
    return {
        case.get("name").split()[0]: next((e.tag for e in case if e.tag != "system-out"), "passed")
        for case in root.iter("testcase")
    }


def undecided(rule, verdict, *findings):
    entries = (NotChecked(rule, "cut short"),)
    return validation(*findings, verdict=verdict, reason="cut short", not_checked=entries)


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (validation(verdict=Verdict.VALID), {"c42": "passed", "odd": "passed"}),
        (validation(finding(1), finding(2, WARNING)), {"c42": "failure", "odd": "passed"}),
        (
            replace(validation(finding(2, WARNING)), policy=Policy(fail_on=Severity.WARNING)),
            {"c42": "passed", "odd": "failure"},
        ),
        (validation(finding(1), baselined=(finding(2),)), {"c42": "failure", "odd": "passed"}),
        (validation(verdict=Verdict.INCONCLUSIVE, reason="no PROV term"), {"source": "error"}),
        (validation(verdict=Verdict.ERROR, reason="absent", rules=()), {"source": "error"}),
        (undecided(ERROR, Verdict.INCONCLUSIVE), {"c42": "error"}),
        (undecided(WARNING, Verdict.VALID), {"c42": "passed", "odd": "skipped"}),
    ],
)
def test_a_rule_passes_only_if_it_was_checked_and_does_not_fail(result, expected):
    assert statuses(result) == expected


def test_a_failure_holds_a_bounded_number_of_witnesses_and_the_remedy():
    failure = parsed(validation(*map(finding, range(10_000)))).find(".//failure")
    assert failure.get("message") == "10,000 errors: :node0 is at fault."
    assert ":node0 prov:wasDerivedFrom :other0 ." in failure.text
    assert "9,980 more" in failure.text
    assert "Fix: Break it." in failure.text


def test_each_source_is_a_suite():
    [one] = validation(finding(1)).results
    root = parsed(ValidationResult((one, replace(one, source="b.ttl"))))
    assert [suite.get("name") for suite in root] == ["data.ttl", "b.ttl"]


def test_each_gate_is_a_case_and_cant_tell_is_an_error():
    assert statuses(scorecard()) == {
        "precision": "passed",
        "gap-count": "failure",
        "stale-rate": "error",
        "mrr": "skipped",
        "remainder": "failure",
        "restart": "skipped",
    }
    failure = parsed(scorecard()).find(".//failure")
    assert failure.get("message") == "failed: 1, must be = 0 (n = 2)"
    assert "gap in valid time" in failure.text


@pytest.mark.parametrize("gates", [(), (gate("mrr", Outcome.UNTESTED),)])
def test_a_run_that_judged_nothing_is_not_green(gates):
    assert statuses(Scorecard("store", gates))["verdict"] == "error"


@pytest.mark.parametrize("result", [awkward_validation(), awkward_scorecard()])
def test_text_from_the_data_stays_text(result):
    root = parsed(result)
    assert root.find(".//img") is None
    assert root[0].get("name").startswith(AWKWARD_AS_SHOWN)
    assert AWKWARD_AS_SHOWN in root.find(".//failure").text


def test_no_two_cases_have_one_name():
    twins = gate("gaps", Outcome.PASSED), gate("gaps", Outcome.FAILED)
    names = [case.get("name") for case in parsed(Scorecard("store", twins)).iter("testcase")]
    assert names == ["gaps [stress]", "gaps [stress] #2"]
