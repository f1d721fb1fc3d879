"""What its README says of the scheme's security, checked against our own verifier and keys."""

import itertools
import time

import numpy as np
import pytest
from fpylll import BKZ, LLL, IntegerMatrix

from composite.model import flipped
from k2sn import model
from k2sn.library import Key
from k2sn.model import N, P

COORDINATES, BOUND, TRIES = 140, 131, 20_000
SUM, COMPONENTS = slice(3, 1027), slice(1027, 1027 + 262 * 72)
SIGNED, NEVER_SIGNED = b"What the signer signed", b"What the signer never saw"


def solving_rows(matrix):
    """T with T @ matrix[:, pivots] = I modulo 257, and the columns that serve as pivots."""
    rows, pivots = np.hstack((matrix, np.eye(N, dtype=np.int64))), []
    for row in range(N):
        pivot = np.flatnonzero(rows[row, :-N])[0]
        scaled = rows[row] * pow(int(rows[row, pivot]), -1, P) % P
        rows = (rows - np.outer(rows[:, pivot], scaled)) % P
        rows[row] = scaled
        pivots.append(pivot)
    return rows[:, -N:], pivots


class Inverter:
    """Finds inputs of gSWIFFT with entries from 0 to 131. It knows only the hash key."""

    def __init__(self, key):
        values = np.frombuffer(key, np.uint8).reshape(N, 16, 1)
        self.matrix = (values * model.POWERS[:, None, :]).reshape(N, 1024) % P
        self.random = np.random.default_rng(0)
        self.columns = self.random.permutation(1024)[:COORDINATES]
        self.solver, self.pivots = solving_rows(self.matrix[:, self.columns])

        kernel = np.eye(COORDINATES, dtype=np.int64)
        kernel[:, self.pivots] = -(self.solver @ self.matrix[:, self.columns]).T % P
        kernel[self.pivots] = P * np.eye(COORDINATES, dtype=np.int64)[self.pivots]
        others = [row for row in range(COORDINATES) if row not in self.pivots]
        lattice = IntegerMatrix.from_matrix(kernel[self.pivots + others].tolist())
        LLL.reduction(lattice)
        BKZ.reduction(lattice, BKZ.Param(10, max_loops=8))
        self.basis = np.array([list(row) for row in lattice])
        self.directions, triangle = np.linalg.qr(self.basis.T)
        self.directions /= np.diag(triangle)

    def attempt(self, target):
        """Babai's nearest plane. The other coordinates are random, so each attempt is a new one."""
        entries = self.random.integers(BOUND + 1, size=1024)
        entries[self.columns] = 0
        found = np.zeros(COORDINATES, np.int64)
        found[self.pivots] = self.solver @ (target - self.matrix @ entries) % P
        for vector, direction in zip(self.basis[::-1], self.directions.T[::-1], strict=True):
            found -= round((found - BOUND / 2) @ direction) * vector
        entries[self.columns] = found
        return entries


def target_for(components, message):
    nodes = model.pieces(components, 72)
    return sum(model.unpack(nodes[number]) for number in model.subset_for(message)) % P


def with_sum(signature, entries):
    return signature[: SUM.start] + bytes(entries.tolist()) + signature[SUM.stop :]


@pytest.mark.slow
@pytest.mark.parametrize("number", range(10))
def test_lattice_reduction_forges_a_signature(library, number):
    key = Key(library, library.backends["portable"], bytes([number]) * 40, 20, 1)
    # The forger sees the public key, and a signature whose one secret-bearing part is blanked.
    public, seen = key.public, with_sum(key.sign(0, SIGNED), np.zeros(1024, int))

    start = time.thread_time()
    inverter = Inverter(*model.Hashes(public[72:]).keys(0))
    target = target_for(seen[COMPONENTS], NEVER_SIGNED)
    attempts = (inverter.attempt(target) for _ in range(TRIES))
    tries, forged = next(
        (tries, entries)
        for tries, entries in enumerate(attempts, 1)
        if 0 <= entries.min() <= entries.max() <= BOUND
    )
    print(f"{time.thread_time() - start:.1f} s, {tries} tries")
    assert library.open(public, with_sum(seen, forged) + NEVER_SIGNED) == NEVER_SIGNED


@pytest.mark.slow
@pytest.mark.parametrize(("entry", "accepted"), [(BOUND, True), (BOUND + 1, False)])
def test_the_verifier_holds_entries_to_the_papers_bound(library, entry, accepted):
    """Or the forgery would show nothing. Nobody's secret is needed to fit a key to a sum."""
    seeds, message = bytes(range(80)), NEVER_SIGNED
    hashes, entries = model.Hashes(seeds), np.array([entry] + [1] * 1023)
    components = [bytes(72)] * 262
    image = model.swifft(model.multipliers(*hashes.keys(0)), entries)
    components[model.subset_for(message)[0]] = model.pack(image)
    path = [bytes(72)] * 20
    public = hashes.root(hashes.leaf(components, 0), 0, path) + seeds
    signature = with_sum(bytes(SUM.stop) + b"".join(components + path), entries)
    assert (library.open(public, signature + message) == message) == accepted


def test_merge_lets_anyone_change_a_signature(library):
    key = Key(library, library.backends["portable"], bytes(40), 20, 1)
    chosen = set(model.subset_for(SIGNED))
    left = next(even for even in itertools.count(0, 2) if not {even, even + 1} & chosen)
    start = COMPONENTS.start + 72 * left
    changed = flipped(flipped(key.sign(0, SIGNED), start + 56), start + 72)
    assert library.open(key.public, changed + SIGNED) == SIGNED
