"""Chooses a testbed that works on this host."""

from collections.abc import Callable

from crosstls.system.testbed.docker import DockerTestbed
from crosstls.system.testbed.namespaces import NamespaceTestbed
from crosstls.system.testbed.protocol import Testbed, TestbedError

# In order of preference.
TESTBEDS: dict[str, Callable[[], Testbed]] = {
    "namespaces": NamespaceTestbed,
    "docker": DockerTestbed,
}


def select(name: str = "auto") -> Testbed:
    """The testbed of that name, checked. `auto` is the first one that passes its check."""
    if name == "auto":
        return _first_that_works()
    if name not in TESTBEDS:
        raise TestbedError(f"no testbed {name!r}; choose from auto, {', '.join(TESTBEDS)}")
    testbed = TESTBEDS[name]()
    testbed.check()
    return testbed


def _first_that_works() -> Testbed:
    reasons = []
    for name in TESTBEDS:
        try:
            return select(name)
        except TestbedError as error:
            reasons.append(f"  {name}: {error}")
    raise TestbedError("\n".join(["no testbed works here.", *reasons]))
