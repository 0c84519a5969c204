"""Our parser and printer, held to rdflib's parser."""

import pytest
from pyoxigraph import Literal, Store
from rdflib.plugins.sparql import prepareQuery

from semantica_conformance.resources import bundled
from semantica_conformance.sparql.headers import filled, read_header
from semantica_conformance.sparql.parser import parse, parse_construct
from semantica_conformance.sparql.printer import printed
from semantica_conformance.sparql.tree import Select

FILES = [
    path
    for folder in ("prov", "time", "views", "vocabulary")
    for path in sorted(bundled("queries", folder).rglob("*.rq"))
]
PREFIXES = {"": "http://example.org/"}


def meaning(node):
    """rdflib's algebra, without the order of what it keeps in sets."""
    if isinstance(node, dict):
        fields = {key: meaning(value) for key, value in node.items() if key != "_vars"}
        return getattr(node, "name", None), fields
    return list(map(meaning, node)) if isinstance(node, list | tuple) else node


def agrees_with_rdflib(text, query):
    theirs, ours = (prepareQuery(each).algebra for each in (text, printed(query)))
    assert meaning(ours.p if query.columns else ours.p.p) == meaning(
        theirs.p if query.columns else theirs.p.p
    )


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_shipped_query_is_valid_by_itself_and_means_the_same_to_rdflib(path):
    text = path.read_text("utf-8")
    plain = text.replace(" #> ", " # ")
    if path.parent.name == "views":
        parse_construct(text)
        agrees_with_rdflib(plain, Select((), parse_construct(plain)[1]))
    else:
        parse(text)
        agrees_with_rdflib(plain, parse(plain))


@pytest.mark.parametrize(
    "body",
    [
        '?a :p ?b, ?c ; a :C ; . ?b :q 1, 1.5, true, \'x\'@en-gb, """a"b\\n"""^^:t',
        "?a :p ?b FILTER(?a || ?b && !?c || 1 + 2 * ?b < -?a && ?b NOT IN (:x, 'y'))",
        "?a :p ?b FILTER((?a || ?b) && (1 + 2) * (?b - (3 - ?a)) = :f(?a, ''))",
        "?a :p ?b optional { ?b :q $c } minus { ?a :r ?b } values ?a { :x 2 } graph ?g {}",
        "{ SELECT (COUNT(DISTINCT ?b) AS ?a) { ?c :p ?b } GROUP BY ?c OFFSET 1 LIMIT 2 }",
        "?a :p '# {' . # } \n FILTER NOT EXISTS { ?a <http://example.org/#x> :a.b. }",
    ],
)
def test_other_spellings_mean_the_same_to_rdflib(body):
    text = f"PREFIX : <{PREFIXES['']}> SELECT ?a {{ {body} }}"
    agrees_with_rdflib(text, parse(text))
    assert parse(printed(parse(text))) == parse(text)


def test_arithmetic_groups_from_the_left():
    [solution] = Store().query(printed(parse("SELECT (9 - 3 - 2 * 4 / 2e0 AS ?n) {}")))
    assert solution["n"] == Literal(2.0)


@pytest.mark.parametrize(
    "body",
    [
        *("?a :p/:q ?b", "?a :p* ?b", "?a ^:p ?b", "?a :p|:q ?b", "?a :p? ?b", "?a :p+ ?b"),
        *("?a :p [ :q ?b ]", "?a :p _:b", "?a :p (1 2)", "SERVICE :s { ?a :p ?b }", "?a x:p ?b"),
        *("?a :p ?b ?c :q ?d", "?a :p", "FILTER(RAND())", "FILTER(1 < 2 < 3)", "FILTER ?a"),
        *("VALUES (?a) { (1) }", "VALUES ?a { UNDEF }", "?a :p 'open", "{ ?a :p ?b", "} {"),
        "?a :p ?b \n#> ?a :p/:q ?b\n",
    ],
)
def test_what_a_tree_cannot_hold_is_refused(body):
    with pytest.raises(SyntaxError, match="expected"):
        parse(f"SELECT ?a {{ {body} }}", PREFIXES)


def test_a_header_has_fields_continuations_and_remarks():
    text = "# rule: r\n# message: {a} has\n#   prov:used {?b} {c}\n# A remark.\nSELECT\n# name: n"
    header = read_header(text)
    assert header == {"rule": "r", "message": "{a} has prov:used {?b} {c}"}
    assert filled(header["message"], {"a": 1, "b": "{a}"}, str) == "1 has prov:used {a} {c}"
