/* A fixed-against-random t-test on simulated traces of the hashing of secrets, up to the moment
 * when its result is published. A sample is the Hamming weight of a word that an instruction wrote
 * (see tracing.py). The test is run twice. Prints the samples in a trace, and how many of them have
 * Welch's t past 4.5, on the same side, both times.
 *
 * Usage: leakage PART MASKS TRACES
 *   PART    chain (PRF, then F) or message (PRF_msg)
 *   MASKS   fresh; none; stuck, the same each time; or holed, fresh but for a byte of each seed
 *   TRACES  of each class, in each run */
#include <math.h>

#include "example.h"
#include "hash/masked.h"
#include "hash/secrets.h"
#include "message.h"

enum { N = 16, FIXED = 0, RANDOM = 1, RUNS = 2, MAX_SAMPLES = 1 << 19 };
static const double threshold = 4.5;

static slhdsa_hasher hasher;
static cthash_masks masks;
static uint8_t secret[4 * N];
static uint64_t result[N / 8];

/* The probes use these. */
uint64_t *trace_next, trace_saved[2];

static struct moments {
    uint32_t sum, squares; /* enough for a million traces */
} moments[RUNS][2][MAX_SAMPLES];

static void hash_chain(void)
{
    static const slhdsa_tree tree;
    static const slhdsa_chain chain = {.digit = 1};
    hasher.kernels->sign_chains(&hasher, &tree, &chain, 1, (uint8_t *)result);
}

static void hash_message(void)
{
    static const engine_message empty;
    CHECK(slhdsa_randomize(&hasher, (uint8_t *)result, &empty, NULL));
}

static void draw_secret(size_t class, const char *kind)
{
    memset(secret, 0, sizeof secret);
    masks = (cthash_masks){0};
    if (class == RANDOM)
        fill_random(secret, 2 * (size_t)N);
    const bool holed = strcmp(kind, "holed") == 0;
    if (holed || strcmp(kind, "fresh") == 0) {
        fill_random((uint8_t *)masks.key, sizeof masks.key);
        fill_random(secret + 2 * (size_t)N, 2 * (size_t)N);
    }
    if (holed)
        secret[2 * (size_t)N] = secret[3 * (size_t)N] = 0;
    for (size_t i = 0; i < 2 * (size_t)N; i++)
        secret[i] ^= secret[2 * (size_t)N + i];
}

static size_t add_trace(struct moments *to, void (*part)(void))
{
    static uint64_t words[MAX_SAMPLES];
    cthash_wipe(result, sizeof result);
    cthash_wipe_stack_bytes(SECRET_STACK_BYTES);
    trace_next = words;
    part();
    const size_t recorded = (size_t)(trace_next - words);
    size_t length = 0;
    CHECK(recorded <= MAX_SAMPLES);
    for (; length < recorded && words[length] != result[0] && words[length] != result[1];
         length++) {
        const uint32_t weight = (uint32_t)__builtin_popcountll(words[length]);
        to[length].sum += weight;
        to[length].squares += weight * weight;
    }
    CHECK(length < recorded && length > recorded / 2);
    return length;
}

static double welch(size_t run, size_t sample, double traces)
{
    double spread = 0;
    for (size_t class = FIXED; class <= RANDOM; class ++) {
        const struct moments it = moments[run][class][sample];
        spread += (it.squares - (double)it.sum * it.sum / traces) / (traces - 1) / traces;
    }
    const double gap =
        ((double)moments[run][FIXED][sample].sum - moments[run][RANDOM][sample].sum) / traces;
    return gap == 0 ? 0 : gap / sqrt(spread);
}

int main(int argc, char **argv)
{
    static const uint8_t public_key[2 * N] = {1};
    CHECK(argc == 4 && slhdsa_default_backend() != NULL);
    void (*part)(void) = strcmp(argv[1], "chain") == 0 ? hash_chain : hash_message;
    const size_t traces = strtoul(argv[3], NULL, 10);
    slhdsa_hasher_init(&hasher, slhdsa_set_by_name("SLH-DSA-SHAKE-128f"), slhdsa_default_backend(),
                       public_key, secret);
    hasher.masks = strcmp(argv[2], "none") != 0 ? &masks : NULL;

    size_t length = 0;
    for (size_t pair = 0; pair < RUNS * traces; pair++) {
        const size_t first = next_random() % 2;
        for (size_t i = 0; i < 2; i++) {
            draw_secret(first ^ i, argv[2]);
            const size_t recorded = add_trace(moments[pair % RUNS][first ^ i], part);
            CHECK(length == 0 || recorded == length);
            length = recorded;
        }
    }
    size_t leaking = 0;
    for (size_t i = 0; i < length; i++) {
        const double one = welch(0, i, (double)traces), other = welch(1, i, (double)traces);
        leaking += fmin(one, other) > threshold || fmax(one, other) < -threshold;
    }
    printf("%zu %zu\n", length, leaking);
    return 0;
}
