"""A small SPARQL server, for the faults that the real ones cannot be made to show."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

from pyoxigraph import QueryResultsFormat, RdfFormat, Store

from semantica_conformance.engines.endpoint.dialect import known_dialects
from semantica_conformance.engines.endpoint.source import GREETING
from tests.servers import HOST

JSON = "application/sparql-results+json"


@dataclass
class Seen:
    method: str
    path: str
    headers: Message
    form: dict

    @property
    def query(self):
        return self.form.get("query", [""])[0]

    @property
    def is_recognising(self):
        signatures = filter(None, (each.signature for each in known_dialects(None)))
        return self.query == GREETING or any(each in self.query for each in signatures)


@dataclass
class Reply:
    status: int = 200
    body: object = b""
    """Bytes, or an iterator of bytes to send piece by piece."""
    headers: dict = field(default_factory=dict)


def results(document, status=200, **headers):
    return Reply(status, json.dumps(document).encode(), {"Content-Type": JSON, **headers})


class Answering:
    """Answers from an Oxigraph store. It can cap answers silently, and relabel as Jena does."""

    def __init__(self, trig="", *, cap=None, relabel=False):
        self.store, self.cap, self.relabel = Store(), cap, relabel
        self.store.load(trig, RdfFormat.TRIG)

    def solutions(self, query):
        return self.store.query(query)

    def document(self, query):
        document = json.loads(self.solutions(query).serialize(format=QueryResultsFormat.JSON))
        rows = document["results"]["bindings"] = document["results"]["bindings"][: self.cap]
        labels = {}
        for row in rows if self.relabel else ():
            for term in (row[name] for name in document["head"]["vars"] if name in row):
                if term["type"] == "bnode":
                    term["value"] = labels.setdefault(term["value"], f"b{len(labels)}")
        return document

    def __call__(self, request):
        return results(self.document(request.query))


def in_turn(*replies, then=None):
    """Give these replies, and after them answer properly. Recognising the store takes no turn."""
    waiting, then = list(replies), then or Answering()

    def respond(request):
        return waiting.pop(0) if waiting and not request.is_recognising else then(request)

    return respond


@contextmanager
def mock_endpoint(respond, tls=None):
    """Yield a server with `url`, and with `seen`, the requests that it got."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            request = Seen(self.command, self.path, self.headers, parse_qs(body.decode()))
            server.seen.append(request)
            reply = respond(request) if callable(respond) else respond
            if reply is None:
                return
            with suppress(ConnectionError):
                self.send_response_only(reply.status)
                for name, value in reply.headers.items():
                    self.send_header(name, value)
                self.end_headers()
                for piece in [reply.body] if isinstance(reply.body, bytes) else reply.body:
                    self.wfile.write(piece)

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((HOST, 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.seen = []
        server.url = f"{'https' if tls else 'http'}://{HOST}:{server.server_port}/sparql"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
