/* k2sn-bench: K2SN-MSS beside the XMSS set that its paper compares it with, or beside another
 * single tree that is named. Both have the same height. engines/bench/ has the rest. */
#include "bench.h"

#include <stdlib.h>

#include "k2sn.h"

/* The paper's height is 20, at which liboqs needs over an hour for one key. */
#define USUAL_SET "XMSS-SHA2_10_512"

static unsigned height;

/* A set's `parameters` are its SWIFFT. */
typedef struct signer {
    const struct swifft *swifft;
    const k2sn_public_key *public_key;
    uint8_t seed[K2SN_SEED_BYTES];
    k2sn_tree *tree;
    k2sn_traversal *traversal; /* NULL if it looks paths up in the tree, as libstateful does */
} signer;

static engine_status load(void **native, const engine_key *key, engine_form form,
                          const uint8_t *bytes, size_t length)
{
    signer *it = *native = allocate(sizeof *it);
    *it = (signer){key->set.parameters, .public_key = (const k2sn_public_key *)bytes};
    if (form == FROM_PUBLIC)
        return ENGINE_OK;
    memcpy(it->seed, bytes, length);
    it->tree = k2sn_generate(it->swifft, it->seed, height, height);
    if (it->tree == NULL ||
        (key->options.cache_bytes == 0 && (it->traversal = k2sn_traversal_new(it->tree)) == NULL))
        fail("cannot make a key of", key->set.name);
    it->public_key = &it->tree->public_key;
    return ENGINE_OK;
}

static void free_signer(void *native)
{
    free(((signer *)native)->tree);
    free(((signer *)native)->traversal);
    free(native);
}

static const uint8_t *public_key(const void *native)
{
    return (const uint8_t *)((const signer *)native)->public_key;
}

static void export_secret(const void *native, uint8_t *seed)
{
    memcpy(seed, ((const signer *)native)->seed, K2SN_SEED_BYTES);
}

static engine_status sign(void *native, uint8_t *signature, const engine_message *message,
                          const engine_coins *coins)
{
    signer *it = native;
    const bool done =
        it->traversal != NULL
            ? k2sn_sign_next(signature, it->traversal, it->seed, message->bytes, message->length)
            : k2sn_sign(signature, it->tree, it->seed, (uint32_t)coins->index, message->bytes,
                        message->length);
    return done ? ENGINE_OK : ENGINE_ERROR_KEY;
}

static engine_status verify(void *native, const uint8_t *signature, size_t length,
                            const engine_message *message)
{
    const signer *it = native;
    const bool valid = k2sn_verify(it->swifft, it->public_key, height, signature, length,
                                   message->bytes, message->length);
    return valid ? ENGINE_OK : ENGINE_ERROR_SIGNATURE;
}

static const engine_operations operations = {.choice = &rival_choice,
                                             .load = load,
                                             .free = free_signer,
                                             .public_key = public_key,
                                             .export_secret = export_secret,
                                             .sign = sign,
                                             .verify = verify};

static void enter_all(const material *k2sn, const material *other, operation task)
{
    const struct swifft *best = swifft_backend_at(0);
    entrant who = ours(k2sn, NULL);
    for (size_t i = 0; (who.set.parameters = swifft_backend_at(i)) != NULL; i++)
        enter(job(who, task, FROM_BYTES), "K2SN-MSS@", swifft_backend_at(i)->name);
    who.set.parameters = best;
    who.options.cache_bytes = SIZE_MAX;
    enter(job(who, task, FROM_BYTES), "K2SN-MSS, tree kept@", best->name);

    /* libstateful at its best, and with the instructions that SWIFFT has; then liboqs. */
    const bool xmss = other->set.name[0] == 'X';
    const char *backend;
    for (size_t i = 0; (backend = engine_backend_at(&other->set, i)) != NULL; i++) {
        if (i == 0 || strcmp(backend, best->name) == 0)
            enter(job(ours(other, backend), task, FROM_BYTES),
                  xmss ? "XMSS, tree kept@" : "LMS, tree kept@", backend);
    }
    who = liboqs(other, NULL);
    if (who.set.parameters != NULL)
        enter(job(who, task, FROM_BYTES), xmss ? "XMSS@" : "LMS@", "liboqs");
}

static void race(char *const names[])
{
    const engine_set set = set_named(names[0] != NULL ? names[0] : USUAL_SET);
    const uint64_t indexes = stateful_indexes(&set);
    if (indexes > 1 << K2SN_MAX_HEIGHT || strchr(set.name, ',') || strstr(set.name, "MT"))
        fail("name one set, with one tree of height 20 or less", set.name);
    height = (unsigned)__builtin_ctzll(indexes);
    describe(&set);
    const material *other = new_material(set, indexes);
    const material *k2sn = new_material(
        (engine_set){"K2SN-MSS", .features = ENGINE_STATEFUL,
                     .public_key_bytes = sizeof(k2sn_public_key),
                     .secret_key_bytes = K2SN_SEED_BYTES, .seed_bytes = K2SN_SEED_BYTES,
                     .signature_bytes = K2SN_SIGNATURE_BYTES(height), .operations = &operations,
                     .parameters = swifft_backend_at(0)},
        indexes);
    for (operation task = KEYGEN; task <= VERIFY; task++) {
        enter_all(k2sn, other, task);
        compete("k2sn", operation_names[task], given.seconds, clock_read);
    }
}

const struct mode modes[] = {{"race", race}, {0}};
