/* Keccak-f[1600] for each instruction set: on one state, and on several side by side in lanes.
 *
 * Most callers want sponge.h, batch.h or queue.h, and only pass an implementation to them. */
#ifndef HASH_KECCAK_H
#define HASH_KECCAK_H

#include "hash/compiler.h"

enum { KECCAK_WORDS = 25, MAX_LANES = 8 };

/* Rates in bytes. That of SHA3-n is 200 - n / 4. */
enum { SHAKE128_RATE = 168, SHAKE256_RATE = 136, SHA3_256_RATE = 136, SHA3_512_RATE = 72 };
/* The byte that follows a message: its domain bits, and the first bit of the padding. */
enum { SHAKE_SUFFIX = 0x1f, SHA3_SUFFIX = 0x06 };
#define KECCAK_LAST_PADDING (UINT64_C(1) << 63)

/* States side by side: word i of lane j is words[i * lanes + j]. */
typedef struct keccak_states {
    _Alignas(ALIGNMENT) uint64_t words[KECCAK_WORDS * MAX_LANES];
} keccak_states;

/* Messages of one size, to be hashed side by side. Each is its own words, then words that all
 * share, then a last word of its own: up to 7 more bytes, the suffix byte, and zeros.
 * Sizes count 64-bit words, and no other byte is read or written. */
typedef struct keccak_messages {
    size_t rate;
    size_t own_words;
    size_t shared_words;
    size_t output_words;
    const uint8_t *shared;
    size_t count; /* lanes past this many repeat a message */
    const uint8_t *own[MAX_LANES];
    uint64_t last[MAX_LANES];
    uint8_t *outputs[MAX_LANES];
    /* Unless this is NULL, lane 0 holds this state and no message. Each permutation applies to it,
     * and then adds a block of its input. The lane's pointers must repeat those of another. */
    uint64_t *passenger;
    const uint8_t *passenger_input;
} keccak_messages;

struct cthash_queue;
struct cthash_job;
typedef bool cthash_taker(struct cthash_job *job, const uint8_t *block);

typedef struct keccak_lanes {
    size_t lanes;
    void (*permute)(keccak_states *states);
    /* Hashes a message in every lane. All input is read before any output is written. */
    void (*hash)(keccak_states *states, const keccak_messages *messages);
    /* For each block of `rate` words, of which the last may be short: permutes, then adds it. */
    void (*absorb)(keccak_states *states, size_t rate, const uint8_t *const inputs[], size_t words);
    /* Of queue.h. Only the wide lanes have a step, and only AVX-512's a dash. */
    void (*step)(struct cthash_queue *queue);
    void (*dash)(struct cthash_queue *queue, size_t laps, cthash_taker *start);
} keccak_lanes;

typedef struct cthash_keccak {
    void (*permute)(uint64_t state[KECCAK_WORDS]);
    const keccak_lanes *wide;
    const keccak_lanes *narrow; /* faster when no more lanes are in use than it has */
    /* Optional: for each whole block of `rate` words, permutes one state and then adds the block.
     */
    void (*absorb)(uint64_t state[KECCAK_WORDS], size_t rate, const uint8_t *input, size_t blocks);
} cthash_keccak;

/* The build defines CTHASH_HAVE_AVX2 and so on for those that it has. */
extern const cthash_keccak cthash_keccak_portable, cthash_keccak_avx2, cthash_keccak_avx512,
    cthash_keccak_neon, cthash_keccak_neon_sha3;

/* Fetches a block of 1 to 192 bytes while a permutation runs. That is too long for the CPU to look
 * past by itself, and the block may be in another core's cache. */
INLINE void keccak_prefetch(const uint8_t *block, size_t length)
{
    PREFETCH(block);
    PREFETCH(block + length / 3);
    PREFETCH(block + length / 3 * 2);
    PREFETCH(block + length - 1);
}

/* The last word of a message that ends with the low `length` <= 7 bytes of `tail`, low byte first.
 * The other bytes of `tail` must be zero. */
INLINE uint64_t cthash_last_word(uint64_t tail, size_t length, uint8_t suffix)
{
    return tail | (uint64_t)suffix << (8 * length);
}

INLINE void keccak_copy_lane(uint64_t state[KECCAK_WORDS], const keccak_states *states,
                             size_t lanes, size_t lane)
{
    UNROLL_FULLY
    for (size_t i = 0; i < KECCAK_WORDS; i++)
        memcpy(&state[i], &states->words[i * lanes + lane], sizeof *state);
}

INLINE size_t keccak_permutations(const keccak_messages *messages)
{
    return (messages->own_words + messages->shared_words) / messages->rate +
           CEIL_DIV(messages->output_words, messages->rate);
}

INLINE const keccak_lanes *keccak_lanes_for(const cthash_keccak *keccak, size_t count)
{
    return count <= keccak->narrow->lanes ? keccak->narrow : keccak->wide;
}

#endif
