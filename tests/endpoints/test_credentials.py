"""Credentials reach the endpoint, and nothing else."""

import hashlib
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from urllib.request import parse_http_list, parse_keqv_list

import pytest

from semantica_conformance import verify
from semantica_conformance.engines.endpoint.http import EndpointError
from semantica_conformance.engines.endpoint.settings import (
    PASSWORD_VARIABLE,
    TOKEN_VARIABLE,
    USER_VARIABLE,
    Endpoint,
)
from semantica_conformance.engines.endpoint.source import EndpointSource
from semantica_conformance.errors import ConformanceError
from semantica_conformance.validation import validate
from tests.endpoints.mock import Answering, Reply, mock_endpoint
from tests.servers import HOST, Fuseki, installed

SECRET = "s3cret+word"
QUERY = "SELECT ?s WHERE { ?s <urn:p> ?o }"
BASIC = "Basic " + b64encode(f"ann:{SECRET}".encode()).decode()
WAYS = [
    {"user": "ann", "password": SECRET},
    {"token": SECRET},
    {"headers": {"X-Api-Key": SECRET}},
]


@pytest.mark.parametrize(
    ("variables", "header"),
    [
        ({USER_VARIABLE: "ann", PASSWORD_VARIABLE: SECRET}, BASIC),
        ({TOKEN_VARIABLE: f"{SECRET}\n"}, f"Bearer {SECRET}"),
        ({TOKEN_VARIABLE: ""}, None),
    ],
)
def test_credentials_come_from_the_environment(variables, header, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with mock_endpoint(Answering()) as server:
        EndpointSource(server.url).select(QUERY)
    assert server.seen[0].headers["Authorization"] == header


def test_credentials_in_the_url_are_used_and_never_shown():
    with mock_endpoint(Answering()) as server:
        endpoint = Endpoint(server.url.replace("//", "//ann:s3cret%2Bword@") + "?key=k3y")
        EndpointSource(endpoint).select(QUERY)
    assert (server.seen[0].path, server.seen[0].headers["Authorization"]) == (
        "/sparql?key=k3y",
        BASIC,
    )
    assert (endpoint.name, repr(endpoint)) == (server.url, f"Endpoint('{server.url}')")


@pytest.mark.parametrize("settings", WAYS)
def test_a_secret_that_the_server_echoes_is_hidden(settings):
    with (
        mock_endpoint(lambda seen: Reply(500, f"{SECRET} {BASIC} {seen.path}".encode())) as server,
        pytest.raises(EndpointError, match="HTTP 500") as caught,
    ):
        EndpointSource(Endpoint(f"{server.url}?key=k3y", **settings)).select(QUERY)
    assert SECRET not in str(caught.value)
    assert "k3y" not in str(caught.value)
    assert (BASIC in str(caught.value)) == ("user" not in settings)


@pytest.mark.parametrize(
    ("settings", "echo"),
    [
        ({"token": "k3y/k3y"}, r"k3y\/k3y"),
        ({"user": "ann", "password": 'k3y"\xe9'}, r"k3y\"\u00e9"),
        ({"user": "ann", "password": "k3y&k3y"}, "k3y&amp;k3y"),
        ({"user": "k3y"}, "k3y"),
    ],
)
def test_a_secret_is_hidden_when_escaped_or_given_as_the_user(settings, echo):
    with (
        mock_endpoint(Reply(400, f"unknown: {echo}".encode())) as server,
        pytest.raises(EndpointError, match=r"unknown: \*\*\*$"),
    ):
        EndpointSource(Endpoint(server.url, **settings)).select(QUERY)


def test_a_url_given_in_place_of_a_file_is_shown_without_its_credentials():
    [result] = validate(f"http://ann:p@ss@{HOST}/sparql?key=k3y").results
    assert result.source == f"http://{HOST}/sparql"
    assert result.reason.startswith(f"http://{HOST}/sparql is a URL")
    with pytest.raises(ConformanceError, match=f"^http://{HOST}/c.ttl is a URL"):
        verify(f"http://ann:p@ss@{HOST}/c.ttl?key=k3y", "data.ttl")


@pytest.mark.parametrize("settings", WAYS)
@pytest.mark.parametrize("status", [302, 303, 307])
def test_credentials_do_not_follow_a_redirect_to_another_origin(settings, status):
    challenge = Reply(401, headers={"WWW-Authenticate": 'Digest realm="r", nonce="n"'})
    with (
        mock_endpoint(challenge) as other,
        mock_endpoint(Reply(status, headers={"Location": other.url})) as first,
        pytest.raises(EndpointError, match="which credentials do not follow"),
    ):
        EndpointSource(Endpoint(first.url, **settings)).select(QUERY)
    secret_headers = {"Authorization", "X-Api-Key"}
    assert secret_headers & set(first.seen[0].headers)
    assert [secret_headers & set(request.headers) for request in other.seen] == [set()]


@pytest.mark.parametrize(
    ("algorithm", "name", "others"),
    [
        ("SHA-256", "sha256", ""),
        ("SHA-512-256", "sha512_256", ', Digest realm="r", nonce="m", algorithm=MD5'),
        ("MD5", "md5", ', Basic realm="other"'),
    ],
)
def test_digest(algorithm, name, others):
    def digest(*parts):
        return hashlib.new(name, ":".join(parts).encode()).hexdigest()

    def guarded(request):
        given = parse_keqv_list(parse_http_list(request.headers.get("Authorization", "")[7:]))
        counters = [given.get(name, "") for name in ("nonce", "nc", "cnonce", "qop")]
        expected = digest(digest("anné", "r", SECRET), *counters, digest("POST", "/sparql"))
        if given.get("response") == expected:
            return Answering()(request)
        challenge = f'Digest realm="r", nonce="n", qop="auth-int, auth", algorithm={algorithm}'
        return Reply(401, headers={"WWW-Authenticate": challenge + others})

    with mock_endpoint(guarded) as server:
        source = EndpointSource(Endpoint(server.url, user="anné", password=SECRET, auth="digest"))
        assert source.select(QUERY) == source.select(QUERY) == []
    schemes = [request.headers.get("Authorization", "")[:6] for request in server.seen]
    assert schemes == ["", *["Digest"] * (len(schemes) - 1)]


def check_login(url, user, password, auth):
    source = EndpointSource(Endpoint(url, user=user, password=password, auth=auth))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(source.select, [QUERY] * 20)) == [[]] * 20
    with pytest.raises(EndpointError, match=r"401.*did not accept the credentials"):
        EndpointSource(Endpoint(url, user=user, password="wrong", auth=auth)).select(QUERY)
    with pytest.raises(EndpointError, match=f"401.*{USER_VARIABLE}"):
        EndpointSource(Endpoint(url)).select(QUERY)


