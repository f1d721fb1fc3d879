"""Whose code stood behind a row. Our provider serves from our engines and from liboqs."""

import re
from collections.abc import Iterator, Sequence

from crosstls.plan.names.known import known_facts, post_quantum_half
from crosstls.plan.names.stateful import DEFAULT_SETS
from crosstls.report.rows import Row, without_numbers
from crosstls.results import Software

_LATTICE = ("ML-DSA", "ML-KEM")
# The keys of our provider's build information that may name a family's code. The first that is
# there counts: release 0.1.0 has no `sphincs`, and served SPHINCS+ with the others from liboqs.
_BUILD_KEYS = {
    "CROSS": ("backend",),
    **dict.fromkeys(("SLH-DSA", "HashSLH-DSA"), ("slhdsa",)),
    "SPHINCS+": ("sphincs", "others"),
    **dict.fromkeys(("Falcon", "MAYO", "SNOVA", "UOV", "FrodoKEM"), ("others",)),
    "BIKE": ("bike", "others"),
    **dict.fromkeys(_LATTICE, ("lattice",)),
    **dict.fromkeys(DEFAULT_SETS, ("stateful",)),
}
_GROUP_FAMILIES = {"frodo": "FrodoKEM", "bike": "BIKE", "mlkem": "ML-KEM", "x25519": "X25519"}


def implementation(row: Row) -> str:
    """Such as `crosstls avx2`; for a mixed chain, one for each level. Empty if it is not known."""
    names = [name for _, name in _levels(row)]
    if not names:
        return ""
    return names[-1] if len(set(names)) == 1 else "/".join(name or "?" for name in names)


def authors(row: Row) -> list[str]:
    """Whose code each level is, whatever its version and instruction set. Empty if not known."""
    found = [name.partition(" ")[0] for _, name in _levels(row)]
    return found if all(found) else []


def summary(rows: Sequence[Row]) -> str:
    """`Code: OpenSSL 3.5.7 for EdDSA, RSA; crosstls avx2 for CROSS.`"""
    families: dict[str, dict[str, None]] = {}
    for row in rows:
        for family, name in (*_levels(row), *_key_exchange(row)):
            if name:
                families.setdefault(name, {})[family] = None
    parts = [f"{name} for {', '.join(served)}" for name, served in families.items()]
    return f"Code: {'; '.join(parts)}." if parts else ""


def in_our_provider(family: str, software: Software) -> str:
    """The code with which our provider serves `family`. Empty if it does not."""
    info = dict(re.findall(r"(\w+)=([\w.+-]+(?:,[\w-]+)*)", software.providers.get("cross", "")))
    if family in (*_LATTICE, "X25519") and family not in info.get("accelerate", "").split(","):
        return ""
    if family == "X25519":
        return "s2n-bignum"
    code = next((info[key] for key in _BUILD_KEYS.get(family, ()) if key in info), "none")
    if code == "none":
        return ""
    return code.replace("-", " ", 1) if code.startswith("liboqs") else f"crosstls {code}"


def _levels(row: Row) -> list[tuple[str, str]]:
    """The family and the implementation of each key, from the root down."""
    if row.foreign:  # Only the client's code is known.
        return []
    chain = row.cell.chain
    providers = row.verified_by if len(row.verified_by) == len(chain) else [""] * len(chain)
    return [
        (_family(name), _at_both_ends(name, provider, row))
        for name, provider in zip(chain, providers, strict=True)
    ]


def _at_both_ends(name: str, provider: str, row: Row) -> str:
    known = known_facts(name)
    here = _code(name, provider, row.software) if provider or known else ""
    there = _code(name, "", row.server_software) if row.server_software and known else ""
    if here and there and here != there:
        return f"{there} at the server and {here} at the client"
    return here


def _key_exchange(row: Row) -> Iterator[tuple[str, str]]:
    """OpenSSL's own groups go without saying, and a plan's own has its mark."""
    if row.own_group:
        return
    for word, family in _GROUP_FAMILIES.items():
        if word in row.cell.group.lower() and not row.foreign and _only_ours(row.software):
            yield family, in_our_provider(family, row.software)


def _family(name: str) -> str:
    return facts.family if (facts := known_facts(name)) else name


def _only_ours(software: Software) -> bool:
    return software.providers.keys() <= {"default", "cross"}


def _code(name: str, provider: str, software: Software) -> str:
    openssl = " ".join(software.openssl.split()[:2])
    half = post_quantum_half(name)
    ours = in_our_provider(_family(half or name), software)
    if half:  # OpenSSL has every classical half, and ML-DSA unless we stand in.
        ours = f"{ours} + {openssl}" if ours else f"{openssl} joined by crosstls"
    # Older results do not say which provider worked. With no third one loaded, it follows.
    if not provider and _only_ours(software):
        provider = "cross" if ours else "default"
    if provider == "default":
        return openssl
    if provider == "cross" and ours:
        return ours
    if (public := without_numbers(provider)) != provider:
        return public
    return " ".join([provider, *software.providers.get(provider, "").split()[:1]]).strip()
