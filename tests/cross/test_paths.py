"""Prepared signing, batches, threads, streams, a key's options and the system's services."""

import platform

import pytest

from cross.sets import BOTH_FIELDS, SETS
from engines.exhaustive import usually

AVX2, AVX512, BYTES = 1, 2, 4  # as in hash/cpu.h


def test_phases_write_nothing_outside_their_rounds(native, backend):
    native.run("ranges", backend=backend)


def test_signing_and_verifying_use_threads_and_preparing_does_not(native):
    native.run("threads", *usually(BOTH_FIELDS, SETS))


def test_each_item_of_a_batch_has_its_own_verdict(native, backend):
    native.run("batches", backend=backend)


@pytest.mark.slow
def test_each_item_of_a_batch_has_its_own_verdict_on_other_cpus(foreign):
    build, backend = foreign
    build.run("batches", backend=backend)


def test_streams_move_each_byte_once_and_stay_in_their_memory(native):
    assert native.run("streams").decode().split() == list(SETS)


def test_a_prepared_commitment_is_finished_at_most_once(native):
    native.run("prepared")


def test_the_random_source_may_stick_or_fail(native):
    native.run("system")


def test_a_key_takes_its_options(native, backend):
    assert native.run("options", backend=backend).decode().strip() == backend


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the features are x86's")
@pytest.mark.parametrize(
    ("features", "offered", "avx512"),
    [
        (AVX2 | AVX512 | BYTES, "avx512 avx2-avx512 avx2 portable", "avx512"),
        (AVX2 | AVX512, "avx2-avx512 avx2 portable", "avx2-avx512"),
        (AVX2 | BYTES, "avx2 portable", "none"),
        (AVX512 | BYTES, "portable", "none"),
    ],
)
def test_a_back_end_needs_all_its_features(native, features, offered, avx512):
    printed = native.run("choice", str(features), "avx512").decode().split()
    assert printed == [*offered.split(), avx512]