@pytest.mark.xdist_group("servers")
@pytest.mark.parametrize("auth", ["basic", "digest"])
def test_fuseki_with_a_password(auth, tmp_path):
    passwords = tmp_path / "passwords"
    passwords.write_text(f"ann: {SECRET}\n")
    with installed(Fuseki)(f"--passwd={passwords}", f"--auth={auth}") as server:
        check_login(server.url, "ann", SECRET, auth)


@pytest.mark.xdist_group("servers")
def test_virtuoso_with_digest(virtuoso):
    virtuoso.clear()
    virtuoso.sql("USER_CREATE('ann', 's3cret')", 'GRANT SPARQL_UPDATE TO "ann"')
    check_login(f"{virtuoso.url}-auth", "ann", "s3cret", "digest")


@pytest.mark.parametrize(
    ("url", "settings", "cause"),
    [
        (f"ann:{SECRET}@{HOST}/sparql", {}, "must have the form"),
        (f"http://ann:{SECRET}/x@{HOST}/", {}, "must have the form"),
        ("data.ttl", {}, "must have the form"),
        (f"http://{HOST}/", {"headers": {"X-Key": f"{SECRET}\r\nHost: x"}}, "one line"),
        (f"http://{HOST}/", {"headers": {f"Bearer {SECRET}": "x"}}, "one word"),
        (f"http://{HOST}/", {"token": f"{SECRET}\nx"}, "one line"),
        (f"http://{HOST}/", {"password": SECRET}, "no user"),
        (f"http://{HOST}/", {"user": "ann", "token": SECRET}, "not both"),
        (f"http://{HOST}/", {"timeout": 0}, "timeout"),
        (f"http://{HOST}/", {"retries": -1}, "negative"),
    ],
)
def test_bad_settings_are_refused_without_showing_them(url, settings, cause):
    with pytest.raises(ConformanceError, match=cause) as caught:
        Endpoint(url, **settings)
    assert SECRET not in str(caught.value)
