"""Turns an endpoint's credentials into headers, and keeps them out of messages."""

import hashlib
import html
import json
import re
import threading
from base64 import b64encode
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, quote_plus, unquote, urlsplit

from requests import PreparedRequest, Response
from requests.auth import HTTPDigestAuth
from requests.utils import parse_dict_header

from semantica_conformance.engines.endpoint.settings import Endpoint


class _Digest(HTTPDigestAuth):
    """requests' Digest, with the SHA-512-256 of RFC 7616 and user names in UTF-8."""

    _is_512_256 = False

    def handle_401(self, r: Response, **kwargs: Any) -> Response:
        offers = re.split(r"(?i)(?:^|,)\s*digest\s", r.headers.get("WWW-Authenticate", ""))
        offer = re.split(r",\s*[\w-]+ +[\w-]+=", offers[1])[0] if offers[1:] else ""
        if not {"realm", "nonce"} <= parse_dict_header(offer).keys():
            return r
        offer, self._is_512_256 = re.sub("(?i)SHA-512-256", "SHA-512", offer), "512-256" in offer
        r.headers["WWW-Authenticate"] = f"Digest {offer.replace(', auth', ',auth')}"
        answered: Response = HTTPDigestAuth.handle_401(self, r, **kwargs)
        return answered

    def build_digest_header(self, method: str, url: str) -> str | None:
        header: str | None = HTTPDigestAuth.build_digest_header(self, method, url)
        if header and self._is_512_256:
            given = parse_dict_header(header.removeprefix("Digest "))
            response = _sha_512_256(
                _sha_512_256(self.username, given["realm"], self.password),
                *(given[name] for name in ("nonce", "nc", "cnonce", "qop") if name in given),
                _sha_512_256(method, given["uri"]),
            )
            header = header.replace(str(given["response"]), response)
            header = header.replace('algorithm="SHA-512"', "algorithm=SHA-512-256")
        # http.client writes headers as Latin-1; the name was hashed as UTF-8.
        return header and header.encode().decode("latin-1")


def _sha_512_256(*parts: object) -> str:
    return hashlib.new("sha512_256", ":".join(map(str, parts)).encode()).hexdigest()


class Credentials(threading.local):
    """One per thread, because Digest numbers the requests made with each nonce."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._basic = b64encode(f"{endpoint.user}:{endpoint.password or ''}".encode()).decode()
        self._digest = _Digest(endpoint.user or "", endpoint.password or "")

    def sign(self, request: PreparedRequest) -> None:
        endpoint = self._endpoint
        if endpoint.token:
            request.headers["Authorization"] = f"Bearer {endpoint.token}"
        elif endpoint.user:
            if endpoint.auth == "basic":
                request.headers["Authorization"] = f"Basic {self._basic}"
            self._digest(request)
        request.headers.update(endpoint.headers)

    def hidden_in(self, text: str) -> str:
        """A server's words, without any secret that it echoed."""
        endpoint = self._endpoint
        # Some services take a key as the user, with no password.
        secrets = {endpoint.password or endpoint.user or "", endpoint.token or "", self._basic}
        for value in endpoint.headers.values():
            secrets |= {value, value.rpartition(" ")[2]}
        for url in (endpoint.url, endpoint.update_url or ""):
            secrets |= {unquote(pair.split("=", 1)[-1]) for pair in urlsplit(url).query.split("&")}
        secrets |= {spelling for secret in secrets for spelling in _escaped(secret)}
        for secret in sorted(filter(None, secrets), key=len, reverse=True):
            text = text.replace(secret, "***")
        return text


def _escaped(secret: str) -> Iterator[str]:
    """The secret as a URL, a JSON string or XML would spell it."""
    yield from (quote(secret), quote_plus(secret))
    yield from (html.escape(secret), html.escape(secret, quote=False))
    for ascii_only in (True, False):
        in_json = json.dumps(secret, ensure_ascii=ascii_only)[1:-1]
        yield from (in_json, in_json.replace("/", r"\/"))
