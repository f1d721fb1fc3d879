/* The baseline: stock liboqs, through its public interface. */
#include <dlfcn.h>
#include <oqs/oqs.h>
#include <string.h>

#include "contestants.h"

typedef struct job {
    fixture *input;
    OQS_SIG scheme;
} job;

static bool keygen(void *context)
{
    job *it = context;
    uint8_t secret_key[CROSS_MAX_SECRET_KEY_BYTES];
    return it->scheme.keypair(it->input->output, secret_key) == OQS_SUCCESS;
}

static bool sign(void *context)
{
    job *it = context;
    size_t length = 0;
    return it->scheme.sign(it->input->output, &length, bench_message, MESSAGE_BYTES,
                           it->input->secret_key) == OQS_SUCCESS;
}

static bool verify(void *context)
{
    job *it = context;
    return it->scheme.verify(bench_message, MESSAGE_BYTES, it->input->signature,
                             it->input->set->signature_bytes, it->input->public_key) == OQS_SUCCESS;
}

static const char *liboqs_name(const cross_set *set)
{
    for (int i = 0; i < OQS_SIG_alg_count(); i++) {
        if (cross_set_by_name(OQS_SIG_alg_identifier((size_t)i)) == set)
            return OQS_SIG_alg_identifier((size_t)i);
    }
    fail("this liboqs lacks", set->name);
}

contestant liboqs_contestant(fixture *input, operation task, const char *library)
{
    OQS_SIG *(*new_scheme)(const char *) = OQS_SIG_new;
    OQS_init();
    if (library != NULL) {
        /* DEEPBIND keeps its calls away from a shared liboqs that this program may be linked to. */
        void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
        void *symbol = handle ? dlsym(handle, "OQS_SIG_new") : NULL;
        if (symbol == NULL)
            fail("cannot load liboqs", dlerror());
        memcpy(&new_scheme, &symbol, sizeof new_scheme);
    }
    OQS_SIG *scheme = new_scheme(liboqs_name(input->set));
    if (scheme == NULL)
        fail("this liboqs lacks", input->set->name);
    job *it = allocate(sizeof *it);
    *it = (job){input, *scheme};
    OQS_SIG_free(scheme);

    bool (*const runs[])(void *) = {keygen, sign, verify};
    return (contestant){.run = runs[task], .context = it};
}
