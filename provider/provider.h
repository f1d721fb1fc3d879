/* One loaded instance of the provider. It does not change after loading, so threads share it. */
#ifndef PROVIDER_PROVIDER_H
#define PROVIDER_PROVIDER_H

#include "algorithm.h"

#include <openssl/core_dispatch.h>

enum { OPERATION_COUNT = 4, BUILD_INFO_BYTES = 128 };

struct provider {
    const OSSL_CORE_HANDLE *handle;
    struct {
        OSSL_FUNC_core_get_params_fn *get_params;
        OSSL_FUNC_core_new_error_fn *new_error;
        OSSL_FUNC_core_set_error_debug_fn *set_error_debug;
        OSSL_FUNC_core_vset_error_fn *vset_error;
        OSSL_FUNC_core_obj_create_fn *obj_create;
        OSSL_FUNC_core_obj_add_sigid_fn *obj_add_sigid;
    } core;
    bool quiet;            /* keeps a refusal to load off stderr */
    OSSL_LIB_CTX *library; /* a child of the application's, for randomness, digests and ciphers */
    const struct engine *cross_engine;
    const char *backend;
    char build_info[BUILD_INFO_BYTES];
    struct algorithm algorithms[ROW_COUNT];
    OSSL_ALGORITHM *offered[OPERATION_COUNT];
};

/* What one source file implements: `per_row` entries for each row of algorithms.def, in order. */
struct operation {
    int id;
    size_t per_row;
    const OSSL_ALGORITHM *entries;
};

extern const struct operation keymgmt_operation;
extern const struct operation signature_operation;
extern const struct operation encoder_operation;
extern const struct operation decoder_operation;

/* The OID is an alias because OpenSSL names a key's type by it when decoding. */
#define ENTRY(name, oid, properties, functions)                                                    \
    {#name ":" oid, "provider=cross" properties, functions, NULL},
/* clang-format off */
#define FUNCTION(id, function) {OSSL_FUNC_##id, (void (*)(void))(function)}
/* clang-format on */
#define ALGORITHM_OF(provider_context, name)                                                       \
    (&((const struct provider *)(provider_context))->algorithms[ROW_##name])

#endif
