"""Reading fetches nothing: neither from the network nor from other files."""

import json
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from semantica_conformance.validation import validate
from tests.inputs.support import EX, PREFIXES, prov_xml, rdf_xml, refusal

DOCTYPES = [
    '<!DOCTYPE r [<!ENTITY x SYSTEM "{}">]>',
    '<!DOCTYPE r [<!ENTITY % p SYSTEM "{}"> %p;]>',
    '<!DOCTYPE r SYSTEM "{}">',
]
USING_AN_ENTITY = {
    "rdf": rdf_xml("<prov:Entity><prov:value>&x;</prov:value></prov:Entity>"),
    "provx": prov_xml('<prov:entity prov:id="ex:e"><prov:value>&x;</prov:value></prov:entity>'),
}


@pytest.fixture
def listener():
    """The URL of a loopback server, and the paths that it has been asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response_only(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_reading_makes_no_network_request(listener, save):
    url, asked = listener
    imports = f"<{url}/a> a prov:Entity ; <http://www.w3.org/2002/07/owl#imports> <{url}/b> ."
    include = f'<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="{url}/include"/>'
    turtle = save("a.ttl", PREFIXES + imports)
    sources = [
        f"{url}/data.ttl",
        save("a.jsonld", json.dumps({"@context": f"{url}/context"})),
        save("b.jsonld", json.dumps({"@context": {"@import": f"{url}/import"}})),
        save("c.jsonld", json.dumps({"@context": {"p": {"@id": EX, "@context": url}}, "p": {}})),
        save("include.rdf", rdf_xml(include)),
        *(
            save(f"{number}.{extension}", doctype.format(f"{url}/dtd") + text)
            for number, doctype in enumerate(DOCTYPES)
            for extension, text in USING_AN_ENTITY.items()
        ),
    ]
    verdicts = [each.verdict for each in validate(turtle, *sources, ontologies=[turtle]).results]
    assert verdicts == ["inconclusive"] + ["error"] * len(sources)
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url}/control").close()
    assert asked == ["/control"]


@pytest.mark.parametrize("doctype", DOCTYPES)
@pytest.mark.parametrize("extension", USING_AN_ENTITY)
def test_an_external_entity_is_never_read(doctype, extension, save):
    outside = save("outside", "private" if "ENTITY x" in doctype else '<!ENTITY x "private">')
    path = save(f"a.{extension}", doctype.format(outside.as_uri()) + USING_AN_ENTITY[extension])
    assert "External entities and DTDs are never read" in refusal(path)
