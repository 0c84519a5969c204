"""Carries SPARQL 1.1 Protocol requests: redirects, retries, timeouts and one-line errors."""

import re
import ssl
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import urljoin, urlsplit

import urllib3.exceptions
from requests import Request
from requests.exceptions import ProxyError
from requests.hooks import dispatch_hook
from SPARQLWrapper import INSERT, POST, SELECT, SPARQLWrapper
from urllib3 import Retry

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
from semantica_conformance.engines.endpoint.wire import TooLarge, Wire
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
_MEGABYTE = 1_000_000
_JAVA_CAUSE = re.compile(
    r"^(?:Caused by: )?(?:[\w$]+\.)+([\w$]+(?:Exception|Error)\b.*)", re.MULTILINE
)

Parameters = Sequence[tuple[str, str]]


class EndpointError(ConformanceError):
    """The endpoint cannot be used."""


class RequestFailed(EndpointError):
    """One request failed in a way that the next might not."""

    def __init__(self, url: str, cause: str) -> None:
        super().__init__(f"{public_name(url)} {cause}")
        self.cause = cause


@dataclass(frozen=True)
class Response:
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def media_type(self) -> str:
        return self.headers.get("Content-Type", "text/plain").partition(";")[0].strip().lower()

    @property
    def is_web_page(self) -> bool:
        return self.body[:100].lstrip().lower().startswith((b"<!doctype html", b"<html")) or (
            self.media_type in ("text/html", "application/xhtml+xml")
        )


def _request(url: str, text: str, kind: str, parameters: Parameters = ()) -> Request:
    """SPARQLWrapper encodes each request. `Connection` sends it, because SPARQLWrapper's own
    opener is process-wide, takes no CA, and hands credentials to any host it is redirected to.
    """
    operation = SPARQLWrapper(url, agent=f"semantica-conformance/{__version__} (SPARQLWrapper)")
    # setQuery would guess the kind, and take a SELECT for an update if a comment says "drop".
    operation.queryString, operation.queryType = text, kind
    operation.setMethod(POST)
    operation.setOnlyConneg(True)
    operation.addCustomHttpHeader("Accept", _ACCEPT if kind == SELECT else "*/*")
    operation.addCustomHttpHeader("Accept-Encoding", "gzip")
    for name, value in parameters:
        operation.addParameter(name, value)
    built = operation._createRequest()  # it has no public way to build without sending
    return Request("POST", url, dict(built.header_items()), data=built.data)


