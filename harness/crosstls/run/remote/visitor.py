"""The client of a server that is not ours. It asks, trusts and gives up as ordinary clients do."""

import socket
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace

from crosstls.base.errors import CrosstlsError, ProbeError
from crosstls.base.files import expand_home
from crosstls.measure.endpoints import Side
from crosstls.measure.endpoints.client import HEARTBEAT, Client, Listener
from crosstls.measure.endpoints.negotiated import as_text
from crosstls.measure.endpoints.options import socket_options
from crosstls.measure.endpoints.peer import Reply
from crosstls.measure.endpoints.side import START_TIMEOUT_S, put_text
from crosstls.run.remote.address import Address, page_path, parse_address, redirected, server_name
from crosstls.run.remote.roots import read_roots

POLITE_RATE = 2.0

# A later handshake that differs from the first in one of these belongs to another cell.
_DEFINING = ("chain", "group", "signature", "compression")
# A generated page changes a little from one reply to the next, and is still the same page.
_PAGE_FACTOR, _PAGE_SLACK_BYTES = 1.25, 256
_REDIRECT = ", a redirect to "
_ADVICE = {
    "verify error 62": "--name gives the name that its certificate is for",
    "verify error 64": "--name gives the name that its certificate is for",
    "verify error 9:": "check the server's certificates, and this host's clock",
    "verify error 10": "check the server's certificates, and this host's clock",
    "verify error 18": "--ca names the file of that certificate, to trust it",
    "verify error 19": "--ca names the file of the root that the server's chain leads to",
    "verify error 2:": "--ca names the file of the root that the server's chain leads to",
    "verify error 20": "--ca names the file of the root that the server's chain leads to. Or the "
    "server leaves out an intermediate that it should send",
    "verify error": "any client that verifies refuses this chain",
    "handshake without a client certificate": "the server demands one, and crosstls has none",
    "certificate required": "the server demands a client certificate, and crosstls has none",
    "protocol version": "the server does not speak TLS 1.3",
    "unsupported protocol": "the server does not speak TLS 1.3",
    "wrong version number": "what listens there does not speak TLS",
    "no application protocol": "the server does not speak HTTP/1.1, so leave out --path",
    "unrecognized name": "--name gives a name that the server has",
    "handshake failure": "the server may have none of the groups or signatures offered. SLH-DSA, "
    "composites, hybrids and our provider's groups are offered only if --signatures or --groups "
    "names them",
    "cannot load the certificates": "--ca names a file that is damaged, or is not of certificates",
    "after connecting": "--timeout allows longer",
}


@dataclass(frozen=True)
class Visit:
    """What to ask of which server, and how often."""

    address: Address
    name: str
    path: str | None
    roots: str
    groups: tuple[str, ...] = ()
    signatures: tuple[str, ...] = ()
    rate: float = POLITE_RATE
    """The most handshakes in a second."""


class RedirectError(CrosstlsError):
    """The page has moved to another on the same server."""

    def __init__(self, message: str, path: str) -> None:
        super().__init__(f"{message}; redirects are not followed, so give --path {path}")
        self.path = path


def visit_to(typed: str, ca: str | None, name: str | None, path: str | None) -> Visit:
    """From an address and the options --ca, --name and --path, as they were typed."""
    address = parse_address(typed)
    if ca == "":
        raise CrosstlsError("--ca is empty; leave it out to trust the system's roots")
    visit = Visit(
        address=address,
        name=address.host if name is None else server_name(name),
        path=address.path,
        roots=read_roots(None if ca is None else expand_home(ca)),
    )
    if path is None:
        return visit
    wanted = redirected(address, visit.name, "/", path) if "://" in path[:9] else page_path(path)
    if wanted is None:
        raise CrosstlsError(f"--path {path} is not a page of {address}; write it like /news")
    if address.path not in (None, "/", wanted):
        raise CrosstlsError(f"the address names the page {address.path}, and --path {wanted}")
    return replace(visit, path=wanted)


def same_page(one: int, other: int) -> bool:
    return max(one, other) <= _PAGE_FACTOR * min(one, other) + _PAGE_SLACK_BYTES


