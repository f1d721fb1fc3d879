/* Key generation, which inverts the left square of the parity-check matrix in place. */
#include "internal.h"

/* An `f` set takes its last PIVOTS columns from a window of twice as many. */
enum { PIVOTS = 32, WINDOW = 64, SEED_PREFIX = 64 };

typedef struct matrix {
    uint32_t *words;
    size_t rows, stride;
} matrix;

static uint32_t *row_of(matrix it, size_t index)
{
    return it.words + index * it.stride;
}

static void fill(const mceliece_set *set, matrix it, const uint8_t *secret_key,
                 const element *order)
{
    const size_t m = set->m;
    for (size_t word = 0; word < it.stride; word++) {
        slice points = {0}, entries;
        for (size_t j = 0; j < 32; j++) {
            for (size_t b = 0; b < m; b++)
                points.bit[b] |= (order[32 * word + j] >> (m - 1 - b) & 1U) << j;
        }
        mceliece_weights(set, &entries, secret_key, &points);
        for (size_t i = 0; i < set->t; i++) {
            for (size_t b = 0; b < m; b++)
                row_of(it, i * m + b)[word] = entries.bit[b];
            mceliece_multiply(m, &entries, &entries, &points);
        }
    }
}

static uint64_t any_mask(uint64_t value)
{
    const uint64_t half = (uint32_t)~zero_mask((uint32_t)(value | value >> 32));
    return half << 32 | half;
}

static uint64_t window_of(const uint32_t *row, size_t start)
{
    uint64_t window = 0;
    for (size_t j = 0; j < WINDOW; j++)
        window |= (uint64_t)bit_at(row, start + j) << j;
    return window;
}

/* Each pivot column of the last rows' window, as one set bit. Those beyond its rank are zero. */
static void find_pivots(matrix it, uint64_t pivots[PIVOTS])
{
    const size_t start = it.rows - PIVOTS;
    for (size_t i = 0; i < PIVOTS; i++)
        pivots[i] = window_of(row_of(it, start + i), start);
    for (size_t i = 0; i < PIVOTS; i++) {
        uint64_t columns = 0;
        for (size_t j = i; j < PIVOTS; j++)
            columns |= pivots[j];
        const uint64_t pivot = columns & (0 - columns);
        for (size_t j = i + 1; j < PIVOTS; j++)
            pivots[i] ^= pivots[j] & ~any_mask(pivots[i] & pivot);
        for (size_t j = i + 1; j < PIVOTS; j++)
            pivots[j] ^= pivots[i] & any_mask(pivots[j] & pivot);
        pivots[i] = pivot;
    }
}

/* Swaps the pivot columns to the front of the window, in the matrix and in the support. Returns
 * where they were. If there are too few, elimination fails later. */
static NOINLINE uint64_t move_pivots(matrix it, element *order)
{
    const size_t start = it.rows - PIVOTS;
    uint64_t pivots[PIVOTS], all = 0;
    find_pivots(it, pivots);
    for (size_t r = 0; r < it.rows; r++) {
        uint32_t *row = row_of(it, r);
        const uint64_t old = window_of(row, start);
        uint64_t window = old;
        for (size_t i = 0; i < PIVOTS; i++) {
            const uint64_t own = UINT64_C(1) << i;
            window ^= (any_mask(window & own) ^ any_mask(window & pivots[i])) & (own | pivots[i]);
        }
        for (size_t j = 0; j < WINDOW; j++)
            row[(start + j) / 32] ^= (uint32_t)((window ^ old) >> j & 1) << (start + j) % 32;
    }
    for (size_t i = 0; i < PIVOTS; i++) {
        all |= pivots[i];
        for (size_t j = i + 1; j < WINDOW; j++) {
            const uint32_t swaps = mask_of((uint32_t)(pivots[i] >> j));
            const element change = (element)(swaps & (order[start + i] ^ order[start + j]));
            order[start + i] ^= change;
            order[start + j] ^= change;
        }
    }
    return all;
}

/* Swaps the first row from r on that has bit r into row r, and returns which that was. */
static element raise_pivot(matrix it, size_t r)
{
    uint32_t *restrict pivot = row_of(it, r), found = (uint32_t)r;
    for (size_t i = r + 1; i < it.rows; i++) {
        uint32_t *restrict row = row_of(it, i);
        const uint32_t swaps = mask_of(~bit_at(pivot, r) & bit_at(row, r));
        found = blend(swaps, (uint32_t)i, found);
        for (size_t word = 0; word < it.stride; word++) {
            const uint32_t change = swaps & (pivot[word] ^ row[word]);
            pivot[word] ^= change;
            row[word] ^= change;
        }
    }
    return (element)found;
}

