import functools
import shutil

import pytest

from cross.builds import Build, require, run_tool
from cross.library import load

# Back end: the GNU triplet's CPU, and the CPU that qemu emulates for it.
FOREIGN = {
    "portable": ("s390x", "max"),
    "neon": ("aarch64", "cortex-a53"),
    "neon-sha3": ("aarch64", "max"),
}


@pytest.fixture(scope="session")
def libcross(build_dir):
    return load(build_dir / "cross" / "libcross.so")


@pytest.fixture(scope="session")
def libcross_on(build_dir, tmp_path_factory):
    """A function that loads a copy of the library, which reads CROSS_BACKEND as the given name."""

    @functools.cache
    def libcross_on(name):
        copy = shutil.copy(build_dir / "cross" / "libcross.so", tmp_path_factory.mktemp("lib"))
        library = load(copy)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("CROSS_BACKEND", name)
            library.cross_backend_name()
        return library

    return libcross_on


@pytest.fixture(scope="session")
def native(build_dir):
    return Build(build_dir)


@pytest.fixture(scope="session")
def backends(libcross):
    names = (libcross.cross_backend_at(index) for index in range(8))
    return [name.decode() for name in names if name]


@pytest.fixture(params=["portable", "avx2", "avx512"])
def backend(request, backends):
    if request.param not in backends:
        pytest.skip(f"this CPU does not run {request.param}")
    return request.param


@pytest.fixture(scope="session")
def compile_variant(repo, build_dir, tool_env):
    @functools.cache
    def compile_variant(name, compiler, flags, *targets, options=()):
        require(compiler)
        folder = build_dir / "variants" / name
        options = [*options, "-DCMAKE_BUILD_TYPE=None", f"-DCMAKE_C_FLAGS={flags}"]
        configure = ["cmake", "-G", "Ninja", "-S", repo / "tests/cross", "-B", folder, *options]
        run_tool(*configure, env=tool_env | {"CC": compiler})
        run_tool("cmake", "--build", folder, "--target", *targets, env=tool_env)
        return folder

    return compile_variant


@pytest.fixture(params=FOREIGN, ids=["big-endian", "neon", "neon-sha3"])
def foreign(request, compile_variant):
    """A cross-compiled build under qemu-user, and the back end to force on it."""
    machine, cpu = FOREIGN[request.param]
    require(f"qemu-{machine}")
    programs = ("sign_records", "kernels", "tampering", "bad_input", "batches")
    targets = (f"cross-test-{program}" for program in programs)
    folder = compile_variant(machine, f"{machine}-linux-gnu-gcc", "-O2 -static", *targets)
    return Build(folder, (f"qemu-{machine}", "-cpu", cpu)), request.param
