#include "params.h"

#include "engine/names.h"

enum { FLAT_fast = true, FLAT_balanced = false, FLAT_small = false };

#define SEED(shape) SHAPE_##shape(GET_SEED_BYTES)
#define RESPONSE(shape) (SHAPE_##shape(GET_Y_BYTES) + SHAPE_##shape(GET_V_BYTES))
/* clang-format off */
#define SET(shape_name, corner, rounds, seeded, nodes, bits_chall1, bits_chall2)                   \
    {                                                                                              \
        .set.name = "CROSS" #shape_name #corner,                                                   \
        .set.category = SHAPE_##shape_name(GET_LAMBDA) / 32 - 3,                                   \
        .set.public_key_bytes = 2 * SEED(shape_name) + SHAPE_##shape_name(GET_S_BYTES),            \
        .set.secret_key_bytes = 2 * SEED(shape_name),                                              \
        .set.signature_bytes =                                                                     \
            SEED(shape_name) * (6 + 3 * (nodes)) +                                                 \
            (2 * SEED(shape_name) + RESPONSE(shape_name)) * ((rounds) - (seeded)),                 \
        .set.randomness_bytes = 3 * SEED(shape_name),                                              \
        .set.digest_bytes = 2 * SEED(shape_name),                                                  \
        .shape = SHAPE_INDEX_##shape_name,                                                         \
        .flat_trees = FLAT_##corner,                                                               \
        .t = (rounds),                                                                             \
        .w = (seeded),                                                                             \
        .tree_nodes = (nodes),                                                                     \
        .rate = SHAPE_##shape_name(GET_RATE),                                                      \
        .seed_bytes = SEED(shape_name),                                                            \
        .y_bytes = SHAPE_##shape_name(GET_Y_BYTES),                                                \
        .v_bytes = SHAPE_##shape_name(GET_V_BYTES),                                                \
        .chall1_bytes = CEIL_DIV(bits_chall1, 8),                                                  \
        .chall2_bytes = CEIL_DIV(bits_chall2, 8),                                                  \
    }
/* clang-format on */

static const cross_params sets[CROSS_SET_COUNT] = {
    /* shape, corner, t, w, tree_nodes, bits_chall1, bits_chall2 */
    SET(rsdp128, fast, 157, 82, 82, 1421, 3656),
    SET(rsdp128, balanced, 256, 215, 108, 2170, 4776),
    SET(rsdp128, small, 520, 488, 129, 4130, 10390),
    SET(rsdp192, fast, 239, 125, 125, 2163, 5264),
    SET(rsdp192, balanced, 384, 321, 165, 3255, 8586),
    SET(rsdp192, small, 580, 527, 184, 4718, 12880),
    SET(rsdp256, fast, 321, 167, 167, 2905, 8343),
    SET(rsdp256, balanced, 512, 427, 220, 4347, 10746),
    SET(rsdp256, small, 832, 762, 251, 6734, 18150),
    SET(rsdpg128, fast, 147, 76, 76, 1647, 3472),
    SET(rsdpg128, balanced, 256, 220, 101, 2682, 4776),
    SET(rsdpg128, small, 512, 484, 117, 5085, 9153),
    SET(rsdpg192, fast, 224, 119, 119, 2502, 5128),
    SET(rsdpg192, balanced, 268, 196, 138, 2925, 6444),
    SET(rsdpg192, small, 512, 463, 165, 5238, 9981),
    SET(rsdpg256, fast, 300, 153, 153, 3357, 7929),
    SET(rsdpg256, balanced, 356, 258, 185, 3897, 8937),
    SET(rsdpg256, small, 642, 575, 220, 6597, 15140),
};

const cross_set *cross_set_at(size_t index)
{
    return index < CROSS_SET_COUNT ? &sets[index].set : NULL;
}

const cross_set *cross_set_by_name(const char *name)
{
    for (size_t i = 0; name != NULL && i < CROSS_SET_COUNT; i++) {
        if (engine_same_name(name, sets[i].set.name))
            return &sets[i].set;
    }
    return NULL;
}

signature_layout cross_signature_layout(const cross_params *params)
{
    const size_t digest = params->set.digest_bytes;
    signature_layout at = {
        .salt = 0, .digest_cmt = digest, .digest_chall2 = 2 * digest, .path = 3 * digest};
    at.proof = at.path + params->tree_nodes * params->seed_bytes;
    at.cmt1 = at.proof + params->tree_nodes * digest;
    at.responses = at.cmt1 + (params->t - params->w) * digest;
    return at;
}

cross_status cross_check_key_length(const cross_set *set, const uint8_t *packed, size_t length,
                                    bool secret)
{
    if (set == NULL)
        return CROSS_ERROR_ARGUMENT;
    if (length != (secret ? set->secret_key_bytes : set->public_key_bytes))
        return CROSS_ERROR_KEY_LENGTH;
    return packed ? CROSS_OK : CROSS_ERROR_ARGUMENT;
}
