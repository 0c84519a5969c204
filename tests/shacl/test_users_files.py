"""`--shapes` and `--queries`, from users' files to the verdict."""

import json
import re
import socket

import pytest

from semantica_conformance.errors import ConformanceError
from semantica_conformance.reports import render
from semantica_conformance.results.findings import ValidationResult
from semantica_conformance.validation import validate
from tests.servers import HOST
from tests.shacl.support import EX, PROLOGUE, TREE
from tests.support import run_command

NAMED = ":S sh:targetClass :Node ; sh:property [ sh:path :name ; sh:minCount 1 {} ] ."
PREFIX = f"PREFIX : <{EX.iri}> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>\n"
NAMELESS = PREFIX + "SELECT ?node { ?node a :Node FILTER NOT EXISTS { ?node :name ?name } }"


@pytest.fixture
def checked(tmp_path):
    def run(*, shapes=None, query=None, data=TREE, **options):
        (tmp_path / "data.trig").write_text(PROLOGUE + data)
        if shapes is not None:
            (tmp_path / "shapes.ttl").write_text(PROLOGUE + shapes)
            options["shapes"] = [tmp_path / "shapes.ttl"]
        if query is not None:
            (tmp_path / "own.rq").write_bytes(query if type(query) is bytes else query.encode())
            options["queries"] = [tmp_path]
        return validate(tmp_path / "data.trig", profiles=[], **options).results[0]

    return run


@pytest.mark.parametrize("form", ["text", "json", "turtle", "junit", "html"])
def test_a_stray_term_is_warned_of_and_the_rest_is_applied(checked, form):
    result = checked(shapes=NAMED.format("; sh:shape :Date"))
    assert [one.rule.id for one in result.findings] == [":S/:name/minCount", "shapes/stray-term"]
    assert "stray-term" in render(ValidationResult((result,)), form)


def test_the_command_reports_shapes_and_queries(checked, tmp_path):
    header = "# rule: nameless\n# message: {node} has\n#   no name.\n"
    checked(shapes=NAMED.format(""), query=header + NAMELESS)
    done = run_command(
        *("validate", "data.trig", "--profile", "none", "--format", "json"),
        *("--shapes", "shapes.ttl", "--queries", "."),
        cwd=tmp_path,
    )
    assert done.returncode == 1
    [result] = json.loads(done.stdout)["results"]
    assert {finding["rule"]: finding["message"] for finding in result["findings"]} == {
        ":S/:name/minCount": "On :leaf, the values of :name must number at least 1.",
        "nameless": ":leaf has no name.",
    }


@pytest.mark.parametrize(
    "check",
    [
        {"shapes": NAMED.format("; sh:severity sh:Warning")},
        {"shapes": NAMED.format("; sh:severity sh:Info")},
        {"query": "# severity: warning\n" + NAMELESS},
    ],
)
def test_a_warning_fails_only_on_request(checked, check):
    assert checked(**check).verdict == "valid"
    assert checked(**check, fail_on="warning").verdict == "invalid"


@pytest.mark.parametrize(
    "shapes",
    [
        NAMED.format("").replace(":Node", ":Misspelt"),
        NAMED.format("; sh:deactivated true"),
        ":S sh:targetNode :root .",
    ],
)
def test_shapes_that_check_nothing_are_inconclusive(checked, shapes):
    assert checked(shapes=shapes).verdict == "inconclusive"


def test_files_as_editors_save_them(checked):
    query = ("\ufeff# rule: nameless\n" + NAMELESS).replace("\n", "\r\n")
    assert [finding.rule.id for finding in checked(query=query).findings] == ["nameless"]


def test_a_query_sees_each_graph_as_its_default_graph(checked):
    data = ":one { :a a :Node } :two { :a :name 'a' }"
    assert [finding.graph for finding in checked(query=NAMELESS, data=data).findings] == [EX.one]
    assert checked(query=NAMELESS, data=data, union=True).verdict == "valid"


@pytest.mark.parametrize("test", ["= xsd:int", "!= xsd:integer"])
def test_sparql_that_asks_for_a_datatype_the_store_forgets_does_not_pass(checked, test):
    query = PREFIX + f"SELECT ?this {{ ?this :p ?value FILTER (DATATYPE(?value) {test}) }}"
    shapes = f':S sh:targetSubjectsOf :p ; sh:sparql [ sh:select """{query}""" ] .'
    narrow = ':a :p "7"^^xsd:int .'
    assert checked(shapes=shapes, data=narrow).verdict == "invalid"
    result = checked(query=query, data=narrow)
    assert (result.verdict, "xsd:int" in result.reason) == ("inconclusive", True)
    assert checked(query=query, data=":a :p 7 .").verdict == "valid"


