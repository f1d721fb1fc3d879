"""The tree cache, and the threads that fill it."""

import pytest


def test_no_index_builds_more_than_its_share_even_across_processes(native):
    native.run("schedule", "pace")


def test_threads_build_the_same_cache(native):
    native.run("schedule", "threads")


@pytest.mark.slow
def test_threads_do_not_race(engine):
    engine.thread_sanitized("schedule").run("schedule", "threads")
