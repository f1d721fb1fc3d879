"""Post-quantum key encapsulation on this project's engines, in the style of pyca/cryptography.

Every call into an engine releases the GIL, and threads may share a key.
"""

from crosstls.engines.keys import PrivateHalf, PublicHalf, require_size, taken
from crosstls.engines.library import (
    BYTES,
    Buffer,
    Scheme,
    UnsupportedAlgorithm,
    check,
    ffi,
    lib,
    listed,
)

__all__ = ["PrivateKey", "PublicKey", "Scheme", "UnsupportedAlgorithm", "schemes"]


def schemes() -> list[Scheme]:
    return listed(lib.ENGINE_KEM)


class PublicKey(PublicHalf):
    _KIND = lib.ENGINE_KEM

    def encapsulate(self) -> tuple[bytes, bytes]:
        """A fresh shared secret, and the ciphertext that gives it to the private key's holder."""
        secret = ffi.new(BYTES, self._scheme.shared_secret_bytes)
        ciphertext = ffi.new(BYTES, self._scheme.ciphertext_bytes)
        check(lib.engine_encapsulate(self._key, ciphertext, secret))
        return taken(secret), ffi.buffer(ciphertext)[:]


class PrivateKey(PrivateHalf):
    _KIND = lib.ENGINE_KEM

    def public_key(self) -> PublicKey:
        return PublicKey.from_public_bytes(self.scheme, self._public_bytes())

    def decapsulate(self, ciphertext: Buffer) -> bytes:
        """The shared secret. A changed ciphertext is no error: it gives another secret."""
        copy = memoryview(ciphertext).tobytes()  # Another thread could change a bytearray.
        require_size(len(copy), self._scheme.ciphertext_bytes, "a ciphertext", self._scheme)
        secret = ffi.new(BYTES, self._scheme.shared_secret_bytes)
        check(lib.engine_decapsulate(self._key, secret, copy, len(copy)))
        return taken(secret)
