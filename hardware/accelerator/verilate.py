"""Compiles a module of the RTL and a C++ driver into a shared library."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path

from accelerator.tools import RTL, SOURCES, cached, design, run, version

FLAGS = ("-std=c++17", "-fPIC", "-fvisibility=hidden", "-pthread")


@functools.cache
def _headers() -> Path:
    return Path(run("verilator", "--getenv", "VERILATOR_ROOT").strip()) / "include"


def _compile(folder: Path, files: list[Path], *flags: object) -> None:
    """As one unit, since most of the time for a small file goes to Verilator's headers."""
    (folder / "all.cpp").write_text("".join(f'#include "{path}"\n' for path in files))
    includes = ("-I.", "-isystem", _headers(), "-isystem", _headers() / "vltstd")
    run("g++", *FLAGS, *includes, "all.cpp", *flags, folder=folder)


def _runtime() -> Path:
    def make(folder: Path) -> None:
        files = [_headers() / "verilated.cpp", _headers() / "verilated_threads.cpp"]
        _compile(folder, files, "-c", "-o", "runtime.o")

    return cached("runtime", [FLAGS, version("verilator"), version("g++")], make) / "runtime.o"


def library(
    name: str,
    top: str,
    parameters: Mapping[str, int],
    driver: Path,
    flags: Callable[[Path], list[str]],
) -> Path:
    """Builds build/hardware/NAME/libNAME.so. `flags` is given the folder with the model's C++."""
    file = f"lib{name}.so"

    def make(folder: Path) -> None:
        settings = (f"-G{key}={value}" for key, value in parameters.items())
        options = ("--cc", "-O3", "--prefix", "Vtop", "--top-module", top, "--Mdir", folder)
        run("verilator", *options, f"-I{RTL}", "-Wno-WIDTH", *settings, *SOURCES)
        files = [*sorted(folder.glob("Vtop*.cpp")), driver]
        _compile(folder, files, *flags(folder), _runtime(), "-shared", "-o", file)

    inputs = [top, parameters, design(), driver.read_bytes(), Path(__file__).read_bytes()]
    return cached(name, [*inputs, version("verilator")], make) / file
