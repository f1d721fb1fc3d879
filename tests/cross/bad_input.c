/* Wrong lengths, missing arguments and keys that are not canonical, for every set. Buffers have
 * exactly the length that is claimed, so that a sanitizer sees any read past it. */
#include <string.h>

#include "check.h"
#include "params.h"

static uint8_t *resized(const uint8_t *bytes, size_t length, size_t new_length)
{
    if (new_length == 0)
        return NULL;
    uint8_t *copy = random_bytes(new_length);
    memcpy(copy, bytes, MIN(length, new_length));
    return copy;
}

static void check_lengths(example *it)
{
    const cross_set *set = it->set;
    for (size_t i = 0; i < 4; i++) {
#define WRONG(n) ((const size_t[]){0, 1, -1 + (n), 1 + (n)})[i]
        size_t length = WRONG(set->signature_bytes);
        uint8_t *bytes = resized(it->signature, set->signature_bytes, length);
        CHECK(cross_verify(set, bytes, length, it->message, sizeof it->message, it->public_key,
                           set->public_key_bytes) == CROSS_ERROR_SIGNATURE_LENGTH);
        free(bytes);

        length = WRONG(set->public_key_bytes);
        bytes = resized(it->public_key, set->public_key_bytes, length);
        CHECK(cross_check_public_key(set, bytes, length) == CROSS_ERROR_KEY_LENGTH);
        CHECK(cross_verify(set, it->signature, set->signature_bytes, it->message,
                           sizeof it->message, bytes, length) == CROSS_ERROR_KEY_LENGTH);
        free(bytes);

        length = WRONG(set->secret_key_bytes);
        bytes = resized(it->secret_key, set->secret_key_bytes, length);
        CHECK(cross_derive_public_key(set, it->public_key, bytes, length) ==
              CROSS_ERROR_KEY_LENGTH);
        CHECK(cross_sign(set, it->signature, NULL, 0, bytes, length, it->randomness) ==
              CROSS_ERROR_KEY_LENGTH);
        free(bytes);
    }
    /* The refused calls left their outputs alone. */
    CHECK_OK(verify_example(it));
}

/* Writes `value` to `bits` bits of s in a copy of the key, which must then be refused. */
static void check_refused(const example *it, size_t position, unsigned bits, unsigned value)
{
    const cross_set *set = it->set;
    example changed = *it;
    changed.public_key = resized(it->public_key, set->public_key_bytes, set->public_key_bytes);
    uint8_t *s = changed.public_key + set->secret_key_bytes;
    for (size_t bit = position; bit < position + bits; bit++, value >>= 1)
        s[bit / 8] = (uint8_t)((s[bit / 8] & ~(1U << bit % 8)) | (value & 1) << bit % 8);
    CHECK(cross_check_public_key(set, changed.public_key, set->public_key_bytes) ==
          CROSS_ERROR_KEY_ENCODING);
    CHECK(verify_example(&changed) == CROSS_ERROR_KEY_ENCODING);
    CHECK(verify_example_streamed(&changed) == CROSS_ERROR_KEY_ENCODING);
    free(changed.public_key);
}

static void check_canonical_keys(const example *it)
{
    const cross_set *set = it->set;
    const unsigned p = strstr(set->name, "rsdpg") ? 509 : 127;
    const unsigned bits = FP_BITS_OF(p);
    const size_t total = 8 * (set->public_key_bytes - set->secret_key_bytes);
    CHECK_OK(cross_check_public_key(set, it->public_key, set->public_key_bytes));
    for (size_t element = 0; element < total / bits; element++) {
        for (unsigned value = p; value < 1U << bits; value++)
            check_refused(it, element * bits, bits, value);
    }
    for (size_t spare = total / bits * bits; spare < total; spare++)
        check_refused(it, spare, 1, 1);
}

static void check_arguments(example *it)
{
    const cross_set *set = it->set;
    const size_t secret = set->secret_key_bytes;
    const size_t size = set->signature_bytes;
    const uint8_t digest[CROSS_MAX_DIGEST_BYTES] = {1};
    uint8_t *sk = it->secret_key;
    cross_key *key = (cross_key *)it;
    cross_prepared *prepared = (cross_prepared *)it;

    CHECK(cross_key_from_secret(&key, NULL, sk, secret) == CROSS_ERROR_ARGUMENT && key == NULL);
    CHECK_OK(cross_key_from_public(&key, set, it->public_key, set->public_key_bytes));
    const cross_status missing[] = {
        cross_key_from_secret(NULL, set, sk, secret),
        cross_derive_public_key(set, NULL, sk, secret),
        cross_derive_public_key(set, it->public_key, NULL, secret),
        cross_check_public_key(NULL, it->public_key, set->public_key_bytes),
        cross_sign(NULL, it->signature, digest, 1, sk, secret, it->randomness),
        cross_sign(set, NULL, digest, 1, sk, secret, it->randomness),
        cross_sign(set, it->signature, NULL, 1, sk, secret, it->randomness),
        cross_sign(set, it->signature, digest, 1, sk, secret, NULL),
        cross_sign_digest(NULL, it->signature, digest, it->randomness),
        cross_verify_digest(NULL, it->signature, size, digest),
        cross_verify_digest(key, NULL, size, digest),
        cross_verify_digest(key, it->signature, size, NULL),
        cross_hedge(key, NULL, digest),
        cross_generate(NULL, it->public_key, sk),
        cross_generate(set, NULL, sk),
        cross_generate(set, it->public_key, NULL),
        cross_sign_hedged(NULL, it->signature, digest, 1, sk, secret),
        cross_sign_hedged(set, NULL, digest, 1, sk, secret),
        cross_sign_hedged(set, it->signature, NULL, 1, sk, secret),
        cross_sign_hedged(set, it->signature, digest, 1, NULL, secret),
        cross_sign_digest_hedged(NULL, it->signature, digest),
        cross_sign_digest_hedged(key, it->signature, NULL),
        cross_sign_batch(NULL, 1),
        cross_verify_batch(NULL, 1),
        cross_prepared_new(NULL, key),
        cross_prepared_new(&prepared, NULL),
        cross_prepare(NULL),
        cross_prepare_from(NULL, it->randomness),
        cross_finish(NULL, it->signature, digest),
    };
    for (size_t i = 0; i < sizeof missing / sizeof *missing; i++)
        CHECK(missing[i] == CROSS_ERROR_ARGUMENT);
    CHECK(cross_sign_digest(key, it->signature, digest, it->randomness) == CROSS_ERROR_NO_SECRET);
    CHECK(cross_hedge(key, it->randomness, digest) == CROSS_ERROR_NO_SECRET);
    CHECK(cross_sign_digest_hedged(key, it->signature, digest) == CROSS_ERROR_NO_SECRET);
    CHECK(prepared == NULL && cross_prepared_new(&prepared, key) == CROSS_ERROR_NO_SECRET);
    cross_key_free(key);
}

