/* Signing that keeps nothing of a round, or only its cmt0, and derives it again for each use.
 *
 * The signer takes no stored matrix: signatures made with a damaged one give the key away. */
#include "hash/secrets.h"
#include "round.h"

/* More than the deepest chain of calls, in an optimised build. On a microcontroller the wiping is
 * itself the deepest, and a frame is smaller. */
enum { STACK_BYTES = __STDC_HOSTED__ ? 8192 : 2048 };

typedef struct signer {
    stream_work *work;
    cross_writer *write;
    void *context;
    bool failed; /* once the writer has, it is not called again */
} signer;

static void emit(signer *it, const uint8_t *bytes, size_t length)
{
    it->failed = it->failed || !it->write(it->context, bytes, length);
}

static const uint8_t *seed_of(stream_work *work, size_t round)
{
    const walk_node leaf = cross_leaf(PARAMS(work), round);
    return cross_walk_seed(&work->walk, &leaf);
}

static uint8_t *kept_cmt0(const stream_work *work, size_t round)
{
    return work->cmt0 + round * PARAMS(work)->set.digest_bytes;
}

/* Key generation, steps 2 to 4. */
static NOINLINE void expand_key(stream_work *work, uint8_t *public_key, const uint8_t *secret_key)
{
    const cross_params *params = PARAMS(work);
    uint8_t seed_e[CROSS_MAX_SECRET_KEY_BYTES];
    cross_key_seeds(&work->xof, params, seed_e, public_key, secret_key);
    cross_stream_load_matrices(work, &(cross_stored_key){.public_key = public_key});
    xof_open(&work->xof, params, seed_e, DOMAIN_EXPONENTS(params));
    round_of(work)->derive_syndrome(work, public_key + params->set.secret_key_bytes);
}

/* 2 and 3. Commit to every round, and hash the commitments. */
static void commit_to_all(stream_work *work)
{
    const cross_params *params = PARAMS(work);
    const walk_node root = root_node(params);
    uint8_t digest[MAX_DIGEST_BYTES];
    for (size_t round = 0; round < params->t; round++) {
        const walk_node leaf = cross_leaf(params, round);
        const uint8_t *seed = cross_walk_seed(&work->walk, &leaf);
        cross_stream_cmt1(work, round, seed, digest);
        cthash_absorb(&work->cmt1_hash, digest, params->set.digest_bytes);
        round_of(work)->commit(work, round, seed, digest);
        if (work->cmt0 != NULL)
            memcpy(kept_cmt0(work, round), digest, params->set.digest_bytes);
        cross_walk_fold(&work->walk, &root, &leaf, digest);
    }
    cross_digest_cmt(&work->cmt1_hash, params, work->digest_cmt, digest);
}

/* 4 to 6. Derive the first challenge, hash the responses, and derive the second. */
static void respond_to_all(stream_work *work, const uint8_t *message_digest)
{
    cross_stream_challenge1(work, message_digest);
    for (size_t round = 0; round < PARAMS(work)->t; round++)
        cross_stream_hash_y(work, round, seed_of(work, round));
    cross_digest_chall2(&work->y_hash, PARAMS(work), work->digest_chall2, work->digest_chall1);
    /* digest_chall2 is a field of the signature. */
    ct_declassify(work->digest_chall2, sizeof work->digest_chall2);
    cross_stream_challenge2_vartime(work);
}

static void emit_seed(signer *it, const walk_node *node)
{
    emit(it, cross_walk_seed(&it->work->walk, node), PARAMS(it->work)->seed_bytes);
}

static void emit_digest(signer *it, const walk_node *node)
{
    stream_work *work = it->work;
    const size_t size = PARAMS(work)->set.digest_bytes;
    uint8_t digest[MAX_DIGEST_BYTES];
    for (size_t round = node->rounds.first; round < node->rounds.end; round++) {
        const walk_node leaf = cross_leaf(PARAMS(work), round);
        if (work->cmt0 != NULL)
            memcpy(digest, kept_cmt0(work, round), size);
        else
            round_of(work)->commit(work, round, cross_walk_seed(&work->walk, &leaf), digest);
        cross_walk_fold(&work->walk, node, &leaf, digest);
    }
    emit(it, digest, size);
}

/* Writes an entry of `size` bytes for each node of the cover, by rising or falling number, and then
 * the padding. */
static void emit_cover(signer *it, void (*emit_entry)(signer *, const walk_node *), size_t size,
                       bool rising)
{
    static const uint8_t zeros[MAX_DIGEST_BYTES];
    const cross_params *params = PARAMS(it->work);
    const size_t levels = cross_leaf(params, 0).level;
    size_t entries = 0;
    for (size_t pass = 0; pass < levels; pass++) {
        const size_t level = rising ? pass + 1 : levels - pass;
        for (size_t done = 0; done < params->t && !it->failed;) {
            const size_t round = rising ? done : params->t - 1 - done;
            const walk_node node = cross_cover_node_vartime(params, it->work->seeded, round);
            if (node.level == level && it->work->seeded[round]) {
                emit_entry(it, &node);
                entries++;
            }
            done += node.rounds.end - node.rounds.first;
        }
    }
    for (; entries < params->tree_nodes; entries++)
        emit(it, zeros, size);
}

