"""The simulated core."""

import ctypes
import enum
from ctypes import c_char_p, c_uint64, c_void_p
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from accelerator import verilate
from accelerator.software import Software
from accelerator.tools import HARDWARE
from crosstls.system.toolchain import locate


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


class _Bytes(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("size", c_uint64))


class _Operation(ctypes.Structure):
    _fields_ = (
        ("command", c_uint64),
        ("packets", _Bytes * 3),
        ("packet_count", c_uint64),
        ("randomness", _Bytes),
        ("stall_percent", c_uint64),
        ("stall_seed", c_uint64),
        ("reset_after", c_uint64),
        ("output", c_void_p),
        ("output_room", c_uint64),
        ("output_ends", c_uint64 * 2),
        ("output_count", c_uint64),
        ("cycles", c_uint64),
    )


def _view(data: bytes) -> _Bytes:
    return _Bytes(ctypes.cast(c_char_p(data), c_void_p), len(data))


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
        self._library = ctypes.CDLL(str(build(software, verilog)))
        self._library.cross_rtl_new.restype = c_void_p
        self._library.cross_rtl_state.restype = _Bytes
        self._handle = c_void_p(self._library.cross_rtl_new())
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
        output = ctypes.create_string_buffer(self.software.signature_bytes)
        operation = _Operation(
            command=command,
            packets=tuple(map(_view, packets)),
            packet_count=len(packets),
            randomness=_view(randomness),
            stall_percent=stalls,
            stall_seed=self._commands,
            reset_after=reset_after,
            output=ctypes.addressof(output),
            output_room=len(output),
        )
        status = Status(self._library.cross_rtl_run(self._handle, ctypes.byref(operation)))
        ends = pairwise([0, *operation.output_ends[: operation.output_count]])
        return Result(status, [output.raw[start:end] for start, end in ends], operation.cycles)

    def state(self) -> bytes:
        """Every register and memory."""
        view = self._library.cross_rtl_state(self._handle)
        return ctypes.string_at(view.data, view.size)
