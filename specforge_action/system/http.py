"""HTTP with bounded replies, and credentials that go only to the host they were meant for."""

import http.client
import json
import ssl
import time
import urllib.error
import urllib.request
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

from ..basics.about import NAME, VERSION
from ..basics.limits import FILE_BYTES
from ..basics.text import redact
from ..documents.json_text import load_json

_MOST_REDIRECTS = 5
_STRICT_CHECKS = range(79, 95)  # OpenSSL's codes for an invalid authority, and for what only X509_STRICT refuses


class Unreachable(Exception):
    """No complete reply came. `kind` is "connect", "timeout" or "dropped"."""

    def __init__(self, kind: str, detail: object) -> None:
        super().__init__(str(detail) or type(detail).__name__)
        self.kind = kind
        self.fix = _certificate_fix(detail) if isinstance(detail, ssl.SSLCertVerificationError) else ""


def _certificate_fix(error: ssl.SSLCertVerificationError) -> str:
    """Trying again can't help here."""
    if getattr(error, "verify_code", None) in _STRICT_CHECKS:
        return (
            "Python 3.13 and later check certificates strictly. Issue the authority again with "
            "`basicConstraints=critical,CA:TRUE` and `keyUsage=critical,keyCertSign`, and give it and the server's "
            "certificate key identifiers"
        )
    return "If a private authority signed its certificate, set SSL_CERT_FILE to a file that holds it"


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes

    def json(self) -> Any:
        """None if the body isn't JSON."""
        try:
            return load_json(self.body.decode("utf-8", "replace"))
        except ValueError:
            return None

    def retry_after(self) -> float | None:
        try:
            if "retry-after-ms" in self.headers:
                return max(0.0, float(self.headers["retry-after-ms"]) / 1000)
            value = self.headers.get("retry-after", "").strip()
            if value.replace(".", "", 1).isdigit():
                return float(value)
            return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
        except (ValueError, OverflowError):
            return None


class _KeepRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_: Any) -> None:
        return None


def _origin(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return parts.scheme, parts.netloc.lower()


class Client:
    def __init__(self, base_url: str, token: str, timeout: float, scheme: str = "Bearer") -> None:
        self.base_url, self._token, self._timeout = base_url.rstrip("/"), token, timeout
        self._scheme = scheme
        self._opener = urllib.request.build_opener(_KeepRedirects)

    def redact(self, text: str) -> str:
        return redact(text, self._token)

    def send(self, method: str, url: str, headers: Mapping[str, str], payload: Any = None) -> Response:
        for _ in range(_MOST_REDIRECTS):
            response = self._send_once(method, url, headers, payload)
            if response.status not in (301, 302, 307, 308) or "location" not in response.headers:
                return response
            url, before = urljoin(url, response.headers["location"]), url
            if _origin(url) != _origin(before):  # any other header may be a credential
                headers = {name: value for name, value in headers.items() if name in ("Accept", "Content-Type")}
        raise Unreachable("connect", "too many redirects")

    def _send_once(self, method: str, url: str, extra: Mapping[str, str], payload: Any) -> Response:
        headers, deadline = {"User-Agent": f"{NAME}/{VERSION}", **extra}, time.monotonic() + self._timeout
        body = None if payload is None else json.dumps(payload).encode()
        if body:
            headers.setdefault("Content-Type", "application/json")
        try:
            if _origin(url)[0] not in ("http", "https"):
                raise Unreachable("connect", "the address must start with http:// or https://")
            if self._token and _origin(url) == _origin(self.base_url):
                headers["Authorization"] = f"{self._scheme} {self._token}"
            try:
                reply = self._opener.open(
                    urllib.request.Request(url, body, headers, method=method), None, self._timeout
                )
            except urllib.error.HTTPError as error:
                reply = error
            with reply:
                received = {key.lower(): value for key, value in reply.headers.items()}
                return Response(reply.status, received, _read(reply, deadline))
        except urllib.error.URLError as error:
            dropped = isinstance(error.reason, ConnectionResetError | BrokenPipeError)
            raise Unreachable("dropped" if dropped else "connect", error.reason) from None
        except TimeoutError:
            raise Unreachable("timeout", f"no reply in {self._timeout:g} s") from None
        except (ValueError, http.client.InvalidURL):  # the message could quote the token
            raise Unreachable("connect", "the address or the credential has characters that HTTP can't send") from None
        except (OSError, http.client.HTTPException) as error:
            raise Unreachable("dropped", f"the connection was dropped ({type(error).__name__})") from None


def _read(reply: Any, deadline: float) -> bytes:
    """Blanks are no reply: a proxy may send them for ever, to keep the line open."""
    chunks, size, has_begun = [], 0, False
    while size <= FILE_BYTES and (chunk := reply.read1(1 << 20)):
        has_begun = has_begun or not chunk.isspace()
        if not has_begun and time.monotonic() > deadline:
            raise TimeoutError
        chunks.append(chunk)
        size += len(chunk)
    promised = reply.headers.get("content-length", "")
    if promised.isdecimal() and size < min(int(promised), FILE_BYTES):
        raise Unreachable("dropped", "the connection was dropped before the reply ended")
    return b"".join(chunks)
