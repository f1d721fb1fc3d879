/* OpenSSL's EVP interface as an engine, in front of its own code or of our provider. */
#include <fcntl.h>
#include <limits.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "bench.h"

bool evp_use(const evp_key *it, operation task, uint8_t *bytes, size_t *length, uint8_t *secret,
             size_t room)
{
    bool done;
    if (task == SIGN || task == VERIFY) {
        EVP_MD_CTX *context = EVP_MD_CTX_new();
        done = (task == SIGN ? EVP_DigestSignInit_ex : EVP_DigestVerifyInit_ex)(
                   context, NULL, NULL, it->library, it->properties, it->key, NULL) == 1 &&
               (task == SIGN
                    ? EVP_DigestSign(context, bytes, length, bench_message, MESSAGE_BYTES)
                    : EVP_DigestVerify(context, bytes, *length, bench_message, MESSAGE_BYTES)) == 1;
        EVP_MD_CTX_free(context);
        return done;
    }
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(it->library, it->key, it->properties);
    done = task == ENCAPSULATE
               ? EVP_PKEY_encapsulate_init(context, NULL) == 1 &&
                     EVP_PKEY_encapsulate(context, bytes, length, secret, &room) == 1
               : EVP_PKEY_decapsulate_init(context, NULL) == 1 &&
                     EVP_PKEY_decapsulate(context, secret, &room, bytes, *length) == 1;
    EVP_PKEY_CTX_free(context);
    return done;
}

typedef struct loaded {
    evp_key evp;
    const engine_set *set;
} loaded;

static engine_status load(void **native, const engine_key *key, engine_form form,
                          const uint8_t *bytes, size_t length)
{
    evp_key evp = *(const evp_key *)key->set.parameters;
    const char *name = key->set.name;
    evp.key = form == FROM_SEED ? EVP_PKEY_Q_keygen(evp.library, evp.properties, name)
                                : (form == FROM_SECRET ? EVP_PKEY_new_raw_private_key_ex
                                                       : EVP_PKEY_new_raw_public_key_ex)(
                                      evp.library, name, evp.properties, bytes, length);
    if (evp.key == NULL)
        return ENGINE_ERROR_KEY;
    loaded *it = *native = allocate(sizeof *it);
    *it = (loaded){evp, &key->set};
    return ENGINE_OK;
}

static void free_key(void *native)
{
    EVP_PKEY_free(((loaded *)native)->evp.key);
    free(native);
}

static engine_status use(const loaded *it, operation task, const uint8_t *bytes, uint8_t *secret)
{
    size_t length = it->set->signature_bytes + it->set->ciphertext_bytes;
    return evp_use(&it->evp, task, (uint8_t *)bytes, &length, secret, it->set->shared_secret_bytes)
               ? ENGINE_OK
               : ENGINE_ERROR_KEY;
}

static engine_status sign(void *native, uint8_t *signature, const engine_message *message,
                          const engine_coins *coins)
{
    (void)message, (void)coins;
    return use(native, SIGN, signature, NULL);
}

static engine_status verify(void *native, const uint8_t *signature, size_t length,
                            const engine_message *message)
{
    (void)length, (void)message;
    return use(native, VERIFY, signature, NULL);
}

static engine_status encapsulate(void *native, uint8_t *ciphertext, uint8_t *shared_secret,
                                 const uint8_t *randomness)
{
    (void)randomness;
    return use(native, ENCAPSULATE, ciphertext, shared_secret);
}

static engine_status decapsulate(void *native, uint8_t *shared_secret, const uint8_t *ciphertext)
{
    return use(native, DECAPSULATE, ciphertext, shared_secret);
}

static const engine_operations operations = {
    .choice = &rival_choice,
    .load = load,
    .free = free_key,
    .sign = sign,
    .verify = verify,
    .encapsulate = encapsulate,
    .decapsulate = decapsulate,
};

static OSSL_LIB_CTX *new_library(void)
{
    OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();
    if (library == NULL || OSSL_PROVIDER_load(library, "default") == NULL)
        fail("cannot load the provider", "default");
    return library;
}

/* A stateful key in a provider needs a state on disk, so none is timed there. */
static entrant through(const material *on, OSSL_LIB_CTX *library, const char *properties)
{
    ERR_set_mark();
    EVP_KEYMGMT *found = EVP_KEYMGMT_fetch(library, on->set.name, properties);
    ERR_pop_to_mark();
    evp_key *route = NULL;
    if (found != NULL && !(on->set.features & ENGINE_STATEFUL)) {
        route = allocate(sizeof *route);
        *route = (evp_key){library, properties, NULL};
    }
    EVP_KEYMGMT_free(found);
    return rival(on, &operations, route);
}

entrant openssl(const material *on)
{
    return through(on, new_library(), NULL);
}

/* A module chooses its back end once, and a file loads once, so each back end needs its own file.
 * The descriptor stays open, which keeps its path apart from those of later copies. */
static int copy_into_memory(const char *module)
{
    const int original = open(module, O_RDONLY | O_CLOEXEC);
    const int copy = memfd_create("cross.so", MFD_CLOEXEC);
    if (original < 0 || copy < 0)
        fail("cannot read the provider", module);
    for (ssize_t sent; (sent = sendfile(copy, original, NULL, 1 << 30)) != 0;) {
        if (sent < 0)
            fail("cannot copy the provider", module);
    }
    close(original);
    return copy;
}

static bool reports(const OSSL_PROVIDER *provider, const char *name, const char *value)
{
    char *found = NULL;
    OSSL_PARAM request[] = {OSSL_PARAM_utf8_ptr(name, &found, 0), OSSL_PARAM_END};
    return OSSL_PROVIDER_get_params(provider, request) == 1 && found && strcmp(found, value) == 0;
}

entrant provider(const material *on, const char *module, const char *backend, const char *threads)
{
    char built[PATH_MAX], path[32];
    const char *folder = getenv("OPENSSL_MODULES");
    if (folder == NULL)
        fail("cannot find the provider", "OPENSSL_MODULES is not set; run `. build/env.sh`");
    (void)snprintf(built, sizeof built, "%s/cross.so", folder);
    module = module != NULL ? module : built;
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", copy_into_memory(module));

    /* The provider reports the back end of CROSS, which has fewer than other engines. */
    const char *variable = on->set.operations->choice->variable;
    const char *reported = engine_backend_named(WORK_ARITHMETIC, backend)->name;
    if (setenv("CROSS_BACKEND", reported, 1) != 0 ||
        setenv(variable != NULL ? variable : "CROSSTLS_BACKEND", backend, 1) != 0)
        fail("cannot select the back end", backend);
    OSSL_PARAM settings[3] = {OSSL_PARAM_construct_utf8_string("accelerate", "all", 0)};
    if (threads != NULL)
        settings[1] = OSSL_PARAM_construct_utf8_string("threads", (char *)threads, 0);
    OSSL_LIB_CTX *library = new_library();
    const OSSL_PROVIDER *copy = OSSL_PROVIDER_load_ex(library, path, settings);
    if (copy == NULL)
        fail("cannot load the provider", module);
    if (!reports(copy, "backend", reported))
        fail("the provider ignored the choice of back end", backend);
    if (threads != NULL && !reports(copy, "threads", threads))
        fail("the provider ignored the number of threads", threads);
    const entrant who = through(on, library, "provider=cross");
    if (who.set.parameters != NULL) { /* Its first key settles the choice. */
        const contestant first =
            job(who, on->set.kind == ENGINE_KEM ? DECAPSULATE : VERIFY, LOADED);
        first.release(first.context);
    }
    return who;
}
