/* One operation of any implementation of any set, through the contract. */
#include <stdlib.h>

#include "bench.h"

typedef struct work {
    entrant who;
    operation task;
    engine_key *key; /* NULL if each call makes its own */
    uint64_t calls, draws;
    uint8_t output[];
} work;

static const engine_message message = {.bytes = bench_message, .length = MESSAGE_BYTES};

engine_choice rival_choice = {.work = WORK_ARITHMETIC};

static size_t output_bytes(const engine_set *set)
{
    return set->signature_bytes + set->ciphertext_bytes + set->shared_secret_bytes +
           set->secret_key_bytes;
}

static engine_status produce(const engine_key *key, uint8_t *output, uint64_t index)
{
    const engine_signing how = {.hazardous_index =
                                    key->set.features & ENGINE_STATEFUL ? &index : NULL};
    return key->set.kind == ENGINE_KEM
               ? engine_encapsulate(key, output, output + key->set.ciphertext_bytes)
               : engine_sign_with(key, output, &message, &how);
}

/* The work of verifying varies with the signature, and a CPU would learn the branches of one. */
const material *new_material(engine_set set, uint64_t indexes)
{
    material *on = allocate(sizeof *on);
    *on = (material){.set = set, indexes, .secret_key = allocate(set.secret_key_bytes)};
    bool done = !engine_draw(&(engine_options){0}, on->seed, set.seed_bytes) &&
                !engine_key_from_seed(&on->key, &set, on->seed, set.seed_bytes, NULL) &&
                !engine_key_export(on->key, on->secret_key);
    for (size_t i = 0; done && i < REPEATS; i++) {
        on->results[i] = allocate(output_bytes(&set));
        done = !produce(on->key, on->results[i], i);
    }
    if (!done)
        fail("cannot make and use a key of", set.name);
    return on;
}

entrant ours(const material *on, const char *backend)
{
    return (entrant){on, on->set, {.backend = backend}};
}

entrant rival(const material *on, const engine_operations *operations, const void *parameters)
{
    entrant who = ours(on, NULL);
    who.set.seed_bytes = who.set.randomness_bytes = who.set.digest_bytes = 0;
    who.set.operations = operations;
    who.set.parameters = parameters;
    return who;
}

bool counted_coins(void *context, uint8_t *bytes, size_t length)
{
    uint64_t *draws = context;
    ++*draws;
    memset(bytes, 0, length);
    memcpy(bytes, draws, MIN(length, sizeof *draws));
    return true;
}

static engine_status load(const work *it, engine_key **key)
{
    const material *on = it->who.on;
    const engine_set *set = &it->who.set;
    const engine_options *options = &it->who.options;
    if (it->task == KEYGEN || it->task == EXCHANGE)
        return engine_generate(key, set, options);
    if (it->task == VERIFY || it->task == ENCAPSULATE)
        return engine_key_from_public(key, set, engine_key_public(on->key, NULL),
                                      set->public_key_bytes, options);
    const engine_status status =
        engine_key_from_secret(key, set, on->secret_key, set->secret_key_bytes, options);
    return status == ENGINE_ERROR_UNSUPPORTED
               ? engine_key_from_seed(key, set, on->seed, set->seed_bytes, options)
               : status;
}

/* An engine may put off work that the others do in key generation: deriving the encodings, and
 * building the lower trees of a stateful key. */
static bool finish_key(work *it, const engine_key *key)
{
    if (key->set.operations->export_secret == NULL)
        return true;
    return engine_key_public(key, NULL) && !engine_key_export(key, it->output) &&
           !(key->set.features & ENGINE_STATEFUL && produce(key, it->output, 0));
}

static bool use(work *it, const engine_key *key)
{
    const engine_set *set = &it->who.set;
    const uint64_t call = it->calls++;
    const uint8_t *result = it->who.on->results[call % REPEATS];
    switch (it->task) {
    case KEYGEN:
        return finish_key(it, key);
    case VERIFY:
        return !engine_verify(key, result, set->signature_bytes, &message);
    case DECAPSULATE:
        return !engine_decapsulate(key, it->output, result, set->ciphertext_bytes) &&
               !memcmp(it->output, result + set->ciphertext_bytes, set->shared_secret_bytes);
    case EXCHANGE: /* The ciphertext is another key's, which takes the same time. */
        return engine_key_public(key, NULL) &&
               !engine_decapsulate(key, it->output, result, set->ciphertext_bytes);
    default:
        return !produce(key, it->output, call);
    }
}

static bool run(void *context)
{
    work *it = context;
    engine_key *own = NULL;
    const bool done = it->key != NULL ? use(it, it->key) : !load(it, &own) && use(it, own);
    engine_key_free(own);
    return done;
}

/* The first use of a key expands it, or builds its trees. */
static bool reload(work *it)
{
    engine_key_free(it->key);
    it->calls = 0;
    return !load(it, &it->key) && run(it);
}

static bool have_indexes(void *context)
{
    work *it = context;
    return it->calls + REPEATS < it->who.on->indexes || reload(it);
}

/* Whether our engine accepts the last signature or ciphertext. */
static bool is_right(void *context)
{
    const work *it = context;
    const material *on = it->who.on;
    const engine_set *set = &on->set;
    if (it->task == ENCAPSULATE) {
        const uint8_t *sent = it->output + set->ciphertext_bytes;
        uint8_t *secret = allocate(set->shared_secret_bytes);
        const bool same = !engine_decapsulate(on->key, secret, it->output, set->ciphertext_bytes) &&
                          !memcmp(secret, sent, set->shared_secret_bytes);
        free(secret);
        return same;
    }
    /* A rival's stateful key is its own. */
    const engine_key *signer = set->features & ENGINE_STATEFUL ? it->key : on->key;
    engine_key *key = NULL;
    const bool valid = !engine_key_from_public(&key, set, engine_key_public(signer, NULL),
                                               set->public_key_bytes, NULL) &&
                       !engine_verify(key, it->output, set->signature_bytes, &message);
    engine_key_free(key);
    return valid;
}

static void release(void *context)
{
    work *it = context;
    if ((it->task == SIGN || it->task == ENCAPSULATE) && !is_right(it))
        fail("our engine refuses a contestant's result", it->who.set.name);
    engine_key_free(it->key);
    free(it);
}

contestant job(entrant who, operation task, key_use use)
{
    work *it = allocate(sizeof *it + output_bytes(&who.set));
    *it = (work){.who = who, task};
    it->who.options.context = &it->draws;
    const bool stateful = task == SIGN && who.set.features & ENGINE_STATEFUL;
    if ((stateful || (use == LOADED && task != KEYGEN)) && !reload(it))
        fail("cannot load and use a key of", who.set.name);
    return stateful ? (contestant){run, it, have_indexes, is_right, release, .stateful = true}
                    : (contestant){run, it, .release = release};
}

void *native_key(contestant loaded)
{
    return engine_key_native(((work *)loaded.context)->key);
}
