"""Builds firmware for a board, and runs it under qemu-system."""

import fcntl
import functools
import os
import re
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from crosstls.system.toolchain import locate

SOURCE = Path(__file__).resolve().parents[1]
GOALS = ("small", "fast")
TIMEOUT_S = 1500
COST = re.compile(r"^(\S+): (\d+) bytes of RAM, (\d+) instructions$", re.MULTILINE)


class FirmwareError(Exception):
    pass


@dataclass(frozen=True)
class Board:
    name: str
    title: str
    tools: str  # the prefix of gcc and binutils
    emulator: tuple[str, ...]


BOARDS = (
    Board("cortex-m4", "Cortex-M4", "arm-none-eabi-", ("qemu-system-arm", "-M", "mps2-an386")),
    Board(
        "rv32",
        "RV32IMAC",
        "riscv64-unknown-elf-",
        ("qemu-system-riscv32", "-M", "virt", "-bios", "none"),
    ),
)


@dataclass(frozen=True)
class Cost:
    ram: int
    instructions: int


@dataclass(frozen=True)
class Outcome:
    status: int
    output: str
    complaints: str  # the emulator's own

    def costs(self) -> dict[str, Cost]:
        return {task: Cost(int(ram), int(count)) for task, ram, count in COST.findall(self.output)}


def tool(*command: str | Path, folder: Path | None = None) -> bytes:
    """Runs a program as after `. build/env.sh`, and returns its output."""
    environment = locate().environment()
    environment["PATH"] = f"{locate().build / 'venv/bin'}{os.pathsep}{environment['PATH']}"
    for host_only in ("CFLAGS", "LDFLAGS", "MAKEFLAGS"):
        environment.pop(host_only, None)
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
    if done.returncode != 0:
        said = (done.stdout + done.stderr).decode(errors="replace")
        raise FirmwareError(f"{command[0]} failed:\n{said}")
    return done.stdout


@contextmanager
def _building(name: str) -> Iterator[Path]:
    """A folder to build in. Tests that run in parallel may want the same one."""
    folder = locate().build / "embedded" / name
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield folder


@functools.cache
def host_program() -> Path:
    """measure/host.c, on this build's libcrosstls."""
    library = locate().build / "engines/crosstls/libcrosstls.a"
    headers = SOURCE.parent / "engines/core/contract/include"
    with _building("host") as folder:
        tool("cc", "-I", headers, SOURCE / "measure/host.c", library, "-o", folder / "new")
        return (folder / "new").replace(folder / "host")


@dataclass(frozen=True)
class Firmware:
    """The programs of embedded/Makefile, for one board, set and goal."""

    board: Board
    emulators: Path
    set: str
    goal: str
    variant: str = ""  # names the build that has these further `settings` for make
    settings: tuple[str, ...] = ()

    def program(self, name: str) -> Path:
        """Builds it, if it is out of date."""
        label = re.sub(r"\W", "", self.set).lower()
        with _building(f"{self.board.name}{self.variant}/{label}") as folder:
            settings = [f"BOARD={self.board.name}", f"BUILD={folder}", *self.settings]
            settings += [f"ENGINE_SET={self.set}", f"ENGINE_GOAL={self.goal}"]
            said = tool("make", "--silent", "--no-print-directory", "-C", SOURCE, *settings, name)
        return Path(said.decode().splitlines()[-1])

    def flash_contents(self, program: str) -> bytes:
        return self.program(program).with_suffix(".bin").read_bytes()

    def run(self, name: str, folder: Path, flash: Mapping[str, bytes] | None = None) -> Outcome:
        """`flash` fills areas of boards/layout.ld. The program's files are those of `folder`."""
        program = self.program(name)
        emulator, *machine = self.board.emulator
        command = [str(self.emulators / emulator), *machine, "-kernel", str(program)]
        command += ["-nodefaults", "-display", "none", "-icount", "shift=0"]
        command += ["-chardev", "stdio,id=out", "-semihosting-config", "enable=on,chardev=out"]
        symbols = tool(f"{self.board.tools}nm", "--portability", program).decode()
        addresses = {name: value for name, _, value, *_ in map(str.split, symbols.splitlines())}
        for area, contents in (flash or {}).items():
            (folder / area).write_bytes(contents)
            command += ["-device", f"loader,file={area},addr=0x{addresses[area]},force-raw=on"]
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_S,
            check=False,
        )
        return Outcome(done.returncode, done.stdout, done.stderr)
