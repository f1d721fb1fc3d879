"""Programs and command lines written for a release keep working."""

import json
import re

import pytest

from released import surface
from released.files import RELEASE, SECOND_SURFACE, SURFACE

LIBRARY = RELEASE / "library"


@pytest.fixture
def libcross(build_dir):
    """By the name that a program linked with 0.1.0 asks for."""
    return build_dir / "engines/cross/libcross.so.0"


@pytest.mark.parametrize("header", ["released", "today's"])
def test_a_c_program_prints_the_same(run, repo, libcross, header):
    include = LIBRARY if header == "released" else repo / "engines/cross/include"
    strict = ("-std=c11", "-Wall", "-Wextra", "-Werror")
    run("cc", *strict, "-I", include, LIBRARY / "program.c", libcross, "-o", "program")
    printed = run("./program", LD_LIBRARY_PATH=str(libcross.parent))
    assert printed == (LIBRARY / "program.txt").read_text()


def test_the_symbols_stay(libcross):
    assert set(SURFACE["symbols"]) <= set(surface.exported_symbols(libcross))


@pytest.mark.parametrize("released", [SURFACE, SECOND_SURFACE], ids=["0.1.0", "5f0f654"])
def test_the_commands_and_their_flags_stay(run, released):
    today = surface.commands()
    unlisted_values = set()
    for command, flags in released["commands"].items():
        if command.startswith("keys"):  # These are another program's.
            shown = re.findall(r"-[-\w]+", run("crosstls", *command.split(), "--help"))
            assert {flag.partition("=")[0] for flag in flags} <= set(shown), command
            continue
        assert {flag for flag in flags if "=" not in flag} <= set(today[command]), command
        unlisted_values |= set(flags) - set(today[command])
    # An option that the plan checks lists no choices of its own, so each value is tried.
    for flag in sorted(unlisted_values):
        listing = run("crosstls", "run", "--algs", "Ed25519", "--delays", "1", "--dry-run", flag)
        assert re.search(r"^1 cells? to measure", listing, re.MULTILINE), flag


def test_the_make_targets_stay(repo):
    assert {*SURFACE["make"], *SECOND_SURFACE["make"]} <= set(surface.make_targets(repo))


def test_the_built_in_plans_stay(run):
    assert {*SURFACE["plans"], *SECOND_SURFACE["plans"]} <= set(run("crosstls", "plans").split())


def test_the_keys_of_an_algorithms_json_stay(run):
    (today,) = json.loads(run("crosstls", "algorithms", SURFACE["algorithm"]["name"], "--json"))
    assert SURFACE["algorithm"].items() <= today.items()


def test_the_options_of_the_issuing_script_stay(run, repo, tmp_path):
    options = "--name example.org --intermediates 2 --client Ed25519 --pad 10 --days 2"
    run(repo / "certs/issue.sh", *options.split(), "Ed25519", "pki")
    holders = ("root", "intermediate-1", "intermediate-2", "server", "client")
    files = {f"{holder}.{kind}" for holder in holders for kind in ("pem", "key")}
    assert files | {"chain.pem", "client-chain.pem"} <= {path.name for path in tmp_path.glob("*/*")}


@pytest.mark.slow
def test_the_benchmark_writes_its_tables(run, tmp_path):
    options = "--sets CROSSrsdpg128fast --schemes ed25519 --seconds 0 --no-portable --out out"
    run("crosstls", "bench", *options.split(), "--clock", "time")
    backends = re.compile(r"avx2|avx512|neon")  # A column that names one depends on the CPU.
    for table, columns in SURFACE["primitives"].items():
        everywhere = {name for name in columns if not backends.search(name)}
        assert everywhere <= set(surface.header_of(tmp_path / "out" / table)), table
    assert all((tmp_path / "out" / name).is_file() for name in ("samples.json.gz", "figure5.png"))
