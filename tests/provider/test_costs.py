"""What the provider costs, in counts that a busy machine does not change, and its benchmark."""

import re
import shutil

import pytest

from provider.support import PREFER_CROSS

pytestmark = pytest.mark.slow


def instructions(setup):
    done = setup.execute(
        "valgrind",
        "--tool=callgrind",
        "--toggle-collect=counted_handshakes",
        setup.build / "bin/provider-handshakes",
    )
    assert done.returncode == 0, done.stderr
    return int(re.search(r"Collected : (\d+)", done.stderr)[1])


@pytest.mark.parametrize("algorithm", ["Ed25519", "ECDSA-P256"])
def test_classical_handshakes_do_no_more_work(plain, repo, tmp_path, algorithm):
    if not shutil.which("valgrind"):
        pytest.skip("counting instructions needs valgrind")
    plain.issue(repo, algorithm, "chain")
    loaded = plain.configured(PREFER_CROSS).at(tmp_path / "chain")
    absent = loaded.changed(OPENSSL_CONF="/dev/null")
    assert 1 < instructions(loaded) / instructions(absent) < 1.05


@pytest.fixture
def bench(base):
    def run(*options):
        done = base.execute("crosstls", "bench", *options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_the_benchmark_compares_rates(bench):
    assert re.search(r"geometric mean of 17 +\d", bench("engines", "--turns", "1"))
    text = bench("classical", "--turns", "1")
    assert re.search(r"Ed25519, default settings( +[\d,]+){2}( +[\d.]+ \S+%){2}", text)


@pytest.mark.usefixtures("stock_prefix")
def test_nginx_serves_32_clients_without_growing(bench):
    text = bench("nginx", "--handshakes", "1000")
    assert "32 clients: 1000 handshakes, none failed" in text
    first, *_, last = map(int, re.search("allocated bytes:(.*)", text)[1].split())
    # A block takes at least 32 bytes, so leaking one per handshake would add 32,000.
    assert last - first < 8000
