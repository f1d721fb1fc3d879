"""Compiles a module of the RTL and a C++ driver, and links them into a shared library."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path

from accelerator.tools import RTL, SOURCES, cached, design, run, version

FLAGS = ("-std=c++17", "-O1", "-fPIC", "-fvisibility=hidden", "-pthread")


@functools.cache
def _headers() -> Path:
    return Path(run("verilator", "--getenv", "VERILATOR_ROOT").strip()) / "include"


def _compile(folder: Path, files: list[Path], output: str, *flags: object) -> None:
    """As one unit, since most of the time for a small file goes to Verilator's headers."""
    unit = folder / f"{Path(output).stem}.cpp"
    unit.write_text("".join(f'#include "{path}"\n' for path in files))
    includes = ("-I.", "-isystem", _headers(), "-isystem", _headers() / "vltstd")
    run("g++", *FLAGS, *includes, *flags, "-c", unit, "-o", output, folder=folder)


def _runtime() -> Path:
    """The folder with Verilator's library, and its header compiled ahead."""

    def make(folder: Path) -> None:
        files = [_headers() / "verilated.cpp", _headers() / "verilated_threads.cpp"]
        _compile(folder, files, "runtime.o", "-O0")
        _compile(folder, [_headers() / "verilated.h"], "header.cpp.gch", "-xc++-header")

    return cached("runtime", _tools(), make)


def _tools() -> list[object]:
    return [Path(__file__).read_bytes(), version("verilator"), version("g++")]


def rtl(**parameters: int) -> list[object]:
    """Verilator's arguments for the sources, with these parameters for the top module."""
    return [f"-I{RTL}", *(f"-G{name}={value}" for name, value in parameters.items()), *SOURCES]


def model(
    name: str,
    top: str,
    arguments: Sequence[object],
    driver: Path,
    flags: Callable[[Path], list[str]] = lambda _: [],
) -> Path:
    """The folder with model.o and its C++. `flags` gives g++'s from that folder."""

    def make(folder: Path) -> None:
        options = ("--cc", "-O3", "--prefix", "Vtop", "--top-module", top, "--Mdir", folder)
        run("verilator", *options, *arguments)
        files = [*sorted(folder.glob("Vtop*.cpp")), driver]
        _compile(folder, files, "model.o", "-include", _runtime() / "header.cpp", *flags(folder))

    sources = [path.read_bytes() for path in sorted(driver.parent.glob(f"{driver.stem}.*"))]
    return cached(f"models/{name}", [top, arguments, design(), sources, _tools()], make)


def library(compiled: Path, *more: str | Path) -> Path:
    """Links build/hardware/NAME/libNAME.so from a `model`, and more flags and files for g++."""
    file = f"lib{compiled.name}.so"
    arguments = [compiled / "model.o", _runtime() / "runtime.o", *more]
    inputs = [word.read_bytes() if isinstance(word, Path) else word for word in arguments]

    def make(folder: Path) -> None:
        run("g++", *FLAGS, *arguments, "-shared", "-o", folder / file)

    return cached(compiled.name, inputs, make) / file
