"""Each back end against the polynomial model."""

import numpy as np

from k2sn import model


def keys(random):
    extremes = [bytes(1024), b"\xff" * 1024, b"\1" * 1024]
    return extremes + [random.bytes(1024) for _ in range(12)]


def test_swifft(backend):
    random = np.random.default_rng(1)
    ninth_bits = set()
    for key in keys(random):
        polynomials = model.multipliers(key)
        for data in bytes(128), b"\xff" * 128, *(random.bytes(128) for _ in range(100)):
            y = model.swifft(polynomials, model.bits_of(data))
            assert backend.hash("binary", key, data) == model.pack(y)
            ninth_bits.update(np.flatnonzero(y == 256))
    assert len(ninth_bits) > 60


def test_gswifft(backend):
    random = np.random.default_rng(2)
    # Each makes the value at one point as large as it can be, if nothing were reduced.
    aligned = [np.tile(256 * (powers < 129), 16) for powers in model.POWERS]
    constant = [np.full(1024, entry) for entry in (0, 128, 131, 256)]
    for key in keys(random):
        polynomials = model.multipliers(key)
        for entries in *constant, *aligned, *random.integers(257, size=(30, 1024)):
            found = backend.hash("general", key, entries.astype(np.uint16).tobytes())
            assert found == model.pack(model.swifft(polynomials, entries))
