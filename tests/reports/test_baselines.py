import json
import random
import shutil
from collections import defaultdict
from pathlib import Path

import pytest
from pyoxigraph import BlankNode, Quad, RdfFormat, serialize

from semantica_conformance.errors import ConformanceError
from semantica_conformance.inputs.reading import Document
from semantica_conformance.results.findings import Verdict
from semantica_conformance.validation import validate
from tests import corpus
from tests.reports.support import CLASH, CYCLE, SOUND, command, turtle
from tests.support import SHARED, needs_shared

pytestmark = pytest.mark.usefixtures("project")

DATA, BASELINE = Path("data.ttl"), Path("baseline.json")
BLANK_CLASH = "[] a prov:Entity, prov:Activity .\n"


def accept(*sources, **options):
    return validate(*sources, baseline=BASELINE, update_baseline=True, **options)


def judged(source=DATA, baseline=BASELINE, **options):
    [result] = validate(source, baseline=baseline, **options).results
    return result


def entries():
    return [(e["source"], e["rule"]) for e in json.loads(BASELINE.read_text())["findings"]]


def test_only_new_findings_fail():
    turtle(DATA, CYCLE)
    assert command("validate", DATA, "--baseline", BASELINE, "--update-baseline").exit_code == 0
    assert command("validate", DATA, "--baseline", BASELINE).exit_code == 0
    turtle(DATA, CYCLE, CLASH)
    result = judged()
    assert result.verdict is Verdict.INVALID
    assert [one.rule.id for one in result.findings] == ["c55"]
    assert [one.rule.id for one in result.baselined] == ["c42"]


def test_the_same_fault_on_another_node_is_new():
    accept(turtle(DATA, CLASH))
    turtle(DATA, CLASH.replace("both", "another"))
    assert (judged().verdict, judged().fixed) == (Verdict.INVALID, 1)


def test_the_same_fault_in_another_file_or_graph_is_new():
    trig = Path("data.trig")
    accept(turtle(trig, f":g {{ {CLASH} }}"))
    assert judged(turtle(Path("copy.trig"), f":g {{ {CLASH} }}")).verdict is Verdict.INVALID
    assert judged(turtle(trig, f":h {{ {CLASH} }}")).verdict is Verdict.INVALID


def test_counts_are_respected():
    accept(turtle(DATA, BLANK_CLASH * 2))
    assert judged().verdict is Verdict.VALID
    result = judged(turtle(DATA, BLANK_CLASH * 3))
    assert (len(result.findings), len(result.baselined)) == (1, 2)


def stamp(year):
    return f'"{year}-01-01T00:00:00Z"^^<http://www.w3.org/2001/XMLSchema#dateTime>'


@pytest.mark.parametrize(
    ("accepted", "added"),
    [
        (
            f":a prov:startedAtTime {stamp(2020)}, {stamp(2021)}, {stamp(2022)} .",
            f":a prov:startedAtTime {stamp(2023)} .",
        ),
        (":c a prov:EmptyCollection ; prov:hadMember :a .", ":c prov:hadMember :b ."),
        (":a a prov:Entity . :x prov:wasGeneratedBy :a .", ":y prov:wasGeneratedBy :a ."),
    ],
)
def test_a_new_statement_is_new_though_the_witness_leaves_it_out(accepted, added):
    accept(turtle(DATA, accepted))
    assert judged().verdict is Verdict.VALID
    assert judged(turtle(DATA, accepted, added)).verdict is Verdict.INVALID


def as_format_1(*findings):
    listed = [{"source": str(DATA), "count": 1, **finding} for finding in findings]
    kind = "semantica-conformance baseline"
    BASELINE.write_text(json.dumps({"kind": kind, "format": 1, "findings": listed}))


def two_agents(one, other):
    return f"[] a prov:Association ; prov:agent :{one}, :{other} .\n"


def test_a_finding_with_a_new_statement_is_new():
    accept(turtle(DATA, two_agents("ann", "bob")))
    assert judged(turtle(DATA, two_agents("ann", "bo"))).verdict is Verdict.INVALID
    result = judged(turtle(DATA, two_agents("ann", "al"), two_agents("ann", "bob")))
    assert [":al" in one.message for one in result.findings if one.rule.id == "c23"] == [True]


BAD_TIME = 'prov:atTime "soon"^^xsd:dateTime'


@pytest.mark.parametrize(
    "statement",
    [
        ":{} prov:qualifiedUsage [ BAD ] .",
        ":run prov:qualifiedUsage [ prov:entity :{} ; BAD ] .",
        ":{} :step [ :step [ prov:qualifiedUsage [ BAD ] ] ] .",
        ":g {{ :{} prov:qualifiedUsage [ BAD ] }}",
    ],
)
def test_the_same_bad_literal_on_another_blank_node_is_new(statement):
    one, other = (statement.replace("BAD", BAD_TIME).format(name) for name in ("one", "other"))
    accept(path := turtle(Path("data.trig"), one))
    assert judged(path).verdict is Verdict.VALID
    assert judged(turtle(path, other)).verdict is Verdict.INVALID
    result = judged(turtle(path, other, one))
    assert (len(result.findings), len(result.baselined)) == (1, 1)


