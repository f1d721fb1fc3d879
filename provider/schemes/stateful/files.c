#include "schemes/stateful/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int file_open(const char *path, int flags)
{
    int descriptor = open(path, flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, S_IRUSR | S_IWUSR);

    if (descriptor < 0 || descriptor > STDERR_FILENO)
        return descriptor;

    /* In the place of a closed stdout or stderr, the file would receive the program's messages. */
    int higher = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    (void)close(descriptor);
    return higher;
}

static bool read_up_to(int descriptor, struct buffer *out)
{
    for (size_t done = 0; done < out->length;) {
        ssize_t count = read(descriptor, out->data + done, out->length - done);

        if (count > 0)
            done += (size_t)count;
        else if (count == 0)
            out->length = done;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool file_read(int descriptor, struct buffer out)
{
    return read_up_to(descriptor, &out);
}

bool file_slurp(const char *path, struct buffer *out)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    bool ok = descriptor >= 0 && read_up_to(descriptor, out);

    if (descriptor >= 0)
        (void)close(descriptor);
    return ok;
}

bool file_write(int descriptor, struct bytes data, off_t offset)
{
    for (size_t done = 0; done < data.length;) {
        ssize_t count =
            pwrite(descriptor, data.data + done, data.length - done, offset + (off_t)done);

        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

bool file_is_at(int descriptor, const char *path)
{
    struct stat opened;
    struct stat named;

    return fstat(descriptor, &opened) == 0 && stat(path, &named) == 0 &&
           opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

bool file_sync_name(const char *path)
{
    char copy[PATH_MAX];

    (void)snprintf(copy, sizeof copy, "%s", path);

    int folder = file_open(dirname(copy), O_RDONLY | O_DIRECTORY);
    bool ok = folder >= 0 && fsync(folder) == 0;
    if (folder >= 0)
        (void)close(folder);
    return ok;
}
