/* One connection's packets and secrets, in the formats that Wireshark reads. */
#ifndef PROBE_CAPTURE_H
#define PROBE_CAPTURE_H

#include "handshake.h"

/* Starts to record on the device that leads to the target. This takes the NET_RAW capability,
 * which a process has in a testbed's namespace or container. */
void start_capture(const struct target *target);

/* Records for `linger_us` more, and keeps the packets of the local `port`. */
void stop_capture(int port, long long linger_us);

/* Writes the fields `pcap`, `packets_missed` and `key_log` to standard output, and frees all. */
void put_capture(void);

#endif
