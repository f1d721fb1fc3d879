#include "params.h"

#include "engine/names.h"

#define APPLY(macro, ...) macro(__VA_ARGS__)
/* NOLINTBEGIN(bugprone-macro-parentheses): the parts of a name are joined. */
#define SET(before, size, after, shake, sphincs)                                                   \
    APPLY(SLHDSA_PARAMS, before #size after, shake, sphincs, SLHDSA_ROW_##size)
/* NOLINTEND(bugprone-macro-parentheses) */
#define SIX_SETS(before, ...)                                                                      \
    SET(before, 128s, __VA_ARGS__), SET(before, 128f, __VA_ARGS__),                                \
        SET(before, 192s, __VA_ARGS__), SET(before, 192f, __VA_ARGS__),                            \
        SET(before, 256s, __VA_ARGS__), SET(before, 256f, __VA_ARGS__)

static const slhdsa_params sets[SLHDSA_SET_COUNT] = {
    SIX_SETS("SLH-DSA-SHA2-", "", false, false),
    SIX_SETS("SLH-DSA-SHAKE-", "", true, false),
    SIX_SETS("sphincssha2", "simple", false, true),
    SIX_SETS("sphincsshake", "simple", true, true),
};

const slhdsa_set *slhdsa_set_at(size_t index)
{
    return index < SLHDSA_SET_COUNT ? &sets[index].set : NULL;
}

const slhdsa_set *slhdsa_set_by_name(const char *name)
{
    for (size_t i = 0; name != NULL && i < SLHDSA_SET_COUNT; i++) {
        if (engine_same_name(name, sets[i].set.name))
            return &sets[i].set;
    }
    return NULL;
}
