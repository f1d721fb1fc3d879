/* A failing disk, for LD_PRELOAD.
 *
 * FAULT_AT=N    spoils the Nth lock, write, sync, truncation, link or rename, and names it on
 * stderr FAULT=KIND    error; torn (half is written, then the disk is full); short (half is
 * written, or the call is interrupted); kill; or wait (for a byte on stdin) FAULT_LIE=F   makes the
 * function F do nothing and report success
 *
 * What a file holds at each sync is kept in FILE.disk: that is what a power cut would leave.
 * FAULT_IMAGES=off keeps none. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_set(const char *variable, const char *value)
{
    const char *actual = getenv(variable);

    return actual != NULL && strcmp(actual, value) == 0;
}

static bool strikes(const char *function)
{
    static atomic_long calls;
    const char *place = getenv("FAULT_AT");

    if (place == NULL || ++calls != strtol(place, NULL, 10))
        return false;
    (void)fprintf(stderr, "fault in %s\n", function);
    if (is_set("FAULT", "kill"))
        (void)raise(SIGKILL);
    if (is_set("FAULT", "wait"))
        return read(STDIN_FILENO, &(char){0}, 1) != 1;
    errno = is_set("FAULT", "short") ? EINTR : EIO;
    return true;
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset)
{
    if (is_set("FAULT_LIE", __func__))
        return (ssize_t)n;
    if (!strikes(__func__))
        return syscall(SYS_pwrite64, fd, buf, n, offset);
    if (is_set("FAULT", "error"))
        return -1;

    ssize_t written = syscall(SYS_pwrite64, fd, buf, n / 2, offset);
    errno = ENOSPC;
    return is_set("FAULT", "short") ? written : -1;
}

static void keep_image(int descriptor)
{
    static char content[1 << 14];
    char link[PATH_MAX];
    char path[PATH_MAX + sizeof ".disk"] = "";

    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);

    ssize_t end = readlink(link, path, PATH_MAX);
    ssize_t length = pread(descriptor, content, sizeof content, 0);
    if (end < 0 || length < 0)
        abort();
    memcpy(path + end, ".disk", sizeof ".disk");

    int image = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (image < 0 || write(image, content, (size_t)length) != length || close(image) != 0)
        abort();
}

int fdatasync(int fildes)
{
    if (is_set("FAULT_LIE", __func__))
        return 0;
    if (strikes(__func__))
        return -1;
    if (!is_set("FAULT_IMAGES", "off"))
        keep_image(fildes);
    return 0;
}

int fsync(int fd)
{
    (void)fd;
    return strikes(__func__) ? -1 : 0;
}

int flock(int fd, int operation)
{
    if (is_set("FAULT_LIE", __func__))
        return 0;
    return operation != LOCK_UN && strikes(__func__) ? -1 : (int)syscall(SYS_flock, fd, operation);
}

int ftruncate(int fd, off_t length)
{
    return strikes(__func__) ? -1 : (int)syscall(SYS_ftruncate, fd, length);
}

int rename(const char *old, const char *new)
{
    return strikes(__func__) ? -1 : renameat(AT_FDCWD, old, AT_FDCWD, new);
}

int linkat(int fromfd, const char *from, int tofd, const char *to, int flags)
{
    return strikes(__func__) ? -1 : (int)syscall(SYS_linkat, fromfd, from, tofd, to, flags);
}
