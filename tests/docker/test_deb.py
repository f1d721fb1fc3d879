"""On bare Debian 13, the package gives a verified CROSS handshake, and serves the runbook."""

import io
import tarfile

import pytest

from commands import run_tool
from keys import runbook

pytestmark = pytest.mark.slow

BARE_DEBIAN = """
FROM {base}
RUN apt-get update && apt-get install --yes --no-install-recommends openssl nginx curl
"""
INACTIVE = """
dpkg --install dist/*.deb
openssl list -providers | grep cross && exit 1
"""
# Only `openssl` is given a configuration: cross-keys must find the provider by itself.
OFFLINE = """
if command -v python3 python crosstls || ls /usr/bin/python*; then exit 1; fi
test "$(ls /sys/class/net)" = lo
openssl() { OPENSSL_CONF=/usr/share/crosstls/cross.cnf command openssl "$@"; }
"""


@pytest.fixture(scope="module")
def with_the_package(daemon, repo, tmp_path_factory):
    """A function that runs a script where the package is installed, and there is no network."""
    dist = tmp_path_factory.mktemp("dist")
    run_tool(repo / "provider/packaging/deb.sh", dist)
    base = run_tool(repo / "docker/base-image.sh").strip()
    build = ["docker", "build", "--quiet", "--tag", "crosstls-test-debian", "-"]
    image = run_tool(*build, input=BARE_DEBIAN.format(base=base)).strip()
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.add(dist, "dist")

    def run(*parts):
        script = "\n".join(["cd /tmp; tar -x", INACTIVE, *parts])
        command = ["docker", "run", "--rm", "-i", "--network=none", image, "bash", "-ec", script]
        return run_tool(*command, input=packed.getvalue(), merged=True, text=False).decode()

    return run


def test_debians_own_programs_speak_cross(with_the_package, manual):
    output = with_the_package(*manual("install.md", "The Debian package"))
    assert "signed using CROSSrsdp128balanced" in output
    assert "SSL certificate verify ok" in output
    assert "served with CROSS" in output


def test_the_runbook_needs_no_python_and_no_network(with_the_package):
    assert runbook.VERDICT in with_the_package(OFFLINE, runbook.script())
