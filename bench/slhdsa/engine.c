/* Our engine through its public interface. Like the others, it pays for its random bytes. */
#include "contestants.h"

typedef struct job {
    slh_fixture *input;
    slhdsa_key_options choices;
    slhdsa_key *key;
} job;

static const slhdsa_message message = {.bytes = bench_message, .length = MESSAGE_BYTES};

slh_fixture *slh_new_fixture(const slhdsa_set *set)
{
    slh_fixture *input = allocate(sizeof *input);
    input->set = set;
    bool done = slhdsa_generate(set, input->public_key, input->secret_key) == SLHDSA_OK;
    for (size_t i = 0; done && i < SIGNATURES; i++)
        done = slhdsa_sign(set, input->signatures[i], &message, input->secret_key,
                           set->secret_key_bytes) == SLHDSA_OK;
    if (!done)
        fail("cannot sign with", set->name);
    return input;
}

static bool load_secret(job *it)
{
    const slhdsa_set *set = it->input->set;
    return slhdsa_key_from_secret(&it->key, set, it->input->secret_key, set->secret_key_bytes,
                                  &it->choices) == SLHDSA_OK;
}

static void release(void *context)
{
    slhdsa_key_free(((job *)context)->key);
}

static bool keygen(void *context)
{
    job *it = context;
    const slhdsa_set *set = it->input->set;
    uint8_t seed[SLHDSA_MAX_SEED_BYTES];
    draw_random(seed, set->seed_bytes);
    const bool done =
        slhdsa_key_from_seed(&it->key, set, seed, set->seed_bytes, &it->choices) == SLHDSA_OK;
    release(it);
    return done;
}

static bool sign_loaded(void *context)
{
    const job *it = context;
    return slhdsa_key_sign(it->key, it->input->output, &message) == SLHDSA_OK;
}

static bool sign(void *context)
{
    const bool done = load_secret(context) && sign_loaded(context);
    release(context);
    return done;
}

static bool verify(void *context)
{
    job *it = context;
    const slhdsa_set *set = it->input->set;
    bool done = true;
    for (size_t i = 0; done && i < SIGNATURES; i++) {
        done = slhdsa_key_from_public(&it->key, set, it->input->public_key, set->public_key_bytes,
                                      &it->choices) == SLHDSA_OK &&
               slhdsa_key_verify(it->key, it->input->signatures[i], set->signature_bytes,
                                 &message) == SLHDSA_OK;
        release(it);
    }
    return done;
}

static job *new_job(slh_fixture *input, slhdsa_key_options choices)
{
    job *it = allocate(sizeof *it);
    *it = (job){input, choices, NULL};
    return it;
}

contestant slh_fresh_contestant(slh_fixture *input, operation task, slhdsa_key_options choices)
{
    bool (*const runs[])(void *) = {keygen, sign, verify};
    return (contestant){.run = runs[task], .context = new_job(input, choices)};
}

contestant slh_warm_contestant(slh_fixture *input, slhdsa_key_options choices)
{
    job *it = new_job(input, choices);
    if (!load_secret(it) || slhdsa_key_warm(it->key) != SLHDSA_OK)
        fail("cannot fill the cache of", input->set->name);
    return (contestant){.run = sign_loaded, .context = it, .release = release};
}
