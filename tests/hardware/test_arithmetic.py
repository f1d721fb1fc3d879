"""The arithmetic, against NumPy, on random and extreme values."""

import numpy as np
import pytest

from cross.model import pack
from hardware.bench import CODES, Unit, chunks, number, words

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("q", "width"), [(127, 17), (509, 18)])
def test_every_value_of_the_widest_sums_is_reduced(q, width):
    reducer = Unit("cross_reduce", Q=q, WIDTH=width)
    for value in range(1 << width):
        reducer.set(value=value)
        assert reducer["reduced"] == value % q


@pytest.mark.parametrize("extreme", [False, True])
@pytest.mark.parametrize(("n", "k", "m", "lanes"), [(31, 20, 0, 2), (30, 17, 0, 2), (21, 12, 9, 1)])
def test_jobs_of_every_kind_follow_each_other(n, k, m, lanes, extreme):
    unit = Unit("cross_arithmetic", N=n, K=k, M=m, LANES=lanes)
    p, z, g = (509, 127, 16) if m else (127, 7, 2)
    rng = np.random.default_rng(n)

    def draw(q, *shape):
        return (
            rng.choice([0, q - 1, q - 1, q - 1], shape) if extreme else rng.integers(q, size=shape)
        )

    def beats(port, vector, q):
        return [{port: number(beat, q.bit_length())} for beat in chunks(vector, lanes)]

    def packed(vector, q):
        return words(pack(vector, q.bit_length()))

    matrix_w, matrix_v = draw(z, m, n - m), draw(p, k, n - k)
    for load, port, matrix, q in (
        ("load_w", "x_data", matrix_w, z),
        ("load_v", "u_data", matrix_v, p),
    ):
        for beat in (beat for row in matrix for beat in beats(port, row, q)):
            unit.set(**{load: 1}, **beat)
            unit.tick()
        unit.set(**{load: 0})

    def power(x):
        return np.array([pow(g, int(e), p) for e in ([*x @ matrix_w % z, *x] if m else x)])

    def syndrome(u):
        return (u[k:] + u[:k] @ matrix_v) % p

    def check(send, expected):
        got = unit.stream(send, {name: (len(w), [f"{name}_data"]) for name, w in expected.items()})
        assert {name: [word for (word,) in got[name]] for name in got} == expected

    secret = draw(z, m or n)
    send = {"job": [{"job": CODES["JOB_KEY"]}], "x": beats("x_data", secret, z), "u": []}
    expected = {"s": packed(syndrome(power(secret)), p), "v": [], "y": []}
    for job in rng.choice(["JOB_COMMIT", "JOB_RESPOND", "JOB_OPEN"], 24):
        x, u, a = draw(z, m or n), draw(p, n), draw(p)
        send["job"].append({"job": CODES[job], "job_a": a})
        send["x"] += beats("x_data", x, z)
        send["u"] += beats("u_data", u, p)
        v = (secret - x) % z
        if job == "JOB_COMMIT":
            expected["s"] += packed(syndrome(power(v) * u), p)
        else:
            expected["y"] += packed((u + a * power(x)) % p, p)
        if job != "JOB_RESPOND":
            expected["v"] += packed(v, z)
    check(send, expected)

    def receive(name, vector, q):
        unit.stream({f"{name}_in": [{"in_data": word} for word in packed(vector, q)]}, {})

    receive("s", s := draw(p, n - k), p)
    for _ in range(6):
        v, y, a = draw(z, m or n), draw(p, n), draw(p)
        receive("y", y, p)
        receive("v", v, z)
        expected = {"s": packed((syndrome(power(v) * y) - a * s) % p, p), "v": packed(v, z)}
        check({"job": [{"job": CODES["JOB_CHECK"], "job_a": a}]}, expected)
    assert not unit["malformed_key"]
    assert not unit["malformed_response"]
