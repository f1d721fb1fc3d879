#include "schemes/prehash.h"

#include "core/provider.h"

#include <openssl/core_names.h>
#include <openssl/evp.h>

EVP_MD_CTX *hash_begin(const struct algorithm *algorithm, const char *name, const char *query,
                       const OSSL_PARAM params[])
{
    EVP_MD *hash = EVP_MD_fetch(algorithm->provider->library, name, query);
    EVP_MD_CTX *state = hash != NULL ? EVP_MD_CTX_new() : NULL;
    bool ok = state != NULL && EVP_DigestInit_ex2(state, hash, params);

    EVP_MD_free(hash);
    if (ok)
        return state;
    EVP_MD_CTX_free(state);
    return NULL;
}

static void *start(const struct key *key, const OSSL_PARAM options[])
{
    size_t length = key->algorithm->digest_bytes;
    const OSSL_PARAM params[] = {OSSL_PARAM_size_t(OSSL_DIGEST_PARAM_XOFLEN, &length),
                                 OSSL_PARAM_END};

    (void)options;
    return hash_begin(key->algorithm, key->algorithm->prehash, NULL, params);
}

static void *duplicate(const void *state)
{
    EVP_MD_CTX *copy = EVP_MD_CTX_new();

    if (copy != NULL && EVP_MD_CTX_copy_ex(copy, state))
        return copy;
    EVP_MD_CTX_free(copy);
    return NULL;
}

static bool add(void *state, struct bytes piece)
{
    return EVP_DigestUpdate(state, piece.data, piece.length);
}

static bool finish(void *state, uint8_t *digest)
{
    return EVP_DigestFinal_ex(state, digest, NULL);
}

static void end(void *state)
{
    EVP_MD_CTX_free(state);
}

const struct digester prehash_digester = {start, duplicate, add, finish, end, NULL};
