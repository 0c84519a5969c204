"""An endpoint is certified from one copy of what it serves."""

import pytest

from semantica_conformance import validate
from semantica_conformance.certificates import certify, verify
from semantica_conformance.engines.endpoint.source import EndpointSource
from semantica_conformance.errors import ConformanceError
from semantica_conformance.resources import bundled
from tests.certificates.support import PROLOGUE, outcomes, parts, saved

pytestmark = pytest.mark.xdist_group("servers")

# In the spellings that stores keep.
TRAIL = """:g {
    :report :pages 7 ; :title "Bericht"@de ; prov:qualifiedGeneration [
        prov:activity :writing ; prov:atTime "2024-01-01T00:00:00Z"^^xsd:dateTime ] .
    :writing prov:qualifiedUsage [ prov:entity :data ], [ prov:entity :data ] }
"""


def test_an_endpoint_verifies_against_its_file_until_it_changes(server, output, tmp_path):
    server.load(data := saved(tmp_path / "data.trig", TRAIL))
    assert certify(endpoint=server.url, output=output)
    assert verify(output, endpoint=server.url) and verify(output, data)
    server.load(PROLOGUE + ":g { :data :pages 1 }")
    assert parts(verify(output, endpoint=server.url)) == {"data"}


def test_values_that_a_server_prints_alike_differ(server):
    digests = set()
    values = ("1.00000001e0", "1.00000002e0", "true", "1")
    for value in values:
        server.clear()
        server.load(f"{PROLOGUE} :g {{ :a a prov:Entity ; :p {value} }}")
        digests.add(certify(endpoint=server.url).data_sha256)
    assert len(digests) == len(values)


def test_a_chosen_graph_is_judged_under_the_axioms_of_the_others(server, output):
    server.load(PROLOGUE + ":g { :a a :Report, prov:Activity } :other { :x :y :z }")
    assert certify(endpoint=server.url, graphs=["http://example.org/g"], output=output)
    server.load(PROLOGUE + ":other { :x :y :more }")
    assert verify(output, endpoint=server.url)
    server.load(PROLOGUE + ":other { :Report rdfs:subClassOf prov:Entity }")
    assert not verify(output, endpoint=server.url)
    assert (
        outcomes(certify(endpoint=server.url, graphs=["http://example.org/g"]))["c55"] == "failed"
    )


def test_evidence_on_an_endpoint(server, output):
    server.load(evidence := bundled("fixtures", "evidence", "2.2.trig"))
    found = outcomes(certify(endpoint=server.url, output=output))
    found.pop("stamp-datatype", None)  # a store may rewrite that datatype
    assert found == outcomes(certify(evidence))
    assert verify(output, endpoint=server.url)


def test_a_row_cap_is_paged_through(virtuoso, tmp_path):
    chain = "".join(f":e{n} :after :e{n + 1} . " for n in range(10_050))
    virtuoso.clear()
    virtuoso.load(data := saved(tmp_path / "data.trig", f":g {{ {chain} }}"))
    assert certify(endpoint=virtuoso.url).data_sha256 == certify(data).data_sha256


def test_an_endpoint_that_changes_while_it_is_read_is_not_certified(oxigraph, output):
    class Busy(EndpointSource):
        def statements(self, *arguments):
            yield from super().statements(*arguments)
            oxigraph.load(PROLOGUE + ":g { :late a prov:Entity }")

    oxigraph.clear()
    oxigraph.load(PROLOGUE + TRAIL)
    with pytest.raises(ConformanceError, match="changed while"):
        certify(Busy(oxigraph.url), output=output)
    assert not output.exists()


def test_certify_and_validate_agree_on_a_stamp_that_the_store_rewrites(oxigraph, output):
    oxigraph.clear()
    oxigraph.load(
        PROLOGUE + ':t time:inXSDDateTimeStamp "2024-01-01T00:00:00Z"^^xsd:dateTimeStamp .'
    )
    [result] = validate(endpoint=oxigraph.url).results
    certificate = certify(endpoint=oxigraph.url, output=output)
    undecided = {name for name, outcome in outcomes(certificate).items() if outcome != "passed"}
    assert undecided == {entry.rule.id for entry in result.not_checked} == {"stamp-datatype"}
    assert outcomes(certificate)["stamp-datatype"] == "cantTell"
    assert certificate.verdict == result.verdict and verify(output, endpoint=oxigraph.url)
