#include "schemes/prehash.h"

#include "core/provider.h"

#include <openssl/core_names.h>
#include <openssl/evp.h>

void prehash_end(void *state)
{
    EVP_MD_CTX_free(state);
}

void *prehash_start(const struct algorithm *algorithm, const char *digest)
{
    size_t length = algorithm->digest_bytes;
    const OSSL_PARAM params[] = {OSSL_PARAM_size_t(OSSL_DIGEST_PARAM_XOFLEN, &length),
                                 OSSL_PARAM_END};
    EVP_MD *hash = EVP_MD_fetch(algorithm->provider->library, digest, NULL);
    EVP_MD_CTX *state = hash != NULL ? EVP_MD_CTX_new() : NULL;
    bool ok = state != NULL && EVP_DigestInit_ex2(state, hash, params);

    EVP_MD_free(hash);
    if (ok)
        return state;
    prehash_end(state);
    return NULL;
}

void *prehash_copy(const void *state)
{
    EVP_MD_CTX *copy = EVP_MD_CTX_new();

    if (copy != NULL && EVP_MD_CTX_copy_ex(copy, state))
        return copy;
    prehash_end(copy);
    return NULL;
}

bool prehash_add(void *state, struct bytes piece)
{
    return EVP_DigestUpdate(state, piece.data, piece.length);
}

bool prehash_finish(void *state, uint8_t *digest)
{
    return EVP_DigestFinal_ex(state, digest, NULL);
}