@pytest.mark.parametrize(
    ("constraints", "message"),
    [
        ("sh:property [ sh:path :p ; sh:mincount 1 ]", "Did you mean sh:minCount?"),
        ("sh:property [ sh:path :p ; sh:minCount '1' ]", "sh:minCount must be an integer"),
        ("sh:property [ sh:path :p ; sh:maxCount 1, 2 ]", "may have only one value"),
        ("sh:property [ sh:class :A ]", "has no sh:path"),
        ("sh:minCount 1", "sh:minCount needs sh:path"),
        ("sh:path 'p'", "sh:path must be an IRI"),
        ("sh:path (:p)", "at least two members"),
        ("sh:path _:p . _:p sh:inversePath _:p", "contains itself"),
        ("sh:in :a", "sh:in needs a list"),
        ("sh:node :Missing", ":Missing is not defined"),
        ("sh:nodeKind sh:Iri", "must be a node kind"),
        ("sh:pattern '('", "is no regular expression"),
        ("<https://www.w3.org/ns/shacl#class> :A", "not in SHACL's namespace"),
        ("sh:class :A . :G sh:entailment :RDFS", "entailment regime"),
        ("sh:sparql []", "sh:select is missing"),
        ("sh:sparql [ sh:select 'SELECT ?x { ?x ?p ?o }' ]", "must select $this"),
        ("sh:sparql [ sh:select 'SELECT $this { $this no:p ?o }' ]", "prefix that is not declared"),
        ("sh:sparql [ sh:select 'SELECT $this { MINUS { $this ?p ?o } }' ]", "uses MINUS"),
        ("sh:sparql [ sh:select 'SELECT $this { VALUES ?x { 1 } }' ]", "uses VALUES"),
        ("sh:sparql [ sh:select 'SELECT $this { BIND (1 AS $this) }' ]", "assigns to $this"),
        ("sh:sparql [ sh:select 'SELECT $this { { SELECT ?x { ?x ?p ?o } } }' ]", "a subquery"),
        ("sh:sparql [ sh:select 'DELETE WHERE { ?s ?p ?o }' ]", "only SELECT"),
        ("sh:class", "shapes.ttl:13:"),
    ],
)
def test_an_ill_formed_shape_is_an_error(checked, constraints, message):
    with pytest.raises(ConformanceError, match=re.escape(message)) as raised:
        checked(shapes=f":S sh:targetClass :Node ; {constraints} .")
    assert "shapes.ttl" in str(raised.value)


@pytest.mark.parametrize("shapes", ["", ":S sh:class :A ."])
def test_shapes_need_a_target(checked, shapes):
    with pytest.raises(ConformanceError, match="no shape has a target"):
        checked(shapes=shapes)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("DELETE WHERE { ?s ?p ?o }", "is an update"),
        ("# SELECT\nINSERT DATA { <a:a> <a:a> <a:a> }", "is an update"),
        ("SELECT * { ?s ?p ?o } ;\nDROP ALL", "is an update"),
        ("ASK { ?s ?p ?o }", "only SELECT"),
        ("CONSTRUCT WHERE { ?s ?p ?o }", "only SELECT"),
        ("DESCRIBE <a:a>", "only SELECT"),
        ("SELECT * FROM <a:g> { ?s ?p ?o }", "uses FROM"),
        ("SELECT * { GRAPH ?g { ?s ?p ?o } }", "uses GRAPH"),
        ("SELECT * {}", "selects no variable"),
        ("SELECT ?s {\n ?s ?p }", "syntax error at line 2"),
        ("SELECT ?s { ?s ?p ?o FILTER (<a:own>(?o)) }", "more than standard SPARQL"),
        ("", "syntax error"),
        ("# severity: fatal\nSELECT * { ?s ?p ?o }", "must be 'error' or 'warning'"),
        ("SELECT * { ?s ?p ?o }".encode("utf-16"), "is not UTF-8"),
    ],
)
def test_only_a_well_formed_select_is_run(checked, query, message):
    with pytest.raises(ConformanceError, match=rf"own\.rq.*{message}"):
        checked(query=query)


@pytest.mark.parametrize("keyword", ["SERVICE ", "service silent", "?s ?p 1SERVICE"])
def test_a_check_cannot_call_a_server(checked, keyword):
    with socket.create_server((HOST, 0)) as listener:
        url = f"http://{HOST}:{listener.getsockname()[1]}/"
        query = f"SELECT ?this {{ {keyword}<{url}> {{ ?this ?p ?o }} }}"
        for check in (
            {"query": query},
            {"shapes": f":S sh:targetNode :a ; sh:sparql [ sh:select '{query}' ] ."},
            {"shapes": f":S sh:class :A ; sh:target [ a sh:SPARQLTarget ; sh:select '{query}' ] ."},
        ):
            with pytest.raises(ConformanceError, match="the query"):
                checked(**check)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_keywords_in_names_strings_and_comments_are_harmless(checked):
    query = "# DROP SERVICE\nSELECT ?from { ?from :graph ?service FILTER (?service = 'FROM') }"
    assert checked(query=PREFIX + query, data=":a :graph 'FROM' .").verdict == "invalid"


def test_a_folder_needs_queries_with_distinct_names(tmp_path):
    with pytest.raises(ConformanceError, match=r"holds no \.rq"):
        validate("-", queries=[tmp_path])
    for name in ("a.rq", "b.rq"):
        (tmp_path / name).write_text("# rule: same\n" + NAMELESS)
    with pytest.raises(ConformanceError, match="name the same rule"):
        validate("-", queries=[tmp_path])


@pytest.mark.parametrize("union", [False, True])
@pytest.mark.parametrize(
    "own", [{"shapes": ":S sh:targetNode :a ; sh:path :p ; sh:maxCount 1 ."}, {"query": NAMELESS}]
)
def test_an_empty_file_is_never_valid(own, union, checked):
    result = checked(data="", union=union, **own)
    assert (result.verdict, result.reason) == ("inconclusive", "it holds no statements")


def test_a_message_that_names_no_node_is_shown_with_its_focus(checked):
    shapes = (
        ':S sh:targetNode :a ; sh:sparql [ sh:message "Wrong." ; sh:select "SELECT $this {}" ] .'
    )
    assert "Wrong.\n    # at :a\n" in render(ValidationResult((checked(shapes=shapes),)), "text")
