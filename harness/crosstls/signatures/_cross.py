"""The CROSS engine, through cffi."""

import functools
from typing import Any

from cffi import FFI

from crosstls.base.errors import CrosstlsError
from crosstls.signatures._engine import Buffer, Message, Scheme, list_schemes, open_library, text

_ffi = FFI()
_ffi.cdef("""
    typedef struct {
        const char *name;
        unsigned category;
        size_t public_key_bytes, secret_key_bytes, signature_bytes, randomness_bytes, digest_bytes;
    } cross_set;
    typedef struct { uint64_t opaque[32]; } cross_message;
    const char *cross_status_text(int);
    void cross_wipe(void *, size_t);
    const cross_set *cross_set_at(size_t);
    int cross_generate(const cross_set *, void *, void *);
    int cross_key_from_secret(void **, const cross_set *, const void *, size_t);
    int cross_key_from_public(void **, const cross_set *, const void *, size_t);
    const char *cross_key_public(const void *);
    void cross_key_free(void *);
    void cross_message_init(cross_message *, const cross_set *);
    void cross_message_update(cross_message *, const void *, size_t);
    void cross_message_digest(const cross_message *, void *);
    int cross_sign_digest_hedged(const void *, void *, const void *);
    int cross_verify_digest(const void *, const void *, size_t, const void *);
""")
# Values of cross_status.
_MEMORY, _KEY_ENCODING, _BAD_SIGNATURE = 2, 5, (7, 8)


@functools.cache
def schemes() -> list[Scheme]:
    lib = open_library(_ffi, "cross")
    return list_schemes(_ffi, lib.cross_set_at, functools.partial(_Key, lib))


class _Key:
    """The secret lives only in C memory, which is wiped when the key is collected."""

    def __init__(self, lib: Any, params: Any, data: Buffer | None, *, secret: bool) -> None:
        self._lib, self._set = lib, params
        size = params.secret_key_bytes if secret else params.public_key_bytes
        self._packed = _ffi.gc(_ffi.new("char[]", size), lambda it: lib.cross_wipe(it, size))
        if data is None:
            public = _ffi.new("char[]", params.public_key_bytes)
            self._check(lib.cross_generate(params, public, self._packed))
        else:
            _ffi.memmove(self._packed, data, size)
        made = _ffi.new("void **")
        expand = lib.cross_key_from_secret if secret else lib.cross_key_from_public
        self._check(expand(made, params, self._packed, size))
        self._key = _ffi.gc(made[0], lib.cross_key_free)

    def public_bytes(self) -> bytes:
        return _ffi.buffer(self._lib.cross_key_public(self._key), self._set.public_key_bytes)[:]

    def private_bytes(self) -> bytes:
        return _ffi.buffer(self._packed, self._set.secret_key_bytes)[:]

    def sign(self, message: Message, deterministic: bool) -> bytes:
        if deterministic:
            raise ValueError("CROSS has no deterministic signatures")
        signature = _ffi.new("char[]", self._set.signature_bytes)
        self._check(self._lib.cross_sign_digest_hedged(self._key, signature, self._digest(message)))
        return _ffi.buffer(signature)[:]

    def verify(self, signature: bytes, message: Message) -> bool:
        status = self._lib.cross_verify_digest(
            self._key, signature, len(signature), self._digest(message)
        )
        if status in _BAD_SIGNATURE:
            return False
        self._check(status)
        return True

    def _digest(self, message: Message) -> object:
        message.require_plain("CROSS")
        state, digest = _ffi.new("cross_message *"), _ffi.new("char[]", self._set.digest_bytes)
        self._lib.cross_message_init(state, self._set)
        with _ffi.from_buffer(memoryview(message.data)) as piece:
            self._lib.cross_message_update(state, piece, len(piece))
        self._lib.cross_message_digest(state, digest)
        return digest

    def _check(self, status: int) -> None:
        if status:
            kind = {_MEMORY: MemoryError, _KEY_ENCODING: ValueError}.get(status, CrosstlsError)
            raise kind(text(_ffi, self._lib.cross_status_text(status)))
