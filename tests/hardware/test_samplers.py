"""Rejection sampling and the shuffle, also on streams that no XOF would give in practice."""

import io
from types import SimpleNamespace

import pytest

from cross.model import Signer, pack, sample
from hardware.bench import CODES, Unit, chunks, run_of, split

pytestmark = pytest.mark.slow

SHAPE = {"LENGTH": 37, "VECTOR_SKIP": 24, "ROWS": 4, "COLUMNS": 9, "MATRIX_SKIP": 56, "ROUNDS": 30}


@pytest.mark.parametrize(("q", "lanes"), [(7, 2), (509, 1)])
def test_a_sampler_keeps_what_is_below_the_modulus(q, lanes):
    sampler, bits = Unit("cross_sampler", Q=q, LANES=lanes, **SHAPE), q.bit_length()
    kinds = [
        ("SAMPLE_VECTOR", q, 3, 1, 37),
        ("SAMPLE_MATRIX", q, 7, 4, 9),
        ("SAMPLE_CHALL1", q - 1, 0, 30, 1),
    ]
    beats, expected = [], []
    for _ in range(60):
        kind, limit, skip, rows, columns = sampler.random.choice(kinds)
        # Budgets from too short to ample, and streams from uniform to all but rejected.
        values = range(sampler.random.choice([0, 0, q - 2, q]), 1 << bits)
        budget = pack(sampler.random.choices(values, k=sampler.random.randrange(1, 120)), bits)
        beats += run_of(sampler.random.randbytes(skip) + budget, in_kind=CODES[kind])
        drawn = list(sample(io.BytesIO(budget + bytes(99)), 9999, limit, rows * columns))
        expected += [(CODES[kind], b) for row in chunks(drawn, columns) for b in chunks(row, lanes)]

    got = sampler.stream({"in": beats}, {"out": (len(expected), ["out_kind", "out_data"])})["out"]
    for (kind, data), (expected_kind, elements) in zip(got, expected, strict=True):
        assert (kind, split(data, bits, len(elements))) == (expected_kind, elements)
    sampler.until("idle", limit=50)


@pytest.mark.parametrize("budget", [1299, 100])
def test_the_shuffle_gives_the_second_challenge_even_past_its_budget(budget):
    t, w = 520, 488
    shuffle = Unit("cross_shuffle", T=t, W=w)
    for _ in range(3):
        data, bits = shuffle.random.randbytes(budget), []
        beats = run_of(data)
        for _ in range(4 * t):
            offered = bool(beats) and shuffle.random.random() < 0.2
            shuffle.set(in_valid=offered, **(beats[0] if offered else {}))
            beats = beats[offered and shuffle["in_ready"] :]
            bits += [shuffle["out_seeded"]] * shuffle["out_valid"]
            shuffle.tick()
        params = SimpleNamespace(t=t, w=w, bits_chall2=8 * budget)
        model = SimpleNamespace(set=params, xof=lambda *_, data=data: io.BytesIO(data))
        assert not beats
        assert bits == Signer.challenge2(model, b"")
        shuffle.clear()
