"""Each remedy, applied as it is worded, ends its finding and brings no other."""

import re
from pathlib import Path

import pytest

from semantica_conformance import render, validate
from semantica_conformance.checks import catalogue
from semantica_conformance.checks.remedies import MEANT
from semantica_conformance.engines.base import ChangedTimes
from semantica_conformance.engines.loading import load
from semantica_conformance.rdf.naming import Namer
from tests.history.support import spelt
from tests.inputs.support import prov_n
from tests.support import SHARED, needs_shared
from tests.validation.remedies import ELSEWHERE, HISTORY, REMEDIES
from tests.validation.support import at, errors, judged, written

SWAP = re.compile(r"(prov:\w+) in place of (prov:\w+)")


def found(result):
    return {finding.rule.id: finding for finding in reversed(result.everything_found)}


def advice(finding):
    return finding.remedy or finding.rule.remedy


def swapped(text, remedy):
    for new, old in SWAP.findall(remedy):
        text = re.sub(rf"{old}\b", new, text)
    return text


def test_every_rule_s_remedy_is_tried():
    assert {rule for rule, *_ in REMEDIES} | ELSEWHERE == {rule.id for rule in catalogue.rules()}


@pytest.mark.parametrize("case", REMEDIES, ids=lambda case: case[0])
def test_a_remedy_works(case, tmp_path):
    rule, broken, *ways = case
    options = {"profiles": ["history"]} if case in HISTORY else {}

    def judged_as(text):
        return judged(tmp_path, spelt(text) if re.search(r"\b[DT]\d\b", text) else text, **options)

    remedy = advice(found(judged_as(broken))[rule])
    for words, old, new in ways:
        assert words in remedy
        assert old in broken
        mended = judged_as(broken.replace(old, new, 1))
        assert (mended.verdict, list(found(mended))) == ("valid", []), words


@pytest.mark.parametrize(
    ("name", "broken", "rule", "words", "old", "new"),
    [
        ("a.provn", prov_n("entity(ex:c) hadMember(ex:c, -)"), "DM", "Give the arg", "-", "ex:e"),
        (
            "a.jsonld",
            '{"@context": {"prov": "http://www.w3.org/ns/prov#"}, "@type": "prov:Activity",'
            ' "used": {"@id": "urn:e"}}',
            "undefined-key",
            'write it in full, such as "prov:used"',
            '"used"',
            '"prov:used"',
        ),
    ],
)
def test_a_remedy_works_in_another_syntax(name, broken, rule, words, old, new, tmp_path):
    (path := tmp_path / name).write_text(broken)
    assert words in advice(found(validate(path).results[0])[rule])
    path.write_text(broken.replace(old, new))
    assert validate(path, fail_on="warning")


@pytest.mark.parametrize(
    "doubt",
    [
        ":e owl:sameas :f .",
        ":e prov:derivedByInsertionFrom :f .",
        "<> owl:imports <https://example.org/terms> .",
    ],
)
def test_a_doubt_goes_with_the_option_that_its_remedy_names(doubt, tmp_path):
    text = f":e a prov:Entity . {doubt}"
    [entry] = judged(tmp_path, text).not_checked
    [rule] = re.findall(r"--ignore ([\w-]+)", entry.rule.remedy)
    assert judged(tmp_path, text, ignore=[rule]).verdict == "valid"


def test_times_that_a_store_changed_are_settled_by_the_file_or_the_option(tmp_path):
    time = '"2024-05-01T00:00:00.5Z"^^xsd:dateTime'
    path = written(tmp_path, f":a prov:startedAtTime {time} ; prov:endedAtTime {time} .")
    store = load(path)
    store.changed_times = lambda: ChangedTimes("Store", "cuts times", cuts_clock_readings=True)
    [entry] = validate(store).results[0].not_checked
    assert "Check the file" in entry.rule.remedy
    assert validate(path)
    assert validate(store, ignore=re.findall(r"--ignore ([\w-]+)", entry.rule.remedy))


def test_an_import_is_settled_by_its_file(tmp_path):
    terms = written(tmp_path, "<https://example.org/terms> a owl:Ontology .", "terms.ttl")
    text = ":e a prov:Entity . <> owl:imports <https://example.org/terms> ."
    assert judged(tmp_path, text, ontologies=[terms]).verdict == "valid"


