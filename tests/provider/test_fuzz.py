"""Fuzzes the decoders for a fixed number of runs. PROVIDER_FUZZ_RUNS asks for more."""

import os
import re
import shutil
import subprocess

import pytest

from provider.support import QUICK, RawKey, der

OTHER_FORMATS = ["sphincssha2128fsimple", "p256_mlkem512"]


def write_seeds(plain, corpus):
    corpus.mkdir()
    for name in QUICK, "CROSSrsdp128fast", "CROSSrsdp256small", *OTHER_FORMATS:
        key = RawKey.generate(plain, name)
        (corpus / f"{name}.pair").write_bytes(key.private_info())
        (corpus / f"{name}.seed").write_bytes(key.private_info(der(4, key.secret)))
        (corpus / f"{name}.public").write_bytes(key.public_info())
    plain(f"genpkey -algorithm SLH-DSA-SHA2-128f -outform DER -out {corpus}/slh-dsa")
    plain(f"req -x509 -newkey {QUICK} -noenc -subj /CN=x -keyout {corpus}/key.pem "
          f"-outform DER -out {corpus}/certificate")  # fmt: skip
    plain(f"pkeyutl -sign -inkey {corpus}/key.pem -in raw.pub -out {corpus}/signature")


@pytest.mark.slow
def test_decoders_survive_fuzzing(plain, repo, builder, tmp_path, fixed_addresses):
    if not shutil.which("clang"):
        pytest.skip("libFuzzer needs clang")
    openssl = builder.openssl
    sources = [
        path
        for folder in ("core", "operations", "schemes")
        for path in repo.glob(f"provider/{folder}/**/*.c")
        if not path.name.startswith("liboqs")
    ]
    flags = ["-g", "-O1", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]
    flags += ["-D_GNU_SOURCE", '-DPROVIDER_VERSION=""', f"-I{repo}/provider"]
    flags += [f"-I{repo}/engines/{engine.parent.name}/include" for engine in builder.engines]
    flags += [f"-I{openssl}/include", f"-L{openssl}/lib", f"-Wl,-rpath,{openssl}/lib"]
    sources += [repo / "tests/provider/fuzz.c", *builder.engines]
    subprocess.run(["clang", *flags, *sources, "-lcrypto", "-o", tmp_path / "fuzz"], check=True)
    write_seeds(plain, tmp_path / "corpus")

    runs = int(os.environ.get("PROVIDER_FUZZ_RUNS", "10000"))
    done = subprocess.run(
        [*fixed_addresses, "./fuzz", f"-runs={runs}", "-seed=1", "corpus"],
        env=plain.environment | {"OPENSSL_CONF": "/dev/null"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr[-5000:]
    assert re.search(f"^Done {runs} runs", done.stderr, re.MULTILINE)
