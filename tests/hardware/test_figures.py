"""The RTL's table of sets, and how the figures are counted."""

import re

import pytest

from accelerator import netlist, slides, software
from accelerator.netlist import Resources
from accelerator.tools import RTL, HardwareError
from cross.sets import SETS


def test_the_table_of_sets_is_the_specifications():
    """Known answers would not show a wrong budget at the end of a stream."""
    rows = re.findall(r"pick\(column, ([\d, ]+)\)", (RTL / "cross_sets.svh").read_text())
    rows = [[int(value) for value in row.split(",")] for row in rows]
    assert len(rows) == 6 + 18
    for one in software.all_sets():
        ours = SETS[one.name]
        code = [8 * ours.seed_bytes, ours.n, ours.k, ours.m or 0]
        code += [ours.bits_e, ours.bits_u, ours.bits_v, ours.bits_w or 0]
        rounds = [ours.t, ours.w, ours.tree_nodes, ours.bits_chall1, ours.bits_chall2, 0, 0, 0]
        assert (rows[one.number // 3], rows[6 + one.number]) == (code, rounds)


def test_our_formula_gives_the_slides_own_areas():
    published = slides.load()
    assert published.keys() == SETS.keys()
    for row in published.values():
        assert 0 <= row.resources.kilo_slices - row.kilo_slices < 0.1  # They round down.


def module(*cells):
    """Each cell is its kind, its inputs and its outputs."""
    return {
        "cells": {
            i: {
                "type": kind,
                "connections": inputs | outputs,
                "port_directions": dict.fromkeys(inputs, "input")
                | dict.fromkeys(outputs, "output"),
            }
            for i, (kind, inputs, outputs) in enumerate(cells)
        }
    }


@pytest.mark.parametrize(("late", "depth"), [("ADDRA", 4), ("ADDRD", 2), ("DIA", 2)])
def test_depth_counts_luts_through_carries_and_read_addresses_but_not_registers(late, depth):
    memory = {"ADDRA": [1], "ADDRD": [1], "DIA": [1]} | {late: [4]}
    design = module(
        ("LUT2", {"I0": [1], "I1": [8]}, {"O": [2]}),
        ("CARRY4", {"CI": ["0"], "CYINIT": ["0"], "S": [2, 1], "DI": [1, 1]}, {"O": [9, 3]}),
        ("INV", {"I": [3]}, {"O": [4]}),
        ("RAM64M", memory, {"DOA": [5]}),
        ("LUT1", {"I0": [5]}, {"O": [6]}),
        ("FDRE", {"D": [6]}, {"Q": [7]}),
        ("RAMB18E1", {"ADDRARDADDR": [7]}, {"DOADO": [8]}),
    )
    assert netlist.measure(design) == Resources(luts=7, flip_flops=1, block_rams=0.5, depth=depth)


def test_no_cell_goes_uncounted():
    with pytest.raises(HardwareError, match="unknown size: DSP48E1"):
        netlist.measure(module(("DSP48E1", {}, {})))
