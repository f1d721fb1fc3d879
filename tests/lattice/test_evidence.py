"""No compiler emits a division, whose time could show a secret; and the bounds are proved."""

import functools
import platform
import re
from pathlib import Path

import pytest

from commands import require, run_tool
from engines.exhaustive import usually

PROOFS = Path(__file__).with_name("proofs.c")
VECTORS = {
    "x86_64": {"avx2": "-march=haswell", "avx512": "-march=icelake-server"},
    "aarch64": {"neon": ""},
}
DIVISION = re.compile(r"\t[a-z]*div[a-z]*\s|__u?(div|mod)[a-z]+\d")
CBMC_REFUTED = 10


def divisions(repo, folder, *command):
    headers = ("core/include", "core/contract/include", "lattice/kernels", "lattice/backend")
    includes = [f"-I{repo / 'engines' / it}" for it in headers]
    run_tool(*command, *includes, "-c", cwd=folder)
    objects = list(folder.glob("*.o"))
    listing = run_tool("objdump", "-dr", "--no-show-raw-insn", *objects)
    for path in objects:
        path.unlink()
    return [line for line in listing.splitlines() if DIVISION.search(line)]


@pytest.mark.slow
@pytest.mark.parametrize("level", usually(["-Os"], ["-O2", "-O3", "-Os"]))
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_no_object_has_a_division(repo, tmp_path, compiler, level):
    require(compiler)
    search = functools.partial(divisions, repo, tmp_path, compiler, level)
    engine = repo / "engines/lattice"
    assert search(repo / "engines/core/src/sponge.c"), "this one divides a length by a rate"
    assert not search(*engine.glob("src/*.c"))
    for isa, flags in ({"portable": ""} | VECTORS.get(platform.machine(), {})).items():
        options = (f"-DLATTICE_ISA={isa}", f'-DLATTICE_HEADER="{isa}.h"', *flags.split())
        assert not search(engine / "kernels/kem.c", engine / "kernels/dsa.c", *options)


@pytest.fixture(scope="module")
def cbmc(repo, dependency):
    folders = ("core/include", "lattice/kernels", "lattice/backend")
    checks = ("bounds", "pointer", "signed-overflow", "undefined-shift", "div-by-zero")
    options = [f"-I{repo / 'engines' / folder}" for folder in folders]
    options += [f"--{check}-check" for check in checks]
    return dependency("cbmc.sh"), PROOFS, *options, "--function"


@pytest.mark.slow
@pytest.mark.parametrize("function", re.findall(r"void (prove_\w+)", PROOFS.read_text()))
def test_proof(cbmc, function):
    run_tool(*cbmc, function)


@pytest.mark.slow
def test_a_false_claim_is_refuted(cbmc):
    run_tool(*cbmc, "refute_a_tighter_bound", status=CBMC_REFUTED)
