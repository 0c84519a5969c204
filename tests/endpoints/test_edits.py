"""An edit that keeps every count still changes the fingerprint."""

import pytest
from pyoxigraph import Literal, NamedNode, Quad

from semantica_conformance.engines.endpoint.source import EndpointSource
from semantica_conformance.rdf.vocabulary import PROV
from tests.endpoints.comparing import quads
from tests.endpoints.mock import Answering, Reply, mock_endpoint

EDITS = {
    "object": (":g { :a :p :b }", ":g { :a :p :c }"),
    "swap": (":g { :a :p :b . :c :p :d }", ":g { :a :p :d . :c :p :b }"),
    "graph": (":g { :a :p :b } :h { :c :p :d }", ":h { :a :p :b } :g { :c :p :d }"),
    "datatype": (':g { :a :p "2020-01-01"^^xsd:date }', ':g { :a :p "2020-01-01" }'),
    "language": (':g { :a :p "x"@en }', ':g { :a :p "x"@fr }'),
    "blank swap": (":g { :a :p [ :t 1 ] ; :q [ :t 2 ] }", ":g { :a :p [ :t 2 ] ; :q [ :t 1 ] }"),
    "blank link": (":g { _:a :p _:b . _:b :p _:c }", ":g { _:a :p _:b . _:b :p _:a }"),
}


@pytest.mark.parametrize("has_md5", [True, False])
@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_is_noticed(edit, has_md5):
    whole, prints = Answering(relabel=True), []

    def respond(request):
        return whole(request) if has_md5 or "MD5" not in request.query else Reply(400)

    with mock_endpoint(respond) as server:
        for trig in (EDITS[edit][0], *EDITS[edit]):
            whole.store.clear()
            whole.store.extend(quads(trig))
            prints.append(EndpointSource(server.url).fingerprint())
    assert prints[0] == prints[1] != prints[2]


@pytest.mark.xdist_group("servers")
def test_real_servers_show_each_edit_without_sending_their_statements(server, monkeypatch):
    monkeypatch.delattr("semantica_conformance.engines.endpoint.fingerprint._summed_here")
    for edit, states in EDITS.items():
        source, prints = EndpointSource(server.url), []
        for trig in states:
            server.clear()
            server.load(quads(trig))
            prints.append(source.fingerprint())
        assert prints[0] != prints[1] == source.fingerprint(), edit


def test_an_edit_is_noticed_in_a_large_store():
    whole, node = Answering(), NamedNode("urn:a")
    whole.store.extend(Quad(node, PROV.value, Literal(n)) for n in range(100_001))
    with mock_endpoint(whole) as server:
        source = EndpointSource(server.url)
        before = source.fingerprint()
        whole.store.remove(Quad(node, PROV.value, Literal(7)))
        whole.store.add(Quad(node, PROV.value, Literal(-7)))
        assert source.fingerprint() != before
