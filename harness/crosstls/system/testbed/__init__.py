"""Testbeds: places where a client and a server run, joined by a shaped link."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cached_property

from crosstls.results.link import LinkProfile
from crosstls.system.testbed import docker, namespaces
from crosstls.system.testbed.protocol import Host, TestbedError
from crosstls.system.testbed.shaping import Link, LinkKind, link_kind, shaped

__all__ = ["TESTBEDS", "Host", "Link", "Testbed", "TestbedError", "select"]


@dataclass(frozen=True)
class Testbed:
    """A source of links. Each has hosts of its own, so several can be open at once."""

    name: str
    host_pair: Callable[[], AbstractContextManager[tuple[Host, Host]]]
    """Makes a server and a client. Leaving the `with` block removes their processes and files."""
    starts_slowly: bool = False
    """Every unit of a run checks its testbed, so such a one is tried only once in a process."""

    def check(self) -> LinkKind:
        """Say what would shape a link here, or raise `TestbedError` if none can be made."""
        return self._tried_once if self.starts_slowly else self._try_a_pair()

    @contextmanager
    def link(self, profile: LinkProfile, seed: int = 0) -> Iterator[Link]:
        """`seed` drives the delay line's jitter and loss."""
        with self.host_pair() as (server, client), shaped(server, client, profile, seed) as link:
            yield link

    def _try_a_pair(self) -> LinkKind:
        with self.host_pair() as (_, client):
            return link_kind(client)

    _tried_once = cached_property(_try_a_pair)


NAMESPACES = Testbed("namespaces", namespaces.host_pair)
DOCKER = Testbed("docker", docker.host_pair, starts_slowly=True)
# In order of preference.
TESTBEDS = {each.name: each for each in (NAMESPACES, DOCKER)}


def select(name: str = "auto") -> Testbed:
    """The testbed of that name, checked. `auto` is the first one that passes its check."""
    if name == "auto":
        return _first_that_works()
    if name not in TESTBEDS:
        raise TestbedError(f"no testbed {name!r}; choose from auto, {', '.join(TESTBEDS)}")
    TESTBEDS[name].check()
    return TESTBEDS[name]


def _first_that_works() -> Testbed:
    reasons = []
    for name in TESTBEDS:
        try:
            return select(name)
        except TestbedError as error:
            reasons.append(f"  {name}: {error}")
    raise TestbedError("\n".join(["no testbed works here.", *reasons]))
