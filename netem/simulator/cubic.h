/* Linux's CUBIC (RFC 9438), with slow start and HyStart. Windows count segments. */
#ifndef SIMULATOR_CUBIC_H
#define SIMULATOR_CUBIC_H

#include "scenario.h"

struct cubic {
    int window, threshold;
    double credit; /* Towards the next segment, in congestion avoidance. */
    double last_peak, origin, reno_window, plateau_s;
    int64_t epoch_ns; /* 0 until congestion avoidance begins. */
    int64_t least_rtt_ns;
    /* HyStart's view of the present round trip. */
    int round_end, round_samples;
    int64_t round_start_ns, train_end_ns, round_rtt_ns;
};

/* Ends slow start if the acknowledgements show that the link is full. The last two arguments number
 * the first segment that is not acknowledged, and the first that is not sent. */
void cubic_watch(struct cubic *cubic, int64_t now, int64_t rtt_ns, int oldest, int next);

void cubic_grow(struct cubic *cubic, int64_t now, int acknowledged);

/* Lowers the threshold after a loss. The sender brings the window down to it. */
void cubic_back_off(struct cubic *cubic);

#endif
