"""On bare Debian 13, the package gives a verified CROSS handshake, and serves the runbook."""

import io
import subprocess
import tarfile

import pytest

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
    subprocess.run([repo / "packaging/deb.sh", dist], check=True)
    base = subprocess.check_output([repo / "docker/base-image.sh"], text=True).strip()
    build = ["docker", "build", "--quiet", "--tag", "crosstls-test-debian", "-"]
    image = subprocess.check_output(build, input=BARE_DEBIAN.format(base=base), text=True).strip()
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.add(dist, "dist")

    def run(*parts):
        script = "\n".join(["cd /tmp; tar -x", INACTIVE, *parts])
        done = subprocess.run(
            ["docker", "run", "--rm", "-i", "--network=none", image, "bash", "-ec", script],
            input=packed.getvalue(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert done.returncode == 0, done.stdout.decode()
        return done.stdout.decode()

    return run


def test_debians_own_programs_speak_cross(with_the_package, manual):
    output = with_the_package(*manual("install.md", "The Debian package"))
    assert "signed using CROSSrsdp128balanced" in output
    assert "SSL certificate verify ok" in output
    assert "served with CROSS" in output


def test_the_runbook_needs_no_python_and_no_network(with_the_package):
    assert runbook.VERDICT in with_the_package(OFFLINE, runbook.script())
