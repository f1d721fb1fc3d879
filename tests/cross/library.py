"""The shared libcross, through ctypes."""

import ctypes
from ctypes import byref, c_char_p, c_size_t, c_uint, c_void_p, create_string_buffer

OK, BACKEND, SIGNATURE = 0, 3, 8
STREAM_VERIFY, STREAM_SIGN = 0, 2
SIZES = ("public_key", "secret_key", "signature", "randomness", "digest")


class Set(ctypes.Structure):
    _fields_ = [
        ("name", c_char_p),
        ("category", c_uint),
        *((f"{name}_bytes", c_size_t) for name in SIZES),
    ]


Writer = ctypes.CFUNCTYPE(ctypes.c_bool, c_void_p, c_void_p, c_size_t)
Reader = ctypes.CFUNCTYPE(ctypes.c_bool, c_void_p, c_size_t, c_void_p, c_size_t)


class Source(ctypes.Structure):
    _fields_ = [("read", Reader), ("context", c_void_p), ("length", c_size_t)]


class StoredKey(ctypes.Structure):
    _fields_ = [
        ("set", ctypes.POINTER(Set)),
        ("public_key", c_char_p),
        ("public_key_length", c_size_t),
        ("matrix", c_char_p),
        ("matrix_length", c_size_t),
    ]


def load(path):
    library = ctypes.CDLL(path)
    library.cross_set_by_name.restype = library.cross_set_at.restype = ctypes.POINTER(Set)
    for name in ("backend_at", "backend_name", "status_text"):
        getattr(library, f"cross_{name}").restype = c_char_p
    return library


def sized(data):
    return data, c_size_t(len(data))


class Scheme:
    def __init__(self, library, name):
        self.library = library
        self.pointer = library.cross_set_by_name(name.encode())
        self.set = self.pointer.contents

    def public_key(self, secret_key):
        out = create_string_buffer(self.set.public_key_bytes)
        assert self.library.cross_derive_public_key(self.pointer, out, *sized(secret_key)) == OK
        return out.raw

    def sign(self, message, secret_key, randomness):
        out = create_string_buffer(self.set.signature_bytes)
        arguments = (*sized(message), *sized(secret_key), randomness)
        assert self.library.cross_sign(self.pointer, out, *arguments) == OK
        return out.raw

    def verify(self, signature, message, public_key):
        arguments = (*sized(signature), *sized(message), *sized(public_key))
        return self.library.cross_verify(self.pointer, *arguments)

    def sign_streamed(self, message, secret_key, randomness):
        pieces = []

        @Writer
        def write(_, piece, length):
            pieces.append(ctypes.string_at(piece, length))
            return True

        (digest,) = self.digests([message])
        arguments = (*sized(secret_key), randomness, *sized(self.memory(STREAM_SIGN)))
        assert self.library.cross_sign_stream(self.pointer, write, None, digest, *arguments) == OK
        return b"".join(pieces)

    def memory(self, task):
        return create_string_buffer(self.library.cross_stream_memory_bytes(self.pointer, task))

    def verify_streamed(self, signature, message, public_key):
        @Reader
        def read(_, offset, out, length):
            ctypes.memmove(out, signature[offset : offset + length], length)
            return True

        (digest,) = self.digests([message])
        key = StoredKey(self.pointer, public_key, len(public_key))
        source = Source(read, None, len(signature))
        memory = self.memory(STREAM_VERIFY)
        return self.library.cross_verify_stream(byref(key), byref(source), digest, *sized(memory))

    def digests(self, pieces):
        """The digest after each piece."""
        state, out = (ctypes.c_uint64 * 32)(), create_string_buffer(self.set.digest_bytes)
        self.library.cross_message_init(state, self.pointer)
        for piece in pieces:
            self.library.cross_message_update(state, *sized(piece))
            self.library.cross_message_digest(state, out)
            yield out.raw

    def hedge(self, secret_key, randomness, digest):
        key, out = c_void_p(), create_string_buffer(randomness, len(randomness))
        status = self.library.cross_key_from_secret(byref(key), self.pointer, *sized(secret_key))
        assert status == OK
        assert self.library.cross_hedge(key, out, digest) == OK
        self.library.cross_key_free(key)
        return out.raw
