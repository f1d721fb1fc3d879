/* Algorithm 6 of FIPS 204, a row at a time. */
#ifndef LATTICE_MLDSA_KEYS_H
#define LATTICE_MLDSA_KEYS_H

#include "mldsa_rows.h"

/* Where sk has polynomial n of s1, s2 and t0, counted in that order. */
INLINE size_t secret_offset(size_t n)
{
    const size_t short_ones = MIN(n, L + K);
    return S_OFFSET + short_ones * PACKED_BYTES(chosen.eta_bits) +
           (n - short_ones) * PACKED_BYTES(DROPPED_BITS);
}

static NOINLINE engine_status load_secret(void *sk, dsa_poly *f, size_t n)
{
    const uint8_t *bytes = (const uint8_t *)sk + secret_offset(n);
    if (n < L + K) {
        copy_bytes(packed_in(f, chosen.eta_bits), bytes, PACKED_BYTES(chosen.eta_bits));
        unpack_in_place(f, (int32_t)chosen.eta, chosen.eta_bits, 1);
    } else {
        copy_bytes(packed_in(f, DROPPED_BITS), bytes, PACKED_BYTES(DROPPED_BITS));
        unpack_in_place(f, T0_TOP, DROPPED_BITS, 1);
    }
    return ENGINE_OK;
}

typedef struct generator {
    rows rows;
    kem_poly small;
    struct {
        uint8_t rho[SEED_BYTES], rho_prime[2 * SEED_BYTES], key[SEED_BYTES];
    } seeds;
} generator;

/* BitPack of `small`, as polynomial n of sk. */
INLINE void store_secret(generator *it, uint8_t *sk, size_t n, int32_t top, unsigned bits)
{
    uint8_t *bytes = (uint8_t *)it->rows.f;
    EACH_FIELD (at, field, bytes, bits)
        pack32(bytes, field, top - it->small.at[at + field], bits);
    copy_bytes(sk + secret_offset(n), it->rows.f, PACKED_BYTES(bits));
}

/* Polynomial n of ExpandS, into `small` and sk. */
static NOINLINE void sample_secret(generator *it, uint8_t *sk, size_t n)
{
    enum { PIECE_BYTES = SHAKE256_RATE / 2 };
    uint8_t *bytes = (uint8_t *)it->rows.f;
    start(&it->rows.sponge, SHAKE256_RATE, it->seeds.rho_prime, sizeof it->seeds.rho_prime);
    end_with(&it->rows.sponge, n, 2);
    for (size_t count = 0; count < N;) {
        cthash_squeeze(&it->rows.sponge, bytes, PIECE_BYTES);
        for (size_t i = 0; i < PIECE_BYTES && count < N; i++) {
            const int32_t pair = bytes[i];
            UNROLL_IF_FAST
            for (unsigned shift = 0; shift < 8; shift += 4) {
                const int32_t nibble = pair >> shift & 15;
                /* The skipped nibbles say nothing of the kept. */
                if (revealed(ct_opaque(nibble) < (chosen.eta == 2 ? 15 : 9)))
                    it->small.at[count++] = dsa_bounded((v16)nibble, chosen.eta);
            }
        }
    }
    store_secret(it, sk, n, (int32_t)chosen.eta, chosen.eta_bits);
}

static NOINLINE void generate(generator *it, uint8_t *pk, uint8_t *sk, const uint8_t *xi)
{
    cthash_sponge *sponge = &it->rows.sponge;
    uint8_t *bytes = (uint8_t *)it->rows.f;
    start(sponge, SHAKE256_RATE, xi, SEED_BYTES);
    end_with(sponge, K | L << 8, 2);
    cthash_squeeze(sponge, (uint8_t *)&it->seeds, sizeof it->seeds);
    ct_declassify(it->seeds.rho, SEED_BYTES); /* It is part of the public key. */
    copy_bytes(pk, it->seeds.rho, SEED_BYTES);
    copy_bytes(sk, it->seeds.rho, SEED_BYTES);
    copy_bytes(sk + K_OFFSET, it->seeds.key, SEED_BYTES);

    for (size_t j = 0; j < L; j++)
        sample_secret(it, sk, j);
    for (size_t i = 0; i < K; i++) {
        sample_secret(it, sk, L + i);
        clear_bytes(it->rows.sum, sizeof it->rows.sum);
        finish_row(&it->rows, pk, i, load_secret, sk);
        split(bytes, &it->small, it->rows.f, &it->small);
        copy_bytes(pk + SEED_BYTES + i * T1_BYTES, bytes, T1_BYTES);
        store_secret(it, sk, L + K + i, T0_TOP, DROPPED_BITS);
    }
    hash_public_key(sponge, sk + TR_OFFSET, pk);
}

static engine_status heapless_derive_keys(uint8_t *public_key, uint8_t *secret_key,
                                          const uint8_t *seed)
{
    generator it;
    generate(&it, public_key, secret_key, seed);
    wipe(&it, sizeof it);
    return ENGINE_OK;
}

#endif
