/* The contract for encapsulating and decapsulating. */
#include "checks.h"

static void check_arguments(const example *it, uint8_t *ciphertext, uint8_t *secret)
{
    const size_t length = it->output_bytes, bytes = it->set.shared_secret_bytes;
    REFUSED(engine_encapsulate(NULL, ciphertext, secret), ARGUMENT);
    ZEROED(secret, bytes, engine_encapsulate(it->key, NULL, secret), ARGUMENT);
    ZEROED(ciphertext, length, engine_encapsulate(it->key, ciphertext, NULL), ARGUMENT);
    ZEROED(secret, bytes, engine_encapsulate_with(it->key, ciphertext, secret, NULL), ARGUMENT);
    if (it->set.randomness_bytes == 0)
        ZEROED(secret, bytes, engine_encapsulate_with(it->key, ciphertext, secret, it->seed),
               UNSUPPORTED);
    REFUSED(engine_decapsulate(NULL, secret, it->output, length), ARGUMENT);
    REFUSED(engine_decapsulate(it->key, NULL, it->output, length), ARGUMENT);
    ZEROED(secret, bytes, engine_decapsulate(it->key, secret, NULL, length), ARGUMENT);
    ZEROED(secret, bytes, engine_decapsulate(it->key, secret, NULL, 0), LENGTH);

    engine_digest state;
    REFUSED(engine_sign(it->key, ciphertext, &it->message), UNSUPPORTED);
    REFUSED(engine_verify(it->key, it->output, length, &it->message), UNSUPPORTED);
    REFUSED(engine_digest_start(&state, it->key, NULL, 0), UNSUPPORTED);

    example other = *it;
    CHECK_OK(take_step(&other, LOAD_PUBLIC));
    ZEROED(secret, bytes, engine_decapsulate(other.key, secret, it->output, length), NO_SECRET);
    drop_key(&other);
}

/* The secret for a changed ciphertext is fixed by the ciphertext, and differs from one to the next.
 */
static void check_implicit_rejection(const example *it)
{
    const size_t bytes = it->set.shared_secret_bytes;
    uint8_t *secrets = random_bytes(3 * bytes);
    bool rejected = true;
    for (size_t i = 0; i < 3; i++) {
        it->output[i / 2] ^= 1;
        rejected &= verdict(it, it->key, it->output, it->output_bytes) == ENGINE_ERROR_SIGNATURE;
        it->output[i / 2] ^= 1;
        memcpy(secrets + i * bytes, it->received, bytes);
    }
    CHECK(rejected && memcmp(secrets, secrets + bytes, bytes) == 0);
    CHECK(memcmp(secrets, secrets + 2 * bytes, bytes) != 0);
    free(secrets);
}

void check_kem(example *it)
{
    example other = fork_example(it);
    check_arguments(it, other.output, other.sent);
    check_implicit_rejection(it);

    rewind_source(it->text, TEXT_BYTES);
    CHECK_OK(engine_encapsulate(it->key, other.output, other.sent));
    CHECK(memcmp(other.output, it->output, it->output_bytes) != 0);
    CHECK(memcmp(other.sent, it->sent, it->set.shared_secret_bytes) != 0);
    CHECK_OK(verdict(&other, it->key, other.output, it->output_bytes));
    free_outputs(&other);
}
