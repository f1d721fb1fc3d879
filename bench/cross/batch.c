/* Signing and verifying 16 messages in one call, with one expanded key. The signatures differ. */
#include "contestants.h"

enum { BATCH = 16 };

typedef struct job {
    const cross_set *set;
    cross_key *key;
    uint8_t digests[BATCH][CROSS_MAX_DIGEST_BYTES];
    uint8_t signatures[]; /* BATCH of them */
} job;

static bool sign(void *context)
{
    job *it = context;
    cross_sign_item items[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        digest_message(it->set, it->digests[i]);
        items[i] = (cross_sign_item){.key = it->key,
                                     .signature = it->signatures + i * it->set->signature_bytes,
                                     .digest = it->digests[i]};
    }
    return cross_sign_batch(items, BATCH) == CROSS_OK;
}

static bool verify(void *context)
{
    job *it = context;
    cross_verify_item items[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        digest_message(it->set, it->digests[i]);
        items[i] = (cross_verify_item){.key = it->key,
                                       .signature = it->signatures + i * it->set->signature_bytes,
                                       .signature_length = it->set->signature_bytes,
                                       .digest = it->digests[i]};
    }
    return cross_verify_batch(items, BATCH) == CROSS_OK;
}

/* A batch is long enough to warm the caches for itself. */
static bool skip_warm_up(void *context)
{
    (void)context;
    return true;
}

static void release(void *context)
{
    cross_key_free(((job *)context)->key);
}

contestant batch_contestant(fixture *input, operation task)
{
    job *it = allocate(sizeof *it + BATCH * input->set->signature_bytes);
    it->set = input->set;
    it->key = expand_key(input);
    if (!sign(it))
        fail("cannot sign a batch with", it->set->name);
    return (contestant){.before = skip_warm_up,
                        .run = task == SIGN ? sign : verify,
                        .context = it,
                        .release = release,
                        .messages = BATCH};
}
