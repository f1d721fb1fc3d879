/* Keeps each of this process's cores from halting, until its input ends. A hypervisor may take
 * milliseconds to wake a halted core, and a handshake on a slow link halts at every flight. */
#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

/* Yielding hands the core over at once even to another scheduling group's task, against which the
 * idle policy counts for nothing. */
static void *spin(void *unused)
{
    while (sched_yield() == 0)
        continue;
    return unused;
}

int main(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0 ||
        sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0}) != 0)
        err(EXIT_FAILURE, "cannot take the lowest priority");
    for (int core = 0; core < CPU_SETSIZE; core++) {
        if (!CPU_ISSET(core, &cores))
            continue;
        cpu_set_t one;
        pthread_t thread;
        CPU_ZERO(&one);
        CPU_SET(core, &one);
        if (pthread_create(&thread, NULL, spin, NULL) != 0 ||
            pthread_setaffinity_np(thread, sizeof one, &one) != 0)
            errx(EXIT_FAILURE, "cannot start a thread on core %d", core);
    }
    if (puts("ready") < 0 || fflush(stdout) != 0)
        err(EXIT_FAILURE, "cannot start");
    while (getchar() != EOF)
        continue;
    return EXIT_SUCCESS;
}
