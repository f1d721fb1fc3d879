#include "support.h"

#include <openssl/err.h>
#include <openssl/rand.h>
#include <stdio.h>
#include <stdlib.h>

const char *algorithm;

static int stuck_bytes(unsigned char *out, int length)
{
    memset(out, 0x5a, (size_t)length);
    return 1;
}

static int no_bytes(unsigned char *out, int length)
{
    return !stuck_bytes(out, length);
}

const RAND_METHOD stuck_randomness = {.bytes = stuck_bytes};
const RAND_METHOD broken_randomness = {.bytes = no_bytes};

void fail(const char *file, int line, const char *condition)
{
    (void)fprintf(stderr, "%s:%d: %s: not true: %s\n", file, line, algorithm, condition);
    ERR_print_errors_fp(stderr);
    _Exit(EXIT_FAILURE);
}

bool has_error(const char *cause)
{
    const char *text = NULL;
    bool found = false;

    while (ERR_get_error_all(NULL, NULL, NULL, &text, NULL) != 0) {
        if (strncmp(text, algorithm, strlen(algorithm)) == 0 && strstr(text, cause) != NULL)
            found = true;
        else if (!found)
            (void)fprintf(stderr, "passed over: %s\n", text);
    }
    return found;
}

struct blob new_blob(size_t length)
{
    /* Exactly this size, even 0, so that AddressSanitizer sees any read past the end. */
    uint8_t *data = calloc(length, 1); /* NOLINT(clang-analyzer-optin.portability.UnixAPI) */

    CHECK(data != NULL);
    return (struct blob){data, length};
}

bool same(struct blob one, struct blob other)
{
    return one.length == other.length && memcmp(one.data, other.data, one.length) == 0;
}

EVP_PKEY *new_key(void)
{
    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, algorithm);

    CHECK(key != NULL);
    return key;
}

EVP_PKEY *import_key(int selection, OSSL_PARAM params[])
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, algorithm, NULL);
    EVP_PKEY *key = NULL;

    CHECK(context != NULL && EVP_PKEY_fromdata_init(context) == 1);

    int status = EVP_PKEY_fromdata(context, &key, selection, params);
    CHECK((status == 1) == (key != NULL));
    EVP_PKEY_CTX_free(context);
    return key;
}

struct blob key_part(const EVP_PKEY *key, const char *name)
{
    size_t length = 0;

    CHECK(EVP_PKEY_get_octet_string_param(key, name, NULL, 0, &length));

    struct blob part = new_blob(length);
    CHECK(EVP_PKEY_get_octet_string_param(key, name, part.data, length, NULL));
    return part;
}

struct blob sign(EVP_PKEY *key, struct blob message)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    size_t length = 0;

    CHECK(EVP_DigestSignInit(context, NULL, NULL, NULL, key));
    CHECK(EVP_DigestSign(context, NULL, &length, message.data, message.length));

    struct blob signature = new_blob(length);
    CHECK(EVP_DigestSign(context, signature.data, &length, message.data, message.length));
    signature.length = length;
    EVP_MD_CTX_free(context);
    return signature;
}

bool verifies(EVP_PKEY *key, struct blob signature, struct blob message)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();

    CHECK(EVP_DigestVerifyInit(context, NULL, NULL, NULL, key));

    int status =
        EVP_DigestVerify(context, signature.data, signature.length, message.data, message.length);
    EVP_MD_CTX_free(context);
    return status == 1;
}

bool signs_for(EVP_PKEY *signer, EVP_PKEY *verifier)
{
    struct blob signature = sign(signer, TEXT("message"));
    bool valid = verifies(verifier, signature, TEXT("message"));

    free(signature.data);
    return valid;
}
