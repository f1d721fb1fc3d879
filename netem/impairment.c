#include "impairment.h"

#include <math.h>

#include "clock.h"

/* netem's table of the normal distribution ends here, in standard deviations. */
static const double JITTER_REACH = 4;

/* SplitMix64, scaled to (0, 1]. */
static double uniform(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return (double)(((z ^ (z >> 31)) >> 11) + 1) * 0x1p-53;
}

/* The Box-Muller transform. */
static double gaussian(uint64_t *state)
{
    double radius = sqrt(-2 * log(uniform(state)));
    return fmin(fmax(radius * cos(2 * M_PI * uniform(state)), -JITTER_REACH), JITTER_REACH);
}

bool impairment_drops(struct impairment *path)
{
    return uniform(&path->random) <= path->loss;
}

int64_t impairment_departure(struct impairment *path, int64_t arrival_ns, size_t bytes)
{
    double delay_ns = path->delay_ns;
    if (path->jitter_ns > 0)
        delay_ns = fmax(0, delay_ns + path->jitter_ns * gaussian(&path->random));

    int64_t departure_ns = arrival_ns + llround(delay_ns);
    if (departure_ns < path->last_departure_ns)
        departure_ns = path->last_departure_ns;
    if (path->rate > 0)
        departure_ns += llround((double)bytes * 8 * NS_PER_S / path->rate);
    path->last_departure_ns = departure_ns;
    return departure_ns;
}
