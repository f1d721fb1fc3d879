"""How many flights TCP needs for some bytes."""

from crosstls.link.profile import LinkProfile

_HEADER_BYTES = 52  # IPv4, and TCP with timestamps.


def flight_limits(link: LinkProfile, up_to: float) -> list[int]:
    """The most bytes that slow start delivers in 1, 2, ... flights, until `up_to` is covered."""
    window = link.initial_window * (link.mtu - _HEADER_BYTES)
    limits = [window]
    while limits[-1] < up_to:
        limits.append(2 * limits[-1] + window)
    return limits