def links(verb, pairs):
    return "".join(f":{one} {verb} :{other} .\n" for one, other in pairs.split())


KNOTS = ["prov:wasDerivedFrom", "prov:specializationOf", "time:before"]


@pytest.mark.parametrize("verb", KNOTS)
@pytest.mark.parametrize("joining", ["ax xy ya", "bx xb", "cb", "cz zy yx xc"])
def test_a_cycle_that_joins_an_accepted_one_is_new(verb, joining):
    accept(turtle(DATA, links(verb, "ab bc ca")))
    assert judged(turtle(DATA, links(verb, "ab bc ca qa"))).verdict is Verdict.VALID
    assert judged(turtle(DATA, links(verb, f"ab bc ca {joining}"))).verdict is Verdict.INVALID


def test_a_knot_that_is_mended_in_part_is_not_new():
    accept(turtle(DATA, links(KNOTS[0], "ab ba bx xb")))
    assert judged(turtle(DATA, links(KNOTS[0], "ab ba"))).verdict is Verdict.VALID


@pytest.mark.parametrize("joining", ["ax xy ya", "bx xb"])
def test_format_1_accepts_one_cycle_but_not_another_that_joins_it(joining):
    as_format_1({"rule": "c42", "focus": f"<{judged_focus()}>"})
    assert judged(turtle(DATA, links(KNOTS[0], "ab ba"))).verdict is Verdict.VALID
    [finding] = judged(turtle(DATA, links(KNOTS[0], f"ab ba {joining}"))).findings
    assert "--update-baseline" in finding.notes[-1]
    accept(DATA)
    assert (judged().verdict, json.loads(BASELINE.read_text())["format"]) == (Verdict.VALID, 2)


def judged_focus():
    return validate(turtle(DATA, links(KNOTS[0], "ab ba"))).findings[0].focus.value


def test_format_1_knows_a_blank_node_by_a_neighbour_and_survives_an_update_that_skips_it():
    as_format_1({"rule": "c23", "focus": "[]", "near": [f"<{judged_focus()}nn>"]})
    accept(turtle(Path("other.ttl"), SOUND))
    assert len(judged(turtle(DATA, two_agents("ann", "bob"))).baselined) == 1
    assert judged(turtle(DATA, two_agents("cy", "di"))).baselined == ()


@needs_shared
def test_the_released_baseline_accepts_what_it_did():
    released = SHARED / "released" / "466561d"
    result = judged(released / "broken-trail.ttl", released / "baseline.json")
    assert (result.verdict, len(result.baselined)) == (Verdict.VALID, 2)


@needs_shared
def test_the_corpus_holds_under_other_blank_labels_order_and_syntax():
    invalid = [case for case in corpus.cases() if case.verdict == "invalid"]
    documents = [list(Document(case.path).quads()) for case in invalid[::2]]
    folder = Path("corpus")
    folder.mkdir()
    for seed in (0, 1):
        rng = random.Random(seed)
        labels = defaultdict(lambda rng=rng: BlankNode(f"b{rng.getrandbits(40)}"))
        for number, quads in enumerate(documents):
            terms = [[labels[t] if isinstance(t, BlankNode) else t for t in q] for q in quads]
            rng.shuffle(terms)
            syntax = RdfFormat.TRIG if seed else RdfFormat.N_QUADS
            serialize([Quad(*quad) for quad in terms], folder / f"{number}.nq", syntax)
        result = (
            validate(folder, baseline=BASELINE, input_format="trig") if seed else accept(folder)
        )
    assert len(entries()) >= len(documents) > 30
    assert (result.verdict, result.findings) == (Verdict.VALID, ())


@pytest.mark.parametrize("node", ["<#it>", "<other/>", "<../up.ttl#it>", "<>"])
def test_it_holds_in_another_checkout_and_from_another_folder(project, monkeypatch, node):
    accept(turtle(Path("my données/data.ttl"), CLASH.replace(":both", node)))
    moved = shutil.move(project, project.parent / "else where")
    (moved / "docs").mkdir()
    monkeypatch.chdir(moved / "docs")
    for source in ("../my données/data.ttl", moved / "my données/data.ttl"):
        assert len(judged(source, "../baseline.json").baselined) == 1
    assert str(project) not in (moved / BASELINE).read_text()


