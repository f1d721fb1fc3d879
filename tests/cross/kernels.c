/* Compiled once for each instruction set. A vector kernel and its portable twin get the same random
 * and extreme inputs, and both must match the definition, written here with `%` and single bits.
 *
 * Every buffer has exactly the room that kernels.h asks for, with noise past its data. */
#include "kernels.h"

#include "check.h"

enum { LONGEST = 260, TRIALS = 8 };

typedef enum pattern { RANDOM, ZEROS, LARGEST, BELOW_HALF, ABOVE_HALF, PATTERNS } pattern;

/* Elements below 2^8 are narrow, and others wide. */
static size_t width_of(unsigned q)
{
    return q > 256 ? 2 : 1;
}

static unsigned get(const void *vector, size_t i, unsigned q)
{
    return q > 256 ? ((const uint16_t *)vector)[i] : ((const uint8_t *)vector)[i];
}

static void set(void *vector, size_t i, unsigned q, unsigned value)
{
    if (q > 256)
        ((uint16_t *)vector)[i] = (uint16_t)value;
    else
        ((uint8_t *)vector)[i] = (uint8_t)value;
}

static void *new_vector(size_t count, unsigned q, pattern fill)
{
    void *vector = random_bytes(CAPACITY(count) * width_of(q));
    for (size_t i = 0; i < count; i++) {
        const unsigned values[] = {(unsigned)(next_random() % q), 0, q - 1, q / 2, q / 2 + 1};
        set(vector, i, q, values[fill]);
    }
    return vector;
}

static unsigned read_bits(const uint8_t *bytes, size_t position, size_t count)
{
    unsigned value = 0;
    for (size_t i = 0; i < count; i++)
        value |= (bytes[(position + i) / 8] >> (position + i) % 8 & 1U) << i;
    return value;
}

static void check_packing(size_t count, unsigned bits, pattern fill)
{
    const unsigned range = 1U << bits;
    const size_t bytes = CEIL_DIV(count * bits, 8);
    void *in = new_vector(count, range, fill);
    void *out = new_vector(count, range, RANDOM);
    uint8_t *packed = random_bytes(bytes + KERNEL_SLACK);

    bits == 9 ? pack_wide(packed, in, count) : pack_narrow(packed, in, count, bits);
    for (size_t i = 0; i < count; i++)
        CHECK(read_bits(packed, i * bits, bits) == get(in, i, range));
    CHECK(read_bits(packed, count * bits, 8 * bytes - count * bits) == 0);

    fill_random(packed + bytes, KERNEL_SLACK);
    bits == 9 ? unpack_wide(out, packed, count) : unpack_narrow(out, packed, count, bits);
    for (size_t i = 0; i < PADDED(count); i++)
        CHECK(get(out, i, range) == (i < count ? get(in, i, range) : 0));
    free(in);
    free(out);
    free(packed);
}

/* `ones` of every 256 bytes are all ones, so that it sets how many candidates are rejected. */
static void check_sampling(size_t count, unsigned bits, unsigned q, unsigned ones)
{
    const size_t limit = next_random() % (2 * count + 1);
    const size_t bytes = CEIL_DIV(limit * bits, 8);
    uint8_t *stream = random_bytes(bytes + KERNEL_SLACK);
    void *out = new_vector(count, q, RANDOM);
    for (size_t i = 0; i < bytes; i++)
        stream[i] |= next_random() % 256 < ones ? 255 : 0;

    const size_t kept = bits == 9 ? sample_wide(out, count, q, stream, limit)
                                  : sample_narrow(out, count, bits, q, stream, limit);
    size_t expected = 0;
    for (size_t i = 0; i < limit && expected < count; i++) {
        const unsigned candidate = read_bits(stream, i * bits, bits);
        if (candidate < q)
            CHECK(get(out, expected++, q) == candidate);
    }
    CHECK(MIN(kept, count) == expected);
    free(stream);
    free(out);
}

/* Every pair of elements: a runs through the field along the vector, and b and the scalar with
 * `step`. */
