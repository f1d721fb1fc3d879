/* The ways to run one operation of one SLH-DSA set. */
#ifndef BENCH_SLHDSA_CONTESTANTS_H
#define BENCH_SLHDSA_CONTESTANTS_H

#include "bench.h"
#include "slhdsa.h"

/* The work of verifying varies with the signature, and a CPU would learn the branches of one. */
enum { SIGNATURES = 8 };

/* One key pair with valid signatures. */
typedef struct slh_fixture {
    const slhdsa_set *set;
    uint8_t secret_key[SLHDSA_MAX_SECRET_KEY_BYTES];
    uint8_t public_key[SLHDSA_MAX_PUBLIC_KEY_BYTES];
    uint8_t signatures[SIGNATURES][SLHDSA_MAX_SIGNATURE_BYTES];
    uint8_t output[SLHDSA_MAX_SIGNATURE_BYTES];
} slh_fixture;

/* engine.c: with a key that is loaded for each call, and with one whose cache is full. */
slh_fixture *slh_new_fixture(const slhdsa_set *set);
contestant slh_fresh_contestant(slh_fixture *input, operation task, slhdsa_key_options choices);
contestant slh_warm_contestant(slh_fixture *input, slhdsa_key_options choices);

/* others.c. liboqs has SPHINCS+ only. Through EVP, the key is imported for each call. */
contestant slh_liboqs_contestant(slh_fixture *input, operation task);
contestant slh_evp_contestant(slh_fixture *input, operation task, OSSL_LIB_CTX *library,
                              const char *properties);

#endif
