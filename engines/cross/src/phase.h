/* A phase of the protocol: work on every round, whose results go into a long hash in order. */
#ifndef CROSS_PHASE_H
#define CROSS_PHASE_H

#include "workspace.h"

enum { MAX_FEEDS = 2 };

typedef struct cross_phase {
    /* Computes a piece of the rounds. It writes only to `scratch` and to those rounds. */
    void (*compute)(cross_workspace *work, cross_scratch *scratch, round_range piece);
    /* Each says what a computed piece adds to one long hash. The longest comes first. */
    cthash_feed (*feeds[MAX_FEEDS])(cross_workspace *work, round_range piece);
    /* Optional work on a computed piece, which the hashes do not wait for. The first of them rides
     * in its lanes, so that feed must join up from piece to piece. */
    void (*follow)(cross_workspace *work, cross_scratch *scratch, round_range piece);
    /* Optional work that shares nothing with the above, except what neither writes. */
    void (*aside)(cross_workspace *work, cross_scratch *scratch);
} cross_phase;

/* Runs a phase of up to MAX_LANES operations on this thread, their long hashes side by side. */
void cross_phase_run(const cross_phase *phase, cross_workspace *const works[], size_t count);
/* The same, except that a lone operation with several workers is spread over its key's threads. */
void cross_phase_spread(const cross_phase *phase, cross_workspace *const works[], size_t count);

cthash_feed cross_feed_cmt1(cross_workspace *work, round_range piece);
cthash_feed cross_feed_y(cross_workspace *work, round_range piece);

#endif
