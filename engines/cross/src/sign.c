/* Signing, in the seven steps of the scheme, for one message or several side by side. */
#include "sign.h"

#include "hash/secrets.h"
#include "rounds.h"
#include "transcript.h"

/* 2. Derive the seeds of some rounds, and commit to them: cmt1, and then cmt0. */
static void commit_to_seeds(cross_workspace *work, cross_scratch *scratch, round_range piece)
{
    cross_tree_grow_branches(&work->tree, &scratch->batch, work->salt, piece);
    cross_commit_to_seeds(work, scratch, piece);
}

static void commit_to_vectors(cross_workspace *work, cross_scratch *scratch, round_range piece)
{
    work->key->rounds->commit(work, scratch, piece);
    cross_tree_hash_branches(&work->tree, &scratch->batch, piece);
}

NOINLINE void cross_sign_commit(cross_workspace *const works[], const uint8_t *const root_seeds[],
                                size_t count,
                                void (*run)(const cross_phase *, cross_workspace *const[], size_t))
{
    static const cross_phase commitments = {
        .compute = commit_to_seeds, .feeds = {cross_feed_cmt1}, .follow = commit_to_vectors};
    cthash_batch *batch = &cross_workspace_scratch(works[0], 0)->batch;

    /* 1. Plant the root seed. */
    for (size_t i = 0; i < count; i++) {
        cross_seed_every_round(works[i]);
        cross_tree_grow_crown(&works[i]->tree, batch, root_seeds[i], works[i]->salt);
    }
    run(&commitments, works, count);
    /* 3. Hash the commitments. */
    for (size_t i = 0; i < count; i++) {
        cross_tree_root(&works[i]->tree, batch, works[i]->root);
        cross_digest_cmt(&works[i]->cmt1_hash, works[i]->params, works[i]->digest_cmt,
                         works[i]->root);
    }
}

/* 5. Compute the response y of some rounds. */
static void respond(cross_workspace *work, cross_scratch *scratch, round_range piece)
{
    work->key->rounds->respond(work, scratch, piece);
}

/* 7. Reveal the seeds of the seeded rounds, and cmt1, y and v of the answered ones. */
static void reveal(cross_workspace *work, cross_scratch *scratch, uint8_t *signature)
{
    const size_t digest_bytes = work->params->set.digest_bytes;
    const signature_layout at = cross_signature_layout(work->params);
    const round_list answered = answered_in(work, all_rounds(work));
    memcpy(signature + at.salt, work->salt, digest_bytes);
    memcpy(signature + at.digest_cmt, work->digest_cmt, digest_bytes);
    memcpy(signature + at.digest_chall2, work->digest_chall2, digest_bytes);
    cross_tree_publish(&work->tree, signature + at.path, signature + at.proof);
    for (size_t i = 0; i < answered.count; i++)
        memcpy(signature + at.cmt1 + i * digest_bytes, round_cmt1(work, answered.index[i]),
               digest_bytes);
    work->key->rounds->open(work, scratch, all_rounds(work), signature + at.responses);
}

NOINLINE void cross_sign_respond(cross_workspace *const works[], uint8_t *const signatures[],
                                 const uint8_t *const digests[], size_t count)
{
    static const cross_phase responses = {.compute = respond, .feeds = {cross_feed_y}};
    cross_scratch *scratch = cross_workspace_scratch(works[0], 0);

    /* 4. Derive the first challenge. */
    cross_challenge1(works, digests, count);
    cross_phase_spread(&responses, works, count);
    /* 6. Derive the second. */
    for (size_t i = 0; i < count; i++) {
        cross_digest_chall2(&works[i]->y_hash, works[i]->params, works[i]->digest_chall2,
                            works[i]->digest_chall1);
        /* digest_chall2 is a field of the signature. */
        ct_declassify(works[i]->digest_chall2, sizeof works[i]->digest_chall2);
    }
    cross_challenge2_vartime(works, count);
    for (size_t i = 0; i < count; i++)
        reveal(works[i], scratch, signatures[i]);
}
