"""The HTML reports, in a real browser."""

from dataclasses import replace
from itertools import combinations

import pytest

from semantica_conformance.reports import render
from semantica_conformance.results.findings import NotChecked, ValidationResult, Verdict
from semantica_conformance.results.scorecards import Outcome, Scorecard
from semantica_conformance.tracks.gauntlet.counterexamples import Change
from semantica_conformance.tracks.gauntlet.histories import Moment
from semantica_conformance.validation import validate
from tests.history.cases import pair
from tests.history.support import judged
from tests.reports.browser import overlap
from tests.reports.support import (
    AWKWARD_AS_SHOWN,
    ERROR,
    WARNING,
    awkward_scorecard,
    awkward_validation,
    finding,
    gate,
    lost_remainder,
    scorecard,
    source,
    turtle,
    validation,
)

pytestmark = pytest.mark.xdist_group("browser")

FAULTS = """
:decision prov:wasDerivedFrom :score . :score prov:wasGeneratedBy :scoring .
:scoring prov:wasStartedBy :decision .
:job prov:qualifiedAssociation [ prov:agent :ann, :bob ] .
:both a prov:Activity . :job prov:used :both .
:self prov:specializationOf :self .
:review time:hasBeginning [ time:inXSDDateTimeStamp "2024-05-02T00:00:00Z"^^xsd:dateTimeStamp ] ;
    time:hasEnd [ time:inXSDDateTimeStamp "2024-05-01T00:00:00Z"^^xsd:dateTimeStamp ] .
"""
# The lowest contrast between any text on show and what lies behind it, by WCAG's formula.
LEAST_CONTRAST = """
const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((v) => v / 255)
  .map((v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4))
  .reduce((sum, v, n) => sum + v * [0.2126, 0.7152, 0.0722][n], 0);
const behind = (e) => {
  const colour = getComputedStyle(e).backgroundColor;
  return colour === "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : colour;
};
return Math.min(...[...document.querySelectorAll("body *:not(svg *)")]
  .filter((e) => e.checkVisibility() && [...e.childNodes].some((n) => n.data?.trim()))
  .map((e) => [getComputedStyle(e).color, behind(e)].map((c) => luminance(c) + 0.05))
  .map((pair) => Math.max(...pair) / Math.min(...pair)));
"""


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    return validate(turtle(tmp_path_factory.mktemp("data") / "faults.ttl", FAULTS))


def open_every_group(browser):
    browser.run("document.querySelectorAll('.group').forEach((group) => (group.open = true))")
    browser.driver.execute_async_script("setTimeout(arguments[0], 50)")


@pytest.mark.parametrize(
    ("result", "heading", "words"),
    [
        (validation(verdict=Verdict.VALID), "Valid", "0 errors"),
        (validation(finding(1)), "Invalid", "1 error"),
        (validation(verdict=Verdict.INCONCLUSIVE, reason="it is empty"), "Inconclusive", "empty"),
        (validation(verdict=Verdict.ERROR, reason="no such file"), "Unreadable", "no such file"),
        (scorecard(), "Failed", "2 failed"),
        (Scorecard("store", (gate("g", Outcome.PASSED),)), "Passed", "1 passed"),
        (Scorecard("store", ()), "Can\u2019t tell", "No gate was judged"),
    ],
)
def test_the_verdict_comes_first(browser, result, heading, words):
    browser.show(render(result, "html"))
    [first] = browser.texts("main > :first-child")
    assert first.startswith(heading)
    assert words in first


def test_a_witness_is_drawn_in_the_usual_shapes_and_colours(browser, faults):
    browser.show(render(faults, "html"))
    open_every_group(browser)
    drawn = browser.run(
        "return Object.fromEntries([...document.querySelectorAll('.node')].map((node) => ["
        "node.firstChild.textContent, [...node.querySelectorAll('.shape')]"
        ".map((shape) => `${shape.tagName} ${getComputedStyle(shape).fill}`)]))"
    )
    entity, activity = "ellipse rgb(255, 252, 135)", "rect rgb(159, 177, 252)"
    assert drawn[":score"] == [entity]
    assert drawn[":scoring"] == [activity]
    assert drawn[":ann"] == ["polygon rgb(254, 211, 127)"]
    assert drawn[":both"] == [activity, entity]
    assert ":decision" in browser.texts(".node.focus text")
    assert '"2024-05-02T00:00:00Z"' in browser.texts(".note text")
    boxes = browser.boxes(".node, .label, .note")
    assert not any(overlap(*pair) for pair in combinations(boxes, 2))


def test_a_long_witness_says_how_much_is_left_out(browser):
    witness = tuple(triple for number in range(50) for triple in finding(number).witness)
    browser.show(render(validation(replace(finding(0), witness=witness)), "html"))
    assert "92 statements are not drawn" in browser.texts("figcaption")[0]


