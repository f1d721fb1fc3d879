/* The file that says which indexes a key may still use. docs/formats.md gives its bytes.
 *
 * It is opened by its path for each use, and locked, which keeps out other threads as well as other
 * processes. It changes in place, so all links to it agree. Each function
 * raises an error when it fails. */
#ifndef PROVIDER_SCHEMES_STATEFUL_STATE_FILE_H
#define PROVIDER_SCHEMES_STATEFUL_STATE_FILE_H

#include "core/error.h"
#include "schemes/stateful/anchor.h"
#include "schemes/stateful/fields.h"
#include "schemes/stateful/lock.h"

#define FAIL_STATE(file, format, ...)                                                              \
    FAIL((file)->algorithm, PROV_R_INVALID_STATE, "the state %s " format, (file)->path,            \
         ##__VA_ARGS__)

/* An error's text has 1024 bytes, for a path and the cause. */
enum { STATE_ID_BYTES = 16, STATE_PATH_ROOM = 768 };
/* A folder of up to STATE_PATH_ROOM, and the file's name. */
enum { LOG_PATH_ROOM = STATE_PATH_ROOM + 2 * CHECKSUM_BYTES + 8 };

struct state {
    uint8_t key_id[CHECKSUM_BYTES];
    uint8_t id[STATE_ID_BYTES]; /* random: tells a copy of this state from another share */
    struct range range;
    struct anchor anchor;
    char home[STATE_PATH_ROOM]; /* the file's own path, which a copy of it does not have */
    uint64_t first;             /* where its range began */
    bool awaiting;              /* it has not had its range yet, which the log will grant */
    char log[LOG_PATH_ROOM];    /* the one that it last used, or empty */
};

struct state_file {
    const struct algorithm *algorithm;
    const char *path;
    struct lock lock;
    size_t first_written; /* of the two records */
    struct state state;
};

/* In the order of how much they accept. */
enum state_use {
    STATE_READ,
    STATE_CHANGE,
    STATE_REPAIR,    /* accepts a file that was moved, or has a damaged record */
    STATE_ADOPT,     /* accepts a file that was moved or copied */
    STATE_RECOVER,   /* accepts all three */
    STATE_READ_COPY, /* the same, and never changes the file */
};

/* These two leave nothing open when they fail. `path` is absolute, and outlives `file`. */
bool state_open(struct state_file *file, const struct algorithm *algorithm, const char *path,
                const uint8_t *key_id, enum state_use use);
/* Makes a new file from the algorithm, the path and the state that `file` has been given. */
bool state_create(struct state_file *file);
/* Once this succeeds, the file at `path` never again reads as an earlier state. */
bool state_store(const struct state_file *file);
/* Stores it, and gives the file its right length. */
bool state_repair(const struct state_file *file);
/* The next four raise no error. From its next store on, the state belongs at its path. */
void state_make_home(struct state_file *file);
uint64_t state_inode(const struct state_file *file); /* 0 if it is not open */
bool state_is_at(const struct state_file *file, const char *path);
/* False only if `path` is empty, leads to this file or to none, or plainly holds another state. */
bool state_has_copy_at(const struct state_file *file, const char *path);
void state_close(struct state_file *file);

#endif
