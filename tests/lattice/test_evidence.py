"""No division and no branch touches a secret, whatever the compiler; and the bounds are proved."""

import re
from pathlib import Path

import pytest

from commands import run_tool
from engines.exhaustive import usually
from lattice.asking import KEMS, PURE, SIGNATURES, ask, backends_of, key_pair

PROOFS = Path(__file__).with_name("proofs.c")
BUILDS = [(compiler, level) for compiler in ("gcc", "clang") for level in ("-O2", "-O3", "-Os")]
DIVISION = re.compile(r"\t[a-z]*div[a-z]*\s|__u?(div|mod)[a-z]+\d")
CBMC_REFUTED = 10


def divisions(objects):
    listing = run_tool("objdump", "-dr", "--no-show-raw-insn", *objects)
    return [line for line in listing.splitlines() if DIVISION.search(line)]


@pytest.mark.slow
@pytest.mark.parametrize(("compiler", "level"), usually(BUILDS[2::3], BUILDS))
def test_no_division_and_no_secret_branch(engine, native, compiler, level):
    build = engine.under_valgrind(compiler, level, "requests")
    objects = list(build.folder.glob("engines/lattice/**/*.o"))
    assert len(objects) >= 11
    assert not divisions(objects)
    assert divisions(build.folder.glob("engines/core/**/sponge.c.o")), "the search must find this"

    requests = []
    for name in KEMS:
        ek, dk = key_pair(native, name)
        [[ciphertext, _]] = ask(native, [("encapsulate", name, ek, bytes(32))])
        requests += [("keygen", name, bytes(64)), ("encapsulate", name, ek, bytes(32))]
        requests += [("decapsulate", name, dk, it) for it in (ciphertext, ciphertext[::-1])]
        requests += [("check", name, dk)]
    for name in SIGNATURES:
        _, sk = key_pair(native, name)
        requests += [("keygen", name, bytes(32)), ("sign", name, sk, PURE, b"", b"text", bytes(32))]
    for backend in backends_of(build):
        assert ask(build, requests, backend) == ask(native, requests)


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
