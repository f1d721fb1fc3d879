/* Words in lanes, for a file that is compiled once for each width: engine_add_widths in CMake does
 * that. C's operators act on every lane, a number stands for itself in every lane,
 * and `words[i][lane]` is one word. */
#ifndef HASH_LANES_WORDS_H
#define HASH_LANES_WORDS_H

#include "hash/compiler.h"

#ifndef CTHASH_WIDTH
#define CTHASH_WIDTH portable
#define CTHASH_VECTOR_BYTES 0
#endif

/* `name`_portable, `name`_avx2 and so on. */
#define FOR_THIS_WIDTH(name) CONCAT(name##_, CTHASH_WIDTH)

enum { LANES32 = MAX(CTHASH_VECTOR_BYTES / 4, 1), LANES64 = MAX(CTHASH_VECTOR_BYTES / 8, 1) };

typedef uint32_t lanes32 __attribute__((vector_size(4 * LANES32), may_alias));
typedef uint64_t lanes64 __attribute__((vector_size(8 * LANES64), may_alias));

INLINE lanes32 broadcast32(uint32_t value)
{
    return (lanes32){0} + value;
}

INLINE lanes64 broadcast64(uint64_t value)
{
    return (lanes64){0} + value;
}

/* 0 in the first lane, 1 in the next, and so on. */
INLINE lanes32 lane_numbers32(void)
{
    static const _Alignas(lanes32) uint32_t numbers[] = {SIXTEEN(+)};
    return *(const lanes32 *)numbers;
}

INLINE lanes64 lane_numbers64(void)
{
    static const _Alignas(lanes64) uint64_t numbers[] = {EIGHT(+)};
    return *(const lanes64 *)numbers;
}

#endif
