"""Runs the secure-boot example on two emulated microcontrollers, or measures parameter sets."""

import argparse
import itertools
import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import footprints
import peers
import secure_boot
from microcontrollers import BOARDS, GOALS, Board, Firmware, FirmwareError

CAVEAT = """
These figures come from an emulator, QEMU. It counts instructions, and not cycles. They are in
millions unless a table says otherwise.
Flash is what the verifier adds, and RAM all data and stack, in bytes. Keys are not counted."""


def print_table(title: str, rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print(f"\n{title}")
    for name, *cells in rows:
        line = "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        print(line.rstrip(), flush=True)


def boot(board: Board, emulators: Path, goals: Sequence[str]) -> None:
    runs = list(itertools.product(secure_boot.EXAMPLES, goals))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = pool.map(lambda run: secure_boot.demonstrate(board, emulators, *run), runs)
        figures = dict(zip(runs, found, strict=True))
    rows = [["", "Flash", "RAM", "Instructions"]]
    for example in secure_boot.EXAMPLES:
        ours = {f"ours, {goal}": figures[example, goal] for goal in goals}
        codes = [(code, it.flash, it.ram, it.instructions / 1e6) for code, it in ours.items()]
        if board.name == peers.BOARD:
            codes += peers.PEERS.get(example.title, ())
        rows.append([example.title, "", "", ""])
        rows += [[f"  {code}", f"{a:,}", f"{b:,}", f"{count:.1f}"] for code, a, b, count in codes]
    print_table(f"{board.title}: secure boot of {secure_boot.IMAGE_BYTES // 1024} KiB", rows)
    print("Each of ours started the signed image, and rejected a changed one.")


def race(board: Board, emulators: Path, goals: Sequence[str], name: str) -> None:
    builds = [Firmware(board, emulators, name, goal) for goal in goals]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        measured = list(pool.map(footprints.measure, builds))
    rows = [["", *measured[0].costs]]
    for goal, it in zip(goals, measured, strict=True):
        cells = [f"{cost.ram:,} {cost.instructions // 1000:7,}" for cost in it.costs.values()]
        rows.append([f"  ours, {goal}", *cells])
    published = peers.PQM4[name] if board.name == peers.BOARD else ()
    for code, *costs in (*peers.LATTICE[name, board.name], *published):
        rows.append([f"  {code}", *(f"{ram:,} {count:7,}" for ram, count in costs)])
    print_table(f"{board.title}, {name}: RAM, and thousands of instructions", rows)
    if published:
        print("Instructions are not cycles: a load, a store or a taken branch takes more than one.")


def measure(board: Board, emulators: Path, goal: str, names: list[str]) -> None:
    builds = [Firmware(board, emulators, name, goal) for name in names]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        measured = list(pool.map(footprints.measure, builds))
    tasks = sorted({task for it in measured for task in it.costs})
    rows = [["", *tasks]]
    for name, it in zip(names, measured, strict=True):
        cells = {task: f"{c.ram:,} {c.instructions / 1e6:8,.1f}" for task, c in it.costs.items()}
        rows.append([name, *(cells.get(task, "") for task in tasks)])
    print_table(f"{board.title}, {goal}: RAM and instructions", rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="make embedded ARGS=", description=__doc__)
    parser.add_argument("--emulators", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--board", choices=[board.name for board in BOARDS], help="only this one")
    parser.add_argument("--goal", choices=GOALS, help="only this build")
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

    names = [name for name in known if name in chosen]
    goals = [arguments.goal] if arguments.goal else GOALS
    for board in BOARDS:
        if arguments.board not in (None, board.name):
            continue
        if not names:
            boot(board, arguments.emulators, goals)
            for name in peers.PQM4:
                race(board, arguments.emulators, goals, name)
            continue
        for goal in goals:
            measure(board, arguments.emulators, goal, names)
    print(CAVEAT)


try:
    main()
except (FirmwareError, subprocess.TimeoutExpired) as error:
    sys.exit(f"crosstls: {error}")
