/* The fate of each packet in one direction. The rules are netem's when it is given a rate, so
 * that results from the two compare. */
#ifndef NETEM_IMPAIRMENT_H
#define NETEM_IMPAIRMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct impairment {
    double delay_ns;
    double jitter_ns; /* The standard deviation of the delay. */
    double loss;      /* A probability. */
    double rate;      /* Bits per second, or 0 for no limit. */
    uint64_t random;  /* Any seed will do. */
    int64_t last_departure_ns;
};

bool impairment_drops(struct impairment *path);

/* When a frame of `bytes`, Ethernet header included, leaves. Frames never overtake each other. */
int64_t impairment_departure(struct impairment *path, int64_t arrival_ns, size_t bytes);

#endif
