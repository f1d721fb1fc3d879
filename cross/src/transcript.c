#include "transcript.h"

#include "hash/secrets.h"
#include "rounds.h"

void cross_commit_to_seeds(cross_workspace *work, cross_scratch *scratch, round_range range)
{
    const cross_params *params = work->params;
    const round_list seeded = seeded_in(work, range);
    xof_start_seeds(&scratch->batch, params->seed_bytes, work->salt, params->set.digest_bytes);
    for (size_t i = 0; i < seeded.count; i++) {
        const size_t round = seeded.index[i];
        xof_push(&scratch->batch, round_seed(&work->tree, round),
                 DOMAIN_HASH + DOMAIN_ROUND(params, round), round_cmt1(work, round));
    }
    cthash_batch_flush(&scratch->batch);
}

void cross_digest_cmt(cross_workspace *work)
{
    const size_t size = work->params->set.digest_bytes;
    uint8_t digest_cmt1[CROSS_MAX_DIGEST_BYTES];
    cthash_sponge xof;
    xof_digest(&work->cmt1_hash, work->params, digest_cmt1);
    xof_init(&xof, work->key);
    cthash_absorb(&xof, work->root, size);
    cthash_absorb(&xof, digest_cmt1, size);
    xof_digest(&xof, work->params, work->digest_cmt);
}

void cross_challenge1(cross_workspace *work, const uint8_t *digest_message,
                      const uint8_t *digest_cmt)
{
    const size_t size = work->params->set.digest_bytes;
    cthash_sponge xof;
    xof_init(&xof, work->key);
    cthash_absorb(&xof, digest_message, size);
    cthash_absorb(&xof, digest_cmt, size);
    cthash_absorb(&xof, work->salt, size);
    xof_digest(&xof, work->params, work->digest_chall1);
    /* Anyone can compute digest_chall1 from the message and the signature. */
    ct_declassify(work->digest_chall1, size);
    work->key->rounds->challenge1(work);
}

void cross_digest_chall2(cross_workspace *work, uint8_t *digest_chall2)
{
    cthash_absorb(&work->y_hash, work->digest_chall1, work->params->set.digest_bytes);
    xof_digest(&work->y_hash, work->params, digest_chall2);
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
    cthash_sponge xof;

    xof_open(&xof, work->key, digest_chall2, DOMAIN_CHALL2(params));
    cthash_squeeze(&xof, stream, params->chall2_bytes);
    memset(stream + params->chall2_bytes, 0, 8);
    shuffle_vartime(params, b, stream);

    size_t seeded = 0;
    for (size_t round = 0; round < params->t; round++) {
        work->seeded[seeded] = (uint16_t)round;
        work->answered[round - seeded] = (uint16_t)round;
        seeded += b[round];
        work->seeded_before[round + 1] = (uint16_t)seeded;
    }
    cross_tree_cover(&work->tree, work->seeded);
}

void cross_seed_every_round(cross_workspace *work)
{
    for (size_t round = 0; round < work->params->t; round++) {
        work->seeded[round] = (uint16_t)round;
        work->seeded_before[round + 1] = (uint16_t)(round + 1);
    }
}
