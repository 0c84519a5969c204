"""An exchange is bounded in time and in size, whatever the server does."""

import socket
import threading
import time
import zlib
from contextlib import contextmanager, suppress
from itertools import repeat

import pytest

from semantica_conformance.engines.endpoint.http import EndpointError
from semantica_conformance.engines.endpoint.settings import Endpoint
from semantica_conformance.engines.endpoint.source import EndpointSource
from semantica_conformance.errors import IncompleteAnswer
from tests.endpoints.mock import JSON, Reply, in_turn, mock_endpoint
from tests.servers import HOST
from tests.support import run_command

QUERY = "SELECT ?s WHERE { ?s ?p ?o }"
SPACES = b" " * 100_000


def select(url, **settings):
    return EndpointSource(Endpoint(url, **settings)).select(QUERY)


def endless_gzip():
    packer = zlib.compressobj(wbits=31)
    while True:
        yield packer.compress(SPACES * 10) + packer.flush(zlib.Z_SYNC_FLUSH)


@contextmanager
def dripping(opening, drop):
    """A server that never finishes what it has begun to say."""
    done = threading.Event()

    def serve():
        with suppress(OSError), listener.accept()[0] as client:
            client.sendall(opening)
            while not done.wait(0.02):
                client.sendall(drop)

    with socket.create_server((HOST, 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"{HOST}:{listener.getsockname()[1]}"
        done.set()


@pytest.mark.parametrize(
    ("scheme", "opening", "drop"),
    [
        ("http", b"HTTP/1.1 200 ", b"K"),
        ("http", b"HTTP/1.1 200 OK\r\nX-Slow: ", b"a"),
        ("http", b"", b"HTTP/1.1 100 Continue\r\n\r\n"),
        ("http", b"HTTP/1.1 200 OK\r\n\r\n", b" "),
        ("http", b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n", b"0"),
        ("https", b"\x16\x03\x03\x3f\xff", b"\x02"),
    ],
    ids=["status", "header", "continue", "body", "chunk size", "handshake"],
)
def test_the_timeout_covers_whatever_drips(scheme, opening, drop):
    with dripping(opening, drop) as place, pytest.raises(EndpointError, match=r"--timeout of 0\.2"):
        select(f"{scheme}://{place}/", timeout=0.2)


def test_redirects_share_one_timeout():
    def slow(_):
        time.sleep(0.1)
        return Reply(307, headers={"Location": "/sparql"})

    with mock_endpoint(slow) as server, pytest.raises(EndpointError, match="--timeout"):
        select(server.url, timeout=0.25)
    assert len(server.seen) <= 3


@pytest.mark.parametrize("compressed", [False, True])
def test_an_endless_answer_spoils_its_query(compressed):
    body, encoding = (endless_gzip(), "gzip") if compressed else (repeat(SPACES), "identity")
    endless = Reply(200, body, {"Content-Type": JSON, "Content-Encoding": encoding})
    with (
        mock_endpoint(in_turn(endless)) as server,
        pytest.raises(IncompleteAnswer, match="larger than the --max-answer of 2 MB"),
    ):
        select(server.url, max_answer=2)


@pytest.mark.parametrize(
    ("status", "headers", "cause"),
    [
        (500, {}, "HTTP 500"),
        (401, {"WWW-Authenticate": 'Digest realm="r", nonce="n"'}, "HTTP 401"),
        (302, {"Location": "/sparql"}, "in a loop"),
    ],
)
def test_an_endless_refusal_is_not_read_to_its_end(status, headers, cause):
    with (
        mock_endpoint(Reply(status, repeat(SPACES), headers)) as server,
        pytest.raises(EndpointError, match=cause),
    ):
        select(server.url, user="ann", password="s3cret")


def test_an_endpoint_that_never_stops_talking_is_exit_2():
    with mock_endpoint(Reply(200, repeat(SPACES), {"Content-Type": JSON})) as server:
        done = run_command("validate", "--endpoint", server.url, "--max-answer", "3")
    assert done.returncode == 2
    assert "--max-answer of 3 MB" in " ".join((done.stdout + done.stderr).split())
