"""The functions of libk2sn.so."""

import ctypes
import itertools
from ctypes import POINTER, c_bool, c_char_p, c_size_t, c_uint, c_void_p

Hash = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_void_p)


class Swifft(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("binary", Hash), ("general", Hash))

    def hash(self, kind, key, data):
        output = ctypes.create_string_buffer(72)
        getattr(self, kind)(output, key, data)
        return output.raw


class Tree(ctypes.Structure):
    _fields_ = (
        ("swifft", c_void_p),
        ("height", c_uint),
        ("built_height", c_uint),
        ("public_key", ctypes.c_uint8 * 152),
    )


def signature_bytes(height):
    """The paper's formula, with the index in whole bytes."""
    n, excess, t = 512, 64, 262
    return (height + n * (2 * 8 + t + height) + excess * (t + height) + 7) // 8


class Library:
    def __init__(self, path):
        self.c = ctypes.CDLL(path)
        pointer, number, size = c_void_p, c_uint, c_size_t
        for name, (result, *arguments) in {
            "swifft_backend_at": (POINTER(Swifft), size),
            "k2sn_generate": (POINTER(Tree), POINTER(Swifft), pointer, number, number),
            "k2sn_sign": (c_bool, pointer, pointer, pointer, number, pointer, size),
            "k2sn_verify": (c_bool, POINTER(Swifft), pointer, number, pointer, size, pointer, size),
            "k2sn_traversal_new": (pointer, pointer),
            "k2sn_sign_next": (c_bool, pointer, pointer, pointer, pointer, size),
        }.items():
            function = getattr(self.c, name)
            function.restype, function.argtypes = result, arguments
        found = itertools.takewhile(bool, map(self.c.swifft_backend_at, itertools.count()))
        self.backends = {each.contents.name.decode(): each.contents for each in found}

    def subset(self, digest):
        chosen = (c_bool * 262)()
        self.c.k2sn_subset(chosen, digest)
        return [number for number, is_chosen in enumerate(chosen) if is_chosen]

    def open(self, public_key, signed):
        """The message that the plug-in's own `crypto_sign_open` accepts, or None."""
        message, length = ctypes.create_string_buffer(len(signed)), ctypes.c_ulonglong()
        arguments = ctypes.byref(length), signed, ctypes.c_ulonglong(len(signed)), public_key
        accepted = self.c.crypto_sign_open(message, *arguments) == 0
        return message.raw[: length.value] if accepted else None


class Key:
    def __init__(self, library, backend, seed, height, built_height):
        self.c, self.backend, self.seed, self.height = library.c, backend, seed, height
        self.tree = self.c.k2sn_generate(backend, seed, height, built_height)
        self.public = bytes(self.tree.contents.public_key)

    def _signature(self, function, *arguments):
        signature = ctypes.create_string_buffer(signature_bytes(self.height))
        return signature.raw if function(signature, *arguments) else None

    def sign(self, index, message):
        return self._signature(self.c.k2sn_sign, self.tree, self.seed, index, message, len(message))

    def sign_in_order(self, message):
        arguments = self.c.k2sn_traversal_new(self.tree), self.seed, message, len(message)
        return iter(lambda: self._signature(self.c.k2sn_sign_next, *arguments), None)

    def verifies(self, signature, message, public=None):
        key = self.backend, public or self.public, self.height
        return self.c.k2sn_verify(*key, signature, len(signature), message, len(message))