/* 7. Reveal the seeds of the seeded rounds, and cmt1, y and v of the answered ones. */
static void reveal(signer *it)
{
    stream_work *work = it->work;
    const cross_params *params = PARAMS(work);
    const size_t size = params->set.digest_bytes;
    emit(it, work->salt, size);
    emit(it, work->digest_cmt, size);
    emit(it, work->digest_chall2, size);
    emit_cover(it, emit_seed, params->seed_bytes, true);
    emit_cover(it, emit_digest, size, proof_rises(params));
    for (size_t round = 0; round < params->t && !it->failed; round++) {
        if (!work->seeded[round]) {
            cross_stream_cmt1(work, round, seed_of(work, round), work->scratch);
            emit(it, work->scratch, size);
        }
    }
    for (size_t round = 0; round < params->t && !it->failed; round++) {
        if (!work->seeded[round]) {
            round_of(work)->respond(work, round, seed_of(work, round), true);
            emit(it, work->scratch, params->y_bytes + params->v_bytes);
        }
    }
}

static NOINLINE void sign(signer *it, const uint8_t *digest, const uint8_t *randomness)
{
    stream_work *work = it->work;
    const walk_node root = root_node(PARAMS(work));
    /* 1. Plant the root seed. */
    memcpy(work->salt, randomness + PARAMS(work)->seed_bytes, PARAMS(work)->set.digest_bytes);
    cross_walk_plant(&work->walk, &root, randomness);
    commit_to_all(work);
    respond_to_all(work, digest);
    reveal(it);
}

static cross_status start_signing(stream_work **work, const cross_set *set,
                                  const uint8_t *secret_key, size_t secret_key_length, void *memory,
                                  size_t length)
{
    const cross_status status = cross_check_key_length(set, secret_key, secret_key_length, true);
    if (status != CROSS_OK)
        return status;
    const bool roomy = length >= cross_stream_memory_bytes(set, CROSS_STREAM_SIGN_FASTER);
    return cross_stream_start(work, set, roomy ? CROSS_STREAM_SIGN_FASTER : CROSS_STREAM_SIGN,
                              memory, length);
}

cross_status cross_sign_stream(const cross_set *set, cross_writer *write, void *context,
                               const uint8_t *digest, const uint8_t *secret_key,
                               size_t secret_key_length, const uint8_t *randomness, void *memory,
                               size_t memory_length)
{
    if (write == NULL || !cross_is_digest(digest) || randomness == NULL)
        return CROSS_ERROR_ARGUMENT;
    signer it = {.write = write, .context = context};
    const cross_status status =
        start_signing(&it.work, set, secret_key, secret_key_length, memory, memory_length);
    if (status != CROSS_OK)
        return status;
    /* The public key is of no use here, and a round's scratch has room for it. */
    expand_key(it.work, it.work->scratch, secret_key);
    sign(&it, digest, randomness);
    cthash_wipe(it.work, it.work->bytes);
    cthash_wipe_stack_bytes(STACK_BYTES);
    return it.failed ? CROSS_ERROR_STREAM : CROSS_OK;
}

cross_status cross_derive_public_key_stream(const cross_set *set, uint8_t *public_key,
                                            const uint8_t *secret_key, size_t secret_key_length,
                                            void *memory, size_t memory_length)
{
    if (public_key == NULL)
        return CROSS_ERROR_ARGUMENT;
    stream_work *work = NULL;
    const cross_status status =
        start_signing(&work, set, secret_key, secret_key_length, memory, memory_length);
    if (status != CROSS_OK)
        return status;
    expand_key(work, public_key, secret_key);
    cthash_wipe(work, work->bytes);
    cthash_wipe_stack_bytes(STACK_BYTES);
    return CROSS_OK;
}

static NOINLINE void hedge(const cross_params *params, uint8_t *randomness, const uint8_t *digest,
                           const uint8_t *secret_key)
{
    cthash_sponge xof;
    cthash_init(&xof, &cthash_keccak_portable, params->rate);
    cross_hedge_randomness(&xof, params, randomness, secret_key, digest);
}

cross_status cross_hedge_stream(const cross_set *set, uint8_t *randomness, const uint8_t *digest,
                                const uint8_t *secret_key, size_t secret_key_length)
{
    if (randomness == NULL || digest == NULL)
        return CROSS_ERROR_ARGUMENT;
    const cross_status status = cross_check_key_length(set, secret_key, secret_key_length, true);
    if (status == CROSS_OK) {
        hedge(params_of(set), randomness, digest, secret_key);
        cthash_wipe_stack_bytes(STACK_BYTES);
    }
    return status;
}
