"""The library as its own header declares it, and the parameter sets that it has."""

import functools
import itertools
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from cffi import FFI

from crosstls.base.errors import CrosstlsError
from crosstls.base.files import BUNDLED_SOURCE, SOURCE, checkout_build

Buffer = bytes | bytearray | memoryview

# Of the preprocessor's lines, cffi reads only numbers. The others are for C++ and for attributes.
_PREPROCESSED = re.compile(
    r"^#if(def)? (?s:.*?)^#endif|^#(?!define \w+ \d).*|ENGINE_(API|CHECKED)", re.MULTILINE
)
_BAD_VALUES = ("KEY", "KEY_LENGTH", "LENGTH", "CONTEXT_LENGTH", "DIGEST_LENGTH", "CIPHERTEXT")


def _open() -> Any:
    header = SOURCE / "engines/core/contract/include/crosstls/engine.h"
    ffi.cdef(_PREPROCESSED.sub("", header.read_text(encoding="utf-8")))
    ffi.cdef("int getentropy(void *, size_t);")  # The C library's, which is linked in.
    built = checkout_build() / "engines/crosstls"
    path = (Path(__file__).parent if SOURCE == BUNDLED_SOURCE else built) / "libcrosstls.so"
    if not path.exists():
        raise CrosstlsError(f"{path} is missing; run `make build`")
    # Keys may be collected after the result is, so the library is never unloaded.
    return ffi.dlopen(str(path), os.RTLD_NOW | os.RTLD_NODELETE)


ffi = FFI()
lib = _open()
# A type that is given by its name is looked up in every call, which some operations would feel.
BYTES = ffi.typeof("uint8_t[]")


class UnsupportedAlgorithm(ValueError):  # noqa: N818 - pyca/cryptography's name
    """No engine has such a scheme, or the scheme is not of the kind that is needed."""


@dataclass(frozen=True)
class Scheme:
    """A parameter set. Sizes that do not apply are 0."""

    name: str
    category: int
    """The NIST security category."""
    public_key_bytes: int
    private_key_bytes: int
    signature_bytes: int
    ciphertext_bytes: int
    shared_secret_bytes: int
    seed_bytes: int
    randomness_bytes: int
    engine: str
    kind: int = field(repr=False)
    features: int = field(repr=False)

    @property
    def only_verifies(self) -> bool:
        """Signing with a stateful scheme needs a record of spent indexes, as the provider has."""
        return bool(self.features & (lib.ENGINE_STATEFUL | lib.ENGINE_ANY_OF_FAMILY))


def check(status: int) -> None:
    if status == lib.ENGINE_OK:
        return
    kinds: dict[int, type[Exception]] = {lib.ENGINE_ERROR_MEMORY: MemoryError}
    kinds |= {getattr(lib, f"ENGINE_ERROR_{name}"): ValueError for name in _BAD_VALUES}
    raise kinds.get(status, CrosstlsError)(_text(lib.engine_status_text(status)))


def listed(kind: int) -> list[Scheme]:
    """The schemes of that kind whose keys can be made here."""
    found = ffi.new("engine_set *")
    indexes = itertools.takewhile(functools.partial(lib.engine_set_at, found), itertools.count())
    every = [_scheme(found) for _ in indexes]
    return [each for each in every if each.kind == kind and not each.only_verifies]


@functools.lru_cache
def named(name: str) -> Scheme:
    return _scheme(engine_set(name))


@functools.lru_cache
def engine_set(name: str) -> Any:
    found, why = ffi.new("engine_set *"), ffi.new("char **")
    # The library passes over ASCII's punctuation only, and documents have other dashes and spaces.
    plain = re.sub(r"[\0\s\u2010-\u2015]", " ", name).encode(errors="surrogatepass")
    if lib.engine_set_named(found, plain, why) != lib.ENGINE_OK:
        raise UnsupportedAlgorithm(f"unknown set {name!r:.60}; {_text(why[0])}")
    return found


def _scheme(found: Any) -> Scheme:
    same = Scheme.__annotations__.keys() & dir(found)
    fields = {name: getattr(found, name) for name in same}
    fields |= {"name": _text(found.name), "engine": _text(found.engine)}
    return Scheme(**fields, private_key_bytes=found.secret_key_bytes)


def _text(pointer: Any) -> str:
    return cast(bytes, ffi.string(pointer)).decode()
