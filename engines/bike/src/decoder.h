/* The Black-Gray-Flip decoder. Counts are kept in bit planes, and every pass does all of its work.
 */

#define PLANES(d) ((d) < 128 ? 7 : 8)
/* The counts are dead while the syndrome is made, and that takes their place. */
#define COUNTING_WORDS(r, d) ((PLANES(d) + ROTATIONS) * WORDS(r) + ROTATION_WORDS(r))
#define DECODER_WORDS(r, d) (4 * WORDS(r) + TWICE_WORDS(r) + COUNTING_WORDS(r, d))

typedef struct decoder {
    const bike_params *params;
    const uint8_t *secret_key, *c0;
    word *e, *black, *gray; /* two elements each */
    word *syndrome;         /* twice */
    word *scratch;
} decoder;

INLINE uint32_t entry_of(const decoder *it, size_t half, size_t index)
{
    return load_le32(it->secret_key + 4 * (half * PARAMS_OF(it)->d + index));
}

/* Adds h_half times the first copy in `syndrome` to `sum`. */
static void add_product(const decoder *it, word *sum, size_t half, word *scratch)
{
    const size_t r = PARAMS_OF(it)->r;
    load_element(scratch, it->secret_key + h0_at(PARAMS_OF(it)) + half * BIKE_ELEMENT_BYTES(r), r);
    multiply(scratch, scratch, it->syndrome, r, scratch + WORDS(r));
    add_words(sum, scratch, WORDS(r));
}

/* (c0 + e0) h0 + e1 h1. Returns its weight. */
static uint32_t make_syndrome(const decoder *it, bool e_is_zero)
{
    const size_t r = PARAMS_OF(it)->r, n = WORDS(r);
    word *sum = it->scratch;
    memset(sum, 0, n * sizeof(word));
    load_element(it->syndrome, it->c0, r);
    add_words(it->syndrome, it->e, n);
    for (size_t half = 0; half < (e_is_zero ? 1 : 2); half++) {
        add_product(it, sum, half, sum + n);
        memcpy(it->syndrome, it->e + n, n * sizeof(word));
    }
    memcpy(it->syndrome, sum, n * sizeof(word));
    lay_out_twice(it->syndrome, r);
    return weight_of(sum, n);
}

INLINE word majority(word a, word b, word c)
{
    return b ^ ((a ^ b) & (b ^ c));
}

/* Full adders take the rotations in pairs, and then their carries, so only one goes further up. */
INLINE void add_rotations(word *restrict counts, const word *rotations, size_t n, size_t planes)
{
    for (size_t i = 0; i < n; i++, counts += planes) {
        word terms[ROTATIONS];
        UNROLL
        for (size_t k = 0; k < ROTATIONS; k++)
            terms[k] = rotations[k * n + i];
        UNROLL
        for (size_t plane = 0; plane < planes; plane++) {
            const size_t pairs = ROTATIONS / 2 >> plane;
            word sum = counts[plane];
            UNROLL
            for (size_t k = 0; k < pairs; k++) {
                const word carry = majority(sum, terms[2 * k], terms[2 * k + 1]);
                sum ^= terms[2 * k] ^ terms[2 * k + 1];
                terms[k] = carry;
            }
            if (pairs == 0) {
                sum ^= terms[0];
                terms[0] &= ~sum;
            }
            counts[plane] = sum;
        }
    }
}

/* For each place of e_half, how many of its checks fail. */
static NOINLINE void count(const decoder *it, size_t half)
{
    const size_t r = PARAMS_OF(it)->r, d = PARAMS_OF(it)->d, n = WORDS(r);
    word *counts = it->scratch, *rotations = counts + PLANES(d) * n;
    memset(counts, 0, PLANES(d) * n * sizeof(word));
    for (size_t first = 0; first < d; first += ROTATIONS) {
        for (size_t k = 0; k < ROTATIONS; k++) {
            if (first + k < d)
                rotate(rotations + k * n, it->syndrome, entry_of(it, half, first + k), r,
                       rotations + ROTATIONS * n);
            else
                memset(rotations + k * n, 0, n * sizeof(word));
        }
        if (PLANES(d) == 7)
            add_rotations(counts, rotations, n, 7);
        else
            add_rotations(counts, rotations, n, 8);
    }
}

/* The places whose count is at least a secret `threshold` below 256: a subtraction in planes. */
static void mark(const decoder *it, word *places, uint32_t threshold)
{
    const size_t r = PARAMS_OF(it)->r, planes = PLANES(PARAMS_OF(it)->d);
    word clear[9];
    for (size_t plane = 0; plane <= planes; plane++)
        clear[plane] = broadcast(ct_opaque((int32_t)(threshold >> plane & 1)) - 1);
    for (size_t i = 0; i < WORDS(r); i++) {
        word reaches = broadcast(UINT32_MAX);
        for (size_t plane = 0; plane < planes; plane++)
            reaches = majority(it->scratch[i * planes + plane], clear[plane], reaches);
        places[i] = reaches & clear[planes];
    }
    places[WORDS(r) - 1] &= last_bits(r);
}

static uint32_t threshold_for(const bike_params *params, uint32_t weight)
{
    uint32_t linear = (uint32_t)((params->threshold_base + params->threshold_slope * weight) >> 40);
    ct_classify(&linear, sizeof linear); /* as in sample.h */
    return linear +
           ((params->least_threshold - linear) & -is_below(linear, params->least_threshold));
}

/* Writes e0 and e1. It never looks at whether they fit. */
INLINE void decode(const bike_params *params, word *e, const uint8_t *c0, const uint8_t *secret_key,
                   word *memory)
{
    enum { PASSES = 7, BLACK_PASS = 1, GRAY_PASS = 2, GRAY_GAP = 3 };
    const size_t r = params->r, n = WORDS(r);
    const decoder it = {params,
                        secret_key,
                        c0,
                        e,
                        memory,
                        memory + 2 * n,
                        memory + 4 * n,
                        memory + 4 * n + TWICE_WORDS(r)};
    word *flips = it.scratch + PLANES(params->d) * n;
    memset(e, 0, 2 * n * sizeof(word));
    for (unsigned pass = 0; pass < PASSES; pass++) {
        const uint32_t usual = threshold_for(params, make_syndrome(&it, pass == 0));
        const word *only = pass == BLACK_PASS ? it.black : pass == GRAY_PASS ? it.gray : NULL;
        for (size_t half = 0; half < 2; half++) {
            count(&it, half);
            mark(&it, flips, only != NULL ? (uint32_t)(params->d + 1) / 2 + 1 : usual);
            for (size_t i = 0; only != NULL && i < n; i++)
                flips[i] &= only[half * n + i];
            add_words(e + half * n, flips, n);
            if (pass == 0) {
                memcpy(it.black + half * n, flips, n * sizeof(word));
                mark(&it, it.gray + half * n, usual - GRAY_GAP);
                add_words(it.gray + half * n, flips, n);
            }
        }
    }
}
