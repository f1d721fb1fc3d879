/* How well the delay line has kept to its schedule, in both directions together. */
#ifndef NETEM_TALLY_H
#define NETEM_TALLY_H

#include <stdbool.h>
#include <stdint.h>

struct tally {
    uint64_t frames;  /* Sent on. */
    uint64_t lost;    /* As the link's loss asks. */
    uint64_t dropped; /* For want of room. */
    int64_t late_sum_ns, late_max_ns;
    /* The time in which some frame was overdue. Frames of one burst are late together, so this, and
     * not the sum, bounds what was added to one client's handshakes. */
    int64_t behind_ns;
    int64_t last_sent_ns;
    int64_t gap_start_ns, gap_end_ns; /* The latest stretch in which no frame was overdue. */
    int64_t cpu_before_ns;
    bool watched; /* Somebody has asked for a report. */
};

void tally_departure(struct tally *tally, int64_t due_ns, int64_t sent_ns);

/* Prints the counts as a line of JSON, and starts them again. */
void tally_report(struct tally *tally);

#endif
