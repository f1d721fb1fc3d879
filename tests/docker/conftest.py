import pytest

from crosstls.system.testbed import docker, protocol


@pytest.fixture(scope="session")
def daemon():
    """Only a host without a usable Docker skips. An image that does not build is an error."""
    try:
        docker.require_daemon()
    except protocol.TestbedError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def image(daemon):
    return docker.image()
