/* Searches glibc's heap, freed blocks included, for a secret key that should be gone. */
#include "support.h"

#include <malloc.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <unistd.h>

/* The allocator overwrites the start of a freed block, so look for the end of the seed. */
enum { SEED_BYTES = 32, TAIL_BYTES = 12, FILE_BYTES = 512 };

static uint8_t seed[SEED_BYTES];

static bool heap_has_seed(void)
{
    size_t length = mallinfo2().arena;

    return memmem((uint8_t *)sbrk(0) - length, length, seed + SEED_BYTES - TAIL_BYTES,
                  TAIL_BYTES) != NULL;
}

static EVP_PKEY *from_seed(void)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, algorithm, NULL);
    EVP_PKEY *key = NULL;

    CHECK(EVP_PKEY_keygen_init(context) == 1);
    CHECK(EVP_PKEY_CTX_set_params(context,
                                  PARAMS(OSSL_PARAM_octet_string("seed", seed, SEED_BYTES))));
    CHECK(EVP_PKEY_keygen(context, &key) == 1);
    EVP_PKEY_CTX_free(context);
    return key;
}

static void free_last_copy(EVP_PKEY *key)
{
    CHECK(heap_has_seed());
    EVP_PKEY_free(key);
    CHECK(!heap_has_seed());
}

static void secrets_are_wiped(EVP_PKEY *unused)
{
    BIO *nowhere = BIO_new(BIO_s_null());
    EVP_PKEY *key = NULL;

    (void)unused;
    CHECK(RAND_bytes(seed, sizeof seed) == 1);
    free_last_copy(from_seed());

    key = from_seed();
    EVP_PKEY *copy = EVP_PKEY_dup(key);
    CHECK(signs_for(copy, key));
    EVP_PKEY_free(copy);
    free_last_copy(key);

    key = from_seed();
    CHECK(i2d_PKCS8PrivateKey_bio(nowhere, key, NULL, NULL, 0, NULL, NULL));
    free_last_copy(key);

    key = from_seed();
    CHECK(PEM_write_bio_PrivateKey(nowhere, key, NULL, NULL, 0, NULL, NULL));
    free_last_copy(key);

    key = from_seed();
    CHECK(PEM_write_bio_PrivateKey(nowhere, key, EVP_aes_128_cbc(), NULL, 0, NULL, "passphrase"));
    free_last_copy(key);

    static uint8_t file[FILE_BYTES];
    uint8_t *end = file;
    const uint8_t *start = file;
    key = from_seed();
    CHECK(i2d_PrivateKey(key, &end) > 0);
    free_last_copy(key);
    free_last_copy(d2i_AutoPrivateKey(NULL, &start, end - file));
    BIO_free(nowhere);
}

static void secrets_go_to_the_secure_heap(EVP_PKEY *unused)
{
    (void)unused;
    CHECK(RAND_bytes(seed, sizeof seed) == 1 && CRYPTO_secure_malloc_init(1 << 15, 16) != 0);

    EVP_PKEY *key = from_seed();
    size_t with_key = CRYPTO_secure_used();
    CHECK(with_key > SEED_BYTES); /* the expanded secret too */
    CHECK(signs_for(key, key) && !heap_has_seed());

    size_t after_signing = CRYPTO_secure_used(); /* a random generator may have moved in */
    EVP_PKEY_free(key);
    CHECK(CRYPTO_secure_used() == after_signing - with_key);
}

const struct test_case wiping_cases[] = {
    {"secrets_are_wiped", secrets_are_wiped},
    {"secrets_go_to_the_secure_heap", secrets_go_to_the_secure_heap},
    {NULL, NULL},
};
