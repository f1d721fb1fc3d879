"""The CROSS engine, which the core must agree with."""

from accelerator.tools import HardwareError
from crosstls.engines import library
from crosstls.signatures import PrivateKey, schemes

# Both fields, and both kinds of tree.
USUAL = ("CROSSrsdp128fast", "CROSSrsdpg128balanced")
_SETS = [each for each in schemes() if each.engine == "cross"]


class Software:
    """One parameter set. Its `number` is the core's parameter SET."""

    def __init__(self, number: int) -> None:
        self._scheme = scheme = _SETS[number]
        self.number, self.name = number, scheme.name
        self.public_key_bytes = scheme.public_key_bytes
        self.secret_key_bytes = scheme.private_key_bytes
        self.signature_bytes = scheme.signature_bytes
        self.randomness_bytes = scheme.randomness_bytes

    def public_key(self, secret_key: bytes) -> bytes:
        key = PrivateKey.from_private_bytes(self._scheme, secret_key)
        return key.public_key().public_bytes_raw()

    def sign(self, secret_key: bytes, message: bytes, randomness: bytes) -> bytes:
        key = PrivateKey.from_private_bytes(self._scheme, secret_key)
        return key.sign(message, hazardous_randomness=randomness)


def all_sets() -> list[Software]:
    return list(map(Software, range(len(_SETS))))


def named(name: str) -> Software:
    try:
        return Software(_SETS.index(library.named(name)))
    except ValueError:
        names = ", ".join(each.name for each in _SETS)
        raise HardwareError(f"no set is called {name!r}. The sets are {names}.") from None
