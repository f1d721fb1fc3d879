/* Division. x^r - 1 is x - 1 times an irreducible polynomial, so each element of odd weight has an
 * inverse. a(x) a(1/x) is symmetric: its bits j and r - j are equal. Such elements form a subfield
 * of half the degree, m = (r - 1) / 2, where both products and powers cost less. */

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

/* The first `bits` of a^(2^k). It makes, for every position at once, the byte of the result that
 * would start there. An eighth as many look-ups as there are bits then remain. */
static void frobenius(word *power, const word *a, size_t k, uint32_t r, size_t bits, word *scratch)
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
    for (size_t at = 0; at < WORDS(bits) * sizeof(word); at += 8) {
        UNROLL
        for (size_t i = 0; i < 8; i++) {
            ((uint8_t *)power)[at + i] = ((const uint8_t *)gathered)[positions[i]];
            positions[i] = advance(positions[i], stride, r);
        }
    }
    power[WORDS(bits) - 1] &= last_bits(bits);
}
#else
#define POWER_WORDS(r) 0

static void frobenius(word *power, const word *a, size_t k, uint32_t r, size_t bits,
                      const word *scratch)
{
    (void)scratch;
    const uint32_t step = halved(k, r);
    uint32_t position = 0;
    for (size_t i = 0; i < WORDS(bits); i++) {
        word gathered = 0;
        UNROLL
        for (unsigned bit = 0; bit < 32; bit++) {
            gathered = gathered >> 1 | a[position / 32] >> position % 32 << 31;
            position = advance(position, step, r);
        }
        power[i] = gathered;
    }
    power[WORDS(bits) - 1] &= last_bits(bits);
}
#endif

INLINE uint32_t reversed(uint32_t bits)
{
    bits = __builtin_bswap32(bits);
    bits = (bits & 0x0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f);
    bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
    return (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
}

/* a(1/x). It overwrites one word more. */
static void mirror(word *restrict image, const word *restrict a, size_t r)
{
    const size_t n = WORDS(r), lanes = n * WORD_LANES;
    const offset gap = offset_of((uint32_t)(n * WORD_BITS - 1 - r));
    for (size_t i = 0; i < lanes; i++)
        lanes_of(image)[i] = reversed(((const uint32_t *)a)[lanes - 1 - i]);
    image[n] = broadcast(0);
    for (size_t i = 0; i < n; i++)
        image[i] = window(gap, image[i], image[i + 1]);
    image[n - 1] &= last_bits(r);
    lanes_of(image)[0] |= *(const uint32_t *)a & 1;
}

/* p = p^(2^k) q, for symmetric elements of odd weight. With t the first half of that power times q,
 * this is q + t(x) + t(1/x). `q` may be `p`. */
static void raise_and_multiply(word *p, size_t k, const word *q, uint32_t r, word *scratch)
{
    const size_t n = WORDS(r);
    word *t = scratch, *rest = t + n;
    frobenius(t, p, k, r, HALF_BITS(r), rest);
    multiply_half(t, t, q, r, rest);
    mirror(rest, t, r);
    for (size_t i = 0; i < n; i++)
        p[i] = q[i] ^ t[i] ^ rest[i];
}

#define DIVISION_WORDS(r)                                                                          \
    (3 * WORDS(r) + MAX(MAX(PRODUCT_WORDS(r), HALF_PRODUCT_WORDS(r)), POWER_WORDS(r)))

/* b / a is b a(1/x) / norm. With p_k = norm^(2^k - 1), p_(j+k) is p_j^(2^k) p_k, and the norm's
 * inverse is the square of p_(m-1). */
static void divide(word *quotient, const word *b, const word *a, uint32_t r, word *scratch)
{
    const size_t n = WORDS(r), exponent = (r - 3) / 2;
    word *norm = scratch, *p = norm + n;
    scratch = p + n;
    mirror(p, a, r);
    multiply(quotient, b, p, r, scratch);
    multiply(norm, a, p, r, scratch);
    memcpy(p, norm, n * sizeof(word));
    unsigned bit = 0;
    while (exponent >> bit > 1)
        bit++;
    while (bit-- > 0) {
        raise_and_multiply(p, exponent >> (bit + 1), p, r, scratch);
        if (exponent >> bit & 1)
            raise_and_multiply(p, 1, norm, r, scratch);
    }
    frobenius(norm, p, 1, r, r, scratch);
    multiply(quotient, quotient, norm, r, scratch);
}
