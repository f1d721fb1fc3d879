/* liboqs's SPHINCS+, and SLH-DSA through EVP in any provider. */
#include <openssl/evp.h>
#include <oqs/oqs.h>

#include "contestants.h"

typedef struct job {
    slh_fixture *input;
    operation task;
    OQS_SIG scheme;
    OSSL_LIB_CTX *library;
    const char *properties;
} job;

static bool run_liboqs(void *context)
{
    const job *it = context;
    slh_fixture *input = it->input;
    uint8_t secret_key[SLHDSA_MAX_SECRET_KEY_BYTES];
    size_t length = 0;
    if (it->task == KEYGEN)
        return it->scheme.keypair(input->output, secret_key) == OQS_SUCCESS;
    if (it->task == SIGN)
        return it->scheme.sign(input->output, &length, bench_message, MESSAGE_BYTES,
                               input->secret_key) == OQS_SUCCESS;
    bool done = true;
    for (size_t i = 0; done && i < SIGNATURES; i++)
        done = it->scheme.verify(bench_message, MESSAGE_BYTES, input->signatures[i],
                                 input->set->signature_bytes, input->public_key) == OQS_SUCCESS;
    return done;
}

contestant slh_liboqs_contestant(slh_fixture *input, operation task)
{
    OQS_SIG *scheme = NULL;
    OQS_init();
    for (int i = 0; i < OQS_SIG_alg_count(); i++) {
        if (slhdsa_set_by_name(OQS_SIG_alg_identifier((size_t)i)) == input->set)
            scheme = OQS_SIG_new(OQS_SIG_alg_identifier((size_t)i));
    }
    if (scheme == NULL)
        fail("this liboqs lacks", input->set->name);
    job *it = allocate(sizeof *it);
    *it = (job){.input = input, .task = task, .scheme = *scheme};
    OQS_SIG_free(scheme);
    return (contestant){.run = run_liboqs, .context = it};
}

static bool sign_evp(const job *it)
{
    slh_fixture *input = it->input;
    size_t length = sizeof input->output;
    EVP_PKEY *key =
        EVP_PKEY_new_raw_private_key_ex(it->library, input->set->name, it->properties,
                                        input->secret_key, input->set->secret_key_bytes);
    const bool done = evp_sign(it->library, it->properties, key, input->output, &length);
    EVP_PKEY_free(key);
    return done;
}

static bool verify_evp(const job *it, const uint8_t *signature)
{
    const slhdsa_set *set = it->input->set;
    EVP_PKEY *key = EVP_PKEY_new_raw_public_key_ex(it->library, set->name, it->properties,
                                                   it->input->public_key, set->public_key_bytes);
    const bool done = evp_verify(it->library, it->properties, key, signature, set->signature_bytes);
    EVP_PKEY_free(key);
    return done;
}

static bool run_evp(void *context)
{
    const job *it = context;
    bool done = true;
    if (it->task == SIGN)
        return sign_evp(it);
    if (it->task == KEYGEN) {
        EVP_PKEY *key = EVP_PKEY_Q_keygen(it->library, it->properties, it->input->set->name);
        done = key != NULL;
        EVP_PKEY_free(key);
    }
    for (size_t i = 0; it->task == VERIFY && done && i < SIGNATURES; i++)
        done = verify_evp(it, it->input->signatures[i]);
    return done;
}

contestant slh_evp_contestant(slh_fixture *input, operation task, OSSL_LIB_CTX *library,
                              const char *properties)
{
    job *it = allocate(sizeof *it);
    *it = (job){.input = input, .task = task, .library = library, .properties = properties};
    return (contestant){.run = run_evp, .context = it};
}
