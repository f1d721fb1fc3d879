"""Combinations that cannot work, found before the run."""

from collections.abc import Iterable, Iterator

from crosstls.measure.catalog.offer import MAX_HANDSHAKE_SIGNATURE, Catalog
from crosstls.measure.endpoints import profiles
from crosstls.measure.endpoints.obstacles import of_endpoints
from crosstls.measure.outlines import Outline
from crosstls.plan.names.known import known_facts, post_quantum_half
from crosstls.plan.names.stateful import DEFAULT_SETS, WHY_NO_LEAF
from crosstls.results import Algorithm, Cell
from crosstls.results.link import LinkProfile
from crosstls.schedule.estimate import certificate_bytes
from crosstls.system import testbed as testbeds

# A handshake message gives its length in three bytes.
_MAX_CERTIFICATE_MESSAGE = (1 << 24) - 1

# A list of SCTs or of cosignatures, and a certificate's extensions in TLS, give theirs in two.
_MAX_VECTOR = 0xFFFF
_SCT_FRAME_BYTES = 49
_COSIGNATURE_FRAME_BYTES = 11
_STAPLE_FRAME_BYTES = 260

_WHERE_TO_GET = {
    "SNOVA": "it needs liboqs 0.14 or later: build with LIBOQS_PREFIX set to one",
    "SPHINCS+": "it needs the cross provider and, if its engine is liboqs, liboqs 0.15 or earlier",
    **dict.fromkeys(("CROSS", "ML-DSA", *DEFAULT_SETS), "it needs the cross provider"),
}
_FROM_LIBOQS = "it needs the cross provider, built with liboqs"


def skip_reason(
    cell: Cell, catalog: Catalog, testbed: str, outline: Outline | None = None
) -> str | None:
    obstacles = (
        _of_algorithms(cell, catalog),
        _of_certificates(cell, catalog, outline),
        _of_axes(cell, catalog),
        of_endpoints(cell, testbed),
    )
    return next((reason for reasons in obstacles for reason in reasons), None)


def missing_congestion_controls(cells: Iterable[Cell], testbed: str) -> dict[str, str]:
    """The reason for each, by name. Only a trial tells, since Docker may run on another kernel."""
    if testbed == "model":  # A prediction needs no testbed.
        return {}
    names = {cell.link.congestion_control for cell in cells} - {LinkProfile().congestion_control}
    missing = {}
    for name in names:
        try:
            with testbeds.select(testbed).link(LinkProfile(congestion_control=name)):
                pass
        except testbeds.TestbedError as error:
            if "no congestion control" not in str(error):
                raise
            missing[name] = str(error).removeprefix("shape.sh: ")
    return missing


def _of_algorithms(cell: Cell, catalog: Catalog) -> Iterator[str]:
    for name in dict.fromkeys(cell.chain):
        trial = catalog.trial(name)
        if trial is None:
            yield unavailable(name, cell.stack)
        elif not trial.certifies:
            yield f"the provider of {name} cannot put its key into a certificate"
        elif name == cell.leaf and not trial.facts.signs_handshakes:
            yield f"{name} can only be a CA: {_why_no_leaf(trial.facts)}"
    if (size := certificate_bytes(cell, catalog)) > _MAX_CERTIFICATE_MESSAGE:
        yield f"the chain's {size:,} bytes exceed TLS's {_MAX_CERTIFICATE_MESSAGE:,}"


def _why_no_leaf(facts: Algorithm) -> str:
    if facts.family in DEFAULT_SETS:
        return WHY_NO_LEAF
    if (size := facts.signature_bytes or 0) > MAX_HANDSHAKE_SIGNATURE:
        return f"its {size:,}-byte signature exceeds TLS's {MAX_HANDSHAKE_SIGNATURE:,}"
    hint = ", unless cross is the stack's first provider" * (facts.family == "SLH-DSA")
    return f"libssl has no TLS signature scheme for it{hint}"


def _of_certificates(cell: Cell, catalog: Catalog, outline: Outline | None) -> Iterator[str]:
    yield from profiles.obstacles(cell)
    if outline and outline.levels != cell.depth:
        yield f"{cell.certificates} has {outline.levels} levels, and this chain names {cell.depth}"
    issuer = catalog.trial(cell.chain[-2:][0])
    size = (issuer and issuer.facts.signature_bytes) or 0
    scts = outline.scts if outline else profiles.WEBPKI_SCTS * (cell.certificates == "webpki")
    if scts * (size + _SCT_FRAME_BYTES) > _MAX_VECTOR:
        yield f"{scts} SCTs with {size:,}-byte signatures exceed RFC 6962's {_MAX_VECTOR:,} bytes"
    cosigners = profiles.MTC_COSIGNERS * (cell.certificates == "mtc")
    if cosigners * (size + _COSIGNATURE_FRAME_BYTES) > _MAX_VECTOR:
        yield (
            f"{cosigners} cosignatures of {size:,} bytes exceed the {_MAX_VECTOR:,} that the draft "
            "of Merkle Tree Certificates allows"
        )
    if cell.staple and size + _STAPLE_FRAME_BYTES > _MAX_VECTOR:
        yield f"an OCSP response with a {size:,}-byte signature exceeds TLS's {_MAX_VECTOR:,} bytes"


def unavailable(name: str, stack: str) -> str:
    known = known_facts(post_quantum_half(name) or name)
    if known is None:
        return f"no provider of stack {stack} offers {name}"
    return f"{name} is not available: {_WHERE_TO_GET.get(known.family, _FROM_LIBOQS)}"


def _of_axes(cell: Cell, catalog: Catalog) -> Iterator[str]:
    if cell.group not in (*catalog.inventory.groups, *catalog.own_groups):
        yield f"no provider of stack {cell.stack} offers the group {cell.group}"
    if cell.compression not in ("none", *catalog.inventory.compressions):
        yield f"OpenSSL was built without {cell.compression} certificate compression"
    if cell.resumption and (cell.mutual or cell.compression != "none"):
        yield "a resumed handshake has no certificate to send or to compress"
    if not cell.send_intermediates and cell.depth == 2:
        yield "a chain of two has no intermediate to leave out"
    if cell.mutual and cell.until == "handshake":
        yield 'only a reply shows that the server accepted a client: use until = "first-byte"'
