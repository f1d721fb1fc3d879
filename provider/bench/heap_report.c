/* Preloaded into nginx: SIGURG, sent while a process is idle, prints the bytes that it has
 * allocated and not freed. Unlike resident memory, this does not depend on how connections
 * overlapped. */
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void report(int signal_number)
{
    struct mallinfo2 heap = mallinfo2();
    char line[32];
    int length = snprintf(line, sizeof line, "%zu\n", heap.uordblks + heap.hblkhd);

    (void)signal_number;
    if (write(STDOUT_FILENO, line, (size_t)length) != length)
        _exit(1);
}

__attribute__((constructor)) static void install(void)
{
    (void)sigaction(SIGURG, &(struct sigaction){.sa_handler = report}, NULL);
}
