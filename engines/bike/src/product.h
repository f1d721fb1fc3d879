/* Dense products, by Karatsuba's method on limbs. Halves may differ by one, so nothing is padded.
 */

#if !HAS_LIMB_FORM
#define to_limb(bits) (bits)
#define from_limb(bits) (bits)
#endif

/* The product, two operands as limbs, and the middle terms of all levels. */
#define PRODUCT_WORDS(r) ((4 + 2 * HAS_LIMB_FORM) * WORDS(r) + 24)

static NOINLINE void multiply_two(limb c[4], const limb a[2], const limb b[2])
{
    limb low[2], high[2], middle[2];
    multiply_limbs(low, a[0], b[0]);
    multiply_limbs(high, a[1], b[1]);
    multiply_limbs(middle, a[0] ^ a[1], b[0] ^ b[1]);
    c[0] = low[0];
    c[1] = low[1] ^ high[0] ^ low[0] ^ middle[0];
    c[2] = low[1] ^ high[0] ^ high[1] ^ middle[1];
    c[3] = high[1];
}

/* Six products. The plain ones appear three times in a row, so their running sums serve. */
static NOINLINE void multiply_three(limb *restrict c, const limb a[3], const limb b[3])
{
    limb first[2], second[2], third[2], mixed[2];
    multiply_limbs(first, a[0], b[0]);
    multiply_limbs(second, a[1], b[1]);
    multiply_limbs(third, a[2], b[2]);
    const limb one = first[1] ^ second[0], two = second[1] ^ third[0];
    c[0] = first[0];
    c[5] = third[1];
    multiply_limbs(mixed, a[0] ^ a[1], b[0] ^ b[1]);
    c[1] = c[0] ^ one ^ mixed[0];
    c[2] = c[0] ^ one ^ two ^ mixed[1];
    multiply_limbs(mixed, a[1] ^ a[2], b[1] ^ b[2]);
    c[3] = c[5] ^ one ^ two ^ mixed[0];
    c[4] = c[5] ^ two ^ mixed[1];
    multiply_limbs(mixed, a[0] ^ a[2], b[0] ^ b[2]);
    c[2] ^= mixed[0];
    c[3] ^= mixed[1];
}

static void karatsuba(limb *c, const limb *a, const limb *b, size_t n, limb *scratch);

/* `n` is at least 2. Small sizes call the others directly, with their loops unrolled. */
INLINE void multiply_any(limb *c, const limb *a, const limb *b, size_t n, limb *scratch)
{
    if (n == 3)
        multiply_three(c, a, b);
    else if (n == 2)
        multiply_two(c, a, b);
    else
        karatsuba(c, a, b, n, scratch);
}

INLINE void halve(limb *restrict c, const limb *a, const limb *b, size_t n, limb *restrict middle)
{
    const size_t high = n / 2, low = n - high;
    c[low - 1] = a[low - 1];
    c[2 * low - 1] = b[low - 1];
    _Pragma("GCC unroll 3") for (size_t i = 0; i < high; i++)
    {
        c[i] = a[i] ^ a[low + i];
        c[low + i] = b[i] ^ b[low + i];
    }
    multiply_any(middle, c, c + low, low, middle + 2 * low);
    multiply_any(c, a, b, low, middle + 2 * low);
    multiply_any(c + 2 * low, a + low, b + low, high, middle + 2 * low);
    _Pragma("GCC unroll 3") for (size_t i = 0; i < low; i++)
    {
        const limb shared = c[low + i] ^ c[2 * low + i];
        c[low + i] = shared ^ c[i] ^ middle[i];
        c[2 * low + i] = shared ^ middle[low + i];
        if (3 * low + i < 2 * n)
            c[2 * low + i] ^= c[3 * low + i];
    }
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void karatsuba(limb *c, const limb *a, const limb *b, size_t n, limb *scratch)
{
    if (n == 6) /* the commonest size by far, as r is just past 3 * 2^12 or 3 * 2^13 */
        halve(c, a, b, 6, scratch);
    else if (n == 12)
        halve(c, a, b, 12, scratch);
    else
        halve(c, a, b, n, scratch);
}

INLINE void copy_as_limbs(word *to, const word *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = to_limb(from[i]);
}

/* From 2 WORDS(r) words of limbs, which it uses up. */
static void reduce(word *product, word *whole, size_t r)
{
    const size_t n = WORDS(r);
    for (size_t i = 0; HAS_LIMB_FORM && i < 2 * n; i++)
        whole[i] = from_limb(whole[i]);
    const offset past_r = offset_of(r % WORD_BITS);
    for (size_t i = 0; i < n; i++)
        product[i] = whole[i] ^ window(past_r, whole[n - 1 + i], whole[n + i]);
    product[n - 1] &= last_bits(r);
}

/* `product` may be either operand. */
static void multiply(word *product, const word *a, const word *b, size_t r, word *scratch)
{
    const size_t n = WORDS(r), limbs = CEIL_DIV(r, 8 * sizeof(limb));
    word *whole = scratch;
    scratch += 2 * n;
    if (HAS_LIMB_FORM) {
        copy_as_limbs(scratch, a, n);
        copy_as_limbs(scratch + n, b, n);
        a = scratch, b = scratch + n, scratch += 2 * n;
    }
    whole[2 * n - 1] = broadcast(0);
    karatsuba((limb *)whole, (const limb *)a, (const limb *)b, limbs, (limb *)scratch);
    reduce(product, whole, r);
}

#define HALF_BITS(r) (((r) + 1) / 2)
#define HALF_PRODUCT_WORDS(r) (2 * WORDS(r) + 7 * WORDS(HALF_BITS(r)) + 24)

/* The same for an `a` of HALF_BITS(r), in two thirds of the time. */
static void multiply_half(word *product, const word *a, const word *b, size_t r, word *scratch)
{
    const size_t n = WORDS(r), half = WORDS(HALF_BITS(r));
    const size_t limbs = CEIL_DIV(HALF_BITS(r), 8 * sizeof(limb));
    word *whole = scratch, *left = whole + 2 * n, *right = left + half, *upper = right + 2 * half;
    limb *rest = (limb *)(upper + 2 * half);
    memset(whole, 0, (size_t)(upper - whole) * sizeof(word));
    copy_as_limbs(left, a, half);
    copy_as_limbs(right, b, n);
    karatsuba((limb *)whole, (limb *)left, (limb *)right, limbs, rest);
    karatsuba((limb *)upper, (limb *)left, (limb *)right + limbs, limbs, rest);
    for (size_t i = 0; i < 2 * limbs; i++)
        ((limb *)whole)[limbs + i] ^= ((limb *)upper)[i];
    reduce(product, whole, r);
}
