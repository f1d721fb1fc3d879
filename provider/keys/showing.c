/* The commands that change nothing: list, remaining, log and public. */
#include "keys/commands.h"
#include "keys/status.h"

#include <errno.h>
#include <fts.h>
#include <inttypes.h>
#include <openssl/pem.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct inventory {
    struct status *keys;
    size_t count;
    bool troubled;
};

static void add_file(struct inventory *found, const char *path, enum wanted wanted)
{
    struct key_file file;

    if (!key_file_open(&file, path, wanted)) {
        found->troubled = true;
    } else if (file.key != NULL) {
        found->keys = must(reallocarray(found->keys, found->count + 1, sizeof *found->keys));
        if (status_read(&found->keys[found->count], &file))
            found->count++;
        else
            found->troubled = true;
    }
    key_file_close(&file);
}

static int by_name(const FTSENT **one, const FTSENT **other)
{
    return strcmp((*one)->fts_name, (*other)->fts_name);
}

/* Follows links to files, and none to folders. */
static void add_folder(struct inventory *found, char *folder)
{
    FTS *walk = must(
        fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name));
    struct stat status;

    for (const FTSENT *entry; (entry = fts_read(walk)) != NULL;) {
        const char *path = entry->fts_path + (strncmp(entry->fts_path, "./", 2) == 0 ? 2 : 0);

        if (entry->fts_errno != 0 && entry->fts_errno != ENOENT) {
            say("cannot read %s: %s", path, strerror(entry->fts_errno));
            found->troubled = true;
        } else if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
            add_file(found, path, WANT_ANY_STATEFUL);
        }
    }
    (void)fts_close(walk);
}

static bool overlap(const struct status *one, const struct status *other)
{
    return one->remaining > 0 && other->remaining > 0 &&
           one->next < other->next + other->remaining && other->next < one->next + one->remaining &&
           memcmp(one->public_key, other->public_key, sizeof one->public_key) == 0 &&
           !file_is_same(one->state, other->state);
}

static void say_problem(const struct status *key)
{
    if (key->has_range)
        say("%s cannot sign: %s. It holds %s signatures", key->path, key->problem,
            with_commas(key->remaining).text);
    else
        say("%s cannot sign: %s", key->path, key->problem);
}

static void say_problems(struct inventory *found)
{
    for (size_t index = 0; index < found->count; index++) {
        const struct status *key = &found->keys[index];

        status_warn_if_low(key);
        if (!status_is_certain(key)) {
            say_problem(key);
            found->troubled = true;
        }
        for (const struct status *other = key + 1; other < found->keys + found->count; other++) {
            if (!overlap(key, other))
                continue;
            say("%s and %s hold the same indexes: a state was restored or cloned. Signing with "
                "the older one allows forgery",
                key->path, other->path);
            found->troubled = true;
        }
    }
}

enum outcome command_list(const struct request *request)
{
    struct inventory found = {0};
    struct stat status;

    if (*request->arguments == NULL)
        add_folder(&found, ".");
    for (char **place = request->arguments; *place != NULL; place++) {
        if (stat(*place, &status) == 0 && S_ISDIR(status.st_mode))
            add_folder(&found, *place);
        else
            add_file(&found, *place, WANT_STATEFUL_UNASKED);
    }
    if (request->options[JSON] != NULL)
        status_print_json(found.keys, found.count);
    else if (found.count > 0)
        status_print_table(found.keys, found.count);
    else if (!found.troubled)
        (void)puts("No stateful key was found.");
    say_problems(&found);
    free(found.keys);
    return found.troubled ? ANSWER_IS_NO : DONE;
}

enum outcome command_remaining(const struct request *request)
{
    struct status status;

    if (!status_read(&status, request->key))
        return FAILED;
    if (!status_is_certain(&status)) {
        say_problem(&status);
        return FAILED;
    }
    (void)printf("%" PRIu64 "\n", status.remaining);
    return DONE;
}

static bool print_log(const struct status *key)
{
    char piece[BUFSIZ];

    if (*key->log == '\0')
        return FAIL("%s has no log: %s", key->path, key->problem);

    FILE *log = fopen(key->log, "re");
    if (log == NULL && errno == ENOENT)
        return FAIL("%s has no log yet: this user has not used it on this machine", key->path);
    for (size_t count; log != NULL && !feof(log) && !ferror(log);) {
        count = fread(piece, 1, sizeof piece, log);
        (void)fwrite(piece, 1, count, stdout);
    }

    bool ok = (log != NULL && !ferror(log)) || FAIL("cannot read %s: %m", key->log);
    if (log != NULL)
        (void)fclose(log);
    return ok;
}

enum outcome command_log(const struct request *request)
{
    struct status status;

    return status_read(&status, request->key) && print_log(&status) ? DONE : FAILED;
}

enum outcome command_public(const struct request *request)
{
    bool ok = PEM_write_PUBKEY(stdout, request->key->key) ||
              FAIL("cannot write the public key: %s", library_cause());

    return ok ? DONE : FAILED;
}
