/* Batches of handshakes, from one or many concurrent clients. */
#ifndef PROBE_BATCH_H
#define PROBE_BATCH_H

#include "handshake.h"

/* Starts a thread for each client. They last as long as the process. */
void start_clients(const struct target *target);

/* Counts handshakes until both bounds are reached. Writes a line for each, and one of totals. */
void run_batch(long count, double seconds);

#endif
