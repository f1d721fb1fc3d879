/* Stock liboqs as an engine. It expands a key in every call. */
#include <dlfcn.h>
#include <oqs/oqs.h>
#include <stdlib.h>

#include "bench.h"

/* One of the three is set. */
typedef struct scheme {
    OQS_SIG *signature;
    OQS_KEM *kem;
    OQS_SIG_STFL *stateful;
    const char *name;
    __typeof__(OQS_SIG_STFL_SECRET_KEY_new) *new_state;
} scheme;

typedef struct pair {
    const scheme *of;
    const uint8_t *bytes; /* the half that was loaded, or the public key that was generated */
    OQS_SIG_STFL_SECRET_KEY *state;
    uint8_t generated[];
} pair;

/* A function of the library at `handle`, or of the linked one for NULL. */
#define FUNCTION_OF(handle, name)                                                                  \
    ((handle) ? __extension__(__typeof__(name) *) dlsym(handle, #name) : (name))

#ifdef OQS_ALLOW_STFL_KEY_AND_SIG_GEN
static OQS_STATUS store_nowhere(uint8_t *key, size_t length, void *context)
{
    (void)key, (void)length, (void)context;
    return OQS_SUCCESS;
}

static OQS_STATUS generate_stateful(pair *it)
{
    it->state = it->of->new_state(it->of->name);
    OQS_SIG_STFL_SECRET_KEY_SET_store_cb(it->state, store_nowhere, it);
    return OQS_SIG_STFL_keypair(it->of->stateful, it->generated, it->state);
}

/* It has names for more LMS sets than it has keys for. */
static void open_stateful(scheme *it, void *handle)
{
    it->new_state = FUNCTION_OF(handle, OQS_SIG_STFL_SECRET_KEY_new);
    OQS_SIG_STFL_SECRET_KEY *key = it->new_state(it->name);
    it->stateful = key == NULL ? NULL : FUNCTION_OF(handle, OQS_SIG_STFL_new)(it->name);
    OQS_SIG_STFL_SECRET_KEY_free(key);
}
#else
#define generate_stateful(it) OQS_ERROR
#define open_stateful(it, handle) ((void)0)
#endif

static engine_status status_of(OQS_STATUS status)
{
    return status == OQS_SUCCESS ? ENGINE_OK : ENGINE_ERROR_KEY;
}

static engine_status load(void **native, const engine_key *key, engine_form form,
                          const uint8_t *bytes, size_t length)
{
    (void)length;
    const engine_set *set = &key->set;
    const scheme *of = set->parameters;
    if (form == FROM_SECRET && of->stateful != NULL)
        return ENGINE_ERROR_UNSUPPORTED;
    const size_t room = form == FROM_SEED ? set->public_key_bytes + set->secret_key_bytes : 0;
    pair *it = *native = allocate(sizeof *it + room);
    *it = (pair){of, form == FROM_SEED ? it->generated : bytes, NULL};
    if (form != FROM_SEED)
        return ENGINE_OK;
    uint8_t *secret_key = it->generated + set->public_key_bytes;
    return status_of(of->signature ? of->signature->keypair(it->generated, secret_key)
                     : of->kem     ? of->kem->keypair(it->generated, secret_key)
                                   : generate_stateful(it));
}

static void free_pair(void *native)
{
    OQS_SIG_STFL_SECRET_KEY_free(((pair *)native)->state);
    free(native);
}

static const uint8_t *public_key(const void *native)
{
    return ((const pair *)native)->bytes;
}

static engine_status sign(void *native, uint8_t *signature, const engine_message *message,
                          const engine_coins *coins)
{
    (void)coins;
    const pair *it = native;
    size_t length = 0;
    if (it->state != NULL)
        return status_of(OQS_SIG_STFL_sign(it->of->stateful, signature, &length, message->bytes,
                                           message->length, it->state));
    return status_of(
        it->of->signature->sign(signature, &length, message->bytes, message->length, it->bytes));
}

static engine_status verify(void *native, const uint8_t *signature, size_t length,
                            const engine_message *message)
{
    const pair *it = native;
    if (it->of->stateful != NULL)
        return status_of(OQS_SIG_STFL_verify(it->of->stateful, message->bytes, message->length,
                                             signature, length, it->bytes));
    return status_of(
        it->of->signature->verify(message->bytes, message->length, signature, length, it->bytes));
}

static engine_status encapsulate(void *native, uint8_t *ciphertext, uint8_t *shared_secret,
                                 const uint8_t *randomness)
{
    (void)randomness;
    const pair *it = native;
    return status_of(it->of->kem->encaps(ciphertext, shared_secret, it->bytes));
}

static engine_status decapsulate(void *native, uint8_t *shared_secret, const uint8_t *ciphertext)
{
    const pair *it = native;
    return status_of(it->of->kem->decaps(shared_secret, ciphertext, it->bytes));
}

static const engine_operations operations = {
    .choice = &rival_choice,
    .load = load,
    .free = free_pair,
    .public_key = public_key,
    .sign = sign,
    .verify = verify,
    .encapsulate = encapsulate,
    .decapsulate = decapsulate,
};

/* Its name for the set, among those that `name_at` lists; "" if it has none. */
static const char *name_of(const engine_set *set, const char *(*name_at)(size_t))
{
    engine_set named;
    for (size_t i = 0; name_at(i) != NULL; i++) {
        if (!engine_set_named(&named, name_at(i), NULL) && strcmp(named.name, set->name) == 0)
            return name_at(i);
    }
    return "";
}

entrant liboqs(const material *on, const char *library)
{
    const engine_set *set = &on->set;
    /* DEEPBIND keeps its calls away from a shared liboqs that this program may be linked to. */
    void *handle = library ? dlopen(library, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND) : NULL;
    if (library != NULL && (handle == NULL || dlsym(handle, "OQS_init") == NULL))
        fail("cannot load liboqs", dlerror());
    FUNCTION_OF(handle, OQS_init)();
    scheme *it = allocate(sizeof *it);
    it->signature = FUNCTION_OF(handle, OQS_SIG_new)(name_of(set, OQS_SIG_alg_identifier));
    it->kem = FUNCTION_OF(handle, OQS_KEM_new)(name_of(set, OQS_KEM_alg_identifier));
    it->name = name_of(set, OQS_SIG_STFL_alg_identifier);
    open_stateful(it, handle);
    /* Other sizes mean another version of the scheme, which cannot share our key. */
    const bool same = it->stateful != NULL ||
                      (it->signature && it->signature->length_signature == set->signature_bytes &&
                       it->signature->length_public_key == set->public_key_bytes &&
                       it->signature->length_secret_key == set->secret_key_bytes) ||
                      (it->kem && it->kem->length_ciphertext == set->ciphertext_bytes &&
                       it->kem->length_public_key == set->public_key_bytes &&
                       it->kem->length_secret_key == set->secret_key_bytes);
    return rival(on, &operations, same ? it : NULL);
}
