"""What a link does to packets, and the named profiles of netem/profiles.toml."""

import difflib
import itertools
import tomllib
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from crosstls import toolchain
from crosstls.errors import CrosstlsError
from crosstls.link import units

# The key that people type, and the field that stores it with its unit.
PROPERTIES = {
    "delay": "delay_ms",
    "jitter": "jitter_ms",
    "loss": "loss_percent",
    "rate": "rate_bit_s",
    "mtu": "mtu",
    "initial_window": "initial_window",
    "congestion_control": "congestion_control",
}
_TYPED_KEY = {field: key for key, field in PROPERTIES.items()}
_SLOWEST_RATE = 8_000

Milliseconds = Annotated[float, BeforeValidator(units.milliseconds)]
Percent = Annotated[float, BeforeValidator(units.percent)]
Rate = Annotated[float | None, BeforeValidator(units.bits_per_second)]


class ProfileError(CrosstlsError):
    """A link that cannot be. `key` is the property at fault, if it is a single one."""

    def __init__(self, message: str, key: str | None = None) -> None:
        super().__init__(f"{key}: {message}" if key else message)
        self.key = key


class LinkProfile(BaseModel):
    """Every property applies to each direction, so the round trip takes twice the delay."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    name: str = ""
    delay_ms: Milliseconds = Field(0.0, ge=0, le=10_000)
    jitter_ms: Milliseconds = Field(0.0, ge=0, le=1_000)
    loss_percent: Percent = Field(0.0, ge=0, le=50)
    rate_bit_s: Rate = None
    mtu: int = Field(1500, ge=576, le=65_535)
    initial_window: int = Field(10, ge=1, le=1_000)
    congestion_control: str = Field("cubic", pattern=r"^[a-z][a-z0-9_]{0,14}$")

    @field_validator("congestion_control", mode="before")
    @classmethod
    def _in_any_case(cls, name: object) -> object:
        return name.strip().lower() if isinstance(name, str) else name

    @field_validator("rate_bit_s")
    @classmethod
    def _usable_rate(cls, rate: float | None) -> float | None:
        if rate is not None and not _SLOWEST_RATE <= rate <= 1e12:
            raise ValueError(
                f"{rate:g} bit/s is outside 8 kbit/s to 1000 Gbit/s; "
                'give a unit, like "10 Mbit/s" or "256 kB/s"'
            )
        return rate

    @model_validator(mode="after")
    def _jitter_within_delay(self) -> Self:
        if self.jitter_ms > self.delay_ms:
            raise ValueError(
                f"a jitter of {self.jitter_ms:g} ms needs a delay of at least as much, "
                f"not {self.delay_ms:g} ms"
            )
        return self

    @property
    def rtt_ms(self) -> float:
        """The nominal round-trip time."""
        return 2 * self.delay_ms

    @property
    def label(self) -> str:
        """The delay and whatever differs from the default link: `20 ms, 1% loss`."""
        texts = {
            "jitter_ms": f"{self.jitter_ms:g} ms jitter",
            "loss_percent": f"{self.loss_percent:g}% loss",
            "rate_bit_s": units.format_rate(self.rate_bit_s),
            "mtu": f"MTU {self.mtu}",
            "initial_window": f"window {self.initial_window}",
            "congestion_control": self.congestion_control,
        }
        changed = self.model_dump(exclude_defaults=True)
        return ", ".join([f"{self.delay_ms:g} ms", *(texts[f] for f in texts if f in changed)])

    def changed(self, settings: Mapping[str, object]) -> Self:
        """A copy with settings as people type them: `{"delay": "20ms", "loss": "1%"}`."""
        fields: dict[str, Any] = self.model_dump()
        for key, value in settings.items():
            if key not in PROPERTIES and key not in fields:
                raise ProfileError(f"not a link property; {_choices(key, list(PROPERTIES))}", key)
            if isinstance(value, bool):
                raise ProfileError("needs a value, not true or false", key)
            fields[PROPERTIES.get(key, key)] = value
        try:
            return self.model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            field = str(first["loc"][0]) if first["loc"] else "jitter_ms"
            message = first["msg"].removeprefix("Value error, ")
            if first["type"] != "value_error":
                message = f"{message.partition(' ')[2]}, not {first['input']!r}"
            raise ProfileError(message, _TYPED_KEY.get(field, field)) from None


def named_profiles() -> dict[str, LinkProfile]:
    """The profiles that ship with crosstls."""
    path = toolchain.locate().source / "netem" / "profiles.toml"
    tables = tomllib.loads(path.read_text(encoding="utf-8"))
    return {name: LinkProfile(name=name).changed(table) for name, table in tables.items()}


def named_profile(name: str) -> LinkProfile:
    """One shipped profile, whatever the case and the separators of `name`."""
    profiles = named_profiles()
    wanted = "-".join(name.lower().replace("_", " ").split())
    if wanted not in profiles:
        raise ProfileError(f"no profile {name!r}; {_choices(wanted, list(profiles))}", "profile")
    return profiles[wanted]


def sweep(table: Mapping[str, object], limit: int = 10_000) -> list[LinkProfile]:
    """The links of one plan table: every combination of its lists, on top of its `profile`."""
    axes = {key: _as_list(key, value) for key, value in table.items()}
    names = axes.pop("profile", None)
    bases = [named_profile(str(name)) for name in names] if names else [LinkProfile()]
    count = len(bases)
    for values in axes.values():
        count *= len(values)
    if count > limit:
        raise ProfileError(f"these lists combine into {count} links; the limit is {limit}")
    links = (
        base.changed(dict(zip(axes, values, strict=True)))
        for base in bases
        for values in itertools.product(*axes.values())
    )
    return list(dict.fromkeys(links))


def _as_list(key: str, value: object) -> Sequence[object]:
    if not isinstance(value, list | tuple):
        return [value]
    if not value:
        raise ProfileError("the list is empty; give a value or remove the key", key)
    return value


def _choices(typed: str, known: list[str]) -> str:
    nearest = difflib.get_close_matches(typed, known, n=1)
    return f"did you mean {nearest[0]}?" if nearest else f"choose from {', '.join(known)}"
