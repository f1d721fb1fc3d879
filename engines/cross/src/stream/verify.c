/* Verification in one pass over the rounds. Each byte of the signature is read exactly once. */
#include "round.h"

typedef struct verifier {
    stream_work *work;
    const cross_source *signature;
    signature_layout at;
    /* The first error. From then on nothing is read, and the buffers keep what they had. */
    cross_status status;
    size_t cover_size, answered;
    uint16_t next_entry[MAX_LEVELS]; /* of `path`, for each level of the cover */
    uint8_t digest[MAX_DIGEST_BYTES];
} verifier;

/* Reads entry `index` of a field, and returns whether all is still well. */
static bool fetch(verifier *it, void *bytes, size_t field, size_t index, size_t size)
{
    if (it->status == CROSS_OK &&
        !it->signature->read(it->signature->context, field + index * size, bytes, size))
        it->status = CROSS_ERROR_STREAM;
    return it->status == CROSS_OK;
}

static void require(verifier *it, bool condition)
{
    if (it->status == CROSS_OK && !condition)
        it->status = CROSS_ERROR_SIGNATURE;
}

/* `path` runs level by level, and the walk meets the nodes of each level in that order. */
static void count_cover(verifier *it)
{
    const stream_work *work = it->work;
    for (size_t round = 0; round < PARAMS(work)->t;) {
        const walk_node node = cross_cover_node_vartime(PARAMS(work), work->seeded, round);
        for (size_t level = node.level + 1; level < MAX_LEVELS; level++)
            it->next_entry[level] += work->seeded[round];
        it->cover_size += work->seeded[round];
        round = node.rounds.end;
    }
}

static void check_padding(verifier *it)
{
    const cross_params *params = PARAMS(it->work);
    for (size_t entry = it->cover_size; entry < params->tree_nodes; entry++) {
        if (fetch(it, it->digest, it->at.path, entry, params->seed_bytes))
            require(it, all_zero(it->digest, params->seed_bytes));
        if (fetch(it, it->digest, it->at.proof, entry, params->set.digest_bytes))
            require(it, all_zero(it->digest, params->set.digest_bytes));
    }
}

/* 1. Derive both challenges, which give the cover. */
static void start(verifier *it, const uint8_t *message_digest)
{
    stream_work *work = it->work;
    const size_t size = PARAMS(work)->set.digest_bytes;
    fetch(it, work->salt, it->at.salt, 0, size);
    fetch(it, work->digest_cmt, it->at.digest_cmt, 0, size);
    if (!fetch(it, work->digest_chall2, it->at.digest_chall2, 0, size))
        return;
    cross_stream_challenge1(work, message_digest);
    cross_stream_challenge2_vartime(work);
    count_cover(it);
    check_padding(it);
}

/* 2. Below a node of the cover, compute cmt1 and y as the signer did. Its digest is in `proof`. */
static void replay(verifier *it, const walk_node *node)
{
    stream_work *work = it->work;
    const cross_params *params = PARAMS(work);
    const size_t size = params->set.digest_bytes;
    const size_t entry = it->next_entry[node->level]++;
    if (!fetch(it, it->digest, it->at.path, entry, params->seed_bytes))
        return;
    cross_walk_plant(&work->walk, node, it->digest);
    for (size_t round = node->rounds.first; round < node->rounds.end; round++) {
        const walk_node leaf = cross_leaf(params, round);
        const uint8_t *seed = cross_walk_seed(&work->walk, &leaf);
        cross_stream_cmt1(work, round, seed, it->digest);
        cthash_absorb(&work->cmt1_hash, it->digest, size);
        cross_stream_hash_y(work, round, seed);
    }
    fetch(it, it->digest, it->at.proof, proof_entry(params, it->cover_size, entry), size);
}

/* 3. Read cmt1, y and v of an answered round, and compute its cmt0. */
static void check_answer(verifier *it, size_t round)
{
    stream_work *work = it->work;
    const cross_params *params = PARAMS(work);
    const size_t size = params->set.digest_bytes;
    const size_t entry = it->answered++;
    fetch(it, it->digest, it->at.cmt1, entry, size);
    if (!fetch(it, work->scratch, it->at.responses, entry, params->y_bytes + params->v_bytes))
        return;
    cthash_absorb(&work->cmt1_hash, it->digest, size);
    cthash_absorb(&work->y_hash, work->scratch, params->y_bytes);
    require(it, round_of(work)->check(work, round, it->digest));
}

/* 4. Both digests must come out as the signature has them. it->digest is the root. */
static void compare_digests(verifier *it)
{
    stream_work *work = it->work;
    const size_t size = PARAMS(work)->set.digest_bytes;
    cross_digest_cmt(&work->cmt1_hash, PARAMS(work), it->digest, it->digest);
    require(it, memcmp(it->digest, work->digest_cmt, size) == 0);
    cross_digest_chall2(&work->y_hash, PARAMS(work), it->digest, work->digest_chall1);
    require(it, memcmp(it->digest, work->digest_chall2, size) == 0);
}

static NOINLINE cross_status verify_vartime(stream_work *work, const cross_source *signature,
                                            const uint8_t *digest)
{
    const cross_params *params = PARAMS(work);
    const walk_node root = root_node(params);
    verifier it = {.work = work, .signature = signature, .at = cross_signature_layout(params)};
    start(&it, digest);
    for (size_t round = 0; round < params->t && it.status == CROSS_OK;) {
        const walk_node node = cross_cover_node_vartime(params, work->seeded, round);
        if (work->seeded[round])
            replay(&it, &node);
        else
            check_answer(&it, round);
        cross_walk_fold(&work->walk, &root, &node, it.digest);
        round = node.rounds.end;
    }
    compare_digests(&it);
    return it.status;
}

cross_status cross_verify_stream(const cross_stored_key *key, const cross_source *signature,
                                 const uint8_t *digest, void *memory, size_t memory_length)
{
    if (key == NULL || signature == NULL || signature->read == NULL || !cross_is_digest(digest))
        return CROSS_ERROR_ARGUMENT;
    const cross_set *set = key->set;
    const cross_stream_task task = key->matrix ? CROSS_STREAM_VERIFY_EXPANDED : CROSS_STREAM_VERIFY;
    stream_work *work = NULL;
    cross_status status =
        cross_check_key_length(set, key->public_key, key->public_key_length, false);
    if (status == CROSS_OK)
        status = cross_stream_start(&work, set, task, memory, memory_length);
    if (status != CROSS_OK)
        return status;
    if (!round_of(work)->load_syndrome(work, key->public_key + set->secret_key_bytes))
        return CROSS_ERROR_KEY_ENCODING;
    if (signature->length != set->signature_bytes)
        return CROSS_ERROR_SIGNATURE_LENGTH;
    status = cross_stream_load_matrices(work, key);
    return status == CROSS_OK ? verify_vartime(work, signature, digest) : status;
}