def test_findings_are_filtered_by_words_standing_and_source(browser):
    sources = (
        source(finding(1), finding(2), finding(3, WARNING), baselined=(finding(4),)),
        source(finding(5), name="other.ttl", not_checked=(NotChecked(ERROR, "cut short"),)),
    )
    browser.show(render(ValidationResult(sources), "html"))

    def shown():
        return [message[5] for message in browser.texts(".message")]

    assert shown() == ["1", "2", "5", "3", "4"]
    assert "cut short" in browser.texts("#unchecked")[0]
    browser.find("input[value=error]").click()
    assert shown() == ["3", "4"]
    browser.find("input[value=error]").click()
    browser.find("#source").send_keys("other")
    assert (shown(), browser.texts("#shown")) == (["5"], ["Showing 1 of 5: source other.ttl"])
    browser.find("#source").send_keys("\ue011")  # Home
    browser.find("#search").send_keys("C42 other2")
    assert shown() == ["2"]


def test_a_hundred_thousand_findings_stay_usable(browser):
    browser.show(render(validation(*map(finding, range(100_000))), "html"))
    assert browser.run("return document.querySelectorAll('*').length") < 500
    browser.find(".more").click()
    assert len(browser.texts(".message")) == 110
    browser.find("#search").send_keys("other99999")
    assert browser.texts(".message") == [":node99999 is at fault."]
    assert browser.texts(".count") == ["1 of 100,000"]


def test_without_scripts_the_findings_can_still_be_read(browser):
    browser.show(render(validation(finding(1)), "html"), scripts=False)
    text = browser.find("main").text
    assert text.startswith("Invalid")
    assert ":node1 prov:wasDerivedFrom :other1 ." in text


def test_gates_stand_beside_their_thresholds_and_can_be_filtered(browser):
    browser.show(render(scorecard(), "html"))
    assert browser.texts(".row")[0] == "passed precision 0.900 ≥ 0.80 n = 50 95%: 0.790 to 0.960"
    browser.find("input[value=failed]").click()
    assert browser.texts(".row th") == ["precision", "stale-rate", "mrr", "restart"]
    browser.find("#search").send_keys("gauntlet")
    assert (browser.texts(".row th"), browser.texts("h3")) == (["restart"], ["gauntlet"])


def test_a_gap_is_marked_between_its_revisions(browser):
    browser.show(render(scorecard(), "html"))
    earlier, later = browser.boxes(".timeline .value")
    [fault] = browser.boxes(".timeline .fault")
    assert fault["width"] > 50
    edges = fault["left"], fault["right"]
    assert edges == pytest.approx((earlier["right"], later["left"]), abs=2)
    assert browser.texts(".timeline figcaption")[0].startswith("Gap of 1 millisecond")


@pytest.mark.parametrize(
    ("valid", "known", "value"),
    [(25, None, 0), (15, None, 1), (15, 1.5, 0), (15, 2.5, 1)],
)
def test_a_probe_lies_on_the_write_that_should_answer_it(browser, valid, known, value):
    failure = gate("g", Outcome.FAILED, 1, "= 0", lost_remainder(valid=Moment(valid), known=known))
    browser.show(render(Scorecard("store", (failure,)), "html"))
    [probe] = browser.boxes("circle.probe")
    beneath = [n for n, box in enumerate(browser.boxes(".plane .value")) if overlap(box, probe)]
    assert beneath[-1] == value


def test_deletes_restarts_and_whole_timelines_are_drawn(browser):
    changes = (*lost_remainder().changes, Change("restart"), Change("delete"))
    exhibit = lost_remainder(changes=changes, method="as_of", valid=None, known=4.5)
    browser.show(render(Scorecard("s", (gate("g", Outcome.FAILED, 1, "= 0", exhibit),)), "html"))
    assert [len(browser.boxes(s)) for s in (".restart", ".deleted", ".probe.whole")] == [1, 1, 1]


@pytest.mark.parametrize("result", [awkward_validation(), awkward_scorecard()])
def test_text_from_the_data_stays_text(browser, result):
    browser.show(render(result, "html"))
    assert browser.boxes("img, #intruder, a[href^=javascript]") == []
    assert AWKWARD_AS_SHOWN in browser.texts(".message, .detail")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_pages_are_legible_on_a_narrow_screen_and_load_nothing(browser, faults, scheme):
    for result in (faults, awkward_validation(), scorecard(), awkward_scorecard()):
        browser.show(render(result, "html"), width=340, scheme=scheme)
        assert browser.run("return document.documentElement.scrollWidth") <= 340
        assert browser.run(LEAST_CONTRAST) >= 4.5
        assert browser.run("return performance.getEntriesByType('resource')") == []
        assert browser.boxes("svg:not([aria-hidden], [aria-label])") == []


def test_a_gap_in_a_history_is_drawn_between_its_versions(browser, tmp_path):
    result = ValidationResult((judged(tmp_path, pair("D2", "D3")),))
    browser.show(render(result, "html"))
    [first, second], [gap] = map(browser.boxes, (".timeline .version", ".timeline .fault"))
    assert (gap["left"], gap["right"]) == pytest.approx((first["right"], second["left"]), abs=2)
    assert browser.texts(".timeline li") == ["t1 2024-02-01", "t2 2024-03-01"]
    assert browser.complaints() == []
