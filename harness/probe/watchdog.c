#include "watchdog.h"

#include <stdatomic.h>
#include <unistd.h>

#include "output.h"

/* Even with a very short timeout, a thread may have to wait its turn on a busy host. */
static const double LEAST_PATIENCE_S = 2;

/* When each thread began to compute, or 0. The clients and the main thread have one each. */
static atomic_llong computing_since_us[MAX_CLIENTS + 1];
static atomic_int watched;
static _Thread_local atomic_llong *own;
static bool beating; /* Under the lock of standard output. */

void watch_this_thread(void)
{
    own = &computing_since_us[atomic_fetch_add(&watched, 1)];
}

void set_computing(bool computing)
{
    if (own != NULL)
        atomic_store_explicit(own, computing ? clock_us(CLOCK_MONOTONIC_COARSE) : 0,
                              memory_order_relaxed);
}

void set_heartbeat(bool on)
{
    flockfile(stdout);
    beating = on;
    funlockfile(stdout);
}

static void *watch(void *argument)
{
    const struct options *options = argument;
    const double patience_s =
        options->timeout_s > LEAST_PATIENCE_S ? options->timeout_s : LEAST_PATIENCE_S;
    for (;;) {
        usleep((useconds_t)(options->heartbeat_s * 1e6));
        const long long limit_us = clock_us(CLOCK_MONOTONIC_COARSE) - (long long)(patience_s * 1e6);
        for (int i = 0; i < watched; i++) {
            const long long since_us = computing_since_us[i];
            if (since_us != 0 && since_us < limit_us)
                die("the client timed out: one step of a handshake took over %g s", patience_s);
        }
        flockfile(stdout);
        if (beating) {
            put_flag("alive", true);
            end_line();
        }
        funlockfile(stdout);
    }
    return NULL;
}

void start_watchdog(const struct options *options)
{
    if (options->heartbeat_s > 0)
        start_thread(watch, (void *)options);
}
