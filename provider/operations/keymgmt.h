/* The functions that suit any key manager whose keys are `struct key`. */
#ifndef PROVIDER_OPERATIONS_KEYMGMT_H
#define PROVIDER_OPERATIONS_KEYMGMT_H

#include <openssl/core_dispatch.h>

OSSL_FUNC_keymgmt_free_fn keymgmt_free;
OSSL_FUNC_keymgmt_dup_fn keymgmt_duplicate;
OSSL_FUNC_keymgmt_load_fn keymgmt_load;
OSSL_FUNC_keymgmt_has_fn keymgmt_has;

#endif
