"""The two sponges, against hashlib."""

import hashlib

import pytest

from hardware.bench import Unit, chunks, words

pytestmark = pytest.mark.slow


def shake(seed_bytes, data, domain, length):
    function = hashlib.shake_128 if seed_bytes == 16 else hashlib.shake_256
    return function(data + domain.to_bytes(2, "little")).digest(length)


@pytest.mark.parametrize("size", [16, 24])
def test_the_xof_gives_several_blocks_and_can_be_restarted_at_any_word(size):
    xof = Unit("cross_xof", L=size)
    for count in (1, 16, 17, 18, 20, 21, 22, 70):
        seed, operand = xof.random.randbytes(size), xof.random.randbytes(2 * size)
        domain, with_seed = xof.random.getrandbits(16), count % 2
        xof.set(seed=int.from_bytes(seed, "little"), operand=int.from_bytes(operand, "little"))
        xof.set(load=1, with_seed=with_seed, domain=domain)
        xof.tick()
        xof.set(load=0)
        assert xof.until("out_valid") == 24  # one round in a cycle
        expected = words(shake(size, seed * with_seed + operand, domain, 8 * count))
        assert xof.stream({}, {"out": (count, ["out_data"])})["out"] == [(w,) for w in expected]


def absorb(hasher, data, long_hash):
    hasher.set(long_hash=long_hash)
    pieces = chunks(data, hasher.random.choice([3, 5, 7, 8, 8]))
    hasher.through([{"in_data": words(piece)[0], "in_bytes": len(piece)} for piece in pieces], 0)


def check_digest(hasher, size, data, long_hash):
    domain = hasher.random.getrandbits(15)
    hasher.set(long_hash=long_hash, finish=1, domain=domain)
    assert hasher.through([], size // 4) == words(shake(size, data, 32768 + domain, 2 * size))
    hasher.set(finish=0)


@pytest.mark.parametrize(("size", "rate"), [(16, 168), (24, 136)])
def test_short_hashes_of_every_length_interrupt_a_long_one(size, rate):
    hasher, long_input = Unit("cross_hasher", L=size), b""
    for length in [*range(rate + 9), *range(2 * rate - 4, 2 * rate + 1)]:
        short_input, more = hasher.random.randbytes(length), hasher.random.randbytes(length % 23)
        absorb(hasher, short_input[:11], long_hash=0)
        absorb(hasher, more, long_hash=1)
        absorb(hasher, short_input[11:], long_hash=0)
        check_digest(hasher, size, short_input, long_hash=0)
        long_input += more
    check_digest(hasher, size, long_input, long_hash=1)
