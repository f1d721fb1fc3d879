/* The second record of a key's states: a text file outside the key's folder, which only grows.
 * docs/formats.md gives its lines.
 *
 * All shares of a key have one log, so one line commits a split. Each line carries a state's whole
 * range, so signing reads only the newest. Its lock is taken before any state's. Each function that
 * can fail raises an error. */
#ifndef PROVIDER_SCHEMES_STATEFUL_LOG_H
#define PROVIDER_SCHEMES_STATEFUL_LOG_H

#include "schemes/stateful/log_line.h"

struct log {
    const struct algorithm *algorithm;
    char path[LOG_PATH_ROOM];
    struct lock lock; /* its descriptor is -1 for a log that is not there, which reads as empty */
    off_t size;
    bool writing;
};

/* Sets `log->path`, and touches no file. */
bool log_name(struct log *log, const struct algorithm *algorithm, const uint8_t *key_id);
/* Whether a named log could take another line. It changes nothing. */
bool log_probe(const struct log *log);
/* Locks a named log, and if `writing`, makes it first. It leaves nothing open when it fails. */
bool log_open(struct log *log, bool writing);
void log_close(struct log *log);
/* For a key that was never made. */
void log_discard(const struct log *log);

/* Each finds the newest line of its kind. If there is none, `line->event` is LOG_NOTHING. */

/* One that gives this state's range, as its subject or as the share of a split. */
bool log_find_range(const struct log *log, const uint8_t *state_id, struct log_line *line);
/* One that says where this state is, with its key file and its TPM. */
bool log_find_place(const struct log *log, const uint8_t *state_id, struct log_line *line);
/* One that places any state at this path. */
bool log_find_path(const struct log *log, const char *path, struct log_line *line);

/* Once this succeeds, the line is on the disk. */
bool log_append(struct log *log, const struct log_line *line);

#endif
