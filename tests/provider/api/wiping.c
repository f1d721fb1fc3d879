/* Searches glibc's heap, freed blocks included, for a secret key that should be gone. */
#include "support.h"

#include <malloc.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <unistd.h>

/* The allocator overwrites the start of a freed block, so look for the end of the seed. */
enum { SEED_BYTES = 32, TAIL_BYTES = 12, FILE_BYTES = 512 };

static uint8_t seed[SEED_BYTES];

static bool heap_has(const uint8_t piece[TAIL_BYTES])
{
    size_t length = mallinfo2().arena;

    return memmem((uint8_t *)sbrk(0) - length, length, piece, TAIL_BYTES) != NULL;
}

static bool heap_has_seed(void)
{
    return heap_has(seed + SEED_BYTES - TAIL_BYTES);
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

/* A key of any form, outside the heap. */
struct copy {
    uint8_t data[8192];
    size_t length;
};

static void copy_part(struct copy *copy, const EVP_PKEY *key, const char *name)
{
    CHECK(EVP_PKEY_get_octet_string_param(key, name, copy->data, sizeof copy->data, &copy->length));
}

static bool holds(const struct copy *copy, const uint8_t piece[TAIL_BYTES])
{
    return memmem(copy->data, copy->length, piece, TAIL_BYTES) != NULL;
}

/* Leaves out what is public, and what another key has too, such as the name of a curve. Looks both
 * ways, since a BIGNUM holds its bytes backwards. */
static size_t pieces_on_heap(const struct copy *secret, const struct copy *public,
                             const struct copy *another)
{
    size_t found = 0;

    for (size_t start = 0; start + TAIL_BYTES <= secret->length; start += TAIL_BYTES) {
        const uint8_t *piece = secret->data + start;
        uint8_t backwards[TAIL_BYTES];

        for (size_t index = 0; index < TAIL_BYTES; index++)
            backwards[index] = piece[TAIL_BYTES - 1 - index];
        if (!holds(public, piece) && !holds(another, piece))
            found += heap_has(piece) || heap_has(backwards);
    }
    return found;
}

static void no_part_of_a_secret_stays(EVP_PKEY *other)
{
    static struct copy secret;
    static struct copy public;
    static struct copy another;
    static struct copy file;
    EVP_PKEY *key = new_key();
    uint8_t *end = file.data;
    const uint8_t *start = file.data;

    copy_part(&secret, key, "priv");
    copy_part(&public, key, "pub");
    copy_part(&another, other, "priv");
    CHECK(i2d_PrivateKey(key, &end) > 0);

    EVP_PKEY *loaded = d2i_AutoPrivateKey(NULL, &start, end - file.data);
    CHECK(loaded != NULL && signs_for(loaded, key));
    CHECK(pieces_on_heap(&secret, &public, &another) > 0);
    EVP_PKEY_free(loaded);
    EVP_PKEY_free(key);
    CHECK(pieces_on_heap(&secret, &public, &another) == 0);
}

const struct test_case wiping_cases[] = {
    {"no_part_of_a_secret_stays", no_part_of_a_secret_stays},
    {"secrets_are_wiped", secrets_are_wiped},
    {"secrets_go_to_the_secure_heap", secrets_go_to_the_secure_heap},
    {NULL, NULL},
};
