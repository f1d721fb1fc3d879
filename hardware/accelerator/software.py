"""libcross, which the core must agree with."""

import ctypes
import functools
from ctypes import POINTER, c_char_p, c_size_t, c_uint, create_string_buffer
from itertools import count, takewhile

from accelerator.tools import HardwareError
from crosstls.system.toolchain import locate

# Both fields, and both kinds of tree.
USUAL = ("CROSSrsdp128fast", "CROSSrsdpg128balanced")


class _Set(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("category", c_uint),
        ("public_key_bytes", c_size_t),
        ("secret_key_bytes", c_size_t),
        ("signature_bytes", c_size_t),
        ("randomness_bytes", c_size_t),
    )


@functools.cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(str(locate().build / "engines/cross" / "libcross.so"))
    library.cross_set_at.restype = library.cross_set_by_name.restype = POINTER(_Set)
    return library


class Software:
    """One parameter set. Its `number` is the core's parameter SET."""

    def __init__(self, number: int) -> None:
        self._pointer = _library().cross_set_at(c_size_t(number))
        row = self._pointer.contents
        self.number = number
        self.name: str = row.name.decode()
        self.public_key_bytes: int = row.public_key_bytes
        self.secret_key_bytes: int = row.secret_key_bytes
        self.signature_bytes: int = row.signature_bytes
        self.randomness_bytes: int = row.randomness_bytes

    def public_key(self, secret_key: bytes) -> bytes:
        return self._call("derive_public_key", self.public_key_bytes, *_sized(secret_key))

    def sign(self, secret_key: bytes, message: bytes, randomness: bytes) -> bytes:
        arguments = (*_sized(message), *_sized(secret_key), randomness)
        return self._call("sign", self.signature_bytes, *arguments)

    def _call(self, function: str, size: int, *arguments: object) -> bytes:
        out = create_string_buffer(size)
        if status := _library()[f"cross_{function}"](self._pointer, out, *arguments):
            raise HardwareError(f"cross_{function} returned {status}")
        return out.raw


def _sized(data: bytes) -> tuple[bytes, c_size_t]:
    return data, c_size_t(len(data))


def all_sets() -> list[Software]:
    numbers = takewhile(lambda number: _library().cross_set_at(c_size_t(number)), count())
    return [Software(number) for number in numbers]


def named(name: str) -> Software:
    """Ignores case, '-' and '_', as libcross does."""
    if not (found := _library().cross_set_by_name(name.encode(errors="replace"))):
        names = ", ".join(each.name for each in all_sets())
        raise HardwareError(f"no set is called {name!r}. The sets are {names}.")
    return next(each for each in all_sets() if each.name == found.contents.name.decode())
