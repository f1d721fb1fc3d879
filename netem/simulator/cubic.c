#include "cubic.h"

#include <math.h>

static const double BETA = 0.7, C = 0.4;
enum { HYSTART_LEAST_WINDOW = 16, HYSTART_SAMPLES = 8, TRAIN_GAP_MS = 2 };

void cubic_watch(struct cubic *cubic, int64_t now, int64_t rtt_ns, int oldest, int next)
{
    cubic->least_rtt_ns = least(cubic->least_rtt_ns, rtt_ns);
    if (cubic->window >= cubic->threshold)
        return;
    if (oldest > cubic->round_end) {
        cubic->round_end = next;
        cubic->round_samples = 0;
        cubic->round_start_ns = cubic->train_end_ns = now;
        cubic->round_rtt_ns = NEVER;
    }
    if (cubic->window < HYSTART_LEAST_WINDOW)
        return;
    if (now - cubic->train_end_ns <= MILLISECONDS(TRAIN_GAP_MS))
        cubic->train_end_ns = now;
    const bool long_train =
        cubic->train_end_ns - cubic->round_start_ns > (cubic->least_rtt_ns + MILLISECONDS(1)) / 2;
    const int64_t rise = least(most(cubic->least_rtt_ns / 8, MILLISECONDS(4)), MILLISECONDS(16));
    cubic->round_rtt_ns = least(cubic->round_rtt_ns, rtt_ns);
    const bool queueing = cubic->round_samples++ >= HYSTART_SAMPLES &&
                          cubic->round_rtt_ns > cubic->least_rtt_ns + rise;
    if (long_train || queueing)
        cubic->threshold = cubic->window;
}

/* The segments to add for each that is acknowledged. */
static double slope(struct cubic *cubic, int64_t now, int acknowledged)
{
    const double window = cubic->window;
    if (cubic->epoch_ns == 0) {
        cubic->epoch_ns = now;
        cubic->reno_window = window;
        cubic->origin = fmax(cubic->last_peak, window);
        cubic->plateau_s = cbrt((cubic->origin - window) / C);
    }
    const double t =
        (double)(now - cubic->epoch_ns + cubic->least_rtt_ns) / NS_PER_S - cubic->plateau_s;
    cubic->reno_window += 3 * (1 - BETA) / (1 + BETA) * acknowledged / window;
    const double target = fmax(cubic->origin + C * t * t * t, floor(cubic->reno_window));
    /* Linux grows by 5% a round trip at least until the first loss, and never by more than half. */
    const double slowest = cubic->last_peak == 0 ? 0.05 : 0;
    return fmin(fmax((target - window) / window, slowest), 0.5);
}

void cubic_grow(struct cubic *cubic, int64_t now, int acknowledged)
{
    const int doubling = (int)most(0, least(acknowledged, cubic->threshold - cubic->window));
    cubic->window += doubling;
    if (acknowledged == doubling)
        return;
    cubic->credit += (acknowledged - doubling) * slope(cubic, now, acknowledged - doubling);
    cubic->window += (int)cubic->credit;
    cubic->credit -= floor(cubic->credit);
}

void cubic_back_off(struct cubic *cubic)
{
    const double window = cubic->window;
    cubic->last_peak = window < cubic->last_peak ? window * (1 + BETA) / 2 : window;
    cubic->threshold = (int)most(2, (int64_t)(window * BETA));
    cubic->epoch_ns = 0;
    cubic->credit = 0;
}
