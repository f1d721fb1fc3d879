"""Post-quantum signatures on this project's engines, in the style of pyca/cryptography.

Every call into an engine releases the GIL, and threads may share a key.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from crosstls.engines.keys import PrivateHalf, PublicHalf, sized, to_bytes
from crosstls.engines.library import Buffer, Scheme, UnsupportedAlgorithm, check, ffi, lib, listed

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
        with _message(self.scheme, data, context, prehashed) as message:
            status = lib.engine_verify(self._key, copy, len(copy), message)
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
        scheme, coins = self.scheme, ffi.NULL
        if deterministic and not scheme.features & lib.ENGINE_DETERMINISTIC:
            raise ValueError(f"{scheme.name} has no deterministic signatures")
        if hazardous_randomness is not None:
            if deterministic:
                raise ValueError("a deterministic signature takes no randomness")
            coins = sized(hazardous_randomness, scheme.randomness_bytes, "the randomness", scheme)
        how = ffi.new("engine_signing *", [bool(deterministic), coins])
        signature = ffi.new("uint8_t[]", scheme.signature_bytes)
        with _message(scheme, data, context, prehashed) as message:
            check(lib.engine_sign_with(self._key, signature, message, how))
        return to_bytes(signature, scheme.signature_bytes)


@contextmanager
def _message(
    scheme: Scheme, data: Buffer, context: Buffer | None, prehashed: str | None
) -> Iterator[object]:
    copy = b"" if context is None else memoryview(context).tobytes()
    if copy and not scheme.features & lib.ENGINE_CONTEXT:
        raise ValueError(f"{scheme.name} takes no context")
    if prehashed is not None and not scheme.features & lib.ENGINE_PREHASH:
        raise ValueError(f"{scheme.name} takes no digest")
    encoding = lib.ENGINE_PURE if prehashed is None else _encoding(prehashed)
    with (
        ffi.from_buffer("uint8_t[]", memoryview(data)) as text,
        ffi.from_buffer("uint8_t[]", copy) as agreed,
    ):
        fields = {"bytes": text, "length": len(text), "encoding": encoding}
        yield ffi.new("engine_message *", fields | {"context": agreed, "context_length": len(copy)})


def _encoding(function: str) -> int:
    def fold(name: str) -> str:
        return re.sub(r"[-_/ ]", "", str.lower(name).replace("sha2-", "sha"))

    for name, value in _PREHASHES.items():
        if fold(name) == fold(function):
            return int(value)
    choices = ", ".join(sorted(_PREHASHES, key=_PREHASHES.__getitem__))
    raise ValueError(f"unknown hash function {function!r}; choose from {choices}")
