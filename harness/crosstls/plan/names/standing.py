"""Where each algorithm and group stands: from a standard down to a set that has been weakened.

A standing changes while results stay, so it is looked up when they are shown, and never stored.
docs/algorithms.md gives the date and the sources.
"""

import re
from collections.abc import Iterable
from enum import StrEnum

from crosstls.base.spelling import fold
from crosstls.plan.names.known import known_rows, post_quantum_half
from crosstls.plan.names.stateful import key_type
from crosstls.results import Cell


class Standing(StrEnum):
    """From the best to the worst."""

    STANDARD = "standard"
    CHOSEN = "chosen"
    DRAFT = "draft"
    EXPERIMENTAL = "experimental"
    SUPERSEDED = "superseded"
    NOT_CHOSEN = "not chosen"
    UNRATED = "unrated"
    WEAKENED = "weakened"


MEANINGS = {
    Standing.STANDARD: "a final standard",
    Standing.CHOSEN: "chosen by NIST, with no final standard yet",
    Standing.DRAFT: "specified for TLS or X.509 only in a draft",
    Standing.EXPERIMENTAL: "a hybrid that no standard describes",
    Standing.SUPERSEDED: "a version that its authors or a standard have since replaced",
    Standing.NOT_CHOSEN: "not chosen by NIST",
    Standing.UNRATED: "a plug-in, or another scheme that crosstls does not know",
    Standing.WEAKENED: "below its claimed category, by a published attack",
}

# The first that matches the whole of a group's folded name.
_GROUPS = {
    r"(x25519|secp256r1)mlkem768|secp384r1mlkem1024|mlkem\d+": Standing.STANDARD,
    r"x25519|x448|secp\d+r1|brainpoolp\d+r1(tls13)?|ffdhe\d+": Standing.STANDARD,
    r".*mceliece.*": Standing.WEAKENED,
    r".*(frodo|bike).*": Standing.NOT_CHOSEN,
    r"hqc\d+": Standing.CHOSEN,
    r"(sec|b)?p\d+(r1)?(mlkem|hqc)\d+|x\d+(mlkem|hqc)\d+|mlkem\d+x\d+": Standing.EXPERIMENTAL,
}


def worst(standings: Iterable[Standing]) -> Standing:
    return max(standings, key=list(Standing).index)


def algorithm_standing(name: str) -> Standing:
    """A hybrid has no entry of its own, and stands no better than its post-quantum half."""
    if listed := known_rows().get(name, {}).get("standing"):
        return Standing(listed)
    if half := post_quantum_half(name):
        return worst((Standing.EXPERIMENTAL, algorithm_standing(half)))
    return Standing.STANDARD if key_type(name) else Standing.UNRATED


def group_standing(name: str) -> Standing:
    found = (each for pattern, each in _GROUPS.items() if re.fullmatch(pattern, fold(name)))
    return next(found, Standing.UNRATED)


def chain_standing(cell: Cell) -> Standing:
    """That of its worst part. SLH-DSA is a standard in a CA, but signs handshakes by a draft."""
    is_draft = cell.leaf.startswith("SLH-DSA") or cell.certificates in ("mtc", "mtc-landmark")
    return worst([*map(algorithm_standing, cell.chain), *[Standing.DRAFT] * is_draft])


def cell_standing(cell: Cell) -> Standing:
    """The worse of its chain's and its group's."""
    return worst((chain_standing(cell), group_standing(cell.group)))
