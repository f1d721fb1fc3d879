"""Prepared signing, batches, threads, streams, a key's options and the system's services."""

import os
import platform
import shutil

import pytest

from cross.sets import SETS
from engines.builds import Build

AVX2, AVX512, BYTES = 1, 2, 4  # as in hash/cpu.h


def test_phases_write_nothing_outside_their_rounds(native, backend):
    native.run("ranges", backend=backend)


def test_results_do_not_depend_on_threads(native, backend):
    native.run("threads", backend=backend)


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


def test_a_privileged_program_ignores_the_variable(native, backends, tmp_path):
    if os.geteuid() != 0 or os.statvfs(tmp_path).f_flag & os.ST_NOSUID:
        pytest.skip("making a set-group-ID program needs root, and a file system that allows it")
    (tmp_path / "bin").mkdir()
    program = shutil.copy(native.folder / "bin/cross-test-options", tmp_path / "bin")
    assert Build("cross", tmp_path).attempt("options", backend="avx3").returncode != 0
    os.chown(program, -1, os.getegid() + 1)
    (tmp_path / "bin/cross-test-options").chmod(0o2755)
    assert Build("cross", tmp_path).run("options", backend="avx3").decode().strip() == backends[0]