/* Column r is not cleared: from here on it is a column of the inverse. */
static void eliminate(matrix it, size_t r)
{
    uint32_t *restrict pivot = row_of(it, r);
    pivot[r / 32] ^= UINT32_C(1) << r % 32;
    for (size_t i = 0; i < it.rows; i++) {
        if (i == r)
            continue;
        uint32_t *restrict row = row_of(it, i);
        const uint32_t adds = mask_of(bit_at(row, r));
        for (size_t word = 0; word < it.stride; word++)
            row[word] ^= adds & pivot[word];
    }
    pivot[r / 32] ^= UINT32_C(1) << r % 32;
}

/* `other` is secret, and not below r. `selector` has room for a row. */
static void swap_columns(matrix it, size_t r, uint32_t other, uint32_t *restrict selector)
{
    for (size_t word = r / 32; word < it.stride; word++)
        selector[word] = (zero_mask((uint32_t)word ^ other / 32) & 1) << other % 32;
    selector[r / 32] ^= UINT32_C(1) << r % 32;
    for (size_t i = 0; i < it.rows; i++) {
        uint32_t *restrict row = row_of(it, i), both = 0;
        for (size_t word = r / 32; word < it.stride; word++)
            both ^= row[word] & selector[word];
        const uint32_t differ = mask_of(parity(both));
        for (size_t word = r / 32; word < it.stride; word++)
            row[word] ^= differ & selector[word];
    }
}

/* Expands `seed`, and replaces it by the next. Returns a mask, set if the attempt has failed. */
static NOINLINE uint32_t expand(const mceliece_set *set, const cthash_keccak *keccak,
                                uint8_t *secret_key, element *order, uint32_t *work, uint8_t *seed)
{
    const size_t size = (size_t)1 << set->m;
    element *beta = (element *)(work + size);
    uint8_t bytes[4] = {SEED_PREFIX};
    cthash_sponge sponge;
    memcpy(secret_key, seed, MCELIECE_SEED_BYTES);
    cthash_init(&sponge, keccak, SHAKE256_RATE);
    cthash_absorb(&sponge, bytes, 1);
    cthash_absorb(&sponge, seed, MCELIECE_SEED_BYTES);
    cthash_finish(&sponge, SHAKE_SUFFIX);
    cthash_squeeze(&sponge, secret_key + fallback_at(set), set->n / 8);
    for (size_t i = 0; i < size; i++) {
        cthash_squeeze(&sponge, bytes, 4);
        work[i] = load_le32(bytes);
    }
    for (size_t i = 0; i < set->t; i++) {
        cthash_squeeze(&sponge, bytes, 2);
        beta[i] = (element)(load_le16(bytes) & (size - 1));
    }
    cthash_squeeze(&sponge, seed, MCELIECE_SEED_BYTES);
    const uint32_t failed = mceliece_ordering(set->m, order, work);
    return failed | mceliece_minimal_polynomial(set, secret_key + GOPPA_AT, beta, work);
}

static NOINLINE void generate(const mceliece_set *set, const cthash_keccak *keccak,
                              uint8_t *secret_key, uint32_t *inverse, uint32_t *memory,
                              const uint8_t *first_seed)
{
    const matrix it = {inverse, set->m * set->t, MCELIECE_STRIDE_WORDS(set->m, set->t)};
    uint32_t *work = memory + ((size_t)1 << set->m) / 2, failed;
    element *order = (element *)memory, *raised = (element *)(work + it.stride);
    uint64_t pivots = UINT32_MAX;
    uint8_t seed[MCELIECE_SEED_BYTES];
    memcpy(seed, first_seed, sizeof seed);
    do {
        failed = expand(set, keccak, secret_key, order, work, seed);
        fill(set, it, secret_key, order);
        for (size_t r = 0; r < it.rows; r++) {
            if (set->semi_systematic && r == it.rows - PIVOTS)
                pivots = move_pivots(it, order);
            raised[r] = raise_pivot(it, r);
            failed |= ~mask_of(bit_at(row_of(it, r), r));
            eliminate(it, r);
        }
        /* A failed attempt is discarded. It runs to its end, so not even its cause shows. */
        ct_declassify(&failed, sizeof failed);
    } while (failed);
    for (size_t r = it.rows; r-- > 0;)
        swap_columns(it, r, raised[r], work);
    store_le64(secret_key + PIVOTS_AT, pivots);
    mceliece_control_bits(set->m, secret_key + control_at(set), order, work);
}

void mceliece_generate(const mceliece_set *set, const cthash_keccak *keccak, uint8_t *secret_key,
                       uint32_t *inverse, uint32_t *work, const uint8_t seed[MCELIECE_SEED_BYTES])
{
    generate(set, keccak, secret_key, inverse, work, seed);
    cthash_wipe(work, MCELIECE_WORK_WORDS(set->m) * sizeof *work);
    cthash_wipe_stack_bytes(RECEIVER_STACK_BYTES);
}
