/* Cycles where the CPU and the kernel count them, and otherwise nanoseconds. */
#include <linux/perf_event.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "bench.h"

static int counter = -1;

static bool open_counter(uint32_t type, uint64_t event)
{
    struct perf_event_attr attributes = {
        .size = sizeof attributes, .type = type, .config = event, .exclude_kernel = 1};
    counter = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, 0);
    return counter >= 0;
}

const char *clock_open(const char *wanted)
{
    const bool automatic = strcmp(wanted, "auto") == 0;
    if ((automatic || strcmp(wanted, "cycles") == 0) &&
        open_counter(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES))
        return "cycles";
    if (strcmp(wanted, "cpu-time") == 0 &&
        open_counter(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK))
        return "cpu-time";
    if (automatic || strcmp(wanted, "time") == 0)
        return "time";
    fail("this host offers no such clock", wanted);
}

uint64_t wall_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t clock_read(void)
{
    if (counter < 0)
        return wall_nanoseconds();
    uint64_t count;
    if (read(counter, &count, sizeof count) != sizeof count)
        fail("cannot read the clock", "perf_event");
    return count;
}
