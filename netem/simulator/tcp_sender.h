/* The sending half of a Linux TCP socket: its windows, and how it recovers from a loss. */
#ifndef SIMULATOR_TCP_SENDER_H
#define SIMULATOR_TCP_SENDER_H

#include "cubic.h"
#include "tcp_receiver.h"

struct segment {
    int64_t end, sent_ns;
    enum { IN_FLIGHT, LOST, DELIVERED } state;
    bool repeated;
};

struct sender {
    int mss, initial_window;
    struct segment *segments;
    int oldest, next; /* The first segment that is not delivered, and the first that is not sent. */
    int in_flight, lost, arrivals_seen;
    int64_t written, window_end;
    int64_t buffer;    /* The memory that the socket may take, for data sent or not. */
    int64_t burst_end; /* Where the last burst in it is full. */
    int64_t widest_offer;
    bool blocked; /* The program waits for room. */
    struct cubic cubic;
    /* The window grows only if it was used, in the round trip that ends at `usage_end`. */
    int usage_end, most_in_flight;
    bool window_was_full;
    int64_t rtt_ns, rtt_variation_ns, last_sent_ns;
    int64_t newest_delivered_ns, newest_rtt_ns; /* For RACK (RFC 8985). */
    int newest_delivered;
    enum { OPEN, RECOVERY, TIMED_OUT } phase;
    int recovery_end, window_before, delivered_since, sent_since; /* For PRR (RFC 6937). */
    int64_t timer_ns;
    enum { REORDERING, TAIL_PROBE, TIMEOUT } timer;
    int timeouts;
    bool probe_due, probed;
};

struct sender new_sender(struct segment *segments, int mss, int initial_window, int64_t rtt_ns,
                         int64_t window_end);

/* Takes the stream up to `end` from the program, or as much as there is room for. */
void sender_write(struct sender *sender, int64_t end);

/* After an acknowledgement has been answered. Returns whether a blocked program is to wake. */
bool sender_make_room(struct sender *sender);

/* The number of a segment that may leave now, which then counts as sent, or -1. */
int sender_next(struct sender *sender, int64_t now);

void sender_hear(struct sender *sender, const struct ledger *ledger, const struct packet *packet);
void sender_expire(struct sender *sender);

static inline int64_t segment_start(const struct sender *sender, int segment)
{
    return segment > 0 ? sender->segments[segment - 1].end : 0;
}

#endif
