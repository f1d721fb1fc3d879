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

enum { OPERATION_COUNT = 6, MAX_ENTRIES_PER_ROW = 7, BUILD_INFO_BYTES = 400 };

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

/* Each operation writes up to MAX_ENTRIES_PER_ROW entries for a row, and returns their end. */
typedef OSSL_ALGORITHM *operation_entries(const struct algorithm *algorithm, OSSL_ALGORITHM *next);

operation_entries keymgmt_entries, signature_entries, kem_entries, exchange_entries,
    encoder_entries, decoder_entries;

/* Applies OQS_CODEPOINT_*, then clears the code points that `tls_algorithms` leaves out. */
bool tls_configure(struct provider *provider);
OSSL_FUNC_provider_get_capabilities_fn tls_capabilities;

/* The entry's function is NULL if the table lacks it, or is NULL itself. */
const OSSL_DISPATCH *dispatch_find(const OSSL_DISPATCH *table, int id);

/* clang-format off */
#define ENTRY(algorithm, properties, functions) \
    ((OSSL_ALGORITHM){(algorithm)->names, "provider=" MODULE_NAME properties, functions, NULL})
#define FUNCTION(id, function) {OSSL_FUNC_##id, (void (*)(void))(function)}
/* clang-format on */
#define ROW_OF(algorithm) ((algorithm) - (algorithm)->provider->algorithms)
/* Inside ALGORITHM, that row of a loaded provider. */
#define THIS_ROW(provider_context)                                                                 \
    (&((const struct provider *)(provider_context))->algorithms[OF_ROW(INDEX)])

#endif
