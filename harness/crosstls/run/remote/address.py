"""What a user types to name a server that is not ours."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urljoin, urlsplit

from crosstls.base.errors import CrosstlsError

_HTTPS_PORT = 443


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    path: str | None = None

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def names_a_server(typed: str) -> bool:
    """Whether `typed` is meant as HOST:PORT or a URL, rightly or not, rather than as a file."""
    return bool(re.match(r"\s*(\w+://|[^/]*:)", typed)) and not Path(typed).exists()


def parse_address(typed: str) -> Address:
    typed = typed.strip()
    is_url = "://" in typed
    try:
        parts = urlsplit(typed if is_url else f"//{typed}")
        port = _HTTPS_PORT if is_url and parts.port is None else parts.port
    except ValueError:
        port = None
    if not port or not parts.hostname:
        raise CrosstlsError(
            f"{typed!r} is no file, and no HOST:PORT with a port from 1 to 65535. "
            "An IPv6 address goes in brackets, as in [::1]:443"
        )
    if parts.scheme not in ("", "https") or parts.username is not None:
        raise CrosstlsError("a server's URL must start with https://, and have no user or password")
    page = parts.path + (f"?{parts.query}" if parts.query else "")
    return Address(server_name(parts.hostname), port, page_path(page) if page else None)


def server_name(typed: str) -> str:
    """As DNS and certificates spell it."""
    try:
        name = typed.strip().strip("[]").removesuffix(".").encode("idna").decode().lower()
    except UnicodeError:
        name = ""
    if not re.fullmatch(r"\w[\w.-]*|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*(%\w+)?", name):
        raise CrosstlsError(f"{typed!r} is no host name or IP address; give it without a port")
    return name


def page_path(typed: str) -> str:
    """As a request spells it. Escapes that are already there stay."""
    page = typed.strip().partition("#")[0]
    return quote("/" + page.removeprefix("/"), safe="%/?:@!$&'()*+,;=[]")


def redirected(address: Address, name: str, page: str, location: str) -> str | None:
    """The page that a redirect from `page` leads to, if it is on the same server."""
    try:
        target = parse_address(urljoin(f"https://{address}{page}", location))
    except (CrosstlsError, ValueError):
        return None
    same = target.host in (address.host, name) and target.port == address.port
    return target.path or "/" if same else None
