/* What the front releases when the engine behind it fails half-way, or makes a wrong signature. */
#include "checks.h"

static const engine_operations *real;
static engine_status reported;

static engine_status sign(void *native, uint8_t *signature, const engine_message *message,
                          const engine_coins *coins)
{
    CHECK_OK(real->sign(native, signature, message, coins));
    signature[0] ^= 1;
    return reported;
}

static engine_status encapsulate(void *native, uint8_t *ciphertext, uint8_t *shared_secret,
                                 const uint8_t *randomness)
{
    CHECK_OK(real->encapsulate(native, ciphertext, shared_secret, randomness));
    return reported;
}

static engine_status decapsulate(void *native, uint8_t *shared_secret, const uint8_t *ciphertext)
{
    CHECK_OK(real->decapsulate(native, shared_secret, ciphertext));
    return reported;
}

void check_failing_engine(const example *it)
{
    const size_t secret_bytes = it->set.shared_secret_bytes;
    real = it->set.operations;
    engine_operations faulty = *real;
    faulty.sign = sign;
    faulty.encapsulate = encapsulate;
    faulty.decapsulate = decapsulate;
    example other = fork_example(it);
    other.set.operations = &faulty;
    other.options.verify_after_sign = true;
    CHECK_OK(take_step(&other, LOAD_SECRET));

    reported = ENGINE_ERROR_MEMORY;
    ZEROED(other.output, it->output_bytes, take_step(&other, PRODUCE), MEMORY);
    CHECK(is_zeros(other.sent, secret_bytes));
    if (is_kem(it))
        REFUSED(verdict(it, other.key, it->output, it->output_bytes), MEMORY);

    /* An engine that reads sources itself also verifies by itself, before this fault. */
    reported = ENGINE_OK;
    if (!is_kem(it) && (!has(it, ENGINE_PIECES) || it->set.digest_bytes > 0))
        ZEROED(other.output, it->output_bytes, take_step(&other, PRODUCE), FAULT);
    drop_key(&other);
    free_outputs(&other);
}
