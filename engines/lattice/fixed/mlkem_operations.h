/* ML-KEM (FIPS 203) for engine/heapless.h. The matrix is sampled as it is used. The fast build
 * holds a row of it, and the vector; the small one holds one entry of each, and samples the vector
 * again for every row. */
#include "mlkem_polynomials.h"

enum { K = FIXED_ITEM(0, FIXED_ROW), ETA1 = FIXED_ITEM(1, FIXED_ROW), ETA2 = 2 };
enum { DU = FIXED_ITEM(2, FIXED_ROW), DV = FIXED_ITEM(3, FIXED_ROW) };
enum { HELD = ENGINE_FAST ? K : 1, VECTOR_END = K * ENCODED_BYTES };
/* dk is s, ek, H(ek) and z. */
enum { H_OFFSET = VECTOR_END + FIXED_PUBLIC_KEY_BYTES, Z_OFFSET = H_OFFSET + SEED_BYTES };

typedef struct work {
    cthash_sponge sponge;
    uint8_t halves[2][SEED_BYTES]; /* of G: ρ and σ, or K and r */
    uint8_t m[SEED_BYTES + OVERRUN_BYTES];
    uint8_t block[MAX(SHAKE128_RATE, 64 * ETA1) + OVERRUN_BYTES];
    int32_t excess; /* negative once a key has failed a check */
    kem_poly sum, vector[HELD];
    union {
        kem_poly row[HELD];
        uint8_t packed[ENCODED_BYTES + OVERRUN_BYTES];
    };
} work;

static NOINLINE void sample_entry(work *it, kem_poly *f, const uint8_t *rho, size_t i, size_t j)
{
    start_entry(&it->sponge, rho, i, j);
    for (int16_t *next = f->at; next < f->at + N;) {
        cthash_squeeze(&it->sponge, it->block, SHAKE128_RATE);
        next = take_uniform(next, f->at + N, it->block);
    }
}

/* Adds polynomial n of the PRF. */
static NOINLINE void add_sample(work *it, kem_poly *f, size_t n, unsigned eta)
{
    start(&it->sponge, SHAKE256_RATE, it->halves[1], SEED_BYTES);
    end_with(&it->sponge, n, 1);
    cthash_squeeze(&it->sponge, it->block, (size_t)64 * eta);
    if (eta == ETA2)
        add_noise(f, it->block, ETA2);
    else
        add_noise(f, it->block, ETA1);
}

static void sample_transformed(work *it, kem_poly *f, size_t n)
{
    clear_bytes(f, N * sizeof *f->at);
    add_sample(it, f, n, ETA1);
    ntt(f->at);
}

static NOINLINE void add_held(work *it)
{
    add_dot(&it->sum, it->row, it->vector, HELD);
}

/* G of two strings. */
static void run_g(work *it, const uint8_t *seed, const uint8_t *rest, size_t length)
{
    start(&it->sponge, SHA3_512_RATE, seed, SEED_BYTES);
    cthash_absorb(&it->sponge, rest, length);
    finish(&it->sponge, SHA3_SUFFIX, (uint8_t *)it->halves, sizeof it->halves);
}

static void run_h(work *it, uint8_t *hash, const uint8_t *ek)
{
    start(&it->sponge, SHA3_256_RATE, ek, FIXED_PUBLIC_KEY_BYTES);
    finish(&it->sponge, SHA3_SUFFIX, hash, SEED_BYTES);
}

/* Algorithms 16 and 13. Each polynomial's overrun is covered by what is written next. */
static NOINLINE void generate(work *it, uint8_t *ek, uint8_t *dk, const uint8_t *seed)
{
    const uint8_t k = K, *rho = it->halves[0];
    copy_bytes(it->m, seed + SEED_BYTES, SEED_BYTES);
    run_g(it, seed, &k, 1);
    ct_declassify(rho, SEED_BYTES); /* It is part of the public key. */
    for (size_t i = 0; i < K; i++) {
        sample_transformed(it, &it->sum, K + i);
        for (size_t first = 0; first < K; first += HELD) {
            for (size_t n = 0, j = first; n < HELD; n++, j++) {
                if (i == 0 || !ENGINE_FAST)
                    sample_transformed(it, &it->vector[n], j);
                if (i == 0)
                    encode(dk + j * ENCODED_BYTES, &it->vector[n]);
                sample_entry(it, &it->row[n], rho, i, j);
            }
            add_held(it);
        }
        encode(ek + i * ENCODED_BYTES, &it->sum);
    }
    copy_bytes(ek + VECTOR_END, rho, SEED_BYTES);
    copy_bytes(dk + VECTOR_END, ek, FIXED_PUBLIC_KEY_BYTES);
    run_h(it, dk + H_OFFSET, ek);
    copy_bytes(dk + Z_OFFSET, it->m, SEED_BYTES);
}

/* Algorithm 14, a polynomial at a time and in order: u[i], or v for i = K. Leaves it in `packed`,
 * and returns its length. */
