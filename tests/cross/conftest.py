import functools
import shutil

import pytest

from cross.library import load
from engines.builds import FOREIGN, Engine


@pytest.fixture(scope="session")
def libcross(build_dir):
    return load(build_dir / "engines/cross" / "libcross.so")


@pytest.fixture(scope="session")
def libcross_on(build_dir, tmp_path_factory):
    """A function that loads a copy of the library, which reads CROSS_BACKEND as the given name."""

    @functools.cache
    def libcross_on(name):
        copy = shutil.copy(
            build_dir / "engines/cross" / "libcross.so", tmp_path_factory.mktemp("lib")
        )
        library = load(copy)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("CROSS_BACKEND", name)
            library.cross_backend_name()
        return library

    return libcross_on


@pytest.fixture(scope="session")
def engine():
    return Engine("cross")


@pytest.fixture(scope="session")
def native(engine):
    return engine.native()


@pytest.fixture(scope="session")
def backends(libcross):
    names = (libcross.cross_backend_at(index) for index in range(8))
    return [name.decode() for name in names if name]


@pytest.fixture(params=["portable", "avx2", "avx512"])
def backend(request, backends):
    if request.param not in backends:
        pytest.skip(f"this CPU does not run {request.param}")
    return request.param


@pytest.fixture(params=FOREIGN, ids=["big-endian", "neon", "neon-sha3"])
def foreign(request, engine):
    """A cross-compiled build under qemu-user, and the back end to force on it."""
    programs = ("sign_records", "kernels", "tampering", "bad_input", "batches")
    return engine.foreign(request.param, *programs), request.param
