"""Real SPARQL servers on loopback, as context managers and as pytest fixtures.

`.ci/install-servers` installs them. Each keeps its files in a temporary folder.
"""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from pyoxigraph import DefaultGraph, NamedNode, Quad, RdfFormat, Triple, parse, serialize

HOST = "127.0.0.1"
VIRTUOSO_DEFAULT = "urn:test:default"
VIRTUOSO_ROW_CAP = 10_000

_START_SECONDS = 120
_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "semantica-conformance"
_SHIMS = Path(__file__).parent / "java"
_direct = build_opener(ProxyHandler({}))


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in sockets]


def _post(url, body, content_type):
    _direct.open(Request(url, body, {"Content-Type": content_type})).close()


def _output(*command):
    return subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    ).stdout


def _quads(data, graph):
    if isinstance(data, Path):
        data = parse(path=data, base_iri=data.resolve().as_uri(), rename_blank_nodes=True)
    elif isinstance(data, str):
        data = parse(data, RdfFormat.TRIG, rename_blank_nodes=True)
    default = NamedNode(graph) if graph else DefaultGraph()
    for statement in data:
        if isinstance(statement, Triple) or isinstance(statement.graph_name, DefaultGraph):
            yield Quad(statement.subject, statement.predicate, statement.object, default)
        else:
            yield statement


class Server:
    """A server that runs inside a `with` block."""

    name: str
    version: str
    url: str
    update_url: str
    has_graphs = True
    _store_url: str

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix=f"{self.name}-"))
        log = self.folder / "output.log"
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                self._configure(), cwd=self.folder, stdout=output, stderr=subprocess.STDOUT
            )
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not self._listening():
                if self.process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{self.name} did not start:\n{log.read_text()}")
                time.sleep(0.1)
            self._prepare()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder)

    def restart(self):
        """Start afresh, empty and on other ports."""
        self.__exit__()
        self.__enter__()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def cpu_seconds(self):
        """What the server has used so far, as Linux counts it."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def load(self, data, graph=None):
        """Add a file, Turtle or TriG text, or quads. `graph` takes the default graph's triples."""
        document = serialize(_quads(data, graph), format=RdfFormat.N_QUADS)
        _post(self._store_url, document, RdfFormat.N_QUADS.media_type)

    def update(self, sparql):
        form = urlencode({"update": sparql}).encode()
        _post(self.update_url, form, "application/x-www-form-urlencoded")

    def clear(self):
        self.update("DROP ALL")

    def _configure(self):
        """Choose ports, write any configuration, and return the command."""
        raise NotImplementedError

    def _prepare(self):
        pass

    def _listening(self):
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0


class Oxigraph(Server):
    name = "oxigraph"

    def __init__(self, *, union_default_graph=False):
        self._options = ["--union-default-graph"] if union_default_graph else []

    @staticmethod
    def program() -> str | None:
        return shutil.which("oxigraph", path=Path(sys.executable).parent) or shutil.which(
            "oxigraph"
        )

    @property
    def version(self):
        return _output(self.program(), "--version").split()[-1]

    def _configure(self):
        [self.port] = free_ports(1)
        base = f"http://{HOST}:{self.port}"
        self.url, self.update_url = f"{base}/query", f"{base}/update"
        self._store_url = f"{base}/store"
        return [self.program(), "serve", "--bind", f"{HOST}:{self.port}", *self._options]


class JavaServer(Server):
    def __init__(self, *, heap="4g", brief=True):
        """In a `brief` run, Java's optimising compiler would cost more than it saves."""
        tuning = [f"-Xmx{heap}", "-XX:+UseSerialGC", *["-XX:TieredStopAtLevel=1"] * brief]
        self._java = [self.program(), *tuning, "-cp", f"{self._jars()}/*"]

    @classmethod
    def _jars(cls):
        return _CACHE / f"{cls.name.partition('_')[0]}-{cls.version}"

    @classmethod
    def program(cls):
        return cls._jars().is_dir() and shutil.which("java")

    def _listening(self):
        # Jetty opens its port before the dataset is served.
        try:
            _post(self.url, b"query=SELECT+(1+AS+?one)+{}", "application/x-www-form-urlencoded")
        except OSError as error:
            return getattr(error, "code", None) == 401
        return True


