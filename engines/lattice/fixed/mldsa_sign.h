/* Algorithm 7 of FIPS 204. The small build holds only w, and computes all else whenever it is
 * needed. The fast one also holds the matrix, the transformed key and y. What may show, and why, is
 * as in src/mldsa_sign.c. */
#include "mldsa_keys.h"

typedef struct signer {
    const uint8_t *sk;
    size_t kappa;
    uint8_t mu[MU_BYTES], mask_seed[2 * SEED_BYTES];
    uint8_t challenge[CHALLENGE_BYTES], hints[HINT_BYTES];
    cthash_sponge commitment;
    rows rows; /* Once w is there, its sum is c. */
    kem_poly small;
    dsa_poly w[K];
#if ENGINE_FAST
    dsa_poly y[L], secrets[L + 2 * K], matrix[K][L];
#endif
} signer;

/* ExpandMask */
static engine_status load_mask(void *context, dsa_poly *y, size_t j)
{
    signer *it = context;
    start(&it->rows.sponge, SHAKE256_RATE, it->mask_seed, sizeof it->mask_seed);
    end_with(&it->rows.sponge, it->kappa + j, 2);
    cthash_squeeze(&it->rows.sponge, packed_in(y, chosen.mask_bits),
                   PACKED_BYTES(chosen.mask_bits));
    unpack_y_or_z(y);
    return ENGINE_OK;
}

/* Checks the range of s1 and s2, and expands what this build holds. */
static NOINLINE bool load_key(signer *it)
{
    dsa_poly *f = it->rows.f;
    bool valid = true;
    for (size_t n = 0; n < L + K; n++) {
        load_secret((void *)it->sk, f, n);
        valid &= add_and_check(f, NULL, (int32_t)chosen.eta + 1);
    }
#if ENGINE_FAST
    for (size_t n = 0; n < L + 2 * K; n++) {
        load_secret((void *)it->sk, &it->secrets[n], n);
        ntt(&it->secrets[n]);
    }
    for (size_t i = 0; i < K; i++) {
        for (size_t j = 0; j < L; j++) {
            cthash_job job = {.output = &it->matrix[i][j]};
            start_entry(&it->rows.sponge, it->sk, i, j);
            do
                cthash_squeeze(&it->rows.sponge, (uint8_t *)f, SHAKE128_RATE);
            while (uniform(&job, (uint8_t *)f));
        }
    }
#endif
    return revealed(valid); /* Every key that was properly made passes. */
}

/* w, c~ and c. */
static NOINLINE void commit(signer *it)
{
    dsa_poly *f = it->rows.f;
    start(&it->commitment, SHAKE256_RATE, it->mu, MU_BYTES);
#if ENGINE_FAST
    for (size_t j = 0; j < L; j++) {
        load_mask(it, &it->y[j], j);
        copy_bytes(&f[1 + j], &it->y[j], N * sizeof *f->at);
        ntt(&f[1 + j]);
    }
#endif
    for (size_t i = 0; i < K; i++) {
#if ENGINE_FAST
        dot(&it->w[i], it->matrix[i], f + 1, L);
        inverse_ntt(&it->w[i]);
#else
        clear_bytes(it->rows.sum, sizeof it->rows.sum);
        finish_row(&it->rows, it->sk, i, load_mask, it);
        it->w[i] = *f;
#endif
        absorb_high_bits(&it->commitment, &it->w[i], f);
    }
    finish(&it->commitment, SHAKE_SUFFIX, it->challenge, CHALLENGE_BYTES);
    expand_challenge(&it->rows, it->rows.sum, it->challenge);
}

/* c times polynomial n of the key, reduced. */
static const dsa_poly *times_secret(signer *it, size_t n)
{
    dsa_poly *f = it->rows.f;
#if ENGINE_FAST
    times_challenge(f, &it->secrets[n], it->rows.sum);
#else
    load_secret((void *)it->sk, f, n);
    ntt(f);
    times_challenge(f, f, it->rows.sum);
#endif
    inverse_ntt(f);
    return f;
}

