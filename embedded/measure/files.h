/* Both programs here take their inputs, and leave their results, as files in the current folder.
 * A board reaches those through its emulator. */
#ifndef EMBEDDED_FILES_H
#define EMBEDDED_FILES_H

#include <crosstls/engine.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static inline void require(bool condition, const char *complaint)
{
    if (!condition) {
        puts(complaint);
        exit(EXIT_FAILURE);
    }
}

static inline void require_ok(engine_status status)
{
    require(status == ENGINE_OK, engine_status_text(status));
}

/* Up to `room` bytes. Returns how many, which is 0 if there is no such file. */
static inline size_t load(const char *name, void *bytes, size_t room)
{
    const int file = open(name, O_RDONLY);
    if (file < 0)
        return 0;
    const ssize_t length = read(file, bytes, room);
    require(length >= 0 && close(file) == 0, "cannot read a file");
    return (size_t)length;
}

static inline void save(const char *name, const void *bytes, size_t length)
{
    const int file = open(name, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    require(write(file, bytes, length) == (ssize_t)length && close(file) == 0,
            "cannot write a file");
}

#endif
