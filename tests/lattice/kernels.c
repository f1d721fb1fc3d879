/* Each kernel of each back end against its portable twin, on the most extreme inputs that
 * kernels.h allows, and against the bounds that it promises. */
#include "../engines/check.h"
#include "native.h"

typedef struct operands {
    kem_poly f[4], small;
    kem_factor factors[4];
    dsa_poly g[16];
    _Alignas(ALIGNMENT) uint8_t bytes[PACKED_BYTES(20) + SLACK_BYTES];
    size_t result;
} operands;

static operands twins[2];
static operands *const in = &twins[0];
static const kem_kernels *kems[2] = {&lattice_kem_portable};
static const dsa_kernels *dsas[2] = {&lattice_dsa_portable};
static size_t trial;

/* The trials take turns: all at one end; ends by one bit of the index; random ends; anything. */
static int32_t extreme(size_t i, int32_t low, int32_t high)
{
    const size_t kind = trial % 12;
    if (kind == 11)
        return low + (int32_t)(next_random() % (uint64_t)(high - low + 1));
    return ((kind == 10 ? next_random() : i >> kind) ^ trial / 12) & 1 ? high : low;
}

static void fill16(kem_poly *f, size_t count, int32_t low, int32_t high)
{
    for (size_t i = 0; i < count * N; i++)
        f[i / N].at[i % N] = (int16_t)extreme(i % N, low, high);
}

static void fill32(dsa_poly *f, size_t count, int32_t low, int32_t high)
{
    for (size_t i = 0; i < count * N; i++)
        f[i / N].at[i % N] = extreme(i % N, low, high);
}

static void fill_bytes(void)
{
    for (size_t i = 0; i < sizeof in->bytes; i++)
        in->bytes[i] = (uint8_t)extreme(i, 0, 255);
}

/* Runs a call on both twins, and compares `length` bytes at `output`, and the result. */
#define BOTH(call, output, length)                                                                 \
    do {                                                                                           \
        twins[1] = twins[0];                                                                       \
        for (size_t side = 0; side < 2; side++) {                                                  \
            operands *it = &twins[side];                                                           \
            const kem_kernels *kem = kems[side];                                                   \
            const dsa_kernels *dsa = dsas[side];                                                   \
            (void)kem, (void)dsa, call;                                                            \
        }                                                                                          \
        CHECK(memcmp(twins[0].output, twins[1].output, length) == 0);                              \
        CHECK(twins[0].result == twins[1].result);                                                 \
    } while (0)
#define BOTH16(call) BOTH(call, f->at, sizeof(int16_t[N]))
#define BOTH32(call) BOTH(call, g->at, sizeof(int32_t[N]))
#define WITHIN(poly, low, high)                                                                    \
    for (size_t i = 0; i < N; i++)                                                                 \
    CHECK((poly)->at[i] >= (low) && (poly)->at[i] <= (high))

/* After the first block, the candidates are small, so that the sampler ends. */
static size_t sample(sampler *take, void *poly, const uint8_t *first)
{
    _Alignas(ALIGNMENT) uint8_t block[QUEUE_BLOCK_BYTES];
    cthash_job job = {.output = poly};
    size_t blocks = 0;
    memcpy(block, first, sizeof block);
    for (; take(&job, block); blocks++) {
        for (size_t i = 0; i < sizeof block; i++)
            block[i] = first[i] & (uint8_t)(i % 7 ? 0x77 : 0xff);
    }
    return blocks;
}

/* Three blocks at once must give what they give one by one, whether or not they are enough. */
static void check_uniform_start(const kem_kernels *kem)
{
    uint8_t blocks[LAP_STEPS * QUEUE_BLOCK_BYTES];
    kem_poly f[2];
    cthash_job at_once = {.output = &f[0]}, by_blocks = {.output = &f[1]};
    bool wants_more = true;
    fill_random(blocks, sizeof blocks);
    memset(blocks, trial % 2 ? 0xff : 0, trial % 2 ? trial / 4 : 2 * trial);
    for (size_t n = 0; n < LAP_STEPS && wants_more; n++)
        wants_more = kem->uniform(&by_blocks, blocks + n * SHAKE128_RATE);
    CHECK(kem->uniform_start(&at_once, blocks) == wants_more);
    CHECK(at_once.length == by_blocks.length);
    CHECK(memcmp(f[0].at, f[1].at, sizeof(int16_t) * (wants_more ? at_once.length : N)) == 0);
}

/* At each alignment, it clears its bytes and no others. */
static void check_wipe(const kem_kernels *kem)
{
    const size_t first = trial % 64, length = 128 + next_random() % 400;
    memset(in->bytes, 1, sizeof in->bytes);
    kem->wipe(in->bytes + first, length);
    for (size_t i = 0; i < sizeof in->bytes; i++)
        CHECK(in->bytes[i] == (i < first || i >= first + length));
}

/* Transforming a result again gives the input times `scale`, unless something overflowed. */
#define CONGRUENT(a, scale, b, q)                                                                  \
    for (size_t i = 0; i < N; i++)                                                                 \
    CHECK(((a).at[i] * (int64_t)(scale) - (b).at[i]) % (q) == 0)

