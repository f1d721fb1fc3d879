"""NIST's vectors. Those in known_answers.json need no ../shared."""

import hashlib
import json
from pathlib import Path

import pytest

from engines.builds import FOREIGN_HASHING, in_parallel
from engines.exhaustive import EXHAUSTIVE
from slhdsa.asking import FAST, SETS, ask, request

KNOWN = json.loads((Path(__file__).parent / "known_answers.json").read_text())


@pytest.fixture(scope="module")
def acvp(shared):
    return json.loads((shared / "slhdsa/acvp.json").read_text())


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


def test_known_answers_of_every_set(native):
    assert [case["set"] for case in KNOWN["sigGen"]] == SETS
    check_keys(native, "", KNOWN["keyGen"])
    check_signatures(native, "", KNOWN["sigGen"])


def test_known_answers_on_every_back_end(native, backends):
    for backend in backends:
        check_keys(native, backend, of_sets(KNOWN["keyGen"], FAST))
        check_signatures(native, backend, of_sets(KNOWN["sigGen"], FAST))


@pytest.mark.parametrize("way", ["stream", "masked", "tasks"])
def test_each_way_to_sign_gives_those_bytes(native, backends, way):
    names = ("SLH-DSA-SHA2-192f", "SLH-DSA-SHAKE-128f")
    cases = [
        it for it in of_sets(KNOWN["sigGen"], names) if way != "masked" or "SHAKE" in it["set"]
    ]
    for backend in backends:
        check_signatures(native, backend, cases, way)


def test_nists_verdicts(native, backends, acvp):
    for backend in backends:
        check_verdicts(native, backend, acvp["sigVer"])


@pytest.mark.slow
def test_all_of_nists_vectors(native, backends, acvp):
    """Every case on the default back end, and those of the fast sets on the others."""

    def check(backend):
        names = SETS if backend == backends[0] else FAST
        check_keys(native, backend, of_sets(acvp["keyGen"], names))
        check_signatures(native, backend, of_sets(acvp["sigGen"], names))

    in_parallel(check, backends)


@pytest.mark.slow
@pytest.mark.parametrize("backend", FOREIGN_HASHING)
def test_other_cpus(engine, backend):
    build = engine.foreign(backend, "requests")
    check_keys(build, backend, of_sets(KNOWN["keyGen"], FAST))
    names = ("SLH-DSA-SHA2-128f", "SLH-DSA-SHA2-256f", "SLH-DSA-SHAKE-128f")
    check_signatures(build, backend, of_sets(KNOWN["sigGen"], names))
    masked = [case for case in KNOWN["sigGen"] if case["set"] == "SLH-DSA-SHAKE-128f"]
    check_signatures(build, backend, masked, "masked")


@pytest.mark.slow
@pytest.mark.parametrize("backend", FOREIGN_HASHING)
def test_nists_vectors_on_other_cpus(engine, backend, acvp):
    build = engine.foreign(backend, "requests")
    check_verdicts(build, backend, acvp["sigVer"])
    if EXHAUSTIVE:
        check_keys(build, backend, acvp["keyGen"])
        # The small sets' cases would take ten minutes, so test_other_cpus has one of each.
        check_signatures(build, backend, [it for it in acvp["sigGen"] if it["set"] in FAST])


@pytest.mark.slow
def test_the_freestanding_build(engine):
    build = engine.freestanding("requests", "stack")
    check_keys(build, "portable", of_sets(KNOWN["keyGen"], FAST))
    check_signatures(build, "portable", of_sets(KNOWN["sigGen"], FAST), "stream")
