"""NIST's vectors, whole and streamed, through slhdsa.h."""

import hashlib
import json

import pytest

from engines.builds import FOREIGN_HASHING, in_parallel
from engines.exhaustive import EXHAUSTIVE, usually
from slhdsa import openssl_vectors
from slhdsa.asking import FAST, SETS, ask, request

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=["openssl", "shared"])
def acvp(request, dependency):
    """OpenSSL's source has the same vector set as ../shared, which adds the pre-hash cases."""
    if request.param == "shared":
        vectors = json.loads((request.getfixturevalue("shared") / "slhdsa/acvp.json").read_text())
        hashed = [case for case in vectors["sigGen"] if "hash" in case]
        return vectors | {"sigGen": usually(hashed, vectors["sigGen"])}
    vectors = openssl_vectors.read(dependency("openssl-source.sh"))
    for cases in vectors.values():
        assert len(cases) >= 120 and {case["set"] for case in cases} == set(SETS)
    return vectors


def line_of(case, action, key, last):
    message, key, last, context = (
        bytes.fromhex(case.get(field, "")) for field in ("message", key, last, "context")
    )
    encoding = case.get("hash", case["mode"])
    return request(action, case["set"], message, key, last, context, encoding)


def check_keys(build, backend, cases):
    lines = [f"keygen {case['set']} {case['seed']}" for case in cases]
    assert ask(build, lines, backend) == [case["sk"] for case in cases], backend


def check_signatures(build, backend, cases, way="plain"):
    signatures = ask(build, [line_of(case, way, "sk", "addrnd") for case in cases], backend)
    for case, signature in zip(cases, signatures, strict=True):
        digest = hashlib.sha256(bytes.fromhex(signature)).hexdigest()
        assert digest == case["signature_sha256"], (backend, way, case["set"], case["tcId"])


def check_verdicts(build, backend, cases):
    verdicts = ask(build, [line_of(case, "verify", "pk", "signature") for case in cases], backend)
    assert [it == "success" for it in verdicts] == [case["valid"] for case in cases], backend


def of_sets(cases, names):
    return [case for case in cases if EXHAUSTIVE or case["set"] in names]


def one_each(cases, names):
    return list({case["set"]: case for case in of_sets(cases, names)}.values())


def test_the_default_back_end(native, acvp):
    """Every key and verdict, and every signature of the fast sets."""
    signatures = of_sets(acvp["sigGen"], FAST) + one_each(acvp["sigGen"], set(SETS) - set(FAST))
    runs = [(check_signatures, signatures), (check_keys, acvp["keyGen"])]
    runs.append((check_verdicts, acvp["sigVer"]))
    in_parallel(lambda run: run[0](native, "", run[1]), runs)


def test_the_other_back_ends(native, backends, acvp):
    def check(backend):
        check_keys(native, backend, of_sets(acvp["keyGen"], FAST))
        signatures = usually(one_each(acvp["sigGen"], FAST), acvp["sigGen"])
        check_signatures(native, backend, signatures)
        check_verdicts(native, backend, acvp["sigVer"])

    in_parallel(check, backends[1:])


@pytest.mark.parametrize("way", ["stream", "masked", "tasks"])
def test_each_way_to_sign_gives_those_bytes(native, backends, acvp, way):
    cases = one_each(acvp["sigGen"], ("SLH-DSA-SHA2-192f", "SLH-DSA-SHAKE-128f"))
    cases = [it for it in cases if way != "masked" or "SHAKE" in it["set"]]
    in_parallel(lambda backend: check_signatures(native, backend, cases, way), backends)


only_openssl = pytest.mark.parametrize(
    "acvp", usually(["openssl"], ["openssl", "shared"]), indirect=True
)


@only_openssl
@pytest.mark.parametrize("backend", FOREIGN_HASHING)
def test_other_cpus(engine, backend, acvp):
    build = engine.foreign(backend, "requests")
    valid = one_each([case for case in acvp["sigVer"] if case["valid"]], SETS)
    check_verdicts(build, backend, usually(valid + acvp["sigVer"][::29], acvp["sigVer"]))
    masked = [case for case in acvp["sigGen"] if case["set"] == "SLH-DSA-SHAKE-128f"]
    check_signatures(build, backend, masked[:1], "masked")
    if EXHAUSTIVE:
        check_keys(build, backend, acvp["keyGen"])
        # The small sets' cases would take ten minutes, so tests/conformance has one of each.
        check_signatures(build, backend, [it for it in acvp["sigGen"] if it["set"] in FAST])


@only_openssl
def test_the_freestanding_build(engine, acvp):
    build = engine.freestanding("requests", "stack")
    check_keys(build, "portable", one_each(acvp["keyGen"], FAST))
    check_signatures(build, "portable", one_each(acvp["sigGen"], FAST), "stream")
