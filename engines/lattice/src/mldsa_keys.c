#include "mldsa_shared.h"

typedef struct work {
    cthash_job matrix[DSA_MAX_K * DSA_MAX_L], s[DSA_MAX_L + DSA_MAX_K], feed;

    cthash_queue queue;
    cthash_sponge sponge;
    struct {
        uint8_t rho[SEED_BYTES], rho_prime[2 * SEED_BYTES], key[SEED_BYTES];
    } seeds;
    kem_poly t0;
    dsa_poly product;
    dsa_poly s1[DSA_MAX_L]; /* last, so that the unused need no wiping */
} work;

INLINE void wipe(const lattice_key *key, work *it, size_t l)
{
    key->kem->wipe(it, offsetof(work, s1) + l * sizeof(dsa_poly));
    key->kem->wipe_leaves();
}

/* The rest of Algorithm 6, from ρ, K, s1 and s2: it encodes both keys, and transforms all. */
static void derive(lattice_key *key, work *it, const uint8_t *rho, const uint8_t *signing_key)
{
    const lattice_params *params = key->params;
    const dsa_kernels *dsa = key->dsa;
    const size_t k = params->k, l = params->l;
    kem_poly *s = mldsa_s(key);
    uint8_t *sk = mldsa_encoded(key), *packed = sk + S_OFFSET, *t1 = key->public_key + SEED_BYTES;

    memcpy(key->public_key, rho, SEED_BYTES);
    ct_declassify(key->public_key, SEED_BYTES); /* ρ is part of the public key. */
    mldsa_start_matrix(key, &it->queue, it->matrix);
    memcpy(sk, rho, SEED_BYTES);
    memcpy(sk + K_OFFSET, signing_key, SEED_BYTES);
    for (size_t n = 0; n < l + k; n++, packed += PACKED_BYTES(params->eta_bits))
        dsa->pack_small(packed, &s[n], (int16_t)params->eta, params->eta_bits);
    for (size_t j = 0; j < l; j++) {
        dsa->widen(&it->s1[j], &s[j]);
        dsa->ntt(&it->s1[j]);
    }

    cthash_queue_start_feed(&it->queue, &it->feed, &it->sponge, SHAKE256_RATE, key->public_key);
    cthash_queue_feed(&it->queue, &it->feed, SEED_WORDS);
    for (size_t i = 0; i < k; i++, t1 += T1_BYTES, packed += PACKED_BYTES(DROPPED_BITS)) {
        dsa_poly *row = mldsa_row(key, i), *t0 = &mldsa_t0(key)[i];
        cthash_queue_wait(&it->queue, &it->matrix[i * l], l);
        dsa->dot(&it->product, row, it->s1, l);
        dsa->inverse_ntt(&it->product);
        dsa->split(t1, &it->t0, &it->product, &s[l + i]);
        ct_declassify(t1, T1_BYTES);           /* So is t1. */
        memset(t1 + T1_BYTES, 0, SLACK_BYTES); /* This memory is not wiped, and packing used it. */
        cthash_queue_feed(&it->queue, &it->feed, T1_BYTES / 8);
        dsa->pack_small(packed, &it->t0, T0_TOP, DROPPED_BITS);
        dsa->widen(t0, &it->t0);
        dsa->ntt(t0);
        dsa->unpack_t1(&row[l], t1);
        dsa->ntt(&row[l]);
    }
    mldsa_finish_feed(&it->queue, &it->feed, key->hash, TR_BYTES);
    memcpy(sk + TR_OFFSET, key->hash, TR_BYTES);
    key->kem->ntt(s, l + k);
    key->has_rows = key->has_hash = true;
}

static NOINLINE void generate(lattice_key *key, work *it, const uint8_t *xi)
{
    const lattice_params *params = key->params;
    const size_t count = params->l + params->k;
    cthash_job seeds = seeded_job(SHAKE256_RATE, xi, SEED_BYTES, params->k | params->l << 8, 2);
    seeds.output = &it->seeds;
    seeds.length = sizeof it->seeds;
    cthash_queue_add(&it->queue, &seeds);
    cthash_queue_wait(&it->queue, &seeds, 1);

    /* ExpandS */
    for (size_t n = 0; n < count; n++) {
        it->s[n] = seeded_job(SHAKE256_RATE, it->seeds.rho_prime, sizeof it->seeds.rho_prime, n, 2);
        it->s[n].take = key->dsa->bounded[params->eta == 4];
        it->s[n].output = &mldsa_s(key)[n];
        cthash_queue_add(&it->queue, &it->s[n]);
    }
    cthash_queue_wait(&it->queue, it->s, count);
    derive(key, it, it->seeds.rho, it->seeds.key);
}

void mldsa_generate(lattice_key *key, const uint8_t *xi)
{
    work it;
    cthash_queue_init(&it.queue, key->keccak);
    generate(key, &it, xi);
    wipe(key, &it, key->params->l);
}

static NOINLINE bool load(lattice_key *key, work *it, const uint8_t *sk)
{
    const lattice_params *params = key->params;
    bool valid = true;
    for (size_t n = 0; n < params->l + params->k; n++)
        valid &= key->dsa->unpack_small(&mldsa_s(key)[n],
                                        sk + S_OFFSET + n * PACKED_BYTES(params->eta_bits),
                                        (int16_t)params->eta, params->eta_bits);
    derive(key, it, sk, sk + K_OFFSET);
    valid &= mask_if_different(mldsa_encoded(key), sk, params->secret_key_bytes) == 0;
    return revealed(valid); /* Every key that was properly made passes. */
}

bool mldsa_load(lattice_key *key, const uint8_t *sk)
{
    work it;
    cthash_queue_init(&it.queue, key->keccak);
    const bool valid = load(key, &it, sk);
    wipe(key, &it, key->params->l);
    return valid;
}
