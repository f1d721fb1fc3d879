"""What a link does to packets."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from crosstls.base.errors import CrosstlsError
from crosstls.base.quantities import Choice, Milliseconds, Percent, Rate, format_rate
from crosstls.base.spelling import choices
from crosstls.results.axis import Axis, axes_of

_SLOWEST_RATE = 8_000
_HEADER_BYTES = 52  # IPv4, and TCP with timestamps.


class ProfileError(CrosstlsError):
    """A link that cannot be. `key` is the property at fault, if it is a single one."""

    def __init__(self, message: str, key: str | None = None) -> None:
        super().__init__(f"{key}: {message}" if key else message)
        self.key = key


class LinkProfile(BaseModel):
    """Every property applies to each direction, so the round trip takes twice the delay."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    name: str = ""
    delay_ms: Annotated[
        Milliseconds,
        Axis("{:g} ms", "Delays each way; the RTT is twice that.", key="delay", flag="--delays"),
    ] = Field(0.0, ge=0, le=10_000)
    jitter_ms: Annotated[Milliseconds, Axis("{:g} ms jitter", key="jitter")] = Field(
        0.0, ge=0, le=1_000
    )
    loss_percent: Annotated[
        Percent, Axis("{:g}% loss", "Packet loss each way, such as 1%.", key="loss")
    ] = Field(0.0, ge=0, le=50)
    rate_bit_s: Annotated[Rate, Axis(format_rate, key="rate")] = None
    mtu: Annotated[int, Axis("MTU {}", "The MTU of every link.")] = Field(1500, ge=576, le=65_535)
    initial_window: Annotated[
        int, Axis("initial window {}", "TCP's first congestion window, in segments.")
    ] = Field(10, ge=1, le=1_000)
    congestion_control: Annotated[Choice[str], Axis()] = Field(
        "cubic", pattern=r"^[a-z][a-z0-9_]{0,14}$"
    )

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
    def segment_bytes(self) -> int:
        """The data in a full TCP segment."""
        return self.mtu - _HEADER_BYTES

    @property
    def label(self) -> str:
        """The delay and whatever differs from the default link: `20 ms, 1% loss`."""
        return ", ".join(
            axis.text(value).removeprefix("initial ")
            for name, axis in LINK_AXES.items()
            if (value := getattr(self, name)) != axis.default or name == "delay_ms"
        )

    def changed(self, settings: Mapping[str, object]) -> Self:
        """A copy with settings as people type them: `{"delay": "20ms", "loss": "1%"}`."""
        fields: dict[str, Any] = self.model_dump()
        for key, value in settings.items():
            if key not in PROPERTIES and key not in fields:
                raise ProfileError(f"not a link property; {choices(key, PROPERTIES)}", key)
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
            raise ProfileError(message, LINK_AXES.get(field, Axis(key=field)).key) from None


LINK_AXES = axes_of(LinkProfile)
# The key that people type, and the field that stores it with its unit.
PROPERTIES = {axis.key: name for name, axis in LINK_AXES.items()}


def flight_limits(link: LinkProfile, up_to: float) -> list[int]:
    """The most bytes that slow start delivers in 1, 2, ... flights, until `up_to` is covered.

    This is the ceiling, with every segment full. `windows` says what a real flight reaches.
    """
    window = link.initial_window * link.segment_bytes
    limits = [window]
    while limits[-1] < up_to:
        limits.append(2 * limits[-1] + window)
    return limits
