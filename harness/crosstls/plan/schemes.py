"""A plan's `[schemes.NAME]`: a signature scheme that no provider has."""

from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from crosstls.base.quantities import Bytes, Count, Milliseconds
from crosstls.base.spelling import fold
from crosstls.plan.names.known import canonical_name
from crosstls.plan.names.stateful import key_type

MAX_SCHEMES = 64
# A Certificate message gives its length in three bytes.
MAX_SIZE = (1 << 24) - 1
MAX_TIME_MS = 60_000

_MADE_UP_KEYS = ("public_key", "signature", "sign", "verify")


def _possible(size: int) -> int:
    if not 1 <= size <= MAX_SIZE:
        raise ValueError(f"{size:,} bytes is impossible; TLS can carry from 1 to {MAX_SIZE:,}")
    return size


Size = Annotated[Bytes, AfterValidator(_possible)]
Time = Annotated[Milliseconds, Field(ge=0, le=MAX_TIME_MS)]


class Scheme(BaseModel):
    """Either sizes and CPU times, or a shared library with NIST's signature API."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    public_key: Size | None = None
    signature: Size | None = None
    sign: Time | None = None
    verify: Time | None = None
    library: Annotated[str, Field(min_length=1, pattern=r"^[^\x00-\x1f]*$")] | None = None
    category: Annotated[Count, Field(ge=0, le=5)] | None = None
    """The NIST security category that it claims, by which figures group it."""

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        missing = [key for key in _MADE_UP_KEYS if getattr(self, key) is None]
        if self.library and len(missing) < len(_MADE_UP_KEYS):
            raise ValueError("a library has its own sizes and times; give the one or the others")
        if not self.library and missing:
            kinds = "give public_key, signature, sign and verify, or else library"
            raise ValueError(f"lacks {', '.join(missing)}; {kinds}")
        return self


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
