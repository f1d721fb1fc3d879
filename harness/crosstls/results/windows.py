"""Whether a flight leaves without waiting a round trip. Reports and predictions both ask here.

TCP's window counts segments, and each write ends one. So what the window holds depends on how
libssl cuts the flight into writes.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from crosstls.results.link import LinkProfile

TCP_LIMIT = "TCP's first window"
AMPLIFICATION_LIMIT = "QUIC's amplification limit"
QUIC_LIMIT = "QUIC's first window"

AMPLIFICATION = 3
"""RFC 9000, section 8.1."""
QUIC_WINDOW = 12_000
"""ngtcp2's first congestion window."""
RECEIVE_WINDOW = 64_240
"""What a Linux client offers before it has received anything."""
LARGEST_MODELLED_MTU = 9000
"""Beyond it the receive window, not slow start, sets the steps."""

_BUFFER = 4096  # libssl gathers the records of a flight in this, in nginx too.
_RECORD = 16_384
_DATAGRAM, _RETRY, _ACKNOWLEDGEMENT = 1200, 127, 54
# A record's header; with the content type and the tag; and the whole ChangeCipherSpec record.
_PLAIN_FRAME, _SEALED_FRAME, _CHANGE_CIPHER_SPEC = 5, 22, 6


@dataclass(frozen=True)
class Limit:
    """The most that the server may send before it must wait a round trip."""

    name: str
    size: int
    """In bytes of this flight, as its certificates grow or shrink."""
    allowance: str
    """In words, and the same for every flight."""


@dataclass(frozen=True)
class Sent:
    """One message on its way to a TCP socket."""

    bytes: int
    """With its records' frames."""
    writes: tuple[int, ...]
    """The sizes of the writes that it sets off. These may hold bytes of earlier messages."""


def send(sizes: Sequence[int], *, hello: bool, first_sealed: bool) -> list[Sent]:
    """How libssl writes a flight of handshake messages.

    With `hello`, the first is in the clear. With `first_sealed`, a ChangeCipherSpec goes before
    the first that is not.
    """
    sent, held = [], 0
    for index, size in enumerate(sizes):
        frame = _PLAIN_FRAME if hello and index == 0 else _SEALED_FRAME
        records = [_CHANGE_CIPHER_SPEC] * (first_sealed and index == hello)
        records += [min(left, _RECORD) + frame for left in range(size, 0, -_RECORD)]
        writes = []
        for record in records:
            was_empty, held = held == 0, held + record
            if held <= _BUFFER:
                continue
            # A record first fills the buffer up. The rest bypasses the buffer, unless it fits.
            if not was_empty:
                writes.append(_BUFFER)
                held -= _BUFFER
            if held >= _BUFFER:
                writes.append(held)
                held = 0
        if held and index == len(sizes) - 1:
            writes.append(held)
        sent.append(Sent(sum(records), tuple(writes)))
    return sent


def flight_bytes(messages: Sequence[int]) -> int:
    """What the server's flight takes over TCP, from its messages' sizes."""
    return sum(each.bytes for each in send(messages, hello=True, first_sealed=True))


def tcp_ceiling(link: LinkProfile) -> int:
    """What the first window holds if every segment is full."""
    return min(link.initial_window * link.segment_bytes, RECEIVE_WINDOW)


def tcp_limit(link: LinkProfile, messages: Sequence[int]) -> Limit:
    """`messages` are the sizes of the server's flight, from ServerHello to Finished."""
    size = _largest_fit(tuple(messages), link.initial_window, link.segment_bytes)
    if tcp_ceiling(link) == RECEIVE_WINDOW:
        return Limit(TCP_LIMIT, size, f"the {RECEIVE_WINDOW:,} bytes that the client first offers")
    segments = f"{link.initial_window} segment{'s' * (link.initial_window > 1)}"
    return Limit(TCP_LIMIT, size, f"{segments} (at most {tcp_ceiling(link):,} bytes)")


def quic_limit(hello_bytes: int, *, retried: bool) -> Limit:
    """`hello_bytes` are the datagrams that the client sends before it hears an answer."""
    name, size = QUIC_LIMIT, QUIC_WINDOW
    if not retried and AMPLIFICATION * hello_bytes < QUIC_WINDOW:
        name, size = AMPLIFICATION_LIMIT, AMPLIFICATION * hello_bytes
    # Each datagram of the first hello gets a Retry. Those and an acknowledgement come on top.
    on_top = hello_bytes // _DATAGRAM * _RETRY + _ACKNOWLEDGEMENT if retried else 0
    return Limit(name, size + on_top, f"{size:,} bytes")


@lru_cache(maxsize=4096)
def _largest_fit(messages: tuple[int, ...], window: int, segment: int) -> int:
    def is_over(total: int) -> bool:
        sent = send(_resized(messages, total), hello=True, first_sealed=True)
        writes = [size for each in sent for size in each.writes]
        segments = sum(math.ceil(size / segment) for size in writes)
        return segments > window or sum(writes) > RECEIVE_WINDOW

    # A larger flight never takes fewer segments.
    fitting = bisect_right(range(RECEIVE_WINDOW), False, key=is_over) - 1
    return flight_bytes(_resized(messages, fitting))


def _resized(messages: Sequence[int], total: int) -> list[int]:
    """The Certificate takes up the change. Once it is gone, the signature does, then the rest."""
    sizes, change = list(messages), total - sum(messages)
    # CertificateVerify and Finished follow the Certificate.
    certificate = max(0, len(sizes) - 3)
    for index in (*range(certificate, len(sizes) - 1), *range(certificate), len(sizes) - 1):
        step = max(change, -sizes[index])
        sizes[index] += step
        change -= step
    return sizes
