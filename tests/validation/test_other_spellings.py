"""A verdict does not turn on which of a thing's names, or of a value's spellings, is used."""

import pytest

from semantica_conformance import ConformanceError, validate

PREFIXES = """PREFIX : <urn:x:> PREFIX sc: <urn:semantica-conformance:>
    PREFIX prov: <http://www.w3.org/ns/prov#> PREFIX time: <http://www.w3.org/2006/time#>
    PREFIX owl: <http://www.w3.org/2002/07/owl#> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#>
    PREFIX schema: <http://schema.org/> PREFIX sh: <http://www.w3.org/ns/shacl#>"""
UNIX = "<http://dbpedia.org/resource/Unix_time>"
GEOLOGIC = "<http://www.opengis.net/def/crs/OGC/0/ChronometricGeologicTime>"
TWINS = ":e a prov:Entity . :f a prov:Entity ; owl:sameAs :e ."
MONDAY = 'time:year "2024"^^xsd:gYear; time:month "--01"^^xsd:gMonth; time:day "---01"^^xsd:gDay'

each_engine = pytest.mark.parametrize("engine", ["oxigraph", "duckdb"])


def judged(text, **options):
    return validate(f"{PREFIXES}\n{text}".encode(), **options)


def position(system, number, relation="after"):
    return f""":a time:inTimePosition [ time:hasTRS {system} ; time:numericPosition {number} ] ;
        time:{relation} [ time:inXSDDate "2000-01-01"^^xsd:date ] ."""


@each_engine
@pytest.mark.parametrize(
    "text",
    [
        f"{position(UNIX, 0)} <a:unix> owl:sameAs {UNIX} . {TWINS}",
        f"{position(':unix', 0)} :unix owl:sameAs {UNIX} .",
        position(f"[ owl:sameAs {UNIX} ]", 0),
        f""":a time:inTimePosition [ a :Unix ; time:numericPosition 0 ] ; time:after :b .
        :b time:inXSDDate "2000-01-01"^^xsd:date . <a:unix> owl:sameAs {UNIX} .
        :Unix owl:equivalentClass [ owl:onProperty time:hasTRS ; owl:hasValue <a:unix> ] .""",
        f":a time:inDateTime [ {MONDAY} ; time:dayOfWeek <a:f> ] . <a:f> owl:sameAs time:Friday .",
        """:a time:hasXSDDuration "P1D"^^xsd:duration ;
        time:hasDuration [ time:numericDuration 2 ; time:unitType <a:day> ] .
        <a:day> owl:sameAs time:unitDay .""",
    ],
)
def test_a_built_in_individual_keeps_its_meaning_under_other_names(text, engine):
    assert judged(text, engine=engine).verdict == "invalid"


@pytest.mark.parametrize(("relation", "verdict"), [("after", "invalid"), ("before", "valid")])
@pytest.mark.parametrize("age", [66, 0.0117])
def test_a_geologic_age_is_compared_with_timestamps(age, relation, verdict):
    assert judged(position(GEOLOGIC, age, relation)).verdict == verdict


def since(node, year, more=""):
    return f'{node} sc:validFrom "{year}" {more} .'


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (
            ":g { :t :price 3 } :h { :t :price 4 } :a a prov:Entity ."
            + since(":g", 2000, '; sc:validUntil "2001" ; owl:sameAs :a')
            + since(":h", 2001),
            "valid",
        ),
        (
            ":g { :t a :Open ; :n 1 } :h { :t a :Shut }" + since(":g", 2000) + since(":h", 2001),
            "invalid",
        ),
        (
            ":g { :t a :Tea ; :n 1 } :h { :t a :Tea ; :m 1 }"
            + since(":g", 2000)
            + since(":h", 2001),
            "valid",
        ),
        (
            since(":a", 2000, '; sc:versionOf "7"^^xsd:int')
            + since(":b", 2001, "; sc:versionOf 7"),
            "invalid",
        ),
        (
            """:a sc:versionOf :t ; sc:validUntil "2005" ; time:hasTime [ time:hasXSDDuration
            "P1Y"^^xsd:duration ; time:hasBeginning [ time:inXSDgYear "2000"^^xsd:gYear ] ] .""",
            "inconclusive",
        ),
        (':a sc:versionOf :t ; schema:validFrom "2000-01-01"^^schema:Date .', "valid"),
    ],
)
def test_histories(text, verdict):
    assert judged(text, profiles=["history"]).verdict == verdict


@each_engine
def test_a_literal_inside_a_triple_term_is_kept_as_written(engine):
    shapes = f"{PREFIXES} [] sh:targetNode :r ; sh:path :p ; sh:maxCount 1 .".encode()
    data = ":r :p <<( :a :p 1.50 )>>, <<( :a :p 1.5 )>> ."
    assert judged(data, profiles=[], shapes=[shapes], engine=engine).verdict == "invalid"


def test_a_store_s_path_that_duckdb_would_misread_is_refused(tmp_path):
    with pytest.raises(ConformanceError, match="cannot write to a path"):
        judged(TWINS, store=tmp_path / "a?b")
