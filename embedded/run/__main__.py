"""Runs the secure-boot example on two emulated microcontrollers, or measures parameter sets."""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import footprints
import secure_boot
from microcontrollers import BOARDS, Board, FirmwareError

CAVEAT = """
These figures come from an emulator, QEMU. It counts instructions, not cycles.
RAM is all of the program's data and stack, in bytes. Keys and signatures are in flash."""


def print_table(title: str, rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print(f"\n{title}")
    for name, *cells in rows:
        print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ", flush=True)


def boot(board: Board, emulators: Path) -> None:
    firmware = secure_boot.build(board, emulators)
    rows = [["", "Signed", "Changed", "RAM", "Code", "Instructions", "Signature"]]
    for example in secure_boot.EXAMPLES:
        with tempfile.TemporaryDirectory() as folder:
            it = secure_boot.demonstrate(firmware, example, Path(folder))
        figures = (it.cost.ram, it.code_bytes, it.cost.instructions, it.signature_bytes)
        rows.append([example.title, "started", "rejected", *(f"{n:,}" for n in figures)])
    image_bytes = len(firmware.flash_contents("application"))
    print_table(f"{board.title}: secure boot of an image of {image_bytes:,} bytes", rows)


def measure(board: Board, emulators: Path, names: list[str]) -> None:
    firmware = footprints.build(board, emulators, names)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        measured = list(pool.map(partial(footprints.measure, firmware), names))
    tasks = sorted({task for it in measured for task in it.costs})
    rows = [["", *tasks]]
    for name, it in zip(names, measured, strict=True):
        cells = {task: f"{c.ram:,} {c.instructions / 1e6:8,.1f}" for task, c in it.costs.items()}
        rows.append([name, *(cells.get(task, "") for task in tasks)])
    print_table(f"{board.title}: RAM, and millions of instructions", rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="make embedded ARGS=", description=__doc__)
    parser.add_argument("--emulators", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--board", choices=[board.name for board in BOARDS], help="only this one")
    parser.add_argument(
        "--sets",
        nargs="+",
        default=[],
        metavar="PART",
        help="measure the sets whose names contain one of these, such as cross or slh-dsa",
    )
    arguments = parser.parse_args()
    known = footprints.all_sets()
    chosen = set()
    for part in arguments.sets:
        matches = {name for name in known if part.lower() in name.lower()}
        if not matches:
            parser.error(f"no set's name contains {part!r}. They are: {' '.join(known)}")
        chosen |= matches

    for board in BOARDS:
        if arguments.board not in (None, board.name):
            continue
        if chosen:
            measure(board, arguments.emulators, [name for name in known if name in chosen])
        else:
            boot(board, arguments.emulators)
    print(CAVEAT)


try:
    main()
except (FirmwareError, subprocess.TimeoutExpired) as error:
    sys.exit(f"crosstls: {error}")