/* The same for s1 and s2, whose products are within β. */
static NOINLINE const kem_poly *times_short(signer *it, size_t n)
{
    const dsa_poly *f = times_secret(it, n);
    UNROLL_IF_FAST
    for (size_t i = 0; i < N; i++)
        it->small.at[i] = (int16_t)shrink(f->at[i]);
    return &it->small;
}

/* z[j], or NULL if it is too long. The fast build leaves it in place of y[j]. */
static NOINLINE dsa_poly *respond(signer *it, size_t j)
{
    const kem_poly *shift = times_short(it, j);
#if ENGINE_FAST
    dsa_poly *z = &it->y[j];
#else
    dsa_poly *z = it->rows.f;
    load_mask(it, z, j);
#endif
    return revealed(add_and_check(z, shift, chosen.gamma1 - chosen.beta)) ? z : NULL;
}

static NOINLINE bool norms_pass(signer *it)
{
    for (size_t i = 0; i < K; i++) {
        if (!revealed(subtract_and_check(&it->w[i], times_short(it, L + i),
                                         chosen.rounding.gamma2 - chosen.beta, &chosen.rounding)))
            return false;
    }
    for (size_t j = 0; j < L; j++) {
        if (respond(it, j) == NULL)
            return false;
    }
    return true;
}

/* MakeHint and HintBitPack. */
static NOINLINE bool hints_pass(signer *it)
{
    size_t count = 0;
    clear_bytes(it->hints, HINT_BYTES);
    for (size_t i = 0; i < K; i++) {
        const size_t found =
            make_hints(&it->small, &it->w[i], times_secret(it, L + K + i), &chosen.rounding);
        if (count + found > chosen.omega)
            return false;
        for (size_t n = 0; n < found; n++)
            it->hints[count++] = (uint8_t)it->small.at[n];
        it->hints[chosen.omega + i] = (uint8_t)count;
    }
    return true;
}

static NOINLINE engine_status write_signature(signer *it, const fixed_writer *out)
{
    if (!out->write(out->context, it->challenge, CHALLENGE_BYTES))
        return ENGINE_ERROR_STREAM;
    for (size_t j = 0; j < L; j++) {
#if ENGINE_FAST
        dsa_poly *z = &it->y[j];
#else
        dsa_poly *z = respond(it, j);
        if (z == NULL)
            return ENGINE_ERROR_FAULT;
#endif
        pack_mask_to((uint8_t *)z, z, chosen.mask_bits);
        if (!out->write(out->context, (uint8_t *)z, PACKED_BYTES(chosen.mask_bits)))
            return ENGINE_ERROR_STREAM;
    }
    return out->write(out->context, it->hints, HINT_BYTES) ? ENGINE_OK : ENGINE_ERROR_STREAM;
}

static NOINLINE engine_status sign(signer *it, const fixed_writer *out, const uint8_t *rnd)
{
    if (!load_key(it))
        return ENGINE_ERROR_KEY;
    start(&it->commitment, SHAKE256_RATE, it->sk + K_OFFSET, SEED_BYTES);
    cthash_absorb(&it->commitment, rnd, SEED_BYTES);
    cthash_absorb(&it->commitment, it->mu, MU_BYTES);
    finish(&it->commitment, SHAKE_SUFFIX, it->mask_seed, sizeof it->mask_seed);
    for (it->kappa = 0; it->kappa < (size_t)MAX_ATTEMPTS * L; it->kappa += L) {
        commit(it);
        if (norms_pass(it) && hints_pass(it))
            return write_signature(it, out);
    }
    return ENGINE_ERROR_FAULT;
}

static engine_status heapless_sign(const uint8_t *secret_key, const fixed_writer *signature,
                                   const engine_message *message, const engine_coins *coins)
{
    signer it;
    it.sk = secret_key;
    const engine_status status =
        hash_message(&it.commitment, it.mu, secret_key + TR_OFFSET, message)
            ? sign(&it, signature, coins->randomness)
            : ENGINE_ERROR_STREAM;
    wipe(&it, sizeof it);
    return status;
}
