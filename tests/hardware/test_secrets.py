"""Timing depends on no secret, and none is left behind."""

import functools
import json
import random
import re
from collections import defaultdict

import pytest

from accelerator.core import Command, Status
from accelerator.tools import RTL, elaboration, run

pytestmark = pytest.mark.slow

BITWISE = {"$and", "$or", "$xor", "$not", "$mux", "$pmux", "$dff", "$mem_v2"}
DATA_PORTS = {"A", "B", "D", "WR_DATA"}
STEERING = {"RD_ADDR", "RD_EN", "WR_ADDR", "WR_EN"}
DECLASSIFIED = {"fz_sampler.rejections", "fp_sampler.rejections", "shuffle.challenge"}


@functools.cache
def flat_design(number):
    script = f"{elaboration(number)}; blackbox *cross_declassify*; proc; flatten; opt_expr"
    design = run(
        "yosys", "-q", "-p", f"{script}; opt_clean; memory_collect; write_json", folder=RTL
    )
    return json.loads(design)["modules"]["cross_core"]


def flows(name, cell):
    """Pairs of a bit, and a bit or cell that it may influence, now or in any later cycle."""
    ports, ways = cell["connections"], cell["port_directions"]
    outputs = [bit for port in ports if ways[port] == "output" for bit in ports[port]]
    width = int(cell["parameters"].get("WIDTH", "0"), 2) or len(outputs)
    yield from ((name, bit) for bit in outputs)
    for port in (port for port in ports if ways[port] == "input"):
        aligned = cell["type"] in BITWISE and port in DATA_PORTS and len(ports[port]) % width == 0
        for i, bit in enumerate(ports[port]):
            yield from ((bit, to) for to in (outputs[i % width :: width] if aligned else [name]))


def reached_by_data(design, barriers):
    """The output ports and memory addresses that any bit of the data inputs may influence."""
    edges = defaultdict(list)
    for name, cell in design["cells"].items():
        if name not in barriers:
            for source, target in flows(name, cell):
                edges[source].append(target)
    pending = design["ports"]["in_data"]["bits"] + design["ports"]["random_data"]["bits"]
    seen = set(pending)
    while pending:
        new = set(edges[pending.pop()]) - seen
        seen |= new
        pending += new

    watched = {name: p["bits"] for name, p in design["ports"].items() if p["direction"] == "output"}
    for name, cell in design["cells"].items():
        for port in STEERING & cell["connections"].keys():
            watched[f"{name}.{port}"] = cell["connections"][port]
    return {name for name, bits in watched.items() if not seen.isdisjoint(bits)}


def test_data_steers_no_handshake_and_no_address_unless_declassified(core):
    design = flat_design(core.software.number)
    marked = {n for n, cell in design["cells"].items() if re.search("declassify", cell["type"])}
    assert marked == DECLASSIFIED
    assert reached_by_data(design, DECLASSIFIED) == {"out_data", "status"}


@pytest.mark.parametrize("unmarked", sorted(DECLASSIFIED))
def test_that_analysis_finds_a_path_from_data_to_control(core, unmarked):
    reached = reached_by_data(flat_design(core.software.number), DECLASSIFIED - {unmarked})
    assert {"out_valid", "status_valid"} <= reached


def state_after(core, command, seed, reset_after=0):
    rng, software = random.Random(seed), core.software
    secret_key = rng.randbytes(software.secret_key_bytes)
    randomness = rng.randbytes(software.randomness_bytes)
    if command == Command.GENERATE:
        result = core.run(command, randomness=secret_key)
    elif command == Command.SIGN:
        result = core.run(command, secret_key, b"m", randomness=randomness, reset_after=reset_after)
    else:
        signature = software.sign(secret_key, b"m", randomness)
        result = core.run(command, software.public_key(secret_key), b"m", signature)
    assert result.status == (Status.WAS_RESET if reset_after else Status.OK)
    return core.state()


@pytest.mark.parametrize("command", [Command.SIGN, Command.GENERATE])
def test_the_whole_state_is_the_same_whatever_the_secrets_were(core, command):
    state_after(core, Command.SIGN, 0)  # clears a verifier's Merkle tree
    assert len({state_after(core, command, seed) for seed in (1, 2, 3)}) == 1


def test_a_reset_at_any_time_clears_the_secrets(core):
    state_after(core, Command.SIGN, 0)
    times = (9, 60, 700, 2500, 9000, 20_000, 26_000)
    assert len({state_after(core, Command.SIGN, time, reset_after=time) for time in times}) == 1


def test_that_comparison_sees_the_public_tree_that_a_verifier_leaves(core):
    assert state_after(core, Command.VERIFY, 1) != state_after(core, Command.VERIFY, 2)
