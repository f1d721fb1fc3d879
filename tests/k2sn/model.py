"""K2SN-MSS from the paper and its README, with no transform: polynomials are multiplied by the
schoolbook rule and evaluated term by term."""

import hashlib
import math

import numpy as np

P, N, M, COMPONENTS = 257, 64, 16, 262
# Row j has the powers of the point 42^(2j + 1).
POWERS = np.array([[pow(42, (2 * j + 1) * k, P) for k in range(N)] for j in range(N)])
INVERSE = np.array([[pow(N * int(power), -1, P) for power in row] for row in POWERS.T])


def multipliers(key):
    """The polynomials a_i, one to a row."""
    values = np.frombuffer(key, np.uint8).reshape(N, M)
    coefficients = INVERSE @ values % P
    assert np.array_equal(POWERS @ coefficients % P, values)
    return coefficients.T


def swifft(polynomials, entries):
    """Equation 4, the sum of a_i z_i modulo X^64 + 1, and then its value at each point."""
    inputs = np.asarray(entries, np.int64).reshape(M, N)
    product = np.append(sum(map(np.convolve, polynomials, inputs)), 0)
    return POWERS @ (product[:N] - product[N:]) % P


def bits_of(data):
    return np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little").astype(np.int64)


def pack(y):
    return bytes((y % 256).tolist()) + np.packbits(y // 256, bitorder="little").tobytes()


def unpack(node):
    return np.frombuffer(node[:N], np.uint8) + 256 * bits_of(node[N:])


def keystream(seed, block, length):
    """ChaCha20 with a 64-bit counter and a 64-bit nonce."""
    counters = block + np.arange(-(-length // 64), dtype="<u8")
    start = np.empty((16, len(counters)), "<u4")
    start[:12] = np.frombuffer(b"expand 32-byte k" + seed[:32], "<u4")[:, None]
    start[12:14] = counters.view("<u4").reshape(-1, 2).T
    start[14:] = np.frombuffer(seed[32:], "<u4")[:, None]
    a, b, c, d = start.copy().reshape(4, 4, -1)
    for turn in [1, -1] * 10:
        for total, term, mixed, by in (a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7):
            total += term
            mixed ^= total
            mixed[:] = mixed << by | mixed >> (32 - by)
        b, c, d = (np.roll(row, -turn * by, 0) for by, row in enumerate((b, c, d), 1))
    return (np.concatenate((a, b, c, d)) + start).T.tobytes()[:length]


def pieces(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]


def rank_of(subset):
    return sum(math.comb(number, place) for place, number in enumerate(subset, 1))


def subset_for(message):
    rank, subset = int.from_bytes(hashlib.sha256(message).digest(), "big"), []
    for number in reversed(range(COMPONENTS)):
        if (below := math.comb(number, COMPONENTS // 2 - len(subset))) <= rank:
            rank -= below
            subset.append(number)
    return subset


class Hashes:
    """All that follows from the two public seeds."""

    def __init__(self, seeds):
        self.key_seed, self.pad_seed = pieces(seeds, 40)

    def keys(self, number, count=1):
        return pieces(keystream(self.key_seed, 16 * number, 1024 * count), 1024)

    def _joiners(self, number, count=1):
        pads = pieces(keystream(self.pad_seed, 2 * number, 128 * count), 128)
        return zip(self.keys(number, count), pads, strict=True)

    @staticmethod
    def _join(left, right, key, pad):
        merged = bits_of(left + bytes(56)) ^ bits_of(bytes(56) + right)
        return pack(swifft(multipliers(key), merged ^ bits_of(pad)))

    def leaf(self, row, index):
        joiners = self._joiners(512 * index + 1, COMPONENTS - 1)
        while len(row) > 1:
            row = [
                self._join(*two, *next(joiners)) if two[1:] else two[0] for two in pieces(row, 2)
            ]
        return row[0]

    def root(self, node, index, path):
        for level, sibling in enumerate(path, 1):
            pair = (sibling, node) if index % 2 else (node, sibling)
            index //= 2
            node = self._join(*pair, *next(self._joiners((level << 29) + index)))
        return node


def one_time_signature(seed, index, message):
    """The public seeds, the sum, and the public components."""
    seeds = keystream(seed, 1 << 20, 80)
    secrets = bits_of(keystream(keystream(seed, index, 40), 0, COMPONENTS * 128)).reshape(-1, 1024)
    polynomials = multipliers(*Hashes(seeds).keys(512 * index))
    components = [pack(swifft(polynomials, secret)) for secret in secrets]
    return seeds, bytes(secrets[subset_for(message)].sum(0).tolist()), components
