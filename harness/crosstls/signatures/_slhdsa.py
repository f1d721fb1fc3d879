"""The engine for SLH-DSA and SPHINCS+, through cffi."""

import functools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from cffi import FFI

from crosstls.base.errors import CrosstlsError
from crosstls.signatures._engine import Buffer, Message, Scheme, list_schemes, open_library, text

_ffi = FFI()
_ffi.cdef("""
    typedef struct {
        const char *name;
        unsigned category;
        bool shake, sphincs;
        size_t public_key_bytes, secret_key_bytes, signature_bytes, seed_bytes, randomness_bytes;
    } slhdsa_set;
    typedef struct {
        const void *bytes; size_t length;
        const void *context; size_t context_length;
        int encoding;
    } slhdsa_message;
    const char *slhdsa_status_text(int);
    void slhdsa_wipe(void *, size_t);
    const slhdsa_set *slhdsa_set_at(size_t);
    int slhdsa_generate(const slhdsa_set *, void *, void *);
    int slhdsa_key_from_secret(void **, const slhdsa_set *, const void *, size_t, void *);
    int slhdsa_key_from_public(void **, const slhdsa_set *, const void *, size_t, void *);
    const char *slhdsa_key_public(const void *);
    int slhdsa_key_export(const void *, void *);
    int slhdsa_key_check(const void *);
    void slhdsa_key_free(void *);
    int slhdsa_key_sign(const void *, void *, const slhdsa_message *);
    int slhdsa_key_sign_with(const void *, void *, const slhdsa_message *, const void *);
    int slhdsa_key_verify(const void *, const void *, size_t, const slhdsa_message *);
""")
# Values of slhdsa_status.
_MEMORY, _BAD_SIGNATURE, _BAD_VALUES = 2, (7, 8), (5, 10, 11, 12)
# In the order of slhdsa_encoding, by hashlib's names.
_PREHASHES = (
    *("sha256", "sha384", "sha512", "sha224", "sha512_224", "sha512_256"),
    *("sha3_224", "sha3_256", "sha3_384", "sha3_512", "shake_128", "shake_256"),
)


@functools.cache
def schemes() -> list[Scheme]:
    lib = open_library(_ffi, "slhdsa")
    return list_schemes(_ffi, lib.slhdsa_set_at, functools.partial(_Key, lib))


class _Key:
    """The secret lives only in C memory, which is wiped when the key is collected."""

    def __init__(self, lib: Any, params: Any, data: Buffer | None, *, secret: bool) -> None:
        self._lib, self._set = lib, params
        size = params.secret_key_bytes if secret else params.public_key_bytes
        made = _ffi.new("void **")
        with self._scratch(size) as packed:
            if data is None:
                public = _ffi.new("char[]", params.public_key_bytes)
                self._check(lib.slhdsa_generate(params, public, packed))
            else:
                _ffi.memmove(packed, data, size)
            load = lib.slhdsa_key_from_secret if secret else lib.slhdsa_key_from_public
            self._check(load(made, params, packed, size, _ffi.NULL))
        self._key = _ffi.gc(made[0], lib.slhdsa_key_free)
        if secret and data is not None:
            self._check(lib.slhdsa_key_check(self._key))

    def public_bytes(self) -> bytes:
        return _ffi.buffer(self._lib.slhdsa_key_public(self._key), self._set.public_key_bytes)[:]

    def private_bytes(self) -> bytes:
        with self._scratch(self._set.secret_key_bytes) as packed:
            self._check(self._lib.slhdsa_key_export(self._key, packed))
            return _ffi.buffer(packed)[:]

    def sign(self, message: Message, deterministic: bool) -> bytes:
        signature = _ffi.new("char[]", self._set.signature_bytes)
        with self._encoded(message) as encoded:
            if deterministic:
                status = self._lib.slhdsa_key_sign_with(self._key, signature, encoded, _ffi.NULL)
            else:
                status = self._lib.slhdsa_key_sign(self._key, signature, encoded)
        self._check(status)
        return _ffi.buffer(signature)[:]

    def verify(self, signature: bytes, message: Message) -> bool:
        with self._encoded(message) as encoded:
            status = self._lib.slhdsa_key_verify(self._key, signature, len(signature), encoded)
        if status in _BAD_SIGNATURE:
            return False
        self._check(status)
        return True

    @contextmanager
    def _scratch(self, size: int) -> Iterator[Any]:
        memory = _ffi.new("char[]", size)
        try:
            yield memory
        finally:
            self._lib.slhdsa_wipe(memory, size)

    @contextmanager
    def _encoded(self, message: Message) -> Iterator[object]:
        if self._set.sphincs:
            message.require_plain("SPHINCS+")
        encoding = 0 if message.prehashed is None else _encoding(message.prehashed)
        with (
            _ffi.from_buffer(memoryview(message.data)) as data,
            _ffi.from_buffer(message.context) as context,
        ):
            yield _ffi.new("slhdsa_message *", [data, len(data), context, len(context), encoding])

    def _check(self, status: int) -> None:
        if status:
            kinds = {_MEMORY: MemoryError, **dict.fromkeys(_BAD_VALUES, ValueError)}
            raise kinds.get(status, CrosstlsError)(text(_ffi, self._lib.slhdsa_status_text(status)))


def _encoding(function: str) -> int:
    def fold(name: str) -> str:
        return re.sub(r"[-_/ ]", "", str.lower(name).replace("sha2-", "sha"))

    for value, name in enumerate(_PREHASHES, 1):
        if fold(name) == fold(function):
            return value
    raise ValueError(f"unknown hash function {function!r}; choose from {', '.join(_PREHASHES)}")
