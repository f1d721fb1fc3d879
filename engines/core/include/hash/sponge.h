/* SHAKE and SHA-3 (FIPS 202) on input of any length, in any pieces.
 *
 * A sponge owns nothing, so it may be copied. One that saw a secret is the caller's to wipe. */
#ifndef HASH_SPONGE_H
#define HASH_SPONGE_H

#include "hash/bytes.h"
#include "hash/keccak.h"

/* Without Keccak in the build, a sponge takes no room in a union with SHA-2. */
enum { HAS_KECCAK = FIXED_OR(FIXED_HASHES & FIXED_KECCAK, 1) };

/* A firmware counts every word of its stack. */
#ifdef ENGINE_SET
typedef uint16_t block_size;
#else
typedef size_t block_size;
#endif

typedef struct cthash_sponge {
    uint64_t state[HAS_KECCAK ? KECCAK_WORDS : 1];
    const cthash_keccak *keccak;
    block_size rate;
    block_size
        position; /* bytes used of the current block; a full one is permuted on the next use */
} cthash_sponge;

void cthash_init(cthash_sponge *sponge, const cthash_keccak *keccak, size_t rate);
void cthash_absorb(cthash_sponge *sponge, const uint8_t *input, size_t length);
/* Ends the input, with SHAKE_SUFFIX or SHA3_SUFFIX. */
void cthash_finish(cthash_sponge *sponge, uint8_t suffix);
void cthash_squeeze(cthash_sponge *sponge, uint8_t *output, size_t length);

/* Input that a sponge has yet to absorb. */
typedef struct cthash_feed {
    cthash_sponge *sponge;
    const uint8_t *input;
    size_t length;
} cthash_feed;

/* Absorbs up to the end of the current block, or all of the feed if not a word would be left.
 * Returns whether any is left. */
bool cthash_feed_block(cthash_feed *feed);

/* As cthash_absorb on each feed, but side by side. The sponges are distinct, and share a rate and a
 * Keccak. When a feed ends, the next takes its lane, so the longest should come first.
 * Uses up `feeds`, and leaves copies of the states on the stack. */
void cthash_absorb_many(cthash_feed *feeds, size_t count);

#endif
