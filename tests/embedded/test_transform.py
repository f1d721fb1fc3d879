"""What each step towards the boards' transform gains, and that it serves NewHope's rings too.

`pytest -s` prints the counts. Interleaving is not kept: it removes waits that only a deep pipeline
has, and costs instructions. With three layers merged, the compiler removes most of them itself."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from microcontrollers import tool

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
CPUS = {"cortex-m4": "-mcpu=cortex-m4 -mthumb", "rv32": "-march=rv32imac -mabi=ilp32"}
KEM = "-DWORD_Q=3329 -DDEGREE=256 -DLAYERS=7 -DROOT=17 -DSTORED=int16_t"
NEWHOPE = "-DWORD_Q=12289 -DSTORED=int32_t -DSTEP=4"
STEPS = ("16-bit", "barrett", "interleaved", "merged", "kept")
BUILDS = {name: f"{KEM} -DSTEP={step}" for step, name in enumerate(STEPS)} | {
    "newhope-512": f"{NEWHOPE} -DDEGREE=512 -DLAYERS=9 -DROOT=49",
    "newhope-1024": f"{NEWHOPE} -DDEGREE=1024 -DLAYERS=10 -DROOT=7",
}
MOST = {"cortex-m4": 6750, "rv32": 6800}


def waiting(board, path):
    """The share of RISC-V's multiplications whose result the very next instruction needs."""
    listing = tool(f"{board.tools}objdump", "-d", "--disassemble=ntt", "--no-show-raw-insn", path)
    code = re.findall(r"^ +\w+:\t(\w+)\t(\w+),(\S*)", listing.decode(), re.M)
    products = [n for n, (operation, *_) in enumerate(code) if operation.startswith("mul")]
    return sum(code[n][1] in code[n + 1][2].split(",") for n in products) / len(products)


def test_each_step_is_right_and_the_kept_one_is_shortest(firmware, board, tmp_path):
    flags = f"{CPUS[board.name]} --specs=picolibc.specs -O2 -fno-schedule-insns -ffreestanding"
    flags += " -DENGINE_FAST=1 -DENGINE_FAMILY=mlkem -DENGINE_SET=ml,kem,768 -fno-ipa-cp"
    folders = ("core/include", "core/contract/include", "lattice/fixed", "lattice/backend")
    folders += ("../embedded/boards",)
    command = [f"{board.tools}gcc", *flags.split(), *(f"-I{ROOT}/engines/{it}" for it in folders)]
    command += ["-c", Path(__file__).with_name("transform.c")]
    for name, more in BUILDS.items():
        tool(*command, *more.split(), f'-DNAME="{name}"', "-o", tmp_path / f"{name}.o")
    objects = " ".join(str(tmp_path / f"{name}.o") for name in BUILDS)
    build = replace(firmware("HSS"), variant="-transform", settings=(f"TEST_SOURCES={objects}",))
    outcome = build.run("test", tmp_path)
    assert outcome.status == 0, outcome.output

    counts = {name: cost.instructions for name, cost in outcome.costs().items()}
    print(board.name, counts)
    assert counts.keys() == BUILDS.keys()
    assert counts["kept"] == min(counts.values()) <= MOST[board.name]
    if board.name == "rv32":
        waits = {name: waiting(board, tmp_path / f"{name}.o") for name in STEPS}
        print(waits)
        assert counts["16-bit"] > counts["barrett"] > counts["merged"]
        assert waits["interleaved"] < waits["barrett"]
