/* Algorithm 8 of FIPS 204, a row at a time. Everything here is public.
 *
 * Neither z nor w fits in the small build, so that reads z again for each row. Whoever could give
 * each row a z of its own could forge, so every reading must hash to the same value. */
#include "../src/hints.h"
#include "mldsa_rows.h"

typedef struct verifier {
    const fixed_reader *signature;
    uint8_t challenge[CHALLENGE_BYTES], hints[HINT_BYTES];
    uint8_t reading[CHALLENGE_BYTES], first_reading[CHALLENGE_BYTES];
    rows rows;
} verifier;

static bool read_part(const verifier *it, size_t offset, uint8_t *bytes, size_t length)
{
    return it->signature->read(it->signature->context, offset, bytes, length);
}

static engine_status load_z(void *context, dsa_poly *z, size_t j)
{
    verifier *it = context;
    const size_t length = PACKED_BYTES(chosen.mask_bits);
    uint8_t *bytes = packed_in(z, chosen.mask_bits);
    if (!read_part(it, CHALLENGE_BYTES + j * length, bytes, length))
        return ENGINE_ERROR_STREAM;
    if (!ENGINE_FAST) {
        start(&it->rows.sponge, SHAKE256_RATE, it->reading, j > 0 ? CHALLENGE_BYTES : 0);
        cthash_absorb(&it->rows.sponge, bytes, length);
        finish(&it->rows.sponge, SHAKE_SUFFIX, it->reading, CHALLENGE_BYTES);
    }
    unpack_y_or_z(z);
    return add_and_check(z, NULL, chosen.gamma1 - chosen.beta) ? ENGINE_OK : ENGINE_ERROR_SIGNATURE;
}

/* `commitment` has absorbed μ. */
static NOINLINE engine_status verify_rows(cthash_sponge *commitment, const uint8_t *pk,
                                          const fixed_reader *signature)
{
    verifier it;
    dsa_poly *f = it.rows.f;
#if ENGINE_FAST
    cell c[N];
#else
    cell *c = it.rows.sum;
#endif
    it.signature = signature;
    if (!read_part(&it, 0, it.challenge, CHALLENGE_BYTES) ||
        !read_part(&it, FIXED_SIGNATURE_BYTES - HINT_BYTES, it.hints, HINT_BYTES))
        return ENGINE_ERROR_STREAM;
    if (!hints_are_valid(&chosen, it.hints))
        return ENGINE_ERROR_SIGNATURE;

    for (size_t i = 0; i < K; i++) {
        if (i == 0 || !ENGINE_FAST)
            expand_challenge(&it.rows, c, it.challenge);
        copy_bytes(packed_in(f, T1_BITS), pk + SEED_BYTES + i * T1_BYTES, T1_BYTES);
        unpack_in_place(f, 0, T1_BITS, 1 << DROPPED_BITS);
        ntt(f);
        times_challenge(f, f, c);
        put_all(it.rows.sum, f);

        const engine_status status = finish_row(&it.rows, pk, i, load_z, &it);
        if (status != ENGINE_OK)
            return status;
        if (!ENGINE_FAST && i == 0)
            copy_bytes(it.first_reading, it.reading, CHALLENGE_BYTES);
        if (!ENGINE_FAST && memcmp(it.first_reading, it.reading, CHALLENGE_BYTES) != 0)
            return ENGINE_ERROR_STREAM;
        use_hints(&chosen, f, it.hints, i);
        absorb_high_bits(commitment, f, f);
    }
    finish(commitment, SHAKE_SUFFIX, (uint8_t *)f, CHALLENGE_BYTES);
    return memcmp(f->at, it.challenge, CHALLENGE_BYTES) == 0 ? ENGINE_OK : ENGINE_ERROR_SIGNATURE;
}

/* Apart, so that its buffers and those of the rows are not on the stack together. */
static NOINLINE bool start_commitment(cthash_sponge *sponge, const uint8_t *pk,
                                      const engine_message *message)
{
    uint8_t mu[MU_BYTES];
    hash_public_key(sponge, mu, pk);
    if (!hash_message(sponge, mu, mu, message))
        return false;
    start(sponge, SHAKE256_RATE, mu, MU_BYTES);
    return true;
}

static engine_status heapless_verify(const uint8_t *public_key, const fixed_reader *signature,
                                     const engine_message *message)
{
    cthash_sponge commitment;
    return start_commitment(&commitment, public_key, message)
               ? verify_rows(&commitment, public_key, signature)
               : ENGINE_ERROR_STREAM;
}
