"""LMS/HSS and XMSS as the RFCs state them, one hash at a time, with no cache to get wrong.

A key that is `sparse` has made-up siblings beside the one leaf that signs. Its one signature is as
valid as any, and takes no time to make however tall the trees are.
"""

import functools
import hashlib
from dataclasses import dataclass

HSS, XMSS, XMSSMT = range(3)

LMS_HASHES = {
    "SHA256": ("sha256", 32),
    "SHA256-192": ("sha256", 24),
    "SHAKE256": ("shake_256", 32),
    "SHAKE256-192": ("shake_256", 24),
}
LMS_HEIGHTS = (5, 10, 15, 20, 25)
LMS_WIDTHS = (1, 2, 4, 8)
# RFC 8554, table 1, and RFC 9858, table 1: (p, ls) by n and w.
LMOTS = {
    32: {1: (265, 7), 2: (133, 6), 4: (67, 4), 8: (34, 0)},
    24: {1: (200, 8), 2: (101, 6), 4: (51, 4), 8: (26, 0)},
}
XMSS_HASHES = (
    ("SHA2", "sha256", 32),
    ("SHA2", "sha512", 64),
    ("SHAKE", "shake_128", 32),
    ("SHAKE", "shake_256", 64),
    ("SHA2", "sha256", 24),
    ("SHAKE256", "shake_256", 32),
    ("SHAKE256", "shake_256", 24),
)
XMSS_SHAPES = ((10, 1), (16, 1), (20, 1))
XMSSMT_SHAPES = ((20, 2), (20, 4), (40, 2), (40, 4), (40, 8), (60, 3), (60, 6), (60, 12))


def be(number, length=4):
    return number.to_bytes(length, "big")


def hash_function(name, n):
    function = getattr(hashlib, name)
    if name.startswith("shake"):
        return lambda data: function(data).digest(n)
    return lambda data: function(data).digest()[:n]


def digits_of(data, width):
    return [byte >> shift & (1 << width) - 1 for byte in data for shift in range(8)[::width][::-1]]


def xor(a, b):
    return be(int.from_bytes(a, "big") ^ int.from_bytes(b, "big"), len(a))


class Tree:
    """With `only`, every leaf but that one is made up."""

    def __init__(self, height, n, only):
        self.height, self.n, self.only = height, n, only
        self.node = functools.cache(self._node)

    def _node(self, height, index):
        if self.only is not None and self.only >> height != index:
            return hashlib.shake_128(be(height) + be(index)).digest(self.n)
        if height == 0:
            return self.leaf(index)
        children = self.node(height - 1, 2 * index), self.node(height - 1, 2 * index + 1)
        return self.join(height - 1, index, *children)

    def root(self):
        return self.node(self.height, 0)

    def path(self, q):
        return b"".join(self.node(height, q >> height ^ 1) for height in range(self.height))


class LmsTree(Tree):
    def __init__(self, hash_name, height, width, seed, name, only=None):
        function, n = LMS_HASHES[hash_name]
        super().__init__(height, n, only)
        self.hash, self.width, self.seed, self.name = hash_function(function, n), width, seed, name
        self.chains, self.shift = LMOTS[n][width]
        row = list(LMS_HASHES).index(hash_name)
        self.type = be(5 + 5 * row + LMS_HEIGHTS.index(height))
        self.ots_type = be(1 + 4 * row + LMS_WIDTHS.index(width))

    def chain(self, q, i, steps=0):
        value, prefix = self.seed, self.name + be(q) + be(i, 2)
        for j in (0xFF, *range(steps)):
            value = self.hash(prefix + be(j, 1) + value)
        return value

    def leaf(self, q):
        ends = b"".join(self.chain(q, i, 2**self.width - 1) for i in range(self.chains))
        key = self.hash(self.name + be(q) + b"\x80\x80" + ends)
        return self.hash(self.name + be(2**self.height + q) + b"\x82\x82" + key)

    def join(self, height, index, left, right):
        number = 2 ** (self.height - height - 1) + index
        return self.hash(self.name + be(number) + b"\x83\x83" + left + right)

    def public_key(self):
        return self.type + self.ots_type + self.name + self.root()

    def sign_once(self, q, digest):
        checksum = sum(2**self.width - 1 - digit for digit in digits_of(digest, self.width))
        digits = digits_of(digest + be(checksum << self.shift, 2), self.width)[: self.chains]
        return b"".join(self.chain(q, i, digit) for i, digit in enumerate(digits))

    def sign(self, q, message):
        c = self.chain(q, 0xFFFD)
        y = self.sign_once(q, self.hash(self.name + be(q) + b"\x81\x81" + c + message))
        return be(q) + self.ots_type + c + y + self.type + self.path(q)


