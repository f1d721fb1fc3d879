/* Making, dividing, moving, mending and deleting keys. No step overwrites another key. */
#include "keys/action.h"
#include "keys/library.h"
#include "keys/status.h"
#include "keys/worker.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define STATE_SUFFIX ".state"

static const char *const cache_suffixes[] = {".tree-cache", ".tree-cache.new"};
enum { CACHES = sizeof cache_suffixes / sizeof *cache_suffixes };

static char *new_state(const struct request *request, const char *key)
{
    const char *given = request->options[STATE];

    return given != NULL ? text_of("%s", given) : text_of("%s" STATE_SUFFIX, key);
}

static bool folder_is_writable(const char *verb, const char *file)
{
    return eaccess(dirname(strdupa(file)), W_OK) == 0 || FAIL("cannot %s %s: %m", verb, file);
}

/* These checks only spare the user a long wait: no draft is ever published over another file. */
static bool may_create(const char *key, const char *state)
{
    if (file_exists(key))
        return FAIL("%s exists already, and a key is never overwritten", key);
    for (size_t index = 0; index < CACHES; index++)
        if (path_ends_with(key, cache_suffixes[index]))
            return FAIL("%s is named like a state's cache, which would replace it", key);

    char *key_path = path_resolved(key);
    bool ok = (key_path != NULL || FAIL("cannot create %s: %m", key)) &&
              folder_is_writable("create", key);
    char *state_path = ok && state != NULL ? path_resolved(state) : NULL;
    if (state_path != NULL && strcmp(key_path, state_path) == 0)
        ok = FAIL("the key and its state need a file each");
    free(key_path);
    free(state_path);
    return ok;
}

static bool may_rewrite(const struct key_file *file)
{
    char real[PATH_MAX];

    return (realpath(file->path, real) != NULL || FAIL("cannot change %s: %m", file->path)) &&
           folder_is_writable("change", real) &&
           (file->alone ||
            FAIL("%s holds more than the key; give the key a file of its own", file->path));
}

/* Shows the resulting key, below the one that it was split from. */
static bool write_and_show(const struct action *action, const struct request *request)
{
    const struct key_file *source = request->key;
    bool is_split = source != NULL && action->destination.kind == DRAFT_NEW_SECRET;
    struct status rows[2];
    struct key_file made = {.path = action->destination.path};
    bool ok = worker_start() && action_run(action, request, &made.key) &&
              (!is_split || status_read(&rows[0], source)) && status_read(&rows[is_split], &made);

    if (ok)
        status_print_table(rows, 1 + is_split);
    EVP_PKEY_free(made.key);
    return ok;
}

static bool generate_stateless(const char *algorithm, const struct destination *destination)
{
    if (!worker_start())
        return false;

    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, PREFER_OURS, algorithm);
    struct draft draft = {0};
    bool ok = (key != NULL || FAIL("cannot generate %s: %s", destination->path, library_cause())) &&
              destination_write(destination, key, &draft) && draft_publish(&draft);
    if (ok)
        tell("Made %s, a key of %s. It needs no state.", destination->path, algorithm);
    draft_discard(&draft);
    EVP_PKEY_free(key);
    return ok;
}

static bool choose_encryption(struct form *form, const char *key)
{
    form->encryption = encryption_strong();
    return (form->encryption != NULL || FAIL("cannot encrypt %s: %s", key, library_cause())) &&
           passphrase_for_new(&form->passphrase, key);
}

static bool generate(const struct request *request, const char *name)
{
    const char *const *options = request->options;
    const char *key = request->arguments[0];
    bool stateful = algorithm_is_stateful(name);

    if (!stateful && (options[PARAMETERS] || options[STATE] || options[TPM]))
        return FAIL("%s has no state, and takes no --parameters, --state or --tpm", name);

    struct form form = {0};
    char *state = stateful ? new_state(request, key) : NULL;
    const struct action action = {
        "generate", "generate", name, state, {key, DRAFT_NEW_SECRET, &form}};
    bool ok = may_create(key, state) && (options[PASS] == NULL || choose_encryption(&form, key)) &&
              (stateful ? write_and_show(&action, request)
                        : generate_stateless(name, &action.destination));
    form_clear(&form);
    free(state);
    return ok;
}

enum outcome command_generate(const struct request *request)
{
    const char *name = request->options[ALGORITHM] ? request->options[ALGORITHM] : "HSS";
    EVP_KEYMGMT *algorithm = EVP_KEYMGMT_fetch(NULL, name, PREFER_OURS);
    EVP_SIGNATURE *signs = EVP_SIGNATURE_fetch(NULL, name, ONLY_OURS);
    bool ok =
        ((algorithm != NULL && (signs != NULL || is_ml_dsa(EVP_KEYMGMT_get0_name(algorithm)))) ||
         FAIL("the provider has no signature algorithm \"%s\". Give HSS, XMSS, XMSSMT, or a "
              "name such as ML-DSA-65, SLH-DSA-SHA2-128s, CROSSrsdp128balanced or "
              "MLDSA65-ECDSA-P256-SHA512",
              name)) &&
        generate(request, EVP_KEYMGMT_get0_name(algorithm));

