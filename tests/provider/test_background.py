"""The settings `threads` and `precompute`. The cases are in api/background.c."""

import dataclasses
import os
import re

import pytest

from provider.support import CROSS_SETS, QUICK, assert_signed_by, served_from
from provider.variants import WITHOUT_LIBOQS

THREADS, PRECOMPUTE = "threads = 3", "precompute = 4"
BOTH = f"{THREADS}\n{PRECOMPUTE}"
TWO_SHAPES = [QUICK, "CROSSrsdp128small"]


@pytest.fixture(scope="module")
def thread_sanitized(builder, fixed_addresses):
    made = builder.project("tsan", "-DCROSSTLS_SANITIZE=thread", WITHOUT_LIBOQS)
    # libcrypto is not instrumented, so its atomic reference counts would look like races.
    made = made.changed(TSAN_OPTIONS="ignore_noninstrumented_modules=1 die_after_fork=0")
    return dataclasses.replace(made, launcher=fixed_addresses)


@pytest.fixture(
    params=[
        "base",
        pytest.param("sanitized_base", marks=pytest.mark.slow),
        pytest.param("thread_sanitized", marks=pytest.mark.slow),
    ]
)
def build(request, tmp_path):
    return request.getfixturevalue(request.param).at(tmp_path)


def test_both_are_off_by_default(plain):
    plain.api("starts_no_thread", QUICK)


def test_the_bytes_do_not_depend_on_the_threads(plain):
    def signatures(count):
        return plain.configured(f"threads = {count}").api("print_fixed_signature", *CROSS_SETS)

    alone = signatures(1)
    assert len(set(alone.split())) == len(CROSS_SETS)
    for count in 2, 3, 64:
        assert signatures(count) == alone, count


def test_the_pool_survives_fork(build):
    build.configured(THREADS).api("pool_survives_fork", "CROSSrsdp128small")


def test_workers_avoid_the_callers_core_but_keep_to_its_set(plain):
    for launcher in (), ("taskset", "-c", str(min(os.sched_getaffinity(0)))):
        setup = dataclasses.replace(plain.configured(THREADS), launcher=launcher)
        setup.api("workers_stay_on_the_callers_cores", "CROSSrsdp128small")


def test_each_process_fills_its_own_reserve(build):
    build.configured(PRECOMPUTE).api("each_process_fills_its_own_reserve", *TWO_SHAPES)


def test_every_set_signs_from_its_reserve(plain):
    plain.configured(PRECOMPUTE).api("each_process_fills_its_own_reserve", *CROSS_SETS)


@pytest.mark.parametrize("settings", ["precompute = 1", BOTH])
def test_no_salt_twice_across_threads_and_forks(build, settings):
    build.configured(settings).api("no_salt_twice", QUICK)


@pytest.mark.parametrize("settings", ["", BOTH])
@pytest.mark.parametrize("case", ["threads_share_a_key", "threads_share_a_new_public_key"])
def test_callers_in_many_threads(build, settings, case):
    build.configured(settings).api(case, QUICK, "CROSSrsdp128fast")


@pytest.mark.parametrize("case", ["second_instance", "changed_signatures", "validation"])
def test_other_cases_with_both(build, case):
    build.configured(BOTH).api(case, *TWO_SHAPES)


def test_no_secret_stays_on_the_heap(plain):
    # The case searches one heap, so the threads must share it.
    plain.configured(BOTH).changed(MALLOC_ARENA_MAX="1").api("secrets_are_wiped", QUICK)


def test_unloading_ends_the_threads(build):
    file = build.configured(BOTH).environment["OPENSSL_CONF"]
    build.changed(OPENSSL_CONF="/dev/null").api(f"--unload={file}", "CROSSrsdp128small")


def test_handshakes_on_the_small_stacks_of_async_jobs(plain, repo):
    both = plain.configured(BOTH)
    both.issue(repo, "CROSSrsdp128small", "chain")
    done = both.handshake(f"{served_from('chain')} -async", "-CAfile chain/root.pem -async")
    assert_signed_by(done, "CROSSrsdp128small")


@pytest.mark.slow
@pytest.mark.usefixtures("stock_prefix")
def test_nginx_repeats_no_salt_across_reloads(built):
    options = ["--handshakes", "2000", "--reloads", "3", "--set", "precompute=8"]
    done = built.execute("crosstls", "bench", "nginx", *options)
    assert done.returncode == 0, done.stderr
    assert int(re.search(r"3 reloads; (\d+) salts, none twice", done.stdout)[1]) >= 2000
