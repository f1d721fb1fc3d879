"""Measures each property of a link. The guest runs this as a script, naming a file to write."""

import json
import os
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from crosstls.results.link import LinkProfile
from crosstls.system.testbed import NAMESPACES
from crosstls.system.testbed.namespaces import host_pair
from crosstls.system.testbed.shaping import DEVICE, EMULATOR_VARIABLE, SYSCTLS, run
from netem.traffic import echo_ms, fetch_ms, first_read, observe, send_buffer, tcp_options

# Each lies well inside one step of slow start. Beside each window are the round trips they take.
REPLY_SIZES = [3_000, 30_000, 60_000]
WINDOWS = {
    "default": ({}, [2, 3, 4]),
    "window 40": ({"initial_window": 40}, [2, 2, 3]),
    "MTU 65535": ({"mtu": 65535}, [2, 2, 2]),
}
RTT_MS = 120
SPACED_ECHOES, DENSE_ECHOES = 60, 240
# 100 kB in segments of 948 bytes, whose frames take 1014, at 256 kB/s.
ON_THE_WIRE_MS = 100_000 * (1014 / 948) / 256
SLOW_FETCH_LIMIT_MS = 1.3 * ON_THE_WIRE_MS


def _link(**settings):
    return NAMESPACES.link(LinkProfile().changed(settings), seed=1)


def round_trips():
    found, rtts = {}, []
    for name, (settings, expected) in WINDOWS.items():
        with _link(delay=RTT_MS / 2, **settings) as link:
            rtts.append(link.measure_rtt())
            limits = [(count + 1) * RTT_MS for count in expected]
            found[name] = [time // RTT_MS for time in observe(link, fetch_ms, REPLY_SIZES, limits)]
    with _link(delay=200) as link:
        taken = observe(link, send_buffer)
    return {"kind": link.kind, "rtt_ms": min(rtts), "round_trips": found, "send_buffer": taken}


def untouched():
    """The kernel's own settings, behind nothing but a delay."""
    with mock.patch.dict(SYSCTLS, clear=True), host_pair() as (server, client):
        run(client, ["tc", "qdisc", "add", "dev", DEVICE, "root", "netem", "delay", "400ms"])
        return observe(SimpleNamespace(server=server, client=client), send_buffer)


def impairments():
    with _link(delay=100, jitter=20, loss="15%") as link:
        spaced = observe(link, echo_ms, SPACED_ECHOES, 70)
        dense = observe(link, echo_ms, DENSE_ECHOES, 1)
    with _link(rate="256 kB/s", mtu=1000, congestion_control="reno") as link:
        (slow_fetch_ms,) = observe(link, fetch_ms, [100_000], [SLOW_FETCH_LIMIT_MS])
        options = observe(link, tcp_options)
    # A burst that passed the emulator whole would arrive whole.
    with _link(rate="4 kB/s") as link:
        first = observe(link, first_read, 14_000)
    found = {"spaced": spaced, "dense": dense, "slow_fetch_ms": slow_fetch_ms, "options": options}
    return found | {"first_read": first}


if __name__ == "__main__":
    automatic = round_trips() | impairments()
    os.environ[EMULATOR_VARIABLE] = "delayline"
    surveys = {"automatic": automatic, "delayline": round_trips(), "untouched": untouched()}
    Path(sys.argv[1]).write_text(json.dumps(surveys))
