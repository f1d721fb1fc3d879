"""How large the server's flight is, and the limits that it can run into."""

from dataclasses import dataclass

from crosstls.report.rows import Row
from crosstls.results.link import flight_limits

STOCK_CERTIFICATE_LIMIT = 100 * 1024
"""The longest Certificate message that an unpatched OpenSSL accepts."""
AMPLIFICATION = 3
"""RFC 9000, section 8.1."""
QUIC_WINDOW = 12_000
"""ngtcp2's first congestion window."""
LARGEST_MODELLED_MTU = 9000
"""Beyond it the receive window, not slow start, sets the steps."""

TCP_LIMIT = "TCP's first window"
AMPLIFICATION_LIMIT = "QUIC's amplification limit"
QUIC_LIMIT = "QUIC's first window"

_OTHER_MESSAGES = 2000  # More than ServerHello, EncryptedExtensions and Finished take.
_RECORD_SHARE = 22 / 16_384


@dataclass(frozen=True)
class Limit:
    """The most that the server may send before it must wait a round trip."""

    name: str
    size: int


def server_flight(row: Row) -> int | None:
    """The bytes up to the server's Finished, without tickets or a reply."""
    if recorded := _recorded(row, "flight_bytes"):
        return recorded
    samples = row.measured.samples if row.measured else None
    return samples.bytes_received if samples and row.cell.until == "handshake" else None


def first_limit(row: Row) -> Limit | None:
    """None where it is unknown, as the window of another's server is."""
    cell = row.cell
    if cell.transport == "tcp":
        known = not row.site and cell.link.mtu <= LARGEST_MODELLED_MTU
        return Limit(TCP_LIMIT, flight_limits(cell.link, 0)[0]) if known else None
    validated = cell.retry or row.negotiated.get("retry")
    allowed = AMPLIFICATION * (_recorded(row, "hello_bytes") or 0)
    if not validated and allowed < QUIC_WINDOW:
        return Limit(AMPLIFICATION_LIMIT, allowed) if allowed else None
    return None if row.site else Limit(QUIC_LIMIT, QUIC_WINDOW)


def hello_excess(row: Row) -> int:
    """By how many bytes the ClientHello misses TCP's first window, which both ends have."""
    limit, size = first_limit(row), _recorded(row, "hello_bytes")
    return max(0, size - limit.size) if limit and size and limit.name == TCP_LIMIT else 0


def exceeds_stock_client(row: Row) -> bool:
    if not row.measured or row.cell.resumption or row.cell.certificates.startswith("mtc"):
        return False
    size = _recorded(row, "certificate_bytes") or _least_certificate_bytes(row)
    return size > STOCK_CERTIFICATE_LIMIT


def _least_certificate_bytes(row: Row) -> float:
    """For a run that did not record the size: from the algorithms' sizes, or from the flight's."""
    cell = row.cell
    keys = [(each and each.public_key_bytes) or 0 for each in row.algorithms] or [0]
    signatures = [(each and each.signature_bytes) or 0 for each in row.algorithms] or [0]
    sent = max(1, len(keys) - 1) if cell.send_intermediates else 1
    parts = sum(keys[-sent:]) + sum(signatures[-sent - 1 : -1]) + cell.padding
    flight = (server_flight(row) or 0) * (1 - _RECORD_SHARE) - signatures[-1] - _OTHER_MESSAGES
    return max(keys[-1] if cell.certificates == "raw-key" else parts, flight)


def _recorded(row: Row, key: str) -> int | None:
    size = row.negotiated.get(key)
    return size if isinstance(size, int) and 0 < size < 2**53 else None
