/* The receiving half of a Linux TCP socket: its window, and when it acknowledges. */
#ifndef SIMULATOR_TCP_RECEIVER_H
#define SIMULATOR_TCP_RECEIVER_H

#include "path.h"

struct receiver {
    int mss;
    int next;                 /* The first segment that is missing. */
    int beyond;               /* One past the highest that has come. */
    int64_t received, copied; /* Bytes in order, and those that the program has read. */
    int64_t acknowledged, window_end;
    int64_t buffer, offer; /* The room for data, and the part of it that may be offered so far. */
    int64_t ack_due_ns, last_data_ns;
    int quick_acks;
    bool interactive;
    /* The buffer grows with what the program reads in a round trip. */
    int64_t rtt_ns, period_start_ns, period_copied, most_copied;
    int arrivals;
};

/* Which segments have come. The sender reads the log as far as an acknowledgement says, which is
 * what SACK tells it. */
struct ledger {
    int64_t ends[MAX_PACKETS]; /* 0 for a gap. */
    int log[MAX_PACKETS];
};

struct receiver new_receiver(int mss, int64_t now, int64_t rtt_ns);

/* Both return whether an acknowledgement is to leave at once. */
bool receiver_take(struct receiver *receiver, struct ledger *ledger, const struct packet *packet);
bool receiver_read(struct receiver *receiver, int64_t up_to);

/* Puts the acknowledgement and the window into a packet that is about to leave. */
void receiver_acknowledge(struct receiver *receiver, struct packet *packet);

#endif
