/* A tree's hash function on a message in each lane. Whichever it is, messages and digests are
 * big-endian 32-bit words, so the kernels need not know. */
#ifndef STATEFUL_LANES_HASHING_H
#define STATEFUL_LANES_HASHING_H

#include "hash/lanes.h"
#include "hash/sha2.h"
#include "tree.h"

enum {
    MAX_VALUE_WORDS = MAX_N / 4,
    MAX_BLOCK_WORDS = SHAKE128_RATE / 4,
    /* The longest is XMSS's H with SHA-512: 4n bytes, and a block of padding. */
    MAX_MESSAGE_WORDS = 4 * MAX_VALUE_WORDS + 32,
    /* Keccak has wider words and so fewer lanes. It takes ours in this many groups. */
    GROUPS = LANES32 / LANES64,
};

/* The lanes of a lanes32 that belong to one group. */
typedef uint32_t group32 __attribute__((vector_size(4 * LANES64), may_alias));
/* A lanes64, seen as the halves of its words. */
typedef uint32_t halves32 __attribute__((vector_size(8 * LANES64)));

typedef struct lane_hasher {
    union {
        lanes32 sha2[MAX_VALUE_WORDS];
        lanes64 keccak[GROUPS][KECCAK_WORDS];
    };
    const tree *tree;
    size_t used; /* lanes that matter */
    size_t value_words;
    size_t block_words;
} lane_hasher;

/* A state that is the same in every lane. */
typedef union midstate {
    uint32_t sha2[MAX_VALUE_WORDS];
    uint64_t keccak[KECCAK_WORDS];
} midstate;

/* A message that is padded once, and hashed again whenever some of its words have changed. */
typedef struct lane_message {
    lanes32 words[MAX_MESSAGE_WORDS];
    midstate start; /* the state after `first_block` blocks */
    size_t first_block;
    size_t blocks;
} lane_message;

INLINE void broadcast_bytes(lanes32 *words, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        words[i] = broadcast32(load_be32(bytes + 4 * i));
}

INLINE void load_lane(lanes32 *words, size_t lane, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        words[i][lane] = load_be32(bytes + 4 * i);
}

INLINE void store_lane(uint8_t *bytes, const lanes32 *words, size_t lane, size_t count)
{
    for (size_t i = 0; i < count; i++)
        store_be32(bytes + 4 * i, words[i][lane]);
}

/* A value has 6, 8 or 16 words. A plain loop would become a call of memcpy. */
INLINE void copy_value(lanes32 *to, const lanes32 *from, size_t count)
{
    UNROLL_FULLY
    for (size_t i = 0; i < MAX_VALUE_WORDS; i += 2) {
        if (i >= count)
            break;
        to[i] = from[i];
        to[i + 1] = from[i + 1];
    }
}

INLINE void lanes_open(lane_hasher *h, const tree *t, size_t used)
{
    h->tree = t;
    h->used = used;
    h->value_words = t->n / 4;
    h->block_words = block_bytes(t->hash) / 4;
}

static inline void initial_state(const lane_hasher *h, midstate *start)
{
    *start = (midstate){.keccak = {0}};
    if (h->tree->hash == STATEFUL_SHA256)
        memcpy(start->sha2, cthash_sha256_initial, sizeof cthash_sha256_initial);
    if (h->tree->hash == STATEFUL_SHA512) {
        for (size_t i = 0; i < 8; i++) {
            start->sha2[2 * i] = (uint32_t)(cthash_sha512_initial[i] >> 32);
            start->sha2[2 * i + 1] = (uint32_t)cthash_sha512_initial[i];
        }
    }
}

INLINE void lanes_begin(lane_hasher *h, const midstate *start)
{
    if (is_shake(h->tree->hash)) {
        UNROLL_FULLY
        for (size_t i = 0; i < KECCAK_WORDS; i++)
            for (size_t group = 0; group < GROUPS; group++)
                h->keccak[group][i] = broadcast64(start->keccak[i]);
        return;
    }
    for (size_t half = 0; half < h->block_words / 2; half += 8) {
        UNROLL
        for (size_t i = 0; i < 8; i++)
            h->sha2[half + i] = broadcast32(start->sha2[half + i]);
    }
}

/* Keccak reads bytes as little-endian. */
INLINE lanes64 swap_bytes_of_halves(lanes64 words)
{
    const halves32 x = (halves32)words;
    return (lanes64)(((x << 8 | x >> 24) & 0x00ff00ff) | ((x >> 8 | x << 24) & 0xff00ff00));
}