static bool never_write(void *context, const uint8_t *bytes, size_t length)
{
    (void)context, (void)bytes, (void)length;
    abort();
}

static bool never_read(void *context, size_t offset, uint8_t *bytes, size_t length)
{
    (void)offset;
    return never_write(context, memset(bytes, 0, length), length);
}

/* No call takes the digest of a message that failed. */
static void check_digest_refused(example *it, const uint8_t *digest)
{
    static uint8_t memory[1 << 16];
    const cross_set *set = it->set;
    const cross_stored_key stored = {set, it->public_key, set->public_key_bytes, NULL, 0};
    const cross_source source = {never_read, NULL, set->signature_bytes};
    cross_key *key = NULL;
    cross_prepared *prepared = NULL;
    CHECK_OK(cross_key_from_secret(&key, set, it->secret_key, set->secret_key_bytes));
    /* qemu-user cannot hide memory from children, and then there is no commitment to finish. */
    if (cross_prepared_new(&prepared, key) == CROSS_OK)
        CHECK_OK(cross_prepare(prepared));
    const cross_status statuses[] = {
        cross_sign_digest(key, it->signature, digest, it->randomness),
        cross_sign_digest_hedged(key, it->signature, digest),
        cross_verify_digest(key, it->signature, set->signature_bytes, digest),
        cross_finish(prepared, it->signature, digest),
        cross_sign_stream(set, never_write, NULL, digest, it->secret_key, set->secret_key_bytes,
                          it->randomness, memory, sizeof memory),
        cross_verify_stream(&stored, &source, digest, memory, sizeof memory),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        CHECK(statuses[i] == CROSS_ERROR_ARGUMENT);
    cross_prepared_free(prepared);
    cross_key_free(key);
}

/* The calls that return no status survive NULL too. */
static void check_calls_without_status(example *it)
{
    const cross_set *set = it->set;
    static const uint8_t zeros[CROSS_MAX_DIGEST_BYTES];
    uint8_t digest[CROSS_MAX_DIGEST_BYTES] = {1};
    cross_message state;

    cross_message_init(&state, cross_set_by_name("no such set"));
    cross_message_update(&state, zeros, 1);
    cross_message_digest(&state, digest);
    CHECK(cross_message_status(&state) == CROSS_ERROR_ARGUMENT);
    check_digest_refused(it, digest);

    cross_message_init(&state, set);
    cross_message_update(&state, NULL, 0);
    cross_message_digest(&state, NULL);
    CHECK_OK(cross_message_status(&state));
    cross_message_update(&state, NULL, 1);
    digest[0] = 1;
    cross_message_update(&state, zeros, 1);
    cross_message_digest(&state, digest);
    CHECK(cross_message_status(&state) == CROSS_ERROR_ARGUMENT);
    check_digest_refused(it, digest);

    cross_message_init(NULL, set);
    cross_message_update(NULL, zeros, 1);
    cross_message_digest(NULL, digest);
    CHECK(cross_message_status(NULL) == CROSS_ERROR_ARGUMENT);
    CHECK(cross_key_public(NULL) == NULL);
    cross_wipe(NULL, 1);
    cross_key_free(NULL);
    cross_prepared_free(NULL);
}

/* Fixed buffers, in the engine and in its callers, rest on these. */
static void check_maxima(const cross_set *set)
{
    const cross_params *params = params_of(set);
    CHECK(set->public_key_bytes <= CROSS_MAX_PUBLIC_KEY_BYTES);
    CHECK(set->secret_key_bytes <= CROSS_MAX_SECRET_KEY_BYTES);
    CHECK(set->signature_bytes <= CROSS_MAX_SIGNATURE_BYTES);
    CHECK(set->randomness_bytes <= CROSS_MAX_RANDOMNESS_BYTES);
    CHECK(set->digest_bytes <= CROSS_MAX_DIGEST_BYTES);
    CHECK(params->t <= MAX_ROUNDS && params->tree_nodes <= MAX_COVER);
    CHECK(params->chall1_bytes <= MAX_CHALL1_BYTES && params->chall2_bytes <= MAX_CHALL2_BYTES);
}

int main(void)
{
    for (size_t i = 0; i < CROSS_SET_COUNT; i++) {
        example it = make_example(cross_set_at(i));
        check_maxima(it.set);
        check_lengths(&it);
        check_canonical_keys(&it);
        check_arguments(&it);
        check_calls_without_status(&it);
        free_example(&it);
    }
    return 0;
}
