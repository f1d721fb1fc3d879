"""How large the server's flight is, and the limits that it can run into."""

from crosstls.report.rows import Row
from crosstls.results import windows
from crosstls.results.windows import LARGEST_MODELLED_MTU, QUIC_LIMIT, TCP_LIMIT, Limit

STOCK_CERTIFICATE_LIMIT = 100 * 1024
"""The longest Certificate message that an unpatched OpenSSL accepts."""

_OTHER_MESSAGES = 2000  # More than ServerHello, EncryptedExtensions and Finished take.
_LARGEST_FLIGHT = 1 << 25  # TLS allows no more. A file that says otherwise is not believed.
_RECORD_SHARE = 22 / 16_384
# With their headers. CertificateVerify has the signature too.
_HEADER, _EXTENSIONS, _VERIFY, _FINISHED = 4, 6, 8, 52


def server_flight(row: Row) -> int | None:
    """The bytes up to the server's Finished, without tickets or a reply."""
    if size := row.recorded("flight_bytes"):
        return size
    samples = row.measured.samples if row.measured else None
    return samples.bytes_received if samples and row.cell.until == "handshake" else None


def first_limit(row: Row) -> Limit | None:
    """None where it is unknown, as the window of another's server is."""
    cell, flight = row.cell, server_flight(row)
    if cell.transport == "tcp":
        if not flight or row.site or cell.link.mtu > LARGEST_MODELLED_MTU:
            return None
        return windows.tcp_limit(cell.link, _messages(row, flight))
    retried = bool(cell.retry or row.negotiated.get("retry"))
    limit = windows.quic_limit(row.recorded("hello_bytes"), retried=retried)
    return limit if limit.size and not (row.site and limit.name == QUIC_LIMIT) else None


def hello_excess(row: Row) -> int:
    """By how many bytes the ClientHello misses TCP's first window, which both ends have."""
    limit, size = first_limit(row), row.recorded("hello_bytes")
    over_tcp = limit and limit.name == TCP_LIMIT
    return max(0, size - windows.tcp_ceiling(row.cell.link)) if over_tcp else 0


def _messages(row: Row, flight: int) -> list[int]:
    """The sizes of the messages that make up the flight, as far as the run recorded them."""
    leaf = row.algorithms[-1] if row.algorithms else None
    verify = row.recorded("verify_bytes") or _VERIFY + ((leaf and leaf.signature_bytes) or 0)
    hello = row.recorded("hello_bytes") or 1  # The server's is about as large.
    certificate = row.recorded("certificate_bytes")
    if certificate and row.cell.compression == "none":
        sizes, unknown = [0, _EXTENSIONS, _HEADER + certificate, verify, _FINISHED], 0
    elif row.cell.resumption:
        sizes, unknown = [0, _EXTENSIONS, _FINISHED], 0
    else:
        sizes, unknown = [hello, _EXTENSIONS, 0, verify, _FINISHED], 2
    if flight > _LARGEST_FLIGHT or sum(sizes) > flight:
        return [1, min(flight, _LARGEST_FLIGHT)]
    for _ in range(3):  # The missing message brings records of its own.
        sizes[unknown] = max(1, sizes[unknown] + flight - windows.flight_bytes(sizes))
    return sizes


def exceeds_stock_client(row: Row) -> bool:
    if not row.measured or row.cell.resumption or row.cell.certificates.startswith("mtc"):
        return False
    size = row.recorded("certificate_bytes") or _least_certificate_bytes(row)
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
