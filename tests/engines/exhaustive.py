"""Variants that CI has no time for: more sets, compilers and traces. EXHAUSTIVE=1 runs them."""

import os

import pytest

EXHAUSTIVE = bool(os.environ.get("EXHAUSTIVE"))
exhaustive_only = pytest.mark.skipif(not EXHAUSTIVE, reason="EXHAUSTIVE is not set")


def usually(some, everything):
    return everything if EXHAUSTIVE else some
