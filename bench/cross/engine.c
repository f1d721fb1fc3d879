/* Our engine through its public interface. Like liboqs, it pays for its random bytes. */
#include "contestants.h"

typedef struct job {
    fixture *input;
    cross_key *key;
} job;

static bool keygen_packed(void *context)
{
    fixture *input = ((job *)context)->input;
    uint8_t secret_key[CROSS_MAX_SECRET_KEY_BYTES];
    draw_random(secret_key, input->set->secret_key_bytes);
    return cross_derive_public_key(input->set, input->output, secret_key,
                                   input->set->secret_key_bytes) == CROSS_OK;
}

static bool sign_packed(void *context)
{
    fixture *input = ((job *)context)->input;
    uint8_t randomness[CROSS_MAX_RANDOMNESS_BYTES];
    draw_random(randomness, input->set->randomness_bytes);
    return cross_sign(input->set, input->output, bench_message, MESSAGE_BYTES, input->secret_key,
                      input->set->secret_key_bytes, randomness) == CROSS_OK;
}

static bool verify_packed(void *context)
{
    const fixture *input = ((job *)context)->input;
    return cross_verify(input->set, input->signature, input->set->signature_bytes, bench_message,
                        MESSAGE_BYTES, input->public_key, input->set->public_key_bytes) == CROSS_OK;
}

void digest_message(const cross_set *set, uint8_t *digest)
{
    cross_message state;
    cross_message_init(&state, set);
    cross_message_update(&state, bench_message, MESSAGE_BYTES);
    cross_message_digest(&state, digest);
}

static bool sign_expanded(void *context)
{
    const job *it = context;
    uint8_t digest[CROSS_MAX_DIGEST_BYTES];
    uint8_t randomness[CROSS_MAX_RANDOMNESS_BYTES];
    digest_message(it->input->set, digest);
    draw_random(randomness, it->input->set->randomness_bytes);
    return cross_sign_digest(it->key, it->input->output, digest, randomness) == CROSS_OK;
}

static bool verify_expanded(void *context)
{
    const job *it = context;
    uint8_t digest[CROSS_MAX_DIGEST_BYTES];
    digest_message(it->input->set, digest);
    return cross_verify_digest(it->key, it->input->signature, it->input->set->signature_bytes,
                               digest) == CROSS_OK;
}

static job *new_job(fixture *input, cross_key *key)
{
    job *it = allocate(sizeof *it);
    *it = (job){input, key};
    return it;
}

static void release(void *context)
{
    cross_key_free(((job *)context)->key);
}

contestant packed_contestant(fixture *input, operation task)
{
    bool (*const runs[])(void *) = {keygen_packed, sign_packed, verify_packed};
    return (contestant){.run = runs[task], .context = new_job(input, NULL)};
}

contestant expanded_contestant(fixture *input, operation task)
{
    return (contestant){.run = task == SIGN ? sign_expanded : verify_expanded,
                        .context = new_job(input, expand_key(input)),
                        .release = release};
}
