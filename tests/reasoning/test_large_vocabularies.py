"""A table of properties or classes gives the findings that a union of them gives."""

from collections import Counter
from unittest.mock import patch

import pytest
from pyoxigraph import Variable

from semantica_conformance.engines.embedded import EmbeddedSource
from semantica_conformance.engines.scope import Scope
from semantica_conformance.rdf.vocabulary import PROV
from semantica_conformance.reasoning import rewriting
from semantica_conformance.sparql.parser import parse
from semantica_conformance.sparql.passes import Pass
from semantica_conformance.sparql.tree import AnyOf, Table
from tests.endpoints.comparing import checked, quads, rules
from tests.sql.test_agreement import DOCUMENTS, in_graphs
from tests.validation.random_documents import random_document
from tests.validation.support import errors, judged


def vocabulary(size):
    axioms = "".join(
        f""":from{n} rdfs:subPropertyOf prov:wasDerivedFrom . :a{n} :from{n} :b{n} .
        :Task{n} rdfs:subClassOf prov:Activity . :t{n} a :Task{n} .
        :plays{n} rdfs:range prov:Usage . :t{n} :plays{n} :u{n} . :u{n} prov:hadRole :role ."""
        for n in range(size)
    )
    return axioms + ":b7 :from8 :a7 . :a3 a :Task5 ."


def test_tables_and_unions_give_the_same_findings():
    """Of two spellings of one statement, a witness may show either."""
    plain = (path for path in DOCUMENTS[::3] if "owl:" not in path.read_text())
    statements = [*in_graphs(plain), *(q for n in range(8) for q in random_document(n).quads)]

    def found():
        findings = checked(statements, bundles=True).findings
        assert {t for f in findings for t in f.witness} <= {quad.triple for quad in statements}
        return Counter((f.rule.id, f.graph, f.focus, len(f.witness)) for f in findings)

    expected = found()
    with patch.object(rewriting, "MOST_BRANCHES", 1):
        assert found() == expected
    assert len({rule for rule, *_ in expected}) > 20


@pytest.mark.parametrize("engine", ["oxigraph", "duckdb"])
def test_a_witness_names_the_users_own_terms(engine, tmp_path):
    result = judged(tmp_path, vocabulary(100), engine=engine)
    assert errors(result) == {"c42", "c55"}
    shown = {
        term.value.removeprefix("http://example.org/")
        for finding in result.findings
        if finding.severity == "error"
        for statement in finding.witness
        for term in statement
    }
    assert shown >= {"from3", "from7", "from8", "Task5"}


def test_queries_have_no_branch_for_each_term(tmp_path, monkeypatch):
    select, unions = EmbeddedSource.select, []

    def counting(self, query, **options):
        unions.append(query.count("UNION"))
        return select(self, query, **options)

    monkeypatch.setattr(EmbeddedSource, "select", counting)
    judged(tmp_path, vocabulary(50))
    few, unions[:] = sum(unions), []
    judged(tmp_path, vocabulary(200))
    assert sum(unions) == few


@pytest.mark.xdist_group("servers")
def test_a_server_joins_them_too(server):
    statements = quads(vocabulary(40))
    server.load(statements)
    remote, local = checked(server.url), checked(statements)
    assert rules(remote) == {"c42", "c55"}
    assert {(f.rule.id, f.focus, frozenset(f.witness)) for f in remote.findings} == {
        (f.rule.id, f.focus, frozenset(f.witness)) for f in local.findings
    }


class AsTable(Pass):
    def on_atom(self, atom):
        if atom.predicate != PROV.used:
            return atom
        return AnyOf((atom._replace(predicate=Table(Variable("_t"), frozenset([PROV.used]))),))


@pytest.mark.parametrize(
    "where",
    [
        "FILTER NOT EXISTS { ?x prov:used ?z } BIND(1 AS ?one) ?x :p ?y",
        "?x :p ?y OPTIONAL { ?y :q ?z } FILTER EXISTS { ?x prov:used ?z }",
        "?x :p ?y OPTIONAL { ?y :q ?z FILTER EXISTS { ?x prov:used ?z } }",
        "?x :p ?y BIND(EXISTS { ?x prov:used ?w } AS ?z)",
        "?x :p ?y FILTER EXISTS { ?x prov:used ?w FILTER(?w != ?y) }",
        "?x :p ?y FILTER NOT EXISTS { { ?x prov:used ?w } UNION { ?y :q ?w } }",
        "?x :p ?y FILTER EXISTS { ?v prov:used ?w }",
    ],
)
def test_exists_means_the_same_with_a_table(where):
    source = EmbeddedSource()
    source.add(quads(":a :p :b, :c ; prov:used :c, :d . :b :q :d, :e . :f :p :b, :g ."))
    prefixes = f"PREFIX : <urn:x:> PREFIX prov: <{PROV.iri}>"
    query = parse(f"{prefixes} SELECT ?x ?y ?z WHERE {{ {where} }}")
    answers = (source.ask(each, Scope(default=True)) for each in (query, AsTable().visit(query)))
    expected, found = (sorted(map(str, rows)) for rows in answers)
    assert found == expected != []
