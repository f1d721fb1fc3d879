/* Finishing a prepared signature. The commitment was made at the end of the contestant's last turn,
 * so that, as in a server, other work has used the caches since. */
#include "contestants.h"

typedef struct job {
    fixture *input;
    cross_key *key;
    cross_prepared *timed, *warm_up;
} job;

static bool finish(const job *it, cross_prepared *prepared)
{
    uint8_t digest[CROSS_MAX_DIGEST_BYTES];
    digest_message(it->input->set, digest);
    return cross_finish(prepared, it->input->output, digest) == CROSS_OK;
}

static bool before(void *context)
{
    const job *it = context;
    return cross_prepare(it->warm_up) == CROSS_OK && finish(it, it->warm_up);
}

static bool run(void *context)
{
    const job *it = context;
    return finish(it, it->timed);
}

static bool after(void *context)
{
    return cross_prepare(((job *)context)->timed) == CROSS_OK;
}

static void release(void *context)
{
    const job *it = context;
    cross_prepared_free(it->timed);
    cross_prepared_free(it->warm_up);
    cross_key_free(it->key);
}

contestant prepared_contestant(fixture *input)
{
    job *it = allocate(sizeof *it);
    *it = (job){.input = input, .key = expand_key(input)};
    const cross_set *set = input->set;
    if (cross_prepared_new(&it->timed, it->key) || cross_prepared_new(&it->warm_up, it->key) ||
        !before(it) || !after(it) ||
        cross_verify(set, input->output, set->signature_bytes, bench_message, MESSAGE_BYTES,
                     input->public_key, set->public_key_bytes))
        fail("cannot prepare a valid signature with", set->name);
    return (contestant){
        .before = before, .run = run, .after = after, .context = it, .release = release};
}
