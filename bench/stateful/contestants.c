#include "contestants.h"

#include <oqs/oqs.h>
#include <stdlib.h>

#include "family.h"

/* The work of a signature varies with its index, above all in liboqs's XMSS. So a sample is the
 * mean of several in a row. */
enum { SIGNATURES_PER_SAMPLE = 8, MAX_BACKENDS = 8 };

typedef struct player {
    stateful_subject *subject;
    const char *backend; /* NULL for liboqs */
    stateful_signer *signer;
    OQS_SIG_STFL_SECRET_KEY *oqs_key;
    uint64_t next_index;
    uint8_t public_key[STATEFUL_MAX_PUBLIC_KEY_BYTES];
    uint8_t signature[STATEFUL_MAX_SIGNATURE_BYTES];
} player;

struct stateful_subject {
    const char *name;
    stateful_params params;
    OQS_SIG_STFL *oqs;
    size_t count;
    /* All verify the first one's signature, since the time depends on its digits. */
    player players[1 + MAX_BACKENDS];
};

stateful_params stateful_set_named(const char *name)
{
    stateful_params params;
    for (int scheme = STATEFUL_HSS; scheme <= STATEFUL_XMSSMT; scheme++)
        if (stateful_params_parse(&params, (stateful_scheme)scheme, name) == STATEFUL_OK)
            return params;
    fail("not a set of HSS, XMSS or XMSS^MT", name);
}

#ifdef OQS_ALLOW_STFL_KEY_AND_SIG_GEN
static OQS_STATUS store_nowhere(uint8_t *key, size_t length, void *context)
{
    (void)key;
    (void)length;
    (void)context;
    return OQS_SUCCESS;
}

static bool oqs_keygen(player *p)
{
    OQS_SIG_STFL_SECRET_KEY_free(p->oqs_key);
    p->oqs_key = OQS_SIG_STFL_SECRET_KEY_new(p->subject->name);
    if (p->oqs_key == NULL)
        return false;
    OQS_SIG_STFL_SECRET_KEY_SET_store_cb(p->oqs_key, store_nowhere, p);
    return OQS_SIG_STFL_keypair(p->subject->oqs, p->public_key, p->oqs_key) == OQS_SUCCESS;
}

static OQS_SIG_STFL *open_liboqs(const char *name)
{
    /* It has names for more LMS sets than it has keys for. */
    OQS_SIG_STFL_SECRET_KEY *key = OQS_SIG_STFL_SECRET_KEY_new(name);
    OQS_SIG_STFL *oqs = key == NULL ? NULL : OQS_SIG_STFL_new(name);
    OQS_SIG_STFL_SECRET_KEY_free(key);
    return oqs;
}
#else
#define oqs_keygen(p) false
#define open_liboqs(name) NULL
#endif

/* Both sides build the first tree of every level. */
static bool keygen(void *context)
{
    player *p = *(player **)context;
    const stateful_params *params = &p->subject->params;
    p->next_index = 0;
    if (p->backend == NULL)
        return oqs_keygen(p);
    const stateful_options settings = {.backend = p->backend};
    uint8_t seed[STATEFUL_MAX_SEED_BYTES];
    draw_random(seed, params->seed_bytes);
    stateful_signer_free(p->signer);
    return stateful_signer_new(&p->signer, params, seed, params->seed_bytes, &settings) ==
               STATEFUL_OK &&
           stateful_public_key(p->signer, p->public_key) == STATEFUL_OK &&
           stateful_prepare(p->signer, 0) == STATEFUL_OK;
}

static bool have_indexes(void *context)
{
    const player *p = *(player **)context;
    const bool has_key = p->signer != NULL || p->oqs_key != NULL;
    return (has_key && p->next_index + SIGNATURES_PER_SAMPLE < p->subject->params.signatures) ||
           keygen(context);
}

static bool sign(void *context)
{
    player *p = *(player **)context;
    const uint64_t index = p->next_index++;
    size_t length = 0;
    if (p->backend == NULL)
        return OQS_SIG_STFL_sign(p->subject->oqs, p->signature, &length, bench_message,
                                 MESSAGE_BYTES, p->oqs_key) == OQS_SUCCESS;
    return stateful_hazardous_sign_at(p->signer, index, p->signature, bench_message,
                                      MESSAGE_BYTES) == STATEFUL_OK;
}

static bool accepts(const player *verifier, const player *signer)
{
    const stateful_params *params = &verifier->subject->params;
    if (verifier->backend == NULL)
        return OQS_SIG_STFL_verify(verifier->subject->oqs, bench_message, MESSAGE_BYTES,
                                   signer->signature, params->signature_bytes,
                                   signer->public_key) == OQS_SUCCESS;
    /* stateful_verify takes its back end from the environment, once. */
    return family_of(params->scheme)
               ->verify(cthash_hashing(engine_backend_named(WORK_SHA2, verifier->backend)),
                        params->scheme, signer->signature, params->signature_bytes,
                        &(any_message){.bytes = bench_message, .length = MESSAGE_BYTES},
                        signer->public_key, params->public_key_bytes) == STATEFUL_OK;
}

static bool signed_well(void *context)
{
    const player *p = *(player **)context;
    return accepts(&p->subject->players[0], p);
}

static bool verify(void *context)
{
    const player *p = *(player **)context;
    return accepts(p, &p->subject->players[0]);
}

stateful_subject *stateful_subject_new(const char *name)
{
    stateful_subject *subject = allocate(sizeof *subject);
    subject->name = name;
    subject->params = stateful_set_named(name);
    subject->oqs = open_liboqs(name);
    for (size_t i = 0; i < MAX_BACKENDS && stateful_backend_at(i) != NULL; i++)
        subject->players[subject->count++].backend = stateful_backend_at(i);
    subject->count += subject->oqs != NULL;
    for (size_t i = 0; i < subject->count; i++)
        subject->players[i].subject = subject;
    return subject;
}

void stateful_subject_free(stateful_subject *subject)
{
    for (size_t i = 0; i < subject->count; i++) {
        stateful_signer_free(subject->players[i].signer);
        OQS_SIG_STFL_SECRET_KEY_free(subject->players[i].oqs_key);
    }
    OQS_SIG_STFL_free(subject->oqs);
    free(subject);
}

void enter_stateful(field *entries, stateful_subject *subject, operation task)
{
    static const contestant tasks[OPERATION_COUNT] = {
        [KEYGEN] = {.run = keygen},
        [SIGN] = {.run = sign,
                  .before = have_indexes,
                  .after = signed_well,
                  .repeats = SIGNATURES_PER_SAMPLE},
        [VERIFY] = {.run = verify},
    };
    player *first = &subject->players[0];
    if (task == VERIFY && !(have_indexes(&first) && sign(&first)))
        fail("cannot sign", subject->name);
    for (player *p = first; p < first + subject->count; p++) {
        contestant *who = enter(entries, tasks[task], p->backend ? p->backend : "liboqs", NULL);
        who->context = memcpy(allocate(sizeof(player *)), &p, sizeof(player *));
        /* liboqs builds a whole LMS tree for each signature, so one is sample enough. */
        if (p->backend == NULL && subject->params.scheme == STATEFUL_HSS)
            who->repeats = 1;
    }
}
