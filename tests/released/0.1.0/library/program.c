/* Calls every function of libcross 0.1.0 with fixed inputs, and prints what it gets. */
#include <cross.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition)

static const uint8_t MESSAGE[] = "a message in two pieces";
static uint8_t signature[CROSS_MAX_SIGNATURE_BYTES];
static uint8_t again[CROSS_MAX_SIGNATURE_BYTES];

static void check(int holds, const char *condition)
{
    if (!holds) {
        (void)fprintf(stderr, "failed: %s\n", condition);
        exit(1);
    }
}

static void count_from(unsigned first, uint8_t *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)(first + i);
}

static void print_digest(const cross_set *set, const uint8_t *bytes, size_t length)
{
    cross_message state;
    uint8_t digest[CROSS_MAX_DIGEST_BYTES];

    cross_message_init(&state, set);
    cross_message_update(&state, bytes, length);
    cross_message_digest(&state, digest);
    printf(" ");
    for (size_t i = 0; i < 8; i++)
        printf("%02x", digest[i]);
}

static void digest_in_pieces(const cross_set *set, uint8_t *digest)
{
    cross_message first, copy;

    cross_message_init(&first, set);
    cross_message_update(&first, MESSAGE, 5);
    copy = first;
    cross_wipe(&first, sizeof first);
    cross_message_update(&copy, MESSAGE + 5, sizeof MESSAGE - 5);
    cross_message_digest(&copy, digest);
}

static void use(const cross_set *set)
{
    uint8_t secret[CROSS_MAX_SECRET_KEY_BYTES], public[CROSS_MAX_PUBLIC_KEY_BYTES];
    uint8_t randomness[CROSS_MAX_RANDOMNESS_BYTES], digest[CROSS_MAX_DIGEST_BYTES];
    size_t secret_bytes = set->secret_key_bytes, public_bytes = set->public_key_bytes;
    size_t length = set->signature_bytes;
    cross_key *signer, *verifier;

    printf("%s %u %zu %zu %zu %zu %zu", set->name, set->category, public_bytes, secret_bytes,
           length, set->randomness_bytes, set->digest_bytes);
    CHECK(cross_set_by_name(set->name) == set);
    count_from(1, secret, sizeof secret);
    count_from(100, randomness, sizeof randomness);

    CHECK(!cross_derive_public_key(set, public, secret, secret_bytes));
    CHECK(!cross_check_public_key(set, public, public_bytes));
    CHECK(!cross_sign(set, signature, MESSAGE, sizeof MESSAGE, secret, secret_bytes, randomness));
    CHECK(!cross_verify(set, signature, length, MESSAGE, sizeof MESSAGE, public, public_bytes));
    print_digest(set, public, public_bytes);
    print_digest(set, signature, length);

    CHECK(!cross_key_from_secret(&signer, set, secret, secret_bytes));
    CHECK(!cross_key_from_public(&verifier, set, cross_key_public(signer), public_bytes));
    digest_in_pieces(set, digest);
    CHECK(!cross_sign_digest(signer, again, digest, randomness));
    CHECK(memcmp(again, signature, length) == 0);
    CHECK(!cross_hedge(signer, randomness, digest));
    CHECK(!cross_sign_digest(signer, again, digest, randomness));
    CHECK(!cross_verify_digest(verifier, again, length, digest));
    print_digest(set, again, length);

    again[0] ^= 1;
    printf(" %d", cross_sign_digest(NULL, again, digest, randomness));
    printf(" %d", cross_check_public_key(set, public, public_bytes - 1));
    memset(public, 0xff, sizeof public);
    printf(" %d", cross_check_public_key(set, public, public_bytes));
    printf(" %d", cross_sign_digest(verifier, signature, digest, randomness));
    printf(" %d", cross_verify_digest(verifier, again, length - 1, digest));
    printf(" %d\n", cross_verify_digest(verifier, again, length, digest));
    cross_key_free(signer);
    cross_key_free(verifier);
}

int main(void)
{
    printf("%d %d %d %d %d %d %d %d\n", CROSS_OK, CROSS_ERROR_ARGUMENT, CROSS_ERROR_MEMORY,
           CROSS_ERROR_BACKEND, CROSS_ERROR_KEY_LENGTH, CROSS_ERROR_KEY_ENCODING,
           CROSS_ERROR_NO_SECRET, CROSS_ERROR_SIGNATURE_LENGTH);
    printf("%d %zu\n", CROSS_ERROR_SIGNATURE, sizeof(cross_message));
    CHECK(strlen(cross_status_text(CROSS_ERROR_SIGNATURE)) > 0);
    CHECK(strcmp(cross_backend_name(), cross_backend_at(0)) == 0);
    CHECK(cross_set_by_name("cross-rsdp-128-fast") == cross_set_by_name("CROSSrsdp128fast"));
    CHECK(cross_set_at(CROSS_SET_COUNT) == NULL);
    cross_key_free(NULL);
    for (size_t i = 0; i < CROSS_SET_COUNT; i++)
        use(cross_set_at(i));
    return 0;
}
