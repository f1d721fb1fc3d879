"""Post-quantum key encapsulation on this project's engines, in the style of pyca/cryptography.

Every call into an engine releases the GIL, and threads may share a key.
"""

from crosstls.engines.keys import PrivateHalf, PublicHalf, secret_memory, sized, to_bytes
from crosstls.engines.library import Buffer, Scheme, UnsupportedAlgorithm, check, ffi, lib, listed

__all__ = ["PrivateKey", "PublicKey", "Scheme", "UnsupportedAlgorithm", "schemes"]


def schemes() -> list[Scheme]:
    return listed(lib.ENGINE_KEM)


class PublicKey(PublicHalf):
    _KIND = lib.ENGINE_KEM

    def encapsulate(self) -> tuple[bytes, bytes]:
        """A fresh shared secret, and the ciphertext that gives it to the private key's holder."""
        secret_bytes, size = self.scheme.shared_secret_bytes, self.scheme.ciphertext_bytes
        secret, ciphertext = secret_memory(secret_bytes), ffi.new("uint8_t[]", size)
        check(lib.engine_encapsulate(self._key, ciphertext, secret))
        return to_bytes(secret, secret_bytes), to_bytes(ciphertext, size)


class PrivateKey(PrivateHalf):
    _KIND = lib.ENGINE_KEM

    def public_key(self) -> PublicKey:
        return PublicKey.from_public_bytes(self.scheme, self._public_bytes())

    def decapsulate(self, ciphertext: Buffer) -> bytes:
        """The shared secret. A changed ciphertext is no error: it gives another secret."""
        secret_bytes, size = self.scheme.shared_secret_bytes, self.scheme.ciphertext_bytes
        secret = secret_memory(secret_bytes)
        copy = sized(ciphertext, size, "a ciphertext", self.scheme)
        check(lib.engine_decapsulate(self._key, secret, copy, size))
        return to_bytes(secret, secret_bytes)
