"""Small documents, and results built without validating anything."""

from click.testing import CliRunner
from pyoxigraph import Literal, NamedNode, Triple

from semantica_conformance.cli import main
from semantica_conformance.rdf.vocabulary import PROV
from semantica_conformance.results.findings import (
    Finding,
    NotChecked,
    Policy,
    Rule,
    Severity,
    SourceResult,
    ValidationResult,
    Verdict,
)
from semantica_conformance.results.scorecards import GateResult, Outcome, Scorecard
from semantica_conformance.results.timelines import Timeline, Window
from semantica_conformance.tracks.gauntlet.counterexamples import Change, Counterexample
from semantica_conformance.tracks.gauntlet.histories import Moment

EX = "http://example.org/"
PREFIXES = f"""@prefix : <{EX}> .
@prefix prov: <http://www.w3.org/ns/prov#> .
@prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix time: <http://www.w3.org/2006/time#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
SOUND = ":fine a prov:Entity .\n"
CYCLE = ":a prov:wasDerivedFrom :b . :b prov:wasDerivedFrom :a .\n"
CLASH = ":both a prov:Entity, prov:Activity .\n"
MISSPELT = ":fine prov:wasGenratedBy :job .\n"

ERROR = Rule("c42", "cycle", Severity.ERROR, "prov", "A cycle.", "Break it.", "https://w3.org/c42")
WARNING = Rule("odd", "odd term", Severity.WARNING, "prov", "An odd term.", "Mend it.", "")

AWKWARD = "</script></pre><img src=x id=intruder>\"'&amp;]]><!--{{7*7}}\x1b[31m\x00\r\u202e\uffff"
AWKWARD_AS_SHOWN = (
    "</script></pre><img src=x id=intruder>\"'&amp;]]><!--{{7*7}}"
    r"\u001B[31m\u0000\u000D\u202E\uFFFF"
)


def turtle(path, *statements):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(PREFIXES + "".join(statements), "utf-8")
    return path


def command(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)


def finding(number, rule=ERROR):
    node, other = NamedNode(f"{EX}node{number}"), NamedNode(f"{EX}other{number}")
    witness = Triple(node, PROV.wasDerivedFrom, other), Triple(other, PROV.wasDerivedFrom, node)
    return Finding(rule, rule.severity, node, f":node{number} is at fault.", witness)


def source(*findings, name="data.ttl", verdict=Verdict.INVALID, **more):
    more = {"rules": (ERROR, WARNING), "prefixes": {"": EX}} | more
    return SourceResult(name, verdict, findings, **more)


def validation(*findings, **more):
    return ValidationResult((source(*findings, **more),))


def awkward_validation():
    """Every text that a user's data, files or queries can supply is AWKWARD."""
    rule = Rule(AWKWARD, AWKWARD, Severity.ERROR, "queries", AWKWARD, AWKWARD, "javascript:void 0")
    node = NamedNode(EX + "a&b'c")
    witness = (Triple(node, PROV.value, Literal(AWKWARD)),)
    found = Finding(rule, rule.severity, node, AWKWARD, witness, notes=(AWKWARD,))
    name = AWKWARD + "\udcff"  # how Python reads a file name that is not UTF-8
    return ValidationResult(
        (
            source(found, name=name, not_checked=(NotChecked(WARNING, AWKWARD),), ignored=(found,)),
            SourceResult(name, Verdict.ERROR, reason=AWKWARD),
        ),
        Policy(ignore=(AWKWARD + "2",), baseline=name, configuration=name),
    )


def gate(name, outcome, value=None, threshold=None, *exhibits, **more):
    more = {"track": "2.2", "dataset": "stress", "witness": tuple(map(str, exhibits))} | more
    return GateResult(
        gate=name, outcome=outcome, value=value, threshold=threshold, exhibits=exhibits, **more
    )


def gap(entity="e1", label="v1"):
    closed, reopened = "2024-02-01T00:00:00Z", "2024-02-01T00:00:00.001Z"
    windows = Window(label, "2024-01-01T00:00:00Z", closed), Window("v2", reopened, None)
    return Timeline(entity, "valid", windows, Window("gap", closed, reopened))


def lost_remainder(value="A", **more):
    changes = Change("put", value, Moment(0), None), Change("put", "B", Moment(10), Moment(20))
    fields = {"method": "valid_at", "valid": Moment(25), "known": None, "changes": changes} | more
    return Counterexample(
        anomaly="lost-remainder",
        meaning="a later write took too much",
        history="a correction",
        expected=(value,),
        answered=(),
        **fields,
    )


def scorecard():
    return Scorecard(
        "my-store",
        (
            gate("precision", Outcome.PASSED, 0.9, ">= 0.80", n=50, interval=(0.79, 0.96)),
            gate("gap-count", Outcome.FAILED, 1, "= 0", gap(), n=2),
            gate("stale-rate", Outcome.CANT_TELL, None, "< 0.05", detail="nothing to measure"),
            gate("mrr", Outcome.UNTESTED, dataset="timeqa", detail="not downloaded"),
            gate("remainder", Outcome.FAILED, 4, "= 0", lost_remainder(), track="gauntlet"),
            gate("restart", Outcome.INAPPLICABLE, track="gauntlet"),
        ),
        version="1.2",
    )


def awkward_scorecard():
    texts = dict.fromkeys(("track", "dataset", "api", "detail"), AWKWARD)
    exhibits = gap(AWKWARD, AWKWARD), lost_remainder(AWKWARD)
    failed = gate(AWKWARD, Outcome.FAILED, 1, "= 0", *exhibits, witness=(AWKWARD,), **texts)
    return Scorecard(AWKWARD, (failed,), version=AWKWARD)
