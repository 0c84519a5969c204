"""Finding one's way in the HTML reports, and printing them, in a real browser."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest
from pyoxigraph import NamedNode, Triple

from semantica_conformance import render, validate
from semantica_conformance.rdf.vocabulary import PROV
from semantica_conformance.results.findings import NotChecked, Policy, ValidationResult, Verdict
from semantica_conformance.results.scorecards import Outcome, Scorecard
from tests.reports.browser import overlap
from tests.reports.support import (
    AWKWARD_AS_SHOWN,
    ERROR,
    EX,
    SOUND,
    WARNING,
    awkward_scorecard,
    awkward_validation,
    finding,
    gap,
    gate,
    source,
    turtle,
    validation,
)

pytestmark = pytest.mark.xdist_group("browser")


def cycle(length):
    nodes = [NamedNode(f"{EX}node{n}") for n in range(length)]
    links = (
        Triple(a, PROV.wasDerivedFrom, b)
        for a, b in zip(nodes, [*nodes[1:], nodes[0]], strict=True)
    )
    return replace(finding(0), witness=tuple(links))


def found(browser, typed):
    browser.run(
        "search.value = arguments[0]; search.dispatchEvent(new Event('input', {bubbles: true}))",
        typed,
    )
    return [re.search(r"node(\d+)", message)[1] for message in browser.texts(".message")]


def test_a_name_or_an_iri_chooses_exactly_one_node(browser):
    told = replace(finding(7), message=":node7 clashes with :node2.")
    near = replace(finding(8), message=":node8 clashes with :node22, ex:node2 and :node2.1.")
    sources = (
        source(finding(2), finding(20), finding(21), told, near),
        source(replace(finding(2), message="node2 again"), name="bare.nt", prefixes={}),
    )
    browser.show(render(ValidationResult(sources), "html"))
    for typed in (":node2", f"{EX}node2", f"<{EX}node2>", "node2"):
        assert found(browser, typed) == ["2", "7", "2"]
        assert browser.texts("#shown") == [f"Showing 3 of 6: node {typed}"]
    assert found(browser, ":other20") == ["20"]
    assert found(browser, ":other") == found(browser, f"{EX}node") == []
    assert found(browser, '"node2"') == ["2", "20", "21", "7", "8", "2"]
    assert found(browser, "CLASHES :node2") == ["7"]
    assert browser.run("return [...suggestions.options].map((o) => o.value)") == [
        "CLASHES :node20",
        "CLASHES :node21",
    ]


def test_one_prefix_may_mean_two_namespaces(browser):
    elsewhere = NamedNode("urn:other:node1")
    other = replace(finding(1), focus=elsewhere, witness=())
    sources = source(finding(1)), source(other, name="b.ttl", prefixes={"": "urn:other:"})
    browser.show(render(ValidationResult(sources), "html"))
    assert len(found(browser, ":node1")) == 2
    found(browser, elsewhere.value)
    assert browser.texts(".place") == ["b.ttl"]


def test_a_rule_is_chosen_by_its_whole_id(browser):
    shorter = replace(ERROR, id="c4")
    browser.show(render(validation(finding(1), finding(2, shorter), finding(3, WARNING)), "html"))
    assert found(browser, "C4") == ["2"]
    found(browser, "")
    browser.find("#rule").send_keys("odd")
    assert (found(browser, ""), browser.texts("#shown")) == (["3"], ["Showing 1 of 3: rule odd"])


def test_a_long_witness_is_searched_whole_and_expands(browser):
    browser.show(render(validation(cycle(100)), "html"))
    assert len(browser.texts(".statements pre > span")) == 5 + 1 + 3
    assert found(browser, ":node50") == ["0"]
    assert browser.texts(".sought") == [
        ":node49 prov:wasDerivedFrom :node50 .",
        ":node50 prov:wasDerivedFrom :node51 .",
    ]
    assert browser.texts(".unfold") == ["Show 44 more statements", "Show 46 more statements"]
    browser.find(".unfold").click()
    lines = browser.texts(".statements pre > span")
    assert [line.split()[0] for line in lines] == [f":node{n}" for n in range(100)]


@pytest.mark.parametrize("length", [3, 12, 5000])
def test_a_cycle_is_drawn_as_a_closed_ring(browser, length):
    browser.show(render(validation(cycle(length)), "html"))
    nodes = browser.boxes(".node")
    assert len(browser.boxes(".link")) == len(nodes)
    assert len(browser.boxes(".abridged")) == (length > 12)
    assert ("4,992 more statements" in browser.texts(".label")) == (length > 12)
    assert len({round(box["top"]) for box in nodes}) <= len(nodes) // 2 + 2
    assert not any(overlap(*pair) for pair in combinations(browser.boxes(".node, .label"), 2))


def test_findings_and_their_statements_say_where_they_are(browser, project):
    turtle(project / "a.ttl", ":a prov:wasDerivedFrom :b .\n")
    turtle(project / "b.ttl", "\n  :b prov:wasDerivedFrom :a .\n")
    result = validate("a.ttl", "b.ttl", merge=True)
    browser.show(render(result, "html"))
    first, second = result.findings[0].locations
    assert browser.texts(".place") == [f"a.ttl:6:{first.column}"]
    places = browser.run(
        "return [...document.querySelectorAll('[data-at]')].map((e) => e.dataset.at)"
    )
    assert places == [f"6:{first.column}", f"b.ttl:7:{second.column}"]
    assert f":b prov:wasDerivedFrom :a . # {second}" in browser.printed()
    browser.find("#search").send_keys("b.ttl:7")
    assert browser.texts("#shown") == ["Showing 1 of 1: text “b.ttl:7”"]


def test_a_findings_own_remedy_takes_the_place_of_the_rules(browser):
    own = replace(finding(1), remedy="Turn it round.")
    browser.show(render(validation(own, finding(2, WARNING)), "html"))
    assert browser.texts(".fix") == ["Fix: Turn it round.", "Fix: Mend it."]


def test_a_cause_comes_before_its_effect(browser):
    cause = finding(2, replace(ERROR, id="misplaced"))
    browser.show(render(validation(cause, replace(finding(1), cause="misplaced")), "html"))
    assert browser.texts("h3 code") == ["misplaced", "c42"]


def test_findings_that_are_not_listed_are_still_counted(browser):
    browser.show(render(validation(finding(1), replace(finding(2), unlisted=5000)), "html"))
    assert browser.texts(".count") == ["5,002"]
    assert browser.texts(".unlisted")[0].startswith("5,000 of these are counted")
    found(browser, ":node1")
    assert browser.texts(".count, #shown") == ["Showing 1 of 5,002: node :node1", "1 of 5,002"]


def test_a_sample_says_how_many_more_there_are(browser, tmp_path):
    uses = (f":e{n} a prov:Entity ; prov:wasGenratedBy :job .\n" for n in range(30))
    browser.show(render(validate(turtle(tmp_path / "a.ttl", *uses)), "html"))
    assert browser.texts(".statements pre > span")[2:] == [
        "# ... and 28 more statements like these"
    ]


def test_only_clean_sources_are_folded_and_the_others_link_to_their_findings(browser):
    sources = [source(name=f"ok{n}.ttl", verdict=Verdict.VALID) for n in range(9)]
    sources.append(source(name="excused.ttl", verdict=Verdict.VALID, ignored=(finding(99),)))
    sources += (source(finding(n), name=f"bad{n}.ttl") for n in range(10))
    doubt = {"verdict": Verdict.INCONCLUSIVE, "not_checked": (NotChecked(ERROR, "cut short"),)}
    sources.append(source(name="unsure.ttl", **doubt))
    browser.show(render(ValidationResult(tuple(sources), Policy(ignore=("c42",))), "html"))
    names = [*(f"bad{n}.ttl" for n in range(10)), "unsure.ttl", "excused.ttl"]
    assert browser.texts(".sources code") == browser.texts(".sources a") == names
    assert browser.texts(".rest summary") == ["9 valid sources with no finding"]
    boxes = browser.boxes(".sources .badge, .sources a")
    assert not any(overlap(*pair) for pair in combinations(boxes[: 2 * len(names)], 2))
    found(browser, ":node3")
    browser.find("a[data-source='9']").click()
    assert browser.texts(".message") == [":node99 is at fault."]
    assert browser.texts("#shown") == ["Showing 1 of 11: source excused.ttl"]


def test_an_ignored_warning_is_not_plainly_valid(browser, tmp_path):
    path = turtle(tmp_path / "a.ttl", SOUND, ":fine prov:wasGenratedBy :job .")
    browser.show(render(validate(path, ignore=["undefined-term"]), "html"))
    assert browser.texts(".verdict.warn h1") == ["Valid, with exceptions"]


def test_a_row_from_a_shape_names_its_node(browser, tmp_path):
    shapes = turtle(
        tmp_path / "shapes.ttl",
        ":S sh:targetClass prov:Entity ; sh:property "
        '[ sh:path :name ; sh:minCount 1 ; sh:message "No name." ], '
        "[ sh:path :size ; sh:minCount 1 ] .",
    )
    browser.show(render(validate(turtle(tmp_path / "a.ttl", SOUND), shapes=[shapes]), "html"))
    rows = browser.texts(".finding summary")
    assert rows[0].startswith(":fine No name.")
    assert [row.count(":fine") for row in rows] == [1, 1]


def test_a_report_prints_whole_with_its_date_and_filter(browser):
    rules = [replace(ERROR, id=f"rule{n}") for n in range(6)]
    findings = [cycle(40), *(finding(100 + n) for n in range(30)), finding(999, WARNING)]
    findings += (finding(200 + n, rule) for n, rule in enumerate(rules))
    clean = [source(name=f"ok{n}.ttl", verdict=Verdict.VALID) for n in range(9)]
    browser.show(render(ValidationResult((source(*findings), *clean)), "html"))
    browser.find("input[value=warning]").click()
    before = browser.texts(".message, .sources code")
    text = browser.printed()
    assert "Showing 37 of 38: not warning" in text
    assert text.count("is at fault.") == 37
    assert all(f":node{n} prov:wasDerivedFrom :node{n + 1} ." in text for n in range(39))
    assert "ok8.ttl" in text
    assert "node999" not in text
    written = datetime.fromisoformat(browser.find("time").get_attribute("datetime"))
    assert datetime.now(UTC) - written < timedelta(hours=1)
    assert f"{written:%Y-%m-%d %H:%M} UTC" in text
    assert browser.texts(".message, .sources code") == before


def test_a_scorecard_names_its_tracks_and_gates_on_paper_too(browser):
    gates = (
        gate("gap-count", Outcome.FAILED, 120, "= 0", gap(), description="Holes in time"),
        gate("control", Outcome.PASSED, witness=("a folded line",)),
    )
    browser.show(render(Scorecard("store", gates, titles={"2.2": "Revisions"}), "html"))
    browser.find("#search").send_keys("stress")
    text = browser.printed()
    for words in ("Track 2.2: Revisions", "Holes in time.", "1 witness, of 120 counted"):
        assert words in text
    assert "a folded line" in text
    assert "Showing 2 of 2: text “stress”" in text


@pytest.mark.parametrize("result", [awkward_validation(), awkward_scorecard()])
def test_in_a_notebook_the_report_works_and_keeps_to_its_frame(browser, result):
    browser.show(f"<!DOCTYPE html><meta charset=utf-8><h1>Notebook</h1>{result._repr_html_()}")
    assert browser.boxes("img, style, main") == []
    assert browser.texts("p") in (
        ["semantica-conformance: error"],
        ["semantica-conformance: failed"],
    )
    browser.driver.switch_to.frame(0)
    browser.run("document.querySelector(`a[href^='#']`).click()")
    assert AWKWARD_AS_SHOWN in browser.texts(".message, .detail")
    assert browser.run("return location.href") == "about:srcdoc"
    assert browser.boxes("#intruder") == []


def test_a_notebook_is_spared_a_page_of_very_many_findings():
    shown = validation(*[replace(finding(1), message="<b>")] * 10_001)._repr_html_()
    assert shown.startswith("<pre>data.ttl: invalid (10,001 errors)")
    assert "<b>" not in shown
