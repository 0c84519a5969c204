"""Sends one HTTP request through requests, and reads its answer within a deadline and a size."""

import ssl
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

from requests import PreparedRequest, Response
from requests.adapters import HTTPAdapter
from requests.utils import get_environ_proxies
from urllib3 import HTTPResponse

from semantica_conformance.errors import ConformanceError

_PIECE = 1 << 20


class TooLarge(Exception):
    """An answer passed its limit, as sent or once decompressed."""


@dataclass
class Traffic:
    """HTTP requests, and the bytes of their bodies as they crossed the wire."""

    requests: int = 0
    sent: int = 0
    received: int = 0


class Wire(HTTPAdapter):
    """Used without a Session, which would follow redirects and read ~/.netrc."""

    def __init__(self, ca_file: str | Path | None) -> None:
        super().__init__()
        self.traffic = Traffic()
        self._ca_file = ca_file and _checked(ca_file)
        self._lock = threading.Lock()

    def cert_verify(self, conn: Any, *_: Any, **__: Any) -> None:
        """Without a file, urllib3 trusts the system's certificates, not those of certifi."""
        conn.ca_certs = self._ca_file

    def send(self, request: PreparedRequest, *_: Any, **limits: Any) -> Response:
        """The whole answer by the `deadline`, if its body is at most `most_bytes` long.

        A socket's timeout restarts at every byte and leaves out the look-up of the host, so
        another thread does the waiting.
        """
        answer: Future[Response] = Future()
        reading: list[HTTPResponse] = []
        if (seconds := limits["deadline"] - time.monotonic()) <= 0:
            raise TimeoutError

        def exchange() -> None:
            try:
                proxies = get_environ_proxies(str(request.url))
                proxies.pop("all", None)  # usually SOCKS, and meant for other programs
                response = HTTPAdapter.send(self, request, timeout=seconds, proxies=proxies)
                reading.append(response.raw)
                with response.raw as stream:
                    response.raw = self._body(stream, **limits)
                answer.set_result(response)
            except BaseException as error:
                answer.set_exception(error)

        with self._lock:
            self.traffic.requests += 1
            self.traffic.sent += int(request.headers.get("Content-Length", 0))
        threading.Thread(target=exchange, daemon=True).start()
        try:
            return answer.result(seconds)
        except TimeoutError:
            for stream in reading:
                with suppress(OSError, ValueError, RuntimeError):  # it has just ended
                    stream.shutdown()
            raise

    def _body(self, stream: HTTPResponse, deadline: float, most_bytes: int) -> BytesIO:
        body = BytesIO()
        while piece := stream.read1(_PIECE, decode_content=True):
            body.write(piece)
            if stream.status >= 300 and body.tell() >= _PIECE:
                break  # enough of a refusal to quote
            if max(body.tell(), stream.tell()) > most_bytes:
                body.close()
                raise TooLarge
            if time.monotonic() > deadline:
                raise TimeoutError
        with self._lock:
            self.traffic.received += stream.tell()
        body.seek(0)
        return body


def _checked(ca_file: str | Path) -> str:
    try:
        ssl.create_default_context(cafile=ca_file)
    except ssl.SSLError as error:
        raise ConformanceError(f"{ca_file} holds no PEM certificate") from error
    except OSError as error:
        raise ConformanceError(f"cannot read {ca_file}: {error.strerror}") from error
    return str(ca_file)