class Fuseki(JavaServer):
    name = "fuseki"
    version = "5.6.0"

    def __init__(self, *options, union_default_graph=False, **java):
        super().__init__(**java)
        union = ("--set", "tdb2:unionDefaultGraph=true", "--memTDB")
        self._options = (*options, *(union if union_default_graph else ["--mem"]))

    def _configure(self):
        [self.port] = free_ports(1)
        base = f"http://{HOST}:{self.port}/data"
        self.url, self.update_url = f"{base}/query", f"{base}/update"
        self._store_url = f"{base}/data"
        return [
            *self._java,
            "org.apache.jena.fuseki.main.cmds.FusekiMainCmd",
            *("--localhost", f"--port={self.port}", "--quiet", *self._options, "/data"),
        ]


class Rdf4j(JavaServer):
    name = "rdf4j"
    version = "5.2.0"
    _infers = "false"

    def _configure(self):
        [self.port] = free_ports(1)
        self.url = self.update_url = f"http://{HOST}:{self.port}/sparql"
        self._store_url = f"http://{HOST}:{self.port}/store"
        return [*self._java, _SHIMS / "Rdf4j.java", HOST, str(self.port), self._infers]


class Rdf4jRdfs(Rdf4j):
    name = "rdf4j_rdfs"
    _infers = "true"


class Blazegraph(JavaServer):
    name = "blazegraph"
    version = "2.1.4"

    def load(self, data, graph=None):
        """In triples mode, all graphs are merged."""
        quads = _quads(data, graph)
        lines = "".join(f"{quad if self.has_graphs else quad.triple} .\n" for quad in quads)
        # Its parser reads ASCII only.
        escaped = re.sub(r"[^\0-~]", lambda wide: rf"\U{ord(wide[0]):08X}", lines)
        _post(self.url, escaped.encode(), "text/x-nquads" if self.has_graphs else "text/plain")

    def clear(self):
        _direct.open(Request(self.url, method="DELETE")).close()

    def _configure(self):
        [self.port] = free_ports(1)
        self.url = self.update_url = f"http://{HOST}:{self.port}/sparql"
        settings = {
            "journal.AbstractJournal.bufferMode": "MemStore",
            "journal.Journal.gangliaListen": "false",
            "journal.Journal.gangliaReport": "false",
            "journal.Journal.httpdPort": "-1",
        }
        if self.has_graphs:  # otherwise it infers, as it does by default
            settings |= {
                "rdf.sail.truthMaintenance": "false",
                "rdf.store.AbstractTripleStore.axiomsClass": "com.bigdata.rdf.axioms.NoAxioms",
                "rdf.store.AbstractTripleStore.quads": "true",
            }
        file = self.folder / "store.properties"
        file.write_text("".join(f"com.bigdata.{key}={value}\n" for key, value in settings.items()))
        return [*self._java, _SHIMS / "Blazegraph.java", HOST, str(self.port), file]


class BlazegraphTriples(Blazegraph):
    name = "blazegraph_triples"
    has_graphs = False


