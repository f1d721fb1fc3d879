"""The simulated core."""

import enum
import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import cffi

from accelerator import verilate
from accelerator.software import Software
from accelerator.tools import HARDWARE
from crosstls.system.toolchain import locate

_ffi: Any = cffi.FFI()
_ffi.cdef(re.sub(r"(?m)^(#.*|EXPORT)", "", (HARDWARE / "simulation" / "core.h").read_text()))


class Command(enum.IntEnum):
    GENERATE = 0
    SIGN = 1
    VERIFY = 2


class Status(enum.IntEnum):
    OK = 0
    OPERATION = 1
    KEY_LENGTH = 2
    KEY_ENCODING = 3
    SIGNATURE_LENGTH = 4
    SIGNATURE = 5
    # These are the driver's.
    WAS_RESET = -1
    HUNG = -2
    BROKE_PROTOCOL = -3


@dataclass(frozen=True)
class Result:
    status: Status
    packets: list[bytes]
    cycles: int


def build(software: Software, verilog: Path | None = None) -> Path:
    """The library for one set, which is also a plug-in scheme. `verilog` replaces the sources."""
    name, sources = software.name, verilate.rtl(SET=software.number)
    if verilog:
        name, sources = verilog.stem, ["-Wno-fatal", verilog]
    return verilate.library(
        verilate.model(name, "cross_core", sources, HARDWARE / "simulation" / "core.cpp"),
        f"-DSET={software.number}",
        f"-I{HARDWARE.parent / 'engines/cross/include'}",
        HARDWARE / "simulation" / "plugin.cpp",
        locate().build / "engines/cross" / "libcross.a",
        # The harness copies a plug-in into containers that have no C++ library.
        *("-static-libstdc++", "-static-libgcc", "-Wl,--exclude-libs,ALL"),
    )


class Core:
    """One instance, which is reset once and then takes command after command."""

    def __init__(self, software: Software, verilog: Path | None = None) -> None:
        self.software = software
        self._library = _ffi.dlopen(str(build(software, verilog)))
        self._handle = self._library.cross_rtl_new()
        self._commands = 0

    def run(
        self,
        command: int,
        *packets: bytes,
        randomness: bytes = b"",
        stalls: int = 0,
        reset_after: int = 0,
    ) -> Result:
        """Each port stalls for `stalls` percent of the time, in a new pattern for each command."""
        self._commands += 1
        output = bytearray(self.software.signature_bytes)
        # The core gets bare pointers, which are good for as long as these views last.
        buffers = (output, randomness, *packets)
        room, noise, *views = (_ffi.from_buffer("uint8_t[]", each) for each in buffers)
        fields = {
            "command": command,
            "packets": [(view, len(view)) for view in views],
            "packet_count": len(packets),
            "randomness": (noise, len(randomness)),
            "stall_percent": stalls,
            "stall_seed": self._commands,
            "reset_after": reset_after,
            "output": room,
            "output_room": len(output),
        }
        operation = _ffi.new("Operation *", fields)
        status = Status(self._library.cross_rtl_run(self._handle, operation))
        ends = pairwise([0, *operation.output_ends[0 : operation.output_count]])
        return Result(status, [bytes(output[start:end]) for start, end in ends], operation.cycles)

    def state(self) -> bytes:
        """Every register and memory."""
        view = self._library.cross_rtl_state(self._handle)
        return bytes(_ffi.buffer(view.data, view.size))
