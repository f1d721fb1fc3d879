"""Programs and command lines written for 0.1.0 keep working."""

import json
import pkgutil
import re
import sys

import pytest

from released import surface
from released.files import RELEASE, SURFACE

LIBRARY = RELEASE / "library"


@pytest.fixture
def libcross(build_dir):
    """By the name that a program linked with 0.1.0 asks for."""
    return build_dir / "cross/libcross.so.0"


@pytest.mark.parametrize("header", ["released", "today's"])
def test_a_c_program_prints_the_same(run, repo, libcross, header):
    include = LIBRARY if header == "released" else repo / "cross/include"
    strict = ("-std=c11", "-Wall", "-Wextra", "-Werror")
    run("cc", *strict, "-I", include, LIBRARY / "program.c", libcross, "-o", "program")
    printed = run("./program", LD_LIBRARY_PATH=str(libcross.parent))
    assert printed == (LIBRARY / "program.txt").read_text()


def test_the_symbols_stay(libcross):
    assert set(SURFACE["symbols"]) <= set(surface.exported_symbols(libcross))


def test_the_commands_and_their_flags_stay(run):
    today = surface.commands()
    unlisted_values = set()
    for command, flags in SURFACE["commands"].items():
        assert {flag for flag in flags if "=" not in flag} <= set(today[command]), command
        unlisted_values |= set(flags) - set(today[command])
    # An option that the plan checks lists no choices of its own, so each value is tried.
    for flag in sorted(unlisted_values):
        listing = run("crosstls", "run", "--algs", "Ed25519", "--delays", "1", "--dry-run", flag)
        assert re.search(r"^1 cells? to measure", listing, re.MULTILINE), flag


def test_the_python_modules_and_their_exports_stay(run):
    """In a new interpreter, so that no earlier import helps."""
    imports = (
        f"from {module} import {', '.join(names)}" if names else f"import {module}"
        for module, names in SURFACE["python"].items()
    )
    run(sys.executable, "-c", "\n".join(imports))


def test_every_public_python_name_stays_and_takes_the_same_calls():
    released = json.loads((RELEASE / "python.json").read_text())
    assert len(released) > 800
    today = {path: surface.parameters(path) for path in released}
    assert {
        path: (then, today[path])
        for path, then in released.items()
        if then is not None and not takes_the_same_calls(then.split(), today[path].split())
    } == {}


def takes_the_same_calls(then, now):
    def names(parameters, starred=True):
        return [each.strip("*=") for each in parameters if starred or each[0] != "*"]

    def required(parameters):
        return set(names(each for each in parameters if each[-1] != "="))

    by_place = names(then, starred=False)
    return (
        names(now, starred=False)[: len(by_place)] == by_place
        and set(names(then)) <= set(names(now))
        and required(now) <= required(then)
    )


def test_the_released_way_to_order_a_chain_issues_one(run, repo, tmp_path):
    order = pkgutil.resolve_name("crosstls.chains:Order")("default", ("Ed25519",) * 2, 0, True)
    run(repo / "certs/issue.sh", *order.arguments(), "pki")
    assert (tmp_path / "pki/client.pem").exists()


def test_the_make_targets_stay(repo):
    assert set(SURFACE["make"]) <= set(surface.make_targets(repo))


def test_the_built_in_plans_stay(run):
    assert set(SURFACE["plans"]) <= set(run("crosstls", "plans").split())


def test_the_keys_of_an_algorithms_json_stay(run):
    (today,) = json.loads(run("crosstls", "algorithms", SURFACE["algorithm"]["name"], "--json"))
    assert SURFACE["algorithm"].items() <= today.items()


def test_the_options_of_the_issuing_script_stay(run, repo, tmp_path):
    options = "--name example.org --intermediates 2 --client Ed25519 --pad 10 --days 2"
    run(repo / "certs/issue.sh", *options.split(), "Ed25519", "pki")
    holders = ("root", "intermediate-1", "intermediate-2", "server", "client")
    files = {f"{holder}.{kind}" for holder in holders for kind in ("pem", "key")}
    assert files | {"chain.pem", "client-chain.pem"} <= {path.name for path in tmp_path.glob("*/*")}


@pytest.mark.parametrize(
    ("program", "flags"),
    [
        ("-m crosstls.primitives", "--sets --schemes --seconds --clock --no-portable --out"),
        ("{repo}/provider/bench", "--only --turns --handshakes"),
    ],
)
def test_the_benchmarks_keep_their_flags(run, repo, program, flags):
    arguments = (word.format(repo=repo) for word in program.split())
    shown = re.findall(r"--[\w-]+", run(sys.executable, *arguments, "--help"))
    assert set(flags.split()) <= set(shown)


@pytest.mark.slow
def test_python_m_crosstls_primitives_writes_its_tables(run, tmp_path):
    options = "--sets CROSSrsdpg128fast --schemes ed25519 --seconds 0 --no-portable --out out"
    run(sys.executable, "-m", "crosstls.primitives", *options.split(), "--clock", "time")
    backends = re.compile(r"avx2|avx512|neon")  # A column that names one depends on the CPU.
    for table, columns in SURFACE["primitives"].items():
        everywhere = {name for name in columns if not backends.search(name)}
        assert everywhere <= set(surface.header_of(tmp_path / "out" / table)), table
    assert all((tmp_path / "out" / name).is_file() for name in ("samples.json.gz", "figure5.png"))


@pytest.mark.slow
def test_python_provider_bench_measures(run, repo):
    printed = run(sys.executable, repo / "provider/bench", "--only", "engines", "--turns", "1")
    assert re.search(r"CROSSrsdp128balanced +[\d,]+", printed)
    assert "geometric mean" in printed
