"""What the keys of signatures and of KEMs share: making, loading and saving them."""

from collections.abc import Callable
from typing import Any, ClassVar, NoReturn, Self

from crosstls.engines import key_files
from crosstls.engines.library import (
    BYTES,
    Buffer,
    Scheme,
    UnsupportedAlgorithm,
    check,
    engine_set,
    ffi,
    lib,
    named,
)

_MODULES = {lib.ENGINE_SIGNATURE: "crosstls.signatures", lib.ENGINE_KEM: "crosstls.kems"}


_KEY_SLOT = ffi.typeof("engine_key **")


def secret_memory(size: int) -> Any:
    """It is wiped when it is collected."""
    return ffi.gc(ffi.new(BYTES, size), lambda memory: lib.engine_wipe(memory, size))


def to_bytes(memory: Any, size: int) -> bytes:
    return ffi.buffer(memory, size)[:]


def taken(memory: Any) -> bytes:
    """A secret's bytes, with zeros left in their place."""
    view = ffi.buffer(memory)
    secret = view[:]
    view[:] = bytes(len(secret))
    return secret


def require_size(given: int, size: int, what: str, scheme: Scheme) -> None:
    if given != size:
        raise ValueError(f"{what} of {scheme.name} must have {size} bytes, not {given}")


def sized(data: Buffer, size: int, what: str, scheme: Scheme) -> Any:
    """A copy, since another thread could change a bytearray while the engine reads it."""
    require_size(memoryview(data).nbytes, size, what, scheme)
    memory = secret_memory(size)
    ffi.memmove(memory, data, size)
    return memory


class _Key:
    _KIND: ClassVar[int]

    def __init__(self, scheme: Scheme, load: Callable[..., int], data: Any, size: int) -> None:
        made = ffi.new(_KEY_SLOT)
        check(load(made, engine_set(scheme.name), data, size, ffi.NULL))
        self._scheme, self._key = scheme, ffi.gc(made[0], lib.engine_key_free)

    @property
    def scheme(self) -> Scheme:
        return self._scheme

    @classmethod
    def _find(cls, scheme: str | Scheme) -> Scheme:
        found = scheme if isinstance(scheme, Scheme) else named(scheme)
        if found.kind != cls._KIND:
            raise UnsupportedAlgorithm(f"{found.name} is in {_MODULES[found.kind]}")
        if found.only_verifies and issubclass(cls, PrivateHalf):
            raise UnsupportedAlgorithm(f"{found.name} is stateful: sign with `crosstls keys`")
        return found

    def _public_bytes(self) -> bytes:
        size = ffi.new("size_t *")
        return to_bytes(lib.engine_key_public(self._key, size), size[0])

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.scheme.name}>"

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("keys cannot be pickled; pass their raw bytes")


class PublicHalf(_Key):
    @classmethod
    def from_public_bytes(cls, scheme: str | Scheme, data: Buffer) -> Self:
        """Raises `ValueError` for a wrong length or encoding."""
        found = cls._find(scheme)
        varies = found.features & lib.ENGINE_ANY_OF_FAMILY
        copy = memoryview(data).tobytes()  # Another thread could change a bytearray.
        require_size(len(copy), len(copy) if varies else found.public_key_bytes, "a key", found)
        return cls(found, lib.engine_key_from_public, copy, len(copy))

    @classmethod
    def from_der(cls, data: Buffer) -> Self:
        """Reads a SubjectPublicKeyInfo."""
        return cls.from_public_bytes(*key_files.read_public(data))

    @classmethod
    def from_pem(cls, data: Buffer) -> Self:
        return cls.from_der(key_files.from_pem(data, "PUBLIC KEY"))

    def public_bytes_raw(self) -> bytes:
        return self._public_bytes()

    def public_bytes_der(self) -> bytes:
        return key_files.write_public(self.scheme, self._public_bytes())

    def public_bytes_pem(self) -> bytes:
        return key_files.to_pem(self.public_bytes_der(), "PUBLIC KEY")

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, PublicHalf)
            and self.scheme == other.scheme
            and self._public_bytes() == other._public_bytes()
        )

    def __hash__(self) -> int:
        return hash(self._public_bytes())


class PrivateHalf(_Key):
    """The secret lives only in C memory, which is wiped when the key is collected."""

    _seed: Any = None

    @classmethod
    def generate(cls, scheme: str | Scheme) -> Self:
        found = cls._find(scheme)
        # Drawn here, since some key files hold the seed, which an engine does not keep.
        seed = secret_memory(found.seed_bytes)
        if lib.getentropy(seed, found.seed_bytes) != 0:
            check(lib.ENGINE_ERROR_RANDOMNESS)
        return cls._from_seed(found, seed)

    @classmethod
    def from_seed_bytes(cls, scheme: str | Scheme, data: Buffer) -> Self:
        """`data` must be `seed_bytes` uniformly random bytes."""
        found = cls._find(scheme)
        return cls._from_seed(found, sized(data, found.seed_bytes, "a seed", found))

    @classmethod
    def _from_seed(cls, scheme: Scheme, seed: Any) -> Self:
        key = cls(scheme, lib.engine_key_from_seed, seed, scheme.seed_bytes)
        key._seed = seed
        return key

    @classmethod
    def from_private_bytes(cls, scheme: str | Scheme, data: Buffer) -> Self:
        """Raises `ValueError` for a wrong length, or if the key's parts do not belong together."""
        found = cls._find(scheme)
        secret = sized(data, found.private_key_bytes, "a key", found)
        key = cls(found, lib.engine_key_from_secret, secret, found.private_key_bytes)
        check(lib.engine_key_check(key._key))
        return key

    @classmethod
    def from_der(cls, data: Buffer) -> Self:
        """Reads PKCS#8. All that it holds must belong to one key."""
        scheme, seed, secret, publics = key_files.read_private(data, cls._find)
        if seed is None:
            key = cls.from_private_bytes(scheme, secret or b"")
        else:
            key = cls.from_seed_bytes(scheme, seed)
        if secret not in (None, key.private_bytes_raw()) or publics - {key._public_bytes()}:
            check(lib.ENGINE_ERROR_KEY)
        return key

    @classmethod
    def from_pem(cls, data: Buffer) -> Self:
        return cls.from_der(key_files.from_pem(data, "PRIVATE KEY"))

    def private_bytes_raw(self) -> bytes:
        secret = ffi.new(BYTES, self.scheme.private_key_bytes)
        check(lib.engine_key_export(self._key, secret))
        return taken(secret)

    def private_bytes_der(self) -> bytes:
        seed = None if self._seed is None else to_bytes(self._seed, self.scheme.seed_bytes)
        secret, public = self.private_bytes_raw(), self._public_bytes()
        return key_files.write_private(self.scheme, seed, secret, public)

    def private_bytes_pem(self) -> bytes:
        return key_files.to_pem(self.private_bytes_der(), "PRIVATE KEY")
