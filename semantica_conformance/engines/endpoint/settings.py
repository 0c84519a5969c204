"""Where a SPARQL endpoint is, and how to talk to it."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal
from urllib.parse import SplitResult, quote, unquote, urlsplit

from semantica_conformance.arguments import require_type
from semantica_conformance.errors import ConformanceError

USER_VARIABLE = "SEMANTICA_CONFORMANCE_USER"
PASSWORD_VARIABLE = "SEMANTICA_CONFORMANCE_PASSWORD"
TOKEN_VARIABLE = "SEMANTICA_CONFORMANCE_TOKEN"

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_HEADER_VALUE = re.compile(r"[\t\x20-\x7e]*")
_URL_PUNCTUATION = "%/:@!$&'()*+,;=?"
_LONGEST_TIMEOUT = 7 * 24 * 3600


@dataclass(frozen=True, repr=False)
class Endpoint:
    """A SPARQL 1.1 Protocol service. No message, report or `repr` shows its credentials."""

    url: str
    user: str | None = field(default=None, kw_only=True)
    password: str | None = field(default=None, kw_only=True)
    auth: Literal["basic", "digest"] = field(default="basic", kw_only=True)
    """With "digest", the password itself is never sent."""
    token: str | None = field(default=None, kw_only=True)
    """A bearer token."""
    headers: Mapping[str, str] = field(default_factory=dict, kw_only=True, hash=False)
    ca_file: str | Path | None = field(default=None, kw_only=True)
    """PEM certificates to trust in place of the system's."""
    timeout: float = field(default=300.0, kw_only=True)
    """Seconds for each exchange, from looking up the host to the answer's last byte."""
    max_answer: float = field(default=500, kw_only=True)
    """The largest answer to read, in megabytes once decompressed."""
    retries: int = field(default=3, kw_only=True)
    update_url: str | None = field(default=None, kw_only=True)
    """Where updates go, if not to `url`. Validation sends none."""

    def __post_init__(self) -> None:
        for each in fields(self):
            require_type(each.name, getattr(self, each.name), each.type)
        for setting in ("url", "update_url"):
            if (url := getattr(self, setting)) is None:
                continue
            parts = split_url(url)
            if parts.username and self.user is None:
                object.__setattr__(self, "user", unquote(parts.username))
                object.__setattr__(self, "password", unquote(parts.password or "") or self.password)
            object.__setattr__(self, setting, request_url(parts))
        if self.auth not in ("basic", "digest"):
            raise ConformanceError("the authentication scheme must be 'basic' or 'digest'")
        if self.token and self.user:
            raise ConformanceError("give the endpoint a user and password or a token, not both")
        if self.password and not self.user:
            raise ConformanceError(f"the endpoint has a password but no user: set {USER_VARIABLE}")
        if not (math.isfinite(self.timeout) and 0 < self.timeout <= _LONGEST_TIMEOUT):
            raise ConformanceError("the timeout must be more than 0 seconds, and at most a week")
        if not self.max_answer > 0:
            raise ConformanceError("the largest answer must be more than 0 megabytes")
        if self.retries < 0:
            raise ConformanceError("the number of retries cannot be negative")
        if not _HEADER_VALUE.fullmatch(self.token or ""):
            raise ConformanceError("the token must be one line of ASCII text")
        for name, value in self.headers.items():
            if not _HEADER_NAME.fullmatch(name):
                raise ConformanceError("a header's name must be one word, such as X-Api-Key")
            if not _HEADER_VALUE.fullmatch(value):
                raise ConformanceError(f"the header {name} must be one line of ASCII text")

    @classmethod
    def from_environment(cls, url: str, **settings: Any) -> "Endpoint":
        """An endpoint whose credentials, unless given, are in `SEMANTICA_CONFORMANCE_*`."""
        if not (split_url(url).password or settings.keys() & {"user", "password", "token"}):
            settings["user"] = os.environ.get(USER_VARIABLE) or None
            settings["password"] = os.environ.get(PASSWORD_VARIABLE) or None
            settings["token"] = os.environ.get(TOKEN_VARIABLE, "").strip() or None
        return cls(url, **settings)

    @property
    def name(self) -> str:
        return public_name(self.url)

    def __repr__(self) -> str:
        return f"Endpoint({self.name!r})"


def split_url(url: str) -> SplitResult:
    # The message leaves the URL out: one that does not parse may hold a password anywhere.
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            parts.hostname.encode("idna")
            return parts
    except ValueError:
        pass
    raise ConformanceError("an endpoint's URL must have the form http(s)://host[:port]/path")


def request_url(parts: SplitResult) -> str:
    """The URL as it is requested: percent-encoded, with no user, password or fragment."""
    return SplitResult(
        parts.scheme,
        parts.netloc.rpartition("@")[2],
        quote(parts.path, _URL_PUNCTUATION),
        quote(parts.query, _URL_PUNCTUATION),
        "",
    ).geturl()


def public_name(url: str) -> str:
    """A request's URL without its query string, where some services take a key."""
    return url.partition("?")[0]
