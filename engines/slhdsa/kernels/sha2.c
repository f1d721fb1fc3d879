/* The kernels of the SHA2 sets (FIPS 205, section 11.2). Compiled once for each width. */
#include "hash/lanes.h"

typedef lanes32 word;
enum { LANES = LANES32, WORD_BYTES = 4, SHARES = 1 };
enum { SEED_WORDS = 8 + 16 }; /* the states of SHA-256 and SHA-512 after the seed */
#define lane_numbers lane_numbers32
#define load_word load_be32
#define store_word store_be32

#include "nodes.h"

enum { HEADER_WORDS = 6 };

INLINE void seed_lane(word seeds[SEED_WORDS], size_t lane, const slhdsa_hasher *key, bool whole)
{
    UNROLL
    for (size_t i = 0; i < 8; i++)
        seeds[i][lane] = key->chain.start[i];
    for (size_t i = 0; whole && i < 16; i++)
        seeds[8 + i][lane] = (uint32_t)(key->sha512_start[i / 2] >> (i % 2 ? 0 : 32));
}

/* The 22 bytes of the compressed address. What follows them is half a word out of line. */
INLINE void compress_address(word header[HEADER_WORDS], const address *at)
{
    header[0] = at->layer << 24 | at->tree_high >> 8;
    header[1] = at->tree_high << 24 | at->tree_low >> 8;
    header[2] = at->tree_low << 24 | (uint32_t)at->type << 16 | at->pair >> 16;
    header[3] = at->pair << 16 | at->chain >> 16;
    header[4] = at->chain << 16 | at->step >> 16;
    header[5] = at->step << 16;
}

static void hash_chain(const slhdsa_hasher *hasher, node *value, const address *at, size_t steps,
                       size_t used)
{
    word header[HEADER_WORDS];
    compress_address(header, at);
    hasher->backend->sha256_chain(value, header, &hasher->chain, steps, used);
}

static void hash_secret_chain(const slhdsa_hasher *hasher, secret *value, const address *at,
                              size_t steps, size_t used)
{
    hash_chain(hasher, &value->shares[0], at, steps, used);
}

/* SHA-512's words are in halves, so the two functions differ only in their sizes. */
struct absorber {
    word state[16];
    word block[32];
    word carry; /* the half word that starts the next one */
    void (*compress)(void *state, const void *block, size_t used);
    size_t used, node_words, block_words, filled;
    uint32_t bytes;
};

static void absorb_address(absorber *it, const slhdsa_hasher *hasher, const address *at,
                           size_t used)
{
    const sha2_kind kind = wide_sha2(hasher->params);
    if (seeds_of(hasher) != NULL) {
        memcpy(it->state, seeds_of(hasher) + (kind == SHA2_256 ? 0 : 8), sizeof it->state);
    } else if (kind == SHA2_256) {
        UNROLL
        for (size_t i = 0; i < 8; i++)
            it->state[i] = every_lane(hasher->chain.start[i]);
    } else {
        UNROLL
        for (size_t i = 0; i < 8; i++) {
            it->state[2 * i] = every_lane((uint32_t)(hasher->sha512_start[i] >> 32));
            it->state[2 * i + 1] = every_lane((uint32_t)hasher->sha512_start[i]);
        }
    }
    compress_address(it->block, at);
    it->filled = HEADER_WORDS - 1;
    it->carry = it->block[it->filled];
    it->compress = kind == SHA2_256 ? hasher->backend->sha256_lanes : hasher->backend->sha512_lanes;
    it->used = used;
    it->node_words = node_words(hasher);
    it->block_words = 2 * kind / WORD_BYTES;
    it->bytes = 2 * kind + SHORT_ADDRESS_BYTES;
}

static void absorb_node(absorber *it, const node *input)
{
    const size_t words = it->node_words;
    size_t filled = it->filled;
    word carry = it->carry;
    for (size_t i = 0; i < words; i++) {
        it->block[filled++] = carry | input->words[i] >> 16;
        carry = input->words[i] << 16;
        if (filled == it->block_words) {
            it->compress(it->state, it->block, it->used);
            filled = 0;
        }
    }
    it->carry = carry;
    it->filled = filled;
    it->bytes += (uint32_t)words * WORD_BYTES;
}

static void clear_block(absorber *it, size_t from)
{
    for (size_t i = from; i < it->block_words; i++) {
        it->block[i] = every_lane(0);
        COMPILER_BARRIER(); /* a call of memset would take longer */
    }
}

static void squeeze_node(absorber *it, node *output)
{
    it->block[it->filled] = it->carry | 0x8000;
    clear_block(it, it->filled + 1);
    /* The message's length takes the last eighth of a block. */
    if (it->filled >= it->block_words - it->block_words / 8) {
        it->compress(it->state, it->block, it->used);
        clear_block(it, 0);
    }
    it->block[it->block_words - 1] = every_lane(8 * it->bytes);
    it->compress(it->state, it->block, it->used);
    UNROLL
    for (size_t i = 0; i < NODE_WORDS; i++)
        output->words[i] = it->state[i];
}

#include "batch.h"

const slhdsa_kernels FOR_THIS_WIDTH(slhdsa_sha2) = KERNELS;
