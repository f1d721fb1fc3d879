"""A file system that a test may fill."""

import shutil
import subprocess

import pytest


def on_a_small_disk(openssl, script, size="256k"):
    """Runs the script with `disk` mounted in its folder."""
    unshare = ["unshare", "--map-root-user", "--mount"]
    (openssl.folder / "disk").mkdir()
    if not shutil.which("unshare") or subprocess.call([*unshare, "true"]):
        pytest.skip("no mount namespace may be made here")
    mount = f"mount -t tmpfs -o size={size} none disk || exit 77; set -e"
    done = openssl.execute(*unshare, "bash", "-c", f"{mount}\n{script}")
    if done.returncode == 77:
        pytest.skip("no tmpfs may be mounted here")
    assert done.returncode == 0, done.stderr
    return done
