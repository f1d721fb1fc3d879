/* For LD_PRELOAD: a fault at the FAULT_AT-th sync, link, rename or removal, as FAULT says.
 *
 *   error       the call fails
 *   kill-group  the command's process group gets SIGKILL, as from a shell or a supervisor
 *   kill-both   and so does the process that makes the call, as in a crash
 *   forget      at every fsync, whatever FAULT_AT is, the new file loses its first byte */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static pid_t leader;

__attribute__((constructor)) static void note_leader(void)
{
    leader = getpid();
}

static bool fault_is(const char *kind)
{
    const char *fault = getenv("FAULT");

    return fault != NULL && strcmp(fault, kind) == 0;
}

static bool fails(const char *function)
{
    static long calls;
    const char *place = getenv("FAULT_AT");

    if (place == NULL || ++calls != strtol(place, NULL, 10))
        return false;
    (void)dprintf(STDERR_FILENO, "fault in %s\n", function);
    if (fault_is("error")) {
        errno = EIO;
        return true;
    }
    (void)kill(-leader, SIGKILL); /* The test starts it in a session of its own. */
    if (fault_is("kill-both"))
        (void)raise(SIGKILL);
    while (getppid() == leader)
        (void)usleep(100);
    return false;
}

int fsync(int fd)
{
    struct stat status;

    if (fault_is("forget") && fstat(fd, &status) == 0 && S_ISREG(status.st_mode))
        return pwrite(fd, "", 1, 0) == 1 ? 0 : -1;
    return fails(__func__) ? -1 : 0;
}

int fdatasync(int fildes)
{
    (void)fildes;
    return fails(__func__) ? -1 : 0;
}

int linkat(int fromfd, const char *from, int tofd, const char *to, int flags)
{
    return fails(__func__) ? -1 : (int)syscall(SYS_linkat, fromfd, from, tofd, to, flags);
}

int rename(const char *old, const char *new)
{
    return fails(__func__) ? -1 : renameat(AT_FDCWD, old, AT_FDCWD, new);
}

int unlink(const char *name)
{
    return fails(__func__) ? -1 : unlinkat(AT_FDCWD, name, 0);
}
