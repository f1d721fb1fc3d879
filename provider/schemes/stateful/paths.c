#include "schemes/stateful/paths.h"

#include "schemes/stateful/trees.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h> /* GNU's basename, which points into its argument and changes nothing */
#include <sys/stat.h>
#include <unistd.h>

#define FAIL_PATH(algorithm, format, ...)                                                          \
    FAIL(algorithm, PROV_R_INVALID_DATA, "the state " format, ##__VA_ARGS__)

static bool join(char *path, const char *real, const char *name)
{
    const char *slash = *name == '\0' || strcmp(real, "/") == 0 ? "" : "/";

    return snprintf(path, STATE_PATH_ROOM, "%s%s%s", real, slash, name) < STATE_PATH_ROOM;
}

static bool set_path(const struct algorithm *algorithm, char *path, const char *real,
                     const char *name)
{
    if (!join(path, real, name))
        return FAIL_PATH(algorithm, "needs a path of at most %d bytes", STATE_PATH_ROOM - 1);
    if (!text_is_plain(path))
        return FAIL_PATH(algorithm, "needs a path without control characters");
    return strstr(strrchr(path, '/'), TREES_SUFFIX) == NULL ||
           FAIL_PATH(algorithm, "needs a name without %s, which marks a cache", TREES_SUFFIX);
}

static bool find_folder(const char *typed, char *real)
{
    char folder[PATH_MAX];

    (void)snprintf(folder, sizeof folder, "%.*s.", (int)(basename(typed) - typed), typed);
    return realpath(folder, real) != NULL;
}

bool path_of_state(const struct algorithm *algorithm, const char *typed, char *path)
{
    char real[PATH_MAX];

    return realpath(typed, real) != NULL ? set_path(algorithm, path, real, "")
                                         : FAIL_PATH(algorithm, "%s cannot be opened: %m", typed);
}

bool path_of_new_state(const struct algorithm *algorithm, const char *typed, char *path)
{
    char real[PATH_MAX];
    struct stat status;

    if (*basename(typed) == '\0')
        return FAIL_PATH(algorithm, "needs the name of a file");
    if (lstat(typed, &status) == 0)
        return FAIL_PATH(algorithm, "%s exists already, and a state is never overwritten", typed);
    if (errno != ENOENT || !find_folder(typed, real) || eaccess(real, W_OK) != 0)
        return FAIL_PATH(algorithm, "%.*s cannot be created: %m", STATE_PATH_ROOM, typed);
    return set_path(algorithm, path, real, basename(typed));
}

void path_of_key_file(const char *typed, char *path)
{
    char real[PATH_MAX];
    bool found = false;

    if (typed != NULL && realpath(typed, real) != NULL)
        found = join(path, real, "");
    else if (typed != NULL && find_folder(typed, real))
        found = join(path, real, basename(typed));
    else if (typed != NULL && *typed == '/') /* in a folder that is still to come */
        found = join(path, typed, "");
    if (!found || !text_is_plain(path))
        *path = '\0';
}
