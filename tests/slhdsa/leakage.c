/* A fixed-against-random t-test on simulated traces of the hashing of secrets, up to the moment
 * when its result is published. It is run twice. Prints the samples in a trace, and how many of
 * them have Welch's t past 4.5, on the same side, both times.
 *
 * Usage: leakage PART MASKS TRACES
 *   PART    chain (PRF, then F) or message (PRF_msg)
 *   MASKS   fresh, stuck (the masked code, with the same masks each time) or none
 *   TRACES  of each class, in each run */
#include <math.h>

#include "example.h"
#include "hash/masked.h"
#include "hash/secrets.h"
#include "message.h"
#include "tracer.h"

enum { N = 16, FIXED = 0, RANDOM = 1, RUNS = 2 };
static const double threshold = 4.5;

static slhdsa_hasher hasher;
static cthash_masks masks;
static uint8_t secret[4 * N];
static uint64_t result[N / 8];

static struct moments {
    double sum, squares;
} moments[RUNS][2][MAX_SAMPLES];

static void hash_chain(void)
{
    static const slhdsa_tree tree;
    static const slhdsa_chain chain = {.digit = 1};
    hasher.kernels->sign_chains(&hasher, &tree, &chain, 1, (uint8_t *)result);
}

static void hash_message(void)
{
    static const slhdsa_message empty;
    slhdsa_randomize(&hasher, (uint8_t *)result, &empty, NULL);
}

static void draw_secret(size_t class, bool fresh)
{
    memset(secret, 0, sizeof secret);
    masks = (cthash_masks){0};
    if (class == RANDOM)
        fill_random(secret, 2 * (size_t)N);
    if (fresh) {
        fill_random((uint8_t *)masks.key, sizeof masks.key);
        fill_random(secret + 2 * (size_t)N, 2 * (size_t)N);
    }
    for (size_t i = 0; i < 2 * (size_t)N; i++)
        secret[i] ^= secret[2 * (size_t)N + i];
}

static size_t add_trace(struct moments *to, void (*part)(void))
{
    static uint16_t samples[MAX_SAMPLES];
    uint64_t published[N / 8];
    part();
    memcpy(published, result, sizeof published);
    cthash_wipe(result, sizeof result);
    cthash_wipe_stack_bytes(SECRET_STACK_BYTES);
    const size_t length = record_trace(samples, part, published, N / 8);
    for (size_t i = 0; i < length; i++) {
        to[i].sum += samples[i];
        to[i].squares += (double)samples[i] * samples[i];
    }
    return length;
}

static double welch(size_t run, size_t sample, double traces)
{
    double spread = 0;
    for (size_t class = FIXED; class <= RANDOM; class ++) {
        const struct moments it = moments[run][class][sample];
        spread += (it.squares - it.sum * it.sum / traces) / (traces - 1) / traces;
    }
    const double gap =
        (moments[run][FIXED][sample].sum - moments[run][RANDOM][sample].sum) / traces;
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
            draw_secret(first ^ i, strcmp(argv[2], "fresh") == 0);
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
