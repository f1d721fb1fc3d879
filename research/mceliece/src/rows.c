/* The standard public key, from S: (I | T) is S times the parity-check matrix, which is made again
 * for each batch of rows. */
#include "internal.h"

/* With three arrays of slices, a batch takes under 9 of the 10 bytes that `work` has for each
 * element of the field. */
enum { BATCH = 32 };

/* Adds those of the m rows in `entries` that the bits of `factors` from `start` on select. */
static void add_selected(uint32_t *restrict row, const slice *entries, size_t words,
                         const uint32_t *factors, size_t start)
{
    /* With m = 12 the last of these meets only zeros. S has spare columns to read it from. */
    uint32_t masks[MCELIECE_MAX_M];
    for (size_t b = 0; b < MCELIECE_MAX_M; b++)
        masks[b] = mask_of(bit_at(factors, start + b));
    for (size_t word = 0; word < words; word++) {
        uint32_t sum = row[word];
        UNROLL_FULLY
        for (size_t b = 0; b < MCELIECE_MAX_M; b++)
            sum ^= masks[b] & entries[word].bit[b];
        row[word] = sum;
    }
}

/* Checks that the row starts as row `index` of I does, and packs the rest into its own memory. */
static bool pack(const mceliece_set *set, uint32_t *row, size_t index)
{
    const size_t left = set->m * set->t;
    uint32_t wrong = 0;
    row[index / 32] ^= UINT32_C(1) << index % 32;
    for (size_t word = 0; word < left / 32; word++)
        wrong |= row[word];
    wrong = ~zero_mask(wrong | (row[left / 32] & ((UINT32_C(1) << left % 32) - 1)));
    /* It is zero unless the key or S has been damaged. */
    ct_declassify(&wrong, sizeof wrong);
    for (size_t at = left; at < set->n; at += 8) {
        const size_t count = MIN(8, set->n - at), shift = at % 32;
        uint32_t bits = row[at / 32] >> shift;
        if (shift + count > 32)
            bits |= row[at / 32 + 1] << (32 - shift);
        ((uint8_t *)row)[(at - left) / 8] = (uint8_t)(bits & ((1U << count) - 1));
    }
    return !wrong;
}

static NOINLINE engine_status give_rows(const mceliece_set *set, const uint8_t *secret_key,
                                        const uint32_t *inverse, uint32_t *work,
                                        mceliece_writer *write, void *context)
{
    const size_t m = set->m, t = set->t, words = CEIL_DIV(set->n, 32);
    const size_t stride = MCELIECE_STRIDE_WORDS(m, t), length = MCELIECE_ROW_BYTES(m, set->n, t);
    slice *support = (slice *)work, *weights = support + words, *entries = weights + words;
    uint32_t *batch = (uint32_t *)(entries + words);
    mceliece_support(m, support, secret_key + control_at(set));
    for (size_t word = 0; word < words; word++)
        mceliece_weights(set, &weights[word], secret_key, &support[word]);

    for (size_t first = 0; first < m * t; first += BATCH) {
        const size_t count = MIN(BATCH, m * t - first);
        memset(batch, 0, count * words * sizeof *batch);
        memcpy(entries, weights, words * sizeof *entries);
        for (size_t power = 0; power < t; power++) {
            for (size_t i = 0; i < count; i++)
                add_selected(batch + i * words, entries, words, inverse + (first + i) * stride,
                             power * m);
            for (size_t word = 0; word < words; word++)
                mceliece_multiply(m, &entries[word], &entries[word], &support[word]);
        }
        for (size_t i = 0; i < count; i++) {
            uint32_t *row = batch + i * words;
            if (!pack(set, row, first + i))
                return ENGINE_ERROR_KEY;
            /* A row of the public key. */
            ct_declassify(row, length);
            if (!write(context, (const uint8_t *)row, length))
                return ENGINE_ERROR_STREAM;
        }
    }
    return ENGINE_OK;
}

engine_status mceliece_give_rows(const mceliece_set *set, const uint8_t *secret_key,
                                 const uint32_t *inverse, uint32_t *work, mceliece_writer *write,
                                 void *context)
{
    const engine_status status = give_rows(set, secret_key, inverse, work, write, context);
    cthash_wipe(work, MCELIECE_WORK_WORDS(set->m) * sizeof *work);
    cthash_wipe_stack_bytes(RECEIVER_STACK_BYTES);
    return status;
}
