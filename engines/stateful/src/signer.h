#ifndef STATEFUL_SIGNER_H
#define STATEFUL_SIGNER_H

#include "slice.h"

/* A level keeps the crown of a tree, which is its upper rows. If those stop short of the leaves, it
 * also keeps a twig: the whole subtree below the crown that holds the signing leaf. There are two
 * of each, for even and odd numbers, so that the next one grows while this one signs. */
typedef struct signer_level {
    slice crowns[2];
    slice twigs[2];
    /* Whether the signer's `upper_parts` has this level's part, and for which of its leaves. */
    bool has_signed;
    uint64_t signed_leaf;
} signer_level;

struct stateful_signer {
    secret_key key;
    engine_options options;
    stateful_progress *progress;
    void *progress_context;
    signer_level levels[STATEFUL_MAX_LEVELS];
    /* Work since the last import or export, in about the time of a SHA-256 block in lanes. */
    uint64_t unsaved_work;
    /* A signature with the parts of every level but the lowest. The slices' nodes follow it. */
    uint8_t upper_parts[];
};

/* As stateful_signer_new, for parameters that were parsed here, and settled options. */
stateful_status stateful_signer_load(stateful_signer **signer, const stateful_params *params,
                                     const uint8_t *seed, unsigned cached_height,
                                     const engine_options *options, const engine_backend *backend);

/* As stateful_hazardous_sign_at. Given a `public_key`, it verifies its result and wipes a bad one.
 */
stateful_status stateful_sign(stateful_signer *signer, uint64_t index, uint8_t *signature,
                              const engine_message *message, const uint8_t *public_key);

enum { SLICES_PER_LEVEL = 4 };

INLINE size_t slice_count(const stateful_signer *signer)
{
    return SLICES_PER_LEVEL * signer->key.params.levels;
}

INLINE slice *slice_at(const stateful_signer *signer, size_t index)
{
    signer_level *level = (signer_level *)&signer->levels[index / SLICES_PER_LEVEL];
    return index % SLICES_PER_LEVEL < 2 ? &level->crowns[index % 2] : &level->twigs[index % 2];
}

#endif
