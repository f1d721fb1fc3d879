/* The algebra of key generation and key expansion. Only rounds.c includes this. */
#ifndef CROSS_KEY_ALGEBRA_H
#define CROSS_KEY_ALGEBRA_H

#include <stdlib.h>

#include "vectors.h"
#include "xof.h"

_Static_assert((int)N <= (int)MAX_CODE_LENGTH, "lift(x) must fit the secret part");

/* Up to 29 KiB, which is too much for the stack. It is all public. */
typedef struct matrix_scratch {
    uint8_t stream[BUDGET_W + BUDGET_V + KERNEL_SLACK];
    fz w[CAPACITY(D * (N - D))];
    fp v[CAPACITY(K * (N - K))];
} matrix_scratch;

static bool expand_matrices(cross_key *key, const uint8_t *seed_pk)
{
    key_algebra *algebra = (key_algebra *)key->algebra;
    matrix_scratch *scratch = malloc(sizeof *scratch);
    if (scratch == NULL)
        return false;

    cthash_sponge xof;
    xof_open(&xof, key, seed_pk, DOMAIN_MATRICES(key->params));
    cthash_squeeze(&xof, scratch->stream, BUDGET_W + BUDGET_V);
    memset(scratch->stream + BUDGET_W + BUDGET_V, 0, KERNEL_SLACK);
    if (D < N) {
        sample_fz(scratch->w, (size_t)D * (N - D), scratch->stream, BUDGET_W);
        f127_arrange(algebra->w, scratch->w, D, N - D);
    }
    sample_fp(scratch->v, (size_t)K * (N - K), P, scratch->stream + BUDGET_W, BUDGET_V);
    FP(arrange)(algebra->v, scratch->v, K, N - K);
    free(scratch);
    return true;
}

/* The caller wipes the stack. */
static void derive_syndrome(cross_key *key, const uint8_t *seed_e, uint8_t *packed_s)
{
    key_algebra *algebra = (key_algebra *)key->algebra;
    uint8_t stream[BUDGET_E + KERNEL_SLACK] = {0};
    fz x[CAPACITY(D)];
    fp error[CAPACITY(N)] = {0};
    uint8_t packed[S_BYTES + KERNEL_SLACK];

    cthash_sponge xof;
    xof_open(&xof, key, seed_e, DOMAIN_EXPONENTS(key->params));
    cthash_squeeze(&xof, stream, BUDGET_E);
    sample_fz(x, D, stream, BUDGET_E);
    lift(key->secret->lifted_x, algebra, x);
    FP(exponentiate)(error, key->secret->lifted_x, N);
    syndrome(algebra->s, algebra, error);
    fp_pack(packed, algebra->s, N - K);
    memcpy(packed_s, packed, S_BYTES);
}

static bool load_syndrome(cross_key *key, const uint8_t *packed_s)
{
    uint8_t packed[S_BYTES + KERNEL_SLACK] = {0};
    fp discarded[CAPACITY(N - K)];
    memcpy(packed, packed_s, S_BYTES);
    return unpack_fp(key ? ((key_algebra *)key->algebra)->s : discarded, packed, N - K);
}

#endif