static void check_field(unsigned p, unsigned step, pattern fill)
{
    void *a = new_vector(p, p, ZEROS);
    void *b = new_vector(p, p, ZEROS);
    void *base = new_vector(p, p, fill);
    void *out = new_vector(p, p, RANDOM);
    for (unsigned i = 0; i < p; i++) {
        set(a, i, p, i);
        set(b, i, p, (i + step) % p);
    }
    if (p != 509) {
        subtract_narrow(out, a, b, p, p);
        for (unsigned i = 0; i < p; i++)
            CHECK(get(out, i, p) == (p - step) % p);
    }
    if (p != 7) {
        p == 127 ? f127_multiply(out, a, b, p) : f509_multiply(out, a, b, p);
        for (unsigned i = 0; i < p; i++)
            CHECK(get(out, i, p) == i * (i + step) % p);
        p == 127 ? f127_multiply_add(out, base, step, a, p)
                 : f509_multiply_add(out, base, step, a, p);
        for (unsigned i = 0; i < p; i++)
            CHECK(get(out, i, p) == (get(base, i, p) + step * i) % p);
    }
    free(a);
    free(b);
    free(base);
    free(out);
}

static void check_powers(size_t count, unsigned p, unsigned z, unsigned g, pattern fill)
{
    uint8_t *e = new_vector(count, z, fill);
    void *out = new_vector(count, p, RANDOM);
    p == 127 ? f127_exponentiate(out, e, count) : f509_exponentiate(out, e, count);
    for (size_t i = 0; i < count; i++) {
        unsigned power = 1;
        for (unsigned j = 0; j < e[i]; j++)
            power = power * g % p;
        CHECK(get(out, i, p) == power);
    }
    free(e);
    free(out);
}

static void check_product(unsigned p, size_t rows, size_t columns, pattern fill, pattern entry_fill)
{
    const size_t bytes = ROUND_UP(
        MAX(F127_MATRIX_BYTES(rows, columns), F509_MATRIX_BYTES(rows, columns)), ALIGNMENT);
    void *matrix = aligned_alloc(ALIGNMENT, bytes);
    void *entries = new_vector(rows * columns, p, entry_fill);
    void *vector = new_vector(rows, p, fill);
    void *addend = next_random() % 4 ? new_vector(columns, p, fill) : NULL;
    void *out = new_vector(columns, p, RANDOM);
    CHECK(matrix != NULL);
    memset(matrix, 0, bytes);

    if (p == 127) {
        f127_arrange(matrix, entries, rows, columns);
        f127_product(out, vector, matrix, rows, columns, addend);
    } else {
        f509_arrange(matrix, entries, rows, columns);
        f509_product(out, vector, matrix, rows, columns, addend);
    }
    for (size_t column = 0; column < columns; column++) {
        unsigned sum = addend ? get(addend, column, p) : 0;
        for (size_t row = 0; row < rows; row++)
            sum = (sum + get(vector, row, p) * get(entries, row * columns + column, p)) % p;
        CHECK(get(out, column, p) == sum);
    }
    free(matrix);
    free(entries);
    free(vector);
    free(addend);
    free(out);
}

static void check_length(size_t count)
{
    static const unsigned samplers[][2] = {{3, 7}, {7, 126}, {7, 127}, {9, 508}, {9, 509}};
    for (size_t i = 0; i < sizeof samplers / sizeof *samplers; i++) {
        for (unsigned ones = 0; ones <= 256; ones += 256 / TRIALS)
            check_sampling(count, samplers[i][0], samplers[i][1], ones);
    }
    for (pattern fill = RANDOM; fill < PATTERNS; fill++) {
        check_packing(count, 3, fill);
        check_packing(count, 7, fill);
        check_packing(count, 9, fill);
        check_powers(count, 127, 7, 2, fill);
        check_powers(count, 509, 127, 16, fill);
    }
}

void CONCAT(check_kernels_, CROSS_ISA)(void)
{
    static const unsigned fields[] = {7, 127, 509};
    /* The matrices of the six shapes, and the smallest and the tallest that the kernels allow. */
    static const size_t sizes[][2] = {
        {76, 51}, {111, 76}, {150, 101},           {36, 19}, {48, 31}, {69, 37}, {25, 30}, {40, 39},
        {48, 58}, {1, 1},    {MAX_MATRIX_ROWS, 33}};

    for (size_t count = 1; count <= LONGEST; count++)
        check_length(count);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        for (unsigned step = 0; step < fields[i]; step++) {
            check_field(fields[i], step, RANDOM);
            check_field(fields[i], step, LARGEST);
        }
    }
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        for (unsigned fills = 0; fills < PATTERNS * PATTERNS; fills++) {
            check_product(127, sizes[i][0], sizes[i][1], fills / PATTERNS, fills % PATTERNS);
            check_product(509, sizes[i][0], sizes[i][1], fills / PATTERNS, fills % PATTERNS);
        }
    }
}
