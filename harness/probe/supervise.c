/* Other programs (nginx, s_server, s_time) behind the probe's line protocol and its lifetime. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "net.h"
#include "output.h"
#include "watchdog.h"

enum { MAX_ARGUMENTS = 64, POLL_US = 5000, EXEC_FAILED = 127 };

struct child {
    pid_t pid; /* Also its process group. */
    int log;   /* Both its outputs, in a file in memory. */
};

static struct child start_child(char **command)
{
    if (command[0] == NULL)
        die("a command must follow --");
    const pid_t parent = getpid();
    struct child child = {.log = memfd_create("log", MFD_CLOEXEC)};
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    child.pid = child.log >= 0 && nothing >= 0 ? fork() : -1;
    if (child.pid < 0)
        die("cannot start %s: %s", command[0], strerror(errno));
    if (child.pid > 0) {
        close(nothing);
        return child;
    }
    /* SIGTERM, so that nginx takes its workers along. */
    if (prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && getppid() == parent && setpgid(0, 0) == 0 &&
        dup2(nothing, STDIN_FILENO) >= 0 && dup2(child.log, STDOUT_FILENO) >= 0 &&
        dup2(child.log, STDERR_FILENO) >= 0)
        execvp(command[0], command);
    perror(command[0]);
    _exit(EXEC_FAILED);
}

static void read_log_tail(const struct child *child, char *tail, size_t size)
{
    off_t start = lseek(child->log, 0, SEEK_END) - (off_t)(size - 1);
    ssize_t got = pread(child->log, tail, size - 1, start > 0 ? start : 0);
    tail[got > 0 ? got : 0] = '\0';
}

static void require_running(const struct child *child, const char *name)
{
    char tail[REASON_SIZE / 4 * 3];
    if (waitpid(child->pid, NULL, WNOHANG) == 0)
        return;
    kill(-child->pid, SIGKILL);
    read_log_tail(child, tail, sizeof tail);
    die("%s stopped: %s", basename(name), tail);
}

static void await_listening(const struct child *child, const struct options *options)
{
    struct addrinfo *address = resolve(options);
    const long long deadline_us = clock_us(CLOCK_MONOTONIC) + (long long)(options->timeout_s * 1e6);
    int fd = -1;
    while ((fd = connect_to(address, options->timeout_s)) < 0) {
        require_running(child, options->operands[0]);
        if (clock_us(CLOCK_MONOTONIC) > deadline_us)
            die("%s did not listen within %g s", options->operands[0], options->timeout_s);
        usleep(POLL_US);
    }
    close(fd);
    freeaddrinfo(address);
}

static long long group_cpu_us(pid_t group)
{
    DIR *processes = opendir("/proc");
    if (processes == NULL)
        die("cannot read /proc: %s", strerror(errno));
    long long total_us = 0;
    for (const struct dirent *entry; (entry = readdir(processes)) != NULL;) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        clockid_t clock = 0;
        if (pid > 0 && getpgid(pid) == group && clock_getcpuclockid(pid, &clock) == 0)
            total_us += clock_us(clock);
    }
    closedir(processes);
    return total_us;
}

int run_supervise(const struct options *options)
{
    const struct child child = start_child(options->operands);
    await_listening(&child, options);
    put_number("port", strtol(options->port, NULL, 10));
    end_line();

    while (next_request() != NULL) {
        require_running(&child, options->operands[0]);
        put_number("cpu_us", group_cpu_us(child.pid));
        end_line();
    }
    kill(-child.pid, SIGKILL);
    waitpid(child.pid, NULL, 0);
    return EXIT_SUCCESS;
}

static long long timeval_us(struct timeval time)
{
    return time.tv_sec * 1000000LL + time.tv_usec;
}

static void time_command(char **command)
{
    const long long started_us = clock_us(CLOCK_MONOTONIC);
    const struct child child = start_child(command);
    struct rusage usage;
    int status = 0;
    set_heartbeat(true);
    if (wait4(child.pid, &status, 0, &usage) < 0)
        die("cannot wait for %s: %s", command[0], strerror(errno));
    set_heartbeat(false);
    put_number("wall_us", clock_us(CLOCK_MONOTONIC) - started_us);
    put_number("cpu_us", timeval_us(usage.ru_utime) + timeval_us(usage.ru_stime));
    put_flag("succeeded", status == 0);

    char tail[2048];
    read_log_tail(&child, tail, sizeof tail);
    close(child.log);
    put_text("output", tail);
    end_line();
}

int run_timer(const struct options *options)
{
    char *command[MAX_ARGUMENTS + 2] = {NULL};
    size_t count = 0;
    for (; options->operands[count] != NULL; count++) {
        if (count == MAX_ARGUMENTS)
            die("a command takes at most %d arguments", MAX_ARGUMENTS);
        command[count] = options->operands[count];
    }
    if (count == 0)
        die("a command must follow --");
    start_watchdog(options);
    put_flag("ready", true);
    end_line();

    while ((command[count] = next_request()) != NULL)
        time_command(command);
    return EXIT_SUCCESS;
}
