"""Each server gives the verdict and the rules that the same statements get from a file.

Set ENDPOINT_SEEDS to try more random graphs than CI does, and WHOLE_CORPUS for every file.
"""

import os
from functools import cache, partial

import pytest

from semantica_conformance.inputs.reading import Document
from tests.corpus import cases
from tests.endpoints.comparing import checked, quads, rules, rules_by_graph, skipped
from tests.endpoints.random_times import random_times
from tests.support import needs_shared
from tests.validation.random_documents import random_document

pytestmark = pytest.mark.xdist_group("servers")

SEEDS = int(os.environ.get("ENDPOINT_SEEDS", "4"))
PARSABLE = [case for case in cases() if case.verdict != "error"]
FILES = PARSABLE if os.environ.get("WHOLE_CORPUS") else PARSABLE[::8]
REWRITTEN = {"stamp-datatype"}
"""The warning that a store may be unable to give."""

checked_whole = partial(checked, ignore=["unresolved-import"])
from_file = cache(checked_whole)


@needs_shared
@pytest.mark.parametrize("case", FILES, ids=lambda case: case.name)
def test_a_corpus_file_gets_its_own_verdict_and_rules(server, case):
    server.load(Document(case.path).quads())
    remote, local = checked_whole(server.url), from_file(case.path)
    assert skipped(remote) - skipped(local) <= REWRITTEN, remote.not_checked[0].reason
    assert skipped(local) <= {"unresolved-import"}
    assert (remote.verdict, rules(remote)) == (local.verdict, rules(local))
    assert remote.verdict == case.verdict
    assert rules(remote, "warning") == rules(local, "warning") - skipped(remote)


def assert_agrees(server, statements):
    server.load(statements)
    remote, local = checked(server.url, bundles=True), checked(statements, bundles=True)
    assert rules_by_graph(remote, skipped(remote)) == rules_by_graph(local, skipped(remote))
    reasons = [entry.reason for entry in remote.not_checked if entry.rule.id not in REWRITTEN]
    assert reasons == []
    assert remote.verdict == local.verdict
    return rules(local)


@pytest.mark.parametrize("plain", [False, True], ids=["any times", "zoned times"])
def test_random_intervals_and_timestamps_get_the_same_rules(server, plain, request):
    """Virtuoso compares zoned times itself, and leaves other times to the client."""
    if server.name == "virtuoso" and not plain:
        request.addfinalizer(server.restart)  # deleting such a mix can hang it
    statements = [quad for seed in range(25 * SEEDS) for quad in random_times(seed, plain=plain)]
    assert assert_agrees(server, statements) >= {
        *("allen-relation", "c22", "ill-typed-instant", "ill-typed-time", "literal-instant"),
        *("instant-interval-disjoint", "interval-empty", "interval-inverted", "time-conflict"),
    }


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_random_document_gets_the_same_rules(server, seed):
    assert_agrees(server, list(random_document(seed).quads))


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("2020-01-01T00:00:00.0000001Z", "2020-01-01T00:00:00.0000002Z"),
        ("2020-01-01T00:00:00.000001Z", "2020-01-01T00:00:00.000002Z"),
        ("2020-01-01T05:00:00+05:30", "2019-12-31T16:00:00-08:00"),
        ("2020-01-01T24:00:00Z", "2020-01-02T00:00:01Z"),
        ("1582-10-10T00:00:00Z", "1582-10-16T00:00:00Z"),
        ("-0144-01-01T00:00:00Z", "-0100-01-01T00:00:00Z"),
        ("2020-01-01T00:00:00Z", "12020-01-01T00:00:00Z"),
    ],
)
def test_awkward_stamps_are_put_in_order(server, earlier, later):
    interval = """{{ :i a time:ProperInterval ;
        time:hasBeginning [ time:inXSDDateTimeStamp "{}"^^xsd:dateTimeStamp ] ;
        time:hasEnd [ time:inXSDDateTimeStamp "{}"^^xsd:dateTimeStamp ] }}"""
    trig = f":right {interval.format(earlier, later)} :wrong {interval.format(later, earlier)}"
    server.load(quads(trig))
    assert rules_by_graph(checked(server.url)) == {"urn:x:wrong": {"interval-inverted"}}


@pytest.mark.parametrize("relation", ["intervalBefore", "intervalDisjoint"])
@pytest.mark.parametrize(
    ("other", "broken"), [(":later", set()), (":untimed", set()), (":touching", {"allen-relation"})]
)
def test_disjoint_intervals_are_judged_though_a_join_is_empty(server, relation, other, broken):
    """Fuseki 5.6.0 answers HTTP 500 if it never reads from a join that it has planned."""
    stamp = '[ time:inXSDDateTimeStamp "2020-01-0{}T00:00:00Z"^^xsd:dateTimeStamp ]'.format
    spans = {":first": (1, 2), ":touching": (2, 3), ":later": (3, 4)}
    trig = "".join(
        f"{name} time:hasBeginning {stamp(start)} ; time:hasEnd {stamp(end)} ."
        for name, (start, end) in spans.items()
    )
    statements = quads(f":g {{ {trig} :first time:{relation} {other} }}")
    assert assert_agrees(server, list(statements)) == broken


def test_literals_values_and_bare_relations_get_the_same_rules(server):
    statements = quads("""
        :annotated { :a prov:specializationOf "b" }
        :literal { :d prov:wasRevisionOf "b" ; prov:wasAttributedTo "c" }
        :values { :a prov:value 1, 2 . :b prov:value 1 }
        :bare { :a prov:qualifiedGeneration [ a prov:Generation ] }
        :whole { :e prov:qualifiedGeneration [ a prov:Generation ; prov:activity :f ] }
    """)
    assert "literal-argument" in assert_agrees(server, statements)
    warnings = rules(checked(statements), "warning")
    assert warnings >= {"literal-annotation", "several-values", "bare-relation"}
