"""What is searched as arrays, fetched in pages or only counted is what rows would give."""

import random
from collections import Counter

import pytest
from pyoxigraph import RdfFormat, parse

from semantica_conformance import render
from semantica_conformance.checks import listing, screening
from semantica_conformance.engines.sql.engine import SqlEngine
from semantica_conformance.results.findings import count_of
from semantica_conformance.validation import validate
from tests.sql.support import EVERYTHING, assert_same_report, saved
from tests.support import ROOT
from tests.validation.support import PROLOGUE, written

TIMES = {
    "zoned": ["2020-01-0{}T00:00:00Z", "2020-01-0{}T01:00:00+01:00", "2020-01-0{}T24:00:00Z"],
    "zoneless": ["2020-01-0{}T00:00:00", "2020-01-0{}", "2020-01-01T0{}:00:00"],
    "fine": ["2020-01-01T00:00:00.00000000000{}Z", "2020-01-01T00:00:00.{}Z"],
    "odd": ["2020-01-01T00:00:00.0000000000000000000{}Z", "{}0000000000-01-01T00:00:00Z", "202{}"],
}
LINKS = [
    *[":e{} prov:wasDerivedFrom :e{} ."] * 4,
    ":e{} prov:wasGeneratedBy :a{} .",
    ":a{} prov:used :e{} .",
    ":a{} prov:wasStartedBy :e{} .",
    ":a{} prov:wasInformedBy :a{} .",
    ":e{} prov:specializationOf :e{} .",
    ":e{} prov:wasAttributedTo :a{} .",
]
DATED = [
    *[":e{0} prov:generatedAtTime {1} ."] * 2,
    ":e{0} prov:invalidatedAtTime {1} .",
    ":a{0} prov:startedAtTime {1} .",
    ":a{0} prov:endedAtTime {1} .",
    ":a{0} prov:qualifiedUsage :u{0} . :u{0} prov:entity :e{0} ; prov:atTime {1} .",
]


def events(seed, kinds):
    """Links that mostly lead back in time, and dates that mostly rise."""
    chance = random.Random(seed)
    for _ in range(14):
        later = chance.randrange(1, 9)
        earlier = chance.randrange(1, 9) if chance.random() < 0.1 else later - 1
        yield chance.choice(LINKS).format(f"{seed}-{later}", f"{seed}-{earlier}")
    for node in chance.sample(range(1, 9), 6) * 2:
        day = chance.randrange(1, 9) if chance.random() < 0.2 else node
        time = chance.choice(TIMES[chance.choice(kinds)]).format(day)
        yield chance.choice(DATED).format(f"{seed}-{node}", f'"{time}"^^xsd:dateTime')


@pytest.fixture
def small_pages(monkeypatch):
    monkeypatch.setattr(screening, "NODES_A_PAGE", 150)
    monkeypatch.setattr(screening, "_ROUNDS", 1)


@pytest.mark.parametrize("in_graphs", [False, True][: 1 + EVERYTHING])
@pytest.mark.parametrize("kinds", [[*TIMES], *([kind] for kind in TIMES if EVERYTHING)], ids=str)
def test_the_screen_hides_no_fault(kinds, in_graphs, small_pages, tmp_path):
    parts = ["\n".join(events(seed, kinds)) for seed in range(100 if EVERYTHING else 30)]
    if in_graphs:  # which all speak of the same nodes
        parts = [f":g{n} {{ {part.replace(f'{n}-', '')} }}" for n, part in enumerate(parts)]
    path = written(tmp_path, "\n".join(parts))
    report = assert_same_report(path, bundles=True, profiles=["prov"])
    assert '"timestamp-order"' in report
    assert '"c42"' in report


def test_only_the_terms_of_witnesses_are_fetched(tmp_path, monkeypatch):
    fetched, terms = set(), SqlEngine.terms

    def noting(self, numbers):
        fetched.update((found := terms(self, numbers)).values())
        return found

    monkeypatch.setattr(SqlEngine, "terms", noting)
    chain = "".join(
        f':e{n + 1} prov:wasDerivedFrom :e{n} ; prov:generatedAtTime "{1000 + n}-01-01T00:00:00Z"'
        "^^xsd:dateTime ."
        for n in range(1000)
    )
    path = written(tmp_path, f"{chain} :x prov:wasDerivedFrom :y, :e9 . :y prov:wasDerivedFrom :x.")
    assert [each.rule.id for each in validate(path, engine="duckdb").findings] == ["c42"]
    assert len(fetched) < 20


def test_a_large_source_has_its_findings_counted(tmp_path, monkeypatch):
    early, late = (f'"202{n}-01-01T00:00:00Z"^^xsd:dateTime' for n in (0, 1))
    text = "".join(
        f":e{n} a prov:Entity, prov:Activity ; prov:wasDerivedFrom :e{n} ; prov:used :x, :y ."
        f":f{n} prov:generatedAtTime {early}, {late} ; prov:qualifiedGeneration :g{n} ."
        f":g{n} prov:atTime {early}, {late} ."
        for n in range(12)
    )
    path = saved(parse(PROLOGUE + text, RdfFormat.TRIG), tmp_path)
    options = {"shapes": [ROOT / "benchmarks/speed/eight-shapes.ttl"], "profiles": ["prov"]}
    expected = Counter(each.rule.id for each in validate(path, **options).findings)
    monkeypatch.setattr(listing, "LARGE", 50)
    monkeypatch.setattr(listing, "MOST_LISTED", 3)
    monkeypatch.setattr(screening, "NODES_A_PAGE", 8)

    assert_same_report(path, **options)
    result = validate(path, **options)
    for rule, count in expected.items():
        listed = [each for each in result.findings if each.rule.id == rule]
        assert (count_of(listed), len(listed) < count) == (count, True), rule
    errors = count_of(each for each in result.findings if each.severity == "error")
    assert f"{errors} errors" in render(result, "text")
    for asked in (
        {"all_findings": True},
        {"baseline": tmp_path / "b.json", "update_baseline": True},
    ):
        [whole] = validate(path, **options, **asked).results
        assert len(whole.everything_found) == expected.total()
