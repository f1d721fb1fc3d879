"""Checks of the host, each with what to do if it does not pass."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from crosstls.base.errors import CrosstlsError
from crosstls.measure import measure
from crosstls.measure.catalog.offer import open_catalogs
from crosstls.measure.endpoints import nginx
from crosstls.measure.unit import Observer, Unit
from crosstls.plan.sampling import Sampling, Stack
from crosstls.results import Cell
from crosstls.results.cell import DEFAULT_STACK
from crosstls.results.link import LinkProfile
from crosstls.run import openssl_setup
from crosstls.system import testbed
from crosstls.system.host import describe_host

_STACKS = {DEFAULT_STACK: Stack()}
_GOVERNOR = Path("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")
_BUSY_LOAD_PER_CORE = 0.5
_TRIAL_LINK = LinkProfile(delay_ms=10)
_RTT_TOLERANCE_MS = 2


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "FAIL"]
    topic: str
    text: str


def examine() -> Iterator[Finding]:
    checks: dict[str, Callable[[], Iterator[Finding]]] = {
        "host": _host,
        "build": _build,
        "config": _configurations,
        "testbed": _testbed,
        "handshake": _handshake,
    }
    for topic, check in checks.items():
        try:
            yield from check()
        except CrosstlsError as error:
            yield Finding("FAIL", topic, str(error))
            return


def _host() -> Iterator[Finding]:
    host = describe_host()
    yield Finding("ok", "host", f"{host.cpu} ({host.cpu_id}), {host.cores} cores, {host.system}")
    load = os.getloadavg()[0]
    if load > _BUSY_LOAD_PER_CORE * host.cores:
        yield Finding("note", "load", f"{load:.1f}; other work will widen the intervals")
    if _GOVERNOR.exists() and (governor := _GOVERNOR.read_text().strip()) != "performance":
        yield Finding("note", "governor", f"{governor}; `performance` gives steadier times")


def _build() -> Iterator[Finding]:
    with open_catalogs(_STACKS) as catalogs:
        inventory = catalogs[DEFAULT_STACK].inventory
    yield Finding("ok", "openssl", inventory.software.openssl)
    yield Finding("ok", "provider", inventory.software.providers["cross"])
    yield Finding("ok", "algorithms", f"{len(inventory.algorithms)}; see `crosstls algorithms`")
    compressions = ", ".join(inventory.compressions)
    yield Finding("ok" if compressions else "note", "compression", compressions or "not built in")
    program = nginx.program()
    obstacle = nginx.obstacle(program)
    yield Finding("note" if obstacle else "ok", "nginx", obstacle or str(program))


def _configurations() -> Iterator[Finding]:
    """A run writes a configuration of its own. These are for other programs."""
    for setup in openssl_setup.setups():
        try:
            yield from _configuration(setup)
        except CrosstlsError as error:
            yield Finding("note", "config", f"{setup.label}: {error}")


def _configuration(setup: openssl_setup.Setup) -> Iterator[Finding]:
    loaded, wanted, faults = setup.loading()
    if not loaded:
        why = "; ".join(faults) or "it does not name it"
        text = f"the provider does not load with {setup.label}: {why}"
        yield Finding("FAIL" if wanted or faults else "note", "config", text)
        return
    text = "; ".join([f"the provider loads with {setup.label}", *faults])
    yield Finding("note" if faults else "ok", "config", text)
    yield _who_serves(setup)
    declared = setup.declared()
    if not declared:
        yield Finding("ok", "SLH-DSA", f"{setup.label} does not put it into TLS")
    elif setup.keeps(declared):
        yield Finding("ok", "SLH-DSA", f"{len(declared)} sets in TLS with {setup.label}")
    else:
        text = f"with {setup.label}, the order of providers silently drops it from TLS"
        yield Finding("note", "SLH-DSA", f"{text}; {openssl_setup.PREFERENCE_CURE}")


def _who_serves(setup: openssl_setup.Setup) -> Finding:
    accelerated = setup.accelerated()
    ours = [family for family, served in accelerated.items() if served]
    theirs = [family for family in openssl_setup.FAMILIES if family not in ours]
    servers = {"our provider": ours, "OpenSSL": theirs}
    said = [f"{who} serves {', '.join(families)}" for who, families in servers.items() if families]
    text = f"with {setup.label}, {' and '.join(said)}"
    if len(ours) < len(accelerated):
        return Finding("note", "accelerate", f"{text}; {openssl_setup.PREFERENCE_CURE}")
    return Finding("ok", "accelerate", text)


def _testbed() -> Iterator[Finding]:
    place = testbed.select("auto")
    yield Finding("ok", "testbed", f"{place.name}, shaped by {place.check()}")


def _handshake() -> Iterator[Finding]:
    cell = Cell(chain=("CROSSrsdp128balanced",) * 3, link=_TRIAL_LINK)
    sampling = Sampling(seconds=0.1, batches=1, min_handshakes=1)
    (result,) = measure(Unit(cells=(cell,), sampling=sampling, stacks=_STACKS, seed=0), Observer())
    if result.status != "ok" or result.rtt_ms is None:
        raise CrosstlsError(result.reason)
    yield Finding("ok", "handshake", f"{cell.algorithm}, verified over a shaped link")
    precise = abs(result.rtt_ms - _TRIAL_LINK.rtt_ms) <= _RTT_TOLERANCE_MS
    text = f"{result.rtt_ms:.1f} ms for a nominal {_TRIAL_LINK.rtt_ms:g} ms"
    yield Finding("ok" if precise else "note", "round trip", text)
