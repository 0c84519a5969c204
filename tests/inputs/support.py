"""One small document in every syntax. It breaks c42, so a reader that loses a statement shows."""

from pyoxigraph import RdfFormat, parse, serialize

from semantica_conformance.inputs.reading import Document
from semantica_conformance.validation import validate

PROV = "http://www.w3.org/ns/prov#"
EX = "https://example.org/"
PREFIXES = f"""\
@prefix ex: <{EX}> .
@prefix prov: <{PROV}> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""
VALID = PREFIXES + "ex:summary prov:wasDerivedFrom ex:report .\n"
TURTLE = f"""{PREFIXES}\
ex:résumé prov:wasDerivedFrom ex:report .
ex:report prov:wasDerivedFrom ex:résumé .
ex:edit a prov:Activity ; prov:startedAtTime "2024-05-01T12:00:00Z"^^xsd:dateTime .
"""
QUADS = frozenset(parse(TURTLE, RdfFormat.TURTLE))


def prov_n(statements):
    return f"document\nprefix ex <{EX}>\n{statements}\nendDocument\n"


def prov_xml(statements):
    return (
        f'<prov:document xmlns:prov="{PROV}" xmlns:ex="{EX}"'
        ' xmlns:xsd="http://www.w3.org/2001/XMLSchema"'
        f' xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">\n{statements}\n</prov:document>\n'
    )


def prov_json(members):
    return f'{{"prefix": {{"ex": "{EX}"}},\n{members}\n}}\n'


def rdf_xml(nodes, doctype=""):
    return (
        f'{doctype}<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'
        f' xmlns:prov="{PROV}" xmlns:ex="{EX}">\n{nodes}\n</rdf:RDF>\n'
    )


def _lines(syntax):
    return serialize(parse(TURTLE, RdfFormat.TURTLE), format=syntax).decode()


SAMPLES = {
    "ttl": TURTLE,
    "trig": PREFIXES + "{\n" + TURTLE.removeprefix(PREFIXES) + "}\n",
    "nt": _lines(RdfFormat.N_TRIPLES),
    "nq": _lines(RdfFormat.N_QUADS),
    "jsonld": f"""{{
"@context": {{"ex": "{EX}", "prov": "{PROV}", "xsd": "http://www.w3.org/2001/XMLSchema#"}},
"@graph": [
{{"@id": "ex:résumé", "prov:wasDerivedFrom": {{"@id": "ex:report"}}}},
{{"@id": "ex:report", "prov:wasDerivedFrom": {{"@id": "ex:résumé"}}}},
{{"@id": "ex:edit", "@type": "prov:Activity",
 "prov:startedAtTime": {{"@value": "2024-05-01T12:00:00Z", "@type": "xsd:dateTime"}}}}
]}}
""",
    "rdf": rdf_xml(f"""\
<rdf:Description rdf:about="{EX}résumé">
  <prov:wasDerivedFrom rdf:resource="{EX}report"/></rdf:Description>
<rdf:Description rdf:about="{EX}report">
  <prov:wasDerivedFrom rdf:resource="{EX}résumé"/></rdf:Description>
<prov:Activity rdf:about="{EX}edit"><prov:startedAtTime
  rdf:datatype="http://www.w3.org/2001/XMLSchema#dateTime">2024-05-01T12:00:00Z</prov:startedAtTime>
</prov:Activity>"""),
    "provn": prov_n("""\
wasDerivedFrom(ex:résumé, ex:report)
wasDerivedFrom(ex:report, ex:résumé)
activity(ex:edit, 2024-05-01T12:00:00Z, -)"""),
    "provx": prov_xml("""\
<prov:wasDerivedFrom>
  <prov:generatedEntity prov:ref="ex:résumé"/><prov:usedEntity prov:ref="ex:report"/>
</prov:wasDerivedFrom>
<prov:wasDerivedFrom>
  <prov:generatedEntity prov:ref="ex:report"/><prov:usedEntity prov:ref="ex:résumé"/>
</prov:wasDerivedFrom>
<prov:activity prov:id="ex:edit">
  <prov:startTime>2024-05-01T12:00:00Z</prov:startTime>
</prov:activity>"""),
    "json": prov_json("""\
"wasDerivedFrom": {
  "_:1": {"prov:generatedEntity": "ex:résumé", "prov:usedEntity": "ex:report"},
  "_:2": {"prov:generatedEntity": "ex:report", "prov:usedEntity": "ex:résumé"}},
"activity": {"ex:edit": {"prov:startTime": "2024-05-01T12:00:00Z"}}"""),
}


def saved(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def quads_in(path, **options):
    return set(Document(path, **options).quads())


def judged(source, **options):
    """The verdict, and the rules that are broken."""
    [result] = validate(source, **options).results
    errors = {finding.rule.id for finding in result.findings if finding.severity == "error"}
    return result.verdict, errors


def refusal(path, **options):
    [result] = validate(path, **options).results
    assert result.verdict == "error"
    assert result.reason.startswith(str(path))
    return result.reason.removeprefix(str(path))
