/* Verification, which handles public data only. */
#include "rounds.h"
#include "transcript.h"

static bool verify_vartime(cross_workspace *work, const uint8_t *signature,
                           const uint8_t *digest_message)
{
    const cross_params *params = work->params;
    const cross_rounds *rounds = work->key->rounds;
    const size_t digest_bytes = params->set.digest_bytes;
    const signature_layout at = cross_signature_layout(params);
    uint8_t digest_chall1[CROSS_MAX_DIGEST_BYTES];

    /* 1. Derive both challenges, and the seeds that `path` reveals. */
    cross_challenge1(work, digest_chall1, digest_message, signature + at.digest_cmt);
    cross_challenge2_vartime(work, signature + at.digest_chall2);
    if (!cross_tree_regrow(&work->tree, &work->batch, signature + at.path, signature + at.proof,
                           work->salt))
        return false;

    /* 2. Seeded rounds: compute cmt1 and y as the signer did. */
    cross_commit_to_seeds(work);
    rounds->replay(work);

    /* 3. Answered rounds: read cmt1 and y, and compute cmt0. */
    for (size_t i = 0; i < work->answered.count; i++) {
        const size_t round = work->answered.index[i];
        const uint8_t *y = signature + at.responses + i * (params->y_bytes + params->v_bytes);
        memcpy(round_cmt1(work, round), signature + at.cmt1 + i * digest_bytes, digest_bytes);
        memcpy(work->y + round * params->y_bytes, y, params->y_bytes);
    }
    if (!rounds->check(work, signature + at.responses))
        return false;

    /* 4. Both digests must come out as the signature has them. */
    uint8_t digest_cmt[CROSS_MAX_DIGEST_BYTES];
    uint8_t digest_chall2[CROSS_MAX_DIGEST_BYTES];
    cross_xof responses;
    cross_digest_cmt(work, digest_cmt);
    cross_xof_init(&responses, params, work->key->backend);
    cross_xof_absorb(&responses, work->y, params->t * params->y_bytes);
    cross_xof_absorb(&responses, digest_chall1, digest_bytes);
    cross_xof_digest(&responses, digest_chall2);
    return memcmp(digest_cmt, signature + at.digest_cmt, digest_bytes) == 0 &&
           memcmp(digest_chall2, signature + at.digest_chall2, digest_bytes) == 0;
}

cross_status cross_verify_digest(const cross_key *key, const uint8_t *signature,
                                 size_t signature_length, const uint8_t *digest)
{
    if (key == NULL || digest == NULL)
        return CROSS_ERROR_ARGUMENT;
    if (signature_length != key->params->set.signature_bytes)
        return CROSS_ERROR_SIGNATURE_LENGTH;
    if (signature == NULL)
        return CROSS_ERROR_ARGUMENT;

    const uint8_t *salt = signature + cross_signature_layout(key->params).salt;
    cross_workspace *work = cross_workspace_new(key, ROLE_VERIFIER, salt);
    if (work == NULL)
        return CROSS_ERROR_MEMORY;
    const bool valid = verify_vartime(work, signature, digest);
    cross_workspace_free(work);
    return valid ? CROSS_OK : CROSS_ERROR_SIGNATURE;
}
