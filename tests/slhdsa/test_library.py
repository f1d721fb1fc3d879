"""What only slhdsa.h has: its statuses, streams, the cache, and the depth of its wipes."""

import re

import pytest

from commands import run_tool
from engines.builds import in_parallel
from engines.exhaustive import usually
from slhdsa.asking import FAST, SETS, SPHINCS

SMALLEST = ("SLH-DSA-SHA2-128f", "SPHINCS+-SHAKE-128f-simple")


def test_bad_input_is_refused_by_name(native):
    native.run("bad_input", *SMALLEST)


def test_an_unknown_back_end_is_refused(native):
    done = native.attempt("requests", backend="abacus")
    assert b"slhdsa_backend_name() != NULL" in done.stderr


def test_a_stream_or_another_set_rejects_a_changed_bit(native):
    assert int(native.run("tampering", "97", *SMALLEST)) > 30


@pytest.mark.slow
def test_a_stream_rejects_a_change_in_any_node(native):
    names = usually(SMALLEST, SETS + SPHINCS)
    counts = in_parallel(lambda name: int(native.run("tampering", "1", name)), names)
    assert min(counts) > 7856 // 16


def test_a_batch_gives_each_item_its_own_verdict(native, backends):
    names = usually((*SMALLEST, "SLH-DSA-SHA2-192f", "SLH-DSA-SHAKE-256f"), SETS + SPHINCS)
    assert int(native.run("batch", *names)) == len(backends) * len(names)


def test_the_cache_faults_and_a_failing_system(native):
    native.run("keys")


def test_the_cache_holds_two_layers_of_a_small_set(native):
    native.run("keys", "tall")


def test_threads_share_a_key_while_it_is_warmed(native):
    native.run("threads", *SMALLEST, "SLH-DSA-SHA2-128s")


def stack_of(build, names, backend=""):
    depth, margin = map(int, build.run("stack", *names, backend=backend).split())
    assert margin >= 0, f"{backend}: the wipe stops {-margin} bytes short"
    return depth


def test_the_stack_is_wiped_and_fits_an_openssl_job(native, backends):
    for backend in backends:
        assert stack_of(native, SMALLEST, backend) <= 22 * 1024


@pytest.mark.slow
def test_freestanding_it_needs_under_3_kb(engine):
    build = engine.freestanding("requests", "stack")
    assert stack_of(build, usually((*SMALLEST, "SLH-DSA-SHA2-256f"), SETS)) < 3000
    needed = run_tool("nm", "--undefined-only", build.folder / "engines/slhdsa/libslhdsa.a")
    foreign = set(re.findall(r"U (?!slhdsa_|cthash_|engine_)(\w+)", needed))
    assert foreign and foreign <= {"memcmp", "memcpy", "memmove", "memset", "strcmp"}


@pytest.mark.slow
def test_sanitizers_find_nothing(engine, backends):
    build = engine.sanitized("bad_input", "batch", "keys", "tampering")
    runs = [("", "keys"), ("", "batch", SMALLEST[0]), ("", "bad_input", SMALLEST[0])]
    names = usually((*SMALLEST, "SLH-DSA-SHA2-192f"), FAST)
    runs += [(backend, "tampering", "997", *names) for backend in usually([""], backends)]
    in_parallel(lambda run: build.run(*run[1:], backend=run[0]), runs)


@pytest.mark.slow
def test_thread_sanitizer_finds_nothing(engine):
    engine.thread_sanitized("threads").run("threads", SMALLEST[0])