static void check_kem(void)
{
    memset(in->f, 0, sizeof in->f); /* A sampler leaves its own garbage after a polynomial. */
    /* Polynomials may go in pairs, and the one after the last must stay as it is. */
    const size_t count = 1 + trial / 24 % 3, last = count - 1;
    fill16(in->f, 4, -KEM_Q, KEM_Q);
    BOTH(kem->ntt(it->f, count), f, sizeof in->f);
    WITHIN(&in->f[last], -KEM_NTT_BOUND, KEM_NTT_BOUND);
    fill16(in->f, 4, -KEM_DOT_BOUND, KEM_DOT_BOUND);
    const kem_poly before = in->f[last];
    BOTH(kem->inverse_ntt(it->f, count), f, sizeof in->f);
    WITHIN(&in->f[last], -KEM_INVERSE_BOUND, KEM_INVERSE_BOUND);
    BOTH(kem->ntt(it->f, count), f, sizeof in->f);
    CONGRUENT(before, 1, in->f[last], KEM_Q);

    fill16(in->f, 4, -KEM_NTT_BOUND, KEM_NTT_BOUND);
    for (size_t n = 0; n < 4; n++)
        BOTH(kem->prepare(&it->factors[n], &it->f[n]), factors, sizeof in->factors);
    BOTH(kem->dot(&it->small, it->f, 1, it->factors, 1 + trial / 24 % 4), small.at,
         sizeof(int16_t[N]));
    WITHIN(&in->small, -KEM_DOT_BOUND, KEM_DOT_BOUND);
    BOTH16(kem->add(it->f, &it->small));
    BOTH16(kem->subtract(it->f, &it->small));
    BOTH16(kem->copy(it->f, &it->small));

    fill16(in->f, 1, INT16_MIN, INT16_MAX);
    BOTH(kem->encode(it->bytes, it->f), bytes, PACKED_BYTES(12));
    BOTH16(it->result = kem->decode(it->f, it->bytes));
    CHECK(in->result);
    fill_bytes();
    BOTH16(it->result = kem->decode(it->f, it->bytes));
    BOTH16(it->result = sample(kem->uniform, it->f, it->bytes));
    for (unsigned eta = 2; eta <= 3; eta++)
        BOTH16(kem->noise(it->f, it->bytes, eta));
    BOTH16(kem->add_noise(it->f, it->bytes));
    for (const char *bits = "\1\4\5\12\13"; *bits != 0; bits++) {
        fill_bytes();
        BOTH16(kem->decompress(it->f, it->bytes, *bits));
        fill16(in->f, 1, -8191, 8191);
        for (size_t i = 0; trial < 64 && i < N; i++)
            in->f->at[i] = (int16_t)(trial * N + i - 8192); /* every value, in time */
        BOTH(kem->compress(it->bytes, it->f, *bits), bytes, PACKED_BYTES(*bits));
    }
}

static void check_dsa_arithmetic(void)
{
    fill32(in->g, 1, -DSA_Q, DSA_Q);
    BOTH32(dsa->ntt(it->g));
    WITHIN(in->g, -DSA_NTT_BOUND, DSA_NTT_BOUND);
    fill32(in->g, 1, 1 - DSA_Q, DSA_Q - 1);
    const dsa_poly before = in->g[0];
    BOTH32(dsa->inverse_ntt(it->g));
    WITHIN(in->g, 0, DSA_Q - 1);
    BOTH32(dsa->ntt(it->g));
    CONGRUENT(before, INT64_C(1) << 32, in->g[0], DSA_Q);

    fill32(in->g, 7, -DSA_Q, DSA_Q);
    fill32(in->g + 7, 9, -DSA_NTT_BOUND, DSA_NTT_BOUND);
    BOTH32(dsa->dot(it->g, it->g, it->g + 8, 8));
    WITHIN(in->g, 1 - DSA_Q, DSA_Q - 1);
    fill_bytes();
    BOTH32(it->result = sample(dsa->uniform, it->g, it->bytes));
    BOTH32(dsa->unpack_t1(it->g, it->bytes));
    fill32(in->g, 1, 0, DSA_Q - 1);
    fill16(&in->small, 1, -4, 4);
    BOTH(dsa->split(it->bytes, it->f, it->g, &it->small), bytes, PACKED_BYTES(T1_BITS));
    BOTH16(dsa->split(it->bytes, it->f, it->g, &it->small));
    BOTH(dsa->pack_small(it->bytes, it->f, 4096, DROPPED_BITS), bytes, PACKED_BYTES(DROPPED_BITS));
    BOTH16(dsa->unpack_small(it->f, it->bytes, 4096, DROPPED_BITS));
    BOTH32(dsa->widen(it->g, it->f));
}

/* Algorithm 36, as written. */
static int32_t decompose(int32_t r, int32_t gamma2, int32_t *low)
{
    r = (r + DSA_Q) % DSA_Q;
    *low = (r + gamma2 - 1) % (2 * gamma2) - (gamma2 - 1);
    if (r - *low != DSA_Q - 1)
        return (r - *low) / (2 * gamma2);
    --*low;
    return 0;
}

