#include "transcript.h"

#include "rounds.h"
#include "secrets.h"

void cross_commit_to_seeds(cross_workspace *work)
{
    const cross_params *params = work->params;
    cross_batch_start(&work->batch, 3 * params->seed_bytes, params->set.digest_bytes);
    for (size_t i = 0; i < work->seeded.count; i++) {
        const size_t round = work->seeded.index[i];
        batch_push_seed(&work->batch, round_seed(&work->tree, round), work->salt,
                        params->seed_bytes, DOMAIN_HASH + DOMAIN_ROUND(params, round),
                        round_cmt1(work, round));
    }
    cross_batch_flush(&work->batch);
}

void cross_digest_cmt(cross_workspace *work, uint8_t *digest_cmt)
{
    const cross_params *params = work->params;
    const size_t size = params->set.digest_bytes;
    uint8_t halves[2 * CROSS_MAX_DIGEST_BYTES];
    cross_xof xof;

    cross_tree_root(&work->tree, &work->batch, halves);
    cross_xof_init(&xof, params, work->key->backend);
    cross_xof_absorb(&xof, work->cmt1, params->t * size);
    cross_xof_digest(&xof, halves + size);

    cross_xof_init(&xof, params, work->key->backend);
    cross_xof_absorb(&xof, halves, 2 * size);
    cross_xof_digest(&xof, digest_cmt);
}

void cross_challenge1(cross_workspace *work, uint8_t *digest_chall1, const uint8_t *digest_message,
                      const uint8_t *digest_cmt)
{
    const size_t size = work->params->set.digest_bytes;
    cross_xof xof;
    cross_xof_init(&xof, work->params, work->key->backend);
    cross_xof_absorb(&xof, digest_message, size);
    cross_xof_absorb(&xof, digest_cmt, size);
    cross_xof_absorb(&xof, work->salt, size);
    cross_xof_digest(&xof, digest_chall1);
    /* Anyone can compute digest_chall1 from the message and the signature. */
    ct_declassify(digest_chall1, size);
    work->key->rounds->challenge1(work, digest_chall1);
}

/* Shuffles w ones and t - w zeros. `stream` is followed by eight zero bytes. */
static void shuffle_vartime(const cross_params *params, bool *b, const uint8_t *stream)
{
    memset(b, 0, params->t);
    memset(b, 1, params->w);

    size_t position = 0;
    unsigned width = 16;
    for (size_t i = 0; i < params->t;) {
        const size_t remaining = params->t - i;
        while (width > 1 && (remaining - 1) >> (width - 1) == 0)
            width--;
        const uint64_t window = load_le64(stream + MIN(position / 8, params->chall2_bytes));
        const size_t candidate = (window >> (position % 8)) & ((1U << width) - 1);
        position += width;

        /* A rejected candidate swaps b[i] with itself: a branch here would often mispredict. */
        const size_t kept = candidate < remaining;
        const size_t other = i + candidate * kept;
        const bool swapped = b[other];
        b[other] = b[i];
        b[i] = swapped;
        i += kept;
    }
}

void cross_challenge2_vartime(cross_workspace *work, const uint8_t *digest_chall2)
{
    const cross_params *params = work->params;
    uint8_t stream[MAX_CHALL2_BYTES + 8];
    bool b[MAX_ROUNDS];
    cross_xof xof;

    cross_xof_open(&xof, params, work->key->backend, digest_chall2, DOMAIN_CHALL2(params));
    cross_xof_squeeze(&xof, stream, params->chall2_bytes);
    memset(stream + params->chall2_bytes, 0, 8);
    shuffle_vartime(params, b, stream);

    size_t seeded = 0;
    for (size_t round = 0; round < params->t; round++) {
        work->seeded.index[seeded] = (uint16_t)round;
        work->answered.index[round - seeded] = (uint16_t)round;
        seeded += b[round];
    }
    work->seeded.count = seeded;
    work->answered.count = params->t - seeded;
    cross_tree_cover(&work->tree, work->seeded.index);
}
