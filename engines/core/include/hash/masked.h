/* Keccak-f[1600] on a state that is held as two shares, whose XOR no instruction ever computes.
 *
 * An engine that wants it passes the files of masked/ to engine_add_widths. */
#ifndef HASH_MASKED_H
#define HASH_MASKED_H

#include "hash/keccak.h"
#include "hash/lanes.h"

/* A stream of masks. Set a random key, and a number that no other stream of that key has. */
typedef struct cthash_masks {
    uint32_t key[8];
    uint32_t stream;
    uint64_t calls;
} cthash_masks;

typedef struct masked_state {
    lanes64 shares[2][KECCAK_WORDS];
    lanes64 spare; /* a random word, which stands for a sharing of zero */
} masked_state;

#define cthash_masked_refresh FOR_THIS_WIDTH(cthash_masked_refresh)
#define cthash_masked_permute FOR_THIS_WIDTH(cthash_masked_permute)

/* Makes the state a fresh sharing of zero. Input is then added to either share, or to both. */
void cthash_masked_refresh(masked_state *state, cthash_masks *masks);
void cthash_masked_permute(masked_state *state);

#endif
