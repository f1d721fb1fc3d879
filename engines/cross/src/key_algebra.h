/* The algebra of key generation and key expansion. Only rounds.c includes this. */
#ifndef CROSS_KEY_ALGEBRA_H
#define CROSS_KEY_ALGEBRA_H

#include <stdlib.h>

#include "hash/secrets.h"
#include "steps.h"

_Static_assert((int)N <= (int)MAX_CODE_LENGTH, "lift(x) must fit the secret part");

/* The public part of an expanded key. */
typedef struct key_algebra {
    key_matrices matrices;
    _Alignas(ALIGNMENT) fp s[CAPACITY(N - K)];
} key_algebra;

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
    xof_init(&xof, key);
    xof_open(&xof, key->params, seed_pk, DOMAIN_MATRICES(key->params));
    cthash_squeeze(&xof, scratch->stream, BUDGET_W + BUDGET_V);
    memset(scratch->stream + BUDGET_W + BUDGET_V, 0, KERNEL_SLACK);
    if (D < N) {
        sample_fz(scratch->w, (size_t)D * (N - D), scratch->stream, BUDGET_W);
        f127_arrange(algebra->matrices.w, scratch->w, D, N - D);
    }
    sample_fp(scratch->v, (size_t)K * (N - K), P, scratch->stream + BUDGET_W, BUDGET_V);
    FP(arrange)(algebra->matrices.v, scratch->v, K, N - K);
    free(scratch);
    return true;
}

static void derive_syndrome(cross_key *key, const uint8_t *seed_e, uint8_t *packed_s)
{
    key_algebra *algebra = (key_algebra *)key->algebra;
    cthash_sponge xof;
    xof_init(&xof, key);
    xof_open(&xof, key->params, seed_e, DOMAIN_EXPONENTS(key->params));
    sample_secret(key->secret->lifted_x, algebra->s, packed_s, &algebra->matrices, &xof);
    ct_declassify(algebra->s, sizeof algebra->s); /* It is part of the public key. */
}

static bool load_syndrome(cross_key *key, const uint8_t *packed_s)
{
    fp discarded[CAPACITY(N - K)];
    return unpack_syndrome(key ? ((key_algebra *)key->algebra)->s : discarded, packed_s);
}

#endif