def test_standard_input_has_a_baseline_too():
    text = turtle(DATA, CYCLE).read_text()
    command("validate", "-", "--baseline", BASELINE, "--update-baseline", input=text)
    assert command("validate", "-", "--baseline", BASELINE, input=text).exit_code == 0
    assert command("validate", "-", "--baseline", BASELINE, input=text + CLASH).exit_code == 1


def test_a_shapes_result_is_known_by_its_value():
    shape = ":S sh:targetNode :x ; sh:property [ sh:path :age ; sh:datatype xsd:integer ] ."
    options = {"shapes": [turtle(Path("shapes.ttl"), shape)], "profiles": []}
    accept(turtle(DATA, ':x :age "old" .'), **options)
    assert judged(**options).verdict is Verdict.VALID
    assert judged(turtle(DATA, ':x :age "young" .'), **options).verdict is Verdict.INVALID


def test_a_querys_row_is_known_by_its_message_without_blank_labels():
    Path("any.rq").write_text("SELECT ?focus ?value WHERE { ?focus ?p ?value }")
    options = {"queries": ["any.rq"], "profiles": []}
    accept(turtle(DATA, "_:one :p 1 . :x :p [] ."), **options)
    assert judged(turtle(DATA, "_:two :p 1 . :x :p [] ."), **options).verdict is Verdict.VALID
    assert judged(turtle(DATA, "_:two :p 2 . :x :p [] ."), **options).verdict is Verdict.INVALID


def test_fixed_findings_are_reported_and_an_update_drops_them():
    accept(turtle(DATA, CYCLE, CLASH))
    turtle(DATA, CYCLE)
    report = command("validate", DATA, "--baseline", BASELINE).stdout
    assert "no longer found: 1 baselined finding" in report
    accept(DATA)
    assert entries() == [("data.ttl", "c42")]


def test_an_update_keeps_what_it_did_not_decide():
    other, gone = turtle(Path("other.ttl"), CLASH), turtle(Path("gone.ttl"), CLASH)
    broken = turtle(Path("broken.ttl"), CLASH)
    accept(turtle(DATA, CYCLE), other, gone, broken)
    gone.unlink()
    broken.write_text("not Turtle")
    assert accept(DATA, broken, profiles=["time"]).verdict is Verdict.ERROR
    assert entries() == [("broken.ttl", "c55"), ("data.ttl", "c42"), ("other.ttl", "c55")]


def test_writing_is_repeatable_and_an_empty_baseline_can_be_read():
    accept(turtle(DATA, BLANK_CLASH, CYCLE), DATA)
    first = BASELINE.read_bytes()
    accept(turtle(DATA, CYCLE, BLANK_CLASH))
    assert BASELINE.read_bytes() == first
    accept(turtle(DATA, SOUND))
    assert (entries(), judged().verdict) == ([], Verdict.VALID)


def test_a_baseline_cannot_excuse_an_inconclusive_source():
    assert accept(turtle(DATA, ":a :b :c .")).verdict is Verdict.INCONCLUSIVE


def test_a_baseline_in_the_checked_folder_is_not_taken_for_data():
    accept(turtle(DATA, CYCLE))
    assert judged(".").verdict is Verdict.VALID


def test_a_baseline_saved_on_windows_and_with_a_doubled_line_means_the_same():
    accept(turtle(DATA, BLANK_CLASH))
    document = json.loads(BASELINE.read_text())
    document["findings"] *= 2
    BASELINE.write_text(json.dumps(document, indent=1), "utf-8-sig", newline="\r\n")
    assert len(judged(turtle(DATA, BLANK_CLASH * 2)).findings) == 1


@pytest.mark.parametrize("updating", [False, True])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<<<<<<< HEAD", "not valid JSON"),
        ('{"format": 1, "results": []}', "is not a baseline"),
        ('{"kind": KIND, "format": 99}', "format 99.*Upgrade"),
        ('{"kind": KIND, "format": 1}', "no list of findings"),
        ('{"kind": KIND, "format": 1, "findings": [{"rule": "c42"}]}', "finding 1 "),
        ('{"kind": KIND, "format": 1, "findings": [7]}', "finding 1 "),
    ],
)
def test_a_file_that_is_not_a_baseline_is_refused_and_left_alone(content, cause, updating):
    content = content.replace("KIND", '"semantica-conformance baseline"')
    BASELINE.write_text(content)
    with pytest.raises(ConformanceError, match=cause):
        validate(turtle(DATA, CYCLE), baseline=BASELINE, update_baseline=updating)
    assert BASELINE.read_text() == content


def test_a_missing_baseline_says_how_to_write_one():
    outcome = command("validate", turtle(DATA, SOUND), "--baseline", BASELINE)
    assert (outcome.exit_code, "--update-baseline" in outcome.stderr) == (2, True)
    assert "--baseline" in command("validate", DATA, "--update-baseline").stderr
