"""Memory bounds and sanitizers, for the calls that only cross.h has."""

import pytest

from cross.sets import BOTH_FIELDS, EACH_SHAPE, SETS
from engines.builds import in_parallel
from engines.exhaustive import usually


def test_the_stack_is_small_and_left_clean(native, backend):
    assert int(native.run("stack", backend=backend)) <= 32 * 1024


def test_the_heap_is_bounded_wiped_and_may_run_out(native, backend):
    assert int(native.run("memory", backend=backend)) <= 1024 * 1024


@pytest.mark.slow
def test_sanitizers_find_nothing(engine, backends):
    programs = ("kernels", "bad_input", "batches", "options", "threads", "streams", "tampering")
    build, sets = engine.sanitized(*programs), usually(BOTH_FIELDS, SETS)
    runs = [("", "kernels"), ("", "threads", *sets), *((it, "batches") for it in backends)]
    runs += [(it, name) for it in usually([""], backends) for name in ("bad_input", "options")]
    runs += [("", "streams", name) for name in usually({*EACH_SHAPE, *BOTH_FIELDS}, SETS)]
    runs += [("", "tampering", name, "9973", "streamed") for name in sets]
    in_parallel(lambda run: build.run(*run[1:], backend=run[0]), runs)


@pytest.mark.slow
def test_thread_sanitizer_finds_nothing(engine):
    build = engine.thread_sanitized("threads", "prepared")
    build.run("threads", *BOTH_FIELDS)
    build.run("prepared")
