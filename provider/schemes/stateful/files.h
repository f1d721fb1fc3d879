/* System calls that may be interrupted or do part of their work. They report through errno. */
#ifndef PROVIDER_SCHEMES_STATEFUL_FILES_H
#define PROVIDER_SCHEMES_STATEFUL_FILES_H

#include "core/bytes.h"

#include <stdbool.h>
#include <sys/types.h>

/* As open(2), for the owner alone. It does not wait for a pipe, or pass the file on to a program.
 */
int file_open(const char *path, int flags);
/* Reads until `out` is full or the file ends. */
bool file_read(int descriptor, struct buffer out);
/* The same by a path, which may be a pipe's. Sets `out->length` to what was read. */
bool file_slurp(const char *path, struct buffer *out);
bool file_write(int descriptor, struct bytes data, off_t offset);
/* Whether `path` leads to this very file. */
bool file_is_at(int descriptor, const char *path);
/* Syncs the folder that `path` is in, so that a new name outlasts a power cut. */
bool file_sync_name(const char *path);

#endif
