"""Counts what a flat netlist of Xilinx 7 series cells uses."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import Any

from accelerator.tools import HardwareError

# The LUTs that a cell occupies, whether as logic or as memory (Xilinx UG474).
LOGIC = {"INV": 1} | {f"LUT{inputs}": 1 for inputs in range(1, 7)}
LUT_RAM = {"RAM32M": 4, "RAM64M": 4, "RAM32X1S": 1, "RAM64X1S": 1, "RAM128X1S": 2}
LUT_RAM |= {"RAM256X1S": 4, "RAM32X1D": 2, "RAM64X1D": 2, "RAM128X1D": 4}
LUTS = LOGIC | LUT_RAM | {"SRL16E": 1, "SRLC32E": 1}
FLIP_FLOPS = {"FDRE", "FDSE"}
BLOCK_RAMS = {"RAMB36E1": 1.0, "RAMB18E1": 0.5}
IN_SLICE = {"CARRY4", "MUXF7", "MUXF8"}


@dataclass(frozen=True)
class Resources:
    luts: int
    flip_flops: int
    block_rams: float  # of 36 kbit
    depth: int = 0  # the most LUTs on a path between registers or ports

    @property
    def kilo_slices(self) -> float:
        """The slides' *equivalent slices*, in thousands."""
        luts = self.luts + 848 * self.block_rams
        flip_flops = self.flip_flops + 548 * self.block_rams
        return max(math.ceil(luts / 4), math.ceil(flip_flops / 8)) / 1000


def _paths(cell: dict[str, Any]) -> dict[int, list[int]]:
    """For each output bit that follows inputs within a cycle, those inputs."""
    kind, ports = cell["type"], cell["connections"]
    outputs = [name for name, way in cell["port_directions"].items() if way == "output"]
    if kind in FLIP_FLOPS or kind in BLOCK_RAMS:
        return {}
    if kind == "CARRY4":
        carry = ports["CI"] + ports["CYINIT"]
        return {
            bit: carry + ports["S"][: i + 1] + ports["DI"][: i + (name == "CO")]
            for name in outputs
            for i, bit in enumerate(ports[name])
        }
    addresses = r"(ADDR[A-D]|A\d?|DPRA\d?)"
    pattern = ".*" if kind in LOGIC or kind in IN_SLICE else addresses
    paths: dict[int, list[int]] = {}
    for output in outputs:
        own = {"DPO": r"DPRA\d?", "SPO": r"A\d?"} | {f"DO{x}": f"ADDR{x}" for x in "ABCD"}
        names = (n for n in ports if n not in outputs and re.fullmatch(own.get(output, pattern), n))
        inputs = [bit for name in names for bit in ports[name]]
        paths |= dict.fromkeys(ports[output], inputs)
    return paths


def depths(module: dict[str, Any]) -> dict[int, int]:
    sources, cost = {}, {}
    for cell in module["cells"].values():
        for bit, inputs in _paths(cell).items():
            sources[bit], cost[bit] = inputs, int(cell["type"] in LUTS)
    depth: dict[int, int] = {}
    for bit in TopologicalSorter(sources).static_order():
        depth[bit] = cost.get(bit, 0) + max(map(depth.__getitem__, sources.get(bit, ())), default=0)
    return depth


def measure(module: dict[str, Any]) -> Resources:
    """`module` is in the form of Yosys's write_json."""
    counts = Counter(cell["type"] for cell in module["cells"].values())
    if unknown := counts.keys() - LUTS - FLIP_FLOPS - BLOCK_RAMS.keys() - IN_SLICE:
        raise HardwareError(f"the netlist has cells of unknown size: {', '.join(sorted(unknown))}")
    return Resources(
        luts=sum(counts[kind] * size for kind, size in LUTS.items()),
        flip_flops=sum(counts[kind] for kind in FLIP_FLOPS),
        block_rams=sum(counts[kind] * size for kind, size in BLOCK_RAMS.items()),
        depth=max(depths(module).values()),
    )
