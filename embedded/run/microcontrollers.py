"""Builds firmware for a board, and runs it under qemu-system."""

import fcntl
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from crosstls.system.toolchain import locate

SOURCE = Path(__file__).resolve().parents[1]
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
    for host_only in ("CFLAGS", "LDFLAGS"):
        environment.pop(host_only, None)
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=False)
    if done.returncode != 0:
        said = (done.stdout + done.stderr).decode(errors="replace")
        raise FirmwareError(f"{command[0]} failed:\n{said}")
    return done.stdout


@dataclass(frozen=True)
class Firmware:
    """The programs of embedded/CMakeLists.txt, for one board."""

    board: Board
    emulators: Path
    folder: Path

    @classmethod
    def build(
        cls, board: Board, emulators: Path, programs: Sequence[str], shape: str = ""
    ) -> "Firmware":
        """With a `shape`, libcross has only that one."""
        folder = locate().build / "embedded" / f"{board.name}-{shape or 'all'}"
        folder.mkdir(parents=True, exist_ok=True)
        options = ["--toolchain", str(SOURCE / "boards" / f"{board.name}.cmake")]
        options += [f"-DCROSS_SHAPES={shape}"] if shape else []
        with (folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (folder / "build.ninja").exists():
                tool("cmake", "-G", "Ninja", "-S", SOURCE, "-B", folder, *options)
            tool("cmake", "--build", folder, "--target", *programs)
        return cls(board, emulators, folder)

    def flash_contents(self, program: str) -> bytes:
        return (self.folder / f"{program}.bin").read_bytes()

    def run(self, program: str, folder: Path, flash: Mapping[str, bytes] | None = None) -> Outcome:
        """`flash` fills areas of boards/layout.ld. The program's files are those of `folder`."""
        emulator, *machine = self.board.emulator
        command = [str(self.emulators / emulator), *machine, "-kernel", str(self.folder / program)]
        command += ["-nodefaults", "-display", "none", "-icount", "shift=0"]
        command += ["-chardev", "stdio,id=out", "-semihosting-config", "enable=on,chardev=out"]
        symbols = tool(f"{self.board.tools}nm", "--portability", self.folder / program).decode()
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
