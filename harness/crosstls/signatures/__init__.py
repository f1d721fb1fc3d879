"""Post-quantum signatures on this project's engines, in the style of pyca/cryptography.

Every call into an engine releases the GIL, and threads may share a key.
"""

from typing import NoReturn, Self

from crosstls.signatures import _cross, _slhdsa
from crosstls.signatures._engine import Buffer, Key, Message, Scheme

__all__ = [
    "InvalidSignature",
    "PrivateKey",
    "PublicKey",
    "Scheme",
    "UnsupportedAlgorithm",
    "schemes",
]

_ENGINES = (_cross.schemes, _slhdsa.schemes)


class InvalidSignature(Exception):  # noqa: N818 - pyca/cryptography's name
    """The signature is not one of these data under this key."""


class UnsupportedAlgorithm(ValueError):  # noqa: N818 - likewise
    """No engine has a scheme of this name."""


def schemes() -> list[Scheme]:
    return [scheme for engine in _ENGINES for scheme in engine()]


def _find(name: str | Scheme) -> Scheme:
    if isinstance(name, Scheme):
        return name
    ignored = str.maketrans("", "", "-_+")
    # An engine is built on first use, so those after the match are left alone.
    for scheme in (each for engine in _ENGINES for each in engine()):
        if scheme.name.lower().translate(ignored) == str.lower(name).strip().translate(ignored):
            return scheme
    raise UnsupportedAlgorithm(f"unknown scheme {name!r}; schemes() lists them")


class _Immutable:
    def __init__(self, scheme: Scheme, key: Key) -> None:
        self._scheme, self._key = scheme, key

    @property
    def scheme(self) -> Scheme:
        return self._scheme

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.scheme.name}>"

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("keys cannot be pickled; pass their raw bytes")


class PublicKey(_Immutable):
    @classmethod
    def from_public_bytes(cls, scheme: str | Scheme, data: Buffer) -> Self:
        """Raises `ValueError` for a wrong length or encoding."""
        found = _find(scheme)
        return cls(found, found.load_public(_exactly(data, found.public_key_bytes, found)))

    def public_bytes_raw(self) -> bytes:
        return self._key.public_bytes()

    def verify(
        self,
        signature: Buffer,
        data: Buffer,
        context: Buffer | None = None,
        *,
        prehashed: str | None = None,
    ) -> None:
        """Raises `InvalidSignature` unless the signature is valid."""
        if not self._key.verify(_copy(signature), _message(data, context, prehashed)):
            raise InvalidSignature(f"not a valid {self.scheme.name} signature of these data")

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, PublicKey)
            and self.scheme == other.scheme
            and self.public_bytes_raw() == other.public_bytes_raw()
        )

    def __hash__(self) -> int:
        return hash(self.public_bytes_raw())


class PrivateKey(_Immutable):
    @classmethod
    def generate(cls, scheme: str | Scheme) -> Self:
        found = _find(scheme)
        return cls(found, found.load_private(None))

    @classmethod
    def from_private_bytes(cls, scheme: str | Scheme, data: Buffer) -> Self:
        """Raises `ValueError` for a wrong length, or if the key's parts do not belong together."""
        found = _find(scheme)
        return cls(found, found.load_private(_exactly(data, found.private_key_bytes, found)))

    def private_bytes_raw(self) -> bytes:
        return self._key.private_bytes()

    def public_key(self) -> PublicKey:
        return PublicKey.from_public_bytes(self.scheme, self._key.public_bytes())

    def sign(
        self,
        data: Buffer,
        context: Buffer | None = None,
        *,
        prehashed: str | None = None,
        deterministic: bool = False,
    ) -> bytes:
        """Signs with the system's randomness, hedged with the key and the data.

        Only SLH-DSA takes a context, or as `data` a digest by the hash function `prehashed`.
        """
        return self._key.sign(_message(data, context, prehashed), deterministic)


def _copy(data: Buffer) -> bytes:
    """Another thread could change a bytearray while the engine reads it."""
    return memoryview(data).tobytes()


def _message(data: Buffer, context: Buffer | None, prehashed: str | None) -> Message:
    return Message(data, b"" if context is None else _copy(context), prehashed)


def _exactly(data: Buffer, length: int, scheme: Scheme) -> Buffer:
    if (given := memoryview(data).nbytes) != length:
        raise ValueError(f"this key of {scheme.name} must have {length} bytes, not {given}")
    return data
