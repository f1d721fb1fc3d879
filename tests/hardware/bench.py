"""A test bench for any one unit of the RTL: its ports by name, and streams that stall at random."""

import ctypes
import random
import re
from collections import deque
from pathlib import Path

from accelerator import verilate
from accelerator.tools import RTL

CLEAR_CYCLES = 1100  # more than the deepest memory of any unit here
STALL = 0.3

# The codes of cross_codes.svh, by name.
CODES = {}
for body in re.findall(
    r"\{(.*?)\}", re.sub("//.*", "", (RTL / "cross_codes.svh").read_text()), re.S
):
    for number, item in enumerate(body.split(",")):
        name, _, value = item.partition("=")
        CODES[name.strip()] = int(value.split("h")[1], 16) if value else number


def _ports(folder):
    return re.findall(r"VL_(IN|OUT)\w*\(&(\w+),", (folder / "Vtop.h").read_text())


def _flags(folder):
    return ["-DPORTS=" + " ".join(f"PORT({name})" for _, name in _ports(folder))]


def number(elements, bits):
    return sum(int(element) << bits * i for i, element in enumerate(elements))


def split(value, bits, count):
    return [value >> bits * i & (1 << bits) - 1 for i in range(count)]


def chunks(items, size):
    return [items[start : start + size] for start in range(0, len(items), size)]


def words(data):
    return [int.from_bytes(piece, "little") for piece in chunks(data, 8)]


def run_of(data, **constants):
    """The beats of a run of words whose last is marked."""
    count = len(words(data))
    return [
        {"in_data": word, "in_last": i == count - 1, **constants}
        for i, word in enumerate(words(data))
    ]


class Unit:
    def __init__(self, top, **parameters):
        name = "-".join([top, *map(str, parameters.values())])
        sources = ["-Wno-WIDTH", *verilate.rtl(**parameters)]  # -G gives a bit parameter 32 bits
        model = verilate.model(name, top, sources, Path(__file__).with_name("ports.cpp"), _flags)
        self.library = ctypes.CDLL(verilate.library(model))
        self.library.unit_new.restype = self.library.unit_port.restype = ctypes.c_void_p
        self.handle = ctypes.c_void_p(self.library.unit_new())
        self.random = random.Random(name)
        self.ports = {}
        for direction, port in _ports(model):
            size = ctypes.c_size_t()
            address = self.library.unit_port(self.handle, port.encode(), ctypes.byref(size))
            self.ports[port] = (ctypes.c_char * size.value).from_address(address)
            if direction == "IN":
                self.set(**{port: 0})
        if ("IN", "clear") in _ports(model):
            self.clear()

    def __getitem__(self, port):
        return int.from_bytes(self.ports[port], "little")

    def set(self, **values):
        for port, value in values.items():
            self.ports[port].raw = int(value).to_bytes(len(self.ports[port]), "little")
        self.library.unit_eval(self.handle)

    def tick(self, cycles=1):
        for _ in range(cycles):
            self.set(clk=1)
            self.set(clk=0)

    def clear(self):
        self.set(clear=1)
        self.tick(CLEAR_CYCLES)
        self.set(clear=0)

    def until(self, port, limit=20_000):
        """Returns the cycles that it took."""
        for cycles in range(limit):
            if self[port]:
                return cycles
            self.tick()
        raise AssertionError(f"{port} never rose")

    def stream(self, send, receive, limit=100_000):
        """Sends lists of beats, {stream: [{port: value}]}, and returns those of `receive`,
        {stream: (count, ports)}. A stream's handshake is STREAM_valid and STREAM_ready."""
        waiting = {name: deque(beats) for name, beats in send.items()}
        got = {name: [] for name in receive}
        for _ in range(limit):
            wanted = {name: len(got[name]) < count for name, (count, _) in receive.items()}
            if not any(waiting.values()) and not any(wanted.values()):
                self.set(**{f"{name}_ready": 0 for name in receive})
                return got
            for name, beats in waiting.items():
                if beats and not self[f"{name}_valid"] and self.random.random() > STALL:
                    self.set(**{f"{name}_valid": 1}, **beats[0])
            self.set(**{f"{n}_ready": wanted[n] and self.random.random() > STALL for n in receive})
            moved = [n for n in [*send, *receive] if self[f"{n}_valid"] and self[f"{n}_ready"]]
            for name in receive.keys() & moved:
                got[name].append(tuple(self[port] for port in receive[name][1]))
            self.tick()
            for name in send.keys() & moved:
                waiting[name].popleft()
                self.set(**{f"{name}_valid": 0})
        raise AssertionError("the unit hangs")

    def through(self, beats, count):
        """For a unit with one stream in and one out."""
        got = self.stream({"in": beats}, {"out": (count, ["out_data"])})
        return [data for (data,) in got["out"]]
