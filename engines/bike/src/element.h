/* Elements of F_2[x] modulo x^r - 1, as words. The bits past r are zeros. */
#include "kem.h"
#include BIKE_HEADER

enum { WORD_BITS = 8 * sizeof(word), WORD_LANES = WORD_BITS / 32 };

#define WORDS(r) CEIL_DIV(r, WORD_BITS)

INLINE uint32_t *lanes_of(word *words)
{
    return (uint32_t *)words;
}

/* The bits of the last word that count. */
INLINE word last_bits(size_t r)
{
    return window(offset_of(WORD_BITS - r % WORD_BITS), broadcast(UINT32_MAX), broadcast(0));
}

/* Turns words into their encoding in place, and back. */
INLINE void swap_byte_order(word *words, size_t count)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    for (size_t i = 0; i < count; i++)
        words[i] = __builtin_bswap32(words[i]);
#else
    (void)words, (void)count;
#endif
}

static void load_element(word *element, const uint8_t *bytes, size_t r)
{
    element[WORDS(r) - 1] = broadcast(0);
    memcpy(element, bytes, BIKE_ELEMENT_BYTES(r));
    swap_byte_order(element, WORDS(r));
}

/* It uses up the element. */
static void store_element(uint8_t *bytes, word *element, size_t r)
{
    swap_byte_order(element, WORDS(r));
    memcpy(bytes, element, BIKE_ELEMENT_BYTES(r));
}

static void add_words(word *sum, const word *term, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sum[i] ^= term[i];
}

static uint32_t weight_of(const word *words, size_t count)
{
    word sums = broadcast(0);
    for (size_t i = 0; i < count; i++) {
        word bits = words[i] - (words[i] >> 1 & 0x55555555);
        bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
        sums += ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
    }
    uint32_t weight = 0;
    for (size_t lane = 0; lane < WORD_LANES; lane++)
        weight += lanes_of(&sums)[lane];
    return weight;
}

/* 1 if a < b, for numbers below 2^31. */
INLINE uint32_t is_below(uint32_t a, uint32_t b)
{
    return ct_opaque((int32_t)((a - b) >> 31));
}
