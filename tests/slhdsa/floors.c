/* How far a back end is from its floor: the hashes that FIPS 205 needs, each at the back end's
 * cost with all lanes full. Prints nanoseconds a hash, then times over floors, as geometric means.
 *
 * Usage: floors SET...     of one hash family */
#include <math.h>
#include <time.h>

#include "example.h"
#include "kernels.h"

enum { ROUNDS = 5, CALLS = 200, STEPS = 15, SIGNATURES = 4 };
enum { F, WIDE, SIGN, VERIFY, TIMES };

static double nanoseconds(void)
{
    struct timespec now;
    CHECK(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) == 0);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

/* The cost of F, or of a block of H and T. */
static double time_hash(const slhdsa_hasher *hasher, size_t which)
{
    static keccak_states state, block[2];
    const cthash_backend *backend = hasher->backend;
    const size_t lanes = hasher->kernels->lanes;
    const bool chain = !hasher->params->set.shake && which == F;
    const double start = nanoseconds();
    for (size_t i = 0; i < CALLS; i++) {
        if (hasher->params->set.shake)
            backend->keccak_digest(&state, &state, hasher->params->n / 8);
        else if (chain)
            backend->sha256_chain(&state, block, &hasher->chain, STEPS, lanes);
        else
            (wide_sha2(hasher->params) == SHA2_256 ? backend->sha256_lanes
                                                   : backend->sha512_lanes)(&state, block, lanes);
    }
    return (nanoseconds() - start) / (double)(CALLS * lanes * (chain ? STEPS : 1));
}

static double blocks_of(const slhdsa_params *params, size_t nodes)
{
    const size_t block = 2 * (size_t)wide_sha2(params);
    const size_t bytes = nodes * params->n;
    const size_t blocks = params->set.shake ? (params->n + ADDRESS_BYTES + bytes) / SHAKE256_RATE
                                            : (SHORT_ADDRESS_BYTES + bytes + block / 8) / block;
    return (double)blocks + 1;
}

static double floor_of(const slhdsa_params *params, size_t which, const double best[TIMES])
{
    const double d = (double)params->layers, k = (double)params->fors_trees,
                 len = (double)params->chains;
    const double a = (double)params->fors_height, h = (double)params->xmss_height;
    const double leaf = blocks_of(params, params->chains),
                 roots = blocks_of(params, params->fors_trees);
    if (which == SIGN)
        return best[F] * (2 * k * exp2(a) + 16 * len * d * exp2(h)) +
               best[WIDE] * (k * (exp2(a) - 1) + roots + d * (exp2(h) * (leaf + 1) - 1));
    /* A digit is 7.5 on average, but the checksum's highest is near 15n / 256 - 1/2. */
    const double steps = 7.5 * (len - 1) + 15.5 - 15 * (double)params->n / 256;
    return best[F] * (k + d * steps) + best[WIDE] * (k * a + roots + d * (leaf + h));
}

static void time_set(const slhdsa_set *set, double best[TIMES])
{
    static uint8_t signatures[SIGNATURES][SLHDSA_MAX_SIGNATURE_BYTES];
    example it = blank_example(set);
    slhdsa_hasher hasher;
    CHECK_OK(derive_example(&it));
    slhdsa_hasher_init(&hasher, set, slhdsa_default_backend(), it.public_key, NULL);
    for (size_t round = 0; round < ROUNDS; round++) {
        best[F] = fmin(best[F], time_hash(&hasher, F));
        best[WIDE] = fmin(best[WIDE], time_hash(&hasher, WIDE));
        const double start = nanoseconds();
        CHECK_OK(slhdsa_sign(set, signatures[round % SIGNATURES], &it.message, it.secret_key,
                             set->secret_key_bytes));
        best[SIGN] = fmin(best[SIGN], nanoseconds() - start);
    }
    for (size_t round = 0; round < ROUNDS; round++) {
        const double start = nanoseconds();
        for (size_t i = 0; i < SIGNATURES; i++)
            CHECK_OK(slhdsa_verify(set, signatures[i], set->signature_bytes, &it.message,
                                   it.public_key, set->public_key_bytes));
        best[VERIFY] = fmin(best[VERIFY], (nanoseconds() - start) / SIGNATURES);
    }
    free_example(&it);
}

int main(int argc, char **argv)
{
    double means[TIMES] = {1, 1, 1, 1};
    for (int i = 1; i < argc; i++) {
        const slhdsa_set *set = slhdsa_set_by_name(argv[i]);
        double best[TIMES] = {INFINITY, INFINITY, INFINITY, INFINITY};
        time_set(set, best);
        for (size_t which = 0; which < TIMES; which++)
            means[which] *=
                pow(best[which] / (which < SIGN ? 1 : floor_of(params_of(set), which, best)),
                    1.0 / (argc - 1));
    }
    printf("%s: F %.1f ns, H %.1f ns, signing %.2f, verifying %.2f\n", slhdsa_backend_name(),
           means[F], means[WIDE], means[SIGN], means[VERIFY]);
    return 0;
}
