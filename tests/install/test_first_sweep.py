"""`make bench-tls` builds only what the default plan needs, and the rest comes when asked for."""

import csv
import os
import re

import pytest

from commands import run_tool

pytestmark = pytest.mark.slow

BRIEFLY = "--delays 0 --seconds 0.05 --batches 1 --min-handshakes 1"
OFFERED = "openssl list -tls-signature-algorithms"


def enabled(build):
    header = (build / "liboqs/include/oqs/oqsconfig.h").read_text()
    return set(re.findall(r"^#define (OQS_(?:ENABLE_SIG_[a-z]|USE_|DIST_)\w+)", header, re.M))


@pytest.mark.usefixtures("namespaces")
def test_the_build_grows_with_the_job(checkout, build_dir, borrow, tmp_path):
    if "LIBOQS_PREFIX" in os.environ:
        pytest.skip("an installed liboqs is never built in part")
    cache, build = tmp_path / "cache", checkout / "build"
    environment = os.environ | {"XDG_CACHE_HOME": str(cache), "CROSSTLS_BUILD": str(build)}
    environment.pop("CROSSTLS_QUIC", None)

    def shell(script):
        command = ["bash", "-ec", script]
        return run_tool(*command, cwd=checkout, env=environment, merged=True)

    def sweep(folder, options=""):
        shell(f"make bench-tls ARGS='{BRIEFLY} --out {folder} {options}'")
        with (checkout / folder / "results.csv").open(encoding="utf-8-sig") as file:
            return {row["algorithm"]: row["status"] for row in csv.DictReader(file)}

    borrow(cache, "openssl-*", "liboqs-source-*", "venv-run-*")
    statuses = sweep("default")
    assert "mayo1" in statuses and set(statuses.values()) == {"ok"}
    assert (build / "partial").exists()
    assert not list(cache.glob("crosstls/venv-dev-*"))
    assert [each.name for each in build.glob("bin/cross-*")] == ["cross-keys"]  # `crosstls keys`
    assert "make build adds the rest" in shell(". build/env.sh")

    offered = shell(f". build/env.sh 2>/dev/null; {OFFERED}")

    # Its algorithms have every optimised variant that they have in the complete build.
    chosen = r"OQS_(USE|DIST|ENABLE_SIG_(falcon|mayo_[135]))"
    assert enabled(build) == {name for name in enabled(build_dir) if re.match(chosen, name)}

    borrow(cache, "liboqs-0*", "venv-dev-*")
    assert sweep("more", "--algs mayo[12],falcon512") == dict.fromkeys(
        ["mayo1", "mayo2", "falcon512"], "ok"
    )
    assert "dask, version" in shell("build/venv/bin/dask --version")
    assert shell(f". build/env.sh; {OFFERED}") == offered
    shell("scripts/build.sh --sweep")
    assert not (build / "partial").exists()
    assert enabled(build) == enabled(build_dir)
