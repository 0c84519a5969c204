"""Evidence that is edited, cut short or incomplete never passes."""

import re

import pytest
from pyoxigraph import RdfFormat, parse

from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.errors import ConformanceError
from semantica_conformance.evidence.runs import count_statements, find_runs
from semantica_conformance.harness.judging import gate
from semantica_conformance.validation import validate
from tests.pipeline.support import failed_gates, small_evidence
from tests.support import ROOT

EXAMPLES = ROOT / "fixtures" / "evidence"
TRACKS = ("2.2", "3.2", "3.3")


def example(track):
    (path,) = EXAMPLES.glob(f"{track}.*")
    return path.read_text()


def written(track, folder):
    small_evidence(track).write(folder / "evidence.trig")
    return (folder / "evidence.trig").read_text()


def source_of(quads):
    source = EmbeddedSource()
    source.add(parse(quads, RdfFormat.TRIG) if isinstance(quads, str) else quads)
    return source


def passes(evidence):
    try:
        return bool(gate(evidence))
    except ConformanceError:
        return False


def edited(text, old, new):
    """Change the first occurrence, and correct the counts as a careful producer would."""
    assert old in text
    text = text.replace(old, new, 1)
    source = source_of(text)
    for run in find_runs(source):
        start = text.index(f'sc:kind "{run.kind}"')
        count = f"sc:statementCount {count_statements(source, run.graph)}"
        text = text[:start] + re.sub(r"sc:statementCount \d+", count, text[start:], count=1)
    return source_of(text)


@pytest.mark.parametrize("path", sorted(EXAMPLES.iterdir()), ids=lambda path: path.name)
def test_the_documented_examples_pass(path):
    assert gate(path)


@pytest.mark.parametrize("track", TRACKS)
def test_a_written_file_gives_the_same_scorecard(track, tmp_path):
    written(track, tmp_path)
    assert gate(tmp_path / "evidence.trig") == gate(tmp_path) == gate(small_evidence(track).source)


@pytest.mark.parametrize("track", TRACKS)
def test_the_harness_writes_valid_prov_and_owl_time(track, tmp_path):
    written(track, tmp_path)  # a store would rewrite the stamps' datatype, leaving it unchecked
    assert validate(tmp_path / "evidence.trig", fail_on="warning")


def test_a_run_records_who_was_tested_on_what():
    run = find_runs(small_evidence("2.2").source)[0]
    assert (run.subject, run.dataset, run.size, run.seed) == (
        "reference",
        "bitemporal-stress",
        60,
        0,
    )
    assert run.version and re.fullmatch("sha256:[0-9a-f]{64}", run.digest)


def test_editing_one_timestamp_flips_the_gate(tmp_path):
    text = written("2.2", tmp_path)
    text = re.sub(r'(time:hasEnd \[ time:inXSDDateTimeStamp ")20', r"\g<1>21", text, count=1)
    assert failed_gates(gate(source_of(text))) == {"overlap-count", "revision-monotonicity"}


@pytest.mark.parametrize("field", ["sc:checksum", ":field.quote"])
def test_editing_one_checksum_or_hashed_field_flips_the_gate(tmp_path, field):
    text = written("3.2", tmp_path).replace(f'{field} "', f'{field} "0', 1)
    assert failed_gates(gate(source_of(text))) == {"checksum-integrity"}


def test_editing_the_export_flips_the_gate():
    text = example("3.2").replace(":table a prov:Entity", ":table a prov:Activity")
    (violation,) = gate(source_of(text)).find("prov-violations").exhibits
    assert violation.rule == "c55"


@pytest.mark.parametrize("track", TRACKS)
def test_no_statement_can_be_removed(track):
    quads = list(parse(example(track), RdfFormat.TRIG))
    assert passes(source_of(quads))
    for index, quad in enumerate(quads):
        assert not passes(source_of(quads[:index] + quads[index + 1 :])), quad


def test_no_graph_can_be_removed():
    quads = list(small_evidence("3.1", sample=2).source.quads())
    for graph in {quad.graph_name for quad in quads}:
        assert not passes(source_of(quad for quad in quads if quad.graph_name != graph)), graph


@pytest.mark.parametrize("status", ["untested", "inapplicable"])
def test_a_failing_run_cannot_be_marked_as_not_made(status):
    failing = example("3.3").replace('sc:stage "ingest"', 'sc:stage "other"')
    scorecard = gate(
        source_of(failing.replace('"completed"', f'"{status}"')), EXAMPLES / "2.2.trig"
    )
    assert scorecard.exit_status == 3
    assert scorecard.find("orphan-rate").witness == (f"the run is {status} but holds a record",)


def test_a_copy_of_one_run_cannot_stand_in_for_another(tmp_path):
    kept, lost, _ = (run.graph.value for run in small_evidence("3.3").runs)
    head, *blocks = re.split(r"(?m)^(?=<urn:uuid:[^>]*> \{$)", written("3.3", tmp_path))
    copies = [block.replace(kept, lost) for block in blocks if kept in block]
    text = "".join([head, *(block for block in blocks if lost not in block), *copies])
    details = [each.detail for each in gate(source_of(text)).gates]
    assert "two runs of one batch have position 1" in details


