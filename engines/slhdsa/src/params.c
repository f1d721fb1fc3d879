#include "params.h"

#include "engine/names.h"

#define SET(name, shake, sphincs, n, d, h, a, k)                                                   \
    {                                                                                              \
        {name,                                                                                     \
         (n) / 4 - 3,                                                                              \
         shake,                                                                                    \
         sphincs,                                                                                  \
         2 * (size_t)(n),                                                                          \
         4 * (size_t)(n),                                                                          \
         (size_t)(n) * (1 + (k) * (1 + (a)) + (d) * (2 * (n) + 3 + (h))),                          \
         3 * (size_t)(n),                                                                          \
         n},                                                                                       \
            n, d, h, a, k, 2 * (n) + 3                                                             \
    }

/* clang-format off */
#define SIX_SETS(before, after, shake, sphincs)                                                    \
    /*                                        n   d  h'  a   k */                                  \
    SET(before "128s" after, shake, sphincs, 16,  7, 9, 12, 14),                                   \
    SET(before "128f" after, shake, sphincs, 16, 22, 3,  6, 33),                                   \
    SET(before "192s" after, shake, sphincs, 24,  7, 9, 14, 17),                                   \
    SET(before "192f" after, shake, sphincs, 24, 22, 3,  8, 33),                                   \
    SET(before "256s" after, shake, sphincs, 32,  8, 8, 14, 22),                                   \
    SET(before "256f" after, shake, sphincs, 32, 17, 4,  9, 35)
/* clang-format on */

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
