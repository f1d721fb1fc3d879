"""The user's present algorithm, which the candidates are ranked against."""

import itertools
import re
from collections.abc import Mapping, Sequence

from crosstls.base.errors import CrosstlsError
from crosstls.measure.endpoints.profiles import CHAINLESS
from crosstls.plan import Plan
from crosstls.plan.names.known import canonical_name
from crosstls.results import Cell
from crosstls.results.cell import AXES, DEFAULT_DEPTH
from crosstls.schedule.inputs import outlines_of
from crosstls.system import toolchain

_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----", re.DOTALL)
# An ECDSA signature has two numbers of the curve's size, and up to nine bytes of DER.
_CURVE_BITS, _DER_BYTES = (256, 384, 521), 9
_PLAIN = ("staple", "padding", "send_intermediates", "compression", "repeat")


Present = Mapping[str, object]
"""What the user's server has besides its algorithms, by axis."""


def present_among(cells: Sequence[Cell], baseline: str | None, choices: Present) -> Cell | None:
    """The cell of the baseline that is most like the server. Of equals, the plan's first."""
    levels = (baseline or "").split("/")

    def distance(cell: Cell) -> tuple[bool, int, int]:
        own = sum(getattr(cell, name) != value for name, value in choices.items())
        usual = sum(getattr(cell, name) != AXES[name].default for name in _PLAIN)
        is_chainless = cell.certificates in CHAINLESS
        other_depth = cell.depth != (len(levels) if len(levels) > 1 else DEFAULT_DEPTH)
        return cell.algorithm != baseline, own, usual + is_chainless + other_depth

    # A copy of a chain has that chain's depth, whatever the baseline's is.
    same = (cell for cell in cells if _kinds(cell.chain) == _kinds(levels))
    return min(same, key=distance, default=None)


def _kinds(levels: Sequence[str]) -> list[str]:
    return [name for name, _ in itertools.groupby(levels)]


def with_present(plan: Plan, seen: Mapping[str, object]) -> tuple[Plan, Present]:
    """The plan with its baseline among the chains. `seen` has what a real server chose.

    The user's own chain is the present one, unless a baseline is named beside it or later.
    """
    present = plan.baseline
    own = {"certificates": next(iter(plan.chain_files))} if plan.chain_files else {}
    choices = {**own, **seen}
    is_outranked = "certificates" in plan.options and "baseline" not in plan.options
    if plan.chain_files and (present is None or is_outranked):
        name, outline = next(iter(outlines_of(plan).items()))
        present = algorithms_of(name, outline.pem)
    if present is None:
        return plan, choices
    alone: dict[str, object] = {"algorithms": (present,), "ca": (), "leaf": ()}
    alone |= {name: (value,) for name, value in seen.items()}
    sweeps = (*plan.sweeps, *(sweep.model_copy(update=alone) for sweep in plan.sweeps))
    return plan.model_copy(update={"baseline": present, "sweeps": sweeps}), choices


def algorithms_of(name: str, pem: str) -> str:
    """ROOT/INTERMEDIATE/LEAF. A server sends no root, so that is told from its signature."""
    texts = [_as_text(certificate) for certificate in _CERTIFICATE.findall(pem)]
    levels = [_signer(texts[-1]), *map(_key, reversed(texts))]
    names = list(map(canonical_name, levels))
    for level, known in zip(levels, names, strict=True):
        if known is None:
            raise CrosstlsError(
                f"{name} has a key of {level}, which crosstls does not list; "
                "name the algorithm to rank against with --baseline"
            )
    return "/".join(map(str, names))


def _as_text(certificate: str) -> str:
    tools = toolchain.locate()
    # Names and extensions are left out, since they may hold any text.
    parts = "no_subject,no_issuer,no_extensions,no_aux,no_signame"
    command = [str(tools.openssl), "x509", "-noout", "-text", "-certopt", parts]
    return tools.run(command, certificate).stdout


def _field(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    return found[1] if found else "an unknown kind"


def _key(text: str) -> str:
    kind = _field(r"Public Key Algorithm: (\S+)", text)
    if kind == "id-ecPublicKey":
        curve = "NIST CURVE" if "NIST CURVE" in text else "ASN1 OID"
        return "ECDSA-" + _field(rf"{curve}: (\S+)", text)
    return "RSA-" + _field(r"Public-Key: \((\d+) bit", text) if kind.startswith("rsa") else kind


def _signer(text: str) -> str:
    kind = _field(r"Signature Algorithm: (\S+)", text)
    size = len(re.findall(r"\b[0-9a-f]{2}\b", text.partition("Signature Value:")[2]))
    if kind.startswith("ecdsa"):
        bits = min(_CURVE_BITS, key=lambda bits: abs(bits / 4 + _DER_BYTES - size))
        return f"ECDSA-P{bits}"
    return f"RSA-{8 * size}" if "rsa" in kind.lower() else kind
