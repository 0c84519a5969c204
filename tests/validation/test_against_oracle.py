"""The validator gives each random document the verdict of the literal oracle.

Set ORACLE_DOCUMENTS to try more than the few hundred that CI does.
"""

import os
import warnings
from collections import Counter, defaultdict

import pytest
from prov.constants import PROV_N_MAP
from prov.identifier import Identifier
from prov.model import ProvDocument
from pyoxigraph import Quad, RdfFormat, serialize

from semantica_conformance.results.findings import Severity
from semantica_conformance.validation import validate
from tests import corpus
from tests.support import needs_shared
from tests.validation.oracle import OBJECTS, RELATIONS, Statement, violations
from tests.validation.random_documents import random_document

DOCUMENTS = int(os.environ.get("ORACLE_DOCUMENTS", "600"))
BATCH = 200
# The oracle stops at the first key that fails, but finds every one of these.
NAMED_BY_BOTH = {"c42", "c51", "c52", "c53", "c54", "c55", "c56"}


def disagreements(seeds, path, *, top_level=None):
    """The graph called `top_level` is written as the default graph."""
    documents = [random_document(seed) for seed in seeds]
    quads = (quad for each in documents for quad in each.quads)
    quads = (Quad(*quad.triple) if quad.graph_name.value == top_level else quad for quad in quads)
    serialize(quads, path, RdfFormat.N_QUADS)
    [result] = validate(path, profiles=["prov"], bundles=True).results
    assert (result.reason, result.not_checked) == (None, ())
    found = defaultdict(set)
    for finding in result.findings:
        if finding.severity is Severity.ERROR:
            found[finding.graph.value if finding.graph else top_level].add(finding.rule.id)
    for document in documents:
        for graph, statements in document.instances.items():
            expected = violations(statements)
            if bool(expected) != bool(found[graph]) or expected & NAMED_BY_BOTH - found[graph]:
                verdicts = f"{graph}: oracle {sorted(expected)}, validator {sorted(found[graph])}"
                yield "\n  ".join([verdicts, *map(str, statements)])


@pytest.mark.parametrize("first", range(0, DOCUMENTS, BATCH))
def test_documents_in_one_dataset_get_the_oracles_verdicts(first, tmp_path):
    assert list(disagreements(range(first, first + BATCH), tmp_path / "many.nq")) == []


def test_documents_alone_get_the_oracles_verdicts(tmp_path):
    """Alone, a document uses few terms, so most checks are pruned or skipped."""
    found = []
    for seed in range(-DOCUMENTS // 4, 0):
        first = next(iter(random_document(seed).instances))
        found += disagreements([seed], tmp_path / "one.nq", top_level=first)
    assert found == []


def test_documents_are_balanced_and_break_every_rule():
    instances = [each for seed in range(600) for each in random_document(seed).instances.values()]
    verdicts = [violations(statements) for statements in instances]
    assert 0.4 < verdicts.count(set()) / len(verdicts) < 0.6
    broken = Counter(rule for verdict in verdicts for rule in verdict)
    assert broken.keys() >= {"c22", "c23", "c24", "c28", "c29", "mandatory", "mention"}
    assert broken.keys() >= NAMED_BY_BOTH


def statement_of(record):
    kind = PROV_N_MAP[record.get_type()]
    terms = [record.identifier, *record.args] if kind in OBJECTS + RELATIONS else record.args
    types = {getattr(each, "localpart", None) for each in record.get_asserted_types()}
    return Statement(
        kind,
        tuple(term.uri if isinstance(term, Identifier) else term for term in terms),
        min(types & {"EmptyCollection", "Revision"}, default=None),
    )


@needs_shared
def test_the_oracle_agrees_with_the_corpus():
    """The labels that came from the W3C are an outside check on the oracle's reading."""
    cases = [case for case in corpus.cases(rdf=False) if case.name.endswith(".xml")]
    agrees = {}
    for case in (case for case in cases if "bundle" not in case.name):  # those are not PROV-XML
        with warnings.catch_warnings(record=True, action="always") as dropped:
            records = ProvDocument.deserialize(case.path, format="xml").get_records()
        if not dropped:  # `prov` leaves out half a binary relation, with a warning
            broken = violations(list(map(statement_of, records)), as_rdf=False)
            agrees[case.name] = bool(broken) == (case.verdict == "invalid")
    assert [name for name in agrees if not agrees[name]] == []
    assert len(agrees) >= 178
