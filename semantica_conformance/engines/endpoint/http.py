"""Carries SPARQL 1.1 Protocol requests: redirects, retries, timeouts and one-line errors."""

import gzip
import ssl
import threading
import time
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, IncompleteRead
from urllib.error import URLError
from urllib.parse import urljoin, urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from SPARQLWrapper import INSERT, POST, SELECT, SPARQLWrapper

from semantica_conformance import __version__
from semantica_conformance.engines.endpoint.credentials import Credentials
from semantica_conformance.engines.endpoint.settings import (
    PASSWORD_VARIABLE,
    TOKEN_VARIABLE,
    USER_VARIABLE,
    Endpoint,
    public_name,
    request_url,
    split_url,
)
from semantica_conformance.errors import ConformanceError
from semantica_conformance.progress import doing
from semantica_conformance.text import printable

# Both formats have a closing mark, so an answer that was cut off cannot pass for a whole one.
_ACCEPT = "application/sparql-results+json, application/sparql-results+xml;q=0.8"
_REDIRECTS = {301, 302, 303, 307, 308}
_NOT_CARRIED_OUT = {408, 429, 503}
_GATEWAY_FAILURES = {502, 504}
_MOST_HOPS = 8
_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 120.0
_LONGEST_QUOTATION = 200


class EndpointError(ConformanceError):
    """The endpoint cannot be used."""


class RequestFailed(EndpointError):
    """One request failed in a way that the next might not."""

    def __init__(self, url: str, cause: str) -> None:
        super().__init__(f"{public_name(url)} {cause}")
        self.cause = cause


@dataclass
class Traffic:
    """HTTP requests, and the bytes of their bodies as they crossed the wire."""

    requests: int = 0
    sent: int = 0
    received: int = 0


@dataclass(frozen=True)
class Response:
    url: str
    status: int
    headers: Message
    body: bytes

    @property
    def is_web_page(self) -> bool:
        return self.body[:100].lstrip().lower().startswith((b"<!doctype html", b"<html")) or (
            self.headers.get_content_type() in ("text/html", "application/xhtml+xml")
        )


class _Operation(SPARQLWrapper):
    """SPARQLWrapper encodes each request. `Connection` sends it, because SPARQLWrapper's own
    opener is process-wide, takes no CA, and hands credentials to any host it is redirected to.
    """

    def __init__(self, url: str, text: str, kind: str) -> None:
        self._kind = kind
        super().__init__(url, agent=f"semantica-conformance/{__version__} (SPARQLWrapper)")
        self.setQuery(text)
        self.setMethod(POST)
        self.setOnlyConneg(True)
        self.addCustomHttpHeader("Accept", _ACCEPT if kind == SELECT else "*/*")
        self.addCustomHttpHeader("Accept-Encoding", "gzip")

    def _parseQueryType(self, query: str) -> str:
        # Left to guess, it sends a SELECT as an update if a comment says "add" or "drop".
        return self._kind

    def request(self) -> Request:
        return self._createRequest()