    EVP_SIGNATURE_free(signs);
    EVP_KEYMGMT_free(algorithm);
    return ok ? DONE : FAILED;
}

static struct action action_on(const struct key_file *file, const char *name, const char *state)
{
    return (struct action){name, name, EVP_PKEY_get0_type_name(file->key), state, {0}};
}

enum outcome command_split(const struct request *request)
{
    const struct key_file *file = request->key;
    const char *share = request->arguments[1];
    char *state = new_state(request, share);
    struct action action = action_on(file, "split", state);

    action.destination = (struct destination){share, DRAFT_NEW_SECRET, &file->form};

    bool ok = may_create(share, state) && write_and_show(&action, request);
    free(state);
    return ok ? DONE : FAILED;
}

/* Where the state is if it went along with the key, under the key's new name or its old one. */
static char *moved_state(const struct key_file *file, const struct status *status)
{
    char *key = must(path_resolved(file->path));
    char *state = text_of("%s" STATE_SUFFIX, key);

    if (!file_exists(state)) {
        free(state);
        state = text_of("%s%s", dirname(key), strrchr(status->state, '/'));
    }
    free(key);
    return state;
}

enum outcome command_relocate(const struct request *request)
{
    const struct key_file *file = request->key;
    const char *given = request->arguments[1];
    struct status status;

    if (!may_rewrite(file) || !status_read(&status, file))
        return FAILED;

    char *state = given != NULL ? text_of("%s", given) : moved_state(file, &status);
    struct action action = action_on(file, "relocate", state);
    action.destination = (struct destination){file->path, DRAFT_REPLACEMENT, &file->form};

    bool ok = (given != NULL || file_exists(state) ||
               FAIL("there is no state beside %s; name it: `cross-keys relocate KEY STATE`",
                    file->path)) &&
              write_and_show(&action, request);
    free(state);
    return ok ? DONE : FAILED;
}

static enum outcome mend(const struct request *request, const char *name, const char *state)
{
    const struct action action = action_on(request->key, name, state);
    struct status status;

    if (!action_run(&action, request, NULL) || !status_read(&status, request->key))
        return FAILED;
    if (strcmp(name, "repair") == 0)
        tell("Repaired %s.", state != NULL ? state : status.state);
    else
        status_print_table(&status, 1);
    return DONE;
}

enum outcome command_repair(const struct request *request)
{
    return mend(request, "repair", request->options[STATE]);
}

enum outcome command_recover(const struct request *request)
{
    return mend(request, "recover", request->arguments[1]);
}

enum outcome command_readdress(const struct request *request)
{
    return mend(request, "readdress", NULL);
}

static bool confirmed(const char *what, const struct status *losing)
{
    char answer[16] = "";

    (void)printf("Delete %s", make_plain(strdupa(what)));
    if (losing != NULL && losing->has_range)
        (void)printf(", with %s signatures left", with_commas(losing->remaining).text);
    (void)fputs("? [y/N]: ", stdout);
    (void)fflush(stdout);
    return (fgets(answer, sizeof answer, stdin) != NULL && strtok(answer, " \r\n") != NULL &&
            (strcasecmp(answer, "y") == 0 || strcasecmp(answer, "yes") == 0)) ||
           FAIL("nothing was deleted");
}

/* The state is emptied first, which also stops whoever has a link to it. */
static bool remove_state(const struct request *request, const char *state)
{
    struct action action = action_on(request->key, "retire", NULL);

    action.verb = "delete";
    if ((file_exists(state) && !folder_is_writable("delete", state)) ||
        !action_run(&action, request, NULL))
        return FAIL("with --keep-state, only the key file is deleted");

    bool ok = true;
    for (size_t index = 0; index < CACHES; index++) {
        char *cache = text_of("%s%s", state, cache_suffixes[index]);

        ok = ok && file_remove(cache);
        free(cache);
    }
    return ok && file_remove(state);
}

/* The key goes last, so that the command can be given again after a power cut. */
enum outcome command_delete(const struct request *request)
{
    const struct key_file *file = request->key;
    bool with_state = request->options[KEEP_STATE] == NULL;
    struct status status;

    if (!may_rewrite(file) || !folder_is_writable("delete", file->path) ||
        !status_read(&status, file))
        return FAILED;

    char *real = must(path_resolved(file->path));
    char *what = with_state ? text_of("%s and its state %s", file->path, status.state)
                            : text_of("%s", file->path);
    bool ok =
        (request->options[YES] || confirmed(what, with_state ? &status : NULL)) && worker_start();
    if (ok)
        worker_commit();
    ok = ok && (!with_state || remove_state(request, status.state)) && file_remove(real) &&
         file_remove(file->path);
    if (ok)
        tell("Deleted %s.", what);
    free(what);
    free(real);
    return ok ? DONE : FAILED;
}