def test_a_file_cut_short_never_passes(tmp_path):
    text = written("3.3", tmp_path)
    graph_ends = [match.end() for match in re.finditer(r"^}\n", text, re.MULTILINE)]
    for length in [*graph_ends[:-1], *range(0, len(text) - 2, len(text) // 7)]:
        (tmp_path / "cut.trig").write_text(text[:length])
        assert not passes(tmp_path / "cut.trig"), length


def test_a_track_without_its_hard_gate_is_undecided():
    quads = parse(example("3.2"), RdfFormat.TRIG)
    scorecard = gate(source_of(q for q in quads if not q.graph_name.value.endswith("/export")))
    assert scorecard.exit_status == 3
    assert scorecard.find("prov-violations").detail == "the evidence holds no 'export' run"


@pytest.mark.parametrize(
    ("track", "old", "new", "complaint"),
    [
        ("2.2", " ; prov:wasRevisionOf :price1", "", "sc:firstRevision or have one"),
        ("2.2", "sc:firstRevision :price1", "sc:firstRevision :price1, :price2", "firstRevision"),
        ("2.2", "wasRevisionOf :price1", "wasRevisionOf :other", "of the same entity"),
        ("2.2", ":price2 prov:specializationOf :price ;", ":price2", "of the same entity"),
        ("2.2", "2024-06-20T09:00:00Z", "2024-06-20T09:00:00", "with a time zone"),
        ("2.2", "2024-06-20T09:00:00Z", "2024-02-30T09:00:00Z", "with a time zone"),
        ("2.2", "sc:transactionTime", "sc:transactionTim", "transactionTime"),
        ("2.2", "time:hasBeginning", "time:hasBegining", "hasBeginning"),
        ("2.2", ' ; sc:written "12"', "", "written"),
        ("2.2", 'sc:written "12" .', 'sc:written "10" .', "1 could not be decided"),
        ("2.2", '"completed"', '"done"', '"untested"'),
        ("2.2", 'sc:dataset "example" ;', "", "dataset"),
        ("2.2", '"history"', '"histories"', "has no 'histories' runs"),
        ("3.2", "sc:goldAncestor :table ;", "", "goldAncestor"),
        ("3.2", "sc:index 2", "sc:index 1", "one checksum recipe"),
        ("3.2", ':parent "table"', ':parent "table", "other"', "several values"),
        ("3.2", "sc:export :own-rdf ;", "", "no sc:export"),
        ("3.3", 'sc:stage "ingest"', 'sc:stage "ingest", "graph"', "stage"),
        ("3.3", " ; sc:mentions :acme", "", "mentions"),
        ("3.3", ":contract a sc:Document ; sc:mentions :acme .", "", "nothing to measure"),
        ("3.3", '"3.3"', '"9.9"', "unknown track"),
    ],
)
def test_malformed_evidence_is_undecided_and_says_why(track, old, new, complaint):
    scorecard = gate(edited(example(track), old, new))
    undecided = [each for each in scorecard.gates if each.outcome == "cantTell"]
    assert not scorecard
    assert any(complaint in f"{each.detail} {each.witness}" for each in undecided), undecided


@pytest.mark.parametrize(("track", "term"), [("2.3", "sc:toStep"), ("3.1", "sc:toToken")])
def test_a_number_that_would_overflow_is_undecided(track, term):
    text = re.sub(rf"{term} \d+", f"{term} {10**30}", example(track))
    assert "cantTell" in {each.outcome for each in gate(source_of(text)).gates}
    assert not failed_gates(gate(source_of(text)))


def test_a_run_described_in_a_subjects_export_is_not_believed():
    text = example("3.2").replace("exportStatementCount 3", "exportStatementCount 5")
    forged = ':table a prov:Entity . :forged a sc:Run ; sc:subject "other" .'
    assert gate(source_of(text.replace(":table a prov:Entity .", forged))).subject == "my-system"


def test_two_runs_cannot_share_their_statements():
    text = example("3.3").replace("statementCount 22", "statementCount 30")
    header = text[text.index(":run a") : text.index(":contract a")]
    scorecard = gate(source_of(text + header.replace(":run a", ":again a")))
    assert scorecard.outcome == "cantTell"
    assert any("2 runs share a graph" in (each.detail or "") for each in scorecard.gates)


def test_a_later_format_is_refused():
    with pytest.raises(ConformanceError, match="evidence format 3"):
        gate(source_of(example("3.3").replace("formatVersion 1", "formatVersion 3")))


def test_several_subjects_are_not_mixed_in_one_scorecard():
    both = EXAMPLES / "3.3.ttl", small_evidence("2.2").source
    with pytest.raises(ConformanceError, match="my-system, reference"):
        gate(*both)
    assert {each.track for each in gate(*both, subject="my-system").gates} == {"3.3"}
