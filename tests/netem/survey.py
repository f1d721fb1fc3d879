"""Measures each property of a link. The guest runs this as a script, naming a file to write."""

import json
import os
import sys
from pathlib import Path

from crosstls.link import LinkProfile
from crosstls.testbed.namespaces import NamespaceTestbed
from crosstls.testbed.shaping import EMULATOR_VARIABLE
from netem.traffic import echo_ms, fetch_ms, observe, tcp_options

# Each lies well inside one step of slow start.
REPLY_SIZES = [3_000, 30_000, 60_000]
WINDOWS = {
    "default": {},
    "window 40": {"initial_window": 40},
    "MTU 65535": {"mtu": 65535},
}
ECHOES = 150


def _link(**settings):
    return NamespaceTestbed().link(LinkProfile().changed(settings), seed=1)


def round_trips():
    found = {}
    for name, settings in WINDOWS.items():
        with _link(delay=30, **settings) as link:
            rtt = link.measure_rtt()
            times = observe(link, fetch_ms, REPLY_SIZES, 3)
            found[name] = [round(time / rtt) for time in times]
    return {"kind": link.kind, "rtt_ms": rtt, "round_trips": found}


def impairments():
    with _link(delay=40, jitter=6, loss="15%") as link:
        spaced = observe(link, echo_ms, ECHOES, 25)
        dense = observe(link, echo_ms, ECHOES, 0.2)
    with _link(rate="256 kB/s", mtu=1000, congestion_control="reno") as link:
        (slow_fetch_ms,) = observe(link, fetch_ms, [100_000], 2)
        options = observe(link, tcp_options)
    return {"spaced": spaced, "dense": dense, "slow_fetch_ms": slow_fetch_ms, "options": options}


if __name__ == "__main__":
    automatic = round_trips() | impairments()
    os.environ[EMULATOR_VARIABLE] = "delayline"
    surveys = {"automatic": automatic, "delayline": round_trips()}
    Path(sys.argv[1]).write_text(json.dumps(surveys))
