import pytest

from engines.builds import Engine
from stateful.library import Library


@pytest.fixture(scope="session")
def libstateful(build_dir):
    return Library(build_dir / "engines/stateful" / "libstateful.so")


@pytest.fixture(scope="session")
def engine():
    return Engine("stateful")


@pytest.fixture(scope="session")
def native(engine):
    return engine.native()


@pytest.fixture(params=["portable", "shani", "avx2", "avx2-shani", "avx512", "avx512-shani"])
def backend(request, libstateful):
    if request.param not in libstateful.backends():
        pytest.skip(f"this CPU does not run {request.param}")
    return request.param
