/* Verification, which handles public data only, of one signature or several side by side. */
#include "verify.h"

#include "phase.h"
#include "rounds.h"
#include "transcript.h"

/* 1. Derive both challenges, and plant the seeds that `path` reveals. */
static void start(cross_workspace *const works[], cross_verify_item *const items[], size_t count)
{
    const size_t size = works[0]->params->set.digest_bytes;
    const signature_layout at = cross_signature_layout(works[0]->params);
    cthash_batch *batch = &cross_workspace_scratch(works[0], 0)->batch;
    const uint8_t *digests[MAX_LANES] = {NULL};

    for (size_t i = 0; i < count; i++) {
        works[i]->signature = items[i]->signature;
        memcpy(works[i]->digest_cmt, items[i]->signature + at.digest_cmt, size);
        memcpy(works[i]->digest_chall2, items[i]->signature + at.digest_chall2, size);
        digests[i] = items[i]->digest;
    }
    cross_challenge1(works, digests, count);
    cross_challenge2_vartime(works, count);
    for (size_t i = 0; i < count; i++) {
        cross_workspace *work = works[i];
        work->canonical = cross_tree_regrow_crown(&work->tree, batch, work->signature + at.path,
                                                  work->signature + at.proof, work->salt);
    }
}

/* 2. Find y and cmt1 of some rounds: as the signer did if seeded, and otherwise in the signature.
 */
static void replay_y(cross_workspace *work, cross_scratch *scratch, round_range piece)
{
    const cross_params *params = work->params;
    const uint8_t *responses = work->signature + cross_signature_layout(params).responses;
    const round_list answered = answered_in(work, piece);
    cross_tree_grow_branches(&work->tree, &scratch->batch, work->salt, piece);
    work->key->rounds->replay(work, scratch, piece);
    for (size_t i = 0; i < answered.count; i++)
        memcpy(round_y(work, answered.index[i]),
               responses + (answered.before + i) * (params->y_bytes + params->v_bytes),
               params->y_bytes);
}

static void replay_cmt1(cross_workspace *work, cross_scratch *scratch, round_range piece)
{
    const size_t size = work->params->set.digest_bytes;
    const uint8_t *given = work->signature + cross_signature_layout(work->params).cmt1;
    const round_list answered = answered_in(work, piece);
    cross_commit_to_seeds(work, scratch, piece);
    for (size_t i = 0; i < answered.count; i++)
        memcpy(round_cmt1(work, answered.index[i]), given + (answered.before + i) * size, size);
}

static void replay(cross_workspace *work, cross_scratch *scratch, round_range piece)
{
    replay_y(work, scratch, piece);
    replay_cmt1(work, scratch, piece);
}

/* 3. Compute cmt0 of the answered rounds, and the root. They are too few to fill the lanes piece by
 * piece, so they go all at once. */
static void check_answers(cross_workspace *work, cross_scratch *scratch)
{
    const uint8_t *responses = work->signature + cross_signature_layout(work->params).responses;
    work->canonical &= work->key->rounds->check(work, scratch, all_rounds(work), responses);
    if (work->canonical) {
        cross_tree_hash_branches(&work->tree, &scratch->batch, all_rounds(work));
        cross_tree_root(&work->tree, &scratch->batch, work->root);
    }
}

/* 4. Both digests must come out as the signature has them. */
static bool digests_match(cross_workspace *work)
{
    const size_t size = work->params->set.digest_bytes;
    uint8_t digest_cmt[CROSS_MAX_DIGEST_BYTES];
    uint8_t digest_chall2[CROSS_MAX_DIGEST_BYTES];
    cross_digest_cmt(&work->cmt1_hash, work->params, digest_cmt, work->root);
    cross_digest_chall2(&work->y_hash, work->params, digest_chall2, work->digest_chall1);
    return memcmp(digest_cmt, work->digest_cmt, size) == 0 &&
           memcmp(digest_chall2, work->digest_chall2, size) == 0;
}

void cross_verify_vartime(cross_workspace *const works[], cross_verify_item *const items[],
                          size_t count)
{
    static const cross_phase rounds = {
        .compute = replay, .feeds = {cross_feed_y, cross_feed_cmt1}, .aside = check_answers};
    /* On one thread, the hash of y can ride with the work on cmt1 too. */
    static const cross_phase alone = {
        replay_y, {cross_feed_y, cross_feed_cmt1}, .follow = replay_cmt1, .aside = check_answers};

    start(works, items, count);
    cross_phase_spread(works[0]->workers == 1 ? &alone : &rounds, works, count);
    for (size_t i = 0; i < count; i++) {
        const bool valid = works[i]->canonical && digests_match(works[i]);
        items[i]->status = valid ? CROSS_OK : CROSS_ERROR_SIGNATURE;
    }
}
