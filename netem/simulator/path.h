/* The packets on their way in one direction. They meet the delay line's own rules. */
#ifndef SIMULATOR_PATH_H
#define SIMULATOR_PATH_H

#include "scenario.h"

struct packet {
    int64_t sent_ns, arrival_ns;
    int64_t end; /* The offset in the sender's stream after its data, or 0 if it has none. */
    int64_t acknowledged; /* What its sender has received: TCP's segments, or QUIC's bytes. */
    union {
        struct {
            int segment;
            int64_t window_end;
        } tcp;
        struct {
            int bytes;
            bool initial, handshake; /* The packets in the datagram that carry data. */
            bool probe, proves_address;
            int64_t echo_ns; /* When the last packet acknowledged left, plus the declared delay. */
        } quic;
    };
};

struct path {
    struct impairment link;
    int64_t host_free_ns;
    int64_t first, last;
    struct packet packets[MAX_PACKETS];
};

void path_open(struct path *path, const struct scenario *scenario, uint64_t seed);

/* When a packet of `ip_bytes` arrives, or NEVER if it is lost. It is not queued. */
int64_t path_cross(struct path *path, int64_t now, int ip_bytes, bool may_be_lost);

void path_send(struct path *path, struct packet packet, int ip_bytes, bool may_be_lost);

/* How long the process at the far end takes to wake, this time. */
int64_t path_wake_ns(struct path *path);

static inline int64_t path_next_arrival(const struct path *path)
{
    return path->first < path->last ? path->packets[path->first % MAX_PACKETS].arrival_ns : NEVER;
}

static inline struct packet path_receive(struct path *path)
{
    return path->packets[path->first++ % MAX_PACKETS];
}

#endif
