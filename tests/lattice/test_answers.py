"""NIST's vectors, OpenSSL's results, and the vector kernels against the portable ones."""

import functools
import hashlib
import json
from pathlib import Path

import pytest

from commands import run_tool
from engines.builds import FOREIGN
from engines.exhaustive import usually
from lattice.asking import DIGEST, INTERNAL, PURE, SIGNATURE, ask, expect, key_pair

PROGRAMS = ("requests", "kernels", "queue", "loans")
# In the order of their OIDs, as hashlib names them.
HASHES = (
    *("sha256", "sha384", "sha512", "sha224", "sha512_224", "sha512_256"),
    *("sha3_224", "sha3_256", "sha3_384", "sha3_512", "shake_128", "shake_256"),
)


def message_of(case, field):
    """The encoding, the context and the bytes."""
    if case["externalMu"]:
        return DIGEST, b"", field("mu")
    if case["signatureInterface"] == "internal":
        return INTERNAL, b"", field("message")
    if case["preHash"] == "pure":
        return PURE, field("context"), field("message")
    name = case["hashAlg"].lower().replace("sha2-", "sha").replace("-", "_").replace("/", "_")
    hashed = hashlib.new(name, field("message"))
    digest = hashed.digest(int(name[-3:]) // 4) if "shake" in name else hashed.digest()
    return bytes([HASHES.index(name) + 1]), field("context"), digest


def request_and_answer(kind, case):
    def field(name):
        return bytes.fromhex(case.get(name, ""))

    name = case["parameterSet"]
    if kind == "ML-KEM-keyGen-FIPS203":
        return ("keygen", name, field("d") + field("z")), [field("ek"), field("dk")]
    if kind == "ML-DSA-keyGen-FIPS204":
        return ("keygen", name, field("seed")), [field("pk"), field("sk")]
    if case.get("function") == "encapsulation":
        return ("encapsulate", name, field("ek"), field("m")), [field("c"), field("k")]
    if case.get("function") == "decapsulation":
        return ("decapsulate", name, field("dk"), field("c")), [field("k")]
    if kind == "ML-DSA-sigVer-FIPS204":
        request = ("verify", name, field("pk"), *message_of(case, field), field("signature"))
        return request, [] if case["testPassed"] else SIGNATURE
    if case["tcId"] == 16:  # One bit of it is damaged in liboqs's copy.
        case["message"] = "3E" + case["message"][2:]
    return ("sign", name, field("sk"), *message_of(case, field), field("rnd")), [field("signature")]


@functools.cache
def nists_cases(repo):
    """NIST's ACVP set 42. The source of liboqs has all of it, and that of OpenSSL only a part."""
    script = "source scripts/lib/liboqs.sh && liboqs_source"
    source = Path(run_tool("bash", "-c", script, cwd=repo).strip())
    cases = [
        request_and_answer(path.parent.name, group | case)
        for path in sorted(source.glob("tests/ACVP_Vectors/ML-*/internalProjection.json"))
        for group in json.loads(path.read_text())["testGroups"]
        for case in group["tests"]
    ]
    assert len(cases) == 795
    return cases


@pytest.fixture
def nist(repo):
    return nists_cases(repo)


def test_nists_vectors_pass_on_every_back_end(native, backends, nist):
    expect(native, backends, nist)


@pytest.mark.parametrize("program", ["queue", "loans"])
def test_program(native, program):
    native.run(program)


def test_each_kernel_equals_its_portable_twin(native, backends):
    assert native.run("kernels").decode().split() == backends


@pytest.mark.slow
@pytest.mark.parametrize("backend", FOREIGN)
def test_other_cpus(engine, nist, backend):
    build = engine.foreign(backend, *PROGRAMS)
    expect(build, [backend], nist[:: usually(5, 1)])
    if backend != "neon":  # The CPU of neon-sha3 runs both.
        assert backend in build.run("kernels").decode().split()
        build.run("queue")


@pytest.mark.slow
def test_under_the_sanitizers(engine, backends, nist):
    build = engine.sanitized(*PROGRAMS)
    expect(build, backends, nist[:: usually(7, 1)])
    for program in PROGRAMS[1:]:
        build.run(program)


def test_results_equal_openssls(native):
    cases = str(usually(1_002, 100_002))
    assert native.run("openssl", cases).decode().strip() == cases


RARE_PATHS = [
    pytest.param(
        "5c624fcc1862452452d0c665840d8237f43108e5499edcdc108fbc49d596e4b7",
        "951fdf5473a4cba6d9e5b5db7e79fb8173921ba5b13e9271401b8f907b8b7d5b",
        "dcc71a421bc6ffaf",
        id="c-t0-too-large",
    ),
    pytest.param(
        "cfc73d07a883543a804f770070861825143a62f2f97d05fce00fd8b25d29a43f",
        "0960c13e9ba467a938450120cc96ff6f04b7e557c99a838619a48f9a38738ab8",
        "b6296fff0c1f23de",
        id="a-hundred-attempts",
    ),
]


@pytest.mark.parametrize(("seed", "message", "digest"), RARE_PATHS)
def test_rare_paths_of_signing(native, backends, seed, message, digest):
    """From NIST's specification of ACVP."""
    [[_, secret]] = ask(native, [("keygen", "ML-DSA-44", bytes.fromhex(seed))])
    request = ("sign", "ML-DSA-44", secret, INTERNAL, b"", bytes.fromhex(message))
    for backend in backends:
        [[signature]] = ask(native, [request], backend)
        assert hashlib.sha256(signature).hexdigest().startswith(digest)


def test_a_secret_that_needs_a_third_block(native, backends):
    for backend in backends:
        [[public, _]] = ask(native, [("keygen", "ML-DSA-65", b"\x4f\x27" + bytes(30))], backend)
        assert hashlib.sha256(public).hexdigest().startswith("a667a37ffa29ddea")


def test_mu_needs_only_the_public_key(native):
    public, _ = key_pair(native, "ML-DSA-65")
    tr = hashlib.shake_256(public).digest(64)
    mu = hashlib.shake_256(tr + b"\0\3ctxtext").digest(64)
    assert ask(native, [("digest", "ML-DSA-65", public, PURE, b"ctx", b"text")]) == [[mu]]
