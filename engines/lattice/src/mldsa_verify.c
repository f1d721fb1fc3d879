/* Algorithm 8. Everything here is public. */
#include "mldsa_shared.h"
#include "reduce.h"

typedef struct work {
    cthash_queue queue;
    cthash_job matrix[DSA_MAX_K * DSA_MAX_L], tr, feed;
    message_hash message;
    ball ball;
    dsa_poly z_and_c[DSA_MAX_L + 1], w;
    cthash_sponge sponge;
    uint8_t mu_and_w1[MU_BYTES + MAX_W1_BYTES + SLACK_BYTES];
} work;

/* The rules of HintBitUnpack, by which a signature has only one encoding. */
static bool hints_are_valid(const lattice_params *params, const uint8_t *hints)
{
    bool valid = true;
    size_t first = 0;
    for (size_t i = 0; i < params->k; i++) {
        const size_t end = hints[params->omega + i];
        if (end < first || end > params->omega)
            return false;
        for (size_t n = first + 1; n < end; n++)
            valid &= hints[n - 1] < hints[n];
        first = end;
    }
    for (size_t n = first; n < params->omega; n++)
        valid &= hints[n] == 0;
    return valid;
}

/* UseHint: moves each hinted coefficient of row i to where HighBits gives its result. */
static void use_hints(const lattice_params *params, dsa_poly *w, const uint8_t *hints, size_t i)
{
    const dsa_rounding by = params->rounding;
    const uint8_t *ends = hints + params->omega;
    for (size_t n = i > 0 ? ends[i - 1] : 0; n < ends[i]; n++) {
        const decomposed parts = dsa_decompose(w->at[hints[n]], by);
        const int32_t high = parts.high - 1 + 2 * (parts.low > 0);
        w->at[hints[n]] = lift32(high, by.steps) * 2 * by.gamma2;
    }
}

static bool decode_z(const lattice_key *key, dsa_poly *z, const uint8_t *bytes)
{
    const lattice_params *params = key->params;
    for (size_t j = 0; j < params->l; j++, bytes += PACKED_BYTES(params->mask_bits)) {
        key->dsa->unpack_mask(&z[j], bytes, params->mask_bits);
        if (!key->dsa->add_and_check(&z[j], NULL, params->gamma1 - params->beta))
            return false;
        key->dsa->ntt(&z[j]);
    }
    return true;
}

/* Computes tr, with the start of the matrix beside it. */
static void start_expanding(lattice_key *key, work *it)
{
    it->tr = seeded_job(SHAKE256_RATE, key->public_key, key->params->public_key_bytes, 0, 0);
    it->tr.output = key->hash;
    it->tr.length = TR_BYTES;
    cthash_queue_add(&it->queue, &it->tr);
    mldsa_start_matrix(key, &it->queue, it->matrix);
    cthash_queue_wait(&it->queue, &it->tr, 1);
}

static void expand_row(const lattice_key *key, work *it, size_t i)
{
    const size_t l = key->params->l;
    const uint8_t *t1 = key->public_key + SEED_BYTES + i * T1_BYTES;
    uint8_t with_slack[T1_BYTES + SLACK_BYTES];
    if (i + 1 == key->params->k)
        t1 = memcpy(with_slack, t1, T1_BYTES);
    cthash_queue_wait(&it->queue, &it->matrix[i * l], l);
    key->dsa->unpack_t1(&mldsa_row(key, i)[l], t1);
    key->dsa->ntt(&mldsa_row(key, i)[l]);
}

bool mldsa_verify(lattice_key *key, const uint8_t *signature, const engine_message *message)
{
    const lattice_params *params = key->params;
    const dsa_kernels *dsa = key->dsa;
    const size_t l = params->l, w1_bytes = PACKED_BYTES(params->rounding.bits);
    const uint8_t *z = signature + params->challenge_bytes;
    const uint8_t *hints = z + l * PACKED_BYTES(params->mask_bits);
    const bool expanding = !key->has_rows;
    work it;

    if (!hints_are_valid(params, hints) || !decode_z(key, it.z_and_c, z))
        return false;
    cthash_queue_init(&it.queue, key->keccak);
    mldsa_start_ball(params, &it.queue, &it.ball, signature);
    if (expanding)
        start_expanding(key, &it);
    mldsa_start_message(key, &it.queue, &it.message, it.mu_and_w1, message);
    cthash_queue_wait(&it.queue, &it.ball.job, 1);
    cthash_queue_wait(&it.queue, &it.message.job, 1);
    dsa->widen(&it.z_and_c[l], &it.ball.c);
    dsa->ntt(&it.z_and_c[l]);

    /* The hash of the first rows rides beside the expansion of the last. */
    cthash_queue_start_feed(&it.queue, &it.feed, &it.sponge, SHAKE256_RATE, it.mu_and_w1);
    cthash_queue_feed(&it.queue, &it.feed, MU_BYTES / 8);
    for (size_t i = 0; i < params->k; i++) {
        if (expanding)
            expand_row(key, &it, i);
        dsa->dot(&it.w, mldsa_row(key, i), it.z_and_c, l + 1);
        dsa->inverse_ntt(&it.w);
        use_hints(params, &it.w, hints, i);
        dsa->pack_high_bits(it.mu_and_w1 + MU_BYTES + i * w1_bytes, &it.w, &params->rounding);
        cthash_queue_feed(&it.queue, &it.feed, w1_bytes / 8);
    }
    if (expanding)
        key->has_rows = key->has_hash = true;

    uint8_t challenge[MAX_CHALLENGE_BYTES];
    mldsa_finish_feed(&it.queue, &it.feed, challenge, params->challenge_bytes);
    return memcmp(challenge, signature, params->challenge_bytes) == 0;
}
