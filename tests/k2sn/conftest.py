import pytest

from k2sn.library import Library


@pytest.fixture(scope="session")
def library_path(build_dir):
    return build_dir / "examples/libk2sn.so"


@pytest.fixture(scope="session")
def library(library_path):
    return Library(library_path)


@pytest.fixture(params=["avx2", "portable"])
def backend(request, library):
    if request.param not in library.backends:
        pytest.skip(f"this CPU has no {request.param}")
    return library.backends[request.param]
