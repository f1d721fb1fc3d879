/* Byte shuffles that move the kept ones of eight candidates to the front. */
#ifndef ENGINE_COMPACT_H
#define ENGINE_COMPACT_H

#include <stdint.h>

/* Byte j of entry m, from the low end, is the position of the j-th set bit of m. */
extern const uint64_t engine_kept_positions[256];

#endif