@dataclass(frozen=True)
class HssSet:
    hash: str
    levels: tuple  # of (height, width), top first
    scheme = HSS

    @property
    def name(self):
        prefix = "" if self.hash == "SHA256" else f"{self.hash}:"
        return prefix + ",".join(f"H{height}/W{width}" for height, width in self.levels)

    @property
    def height(self):
        return sum(height for height, _ in self.levels)

    @property
    def seed_bytes(self):
        return LMS_HASHES[self.hash][1] + 16

    def signers(self, seed, index, sparse=False):
        """Each level's tree and leaf, from the top."""
        secret, name, below, signers = seed[:-16], seed[-16:], self.height, []
        for height, width in self.levels:
            below -= height
            q = (index >> below) % 2**height
            tree = lms_tree(self.hash, height, width, secret, name, q if sparse else None)
            signers.append((tree, q))
            secret, name = tree.chain(q, 0xFFFE), tree.chain(q, 0xFFFF)[:16]
        return signers

    def sign(self, seed, index, message, sparse=False):
        """The public key, and the signature."""
        signers = self.signers(seed, index, sparse)
        top, *lower = (tree.public_key() for tree, _ in signers)
        signature = be(len(lower))
        for (tree, q), key in zip(signers, [*lower, b""], strict=True):
            signature += tree.sign(q, key or message) + key
        return be(len(signers)) + top, signature


def xmss_function(params):
    function = hash_function(params.function, params.n)
    return lambda domain, data: function(be(domain, 4 if params.n == 24 else params.n) + data)


class XmssTree(Tree):
    def __init__(self, params, seed, layer, number, only):
        super().__init__(params.height // params.layers, params.n, only)
        self.g, self.secret, self.seed = xmss_function(params), seed[: self.n], seed[-self.n :]
        self.address = be(layer) + be(number, 8)

    def masked_hash(self, words, *values):
        prefix = self.seed + self.address + b"".join(map(be, words))
        key, *masks = (self.g(3, prefix + be(i)) for i in range(len(values) + 1))
        return self.g(len(values) - 1, key + b"".join(map(xor, values, masks)))

    def chain(self, q, i, steps):
        value = self.g(4, self.secret + self.seed + self.address + be(0) + be(q) + be(i) + be(0, 8))
        for j in range(steps):
            value = self.masked_hash((0, q, i, j), value)
        return value

    def leaf(self, q):
        row, height = [self.chain(q, i, 15) for i in range(2 * self.n + 3)], 0
        while len(row) > 1:
            pairs = len(row) // 2
            parents = [
                self.masked_hash((1, q, height, x), *row[2 * x : 2 * x + 2]) for x in range(pairs)
            ]
            row, height = parents + row[2 * pairs :], height + 1
        return row[0]

    def join(self, height, index, left, right):
        return self.masked_hash((2, 0, height, index), left, right)

    def sign_once(self, q, digest):
        digits = digits_of(digest, 4)
        digits += digits_of(be(sum(15 - digit for digit in digits), 2), 4)[1:]
        return b"".join(self.chain(q, i, digit) for i, digit in enumerate(digits))


@dataclass(frozen=True)
class XmssSet:
    scheme: int
    type: int
    word: str
    function: str
    n: int
    height: int
    layers: int

    @property
    def name(self):
        if self.scheme == XMSS:
            return f"XMSS-{self.word}_{self.height}_{8 * self.n}"
        return f"XMSSMT-{self.word}_{self.height}/{self.layers}_{8 * self.n}"

    @property
    def seed_bytes(self):
        return 3 * self.n

    def signers(self, seed, index, sparse=False):
        """Each level's tree and leaf, from the top."""
        number, signers = index, []
        for layer in range(self.layers):
            number, q = divmod(number, 2 ** (self.height // self.layers))
            signers.append((xmss_tree(self, seed, layer, number, q if sparse else None), q))
        return signers[::-1]

    def sign(self, seed, index, message, sparse=False):
        """The public key, and the signature."""
        g, n, signers = xmss_function(self), self.n, self.signers(seed, index, sparse)
        root = signers[0][0].root()
        r = g(3, seed[n : 2 * n] + be(index, 32))
        signature = be(index, 4 if self.scheme == XMSS else (self.height + 7) // 8) + r
        digest = g(2, r + root + be(index, n) + message)
        for tree, q in reversed(signers):
            signature += tree.sign_once(q, digest) + tree.path(q)
            digest = tree.root()
        return be(self.type) + root + seed[-n:], signature


lms_tree = functools.cache(LmsTree)
xmss_tree = functools.cache(XmssTree)

LMS_SETS = [
    HssSet(name, ((height, width),))
    for name in LMS_HASHES
    for height in LMS_HEIGHTS
    for width in LMS_WIDTHS
]
XMSS_SETS = [
    XmssSet(scheme, 1 + row * len(shapes) + column, *hashing, *shape)
    for scheme, shapes in ((XMSS, XMSS_SHAPES), (XMSSMT, XMSSMT_SHAPES))
    for row, hashing in enumerate(XMSS_HASHES)
    for column, shape in enumerate(shapes)
]


def named(name):
    """The set with this canonical name."""
    if name.startswith("XMSS"):
        return next(it for it in XMSS_SETS if it.name == name)
    hash_name, _, levels = name.rpartition(":")
    pairs = (level[1:].split("/W") for level in levels.split(","))
    return HssSet(hash_name or "SHA256", tuple((int(h), int(w)) for h, w in pairs))
