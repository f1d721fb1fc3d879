"""A plan's `[schemes.NAME]`: a signature scheme or a KEM that no provider has."""

from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from crosstls.base.quantities import Bytes, Count, Milliseconds
from crosstls.base.spelling import fold
from crosstls.plan.names.known import canonical_name
from crosstls.plan.names.stateful import key_type

MAX_SCHEMES = 64
# A Certificate message gives its length in three bytes.
MAX_SIZE = (1 << 24) - 1
# A hello gives the length of all its extensions in two bytes, and the others need room too.
MAX_SHARE = 64_000
MAX_TIME_MS = 60_000

_SIGNATURE_KEYS = ("signature", "sign", "verify")
_KEM_KEYS = ("ciphertext", "encapsulate", "decapsulate", "keygen")
_KINDS = (
    "give public_key with signature, sign and verify, or for a KEM with ciphertext, encapsulate "
    "and decapsulate, or else library"
)


def share_obstacle(public_key: int, ciphertext: int) -> str | None:
    """Why a KEM of these sizes cannot be a group."""
    size, what = max((public_key, "public key"), (ciphertext, "ciphertext"))
    if size <= MAX_SHARE:
        return None
    return (
        f"its {size:,}-byte {what} exceeds the {MAX_SHARE:,} that a TLS hello has for a key share"
    )


def _possible(size: int) -> int:
    if not 1 <= size <= MAX_SIZE:
        raise ValueError(f"{size:,} bytes is impossible; TLS can carry from 1 to {MAX_SIZE:,}")
    return size


Size = Annotated[Bytes, AfterValidator(_possible)]
Time = Annotated[Milliseconds, Field(ge=0, le=MAX_TIME_MS)]


class Scheme(BaseModel):
    """Either sizes and CPU times, or a shared library with NIST's signature or KEM API."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    public_key: Size | None = None
    signature: Size | None = None
    sign: Time | None = None
    verify: Time | None = None
    ciphertext: Size | None = None
    keygen: Time | None = None
    encapsulate: Time | None = None
    decapsulate: Time | None = None
    library: Annotated[str, Field(min_length=1, pattern=r"^[^\x00-\x1f]*$")] | None = None
    category: Annotated[Count, Field(ge=0, le=5)] | None = None
    """The NIST security category that it claims, by which figures group it."""

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        signing, exchanging = self._given(_SIGNATURE_KEYS), self._given(_KEM_KEYS)
        if self.library:
            if signing or exchanging or self.public_key:
                raise ValueError(
                    "a library has its own sizes and times; give the one or the others"
                )
            return self
        if signing and exchanging:
            raise ValueError(
                f"{signing[0]} is for a signature, and {exchanging[0]} for a KEM; {_KINDS}"
            )
        needed = ("public_key", *(_KEM_KEYS if exchanging else _SIGNATURE_KEYS))
        if missing := [key for key in needed if key != "keygen" and getattr(self, key) is None]:
            raise ValueError(f"lacks {', '.join(missing)}; {_KINDS}")
        if exchanging and (obstacle := share_obstacle(self.public_key or 0, self.ciphertext or 0)):
            raise ValueError(obstacle)
        return self

    @model_serializer(mode="wrap")
    def _as_stored(self, usual: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """A signature has no KEM's keys in a run or bundle, as in those of the first release."""
        return {
            key: value
            for key, value in usual(self).items()
            if value is not None or key not in _KEM_KEYS
        }

    def _given(self, keys: tuple[str, ...]) -> list[str]:
        return [key for key in keys if getattr(self, key) is not None]


def _named_apart(schemes: dict[str, Scheme]) -> dict[str, Scheme]:
    """A plug-in must never be taken for a real algorithm, or for another plug-in."""
    seen: dict[str, str] = {}
    for name in schemes:
        bare = name.replace("-", "").replace("_", "").replace("+", "")
        if not (bare.isascii() and bare.isalnum() and name[0].isalpha() and len(name) <= 40):
            rule = "a letter, and then up to 39 letters, digits, and the signs - _ +"
            raise ValueError(f"cannot name a scheme {name!r:.60}; a name is {rule}")
        if taken := canonical_name(name) or key_type(name) or seen.get(fold(name)):
            raise ValueError(f"the name {name} already means {taken}; try my-{name}")
        seen[fold(name)] = name
    return schemes


Schemes = Annotated[dict[str, Scheme], Field(max_length=MAX_SCHEMES), AfterValidator(_named_apart)]