class Connection:
    """Safe to use from any thread."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.traffic = Traffic()
        self._credentials = Credentials(endpoint)
        self._lock = threading.Lock()
        self._resume_at = 0.0
        self._opener = OpenerDirector()
        for handler in (ProxyHandler(), HTTPHandler(), HTTPSHandler(context=_trust(endpoint))):
            self._opener.add_handler(handler)

    def query(
        self, query: str, default_graphs: Sequence[str] = (), *, retry: bool = True
    ) -> Response:
        operation = _Operation(self.endpoint.url, query, SELECT)
        for graph in default_graphs:
            operation.addParameter("default-graph-uri", graph)
        retries = self.endpoint.retries if retry else 0
        return self._perform(operation.request(), retries, repeatable=True)

    def update(self, update: str) -> None:
        """Send an update. It is repeated only if the server says that it did not carry it out."""
        operation = _Operation(self.endpoint.update_url or self.endpoint.url, update, INSERT)
        self._perform(operation.request(), self.endpoint.retries, repeatable=False)

    def quote(self, words: str) -> str:
        """A server's words as part of a one-line message."""
        paragraph = self._credentials.hidden_in(words).strip().split("\n\n")[0]
        line = printable(" ".join(paragraph.split()))
        return line if len(line) <= _LONGEST_QUOTATION else f"{line[:_LONGEST_QUOTATION]}..."

    def _perform(self, request: Request, retries: int, *, repeatable: bool) -> Response:
        url, pause = request.full_url, _FIRST_PAUSE
        while True:
            time.sleep(max(0.0, self._resume_at - time.monotonic()))
            wait = pause
            try:
                response = self._follow(request)
            except (OSError, HTTPException, EOFError, zlib.error) as error:
                reason = error.reason if isinstance(error, URLError) else error
                failure = self._transport_failure(url, reason)
                transient = repeatable and not isinstance(reason, TimeoutError | ssl.SSLError)
            else:
                if 200 <= response.status < 300:
                    return response
                failure = self._refusal(url, response)
                transient = response.status in _NOT_CARRIED_OUT or (
                    repeatable and response.status in _GATEWAY_FAILURES
                )
                wait = max(pause, _retry_after(response.headers))
            if not (transient and retries):
                raise failure
            if wait > _LONGEST_PAUSE:
                raise EndpointError(f"{failure}; it asks to be left for {wait:,.0f} seconds")
            doing(f"Trying again in {wait:.1f} s: {failure}")
            with self._lock:  # every thread waits: the server asked it of the client
                self._resume_at = max(self._resume_at, time.monotonic() + wait)
            retries, pause = retries - 1, min(pause * 2, _LONGEST_PAUSE)

    def _follow(self, original: Request) -> Response:
        """Send a request, answering a Digest challenge and following redirects."""
        url, body, challenged = original.full_url, original.data, False
        trusted = True
        for _ in range(_MOST_HOPS):
            request = Request(url, body, dict(original.headers))
            trusted = trusted and _origin(url) == _origin(original.full_url)
            if trusted:
                self._credentials.sign(request)
            response = self._exchange(request)
            if response.status == HTTPStatus.UNAUTHORIZED and trusted and not challenged:
                challenged = self._credentials.take_challenge(response.headers)
                if challenged:
                    continue
            if response.status not in _REDIRECTS or "Location" not in response.headers:
                return response
            url, challenged = _redirected(url, response.headers["Location"]), False
            if response.status == HTTPStatus.SEE_OTHER:
                body = None
        raise EndpointError(f"{public_name(original.full_url)} redirects in a loop")

    def _exchange(self, request: Request) -> Response:
        deadline = time.monotonic() + self.endpoint.timeout
        with self._lock:
            self.traffic.requests += 1
            self.traffic.sent += len(request.data) if isinstance(request.data, bytes) else 0
        reply: HTTPResponse
        with self._opener.open(request, timeout=self.endpoint.timeout) as reply:
            chunks = []
            while chunk := reply.read1(1 << 20):
                chunks.append(chunk)
                if time.monotonic() > deadline:  # the socket's timeout restarts at every read
                    raise TimeoutError
            body = b"".join(chunks)
            with self._lock:
                self.traffic.received += len(body)
            if reply.length:
                raise IncompleteRead(body, reply.length)
        if reply.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip"):
            body = gzip.decompress(body)
        return Response(request.full_url, reply.status, reply.headers, body)

    def _transport_failure(self, url: str, reason: object) -> EndpointError:
        if isinstance(reason, ssl.SSLCertVerificationError):
            return EndpointError(
                f"{public_name(url)} has a certificate that is not trusted "
                f"({reason.verify_message}); for a private CA, use --ca-file"
            )
        if isinstance(reason, TimeoutError):
            return RequestFailed(
                url, f"did not answer within the --timeout of {self.endpoint.timeout:g} s"
            )
        if isinstance(reason, ConnectionRefusedError):
            return EndpointError(f"{public_name(url)} cannot be reached: connection refused")
        if isinstance(reason, ConnectionError | IncompleteRead | EOFError):
            return RequestFailed(url, "closed the connection before the end of its answer")
        return RequestFailed(url, f"cannot be reached: {self.quote(str(reason))}")

    def _refusal(self, url: str, response: Response) -> EndpointError:
        status, endpoint = response.status, self.endpoint
        phrase = next((known.phrase for known in HTTPStatus if known == status), "")
        cause = f"answered HTTP {status} {phrase}".rstrip()
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            if _origin(response.url) != _origin(url):
                cause += (
                    f" after a redirect to {self.quote(public_name(response.url))}, "
                    "which credentials do not follow"
                )
            elif endpoint.user or endpoint.token or endpoint.headers:
                cause += ": it did not accept the credentials"
            else:
                cause += f": set {USER_VARIABLE} and {PASSWORD_VARIABLE}, or {TOKEN_VARIABLE}"
        elif status in (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED):
            cause += ": check that this is the URL of a SPARQL service that accepts POST"
        else:
            if response.body.strip() and not response.is_web_page:
                cause += f": {self.quote(response.body.decode(errors='replace'))}"
            if status != HTTPStatus.TOO_MANY_REQUESTS and "Retry-After" not in response.headers:
                return RequestFailed(url, cause)
        return EndpointError(f"{public_name(url)} {cause}")


def _trust(endpoint: Endpoint) -> ssl.SSLContext | None:
    if not endpoint.ca_file and endpoint.url.startswith("http:"):
        return None
    try:
        return ssl.create_default_context(cafile=endpoint.ca_file)
    except ssl.SSLError as error:
        raise ConformanceError(f"{endpoint.ca_file} holds no PEM certificate") from error
    except OSError as error:
        raise ConformanceError(f"cannot read {endpoint.ca_file}: {error.strerror}") from error


def _origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


def _redirected(url: str, location: str) -> str:
    try:
        target = split_url(urljoin(url, location))
    except (ConformanceError, ValueError):
        raise EndpointError(f"{public_name(url)} redirects to a URL that is not HTTP") from None
    if url.startswith("https:") and target.scheme != "https":
        raise EndpointError(f"{public_name(url)} redirects from HTTPS to plain HTTP")
    return request_url(target)


def _retry_after(headers: Message) -> float:
    """The seconds that Retry-After asks for, as a number or as a date."""
    value = headers.get("Retry-After", "").strip()
    if value.isdecimal():
        return float(value)
    date = parsedate_tz(value)
    try:
        return mktime_tz(date) - time.time() if date else 0.0
    except (ValueError, OverflowError):
        return 0.0