class Connection:
    """Safe to use from any thread."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._wire = Wire(endpoint.ca_file)
        self.traffic = self._wire.traffic
        self._credentials = Credentials(endpoint)
        self._lock = threading.Lock()
        self._resume_at = 0.0

    def query(self, query: str, parameters: Parameters = (), *, retry: bool = True) -> Response:
        request = _request(self.endpoint.url, query, SELECT, parameters)
        return self._perform(request, self.endpoint.retries if retry else 0, repeatable=True)

    def update(self, update: str) -> None:
        """Send an update. It is repeated only if the server says that it did not carry it out."""
        request = _request(self.endpoint.update_url or self.endpoint.url, update, INSERT)
        self._wire.close()  # lost on a connection gone stale, it could not be repeated
        self._perform(request, self.endpoint.retries, repeatable=False)

    def quote(self, words: str) -> str:
        """A server's words as part of a one-line message."""
        paragraph = self._credentials.hidden_in(words).strip().split("\n\n")[0]
        line = printable(" ".join(paragraph.split()))
        return line if len(line) <= _LONGEST_QUOTATION else f"{line[:_LONGEST_QUOTATION]}..."

    def _perform(self, request: Request, retries: int, *, repeatable: bool) -> Response:
        """urllib3 decides on retries, but in its own loop a lost body would not be repeated."""
        url = str(request.url)
        policy = Retry(
            retries,
            allowed_methods=None,
            status_forcelist=_NOT_CARRIED_OUT | (_GATEWAY_FAILURES if repeatable else set()),
            backoff_factor=_FIRST_PAUSE,
            backoff_max=_LONGEST_PAUSE,
            retry_after_max=sys.maxsize,
        )
        while True:
            time.sleep(max(0.0, self._resume_at - time.monotonic()))
            wait = _FIRST_PAUSE
            try:
                response = self._follow(request)
            except TooLarge:
                limit = f"--max-answer of {self.endpoint.max_answer:g} MB"
                raise RequestFailed(url, f"sent an answer larger than the {limit}") from None
            except (OSError, urllib3.exceptions.HTTPError) as error:
                *_, reason = _causes(error)
                failure = self._transport_failure(url, error, reason)
                transient = repeatable and not isinstance(reason, TimeoutError | ssl.SSLError)
            else:
                if 200 <= response.status < 300:
                    return response
                failure = self._refusal(url, response)
                transient = policy.is_retry("POST", response.status)
                with suppress(urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
                    wait = policy.parse_retry_after(response.headers.get("Retry-After", ""))
            if not (transient and policy.total):
                raise failure
            policy = policy.increment("POST")
            if (wait := max(wait, _FIRST_PAUSE, policy.get_backoff_time())) > _LONGEST_PAUSE:
                raise EndpointError(f"{failure}; it asks to be left for {wait:,.0f} seconds")
            doing(f"Trying again in {wait:.1f} s: {failure}")
            with self._lock:  # every thread waits: the server asked it of the client
                self._resume_at = max(self._resume_at, time.monotonic() + wait)

    def _follow(self, original: Request) -> Response:
        """Send a request and follow its redirects, with one deadline for them all."""
        limits = {
            "deadline": time.monotonic() + self.endpoint.timeout,
            "most_bytes": self.endpoint.max_answer * _MEGABYTE,
        }
        first = url = str(original.url)
        body, trusted = original.data, True
        for _ in range(_MOST_HOPS):
            request = Request("POST" if body else "GET", url, original.headers, data=body).prepare()
            if trusted := trusted and _origin(url) == _origin(first):
                self._credentials.sign(request)
            reply = self._wire.send(request, **limits)
            reply = dispatch_hook("response", request.hooks, reply, **limits)  # answers Digest
            if reply.status_code not in _REDIRECTS or "Location" not in reply.headers:
                return Response(url, reply.status_code, reply.headers, reply.raw.getvalue())
            url = _redirected(url, reply.headers["Location"])
            if reply.status_code == HTTPStatus.SEE_OTHER:
                body = None
        raise EndpointError(f"{public_name(first)} redirects in a loop")

    def _transport_failure(self, url: str, error: Exception, reason: object) -> EndpointError:
        if isinstance(reason, ssl.SSLCertVerificationError):
            return EndpointError(
                f"{public_name(url)} has a certificate that is not trusted "
                f"({reason.verify_message}); for a private CA, use --ca-file"
            )
        if isinstance(reason, TimeoutError):
            return RequestFailed(
                url, f"did not answer within the --timeout of {self.endpoint.timeout:g} s"
            )
        unreached = "cannot be reached" + " through the proxy" * isinstance(error, ProxyError)
        if isinstance(reason, ConnectionRefusedError):
            return EndpointError(f"{public_name(url)} {unreached}: connection refused")
        if isinstance(reason, ConnectionError) or isinstance(error, urllib3.exceptions.HTTPError):
            return RequestFailed(url, "closed the connection before the end of its answer")
        # requests' own words for a URL that it cannot parse would show a proxy's password.
        words = "a URL is malformed" if isinstance(error, ValueError) else self.quote(str(reason))
        return RequestFailed(url, f"{unreached}: {words}")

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
                cause += f": {self.quote(_stated_cause(response.body.decode(errors='replace')))}"
            if status != HTTPStatus.TOO_MANY_REQUESTS and "Retry-After" not in response.headers:
                return RequestFailed(url, cause)
        return EndpointError(f"{public_name(url)} {cause}")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """requests and urllib3 each wrap what the socket raised."""
    while error:
        yield error
        if not type(error).__module__.startswith(("requests", "urllib3")):
            return
        error = error.__cause__ or error.__context__


def _stated_cause(body: str) -> str:
    """A Java server may echo the query, and then a stack trace that ends with the cause."""
    causes: list[str] = _JAVA_CAUSE.findall(body)
    return causes[-1] if causes else body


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
