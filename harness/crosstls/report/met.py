"""What a client met at a server that is not ours, in words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from crosstls.plan.names.known import known_facts
from crosstls.report.flights import STOCK_CERTIFICATE_LIMIT

_STOCK_FAMILIES = ("RSA", "ECDSA", "EdDSA", "ML-DSA", "SLH-DSA")


def sentences(server: str, chain: Sequence[str], facts: Mapping[str, Any]) -> Iterator[str]:
    """`facts` are those of the cell's `negotiated`. A folder of release 0.1.0 has fewer."""
    page = ""
    if facts.get("path"):
        coding = f" in {facts['encoding']}" if facts.get("encoding") else ""
        page = f", and a page of {facts.get('response_bytes', 0):,} bytes{coding}"
    software = f" ({facts['software']})" if facts.get("software") else ""
    yield (
        f"{server}{software} has the chain {'/'.join(chain)}, the group {facts.get('group')}, "
        f"the signature scheme {facts.get('signature')}{page}."
    )
    if "resumes" in facts:
        staple, compression = facts["staple_bytes"], facts["compression"]
        parts = (
            f"staples {staple:,} bytes of OCSP" if staple else "staples nothing",
            "does not compress its chain"
            if compression == "none"
            else f"compresses its chain with {compression}",
            "resumes sessions" if facts["resumes"] else "resumed no session",
        )
        yield f"It {parts[0]}, {parts[1]}, and {parts[2]}."
    if facts.get("hello_retry"):
        yield "It asks for a second ClientHello, which costs a round trip."
    if facts.get("certificate_requested"):
        yield "It asks for a client certificate, and finishes the handshake without one."
    yield from _refusals(chain, facts.get("certificate_bytes", 0))


def _refusals(chain: Sequence[str], certificate_bytes: int) -> Iterator[str]:
    if certificate_bytes > STOCK_CERTIFICATE_LIMIT:
        yield (
            f"A stock OpenSSL client refuses this chain: it has {certificate_bytes:,} bytes, and "
            f"the limit is {STOCK_CERTIFICATE_LIMIT:,}."
        )
    known = filter(None, map(known_facts, dict.fromkeys(chain)))
    if lacking := [each.name for each in known if each.family not in _STOCK_FAMILIES]:
        yield f"A stock OpenSSL client refuses this chain: it lacks {' and '.join(lacking)}."
