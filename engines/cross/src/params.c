#include "params.h"

#include "engine/names.h"
#include "rows.h"

enum { FLAT_fast = true, FLAT_balanced = false, FLAT_small = false };

#define SEED(shape) SHAPE_##shape(GET_SEED_BYTES)
#define RESPONSE(shape) (SHAPE_##shape(GET_Y_BYTES) + SHAPE_##shape(GET_V_BYTES))
/* clang-format off */
#define SET(row) SET_OF(row)
#define SET_OF(shape_name, corner, rounds, seeded, nodes, bits_chall1, bits_chall2)                \
    {                                                                                              \
        .set.name = "CROSS" #shape_name #corner,                                                   \
        .set.category = SHAPE_##shape_name(GET_LAMBDA) / 32 - 3,                                   \
        .set.public_key_bytes = 2 * SEED(shape_name) + SHAPE_##shape_name(GET_S_BYTES),            \
        .set.secret_key_bytes = 2 * SEED(shape_name),                                              \
        .set.signature_bytes =                                                                     \
            CROSS_SIGNATURE_BYTES(SEED(shape_name), RESPONSE(shape_name), rounds, seeded, nodes),  \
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

#define CORNERS(shape)                                                                             \
    SET(CROSS_ROW_cross##shape##fast), SET(CROSS_ROW_cross##shape##balanced),                      \
        SET(CROSS_ROW_cross##shape##small)

static const cross_params sets[CROSS_SET_COUNT] = {CORNERS(rsdp128),  CORNERS(rsdp192),
                                                   CORNERS(rsdp256),  CORNERS(rsdpg128),
                                                   CORNERS(rsdpg192), CORNERS(rsdpg256)};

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
