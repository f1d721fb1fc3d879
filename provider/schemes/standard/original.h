/* OpenSSL's own key manager for a row, and a short-lived copy of one of our keys in it. */
#ifndef PROVIDER_SCHEMES_STANDARD_ORIGINAL_H
#define PROVIDER_SCHEMES_STANDARD_ORIGINAL_H

#include "core/provider.h"
#include "scheme.h"

/* Close it whether or not it opened. */
struct original {
    EVP_KEYMGMT *manager; /* keeps its provider loaded */
    const OSSL_DISPATCH *functions;
    void *context;
    void *key;
};

bool original_open(struct original *original, const struct algorithm *algorithm);
/* Also copies the key, with its private half only if `selection` has that. */
bool original_open_key(struct original *original, const struct key *key, int selection);
void original_close(struct original *original);

/* Makes `key` what the original's key has become. */
bool original_copy_back(const struct original *original, struct key *key);

/* NULL if the manager lacks the function. */
#define ORIGINAL(original, id, name)                                                               \
    OSSL_FUNC_keymgmt_##name(dispatch_find((original)->functions, OSSL_FUNC_KEYMGMT_##id))

#endif
