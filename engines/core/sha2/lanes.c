/* SHA-2 with one message in each lane. Compiled once for each width. */
#include "hash/lanes.h"

#include "functions.h"

#if CTHASH_VECTOR_BYTES > 0
typedef lanes32 word32;
typedef lanes64 word64;
/* The lanes of a lanes32 that fill a lanes64. */
typedef uint32_t part32 __attribute__((vector_size(4 * LANES64), may_alias));
#define WIDEN(part) __builtin_convertvector(part, word64)
#define NARROW(word) __builtin_convertvector(word, part32)
#else
typedef uint32_t word32 __attribute__((may_alias));
typedef uint64_t word64;
typedef word32 part32;
#define WIDEN(part) ((word64)(part))
#define NARROW(word) ((part32)(word))
#endif

#if __STDC_HOSTED__
#include "rounds.h"
#endif
#if CTHASH_VECTOR_BYTES == 0
#define sha256_compress cthash_sha256_words
#define sha512_compress cthash_sha512_words
#endif

enum { PARTS = LANES32 / LANES64, STEADY_WORDS = 5 /* of a header, which a chain never changes */ };

void FOR_THIS_WIDTH(cthash_sha256_lanes)(void *state, const void *block, size_t used)
{
    (void)used;
    word32 w[16];
    UNROLL_FULLY
    for (size_t i = 0; i < 16; i++)
        w[i] = ((const word32 *)block)[i];
    sha256_compress(state, w);
}

INLINE word64 join_halves(const part32 *halves, size_t word)
{
    return WIDEN(halves[2 * word * PARTS]) << 32 | WIDEN(halves[(2 * word + 1) * PARTS]);
}

void FOR_THIS_WIDTH(cthash_sha512_lanes)(void *state, const void *block, size_t used)
{
    for (size_t part = 0; part * LANES64 < used; part++) {
        part32 *halves = (part32 *)state + part;
        word64 joined[8];
        word64 w[16];
        UNROLL
        for (size_t i = 0; i < 8; i++)
            joined[i] = join_halves(halves, i);
        UNROLL_FULLY
        for (size_t i = 0; i < 16; i++)
            w[i] = join_halves((const part32 *)block + part, i);
        sha512_compress(joined, w);
        UNROLL
        for (size_t i = 0; i < 8; i++) {
            halves[2 * i * PARTS] = NARROW(joined[i] >> 32);
            halves[(2 * i + 1) * PARTS] = NARROW(joined[i]);
        }
    }
}

/* The block of one step. `counter` is the header's last word, and `shift` the bits that it has. */
INLINE void lay_out(word32 w[16], const word32 *header, word32 counter, unsigned shift,
                    const word32 *value, size_t words, uint32_t message_bytes)
{
    const word32 zero = {0};
    UNROLL_FULLY
    for (size_t i = 0; i < 15; i++)
        w[i] = i < STEADY_WORDS ? header[i] : zero;
    word32 carry = counter;
    UNROLL
    for (size_t i = 0; i < words; i++) {
        w[STEADY_WORDS + i] = carry | value[i] >> shift;
        carry = value[i] << (32 - shift);
    }
    w[STEADY_WORDS + words] = carry | UINT32_C(0x80000000) >> shift;
    w[15] = zero + 8 * message_bytes;
}

#if __STDC_HOSTED__
/* gcc would broadcast a constant that it knows from a general register, which takes a vector unit.
 * From memory it takes none. */
INLINE const uint32_t *in_memory(const uint32_t *table)
{
    if (LANES32 > 1)
        __asm__ volatile("" : "+r"(table));
    return table;
}

/* With `words` a constant, the compiler drops the block's zeros and the digest's unused end, and
 * takes the header's part of the schedule out of the loop. Its rounds are taken out here. */
INLINE void walk(word32 *restrict value, const word32 *restrict header,
                 const sha256_chain *restrict chain, size_t steps, size_t words)
{
    const unsigned shift = 8 * (chain->header_bytes % 4);
    word32 counter = header[STEADY_WORDS];
    const word32 *starts = LANES32 > 1 ? chain->starts : NULL;
    word32 start[8], early[8];
    UNROLL
    for (size_t i = 0; i < 8; i++) {
        start[i] = (word32){0} + chain->start[i];
        if (starts != NULL)
            start[i] = starts[i];
        early[i] = start[i];
    }
    UNROLL_ROUNDS
    for (size_t t = 0; t < STEADY_WORDS; t++)
        sha256_round(early, header[t] + sha256_constants[t]);

    for (; steps > 0; steps--, counter += UINT32_C(1) << (32 - shift)) {
        word32 w[16];
        word32 v[8];
        const uint32_t *constants = in_memory(sha256_constants);
        lay_out(w, header, counter, shift, value, words, chain->message_bytes);
        UNROLL
        for (size_t i = 0; i < 8; i++)
            v[i] = early[i];
        UNROLL_ROUNDS
        for (size_t t = STEADY_WORDS; t < 64; t++)
            sha256_round(v, (t < 16 ? w[t] : sha256_schedule(w, t)) + constants[t]);
        UNROLL
        for (size_t i = 0; i < words; i++)
            value[i] = v[i] + start[i];
    }
}

void FOR_THIS_WIDTH(cthash_sha256_chain)(void *value, const void *header, const sha256_chain *chain,
                                         size_t steps, size_t used)
{
    (void)used;
    if (chain->value_bytes == 16)
        walk(value, header, chain, steps, 4);
    else if (chain->value_bytes == 24)
        walk(value, header, chain, steps, 6);
    else
        walk(value, header, chain, steps, 8);
}
#else
/* A small device has room for one copy of the rounds. */
void cthash_sha256_chain_portable(void *value, const void *header, const sha256_chain *chain,
                                  size_t steps, size_t used)
{
    (void)used;
    const unsigned shift = 8 * (chain->header_bytes % 4);
    word32 counter = ((const word32 *)header)[STEADY_WORDS];
    for (; steps > 0; steps--, counter += UINT32_C(1) << (32 - shift)) {
        word32 w[16];
        lay_out(w, header, counter, shift, value, chain->value_bytes / 4, chain->message_bytes);
        memcpy(value, chain->start, sizeof chain->start);
        sha256_compress(value, w);
    }
}
#endif
