#include "keys/action.h"

#include "keys/library.h"
#include "keys/worker.h"
#include "schemes/stateful/manage.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/params.h>

struct job {
    const struct action *action;
    struct draft draft;
    bool published;
    bool explained; /* A function below has failed, and has said why. */
};

bool destination_write(const struct destination *destination, EVP_PKEY *key, struct draft *draft)
{
    struct blob encoding;
    bool ok = key_encode(key, destination->form, &encoding);

    if (ok)
        worker_commit();
    ok = ok && draft_write(draft, destination->path, destination->kind, encoding);
    blob_wipe(&encoding);
    return ok;
}

static void show_progress(void *context, uint64_t done, uint64_t total)
{
    (void)context;
    progress_show("Building a tree", done, total);
}

static bool write_key(void *context, const uint8_t *secret, size_t length)
{
    struct job *job = context;
    EVP_PKEY *key =
        EVP_PKEY_new_raw_private_key_ex(NULL, job->action->algorithm, PREFER_OURS, secret, length);

    progress_end();
    job->explained = !((key != NULL || FAIL("cannot encode the key: %s", library_cause())) &&
                       destination_write(&job->action->destination, key, &job->draft));
    EVP_PKEY_free(key);
    return !job->explained;
}

static bool publish_key(void *context)
{
    struct job *job = context;

    job->published = draft_publish(&job->draft);
    job->explained = !job->published;
    return job->published;
}

static void withdraw_key(void *context)
{
    const struct job *job = context;

    if (job->published && job->action->destination.kind == DRAFT_NEW_SECRET)
        (void)file_remove(job->draft.path);
}

static bool take_secret(const EVP_PKEY *key, struct blob *secret)
{
    if (!EVP_PKEY_get_raw_private_key(key, NULL, &secret->length))
        return false;
    secret->data = must(OPENSSL_malloc(secret->length));
    return EVP_PKEY_get_raw_private_key(key, secret->data, &secret->length);
}

static bool set_text(EVP_PKEY_CTX *context, const char *name, const char *text)
{
    return text == NULL ||
           EVP_PKEY_CTX_set_params(
               context, (OSSL_PARAM[]){OSSL_PARAM_construct_utf8_string(name, (char *)text, 0),
                                       OSSL_PARAM_END}) > 0;
}

static bool set_caller(EVP_PKEY_CTX *context, const struct stateful_caller *caller)
{
    void *pointer = (void *)caller;
    const OSSL_PARAM params[] = {
        OSSL_PARAM_construct_octet_ptr(STATEFUL_OPTION_CALLER, &pointer, sizeof pointer),
        OSSL_PARAM_END,
    };

    return EVP_PKEY_CTX_set_params(context, params) > 0;
}

bool show_tree_building(EVP_PKEY_CTX *signing)
{
    static const struct stateful_caller watcher = {.progress = show_progress};

    return set_caller(signing, &watcher);
}

static bool set_options(EVP_PKEY_CTX *context, const struct action *action,
                        const struct request *request)
{
    const struct destination *destination = &action->destination;

    return set_text(context, "action", action->name) && set_text(context, "state", action->state) &&
           set_text(context, "key-file", request->key ? request->key->path : NULL) &&
           set_text(context, "new-key-file",
                    destination->kind == DRAFT_NEW_SECRET ? destination->path : NULL) &&
           set_text(context, "parameters", request->options[PARAMETERS]) &&
           set_text(context, "signatures", request->options[SIGNATURES]) &&
           set_text(context, "tpm", request->options[TPM]) &&
           set_text(context, "moved", request->options[MOVED]);
}

bool action_run(const struct action *action, const struct request *request, EVP_PKEY **result)
{
    struct job job = {.action = action};
    struct blob secret = {0};
    EVP_PKEY *made = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, action->algorithm, PREFER_OURS);
    bool ok = context != NULL && EVP_PKEY_keygen_init(context) > 0 &&
              (request->key == NULL || take_secret(request->key->key, &secret));
    struct stateful_caller caller = {.key = secret.data,
                                     .key_length = secret.length,
                                     .context = &job,
                                     .progress = show_progress};

    if (action->destination.path != NULL) {
        caller.write_key = write_key;
        caller.publish_key = publish_key;
        caller.withdraw_key = withdraw_key;
    }
    ok = ok && set_options(context, action, request) && set_caller(context, &caller) &&
         EVP_PKEY_generate(context, &made) > 0;
    progress_end();
    if (!ok && !job.explained)
        say("cannot %s %s: %s", action->verb,
            request->key ? request->key->path : action->destination.path, library_cause());
    draft_discard(&job.draft);
    blob_wipe(&secret);
    EVP_PKEY_CTX_free(context);
    if (result != NULL)
        *result = made;
    else
        EVP_PKEY_free(made);
    return ok;
}
