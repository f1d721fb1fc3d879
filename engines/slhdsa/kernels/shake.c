/* The kernels of the SHAKE sets (FIPS 205, section 11.1). Compiled once for each width. */
#include "hash/masked.h"

typedef lanes64 word;
enum { LANES = LANES64, WORD_BYTES = 8, SHARES = __STDC_HOSTED__ ? 2 : 1, SEED_WORDS = 4 };
#define lane_numbers lane_numbers64
#define load_word load_le64
#define store_word store_le64

#include "secrets.h"

enum { RATE_WORDS = SHAKE256_RATE / WORD_BYTES, ADDRESS_WORDS = ADDRESS_BYTES / WORD_BYTES };

/* One more in the address's last byte. */
#define NEXT_STEP (UINT64_C(1) << 56)

/* The word whose bytes are two big-endian numbers. */
INLINE word two_numbers(word first, word second)
{
    const uint64_t bytes = 0x00ff00ff00ff00ff;
    const uint64_t pairs = 0x0000ffff0000ffff;
    const word both = first | second << 32;
    const word swapped = (both & bytes) << 8 | (both >> 8 & bytes);
    return (swapped & pairs) << 16 | (swapped >> 16 & pairs);
}

INLINE void seed_lane(word seeds[SEED_WORDS], size_t lane, const slhdsa_hasher *key, bool whole)
{
    (void)whole;
    for (size_t i = 0; i < node_words(key); i++)
        seeds[i][lane] = load_le64(key->public_key + i * WORD_BYTES);
}

/* Makes the state PK.seed, the address and zeros. Returns the number of words before the zeros. */
INLINE size_t start_state(word state[KECCAK_WORDS], const slhdsa_hasher *hasher, const address *at)
{
    const size_t words = node_words(hasher);
    /* With the barrier, these stay stores; as a memset they would take several times as long. */
    for (size_t i = 5; i < KECCAK_WORDS; i += 5) {
        state[i] = state[i + 1] = state[i + 2] = state[i + 3] = state[i + 4] = every_lane(0);
        COMPILER_BARRIER();
    }
    for (size_t i = 0; i < words; i++) {
        if (seeds_of(hasher) != NULL)
            state[i] = seeds_of(hasher)[i];
        else
            state[i] = broadcast64(load_le64(hasher->public_key + i * WORD_BYTES));
    }
    state[words] = at->layer << 24;
    state[words + 1] = two_numbers(at->tree_high, at->tree_low);
    state[words + 2] = two_numbers(every_lane(at->type), at->pair);
    state[words + 3] = two_numbers(at->chain, at->step);
    return words + ADDRESS_WORDS;
}

INLINE void pad(word state[KECCAK_WORDS], size_t filled)
{
    state[filled] ^= SHAKE_SUFFIX;
    state[RATE_WORDS - 1] ^= KECCAK_LAST_PADDING;
}

INLINE void copy_node(word *to, const word *from, size_t words)
{
    UNROLL
    for (size_t i = 0; i < NODE_WORDS; i++) {
        if (i < words)
            to[i] = from[i];
    }
}

/* The block is laid out once. Each digest goes straight to its place in it. */
static void hash_chain(const slhdsa_hasher *hasher, node *value, const address *at, size_t steps,
                       size_t used)
{
    (void)used;
    const size_t words = node_words(hasher);
    word state[KECCAK_WORDS];
    const size_t value_at = start_state(state, hasher, at);
    copy_node(state + value_at, value->words, words);
    pad(state, value_at + words);
    for (; steps > 1; steps--, state[value_at - 1] += NEXT_STEP)
        hasher->backend->keccak_digest(state + value_at, state, words);
    hasher->backend->keccak_digest(value, state, words);
}

#if __STDC_HOSTED__
/* Each step has fresh masks on the whole state. */
static NOINLINE void hash_masked_chain(const slhdsa_hasher *hasher, secret *value,
                                       const address *at, size_t steps)
{
    const size_t words = node_words(hasher);
    word block[KECCAK_WORDS];
    const size_t value_at = start_state(block, hasher, at);
    pad(block, value_at + words);
    for (; steps > 0; steps--, block[value_at - 1] += NEXT_STEP) {
        masked_state state;
        cthash_masked_refresh(&state, hasher->masks);
        for (size_t i = 0; i < RATE_WORDS; i++)
            state.shares[0][i] ^= block[i];
        for (size_t share = 0; share < SHARES; share++) {
            for (size_t i = 0; i < words; i++)
                state.shares[share][value_at + i] ^= value->shares[share].words[i];
        }
        cthash_masked_permute(&state);
        for (size_t share = 0; share < SHARES; share++)
            copy_node(value->shares[share].words, state.shares[share], words);
    }
}
#else
#define hash_masked_chain(...) ((void)0)
#endif

static void hash_secret_chain(const slhdsa_hasher *hasher, secret *value, const address *at,
                              size_t steps, size_t used)
{
    if (is_masked(hasher))
        hash_masked_chain(hasher, value, at, steps);
    else
        hash_chain(hasher, &value->shares[0], at, steps, used);
}

struct absorber {
    word state[KECCAK_WORDS];
    const slhdsa_hasher *hasher;
    size_t filled;
};

static void absorb_address(absorber *it, const slhdsa_hasher *hasher, const address *at,
                           size_t used)
{
    (void)used;
    it->hasher = hasher;
    it->filled = start_state(it->state, hasher, at);
}

static void absorb_node(absorber *it, const node *input)
{
    const size_t words = node_words(it->hasher);
    size_t filled = it->filled;
    for (size_t i = 0; i < words; i++) {
        it->state[filled++] ^= input->words[i];
        if (filled == RATE_WORDS) {
            it->hasher->backend->keccak_permute(it->state);
            filled = 0;
        }
    }
    it->filled = filled;
}

static void squeeze_node(absorber *it, node *output)
{
    pad(it->state, it->filled);
    it->hasher->backend->keccak_digest(output, it->state, node_words(it->hasher));
}

#include "batch.h"

const slhdsa_kernels FOR_THIS_WIDTH(slhdsa_shake) = KERNELS;
