#include "keys/message.h"

#include "keys/report.h"

#include <fcntl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* A file's times may be as coarse as the kernel's tick, which is at most this. */
#define TICK_NS 10000000L
#define SECOND_NS 1000000000L

enum { READ_AT_ONCE_BYTES = 1 << 16, CHECK_EVERY_BYTES = 4 << 20 };

/* A second write within the tick of the last one would leave the times as they are. */
static void let_times_settle(const struct message *message)
{
    struct timespec now;

    (void)clock_gettime(CLOCK_REALTIME, &now);

    double age_ns = difftime(now.tv_sec, message->opened.st_ctim.tv_sec) * SECOND_NS +
                    (double)(now.tv_nsec - message->opened.st_ctim.tv_nsec);
    if (message->size > READ_AT_ONCE_BYTES && age_ns >= 0 && age_ns < TICK_NS)
        (void)nanosleep(&(struct timespec){0, TICK_NS - (long)age_ns}, NULL);
}

bool message_open(struct message *message, const char *name, bool signing)
{
    bool is_input = strcmp(name, "-") == 0;

    *message = (struct message){
        .name = is_input ? "the standard input" : name,
        .signing = signing,
        .descriptor = is_input ? dup(STDIN_FILENO) : open(name, O_RDONLY | O_CLOEXEC | O_NOCTTY),
    };
    if (message->descriptor < 0 || fstat(message->descriptor, &message->opened) != 0)
        return FAIL("cannot read %s: %m", message->name);
    if (S_ISDIR(message->opened.st_mode))
        return FAIL("%s is a folder; give one file, such as an archive of it", message->name);
    message->start = lseek(message->descriptor, 0, SEEK_CUR);

    /* Unlike st_size, this has the size of a disk too. */
    off_t end = lseek(message->descriptor, 0, SEEK_END);
    if (message->start >= 0 && end > message->start)
        message->size = (uint64_t)(end - message->start);
    (void)posix_fadvise(message->descriptor, 0, 0, POSIX_FADV_SEQUENTIAL);
    let_times_settle(message);
    return true;
}

static bool same_time(struct timespec one, struct timespec other)
{
    return one.tv_sec == other.tv_sec && one.tv_nsec == other.tv_nsec;
}

static bool is_unchanged(const struct message *message)
{
    struct stat now;

    return !S_ISREG(message->opened.st_mode) ||
           (fstat(message->descriptor, &now) == 0 && now.st_size == message->opened.st_size &&
            same_time(now.st_mtim, message->opened.st_mtim) &&
            same_time(now.st_ctim, message->opened.st_ctim)) ||
           FAIL("%s changed while it was being %s", message->name,
                message->signing ? "signed" : "verified");
}

static bool read_piece(struct message *message, uint64_t offset, uint8_t *buffer, size_t room,
                       size_t *length)
{
    message->passes += offset == 0;
    if (message->start < 0 && message->passes > 1)
        return FAIL("this scheme reads the message twice, which %s does not allow; save it as a "
                    "file first",
                    message->name);

    ssize_t count = message->start < 0
                        ? read(message->descriptor, buffer, room)
                        : pread(message->descriptor, buffer, room, message->start + (off_t)offset);
    if (count < 0)
        return FAIL("cannot read %s: %m", message->name);
    *length = (size_t)count;
    if (count > 0 && offset / CHECK_EVERY_BYTES == (offset + *length) / CHECK_EVERY_BYTES)
        return true;
    if (!message->signing)
        progress_show("Verifying", offset, message->size);
    else
        progress_show(message->passes == 1 ? "Signing" : "Signing, second pass", offset,
                      message->size);
    /* Not only at the end, which a file that keeps growing may never reach. */
    return is_unchanged(message);
}

int message_read(void *argument, uint64_t offset, uint8_t *buffer, size_t room, size_t *length)
{
    struct message *message = argument;

    message->failed = !read_piece(message, offset, buffer, room, length);
    return !message->failed;
}

void message_close(struct message *message)
{
    progress_end();
    if (message->descriptor >= 0)
        (void)close(message->descriptor);
}
