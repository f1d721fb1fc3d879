#include "keys/worker.h"

#include "keys/report.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NO_CHILD = -1, SHELL_SIGNAL_BASE = 128 };

static int child_status = NO_CHILD;

bool worker_start(void)
{
    pid_t parent = getpid();
    int status = 0;

    (void)signal(SIGCHLD, SIG_DFL); /* If it were ignored, the child's status would be lost. */
    (void)fflush(NULL);

    pid_t child = fork();
    if (child == 0)
        return (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 || FAIL("cannot start a process: %m")) &&
               getppid() == parent;
    if (child < 0 || waitpid(child, &status, 0) != child)
        return FAIL("cannot start a process: %m");
    if (WIFSIGNALED(status))
        say("stopped: %s", strsignal(WTERMSIG(status)));
    child_status = WIFSIGNALED(status) ? SHELL_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
    return false;
}

void worker_commit(void)
{
    sigset_t all;

    (void)sigfillset(&all);
    (void)sigprocmask(SIG_BLOCK, &all, NULL);
    (void)setsid();
    (void)prctl(PR_SET_PDEATHSIG, 0);
}

int worker_status_or(int own)
{
    return child_status != NO_CHILD ? child_status : own;
}