class Virtuoso(Server):
    """With the row cap and the time limit of Debian's own configuration."""

    name = "virtuoso"
    _N_QUADS = 512

    def __init__(self, *, row_cap=VIRTUOSO_ROW_CAP, seconds=60, buffers=20_000):
        self._row_cap, self._seconds, self._buffers = row_cap, seconds, buffers

    @staticmethod
    def program():
        return shutil.which("isql-vt") and shutil.which("virtuoso-t")

    @property
    def version(self):
        return re.search(r"Version (\d+\.\d+\.\d+)", _output(self.program(), "-?"))[1]

    def load(self, data, graph=None):
        """Virtuoso has no default graph of its own: such triples go to `VIRTUOSO_DEFAULT`."""
        document = self.folder / "load.nq"
        serialize(_quads(data, graph or VIRTUOSO_DEFAULT), document, RdfFormat.N_QUADS)
        self.sql(
            f"DB.DBA.TTLP(file_open('{document.name}'), '', '{VIRTUOSO_DEFAULT}', {self._N_QUADS})"
        )

    def clear(self):
        try:
            while graphs := list(self._graphs() - self._own_graphs)[:200]:
                self.update(" ; ".join(f"CLEAR GRAPH <{graph}>" for graph in graphs))
        except ConnectionError:  # deleting a mix of dates and times can crash 7.2.5
            self.restart()

    def _graphs(self):
        query = "SELECT ?g (COUNT(*) AS ?n) WHERE { GRAPH ?g { ?s ?p ?o } } GROUP BY ?g"
        with _direct.open(f"{self.url}?{urlencode({'query': query, 'format': 'json'})}") as reply:
            return {row["g"]["value"] for row in json.load(reply)["results"]["bindings"]}

    def sql(self, *statements):
        # Without the transaction log, and committing each row: large changes need both.
        script = "; ".join(["log_enable(2, 1)", *statements])
        output = _output("isql-vt", f"{HOST}:{self._sql_port}", "dba", "dba", f"exec={script};")
        if "*** Error" in output:
            raise RuntimeError(output)
        return output

    def _configure(self):
        self.port, self._sql_port = free_ports(2)
        self.url = self.update_url = f"http://{HOST}:{self.port}/sparql"
        (self.folder / "virtuoso.ini").write_text(
            f"[Parameters]\nServerPort = {HOST}:{self._sql_port}\nDisableUnixSocket = 1\n"
            f"DirsAllowed = .\nNumberOfBuffers = {self._buffers}\nCheckpointInterval = 0\n"
            "CaseMode = 2\nMaxQueryMem = 2G\n"
            f"[HTTPServer]\nServerPort = {HOST}:{self.port}\nServerThreads = 10\n"
            f"[SPARQL]\nResultSetMaxRows = {self._row_cap}\n"
            f"MaxQueryExecutionTime = {self._seconds}\n"
        )
        return [self.program(), "-f", "-c", "virtuoso.ini"]

    def _listening(self):
        return "Server online" in (self.folder / "output.log").read_text()

    def _prepare(self):
        self.sql('GRANT SPARQL_UPDATE TO "SPARQL"')
        self._own_graphs = self._graphs()


SERVERS = {kind.name: kind for kind in (Oxigraph, Virtuoso, Fuseki)}
MORE_SERVERS = {kind.name: kind for kind in (Rdf4j, Rdf4jRdfs, Blazegraph, BlazegraphTriples)}
"""They get a part of the tests. Name them in ENDPOINT_SERVERS to give them the others."""


def installed(kind):
    """The server's class. If it is missing, the test skips; in CI, it fails."""
    if not kind.program():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"{kind.name} is not installed: see .ci/install-servers")
    return kind


def _for_the_session(kind):
    @pytest.fixture(scope="session", name=kind.name)
    def fixture():
        with installed(kind)() as running:
            yield running

    return fixture


oxigraph, virtuoso, fuseki = map(_for_the_session, SERVERS.values())
rdf4j, rdf4j_rdfs, blazegraph, blazegraph_triples = map(_for_the_session, MORE_SERVERS.values())


@pytest.fixture(params=os.environ.get("ENDPOINT_SERVERS", "").split() or list(SERVERS))
def server(request):
    """Each of the servers in turn, empty."""
    running = request.getfixturevalue(request.param)
    running.clear()
    return running
