#include "schemes/stateful/owner.h"

#include "schemes/stateful/paths.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define STATE_SUFFIX ".state"
#define KEY_SUFFIX ".key"
#define NOTHING_CHANGED "Nothing was changed. If this is the key's own file, and no copy, " SAY_SO

static bool is_file(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* The file beside the state that its name points to: root.key, for root.key.state or root.state. */
static void find_namesake(const char *state, char *namesake)
{
    char path[STATE_PATH_ROOM];
    char *suffix = strrchr(memcpy(path, state, strlen(state) + 1), '.');

    *namesake = '\0';
    if (suffix == NULL || strcmp(suffix, STATE_SUFFIX) != 0)
        return;
    *suffix = '\0';
    if (!is_file(path))
        memcpy(suffix, KEY_SUFFIX, sizeof KEY_SUFFIX);
    if (is_file(path))
        path_of_key_file(path, namesake);
}

/* Whether a folder above the key file has a copy of the state, under the end of the state's path.
 */
static bool has_copy_near(const struct state_file *file, const char *key_file)
{
    char path[2 * STATE_PATH_ROOM];

    for (const char *slash = key_file; slash != NULL; slash = strchr(slash + 1, '/')) {
        for (const char *tail = file->path; tail != NULL; tail = strchr(tail + 1, '/')) {
            (void)snprintf(path, sizeof path, "%.*s%s", (int)(slash - key_file), key_file, tail);
            if (is_file(path) && state_has_copy_at(file, path))
                return true;
        }
    }
    return false;
}

/* "from" is often a decrypted or rewritten key that is made for the purpose. So it is refused only
 * in a copied folder, whereas a program that names the "key-file" is refused in any doubt. */
static bool check_key_file(const struct state_file *file, const char *given, const char *recorded,
                           bool is_named)
{
    char owner[STATE_PATH_ROOM] = "";

    if (is_file(recorded))
        path_of_key_file(recorded, owner);
    else
        find_namesake(file->path, owner);
    if (*owner != '\0' && strcmp(owner, given) == 0)
        return true;
    if (*owner != '\0' && (is_named || strcmp(basename(owner), basename(given)) == 0))
        return FAIL_STATE(
            file, "belongs to %s, of which the key file given looks like a copy. " NOTHING_CHANGED,
            owner);
    return (!is_named && !has_copy_near(file, given)) ||
           FAIL_STATE(file, "may belong to another key file, of which the one given is a "
                            "copy. " NOTHING_CHANGED);
}

bool owner_check(const struct log *log, const struct state_file *file,
                 const struct request *request, char *owner)
{
    char given[STATE_PATH_ROOM];
    struct log_line place;

    if (!log_find_place(log, file->state.id, &place))
        return false;
    path_of_key_file(request->key_file != NULL ? request->key_file : request->from, given);
    memcpy(owner, request->key_file != NULL ? given : place.key_file, STATE_PATH_ROOM);
    if (request->told)
        return true;
    if (state_has_copy_at(file, place.path))
        return FAIL_STATE(file, "looks like an old copy: it was relocated to %s. " NOTHING_CHANGED,
                          place.path);
    return check_key_file(file, given, place.key_file, request->key_file != NULL);
}

bool owner_check_unreplaced(const struct log *log, const struct state_file *file,
                            const struct request *request)
{
    struct log_line place;

    return request->told ||
           (log_find_place(log, file->state.id, &place) &&
            (place.inode == 0 || place.inode == state_inode(file) ||
             FAIL_STATE(file, "is not the file that its log knows, and deleting a restored copy "
                              "would end the original too. " NOTHING_CHANGED)));
}
