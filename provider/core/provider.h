/* One loaded instance of the provider. It does not change after loading, so threads share it. */
#ifndef PROVIDER_CORE_PROVIDER_H
#define PROVIDER_CORE_PROVIDER_H

#include "core/algorithm.h"
#include "core/settings.h"

#include <openssl/core_dispatch.h>

#ifndef MODULE_NAME /* plugin/ builds core/ and operations/ under another name */
#define MODULE_NAME "cross"
#define MODULE_TITLE "crosstls CROSS Provider"
#endif

enum { OPERATION_COUNT = 6, BUILD_INFO_BYTES = 400 };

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
    OSSL_LIB_CTX *library; /* the application's, for randomness, digests and ciphers */
    OSSL_LIB_CTX *streams; /* only for BIO_new_from_core_bio */
    struct settings settings;
    bool uses_pool;
    const char *backend;
    char build_info[BUILD_INFO_BYTES];
    struct algorithm algorithms[ROW_COUNT];
    OSSL_ALGORITHM *offered[OPERATION_COUNT];
};

/* What one file of operations/ implements, for each algorithm that it serves. */
struct operation {
    int id;
    bool (*serves)(const struct algorithm *algorithm); /* optional; otherwise it serves all */
    /* Optional: the functions of one of a row's entries, in place of `usual`. NULL leaves it out.
     */
    const OSSL_DISPATCH *(*functions)(const struct algorithm *algorithm, size_t index,
                                      const OSSL_DISPATCH *usual);
    size_t per_row;
    /* If set, `entries` has `per_row` entries for each row in turn. Otherwise rows share them. */
    bool rows_differ;
    const OSSL_ALGORITHM *entries;
};

extern const struct operation keymgmt_operation;
extern const struct operation signature_operation;
extern const struct operation kem_operation;
extern const struct operation exchange_operation;
extern const struct operation encoder_operation;
extern const struct operation decoder_operation;

/* The names are filled in when the provider loads. */
/* clang-format off */
#define ENTRY(properties, functions) {NULL, "provider=" MODULE_NAME properties, functions, NULL}
#define FUNCTION(id, function) {OSSL_FUNC_##id, (void (*)(void))(function)}
/* clang-format on */
/* Inside ALGORITHM, that row of a loaded provider. */
#define THIS_ROW(provider_context)                                                                 \
    (&((const struct provider *)(provider_context))->algorithms[OF_ROW(INDEX)])

#endif
