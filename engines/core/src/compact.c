#include "engine/compact.h"

/* Going through the bits from the top, each set one pushes its position in at the low end. */
#define IS_SET(m, bit) (1 & (m) >> (bit))
#define PUSH(m, bit, above) ((above) << 8 * IS_SET(m, bit) | IS_SET(m, bit) * (uint64_t)(bit))
#define HIGH_HALF(m) PUSH(m, 4, PUSH(m, 5, PUSH(m, 6, PUSH(m, 7, UINT64_C(0)))))
#define ENTRY(m) PUSH(m, 0, PUSH(m, 1, PUSH(m, 2, PUSH(m, 3, HIGH_HALF(m)))))
#define ENTRIES_4(m) ENTRY(m), ENTRY((m) + 1), ENTRY((m) + 2), ENTRY((m) + 3)
#define ENTRIES_16(m) ENTRIES_4(m), ENTRIES_4((m) + 4), ENTRIES_4((m) + 8), ENTRIES_4((m) + 12)
#define ENTRIES_64(m)                                                                              \
    ENTRIES_16(m), ENTRIES_16((m) + 16), ENTRIES_16((m) + 32), ENTRIES_16((m) + 48)

const uint64_t engine_kept_positions[256] = {ENTRIES_64(0), ENTRIES_64(64), ENTRIES_64(128),
                                             ENTRIES_64(192)};
