/* Tells the harness that a long request is still being served, and ends a client that hangs. A
 * socket's timeout covers only the waits for the peer, not a provider that never returns. */
#ifndef PROBE_WATCHDOG_H
#define PROBE_WATCHDOG_H

#include "probe.h"

/* Does nothing unless the options ask for a heartbeat. */
void start_watchdog(const struct options *options);

/* While this is on, the watchdog writes {"alive":true} at each beat, and nothing else may write. */
void set_heartbeat(bool on);

/* Has the watchdog mind the calling thread, which says when it computes and when it waits. */
void watch_this_thread(void);
void set_computing(bool computing);

#endif
