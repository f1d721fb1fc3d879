/* Usage: bike-test-liboqs SET CASES. Compares every back end with liboqs, from the same randomness.
 * Every other ciphertext is changed. */
#include <crosstls/engine.h>
#include <oqs/oqs.h>
#include <stdlib.h>
#include <string.h>

#include "../engines/check.h"

enum { NOT_IN_LIBOQS = 77, ROOM = 17000, RANDOM_BYTES = 64, SECRET_BYTES = 32 };

static uint8_t randomness[RANDOM_BYTES];

static void give(uint8_t *bytes, size_t length)
{
    CHECK(length == RANDOM_BYTES);
    memcpy(bytes, randomness, length);
}

static uint32_t draw(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33);
}

static void refill(void)
{
    for (size_t i = 0; i < RANDOM_BYTES; i++)
        randomness[i] = (uint8_t)draw();
}

static void compare(const engine_set *set, const OQS_KEM *kem, bool change)
{
    static uint8_t public_key[ROOM], secret_key[ROOM], ciphertext[ROOM], received[ROOM], ours[ROOM];
    uint8_t seed[RANDOM_BYTES], sent[SECRET_BYTES], taken[SECRET_BYTES], secret[SECRET_BYTES];

    refill();
    memcpy(seed, randomness, sizeof seed);
    CHECK(OQS_KEM_keypair(kem, public_key, secret_key) == OQS_SUCCESS);
    refill();
    CHECK(OQS_KEM_encaps(kem, ciphertext, sent, public_key) == OQS_SUCCESS);
    memcpy(received, ciphertext, set->ciphertext_bytes);
    if (change)
        received[draw() % (set->public_key_bytes - 1)] ^= (uint8_t)(1U << draw() % 8);
    CHECK(OQS_KEM_decaps(kem, taken, received, secret_key) == OQS_SUCCESS);
    CHECK((memcmp(sent, taken, SECRET_BYTES) != 0) == change);

    for (size_t index = 0; engine_backend_at(set, index) != NULL; index++) {
        const engine_options options = {.backend = engine_backend_at(set, index)};
        engine_key *key = NULL;

        CHECK(engine_key_from_seed(&key, set, seed, sizeof seed, &options) == ENGINE_OK);
        CHECK(engine_key_export(key, ours) == ENGINE_OK);
        CHECK(memcmp(ours, secret_key, set->secret_key_bytes) == 0);
        engine_key_free(key);

        CHECK(engine_key_from_secret(&key, set, ours, set->secret_key_bytes, &options) == 0);
        CHECK(engine_encapsulate_with(key, ours, secret, randomness) == ENGINE_OK);
        CHECK(memcmp(ours, ciphertext, set->ciphertext_bytes) == 0);
        CHECK(memcmp(secret, sent, SECRET_BYTES) == 0);
        CHECK(engine_decapsulate(key, secret, received, set->ciphertext_bytes) == ENGINE_OK);
        CHECK(memcmp(secret, taken, SECRET_BYTES) == 0);
        engine_key_free(key);
    }
}

int main(int count, char **arguments)
{
    engine_set set;

    CHECK(count == 3 && engine_set_named(&set, arguments[1], NULL) == ENGINE_OK);
    OQS_init();
    OQS_randombytes_custom_algorithm(give);
    OQS_KEM *kem = OQS_KEM_new(set.name);
    if (kem == NULL)
        return NOT_IN_LIBOQS;
    for (long left = strtol(arguments[2], NULL, 10); left > 0; left--)
        compare(&set, kem, left % 2 == 0);
    OQS_KEM_free(kem);
    return 0;
}
