"""Post-quantum signatures on this project's engines, in the style of pyca/cryptography.

Every call into an engine releases the GIL, and threads may share a key.
"""

import re
from typing import Any

from crosstls.engines.keys import PrivateHalf, PublicHalf, sized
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

__all__ = [
    "InvalidSignature",
    "PrivateKey",
    "PublicKey",
    "Scheme",
    "UnsupportedAlgorithm",
    "schemes",
]

_PREHASHES = {
    name.removeprefix("ENGINE_PREHASH_").lower().replace("sha2_", "sha"): value
    for name, value in ffi.typeof("engine_encoding").relements.items()
    if name.startswith("ENGINE_PREHASH_")
}
_MESSAGE = ffi.typeof("engine_message *")
_HEDGED = ffi.new("engine_signing *")


class InvalidSignature(Exception):  # noqa: N818 - pyca/cryptography's name
    """The signature is not one of these data under this key."""


def schemes() -> list[Scheme]:
    return listed(lib.ENGINE_SIGNATURE)


class PublicKey(PublicHalf):
    _KIND = lib.ENGINE_SIGNATURE

    def verify(
        self,
        signature: Buffer,
        data: Buffer,
        context: Buffer | None = None,
        *,
        prehashed: str | None = None,
    ) -> None:
        """Raises `InvalidSignature` unless the signature is valid."""
        copy = memoryview(signature).tobytes()  # Another thread could change a bytearray.
        message, borrowed = _message(self._scheme, data, context, prehashed)
        status = lib.engine_verify(self._key, copy, len(copy), message)
        del borrowed
        if status in (lib.ENGINE_ERROR_SIGNATURE, lib.ENGINE_ERROR_LENGTH):
            raise InvalidSignature(f"not a valid {self.scheme.name} signature of these data")
        check(status)


class PrivateKey(PrivateHalf):
    _KIND = lib.ENGINE_SIGNATURE

    def public_key(self) -> PublicKey:
        return PublicKey.from_public_bytes(self.scheme, self._public_bytes())

    def sign(
        self,
        data: Buffer,
        context: Buffer | None = None,
        *,
        prehashed: str | None = None,
        deterministic: bool = False,
        hazardous_randomness: Buffer | None = None,
    ) -> bytes:
        """Signs with the system's randomness, hedged with the key and the data.

        With `prehashed`, `data` is a digest by that hash function. `hazardous_randomness` is for
        known answers: with CROSS, using it for two messages reveals the key.
        """
        scheme, how = self._scheme, _HEDGED
        if deterministic:
            if not scheme.features & lib.ENGINE_DETERMINISTIC:
                raise ValueError(f"{scheme.name} has no deterministic signatures")
            if hazardous_randomness is not None:
                raise ValueError("a deterministic signature takes no randomness")
            how = ffi.new("engine_signing *", [True])
        elif hazardous_randomness is not None:
            coins = sized(hazardous_randomness, scheme.randomness_bytes, "the randomness", scheme)
            how = ffi.new("engine_signing *", [False, coins])
        signature = ffi.new(BYTES, scheme.signature_bytes)
        message, borrowed = _message(scheme, data, context, prehashed)
        status = lib.engine_sign_with(self._key, signature, message, how)
        del borrowed
        check(status)
        return ffi.buffer(signature)[:]


def _message(
    scheme: Scheme, data: Buffer, context: Buffer | None, prehashed: str | None
) -> tuple[object, object]:
    """The second is what the first points into. A bytearray cannot be resized while that lives, so
    the caller drops it before it raises anything."""
    message: Any = ffi.new(_MESSAGE)
    agreed = None
    if context is not None and (copy := memoryview(context).tobytes()):
        if not scheme.features & lib.ENGINE_CONTEXT:
            raise ValueError(f"{scheme.name} takes no context")
        message.context = agreed = ffi.from_buffer(BYTES, copy)
        message.context_length = len(copy)
    if prehashed is not None:
        if not scheme.features & lib.ENGINE_PREHASH:
            raise ValueError(f"{scheme.name} takes no digest")
        message.encoding = _encoding(prehashed)
    message.bytes = text = ffi.from_buffer(BYTES, memoryview(data))
    message.length = len(text)
    return message, (text, agreed)


def _encoding(function: str) -> int:
    def fold(name: str) -> str:
        return re.sub(r"[-_/ ]", "", str.lower(name).replace("sha2-", "sha"))

    for name, value in _PREHASHES.items():
        if fold(name) == fold(function):
            return int(value)
    choices = ", ".join(sorted(_PREHASHES, key=_PREHASHES.__getitem__))
    raise ValueError(f"unknown hash function {function!r}; choose from {choices}")
