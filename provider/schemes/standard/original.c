#include "schemes/standard/original.h"

#include "core/options.h"

#include <openssl/core_names.h>
#include <openssl/provider.h>
#include <string.h>

static const OSSL_DISPATCH *functions_of(const EVP_KEYMGMT *manager)
{
    const OSSL_PROVIDER *provider = EVP_KEYMGMT_get0_provider(manager);
    const char *name = EVP_KEYMGMT_get0_name(manager); /* the first in its entry's list */
    size_t length = strlen(name);
    int no_cache = 0;
    const OSSL_ALGORITHM *all = OSSL_PROVIDER_query_operation(provider, OSSL_OP_KEYMGMT, &no_cache);
    const OSSL_DISPATCH *found = NULL;

    for (const OSSL_ALGORITHM *entry = all; !found && entry && entry->algorithm_names; entry++)
        if (strcspn(entry->algorithm_names, ":") == length &&
            strncmp(entry->algorithm_names, name, length) == 0)
            found = entry->implementation;
    OSSL_PROVIDER_unquery_operation(provider, OSSL_OP_KEYMGMT, all);
    return found;
}

bool original_open(struct original *original, const struct algorithm *algorithm)
{
    *original = (struct original){.manager = EVP_KEYMGMT_fetch(algorithm->provider->library,
                                                               algorithm->name, "provider!=cross")};
    if (original->manager != NULL) {
        original->functions = functions_of(original->manager);
        original->context =
            OSSL_PROVIDER_get0_provider_ctx(EVP_KEYMGMT_get0_provider(original->manager));
    }
    return (ORIGINAL(original, NEW, new) != NULL && ORIGINAL(original, IMPORT, import) != NULL &&
            ORIGINAL(original, EXPORT, export) != NULL && ORIGINAL(original, GEN, gen) != NULL) ||
           FAIL(algorithm, PROV_R_NOT_SUPPORTED,
                "this needs OpenSSL's own: is the default provider active too?");
}

bool original_open_key(struct original *original, const struct key *key, int selection)
{
    const struct algorithm *algorithm = key->algorithm;
    const struct buffer *secret = &key->secret_key;
    bool has_secret = (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) && secret->data != NULL;
    const char *form = secret->length == algorithm->secret_key.most ? OSSL_PKEY_PARAM_PRIV_KEY
                                                                    : OSSL_PKEY_PARAM_ML_DSA_SEED;
    const OSSL_PARAM params[] = {
        OSSL_PARAM_octet_string(form, secret->data, secret->length),
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, key->public_key.data,
                                key->public_key.length),
        OSSL_PARAM_END,
    };

    if (!original_open(original, algorithm))
        return false;
    original->key = ORIGINAL(original, NEW, new)(original->context);
    if (original->key == NULL)
        return FAIL_MEMORY(algorithm);
    return key->public_key.data == NULL ||
           ORIGINAL(original, IMPORT, import)(original->key,
                                              has_secret ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY,
                                              has_secret ? params : params + 1);
}

void original_close(struct original *original)
{
    if (original->key != NULL)
        ORIGINAL(original, FREE, free)(original->key);
    EVP_KEYMGMT_free(original->manager);
    *original = (struct original){0};
}

/* OpenSSL exports a seed only if its settings say to retain one. */
static int take_halves(const OSSL_PARAM params[], void *opaque)
{
    struct key *key = opaque;
    struct bytes public_key = param_value(params, OSSL_PKEY_PARAM_PUB_KEY);
    struct bytes secret_key = param_value(params, OSSL_PKEY_PARAM_ML_DSA_SEED);

    if (secret_key.data == NULL)
        secret_key = param_value(params, OSSL_PKEY_PARAM_PRIV_KEY);
    /* Other threads may be using a key that the call did not change. */
    if (bytes_equal(public_key, key_public(key)) &&
        (secret_key.data == NULL) == (key->secret_key.data == NULL))
        return 1;
    /* libcrypto would go on using its copy of the old one. */
    if (key->was_exported)
        return FAIL(key->algorithm, PROV_R_NOT_SUPPORTED,
                    "a key cannot be changed once it has been exported; make a new one");
    key_empty(key);
    return key_fill(key, secret_key, public_key);
}

bool original_copy_back(const struct original *original, struct key *key)
{
    return !ORIGINAL(original, HAS, has)(original->key, OSSL_KEYMGMT_SELECT_PUBLIC_KEY) ||
           ORIGINAL(original, EXPORT, export)(original->key, EVP_PKEY_KEYPAIR, take_halves, key);
}
