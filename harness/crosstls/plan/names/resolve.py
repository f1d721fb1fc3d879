"""From what people type to the names of algorithms and groups."""

import fnmatch
import re
from collections.abc import Sequence

from crosstls.base.errors import CrosstlsError
from crosstls.base.spelling import choices, fold, glob_matches, is_pattern, suggest
from crosstls.plan.names import stateful
from crosstls.plan.names.known import canonical_name, known_algorithms, post_quantum_half

_GROUP_NICKNAMES = {
    "p256": "secp256r1",
    "prime256v1": "secp256r1",
    "p384": "secp384r1",
    "p521": "secp521r1",
    "p256mlkem512": "secp256r1mlkem512",
    "x25519mlkem512": "mlkem512x25519",
}
_ABSENT_GROUPS = {
    "frodo": "it needs the cross provider, built with a liboqs that has FrodoKEM",
    "bike": "it needs the cross provider",
    "hqc": "liboqs disables its HQC as unsafe, so the cross provider does not offer it",
}


def resolve_algorithms(spelling: str, offered: Sequence[str]) -> list[str]:
    """The offered algorithms that a glob matches, or the one that a name means.

    A known algorithm resolves even if it is not offered, so that it can be skipped with a reason.
    """
    if is_pattern(spelling):
        return _matches(spelling, offered)
    name = canonical_name(spelling) or {fold(each): each for each in offered}.get(fold(spelling))
    if name is None and stateful.key_type(spelling):
        name = stateful.resolve(spelling)
    if name is None:
        hint = suggest(spelling, [*offered, *known_algorithms()]) or "see `crosstls algorithms`"
        raise CrosstlsError(f"unknown algorithm {spelling!r}; {hint}")
    return [name]


def resolve_groups(spelling: str, offered: Sequence[str]) -> list[str]:
    if not is_pattern(spelling):
        return [resolve_group(spelling, offered)]
    if names := [name for name in offered if glob_matches(name, spelling)]:
        return names
    raise CrosstlsError(f"no group here matches {spelling!r}; see `crosstls algorithms`")


def resolve_group(spelling: str, offered: Sequence[str]) -> str:
    names, folded = {fold(each): each for each in offered}, fold(spelling)
    # liboqs writes FrodoKEM-640-AES, and oqs-provider 0.12 efrodo640aes.
    usual = _GROUP_NICKNAMES.get(folded) or re.sub("e?frodo(kem)?", "frodo", folded)
    if name := names.get(folded) or names.get(usual):
        return name
    for family, reason in _ABSENT_GROUPS.items():
        if family in folded and not any(family in each for each in names):
            raise CrosstlsError(f"the group {spelling!r} is not available: {reason}")
    raise CrosstlsError(f"unknown group {spelling!r}; {choices(spelling, offered)}")


def _matches(glob: str, offered: Sequence[str]) -> list[str]:
    """`mldsa*` and `*falcon*` mean the plain algorithms, and not their many combinations.

    Those, stateful sets and HashSLH-DSA count if nothing else matches, or if the glob has their
    punctuation.
    """
    known = known_algorithms()
    labels = {name: known[name].paper_label or name if name in known else name for name in offered}
    plain = [
        name
        for name in offered
        if not (post_quantum_half(name) or stateful.key_type(name) or "-WITH-" in name)
    ]
    literal = [name for name in offered if fnmatch.fnmatchcase(name.lower(), glob.lower())]
    if literal and re.search("[-_]", glob) and set(literal).isdisjoint(plain):
        return literal
    names = [name for name in plain if glob_matches(name, glob)]
    names = names or [name for name in plain if glob_matches(labels[name], glob)]
    names = names or [name for name in offered if glob_matches(name, glob)]
    if not names:
        raise CrosstlsError(f"no algorithm here matches {glob!r}; see `crosstls algorithms`")
    return names
