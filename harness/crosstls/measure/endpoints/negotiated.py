"""The check that a handshake was the one that its cell describes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from crosstls.base.errors import ProbeError
from crosstls.base.spelling import fold
from crosstls.measure.endpoints import profiles
from crosstls.plan.names.stateful import key_type
from crosstls.results import Cell


def expected(cell: Cell, scheme: str | None, trust: Path | None) -> dict[str, Any]:
    """What the probe must report, given the leaf's TLS signature scheme if that is known."""
    facts: dict[str, Any] = {
        "resumed": cell.resumption,
        "group": cell.group,
        "compression": cell.compression,
        "client_certificate": cell.mutual,
        "retry": cell.retry,
    }
    if not cell.resumption:
        sent, levels, evidence = _certificates(cell, trust)
        # A stateful public key does not tell all of its parameters.
        facts["chain"] = [key_type(name) or name for name in cell.chain[-levels:]]
        facts["certificates_sent"] = sent
        facts |= {"signature": scheme} if scheme else {}
        facts["evidence"] = evidence
    if cell.until != "handshake" and cell.server != "s_server":
        facts["response_bytes"] = cell.response
    return facts


def _certificates(cell: Cell, trust: Path | None) -> tuple[int, int, str]:
    """As in a row of `profiles.CHAINLESS`."""
    if cell.certificates in profiles.CHAINLESS:
        return profiles.CHAINLESS[cell.certificates]
    scts = profiles.WEBPKI_SCTS if cell.certificates == "webpki" else 0
    if profiles.is_copy(cell) and trust:
        scts = trust.read_text().count("BEGIN PUBLIC KEY")
    parts = [f"{scts} SCTs"] * bool(scts) + ["OCSP"] * cell.staple
    return cell.depth - 1 if cell.send_intermediates else 1, cell.depth, ", ".join(parts) or "none"


def check(wanted: Mapping[str, Any], negotiated: Mapping[str, Any]) -> None:
    for key, value in wanted.items():
        asked, found = as_text(value), as_text(negotiated[key])
        if fold(asked) != fold(found):
            what = key.replace("_", " ")
            raise ProbeError(f"{what}: asked for {asked}, but the handshake had {found}")


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "/".join(value) if isinstance(value, list) else str(value)
