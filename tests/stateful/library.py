"""libstateful.so through ctypes."""

import ctypes
import re
from ctypes import POINTER, byref, c_bool, c_char_p, c_size_t, c_uint, c_uint64, c_void_p
from pathlib import Path

HEADER = (Path(__file__).parents[2] / "engines/stateful/include/stateful.h").read_text()
STATUSES = re.findall(r"^    STATEFUL_(?:ERROR_|(?=OK))(\w+)", HEADER, re.MULTILINE)


class Params(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char * 72),
        *((name, c_uint) for name in ("scheme", "hash", "n", "levels")),
        *((name, ctypes.c_uint8 * 12) for name in ("heights", "widths")),
        ("type", ctypes.c_uint32),
        ("in_sp800_208", c_bool),
        ("signatures", c_uint64),
        *((name, c_size_t) for name in ("seed_bytes", "public_key_bytes", "signature_bytes")),
    )


class KeyInfo(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char * 72),
        *((name, c_uint) for name in ("hash", "n", "levels")),
        ("max_signature_bytes", c_size_t),
    )


class Options(ctypes.Structure):
    _fields_ = (
        ("backend", c_char_p),
        ("cached_height", c_uint),
        ("threads", c_size_t),
        *((name, c_void_p) for name in ("parallel_for", "secret_alloc", "secret_free", "context")),
    )


READ = ctypes.CFUNCTYPE(c_bool, c_void_p, c_size_t, c_void_p, c_size_t)


class Source(ctypes.Structure):
    _fields_ = (("read", READ), ("context", c_void_p), ("length", c_size_t))


class RefusedError(Exception):
    """Its text is the name of the status, without STATEFUL_ERROR_."""


def check(status):
    if status != 0:
        raise RefusedError(STATUSES[status])


def sized(data):
    return data, c_size_t(len(data))


def source_of(data):
    def read(_, offset, target, length):
        ctypes.memmove(target, data[offset : offset + length], length)
        return True

    return Source(READ(read), None, len(data))


class Library:
    def __init__(self, path):
        self.c = ctypes.CDLL(str(path))
        self.c.stateful_backend_at.restype = c_char_p
        self.c.stateful_status_text.restype = c_char_p
        self.c.stateful_signer_new.argtypes = (POINTER(c_void_p), *[c_void_p] * 2, c_size_t)

    def backends(self):
        names = (self.c.stateful_backend_at(c_size_t(index)) for index in range(16))
        return [name.decode() for name in names if name]

    def parse(self, scheme, text):
        params = Params()
        check(self.c.stateful_params_parse(byref(params), scheme, text.encode()))
        return params

    def inspect(self, scheme, public_key):
        info = KeyInfo()
        check(self.c.stateful_inspect_public_key(byref(info), scheme, *sized(public_key)))
        return info

    def verify(self, scheme, public_key, signature, message):
        """The name of the status. The stream verifier must give the same."""
        key = sized(public_key)
        status = self.c.stateful_verify(scheme, *sized(signature), *sized(message), *key)
        sources = [byref(source_of(signature)), byref(source_of(message))]
        if scheme == 0:
            assert self.c.stateful_hss_verify_stream(*sources, *key) == status
        else:
            assert self.c.stateful_xmss_verify_stream(scheme, *sources, *key) == status
        return STATUSES[status]

    def sign(self, params, seed, indexes, message, backend="", cached_height=0):
        """The public key, and a signature for each index."""
        params, signer = self.parse(params.scheme, params.name), c_void_p()
        options = Options(backend.encode(), cached_height)
        check(self.c.stateful_signer_new(signer, byref(params), *sized(seed), byref(options)))
        public_key = ctypes.create_string_buffer(params.public_key_bytes)
        signature, signatures = ctypes.create_string_buffer(params.signature_bytes), []
        try:
            check(self.c.stateful_public_key(signer, public_key))
            for index in map(c_uint64, indexes):
                check(self.c.stateful_hazardous_sign_at(signer, index, signature, *sized(message)))
                signatures.append(signature.raw)
        finally:
            self.c.stateful_signer_free(signer)
        return public_key.raw, signatures
