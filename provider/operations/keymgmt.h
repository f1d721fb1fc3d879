/* The parts of the key manager that its own files, or another manager, share. */
#ifndef PROVIDER_OPERATIONS_KEYMGMT_H
#define PROVIDER_OPERATIONS_KEYMGMT_H

#include "scheme.h"

#include <openssl/core_dispatch.h>

/* These suit any manager whose keys are `struct key`. */
OSSL_FUNC_keymgmt_free_fn keymgmt_free;
OSSL_FUNC_keymgmt_dup_fn keymgmt_duplicate;
OSSL_FUNC_keymgmt_load_fn keymgmt_load;
OSSL_FUNC_keymgmt_has_fn keymgmt_has;

/* EVP_PKEY_parameters_eq exports just this selection, to compare keys of two providers. OpenSSL's
 * own keys refuse an export without a half, so ours must give their parameters, which are none. */
#define SELECTION_TO_COMPARE OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS
#define NO_PARAMETERS ((const OSSL_PARAM[]){OSSL_PARAM_END})

/* The name that OpenSSL gives ML-DSA's seed. */
#define PARAM_SEED "seed"

void *keygen_begin(const struct algorithm *algorithm, int selection, const OSSL_PARAM params[]);
OSSL_FUNC_keymgmt_gen_set_params_fn keygen_set_params;
const OSSL_PARAM *keygen_settable_params(const struct algorithm *algorithm, void *genctx);
OSSL_FUNC_keymgmt_gen_fn keygen_run;
OSSL_FUNC_keymgmt_gen_cleanup_fn keygen_end;

/* Reads a PARAM_SEED parameter, if the scheme's secret key is its seed. */
bool seed_from_param(const struct algorithm *algorithm, const OSSL_PARAM *param, struct bytes *out);

#endif