static void check_rounding(const dsa_rounding *by, int32_t beta, int32_t sign, bool outside)
{
    const int32_t gamma2 = by->gamma2, bound = gamma2 - beta;
    int32_t low = 0;
    size_t count = 0;

    /* Each coefficient is within one of a multiple of γ2, where Decompose changes. */
    for (size_t i = 0; i < 2 * N; i++) {
        const int32_t multiple = i < N ? extreme(i, 0, 2 * by->steps) : extreme(i, -1, 1);
        in->g[i / N].at[i % N] =
            (multiple * gamma2 + (int32_t)(next_random() % 3) - 1 + DSA_Q) % DSA_Q;
    }
    BOTH(dsa->pack_high_bits(it->bytes, it->g, by), bytes, PACKED_BYTES(by->bits));
    fill16(&in->small, 1, -beta, beta);
    if (outside)
        BOTH32(it->result = dsa->subtract_and_check(it->g, &it->small, bound, by));
    BOTH(it->result = dsa->make_hints(it->f, it->g, it->g + 1, by), f->at, 0);
    for (size_t i = 0; i < N; i++) {
        const int32_t r = in->g[0].at[i];
        if (decompose(r, gamma2, &low) != decompose(r + in->g[1].at[i], gamma2, &low)) {
            CHECK(twins[0].f->at[count] == (int16_t)i && twins[1].f->at[count] == (int16_t)i);
            count++;
        }
    }
    CHECK(in->result % N == count % N);

    /* One coefficient is just inside a bound, or just outside, at each multiple of 2γ2 in turn. */
    memset(in->g, 0, 2 * sizeof *in->g);
    in->g[1].at[trial % N] = (sign * (gamma2 - 1 + outside) + DSA_Q) % DSA_Q;
    BOTH(it->result = dsa->make_hints(it->f, it->g, it->g + 1, by), f->at, 0);
    CHECK(in->result == (outside ? N : 0));
    for (int32_t high = 0; high < by->steps; high++) {
        const int32_t r = high * 2 * gamma2 + sign * (bound - 1 + outside);
        memset(in->g, 0, sizeof *in->g);
        in->g->at[trial % N] = (r + in->small.at[trial % N] + DSA_Q) % DSA_Q;
        BOTH32(it->result = dsa->subtract_and_check(it->g, &it->small, bound, by));
        CHECK(in->result == !outside);
        CHECK((in->g->at[trial % N] - r) % DSA_Q == 0);
        WITHIN(in->g, -beta, DSA_Q - 1 + beta);
    }
}

static void check_dsa_set(const lattice_params *set)
{
    const int16_t eta = (int16_t)set->eta;
    fill_bytes();
    BOTH16(it->result = sample(dsa->bounded[eta == 4], it->f, it->bytes));
    WITHIN(in->f, -eta, eta);
    BOTH(dsa->pack_small(it->bytes, it->f, eta, set->eta_bits), bytes, PACKED_BYTES(set->eta_bits));
    fill_bytes();
    BOTH16(it->result = dsa->unpack_small(it->f, it->bytes, eta, set->eta_bits));
    BOTH32(dsa->unpack_mask(it->g, it->bytes, set->mask_bits));
    BOTH(dsa->pack_mask(it->bytes, it->g, set->mask_bits), bytes, PACKED_BYTES(set->mask_bits));

    /* One coefficient is just inside the bound, or just outside. */
    const int32_t bound = set->gamma1 - set->beta, sign = trial % 2 ? 1 : -1;
    const bool outside = trial / 2 % 2;
    fill32(in->g, 1, 1 - bound, bound - 1);
    in->g->at[trial % N] = sign * (bound - 1 + outside);
    BOTH32(it->result = dsa->add_and_check(it->g, NULL, bound));
    CHECK(in->result == !outside);
    fill16(&in->small, 1, -set->beta, set->beta);
    BOTH32(it->result = dsa->add_and_check(it->g, &it->small, bound));

    check_rounding(&set->rounding, set->beta, sign, outside);
}

int main(void)
{
    engine_set set;
    CHECK(engine_set_named(&set, "ML-DSA-44", NULL) == ENGINE_OK);
    for (size_t i = 0; engine_backend_at(&set, i) != NULL; i++) {
        engine_key *key = NULL;
        CHECK(
            !engine_generate(&key, &set, &(engine_options){.backend = engine_backend_at(&set, i)}));
        const native_key *native = engine_key_native(key);
        const kem_kernels *kem = kems[1] = native->key.kem;
        dsas[1] = native->key.dsa;
        engine_key_free(key);
        for (trial = 0; trial < N; trial++) {
            check_kem();
            check_uniform_start(kem);
            check_wipe(kem);
            check_dsa_arithmetic();
            check_dsa_set(&lattice_sets[3 + trial / 4 % 3]);
        }
        puts(engine_backend_at(&set, i));
    }
}