INLINE lanes64 widen(const lanes32 *word, size_t group)
{
    return __builtin_convertvector(((const group32 *)word)[group], lanes64);
}

INLINE void narrow(lanes32 *word, size_t group, lanes64 wide)
{
    ((group32 *)word)[group] = __builtin_convertvector(wide, group32);
}

INLINE void keccak_block(lane_hasher *h, const lanes32 *block, lanes32 *digest, size_t group)
{
    const cthash_backend *backend = h->tree->backend;
    const size_t rate = h->block_words / 2, digest_words = h->value_words / 2;
    lanes64 *state = h->keccak[group];
    for (size_t i = 0; i < rate; i++, block += 2)
        state[i] ^= swap_bytes_of_halves(widen(block, group) | widen(block + 1, group) << 32);
    if (digest != NULL && digest_words <= 4)
        backend->keccak_digest(state, state, digest_words);
    else
        backend->keccak_permute(state);
    for (size_t i = 0; digest != NULL && i < digest_words; i++) {
        const lanes64 word = swap_bytes_of_halves(state[i]);
        narrow(&digest[2 * i], group, word);
        narrow(&digest[2 * i + 1], group, word >> 32);
    }
}

/* Takes one block. The last one comes with `digest`, which may lie within the message. */
INLINE void lanes_block(lane_hasher *h, const lanes32 *block, lanes32 *digest)
{
    const tree *t = h->tree;
    if (is_shake(t->hash)) {
        for (size_t group = 0; group * LANES64 < h->used; group++)
            keccak_block(h, block, digest, group);
        return;
    }
    if (t->hash == STATEFUL_SHA256)
        t->backend->sha256_lanes(h->sha2, block, h->used);
    else
        t->backend->sha512_lanes(h->sha2, block, h->used);
    if (digest != NULL)
        copy_value(digest, h->sha2, h->value_words);
}

static NOINLINE void lanes_finish(lane_hasher *h, const lanes32 *words, size_t blocks,
                                  lanes32 *digest)
{
    for (size_t i = 0; i < blocks; i++)
        lanes_block(h, words + i * h->block_words, i + 1 == blocks ? digest : NULL);
}

/* Pads a message of `total` bytes, whose last `length` are in `words`, with zeros to the end of
 * their last word. Returns how many blocks `words` has then. */
static inline size_t lanes_pad(const lane_hasher *h, lanes32 *words, size_t length, size_t total)
{
    const bool shake = is_shake(h->tree->hash);
    const size_t block = 4 * h->block_words;
    const size_t blocks = CEIL_DIV(length + 1 + (shake ? 0 : block / 8), block);
    const size_t end = blocks * h->block_words;
    for (size_t i = CEIL_DIV(length, 4); i < end; i++)
        words[i] = broadcast32(0);
    words[length / 4] |= (uint32_t)(shake ? SHAKE_SUFFIX : 0x80) << (24 - 8 * (length % 4));
    words[end - 1] |= (uint32_t)(shake ? 0x80 : 8 * total);
    return blocks;
}

/* A message of `length` zeros. */
static inline void message_open(const lane_hasher *h, lane_message *m, size_t length)
{
    memset(m->words, 0, CEIL_DIV(length, 4) * sizeof *m->words);
    initial_state(h, &m->start);
    m->first_block = 0;
    m->blocks = lanes_pad(h, m->words, length, length);
}

/* Hashes ahead of time the blocks within the first `count` words, which all lanes share. */
static inline void message_fix(lane_hasher *h, lane_message *m, size_t count)
{
    const size_t used = h->used;
    m->first_block = count / h->block_words;
    if (m->first_block == 0)
        return;
    h->used = 1;
    lanes_begin(h, &m->start);
    lanes_finish(h, m->words, m->first_block, NULL);
    h->used = used;
    if (is_shake(h->tree->hash)) {
        for (size_t i = 0; i < KECCAK_WORDS; i++)
            m->start.keccak[i] = h->keccak[0][i][0];
    } else {
        for (size_t i = 0; i < h->block_words / 2; i++)
            m->start.sha2[i] = h->sha2[i][0];
    }
}

static NOINLINE void message_hash(lane_hasher *h, const lane_message *m, lanes32 *digest)
{
    lanes_begin(h, &m->start);
    lanes_finish(h, m->words + m->first_block * h->block_words, m->blocks - m->first_block, digest);
}

#endif
