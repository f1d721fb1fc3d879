"""Fuzzes the decoders for a fixed number of runs. EXHAUSTIVE=1 asks for more."""

import re
import shutil

import pytest

from commands import run_tool, try_tool
from engines.exhaustive import usually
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
        if path.parent.name != "liboqs" or path.name == "absent.c"
    ]
    flags = ["-g", "-O1", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]
    flags += ["-D_GNU_SOURCE", '-DPROVIDER_VERSION=""', f"-I{repo}/provider"]
    flags += [f"-I{repo}/engines/{engine.parent.name}/include" for engine in builder.engines]
    flags += [f"-I{repo}/engines/core/contract/include"]
    flags += [f"-I{openssl}/include", f"-L{openssl}/lib", f"-Wl,-rpath,{openssl}/lib"]
    sources += [repo / "tests/provider/fuzz.c", *builder.engines]
    run_tool("clang", *flags, *sources, "-lcrypto", "-o", tmp_path / "fuzz")
    write_seeds(plain, tmp_path / "corpus")

    runs = usually(10_000, 1_000_000)
    command = [*fixed_addresses, "./fuzz", f"-runs={runs}", "-seed=1", "corpus"]
    done = try_tool(*command, env=plain.environment | {"OPENSSL_CONF": "/dev/null"}, cwd=tmp_path)
    assert done.returncode == 0, done.stderr[-5000:]
    assert re.search(f"^Done {runs} runs", done.stderr, re.MULTILINE)
