/* Decoding by the formulas, 32 places at a time. */
#include "internal.h"

typedef struct decoder {
    const mceliece_set *set;
    slice *support;
    slice *weights; /* 1 / g^2 */
    slice *sums;    /* of 2t syndromes, each in 32 parts */
    element *syndromes, *locator;
    uint8_t *vector; /* n bits, in whole words */
} decoder;

/* Adds the syndromes of the vector's first `bits` bits to those so far. */
static void add_syndromes(const decoder *it, size_t bits)
{
    const size_t m = it->set->m, count = 2 * it->set->t;
    for (size_t word = 0; word < CEIL_DIV(bits, 32); word++) {
        slice terms = it->weights[word];
        for (size_t b = 0; b < m; b++)
            terms.bit[b] &= load_le32(it->vector + 4 * word);
        for (size_t i = 0; i < count; i++) {
            for (size_t b = 0; b < m; b++)
                it->sums[i].bit[b] ^= terms.bit[b];
            mceliece_multiply(m, &terms, &terms, &it->support[word]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        it->syndromes[i] = 0;
        for (size_t b = 0; b < m; b++)
            it->syndromes[i] |= (element)(parity(it->sums[i].bit[b]) << b);
    }
}

/* Replaces the vector by the locator's roots, and returns how many those are. */
static uint32_t find_roots(const decoder *it)
{
    uint32_t weight = 0;
    for (size_t word = 0; word < CEIL_DIV(it->set->n, 32); word++) {
        slice values;
        uint32_t roots = UINT32_MAX;
        mceliece_evaluate(it->set, &values, it->locator, &it->support[word]);
        for (size_t b = 0; b < it->set->m; b++)
            roots &= ~values.bit[b];
        for (size_t at = 4 * word; at < MIN(4 * word + 4, it->set->n / 8); at++) {
            it->vector[at] = (uint8_t)roots;
            for (size_t j = 0; j < 8; j++, roots >>= 1)
                weight += roots & 1;
        }
    }
    return weight;
}

static NOINLINE void decapsulate(const mceliece_set *set, const cthash_keccak *keccak,
                                 const uint8_t *secret_key, uint32_t *work, uint8_t *shared_secret,
                                 const uint8_t *ciphertext)
{
    const size_t m = set->m, t = set->t, words = CEIL_DIV(set->n, 32);
    decoder it = {.set = set, .support = (slice *)work};
    it.weights = it.support + ((size_t)1 << m >> 5);
    it.sums = it.weights + words;
    it.syndromes = (element *)(it.sums + 2 * t);
    it.locator = it.syndromes + 2 * t;
    it.vector = (uint8_t *)(it.locator + t + 1);
    memset(work, 0, MCELIECE_WORK_WORDS(m) * sizeof *work);
    mceliece_support(m, it.support, secret_key + control_at(set));
    for (size_t word = 0; word < words; word++) {
        mceliece_weights(set, &it.weights[word], secret_key, &it.support[word]);
        mceliece_multiply(m, &it.weights[word], &it.weights[word], &it.weights[word]);
    }

    memcpy(it.vector, ciphertext, MCELIECE_CIPHERTEXT_BYTES(m, t));
    add_syndromes(&it, m * t);
    mceliece_locator(set, it.locator, it.syndromes);
    /* The weight alone is not enough: an error of weight t - 1 gains a false root at 0. */
    uint32_t wrong = find_roots(&it) ^ (uint32_t)t;
    add_syndromes(&it, set->n);
    for (size_t i = 0; i < 2 * t; i++)
        wrong |= it.syndromes[i];

    const uint32_t accepted = zero_mask(wrong);
    for (size_t at = 0; at < set->n / 8; at++)
        it.vector[at] = (uint8_t)blend(accepted, it.vector[at], secret_key[fallback_at(set) + at]);
    mceliece_session_key(set, keccak, shared_secret, accepted & 1, it.vector, ciphertext);
}

engine_status mceliece_decapsulate(const mceliece_set *set, const cthash_keccak *keccak,
                                   const uint8_t *secret_key, uint32_t *work,
                                   uint8_t shared_secret[MCELIECE_SHARED_BYTES],
                                   const uint8_t *ciphertext)
{
    const size_t bits = set->m * set->t;
    if (unused_bits(ciphertext[(bits - 1) / 8], bits)) {
        memset(shared_secret, 0, MCELIECE_SHARED_BYTES);
        return ENGINE_ERROR_CIPHERTEXT;
    }
    decapsulate(set, keccak, secret_key, work, shared_secret, ciphertext);
    cthash_wipe(work, MCELIECE_WORK_WORDS(set->m) * sizeof *work);
    cthash_wipe_stack_bytes(RECEIVER_STACK_BYTES);
    return ENGINE_OK;
}
