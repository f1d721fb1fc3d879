#include "phase.h"

#include <stdatomic.h>

#include "hash/secrets.h"

cthash_feed cross_feed_cmt1(cross_workspace *work, round_range piece)
{
    return (cthash_feed){&work->cmt1_hash, round_cmt1(work, piece.first),
                         (piece.end - piece.first) * work->params->set.digest_bytes};
}

cthash_feed cross_feed_y(cross_workspace *work, round_range piece)
{
    return (cthash_feed){&work->y_hash, round_y(work, piece.first),
                         (piece.end - piece.first) * work->params->y_bytes};
}

static size_t piece_count(const cross_workspace *work)
{
    return CEIL_DIV(work->params->t, work->piece_rounds);
}

static round_range piece_at(const cross_workspace *work, size_t index)
{
    const size_t first = index * work->piece_rounds;
    return (round_range){first, MIN(first + work->piece_rounds, work->params->t)};
}

/* The rest of a phase: following up a piece, and perhaps the aside. */
typedef struct errands {
    cross_scratch *scratch;
    round_range piece;
    bool aside;
} errands;

/* Absorbs what some rounds add to the long hashes, after the first of those has ridden as far as it
 * can with the rest of the phase. A batch needs no ride: its long hashes fill the lanes. */
static void absorb_rounds(const cross_phase *phase, cross_workspace *const works[], size_t count,
                          round_range rounds, const errands *rest)
{
    cthash_feed feeds[MAX_FEEDS * MAX_LANES];
    size_t used = 0;
    for (size_t kind = 0; kind < MAX_FEEDS && phase->feeds[kind] != NULL; kind++) {
        for (size_t i = 0; i < count; i++)
            feeds[used++] = phase->feeds[kind](works[i], rounds);
    }
    if (rest != NULL) {
        cthash_batch_carry(&rest->scratch->batch, count == 1 ? feeds : NULL);
        for (size_t i = 0; i < count; i++) {
            if (phase->follow != NULL)
                phase->follow(works[i], rest->scratch, rest->piece);
            if (phase->aside != NULL && rest->aside)
                phase->aside(works[i], rest->scratch);
        }
        cthash_batch_carry(&rest->scratch->batch, NULL);
    }
    cthash_absorb_many(feeds, used);
}

void cross_phase_run(const cross_phase *phase, cross_workspace *const works[], size_t count)
{
    /* One scratch serves them all, and stays in the cache. */
    cross_scratch *scratch = cross_workspace_scratch(works[0], 0);
    for (size_t index = 0; index < piece_count(works[0]); index++) {
        const round_range piece = piece_at(works[0], index);
        for (size_t i = 0; i < count; i++)
            phase->compute(works[i], scratch, piece);
        absorb_rounds(phase, works, count, piece, &(errands){scratch, piece, index == 0});
    }
}

/* The long hashes are up to half of a phase and cannot be split, so they must overlap the rest.
 * Workers claim pieces in order, and whichever finds the next one computed absorbs it. None waits.
 */
typedef struct pipeline {
    const cross_phase *phase;
    cross_workspace *work;
    atomic_size_t claimed;
    atomic_bool aside_claimed;
    atomic_bool computed[MAX_PIECES + 1]; /* the last stays false */
    atomic_bool absorbing;
    size_t absorbed; /* belongs to the worker that set `absorbing` */
} pipeline;

static void absorb_computed(pipeline *line)
{
    while (!atomic_exchange(&line->absorbing, true)) {
        size_t next = line->absorbed;
        for (; line->computed[next]; next++)
            absorb_rounds(line->phase, &line->work, 1, piece_at(line->work, next), NULL);
        line->absorbed = next;
        line->absorbing = false;
        /* A worker that finished this piece just now was turned away, and relies on us. */
        if (!line->computed[next])
            return;
    }
}

/* Follows up a piece, with all computed pieces riding along, unless another worker has the hash. */
static void follow(pipeline *line, cross_scratch *scratch, round_range piece)
{
    if (atomic_exchange(&line->absorbing, true)) {
        line->phase->follow(line->work, scratch, piece);
        return;
    }
    const size_t first = line->absorbed;
    while (line->computed[line->absorbed])
        line->absorbed++;
    const size_t t = line->work->params->t;
    const round_range riding = {MIN(first * PIECE_ROUNDS, t),
                                MIN(line->absorbed * PIECE_ROUNDS, t)};
    absorb_rounds(line->phase, &line->work, 1, riding, &(errands){scratch, piece, false});
    line->absorbing = false;
}

static NOINLINE void take_pieces(pipeline *line, size_t worker)
{
    cross_workspace *work = line->work;
    cross_scratch *scratch = cross_workspace_scratch(work, worker);
    for (;;) {
        /* The aside may be long, so it goes early, but not before the hashes have a piece. */
        if (line->phase->aside && line->claimed > 0 && !atomic_exchange(&line->aside_claimed, true))
            line->phase->aside(work, scratch);
        const size_t index = line->claimed++;
        if (index >= piece_count(work))
            break;
        line->phase->compute(work, scratch, piece_at(work, index));
        line->computed[index] = true;
        if (line->phase->follow != NULL)
            follow(line, scratch, piece_at(work, index));
        else
            absorb_computed(line);
    }
    absorb_computed(line);
}

static void run_worker(void *line, size_t worker)
{
    take_pieces(line, worker);
    cthash_wipe_stack();
}

void cross_phase_spread(const cross_phase *phase, cross_workspace *const works[], size_t count)
{
    if (count > 1 || works[0]->workers == 1) {
        cross_phase_run(phase, works, count);
        return;
    }
    const engine_options *options = &works[0]->key->options;
    pipeline line = {.phase = phase, .work = works[0]};
    options->parallel_for(options->context, works[0]->workers, run_worker, &line);
}
