"""What a cell's certificate profile asks of its client and server."""

from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

from crosstls.measure.endpoints.credentials import Credentials
from crosstls.measure.endpoints.side import quoted
from crosstls.results import Cell
from crosstls.results.cell import CERTIFICATE_PROFILES

WEBPKI_SCTS = 2
MTC_COSIGNERS = 2

# These have no chain. For each: its certificates, the cell's last keys that it uses, and what the
# probe reports having verified.
_CHAINLESS = {
    "raw-key": (0, 1, "raw key"),
    "mtc": (1, 2, f"{MTC_COSIGNERS} cosignatures"),
    "mtc-landmark": (1, 1, "landmark"),
}


def is_copy(cell: Cell) -> bool:
    return cell.certificates not in CERTIFICATE_PROFILES


def levels_used(cell: Cell) -> tuple[str, ...]:
    """The algorithms of the keys that a client verifies with, from the root down."""
    if cell.certificates in _CHAINLESS:
        return cell.chain[-_CHAINLESS[cell.certificates][1] :]
    return cell.chain


def options(cell: Cell) -> list[str]:
    """For the probe, on either side. A copy is checked as webpki is, with the logs that it has."""
    profile = "webpki" if is_copy(cell) else cell.certificates
    chosen = [] if profile == "bare" else [f"--certificates={profile}"]
    return [*chosen, "--ocsp"] if cell.staple else chosen


def expected(cell: Cell, credentials: Credentials) -> dict[str, Any]:
    """How the probe's report differs from that of a bare chain."""
    if cell.resumption:
        return {}
    if cell.certificates in _CHAINLESS:
        sent, _, evidence = _CHAINLESS[cell.certificates]
        return {"certificates_sent": sent, "chain": list(levels_used(cell)), "evidence": evidence}
    scts = WEBPKI_SCTS if cell.certificates == "webpki" else 0
    if is_copy(cell) and credentials.trust:
        scts = credentials.trust.read_text().count("BEGIN PUBLIC KEY")
    parts = [f"{scts} SCTs"] * bool(scts) + ["OCSP"] * cell.staple
    return {"evidence": ", ".join(parts) or "none"}


def nginx_directives(cell: Cell, files: Mapping[str, PurePosixPath]) -> list[str]:
    if "staple" in files:
        return ["ssl_stapling on", f"ssl_stapling_file {quoted(files['staple'])}"]
    # libssl cannot rate a proof's strength, and at any higher level refuses to send it.
    return ["ssl_ciphers DEFAULT:@SECLEVEL=0"] if cell.certificates in _CHAINLESS else []


def obstacles(cell: Cell) -> Iterator[str]:
    if cell.certificates in _CHAINLESS:
        if cell.staple:
            yield f"{cell.certificates} has no OCSP response to staple"
        if not cell.send_intermediates:
            yield f"{cell.certificates} has no intermediate to leave out"
    if cell.compression != "none" and (cell.staple or cell.certificates == "raw-key"):
        yield "libssl compresses certificates alone, without a staple, and no raw key"
    if cell.certificates == "raw-key" and cell.server == "nginx":
        yield "nginx has no raw public keys"
    if options(cell) and (cell.probe == "s_time" or cell.server == "s_server"):
        yield "s_time and s_server are run with bare certificates only"
