/* Inversion. x^r - 1 is x - 1 times an irreducible polynomial, so an element of odd weight has the
 * inverse a^(2^(r-1) - 2). */

/* Bit j of a^(2^k) is bit j / 2^k mod r of a, so every index here is public. */
static uint32_t halved(size_t k, uint32_t r)
{
    uint32_t step = 1;
    for (uint32_t power = (r + 1) / 2; k > 0; k /= 2, power = power * power % r)
        step = k % 2 ? step * power % r : step;
    return step;
}

INLINE uint32_t advance(uint32_t position, uint32_t step, uint32_t r)
{
    return position + step >= r ? position + step - r : position + step;
}

#if HAS_BYTE_VECTORS
#define POWER_WORDS(r) (24 * WORDS(r) + 2)

/* Makes, for every position at once, the byte of the result that would start there. An eighth as
 * many look-ups as there are bits then remain. */
static void frobenius(word *power, const word *a, size_t k, uint32_t r, word *scratch)
{
    typedef word unaligned __attribute__((aligned(1)));
    const size_t count = CEIL_DIV(r, sizeof(word));
    const uint32_t step = halved(k, r);
    word *gathered = scratch;
    uint8_t *twice = (uint8_t *)(scratch + count);
    for (size_t i = 0; i < count; i++)
        ((word *)twice)[i] = bits_as_bytes((const uint8_t *)a + i * sizeof(word) / 8);
    memcpy(twice + r, twice, r);

    uint32_t starts[8], positions[8];
    for (uint32_t i = 0; i < 8; i++)
        starts[i] = i * step % r, positions[i] = 8 * i * step % r;
    for (size_t i = 0; i < count; i++) {
        word bytes = broadcast(0);
        UNROLL
        for (size_t bit = 8; bit-- > 0;)
            bytes = bytes + bytes + *(const unaligned *)(twice + starts[bit] + i * sizeof(word));
        gathered[i] = bytes;
    }
    const uint32_t stride = 64 * step % r;
    for (size_t at = 0; at < WORDS(r) * sizeof(word); at += 8) {
        UNROLL
        for (size_t i = 0; i < 8; i++) {
            ((uint8_t *)power)[at + i] = ((const uint8_t *)gathered)[positions[i]];
            positions[i] = advance(positions[i], stride, r);
        }
    }
    power[WORDS(r) - 1] &= last_bits(r);
}
#else
#define POWER_WORDS(r) 0

static void frobenius(word *power, const word *a, size_t k, uint32_t r, const word *scratch)
{
    (void)scratch;
    const uint32_t step = halved(k, r);
    uint32_t position = 0;
    for (size_t i = 0; i < WORDS(r); i++) {
        word bits = 0;
        UNROLL
        for (unsigned bit = 0; bit < 32; bit++) {
            bits = bits >> 1 | a[position / 32] >> position % 32 << 31;
            position = advance(position, step, r);
        }
        power[i] = bits;
    }
    power[WORDS(r) - 1] &= last_bits(r);
}
#endif

#define INVERSE_WORDS(r) (WORDS(r) + MAX(PRODUCT_WORDS(r), POWER_WORDS(r)))

/* With p_k = a^(2^k - 1), p_(j+k) is p_j^(2^k) p_k. The inverse is the square of p_(r-2). */
static void invert(word *inverse, const word *a, uint32_t r, word *scratch)
{
    word *p = scratch;
    scratch += WORDS(r);
    memcpy(p, a, WORDS(r) * sizeof(word));
    unsigned bit = 0;
    while ((r - 2) >> bit > 1)
        bit++;
    while (bit-- > 0) {
        frobenius(inverse, p, (r - 2) >> (bit + 1), r, scratch);
        multiply(p, p, inverse, r, scratch);
        if ((r - 2) >> bit & 1) {
            frobenius(inverse, p, 1, r, scratch);
            multiply(p, inverse, a, r, scratch);
        }
    }
    frobenius(inverse, p, 1, r, scratch);
}
