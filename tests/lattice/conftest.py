import pytest

from engines.builds import Engine
from lattice.asking import backends_of


@pytest.fixture(scope="session")
def engine():
    return Engine("lattice")


@pytest.fixture(scope="session")
def native(engine):
    return engine.native()


@pytest.fixture(scope="session")
def backends(native):
    return backends_of(native)
