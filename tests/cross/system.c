/* The calls that draw from the system's random source, when that works, sticks and fails. */
#include <stdbool.h>
#include <string.h>

#include "check.h"

static enum { WORKS, STICKS, FAILS } source;
static const cross_set *set;
static uint8_t secret_key[CROSS_MAX_SECRET_KEY_BYTES];
static uint8_t public_key[CROSS_MAX_PUBLIC_KEY_BYTES];
static uint8_t signature[CROSS_MAX_SIGNATURE_BYTES];

int __real_getentropy(void *bytes, size_t length);

int __wrap_getentropy(void *bytes, size_t length)
{
    if (source == WORKS)
        return __real_getentropy(bytes, length);
    memset(bytes, 7, length);
    return source == STICKS ? 0 : -1;
}

/* Verifies the signature, and returns the start of its salt. */
static uint64_t salt_of(uint8_t message)
{
    uint64_t salt = 0;
    CHECK_OK(cross_verify(set, signature, set->signature_bytes, &message, 1, public_key,
                          set->public_key_bytes));
    memcpy(&salt, signature, sizeof salt);
    return salt;
}

static uint64_t sign(uint8_t message)
{
    CHECK_OK(cross_sign_hedged(set, signature, &message, 1, secret_key, set->secret_key_bytes));
    return salt_of(message);
}

static uint64_t sign_prepared(cross_prepared *prepared, uint8_t message)
{
    uint8_t digest[CROSS_MAX_DIGEST_BYTES];
    digest_of(set, digest, &message, 1);
    CHECK_OK(cross_prepare(prepared));
    CHECK_OK(cross_finish(prepared, signature, digest));
    return salt_of(message);
}

static bool repeats_a_salt(uint8_t first, uint8_t second)
{
    const uint64_t salt = sign(first);
    return salt == sign(second);
}

static void check_set(void)
{
    static const uint8_t zeros[CROSS_MAX_DIGEST_BYTES];
    static const uint8_t digest[CROSS_MAX_DIGEST_BYTES] = {1};
    uint8_t earlier[CROSS_MAX_SECRET_KEY_BYTES];
    cross_key *key = NULL;
    cross_prepared *prepared = NULL;

    source = WORKS;
    CHECK_OK(cross_generate(set, public_key, earlier));
    CHECK_OK(cross_generate(set, public_key, secret_key));
    for (size_t i = 0; i < set->secret_key_bytes; i += 8)
        CHECK(memcmp(earlier + i, secret_key + i, 8) != 0);
    CHECK(!repeats_a_salt(0, 0));

    source = STICKS;
    CHECK(repeats_a_salt(0, 0) && !repeats_a_salt(0, 1));
    CHECK_OK(cross_key_from_secret(&key, set, secret_key, set->secret_key_bytes));
    CHECK_OK(cross_prepared_new(&prepared, key));
    const uint64_t salt = sign_prepared(prepared, 0);
    CHECK(salt != sign_prepared(prepared, 1));

    source = FAILS;
    CHECK(cross_sign_digest_hedged(key, signature, digest) == CROSS_ERROR_RANDOMNESS);
    CHECK(cross_prepare(prepared) == CROSS_ERROR_RANDOMNESS);
    CHECK(cross_finish(prepared, signature, digest) == CROSS_ERROR_NOT_PREPARED);
    CHECK(cross_generate(set, public_key, secret_key) == CROSS_ERROR_RANDOMNESS);
    CHECK(memcmp(secret_key, zeros, set->secret_key_bytes) == 0);
    cross_prepared_free(prepared);
    cross_key_free(key);
}

int main(void)
{
    for (size_t i = 0; i < CROSS_SET_COUNT; i += 3) {
        set = cross_set_at(i);
        check_set();
    }
    return 0;
}
