/* Signing, in the seven steps of the scheme. */
#include "rounds.h"
#include "secrets.h"
#include "transcript.h"

static NOINLINE void sign(cross_workspace *work, uint8_t *signature, const uint8_t *digest_message,
                          const uint8_t *root_seed)
{
    const cross_params *params = work->params;
    const cross_rounds *rounds = work->key->rounds;
    const size_t digest_bytes = params->set.digest_bytes;
    const signature_layout at = cross_signature_layout(params);
    uint8_t *digest_cmt = signature + at.digest_cmt;
    uint8_t *digest_chall2 = signature + at.digest_chall2;
    uint8_t digest_chall1[CROSS_MAX_DIGEST_BYTES];

    /* 1. Derive the round seeds. */
    cross_tree_grow(&work->tree, &work->batch, root_seed, work->salt);
    for (size_t round = 0; round < params->t; round++)
        work->seeded.index[round] = (uint16_t)round;
    work->seeded.count = params->t;

    /* 2. Commit to every round: cmt0 and cmt1. */
    rounds->commit(work);
    cross_commit_to_seeds(work);

    /* 3 and 4. Hash the commitments, and derive the first challenge. */
    cross_digest_cmt(work, digest_cmt);
    cross_challenge1(work, digest_chall1, digest_message, digest_cmt);

    /* 5 and 6. Hash every response y, and derive the second challenge. */
    cross_xof responses;
    cross_xof_init(&responses, params, work->key->backend);
    rounds->respond(work, &responses);
    cross_xof_absorb(&responses, digest_chall1, digest_bytes);
    cross_xof_digest(&responses, digest_chall2);
    /* digest_chall2 is a field of the signature. */
    ct_declassify(digest_chall2, digest_bytes);
    cross_challenge2_vartime(work, digest_chall2);

    /* 7. Reveal the seeds of the seeded rounds, and cmt1, y and v of the answered ones. */
    memcpy(signature + at.salt, work->salt, digest_bytes);
    cross_tree_publish(&work->tree, signature + at.path, signature + at.proof);
    for (size_t i = 0; i < work->answered.count; i++)
        memcpy(signature + at.cmt1 + i * digest_bytes, round_cmt1(work, work->answered.index[i]),
               digest_bytes);
    rounds->open(work, signature + at.responses);
}

cross_status cross_sign_digest(const cross_key *key, uint8_t *signature, const uint8_t *digest,
                               const uint8_t *randomness)
{
    if (key == NULL || signature == NULL || digest == NULL || randomness == NULL)
        return CROSS_ERROR_ARGUMENT;
    if (!key->has_secret)
        return CROSS_ERROR_NO_SECRET;

    const uint8_t *root_seed = randomness;
    const uint8_t *salt = randomness + key->params->seed_bytes;
    cross_workspace *work = cross_workspace_new(key, ROLE_SIGNER, salt);
    if (work == NULL)
        return CROSS_ERROR_MEMORY;
    sign(work, signature, digest, root_seed);
    cross_workspace_free(work);
    return CROSS_OK;
}
