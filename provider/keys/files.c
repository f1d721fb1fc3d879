#include "keys/files.h"

#include "keys/report.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <openssl/crypto.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DESCRIPTORS "/proc/self/fd"

void blob_wipe(struct blob *blob)
{
    OPENSSL_clear_free(blob->data, blob->length);
    *blob = (struct blob){0};
}

/* Without stdio, whose buffer would keep a secret. */
static bool read_to_end(int descriptor, size_t most, struct blob *content)
{
    struct stat status;

    *content = (struct blob){0};
    if (fstat(descriptor, &status) != 0)
        return false;
    if ((uint64_t)status.st_size > most) {
        errno = EFBIG;
        return false;
    }
    content->data = must(OPENSSL_malloc(most + 1)); /* Untouched pages cost nothing. */
    while (content->length <= most) {
        ssize_t count =
            read(descriptor, content->data + content->length, most + 1 - content->length);

        if (count == 0)
            return true;
        if (count < 0)
            break;
        content->length += (size_t)count;
    }

    int cause = content->length > most ? EFBIG : errno;
    blob_wipe(content);
    errno = cause;
    return false;
}

bool file_read(const char *path, size_t most, struct blob *content)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

    *content = (struct blob){0};
    if (descriptor < 0)
        return false;

    bool ok = read_to_end(descriptor, most, content);
    (void)close(descriptor);
    return ok;
}

bool file_write_all(int descriptor, struct blob content)
{
    for (size_t done = 0; done < content.length;) {
        ssize_t count = write(descriptor, content.data + done, content.length - done);

        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

bool file_exists(const char *path)
{
    struct stat status;

    return lstat(path, &status) == 0;
}

bool file_is_same(const char *one, const char *other)
{
    struct stat first;
    struct stat second;

    return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

char *path_resolved(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash != NULL ? slash + 1 : path;
    char *whole = realpath(path, NULL);
    char folder[PATH_MAX];

    if (whole != NULL || errno != ENOENT || *name == '\0' ||
        realpath(dirname(strdupa(path)), folder) == NULL)
        return whole;
    return text_of("%s/%s", strcmp(folder, "/") == 0 ? "" : folder, name);
}

bool path_ends_with(const char *path, const char *ending)
{
    size_t length = strlen(path);

    return length >= strlen(ending) && strcmp(path + length - strlen(ending), ending) == 0;
}

/* A folder that may be written but not read cannot be synced, and is left to the kernel. */
static bool sync_folder_of(const char *path)
{
    const char *name = dirname(strdupa(path));
    int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok = folder < 0 || fsync(folder) == 0 || FAIL("cannot write the folder %s: %m", name);

    if (folder >= 0)
        (void)close(folder);
    return ok;
}

bool file_remove(const char *path)
{
    return !file_exists(path) ||
           ((unlink(path) == 0 || FAIL("cannot delete %s: %m", path)) && sync_folder_of(path));
}

/* A replacement has a name of its own until it is renamed over the old file. */
static char *first_name(const struct draft *draft)
{
    return draft->replaces
               ? text_of("%s/.cross-keys.%ld", dirname(strdupa(draft->path)), (long)getpid())
               : must(strdup(draft->path));
}

/* FAT and NFS have no files without a name. There, a new file is written under its own. */
static bool open_draft(struct draft *draft, mode_t mode)
{
    if (access(DESCRIPTORS, X_OK) == 0)
        draft->descriptor =
            open(dirname(strdupa(draft->path)), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
    if (draft->descriptor >= 0)
        return true;

    char *name = first_name(draft);
    draft->descriptor = open(name, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
    if (draft->descriptor >= 0)
        draft->temporary = name;
    else
        free(name);
    return draft->descriptor >= 0;
}

/* Whoever may not give the file to its former group does not open it to another one. */
static void inherit(int descriptor, const struct stat *old)
{
    bool same_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                      fchown(descriptor, (uid_t)-1, old->st_gid) == 0;

    (void)fchmod(descriptor, old->st_mode & (same_group ? 0777 : 0707)); /* FAT has no modes */
}

static bool reads_back(const struct draft *draft, struct blob content)
{
    struct blob found = {0};

    /* So that the disk answers, and not the cache. */
    (void)posix_fadvise(draft->descriptor, 0, 0, POSIX_FADV_DONTNEED);

    bool ok = lseek(draft->descriptor, 0, SEEK_SET) == 0 &&
              read_to_end(draft->descriptor, content.length, &found) &&
              found.length == content.length &&
              CRYPTO_memcmp(found.data, content.data, content.length) == 0;
    blob_wipe(&found);
    return ok || FAIL("cannot write %s: the disk does not give back what was written", draft->name);
}

static bool begin(struct draft *draft, const char *name, enum draft_kind kind, struct blob content)
{
    struct stat old;

    *draft = (struct draft){name, path_resolved(name), NULL, -1, kind, false};
    if (draft->path == NULL)
        return FAIL("cannot create %s: %m", name);
    draft->replaces = kind != DRAFT_NEW_SECRET && lstat(draft->path, &old) == 0;

    bool opened = open_draft(draft, kind == DRAFT_NEW_SECRET || draft->replaces ? 0600 : 0666);
    if (opened && draft->replaces)
        inherit(draft->descriptor, &old);
    return (opened && file_write_all(draft->descriptor, content)) ||
           FAIL("cannot write %s: %m", name);
}

bool draft_write(struct draft *draft, const char *name, enum draft_kind kind, struct blob content)
{
    bool ok = begin(draft, name, kind, content) &&
              (fsync(draft->descriptor) == 0 || FAIL("cannot write %s: %m", name)) &&
              (kind == DRAFT_SIGNATURE || reads_back(draft, content));

    if (!ok)
        draft_discard(draft);
    return ok;
}

bool file_would_fit(const char *name, struct blob content)
{
    struct draft trial;
    bool ok = begin(&trial, name, DRAFT_SIGNATURE, content);

    draft_discard(&trial);
    return ok;
}

static bool give_name(struct draft *draft)
{
    char *unnamed = text_of(DESCRIPTORS "/%d", draft->descriptor);
    char *name = first_name(draft);
    bool ok = linkat(AT_FDCWD, unnamed, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;

    if (ok)
        draft->temporary = name;
    else
        free(name);
    free(unnamed);
    return ok;
}

bool draft_publish(struct draft *draft)
{
    if ((draft->temporary == NULL && !give_name(draft)) ||
        (draft->replaces && rename(draft->temporary, draft->path) != 0))
        return FAIL("cannot write %s: %m", draft->name);
    free(draft->temporary);
    draft->temporary = NULL;
    return draft->kind == DRAFT_SIGNATURE || sync_folder_of(draft->path);
}

void draft_discard(struct draft *draft)
{
    if (draft->path != NULL && draft->descriptor >= 0)
        (void)close(draft->descriptor);
    if (draft->temporary != NULL)
        (void)unlink(draft->temporary);
    free(draft->temporary);
    free(draft->path);
    *draft = (struct draft){0};
}
