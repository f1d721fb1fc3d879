/* Reading small files, and writing them so that they appear whole or not at all. */
#ifndef KEYS_FILES_H
#define KEYS_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* From OPENSSL_malloc. */
struct blob {
    uint8_t *data;
    size_t length;
};

/* No key, certificate or signature is larger. */
enum { SMALL_FILE_BYTES = 8 << 20 };

void blob_wipe(struct blob *blob);
/* Sets errno on failure: to EFBIG above `most` bytes. The file may be a pipe. */
bool file_read(const char *path, size_t most, struct blob *content);
bool file_write_all(int descriptor, struct blob content);
bool file_exists(const char *path); /* a link counts, even if it leads nowhere */
bool file_is_same(const char *one, const char *other);
/* Tries writing it, says why not, and leaves nothing. */
bool file_would_fit(const char *name, struct blob content);
/* Removes a file for good, if it exists. */
bool file_remove(const char *path);

/* The path from the root and through no link, of a file that need not exist, or NULL. Free it. */
char *path_resolved(const char *path);
bool path_ends_with(const char *path, const char *ending);

enum draft_kind {
    DRAFT_NEW_SECRET,  /* for its owner alone, and never over another file */
    DRAFT_REPLACEMENT, /* with the owner and mode of the file that has the name, if any */
    DRAFT_SIGNATURE,   /* the same, but it can be made again, so it is not read back */
};

/* A file that has its content, but not yet its name. */
struct draft {
    const char *name; /* as the user typed it */
    char *path;
    char *temporary; /* what it is called meanwhile, if the file system insists on a name */
    int descriptor;
    enum draft_kind kind;
    bool replaces;
};

/* Writes and syncs the content, and reads it back. On failure there is nothing to discard. */
bool draft_write(struct draft *draft, const char *name, enum draft_kind kind, struct blob content);
/* After worker_commit. */
bool draft_publish(struct draft *draft);
void draft_discard(struct draft *draft); /* also of a zeroed or a published one */

#endif
