"""The builds of the provider that tests/provider uses, and a software TPM."""

import shutil
import tempfile
from pathlib import Path

import pytest

from provider.conftest import (  # noqa: F401
    base,
    builder,
    built,
    each_build,
    fixed_addresses,
    plain,
    sanitized_base,
)
from state.keys import genpkey
from state.swtpm import Tpm


@pytest.fixture
def tpm(plain):  # noqa: F811
    """A TPM of the test's own. No test names any other."""
    if not shutil.which("swtpm"):
        pytest.skip("swtpm is not installed")
    probe = genpkey("/dev/null", state="probe", tpm=f"swtpm:path={plain.folder}/absent")
    if "tpm2-tss" in plain.refuses(probe):
        pytest.skip("the provider was built without tpm2-tss, or cannot load it")
    # A socket's path must be short.
    with tempfile.TemporaryDirectory(prefix="tpm") as folder:
        running = Tpm(Path(folder))
        running.start()
        try:
            yield running
        finally:
            running.stop()