static NOINLINE size_t encrypt_row(work *it, const uint8_t *ek, size_t i)
{
    clear_bytes(&it->sum, N * sizeof *it->sum.at);
    for (size_t first = 0; first < K; first += HELD) {
        for (size_t n = 0, j = first; n < HELD; n++, j++) {
            if (i == 0 || !ENGINE_FAST)
                sample_transformed(it, &it->vector[n], j);
            if (i < K)
                sample_entry(it, &it->row[n], ek + VECTOR_END, j, i);
            else
                it->excess |= decode(&it->row[n], ek + j * ENCODED_BYTES);
        }
        add_held(it);
    }
    inverse_ntt(it->sum.at);
    add_sample(it, &it->sum, K + i, ETA2);
    if (i < K) {
        pack_compressed(it->packed, &it->sum, DU);
        return PACKED_BYTES(DU);
    }
    unpack_compressed(&it->sum, 1, it->m, 1);
    pack_compressed(it->packed, &it->sum, DV);
    return PACKED_BYTES(DV);
}

/* Every key that was properly made passes, so the verdict may show. */
static engine_status key_status(const work *it)
{
    return revealed(it->excess >= 0) ? ENGINE_OK : ENGINE_ERROR_KEY;
}

/* Algorithm 17, and the modulus check. */
static NOINLINE engine_status encapsulate(work *it, const uint8_t *ek, uint8_t *ciphertext,
                                          uint8_t *shared, const uint8_t *m)
{
    it->excess = 0;
    copy_bytes(it->m, m, SEED_BYTES);
    run_h(it, it->block, ek);
    run_g(it, it->m, it->block, SEED_BYTES);
    for (size_t i = 0; i <= K; i++) {
        const size_t length = encrypt_row(it, ek, i);
        copy_bytes(ciphertext + i * PACKED_BYTES(DU), it->packed, length);
    }
    ct_declassify(ciphertext, FIXED_CIPHERTEXT_BYTES); /* It is sent in the clear. */
    copy_bytes(shared, it->halves[0], SEED_BYTES);
    return key_status(it);
}

/* Algorithm 15, into `m`. */
static NOINLINE void decrypt(work *it, const uint8_t *dk, const uint8_t *ciphertext)
{
    clear_bytes(&it->sum, N * sizeof *it->sum.at);
    for (size_t first = 0; first < K; first += HELD) {
        for (size_t n = 0, j = first; n < HELD; n++, j++) {
            it->excess |= decode(&it->row[n], dk + j * ENCODED_BYTES);
            unpack_compressed(&it->vector[n], 0, ciphertext + j * PACKED_BYTES(DU), DU);
            ntt(it->vector[n].at);
        }
        add_held(it);
    }
    inverse_ntt(it->sum.at);
    copy_bytes(it->packed, ciphertext + K * PACKED_BYTES(DU), PACKED_BYTES(DV));
    unpack_compressed(&it->sum, -1, it->packed, DV);
    pack_compressed(it->m, &it->sum, 1);
}

/* Algorithm 18, with the hash check, and the modulus check on s and t. */
static NOINLINE engine_status decapsulate(work *it, const uint8_t *dk, uint8_t *shared,
                                          const uint8_t *ciphertext)
{
    const uint8_t *ek = dk + VECTOR_END;
    run_h(it, it->block, ek);
    it->excess = (int32_t)mask_if_different(it->block, dk + H_OFFSET, SEED_BYTES);
    decrypt(it, dk, ciphertext);
    run_g(it, it->m, dk + H_OFFSET, SEED_BYTES);
    uint8_t rejected = 0;
    for (size_t i = 0; i <= K; i++) {
        const size_t length = encrypt_row(it, ek, i);
        rejected |=
            (uint8_t)mask_if_different(it->packed, ciphertext + i * PACKED_BYTES(DU), length);
    }
    start(&it->sponge, SHAKE256_RATE, dk + Z_OFFSET, SEED_BYTES);
    cthash_absorb(&it->sponge, ciphertext, FIXED_CIPHERTEXT_BYTES);
    finish(&it->sponge, SHAKE_SUFFIX, it->block, SEED_BYTES);
    for (size_t i = 0; i < SEED_BYTES; i++)
        shared[i] = it->halves[0][i] ^ (rejected & (it->halves[0][i] ^ it->block[i]));
    return key_status(it);
}

static engine_status heapless_derive_keys(uint8_t *public_key, uint8_t *secret_key,
                                          const uint8_t *seed)
{
    work it;
    generate(&it, public_key, secret_key, seed);
    wipe(&it, sizeof it);
    return ENGINE_OK;
}

static engine_status heapless_encapsulate(const uint8_t *public_key, uint8_t *ciphertext,
                                          uint8_t *shared_secret, const uint8_t *randomness)
{
    work it;
    const engine_status status =
        encapsulate(&it, public_key, ciphertext, shared_secret, randomness);
    wipe(&it, sizeof it);
    return status;
}

static engine_status heapless_decapsulate(const uint8_t *secret_key, uint8_t *shared_secret,
                                          const uint8_t *ciphertext)
{
    work it;
    const engine_status status = decapsulate(&it, secret_key, shared_secret, ciphertext);
    wipe(&it, sizeof it);
    return status;
}
