#include "tally.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "clock.h"

static void count_time_behind(struct tally *tally, int64_t due_ns, int64_t sent_ns)
{
    if (due_ns > tally->last_sent_ns) {
        tally->gap_start_ns = tally->last_sent_ns;
        tally->gap_end_ns = tally->last_sent_ns = due_ns;
    } else if (due_ns < tally->gap_end_ns) {
        /* The directions take turns, so a frame can leave after one that was due later. */
        const int64_t end_ns = due_ns > tally->gap_start_ns ? due_ns : tally->gap_start_ns;
        tally->behind_ns += tally->gap_end_ns - end_ns;
        tally->gap_end_ns = end_ns;
    }
    tally->behind_ns += sent_ns - tally->last_sent_ns;
    tally->last_sent_ns = sent_ns;
}

void tally_departure(struct tally *tally, int64_t due_ns, int64_t sent_ns)
{
    const int64_t late_ns = sent_ns - due_ns;
    tally->frames++;
    tally->late_sum_ns += late_ns;
    if (late_ns > tally->late_max_ns)
        tally->late_max_ns = late_ns;
    count_time_behind(tally, due_ns, sent_ns);
}

void tally_report(struct tally *tally)
{
    const int64_t mean_ns = tally->frames > 0 ? tally->late_sum_ns / (int64_t)tally->frames : 0;
    const int64_t cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    printf("{\"frames\":%" PRIu64 ",\"lost\":%" PRIu64 ",\"dropped\":%" PRIu64
           ",\"late_mean_us\":%" PRId64 ",\"late_max_us\":%" PRId64 ",\"behind_us\":%" PRId64
           ",\"cpu_us\":%" PRId64 "}\n",
           tally->frames, tally->lost, tally->dropped, mean_ns / NS_PER_US,
           tally->late_max_ns / NS_PER_US, tally->behind_ns / NS_PER_US,
           (cpu_ns - tally->cpu_before_ns) / NS_PER_US);
    if (fflush(stdout) != 0)
        err(EXIT_FAILURE, "cannot report");
    *tally = (struct tally){.last_sent_ns = tally->last_sent_ns,
                            .gap_start_ns = tally->gap_start_ns,
                            .gap_end_ns = tally->gap_end_ns,
                            .cpu_before_ns = cpu_ns,
                            .watched = true};
}