@dataclass
class Visitor(Client):
    page_bytes: int | None = None
    """What each reply must be near."""
    _timed: list[Reply] = field(default_factory=list)

    def look(self) -> Reply:
        """Learn what the server sends. Later handshakes are held to that.

        The second look counts: nginx fetches its staple only once a client has asked for one.
        """
        first = self._ask("survey")
        self.expected = {key: first["negotiated"][key] for key in _DEFINING}
        self.page_bytes = first.get("response_bytes")
        resumes = first["ticket"] and self._ask("resume")["negotiated"]["resumed"]
        self._check(second := self._ask("survey"))
        self.page_bytes = second.get("response_bytes")
        connect_us = min(first["connect_us"], second["connect_us"])
        return second | {"resumes": resumes, "connect_us": connect_us}

    def _ask(self, request: str) -> Reply:
        due = time.monotonic() + self.interval
        reply = next(self.listener.answers(request, self._patience(1)))
        time.sleep(max(0, due - time.monotonic()))
        return reply

    def _check(self, reply: Reply) -> None:
        for key, before in self.expected.items():
            if (now := reply["negotiated"][key]) != before:
                raise ProbeError(
                    f"the server's {key} changed from {as_text(before)} to {as_text(now)}. "
                    "If several machines share its address, measure one of them"
                )
        if self.page_bytes is not None and not same_page(self.page_bytes, reply["response_bytes"]):
            raise ProbeError(
                f"the page had {self.page_bytes:,} bytes, and then {reply['response_bytes']:,}. "
                "Choose a page of a steady size, or a lower --rate if the server limits that"
            )

    def _learn(self, handshakes: list[Reply], totals: Reply) -> None:
        super()._learn(handshakes, totals)
        self._timed += handshakes
        for name in ("response_bytes", "staple_bytes", "handshake_us"):
            if sizes := [each[name] for each in self._timed if name in each]:
                self._facts["negotiated"][name] = statistics.median_low(sizes)


@contextmanager
def greeted(side: Side, visit: Visit, timeout: float) -> Iterator[tuple[Visitor, Reply]]:
    """A client that has looked at the server, and what it saw."""
    addresses = _resolve(visit.address)
    for address in addresses:
        with ExitStack() as stack:
            arguments = _arguments(side, visit, address, timeout)
            peer = stack.enter_context(side.probe("client", arguments))
            notes = {"address": address, "server_name": visit.name, "path": visit.path}
            visitor = Visitor(Listener(peer, timeout), {}, interval=1 / visit.rate, notes=notes)
            try:
                peer.receive(START_TIMEOUT_S)
                seen = visitor.look()
            except ProbeError as error:
                if str(error).startswith("cannot connect") and address != addresses[-1]:
                    continue
                raise _explained(visit, str(error)) from None
            yield visitor, seen
            return


def _explained(visit: Visit, reason: str) -> CrosstlsError:
    message = f"{visit.address}: {reason}"
    if _REDIRECT in reason:
        location = reason.partition(_REDIRECT)[2]
        if path := redirected(visit.address, visit.name, visit.path or "/", location):
            return RedirectError(message, path)
        return CrosstlsError(f"{message}; redirects are not followed, and that is another server")
    advice = next((f"; {text}" for key, text in _ADVICE.items() if key in reason), "")
    return CrosstlsError(message + advice)


def _resolve(address: Address) -> list[str]:
    """Once, so that no handshake pays for DNS, and all go to one machine."""
    try:
        found = socket.getaddrinfo(address.host, address.port, type=socket.SOCK_STREAM)
    except OSError as error:
        raise CrosstlsError(f"cannot resolve {address.host}: {error.strerror}") from None
    return list(dict.fromkeys(str(each[4][0]) for each in found))


def _arguments(side: Side, visit: Visit, address: str, timeout: float) -> list[str]:
    return [
        "client",
        "--ordinary",
        *socket_options(address, visit.address.port, timeout),
        *side.provider_options(),
        f"--name={visit.name}",
        f"--trust={put_text(side.host, 'roots.pem', visit.roots)}",
        f"--interval={1 / visit.rate}",
        *([f"--group={':'.join(visit.groups)}"] if visit.groups else []),
        *([f"--signatures={':'.join(visit.signatures)}"] if visit.signatures else []),
        *([f"--path={visit.path}", "--last-byte"] if visit.path else []),
        HEARTBEAT,
    ]
