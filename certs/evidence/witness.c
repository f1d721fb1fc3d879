#include "witness.h"

bool hash_public_key(const X509_PUBKEY *key, unsigned char hash[SHA256_DIGEST_LENGTH])
{
    unsigned char *der = NULL;
    const int size = i2d_X509_PUBKEY(key, &der);
    const bool hashed = size > 0 && SHA256(der, (size_t)size, hash) != NULL;
    OPENSSL_free(der);
    return hashed;
}

bool witnesses_add(struct witnesses *witnesses, EVP_PKEY *key, const char *properties)
{
    X509_PUBKEY *encoded = NULL;
    const bool added = key != NULL && witnesses->count < MAX_WITNESSES &&
                       X509_PUBKEY_set(&encoded, key) == 1 &&
                       hash_public_key(encoded, witnesses->each[witnesses->count].id);
    X509_PUBKEY_free(encoded);
    if (!added) {
        EVP_PKEY_free(key);
        return false;
    }
    witnesses->each[witnesses->count].key = key;
    witnesses->each[witnesses->count++].properties = properties;
    return true;
}

void witnesses_free(struct witnesses *witnesses)
{
    while (witnesses->count > 0)
        EVP_PKEY_free(witnesses->each[--witnesses->count].key);
}

void witness_sign(const struct witness *witness, struct writer *message, struct writer *out,
                  int width)
{
    struct writer signature = {.size = (size_t)EVP_PKEY_get_size(witness->key)};
    signature.data = OPENSSL_malloc(signature.size);
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    if (message->failed || signature.data == NULL || context == NULL ||
        EVP_DigestSignInit_ex(context, NULL, NULL, NULL, NULL, witness->key, NULL) != 1 ||
        EVP_DigestSign(context, signature.data, &signature.size, message->data, message->size) != 1)
        signature.size = 0;
    signature.failed = signature.size == 0;
    write_vector(out, &signature, width);
    EVP_MD_CTX_free(context);
    writer_free(message);
}

bool witness_verify(const struct witness *witness, struct writer *message, struct reader signature)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    const bool verified = !message->failed && !signature.failed && context != NULL &&
                          EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL, witness->properties,
                                                  witness->key, NULL) == 1 &&
                          EVP_DigestVerify(context, signature.data, signature.size, message->data,
                                           message->size) == 1;
    EVP_MD_CTX_free(context);
    writer_free(message);
    return verified;
}
