"""The check that a handshake was the one that its cell describes."""

from collections.abc import Mapping, Sequence
from typing import Any

from crosstls.base.errors import ProbeError
from crosstls.base.spelling import fold
from crosstls.plan.names.stateful import key_type
from crosstls.results import Cell


def expected(cell: Cell, scheme: str | None) -> dict[str, Any]:
    """What the probe must report, given the leaf's TLS signature scheme if that is known."""
    facts: dict[str, Any] = {
        "resumed": cell.resumption,
        "group": cell.group,
        "compression": cell.compression,
        "client_certificate": cell.mutual,
        "retry": cell.retry,
    }
    if cell.resumption:
        return facts
    facts["chain"] = list(cell.chain)
    facts["certificates_sent"] = cell.depth - 1 if cell.send_intermediates else 1
    return facts | ({"signature": scheme} if scheme else {})


def check(wanted: Mapping[str, Any], negotiated: Mapping[str, Any]) -> None:
    for key, value in wanted.items():
        asked, found = _text(_key_types(value) if key == "chain" else value), _text(negotiated[key])
        if fold(asked) != fold(found):
            what = key.replace("_", " ")
            raise ProbeError(f"{what}: asked for {asked}, but the handshake had {found}")


def _key_types(chain: Sequence[str]) -> list[str]:
    """A stateful public key does not tell all of its parameters."""
    return [key_type(name) or name for name in chain]


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "/".join(value) if isinstance(value, list) else str(value)
