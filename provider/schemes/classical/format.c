/* What the formats share, and that of EdDSA, whose keys are bare bytes. */
#include "schemes/classical/format.h"

#include "core/provider.h"

#include <openssl/core_names.h>

EVP_PKEY *key_from_params(const struct algorithm *algorithm, const char *type, int selection,
                          OSSL_PARAM params[])
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(algorithm->provider->library, type, NULL);
    EVP_PKEY *key = NULL;

    if (context != NULL && params != NULL && EVP_PKEY_fromdata_init(context) > 0)
        (void)EVP_PKEY_fromdata(context, &key, selection, params);
    EVP_PKEY_CTX_free(context);
    return key;
}

bool key_octets(const EVP_PKEY *key, const char *name, struct buffer *out)
{
    if (!EVP_PKEY_get_octet_string_param(key, name, NULL, 0, &out->length))
        return false;
    out->data = OPENSSL_malloc(out->length);
    return out->data != NULL &&
           EVP_PKEY_get_octet_string_param(key, name, out->data, out->length, NULL);
}

bool pkey_adopt_public(struct key *key)
{
    struct buffer derived = {NULL, 0};
    bool ok = key_octets(key->state, OSSL_PKEY_PARAM_PUB_KEY, &derived)
                  ? key_adopt_public(key, BYTES_OF(derived))
                  : FAIL_MEMORY(key->algorithm);

    OPENSSL_free(derived.data);
    return ok;
}

void pkey_free_state(struct key *key)
{
    EVP_PKEY_free(key->state);
}

static EVP_PKEY *read_half(const struct classical *classical, enum half half, struct bytes encoded)
{
    return (half == SECRET_HALF ? EVP_PKEY_new_raw_private_key_ex : EVP_PKEY_new_raw_public_key_ex)(
        classical->algorithm->provider->library, classical->kind->type, NULL, encoded.data,
        encoded.length);
}

static bool write_half(const struct classical *classical, enum half half, const EVP_PKEY *key,
                       struct buffer *out)
{
    (void)classical;
    return key_octets(key, half == SECRET_HALF ? OSSL_PKEY_PARAM_PRIV_KEY : OSSL_PKEY_PARAM_PUB_KEY,
                      out);
}

const struct classical_format bare_format = {
    read_half,
    write_half,
    {"a bare public key of that curve", "a bare private key of that curve"},
};
