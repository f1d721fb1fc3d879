/* Rotations by a secret distance. The element is laid out twice in a row, so a rotation is a
 * window. That moves by whole words in masked stages, one for each bit of the distance, and then by
 * the bits that remain. */

/* The bits of a distance in words, which is at most r / WORD_BITS. */
#define STAGES(r)                                                                                  \
    (WORDS(r) > 1024  ? 11                                                                         \
     : WORDS(r) > 512 ? 10                                                                         \
     : WORDS(r) > 256 ? 9                                                                          \
     : WORDS(r) > 128 ? 8                                                                          \
     : WORDS(r) > 64  ? 7                                                                          \
     : WORDS(r) > 32  ? 6                                                                          \
                      : 5)
/* Stages read past the second copy, but never choose what is there. */
#define TWICE_WORDS(r) (WORDS(r) + ((size_t)1 << STAGES(r)) + 1)
#define ROTATION_WORDS(r) (WORDS(r) + ((size_t)1 << (STAGES(r) - 2)) + 1)

/* The first WORDS(r) have the element. */
static void lay_out_twice(word *twice, size_t r)
{
    const size_t n = WORDS(r);
    const offset up = offset_of(WORD_BITS - r % WORD_BITS);
    const word last = twice[n - 1];
    twice[2 * n - 1] = window(up, last, broadcast(0));
    for (size_t i = 1; i < n; i++)
        twice[n - 1 + i] = window(up, twice[i - 1], twice[i]);
    twice[n - 1] = last | window(up, broadcast(0), twice[0]);
}

/* Runs a block of statements for each i below `count`, eight at a time. A loop that the compiler
 * unrolls by itself keeps the moves between its variables. */
#define IN_BLOCKS(count, ...)                                                                      \
    do {                                                                                           \
        enum { BLOCK = 8 };                                                                        \
        size_t i = 0;                                                                              \
        for (size_t blocks = (count) / BLOCK; blocks > 0; blocks--) {                              \
            UNROLL                                                                                 \
            for (size_t k = 0; k < BLOCK; k++, i++)                                                \
                __VA_ARGS__                                                                        \
        }                                                                                          \
        _Pragma("GCC unroll 7") for (size_t k = 0; k < (count) % BLOCK; k++, i++) __VA_ARGS__      \
    } while (0)

INLINE void move_chain(word *to, const word *from, size_t length, size_t step, choice far,
                       choice near)
{
    word second = from[step], third = from[2 * step], moved = choose(far, from[0], third);
    IN_BLOCKS(length, {
        const word fourth = from[(i + 3) * step], moved_next = choose(far, second, fourth);
        to[i * step] = choose(near, moved, moved_next);
        moved = moved_next, second = third, third = fourth;
    });
}

/* The stages that move by 2 * `step` words and by `step`. Words that are `step` apart form a chain,
 * along which each is read once. The first chains may be longer by one. `to` may be `from`. */
INLINE void two_stages(word *to, const word *from, size_t count, size_t step, uint32_t distance)
{
    const choice far = choice_of(ct_opaque((int32_t)(distance >> 1 & 1)));
    const choice near = choice_of(ct_opaque((int32_t)(distance % 2)));
    for (size_t chain = 0; chain < count % step; chain++)
        move_chain(to + chain, from + chain, count / step + 1, step, far, near);
    for (size_t chain = count % step; chain < step; chain++)
        move_chain(to + chain, from + chain, count / step, step, far, near);
}

/* Bit j of the result is bit j + `distance` of `twice`, for a distance up to r. Its bits past r are
 * not zeros. */
INLINE void rotate(word *out, const word *twice, uint32_t distance, size_t r, word *scratch)
{
    const size_t n = WORDS(r);
    const uint32_t words = distance / WORD_BITS;
    const word *from = twice;
    UNROLL
    for (unsigned left = STAGES(r); left >= 2; left -= 2, from = scratch) {
        const size_t step = (size_t)1 << (left - 2);
        two_stages(scratch, from, n + step, step, words >> (left - 2));
    }
    const choice odd = choice_of(ct_opaque((int32_t)(words & STAGES(r) & 1)));
    const offset bits = offset_of(distance % WORD_BITS);
    word next = from[1], low = choose(odd, from[0], next);
    IN_BLOCKS(n, {
        const word after = from[i + 2], high = choose(odd, next, after);
        out[i] = window(bits, low, high);
        low = high, next = after;
    });
}
