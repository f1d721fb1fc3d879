"""On bare Debian 13, the package and the manual's commands give a verified CROSS handshake."""

import io
import subprocess
import tarfile

import pytest

pytestmark = pytest.mark.slow

BARE_DEBIAN = """
FROM {base}
RUN apt-get update && apt-get install --yes --no-install-recommends openssl nginx curl
"""
INACTIVE = """
dpkg --install dist/*.deb
openssl list -providers | grep cross && exit 1
"""


def test_debians_own_programs_speak_cross(daemon, repo, manual, tmp_path):
    subprocess.run([repo / "packaging/deb.sh", tmp_path], check=True)
    base = subprocess.check_output([repo / "docker/base-image.sh"], text=True).strip()
    build = ["docker", "build", "--quiet", "--tag", "crosstls-test-debian", "-"]
    image = subprocess.check_output(build, input=BARE_DEBIAN.format(base=base), text=True).strip()
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.add(tmp_path, "dist")
    script = "\n".join(["cd /tmp; tar -x", INACTIVE, *manual("install.md", "The Debian package")])
    done = subprocess.run(
        ["docker", "run", "--rm", "-i", "--network=none", image, "bash", "-ec", script],
        input=packed.getvalue(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    output = done.stdout.decode()
    assert done.returncode == 0, output
    assert "signed using CROSSrsdp128balanced" in output
    assert "SSL certificate verify ok" in output
    assert "served with CROSS" in output
