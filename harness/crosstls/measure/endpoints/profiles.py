"""What a cell's certificate profile asks of its client and server."""

from collections.abc import Iterator

from crosstls.results import Cell
from crosstls.results.cell import CERTIFICATE_PROFILES

WEBPKI_SCTS = 2
MTC_COSIGNERS = 2

# These have no chain. For each: its certificates, the cell's last keys that it uses, and what the
# probe reports having verified.
CHAINLESS = {
    "raw-key": (0, 1, "raw key"),
    "mtc": (1, 2, f"{MTC_COSIGNERS} cosignatures"),
    "mtc-landmark": (1, 1, "landmark"),
}


def is_copy(cell: Cell) -> bool:
    return cell.certificates not in CERTIFICATE_PROFILES


def options(cell: Cell) -> list[str]:
    """For the probe, on either side. A copy is checked as webpki is, with the logs that it has."""
    profile = "webpki" if is_copy(cell) else cell.certificates
    chosen = [] if profile == "bare" else [f"--certificates={profile}"]
    return [*chosen, "--ocsp"] if cell.staple else chosen


def obstacles(cell: Cell) -> Iterator[str]:
    if cell.certificates in CHAINLESS:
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
