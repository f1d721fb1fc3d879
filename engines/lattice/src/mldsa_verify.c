/* Algorithm 8. Everything here is public. */
#include "hints.h"
#include "mldsa_shared.h"

typedef struct work {
    cthash_queue queue;
    cthash_job matrix[DSA_MAX_K * DSA_MAX_L], tr, feed;
    message_hash message;
    ball ball;
    dsa_poly z_and_c[DSA_MAX_L + 1], w;
    cthash_sponge sponge;
    uint8_t mu_and_w1[MU_BYTES + MAX_W1_BYTES + SLACK_BYTES];
} work;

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
