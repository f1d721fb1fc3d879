"""What stands in, against OpenSSL's own: random sequences of calls, and its test data."""

import re

import pytest

from engines.exhaustive import EXHAUSTIVE
from provider.support import PREFER_CROSS


def compare(setup, first, count, *words):
    """Returns how often each of the manual's differences came up."""
    if not setup("version").startswith("OpenSSL 3.5."):
        pytest.skip("OpenSSL's versions differ among themselves, and the manual describes 3.5")
    program = setup.build / "bin/provider-sequences"
    done = setup.execute(*setup.launcher, program, str(first), str(count), *words)
    assert done.returncode == 0, done.stdout[-20000:] + done.stderr
    totals = {name: int(value) for name, value in re.findall(r"(\w+)=(\d+)", done.stdout)}
    assert totals["signatures"] >= count / 2
    assert totals["accepted"] >= count / 10
    return set(re.findall(r"listed \d+: (.*)", done.stdout))


@pytest.fixture
def in_the_manual(repo):
    text = (repo / "docs/provider.md").read_text()
    section = text.split("### Differences from OpenSSL's SLH-DSA")[1].split("\n#")[0]
    return set(re.findall(r"^\| (.+?) \|", section, re.MULTILINE)[1:])


def test_sequences_differ_only_as_the_manual_says(each_build, in_the_manual):
    assert compare(each_build, 0, 60) <= in_the_manual


@pytest.mark.slow
def test_many_sequences(plain, in_the_manual):
    """EXHAUSTIVE=1 runs 10,000, in about five minutes, and must meet each listed difference."""
    seen = set()
    for first in range(0, 10_000 if EXHAUSTIVE else 1250, 1250):
        seen |= compare(plain, first, 1250)
    assert seen == in_the_manual if EXHAUSTIVE else seen <= in_the_manual


@pytest.fixture
def in_its_readme(repo):
    text = (repo / "provider/schemes/standard/README.md").read_text()
    return set(re.findall(r"^\| (.+?) \|", text.split("## Differences")[1], re.MULTILINE)[1:])


def test_accelerated_sequences_differ_only_as_listed(each_build, in_its_readme):
    assert compare(each_build, 0, 300, "accelerate") <= in_its_readme


@pytest.mark.slow
def test_many_accelerated_sequences(plain, in_its_readme):
    count = 40_000 if EXHAUSTIVE else 4000
    assert compare(plain, 0, count, "accelerate") == in_its_readme


@pytest.fixture(scope="module")
def evp_test(built, repo, tmp_path_factory):
    """OpenSSL's test program and its data, from the source that the build fetched."""
    setup = built.at(tmp_path_factory.mktemp("evp_test"))

    def run(*argv):
        done = setup.execute(*argv)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    parts = "test/evp_test.c test/testutil* test/recipes/*slh_dsa*.txt apps/lib/opt.c apps/include"
    parts += (
        " include/internal include/crypto test/recipes/*evppkey_ml_* test/recipes/*evppkey_ecx*"
    )
    source = run(repo / "scripts/openssl-source.sh")
    patterns = [f"*/{part}" for part in parts.split()]
    run("tar", "xzf", source, "--strip-components=1", "--wildcards", *patterns)
    # Those left out are defaults that evp_test.c replaces, or need libcrypto's insides.
    helpers = [
        path
        for path in setup.folder.glob("test/testutil/*.c")
        if not path.name.startswith(("test_", "fake_"))
    ]
    prefix = built.build / "openssl"
    includes = [f"-I{path}" for path in (prefix / "include", "include", "apps/include", "test")]
    libraries = [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lcrypto"]
    sources = ["test/evp_test.c", "apps/lib/opt.c", *helpers]
    run("cc", "-w", *includes, *sources, *libraries, "-o", "evp_test")
    return setup


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["keygen", "siggen", "sigver"])
def test_openssls_own_test_program_passes(evp_test, kind):
    """EXHAUSTIVE=1 adds the signatures that OpenSSL calls extended, which take 20 s."""
    (data,) = evp_test.folder.glob(f"test/recipes/*/evppkey_slh_dsa_{kind}.txt")
    text = data.read_text()
    only_ours = evp_test.configured(PREFER_CROSS.replace("?", ""))
    if EXHAUSTIVE:
        only_ours = only_ours.changed(EVP_TEST_EXTENDED="1")

    def passed(setup):
        done = setup.execute(setup.folder / "evp_test", "-config", "provider.cnf", data)
        ran, errors = re.search(r"Completed (\d+) tests with (\d+) errors", done.stderr).groups()
        # It complains of a key generation that it cannot start, but counts it as passed.
        return 0 if "ERROR:" in done.stderr else int(ran) - int(errors)

    left_out = 0 if EXHAUSTIVE else text.count("Extended-Test")
    assert passed(only_ours) == text.count("FIPSversion") - left_out > 0
    # This shows that the query decides who is tested.
    assert passed(evp_test.configured(PREFER_CROSS.replace("?provider=cross", "provider=no"))) == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("family", "names"),
    [("ml_dsa", "ML-DSA-"), ("ml_kem", "ML-KEM-"), ("ecx", None)],
)
def test_openssls_own_test_program_passes_when_accelerated(evp_test, family, names):
    def run(setup, *files):
        argv = setup.folder / "evp_test", "-config", "provider.cnf", *files
        done = setup.changed(EVP_TEST_EXTENDED="1").execute(*argv)
        return done, re.findall(r"Completed (\d+) tests with (\d+) errors and (\d+)", done.stderr)

    files = sorted(evp_test.folder.glob(f"test/recipes/*/evppkey_{family}*.txt"))
    _, by_openssl = run(evp_test.configured(""), *files)
    ours = evp_test.configured(f"accelerate = all\n{PREFER_CROSS}")
    done, by_us = run(ours, *files)
    assert done.returncode == 0, done.stderr[-5000:]
    assert by_us == by_openssl and len(by_us) == len(files) > 0
    print(f"{sum(int(ran) for ran, _, _ in by_us)} cases of {family}")
    if names:  # Failures that it does not expect show whose code ran.
        doctored = evp_test.folder / "doctored.txt"
        texts = [file.read_text() for file in files if re.search("sigver|768_decap", file.name)]
        doctored.write_text(re.sub("(?m)^Result = .*\n", "", "".join(texts)))
        assert re.search(rf":{names}\d+: the (signature|ciphertext)", run(ours, doctored)[0].stderr)
