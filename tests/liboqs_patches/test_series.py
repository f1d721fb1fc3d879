"""Each patch against stock liboqs, and liboqs's own tests on the patched library."""

import os
import re
import shutil

import pytest

from commands import run_tool, try_tool
from cross.sets import SETS
from engines.builds import in_parallel

pytestmark = pytest.mark.slow

NAMES = [re.sub(r"CROSS(\D+)(\d+)", r"cross-\1-\2-", name) for name in SETS]


def shell(repo, script, *arguments):
    source = 'source "$0/scripts/lib/liboqs.sh"'
    return run_tool("bash", "-c", f"{source}; {script}", repo, *arguments).split()


@pytest.fixture(scope="module")
def pristine(repo):
    return repo / shell(repo, "liboqs_source")[0]


@pytest.fixture(scope="module")
def stock(build_dir):
    """The compiler flags that link the stock library."""
    if "LIBOQS_PREFIX" in os.environ:
        pytest.skip("the comparison needs the stock liboqs that `make build` fetches")
    prefix = build_dir / "liboqs"
    return [f"-I{prefix}/include", prefix / "lib/liboqs.a", "-lm", "-pthread"]


@pytest.fixture(scope="module")
def patched(repo, build_dir, pristine):
    """The prefix and the build folder of a CROSS-only `make liboqs`, with liboqs's tests."""
    folder = build_dir / "variants/liboqs"
    options = [
        *shell(repo, 'liboqs_only_families "$1" CROSS', pristine),
        "-DOQS_BUILD_ONLY_LIB=OFF",
    ]
    settings = {"CROSSTLS_BUILD": str(folder), "LIBOQS_SRC": str(pristine)}
    run_tool("make", "liboqs", f"ARGS={' '.join(options)}", cwd=repo, env=os.environ | settings)
    (build,) = folder.glob("liboqs-work/*/cmake-build")
    return folder / "liboqs-patched", build


def accepted_lengths(repo, program, *inputs):
    run_tool("cc", repo / "tests/liboqs_patches/lengths.c", *inputs, "-o", program)
    return run_tool(program).splitlines()


def test_the_first_patch_alone_checks_lengths(repo, pristine, stock, tmp_path):
    folder = tmp_path / "src/sig/cross"
    folder.mkdir(parents=True)
    wrappers = [shutil.copy(each, folder) for each in pristine.glob("src/sig/cross/sig_cross_*.c")]
    run_tool("patch", "-p1", "-i", next(repo.glob("liboqs-patches/0001-*")), cwd=tmp_path)

    before = accepted_lengths(repo, tmp_path / "before", *stock)
    after = accepted_lengths(repo, tmp_path / "after", *wrappers, *stock)
    assert sorted(before) == sorted(f"{name} 0 1 n-1 n n+1" for name in NAMES)
    assert sorted(after) == sorted(f"{name} n" for name in NAMES)


def test_the_installed_library_runs_our_engine(repo, patched, tmp_path):
    prefix, _ = patched
    flags = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-loqs"]
    program = tmp_path / "lengths"
    assert sorted(accepted_lengths(repo, program, *flags)) == sorted(f"{name} n" for name in NAMES)
    # Only our engine knows this variable.
    refused = try_tool(program, env={"CROSS_BACKEND": "none"})
    assert refused.returncode == 1
    exported = run_tool("nm", "--dynamic", "--defined-only", "-j", prefix / "lib/liboqs.so")
    assert [name for name in exported.split() if name.startswith("cross_")] == []


def test_a_stuck_generator_gives_two_messages_different_salts(repo, stock, patched, tmp_path):
    def salts(*flags):
        run_tool("cc", repo / "tests/liboqs_patches/stuck_source.c", *flags, "-o", tmp_path / "run")
        return run_tool(tmp_path / "run").split()

    prefix, _ = patched
    ours = salts(f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-loqs")
    assert ours[0] == ours[1] != ours[2]
    assert len(set(salts(*stock))) == 1


def test_liboqs_passes_its_own_test(patched):
    _, build = patched
    outputs = in_parallel(lambda name: run_tool(build / "tests/test_sig", name), NAMES)
    assert all("verification passes as expected" in output for output in outputs)


def test_known_answers_equal_the_stock_ones(pristine, stock, patched, tmp_path):
    _, build = patched
    sources = [pristine / "tests/kat_sig.c", pristine / "tests/test_helpers.c"]
    helpers = [f"-I{build}/include", build / "lib/liboqs-internal.a"]
    run_tool("cc", *sources, *stock, *helpers, "-o", tmp_path / "kat_sig")

    def agree(name):
        ours = run_tool(build / "tests/kat_sig", name, "--all")
        return ours.count("sm = ") == 100 and ours == run_tool(tmp_path / "kat_sig", name, "--all")

    assert in_parallel(agree, NAMES) == [True] * 18


def test_a_folder_that_is_not_liboqs_is_refused(repo, tmp_path):
    environment = os.environ | {"LIBOQS_SRC": str(tmp_path)}
    script = repo / "scripts/liboqs-patched.sh"
    done = try_tool(script, env=environment)
    assert done.returncode == 1
    assert "has no src/sig/cross" in done.stderr
