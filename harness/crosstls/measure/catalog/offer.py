"""The catalog of a stack: its inventory, and each algorithm's sizes and limits."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from crosstls.base.errors import CrosstlsError, ProbeError
from crosstls.measure.catalog.inventory import take_inventory
from crosstls.measure.endpoints.peer import Reply
from crosstls.measure.endpoints.side import START_TIMEOUT_S, Side, configure
from crosstls.plan.names.known import known_algorithms
from crosstls.plan.names.stateful import stateful_set
from crosstls.plan.sampling import OUR_PROVIDER, Stack
from crosstls.results import Algorithm
from crosstls.system import toolchain
from crosstls.system.testbed.local import this_host

# CertificateVerify gives the signature's length in two bytes.
MAX_HANDSHAKE_SIGNATURE = 0xFFFF

_CATEGORY_OF_BITS = {128: 1, 192: 3, 256: 5}
# libssl has these built in, so no provider declares them.
_CLASSICAL_SCHEMES = {
    "Ed25519": "ed25519",
    "Ed448": "ed448",
    "RSA": "rsa_pss_rsae_sha256",
    "ECDSA-P256": "ecdsa_secp256r1_sha256",
    "ECDSA-P384": "ecdsa_secp384r1_sha384",
    "ECDSA-P521": "ecdsa_secp521r1_sha512",
}


@dataclass(frozen=True)
class Trial:
    """What came of making a key of one algorithm."""

    facts: Algorithm
    scheme: str | None = None
    sign_seconds: float = 0
    """For a plan's own group, the time of a whole exchange."""

    @property
    def certifies(self) -> bool:
        return bool(self.facts.public_key_bytes)


class Catalog:
    def __init__(self, side: Side) -> None:
        self._side = side
        self._trials: dict[str, Trial] = {}
        self.inventory = take_inventory(side)
        self.own_groups: dict[str, Trial] = {}

    def adopt(self, algorithms: Mapping[str, Trial], groups: Mapping[str, Trial]) -> None:
        """Add a plan's own schemes, whose facts are known without a trial."""
        self._trials |= algorithms
        self.own_groups |= groups

    def try_out(self, names: Iterable[str]) -> None:
        """Make the trials of `names` on all cores. Some keys take a second."""
        due = []
        for name in filter(self.inventory.offers, dict.fromkeys(names)):
            if facts := stateful_set(name):
                provider = self.inventory.providers_of(name)[0]
                self._trials[name] = Trial(facts.model_copy(update={"provider": provider}))
            elif name not in self._trials:
                due.append(name)
        ours = (name for name in due if OUR_PROVIDER in self.inventory.providers_of(name))
        side = self._side.with_leaves(*ours)
        workers = min(len(due), os.cpu_count() or 1)
        shares = [due[start::workers] for start in range(workers)]
        with ExitStack() as stack:
            peers = [
                stack.enter_context(side.probe("probe", ["describe", "--", *share]))
                for share in shares
            ]
            for peer, share in zip(peers, shares, strict=True):
                self._trials |= {name: _trial(peer.receive(START_TIMEOUT_S)) for name in share}

    def trial(self, name: str) -> Trial | None:
        """None if the stack does not offer the algorithm."""
        if name not in self._trials and self.inventory.offers(name):
            self.try_out([name])
        return self._trials.get(name)


@contextmanager
def open_catalogs(stacks: Mapping[str, Stack], whole: bool = True) -> Iterator[dict[str, Catalog]]:
    if whole:
        toolchain.locate().complete()
    with this_host() as host:
        catalogs = {}
        for name, stack in stacks.items():
            try:
                catalogs[name] = Catalog(configure(host, stack))
                catalogs[name].inventory.check_settings(stack)
            except ProbeError as error:
                raise CrosstlsError(f"stack {name}: {error}") from None
        yield catalogs


def _trial(reply: Reply) -> Trial:
    name = reply["name"]
    category = _CATEGORY_OF_BITS.get(reply.get("security_bits", 0))
    unknown = Algorithm(name=name, family=reply.get("provider", name), category=category)
    base = known_algorithms().get(name, unknown)
    measured = {key: reply.get(key) for key in ("provider", "public_key_bytes", "signature_bytes")}
    signs = "sign_us" in reply and reply["signature_bytes"] <= MAX_HANDSHAKE_SIGNATURE
    return Trial(
        base.model_copy(update=measured | {"signs_handshakes": signs}),
        reply.get("scheme") or _CLASSICAL_SCHEMES.get(name) or _CLASSICAL_SCHEMES.get(base.family),
        reply.get("sign_us", 0) / 1e6,
    )
