"""A slow, literal signer for the `fast` sets. It can cheat, which the engine cannot."""

import hashlib
import io

import numpy as np


def pack(vector, bits):
    value = sum(int(element) << (bits * i) for i, element in enumerate(vector))
    return value.to_bytes(-(-len(vector) * bits // 8), "little")


def candidates(data, bits):
    stream = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
    return stream[: len(stream) // bits * bits].reshape(-1, bits) @ (1 << np.arange(bits))


def sample(stream, budget, q, count):
    drawn = candidates(stream.read(-(-budget // 8)), (q - 1).bit_length())
    return drawn[drawn < q][:count]


class Signer:
    def __init__(self, params, secret_key):
        self.set = params
        self.size = params.seed_bytes
        self.fp_bits, self.fz_bits = params.p.bit_length(), params.z.bit_length()
        generator = 16 if params.m else 2
        self.powers = np.array([pow(generator, e, params.p) for e in range(params.z)])

        seeds = self.xof(secret_key, 3 * params.t + 1)
        seed_e, seed_pk = seeds.read(2 * self.size), seeds.read(2 * self.size)
        stream = self.xof(seed_pk, 3 * params.t + 2, 1 << 14)
        n, k, m = params.n, params.k, params.m
        if m:
            self.w = sample(stream, params.bits_w, params.z, m * (n - m)).reshape(m, -1)
        self.v = sample(stream, params.bits_v, params.p, k * (n - k)).reshape(k, -1)
        self.x = self.exponents(self.xof(seed_e, 3 * params.t + 3))
        self.public_key = seed_pk + pack(self.syndrome(self.power(self.x)), self.fp_bits)

    def xof(self, data, domain, length=4096):
        shake = hashlib.shake_128 if self.size == 16 else hashlib.shake_256
        return io.BytesIO(shake(data + domain.to_bytes(2, "little")).digest(length))

    def hash(self, data, domain=0):
        return self.xof(data, 32768 + domain, 2 * self.size).read()

    def exponents(self, stream):
        return sample(stream, self.set.bits_e, self.set.z, self.set.m or self.set.n)

    def power(self, x):
        return self.powers[np.concatenate([x @ self.w % self.set.z, x]) if self.set.m else x]

    def syndrome(self, u):
        return (u[self.set.k :] + u[: self.set.k] @ self.v) % self.set.p

    def groups(self):
        return np.array_split(range(self.set.t), 4)

    def round_streams(self, root_seed, salt):
        """Returns every round's seed, and its stream."""
        group_seeds, seeds = self.xof(root_seed + salt, 0), []
        for j, group in enumerate(self.groups()):
            stream = self.xof(group_seeds.read(self.size) + salt, j + 1)
            seeds += [stream.read(self.size) for _ in group]
        first = 2 * self.set.t - 1
        return seeds, [self.xof(seed + salt, first + i, 512) for i, seed in enumerate(seeds)]

    def challenge2(self, digest):
        t, w = self.set.t, self.set.w
        data = self.xof(digest, 3 * t).read(-(-self.set.bits_chall2 // 8))
        stream, b = int.from_bytes(data, "little"), [1] * w + [0] * (t - w)
        for i in range(t):
            width, c = max(1, (t - 1 - i).bit_length()), t
            while c >= t - i:
                stream, c = divmod(stream, 1 << width)
            b[i], b[i + c] = b[i + c], b[i]
        return b

    def sign(self, message, randomness, pack_y=pack, pack_v=pack, cheat_round=0):
        """Packs one round with the given functions. Also returns whether it was answered."""
        params, t = self.set, self.set.t
        salt = randomness[self.size :]
        seeds, streams = self.round_streams(randomness[: self.size], salt)
        x = [self.exponents(stream) for stream in streams]
        u = [sample(stream, params.bits_u, params.p, params.n) for stream in streams]

        v, cmt0, cmt1 = [], [], []
        for i in range(t):
            difference = (self.x - x[i]) % params.z
            v.append((pack_v if i == cheat_round else pack)(difference, self.fz_bits))
            s = pack(self.syndrome(self.power(difference) * u[i]), self.fp_bits)
            cmt0.append(self.hash(s + v[i] + salt, 2 * t - 1 + i))
            cmt1.append(self.hash(seeds[i] + salt, 2 * t - 1 + i))
        tops = [self.hash(b"".join(cmt0[i] for i in group)) for group in self.groups()]
        digest_cmt = self.hash(self.hash(b"".join(tops)) + self.hash(b"".join(cmt1)))
        digest_chall1 = self.hash(self.hash(message) + digest_cmt + salt)
        a = sample(self.xof(digest_chall1, 3 * t - 1), params.bits_chall1, params.p - 1, t) + 1

        y = []
        for i in range(t):
            response = (u[i] + a[i] * self.power(x[i])) % params.p
            y.append((pack_y if i == cheat_round else pack)(response, self.fp_bits))
        digest_chall2 = self.hash(b"".join(y) + digest_chall1)
        b = self.challenge2(digest_chall2)
        seeded, answered = ([i for i in range(t) if b[i] == bit] for bit in (1, 0))
        fields = [salt, digest_cmt, digest_chall2]
        fields += [seeds[i] for i in seeded] + [cmt0[i] for i in seeded]
        fields += [cmt1[i] for i in answered] + [y[i] + v[i] for i in answered]
        return b"".join(fields), cheat_round in answered
