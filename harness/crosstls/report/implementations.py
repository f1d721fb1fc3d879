"""Whose code stood behind a row. Our provider serves from our engine and from liboqs."""

import re
from collections.abc import Sequence

from crosstls.plan.names.known import known_algorithms
from crosstls.report.rows import Row
from crosstls.results import Software

_FROM_LIBOQS = ("Falcon", "MAYO", "SNOVA", "SPHINCS+", "UOV")


def implementation(row: Row) -> str:
    """Such as `crosstls avx2`; for a mixed chain, one for each level. Empty if it is not known."""
    names = [name for _, name in _levels(row)]
    if not names:
        return ""
    return names[-1] if len(set(names)) == 1 else "/".join(name or "?" for name in names)


def summary(rows: Sequence[Row]) -> str:
    """`Code: OpenSSL 3.5.7 for EdDSA, RSA; crosstls avx2 for CROSS.`"""
    families: dict[str, dict[str, None]] = {}
    for row in rows:
        for family, name in _levels(row):
            if name:
                families.setdefault(name, {})[family] = None
    parts = [f"{name} for {', '.join(served)}" for name, served in families.items()]
    return f"Code: {'; '.join(parts)}." if parts else ""


def _levels(row: Row) -> list[tuple[str, str]]:
    """The family and the implementation of each key, from the root down."""
    if row.foreign:  # Only the client's code is known.
        return []
    chain, known = row.cell.chain, known_algorithms()
    providers = row.verified_by if len(row.verified_by) == len(chain) else [""] * len(chain)
    families = [known[name].family if name in known else name for name in chain]
    return [
        (family, _name(family, provider, row.software) if provider or name in known else "")
        for name, family, provider in zip(chain, families, providers, strict=True)
    ]


def _name(family: str, provider: str, software: Software) -> str:
    ours = _in_our_provider(family, software.providers.get("cross", ""))
    # Older results do not say which provider worked. With no third one loaded, it follows.
    if not provider and software.providers.keys() <= {"default", "cross"}:
        provider = "cross" if ours else "default"
    if provider == "default":
        return " ".join(software.openssl.split()[:2])
    if provider == "cross" and ours:
        return ours
    return " ".join([provider, *software.providers.get(provider, "").split()[:1]]).strip()


def _in_our_provider(family: str, build_info: str) -> str:
    info = dict(re.findall(r"(\w+)=([\w.+-]+)", build_info))
    key = "backend" if family == "CROSS" else "others" if family in _FROM_LIBOQS else ""
    code = info.get(key, "")
    if code in ("", "none"):
        return ""
    return code.replace("-", " ", 1) if code.startswith("liboqs") else f"crosstls {code}"
