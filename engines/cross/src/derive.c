#include "derive.h"

#include "hash/secrets.h"

void cross_key_seeds(cthash_sponge *xof, const cross_params *params, uint8_t *seed_e,
                     uint8_t *seed_pk, const uint8_t *secret_key)
{
    const size_t size = params->set.secret_key_bytes;
    xof_open(xof, params, secret_key, DOMAIN_KEY_SEEDS(params));
    cthash_squeeze(xof, seed_e, size);
    cthash_squeeze(xof, seed_pk, size);
    /* seed_pk is the first part of the public key. */
    ct_declassify(seed_pk, size);
}

void cross_hedge_randomness(cthash_sponge *xof, const cross_params *params, uint8_t *randomness,
                            const uint8_t *secret_key, const uint8_t *digest)
{
    const cross_set *set = &params->set;
    xof_restart(xof);
    cthash_absorb(xof, secret_key, set->secret_key_bytes);
    cthash_absorb(xof, randomness, set->randomness_bytes);
    cthash_absorb(xof, digest, set->digest_bytes);
    /* One secret key is valid in six sets, which must not share a root seed either. */
    cthash_absorb(xof, (const uint8_t *)set->name, strlen(set->name));
    xof_finish(xof, DOMAIN_HEDGE);
    cthash_squeeze(xof, randomness, set->randomness_bytes);
}

void cross_digest_cmt(cthash_sponge *cmt1_hash, const cross_params *params, uint8_t *digest_cmt,
                      const uint8_t *root)
{
    const size_t size = params->set.digest_bytes;
    uint8_t digest_cmt1[CROSS_MAX_DIGEST_BYTES];
    xof_digest(cmt1_hash, params, digest_cmt1);
    xof_restart(cmt1_hash);
    cthash_absorb(cmt1_hash, root, size);
    cthash_absorb(cmt1_hash, digest_cmt1, size);
    xof_digest(cmt1_hash, params, digest_cmt);
}

void cross_digest_chall2(cthash_sponge *y_hash, const cross_params *params, uint8_t *digest_chall2,
                         const uint8_t *digest_chall1)
{
    cthash_absorb(y_hash, digest_chall1, params->set.digest_bytes);
    xof_digest(y_hash, params, digest_chall2);
}

_Static_assert(MAX_ROUNDS <= 1 << 10, "a candidate has at most ten bits");

void cross_shuffle_vartime(const cross_params *params, bool *b, uint8_t *stream, uint16_t *offsets)
{
    memset(stream + params->chall2_bytes, 0, SHUFFLE_SLACK);
    memset(b, 0, params->t);
    memset(b, 1, params->w);

    /* Reading the candidates first keeps the swaps, which may hit the same entry, off that path. */
    size_t position = 0;
    size_t i = 0;
    for (unsigned width = 10; width > 0; width--) {
        /* Candidates have this width while t - i is above half of their range. */
        const size_t floor = width > 1 ? (size_t)1 << (width - 1) : 0;
        for (; params->t - i > floor; position += width) {
            const uint64_t window = load_le64(stream + MIN(position / 8, params->chall2_bytes));
            const size_t candidate = (window >> (position % 8)) & ((1U << width) - 1);
            /* A rejected one is overwritten: a branch here would often mispredict. */
            offsets[i] = (uint16_t)candidate;
            i += candidate + i < params->t;
        }
    }
    for (i = 0; i < params->t; i++) {
        const bool swapped = b[i + offsets[i]];
        b[i + offsets[i]] = b[i];
        b[i] = swapped;
    }
}
