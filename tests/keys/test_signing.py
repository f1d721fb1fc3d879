"""sign and verify, against `openssl pkeyutl`."""

import hashlib
import random
import signal
import time
from pathlib import Path

import pytest

from commands import run_tool
from engines.exhaustive import exhaustive_only, usually
from keys.tool import SMALL, files
from provider.support import CROSS_SETS, SLH_DSA_SETS, SPHINCS_SETS, flipped

FAMILIES = [
    f"HSS {SMALL}",
    "XMSS",
    "XMSSMT --parameters SHA2_20/4_256",
    "CROSSrsdpg128fast",
    "SLH-DSA-SHA2-128f",
    "sphincsshake128fsimple",
    "MLDSA65-ECDSA-P256-SHA512",
]
# More than one of the provider's pieces, and no whole number of them.
MESSAGE = random.Random(1).randbytes(150_001)


def agrees_with_pkeyutl(keys, algorithm):
    Path("file").write_bytes(MESSAGE)
    keys(f"generate key --algorithm {algorithm}")
    Path("public").write_text(keys("public key"))
    assert keys("sign key file --out ours") == ""
    keys.openssl("pkeyutl -verify -rawin -pubin -inkey public -in file -sigfile ours")
    keys.openssl("pkeyutl -sign -rawin -inkey key -in file -out theirs")
    keys("verify public file theirs")
    Path("file").write_bytes(flipped(MESSAGE, -1))
    assert "NOT a signature" in keys("verify public file ours", status=1)


@pytest.mark.parametrize("algorithm", [*FAMILIES, "falcon512"])
def test_each_family_agrees_with_pkeyutl(keys, algorithm):
    agrees_with_pkeyutl(keys, algorithm)


@pytest.mark.parametrize("accelerate", ["none", "all"])
def test_ml_dsa_agrees_with_pkeyutl_whoever_serves_it(keys, accelerate):
    with Path(keys.openssl.environment["OPENSSL_CONF"]).open("a") as configuration:
        configuration.write(f"\n[cross_sect]\naccelerate = {accelerate}\n")
    agrees_with_pkeyutl(keys, "ML-DSA-65")


@pytest.mark.slow
@exhaustive_only
def test_each_set_agrees_with_pkeyutl(keys, repo):
    rows = (repo / "provider/schemes/composite/composite.def").read_text().splitlines()
    composites = [row.split("(")[1].split(",")[0] for row in rows if row.startswith("ALGORITHM(")]
    offered = keys.openssl("list -signature-algorithms")
    composites = [name for name in composites if f" {name} " in offered]
    assert composites
    for algorithm in [*CROSS_SETS, *SLH_DSA_SETS, *SPHINCS_SETS, *composites]:
        agrees_with_pkeyutl(keys, algorithm)
        Path("key").unlink()


def test_any_form_of_the_public_key_verifies(checked):
    keys = checked
    keys(f"generate key {SMALL}")
    Path("empty").touch()
    keys("sign key empty --out signature")
    keys.openssl("req -x509 -key key -subj /CN=it -out certificate")
    keys.openssl("x509 -in certificate -outform DER -out certificate.der")
    keys.openssl("x509 -in certificate -text -trustout -addtrust codeSigning -out trusted")
    keys.openssl("pkey -in key -pubout -outform DER -out public.der")
    for name in ("key", "certificate", "certificate.der", "trusted", "public.der"):
        assert keys(f"verify {name} empty signature").startswith("signature is a signature")
    keys(f"generate other {SMALL}")
    keys("verify other empty signature", status=1)
    good = Path("signature").read_bytes()
    for bad in (b"", good[:-1], good + b"\n", flipped(good, 100)):
        Path("signature").write_bytes(bad)
        keys("verify key empty signature", status=1)


def test_the_log_says_what_was_signed(keys):
    keys(f"generate key {SMALL}")
    Path("file").write_bytes(MESSAGE)
    keys("sign key file --out signature")
    assert f"index=0\tsha256={hashlib.sha256(MESSAGE).hexdigest()}" in keys("log key")


def test_pipes(keys):
    keys(f"generate key {SMALL}")
    options = {"env": keys.openssl.environment, "input": MESSAGE}
    signature = run_tool(*keys.argv("sign key - --out -"), text=False, **options)
    Path("signature").write_bytes(signature)
    Path("file").write_bytes(MESSAGE)
    keys("verify key file signature")
    run_tool(*keys.argv("verify key - signature"), text=False, **options)
    keys("generate twice --algorithm SLH-DSA-SHA2-128f")
    assert "reads the message twice" in keys("sign twice - --out signature", typed="it", status=2)
    assert Path("signature").read_bytes() == signature


def sparse(name, size):
    with Path(name).open("wb") as file:
        file.truncate(size)


def await_reading(process):
    """Until it has read more than any key or library."""
    while int(Path(f"/proc/{process.pid}/io").read_text().split()[1]) < 8 << 20:
        assert process.poll() is None
        time.sleep(0.002)


@pytest.mark.parametrize("algorithm", [FAMILIES[0], "SLH-DSA-SHA2-128f", FAMILIES[-1]])
def test_a_file_that_changes_is_not_signed(keys, algorithm):
    keys(f"generate key --algorithm {algorithm}")
    Path("signature").write_text("the old one")
    before = keys.everything()
    sparse("../file", 1 << 36)
    with keys.start("sign key ../file --out signature") as process:
        await_reading(process)
        with Path("../file").open("r+b") as file:
            file.write(b"x")
        assert "../file changed while it was being signed" in process.communicate()[1]
    assert process.returncode == 2 and keys.everything() == before


@pytest.mark.parametrize(
    ("command", "work"),
    [("sign key ../file --out new", "Signing"), ("generate new --parameters H25/W8", "Building")],
)
def test_long_work_shows_progress_and_can_be_killed(keys, command, work):
    keys(f"generate key {SMALL}")
    before = keys.everything()
    sparse("../file", 1 << 36)
    with keys.start(command) as process:
        line = process.stderr.readline()
        process.send_signal(signal.SIGKILL)
        process.communicate()
    assert line.startswith(work) and "%, about " in line
    assert keys.everything() == before and "new" not in files()


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", FAMILIES)
def test_memory_does_not_grow_with_the_file(keys, algorithm):
    """A limit on data counts every allocation, so it is stricter than one on resident memory."""
    keys(f"generate key --algorithm {algorithm}")
    sparse("file", usually(96 << 20, (4 << 30) + 1))
    for command in ("sign key file --out signature", "verify key file signature"):
        done = keys.openssl.execute("prlimit", f"--data={24 << 20}", *keys.argv(command))
        assert done.returncode == 0, done.stderr
