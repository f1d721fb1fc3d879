/* CROSS through EVP. A freshly imported key matches liboqs, which expands its key on every call. */
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>

#include "contestants.h"

typedef struct job {
    fixture *input;
    operation task;
    OSSL_LIB_CTX *library;
    EVP_PKEY *key;
} job;

static EVP_PKEY *import_key(const job *it)
{
    fixture *input = it->input;
    OSSL_PARAM fields[] = {OSSL_PARAM_END, OSSL_PARAM_END};
    if (it->task == SIGN)
        fields[0] = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, input->secret_key,
                                                      input->set->secret_key_bytes);
    else
        fields[0] = OSSL_PARAM_construct_octet_string(OSSL_PKEY_PARAM_PUB_KEY, input->public_key,
                                                      input->set->public_key_bytes);
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(it->library, input->set->name, NULL);
    EVP_PKEY *key = NULL;
    if (context == NULL || EVP_PKEY_fromdata_init(context) != 1 ||
        EVP_PKEY_fromdata(context, &key, EVP_PKEY_KEYPAIR, fields) != 1)
        ERR_print_errors_fp(stderr);
    EVP_PKEY_CTX_free(context);
    return key;
}

static bool use_key(const job *it, EVP_PKEY *key)
{
    fixture *input = it->input;
    size_t length = sizeof input->output;
    if (it->task == SIGN)
        return evp_sign(it->library, NULL, key, input->output, &length);
    return evp_verify(it->library, NULL, key, input->signature, input->set->signature_bytes);
}

static bool run_fresh(void *context)
{
    const job *it = context;
    const bool generates = it->task == KEYGEN;
    EVP_PKEY *key =
        generates ? EVP_PKEY_Q_keygen(it->library, NULL, it->input->set->name) : import_key(it);
    const bool done = key != NULL && (generates || use_key(it, key));
    EVP_PKEY_free(key);
    return done;
}

static bool run_loaded(void *context)
{
    const job *it = context;
    return use_key(it, it->key);
}

static void release(void *context)
{
    EVP_PKEY_free(((job *)context)->key);
}

contestant evp_contestant(fixture *input, operation task, OSSL_LIB_CTX *library)
{
    job *it = allocate(sizeof *it);
    *it = (job){input, task, library, NULL};
    return (contestant){.run = run_fresh, .context = it};
}

contestant loaded_contestant(fixture *input, operation task, OSSL_LIB_CTX *library)
{
    job *it = allocate(sizeof *it);
    *it = (job){input, task, library, NULL};
    it->key = import_key(it);
    return (contestant){.run = run_loaded, .context = it, .release = release};
}