def test_each_misplaced_property_is_mended_by_the_one_that_is_named(tmp_path):
    name, text = Namer({}).term, ""
    for kind, mistakes in MEANT.items():
        for number, wrong in enumerate(map(name, mistakes)):
            node = f"{name(kind).removeprefix('prov')}{number}"
            value = at(1) if wrong.endswith("Time") else f"{node}-value"
            if wrong.startswith("prov:qualified"):
                value = f"[ a {wrong.replace('qualified', '')} ; prov:agent :ann ]"
            text += f"{node} a {name(kind)} ; {wrong} {value} .\n"
            if not node.startswith((":Entity", ":Activity")):
                text += f"{node}-owner prov:qualified{name(kind).removeprefix('prov:')} {node} .\n"
            text += f"{node} prov:entity :source .\n" * (wrong == "prov:activity")
    assert errors(judged(tmp_path, text))
    assert mended_by_its_report(written(tmp_path, text)).findings == ()


def mended_by_its_report(path):
    """Makes each replacement that the text report asks for, on the lines that it names."""
    lines, named = path.read_text("utf-8").split("\n"), []
    report = re.sub(r"\n {7}(?=\w)", " ", render(validate(path)))
    for line in report.splitlines():
        if line.startswith(f"{path}:"):
            named += re.findall(r"^:(\d+):\d+: ", line.removeprefix(str(path)))
        elif line.startswith("  ... and"):
            named += re.findall(r"(\d+):\d+(?:,|$)", line)
        elif line.startswith("  Fix:"):
            for number in map(int, named):
                lines[number - 1] = swapped(lines[number - 1], line)
            named = []
    path.write_text("\n".join(lines), "utf-8")
    return validate(path)


@needs_shared
def test_a_real_export_is_made_valid_in_one_round_from_its_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    copy = Path("export.ttl")
    copy.write_bytes((SHARED / "semantica" / "prov-manager.ttl").read_bytes())
    assert validate(copy).verdict == "invalid"
    assert mended_by_its_report(copy).verdict == "valid"


@pytest.mark.parametrize(
    ("text", "cause", "effect"),
    [
        (":e prov:qualifiedAttribution [ a prov:Association ; prov:agent :g ] .", "c53", "DM"),
        (":e prov:qualifiedAttribution [ prov:agnet :g ] .", "undefined-term", "DM"),
        (":b prov:qualifiedStart :r . :a prov:qualifiedUsage :r .", "c53", "c23"),
        (f":a prov:startedAtTime {at(1)}, 'noon' .", "ill-typed-time", "c22"),
        (":g a prov:Generation ; prov:entity :e .", "influence-disjoint", "DM"),
    ],
)
def test_the_cause_comes_first(text, cause, effect, tmp_path):
    first, *others = judged(tmp_path, text).findings
    assert (first.rule.id, first.cause) == (cause, None)
    assert {(each.rule.id, each.cause) for each in others} == {(effect, cause)}
    assert others[0].remedy.startswith(f"Mend {cause} at this node first")


def test_faults_at_different_nodes_are_not_linked(tmp_path):
    text = ":e prov:qualifiedAttribution [] . :f prov:agnet :g ."
    assert [(f.rule.id, f.cause) for f in judged(tmp_path, text).findings] == [
        ("DM", None),
        ("undefined-term", None),
    ]


def test_a_plain_statement_is_named_only_from_the_qualified_node_s_own_graph(tmp_path):
    plain, qualified = ":e prov:wasAttributedTo :ann .", ":e prov:qualifiedAttribution [] ."
    [beside] = judged(tmp_path, plain + qualified).findings
    assert beside.notes[0].startswith(":e prov:wasAttributedTo :ann is a statement of its own")
    for text in (f":g {{ {plain} }} :h {{ {qualified} }}", f":g {{ {plain} }} {qualified}"):
        [apart] = judged(tmp_path, text, bundles=True).findings
        assert apart.notes == ()


@pytest.mark.parametrize("value", ['"2024-05-01 12:00"', '"2024-02-30T00:00:00Z"', "2024"])
def test_a_datatype_is_not_advised_where_it_would_not_help(value, tmp_path):
    [finding] = judged(tmp_path, f":e prov:generatedAtTime {value} .").findings
    assert finding.remedy is None
