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

void cross_challenge1(cross_workspace *const works[], const uint8_t *const digests[], size_t count)
{
    const cross_params *params = works[0]->params;
    const size_t size = params->set.digest_bytes;
    cthash_batch *batch = &cross_workspace_scratch(works[0], 0)->batch;

    cthash_batch_start(batch, 3 * size, NULL, 0, size);
    for (size_t i = 0; i < count; i++) {
        uint8_t *input = works[i]->stream;
        memcpy(input, digests[i], size);
        memcpy(input + size, works[i]->digest_cmt, size);
        memcpy(input + 2 * size, works[i]->salt, size);
        xof_push(batch, input, DOMAIN_HASH, works[i]->digest_chall1);
    }
    cthash_batch_flush(batch);

    cthash_batch_start(batch, size, NULL, 0, ROUND_UP(params->chall1_bytes, 8));
    for (size_t i = 0; i < count; i++) {
        /* Anyone can compute digest_chall1 from the message and the signature. */
        ct_declassify(works[i]->digest_chall1, size);
        xof_push(batch, works[i]->digest_chall1, DOMAIN_CHALL1(params), works[i]->stream);
    }
    cthash_batch_flush(batch);
    for (size_t i = 0; i < count; i++)
        works[i]->key->rounds->challenge1(works[i]);
}

static void split_rounds_vartime(cross_workspace *work)
{
    const cross_params *params = work->params;
    bool b[MAX_ROUNDS];
    uint16_t offsets[MAX_ROUNDS];
    cross_shuffle_vartime(params, b, work->stream, offsets);

    size_t seeded = 0;
    for (size_t round = 0; round < params->t; round++) {
        work->seeded[seeded] = (uint16_t)round;
        work->answered[round - seeded] = (uint16_t)round;
        seeded += b[round];
        work->seeded_before[round + 1] = (uint16_t)seeded;
    }
    cross_tree_cover(&work->tree, work->seeded);
}

void cross_challenge2_vartime(cross_workspace *const works[], size_t count)
{
    const cross_params *params = works[0]->params;
    cthash_batch *batch = &cross_workspace_scratch(works[0], 0)->batch;
    cthash_batch_start(batch, params->set.digest_bytes, NULL, 0, ROUND_UP(params->chall2_bytes, 8));
    for (size_t i = 0; i < count; i++)
        xof_push(batch, works[i]->digest_chall2, DOMAIN_CHALL2(params), works[i]->stream);
    cthash_batch_flush(batch);
    for (size_t i = 0; i < count; i++)
        split_rounds_vartime(works[i]);
}

void cross_seed_every_round(cross_workspace *work)
{
    for (size_t round = 0; round < work->params->t; round++) {
        work->seeded[round] = (uint16_t)round;
        work->seeded_before[round + 1] = (uint16_t)(round + 1);
    }
}
