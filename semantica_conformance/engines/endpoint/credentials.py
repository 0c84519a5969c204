"""Turns an endpoint's credentials into headers, and keeps them out of messages."""

import hashlib
import html
import json
import threading
from base64 import b64encode
from collections.abc import Callable, Iterator
from email.message import Message
from urllib.parse import quote, quote_plus, unquote, urlsplit
from urllib.request import (
    HTTPDigestAuthHandler,
    HTTPPasswordMgrWithDefaultRealm,
    Request,
    parse_http_list,
    parse_keqv_list,
)

from semantica_conformance.engines.endpoint.settings import Endpoint

_DIGESTS = {"MD5": "md5", "SHA-256": "sha256", "SHA-512-256": "sha512_256"}


class _Digest(HTTPDigestAuthHandler):
    """urllib's Digest calculation, with the algorithms of RFC 7616."""

    def get_algorithm_impls(
        self, algorithm: str
    ) -> tuple[Callable[[str], str], Callable[[str, str], str]]:
        def digest(text: str) -> str:
            return hashlib.new(_DIGESTS[algorithm.upper()], text.encode()).hexdigest()

        return digest, lambda secret, data: digest(f"{secret}:{data}")


class Credentials(threading.local):
    """One per thread, because Digest numbers the requests made with each nonce."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._basic = b64encode(f"{endpoint.user}:{endpoint.password or ''}".encode()).decode()
        self._challenge: dict[str, str] | None = None
        self._passwords = HTTPPasswordMgrWithDefaultRealm()
        self._digest = _Digest(self._passwords)

    def sign(self, request: Request) -> None:
        endpoint = self._endpoint
        if endpoint.token:
            request.add_header("Authorization", f"Bearer {endpoint.token}")
        elif endpoint.user and self._challenge:
            realm, password = self._challenge["realm"], endpoint.password or ""
            self._passwords.add_password(realm, request.full_url, endpoint.user, password)
            answer = self._digest.get_authorization(request, self._challenge)
            # http.client writes headers as Latin-1; the name was hashed as UTF-8.
            request.add_header("Authorization", f"Digest {answer}".encode().decode("latin-1"))
        elif endpoint.user and endpoint.auth == "basic":
            request.add_header("Authorization", f"Basic {self._basic}")
        for name, value in endpoint.headers.items():
            request.add_header(name, value)

    def take_challenge(self, headers: Message) -> bool:
        """Whether a 401 holds a Digest challenge, which `sign` will now answer."""
        for header in headers.get_all("WWW-Authenticate", []):
            scheme, _, parameters = header.partition(" ")
            if self._endpoint.user and scheme.lower() == "digest":
                pairs = [pair for pair in parse_http_list(parameters) if pair.partition("=")[2]]
                challenge = parse_keqv_list(pairs)
                if (
                    {"realm", "nonce"} <= challenge.keys()
                    and challenge.get("algorithm", "MD5").upper() in _DIGESTS
                    and "auth" in challenge.get("qop", "auth").replace(",", " ").split()
                ):
                    self._challenge = challenge | ({"qop": "auth"} if "qop" in challenge else {})
                    return True
        return False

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
