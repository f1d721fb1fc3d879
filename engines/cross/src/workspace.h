/* Everything that one signing or one verification keeps, in one block of memory. */
#ifndef CROSS_WORKSPACE_H
#define CROSS_WORKSPACE_H

#include "tree.h"

/* Threads take the rounds in pieces of this many, which hold a whole branch for each lane. */
enum { PIECE_ROUNDS = MAX_LANES * BRANCH_ROUNDS, MAX_PIECES = CEIL_DIV(MAX_ROUNDS, PIECE_ROUNDS) };

/* A signer's piece has this many bytes before, between and after its two arrays of vectors. */
enum { PIECE_MARGIN = 128 };

/* The temporaries of one thread. */
typedef struct cross_scratch {
    cthash_batch batch;
    _Alignas(ALIGNMENT) uint8_t tile[];
} cross_scratch;

/* Some of the rounds, rising, and how many of their kind come before them. */
typedef struct round_list {
    const uint16_t *index;
    size_t count;
    size_t before;
} round_list;

_Static_assert(MAX_CHALL1_BYTES <= MAX_CHALL2_BYTES, "both challenges share one stream");

typedef struct cross_workspace {
    cross_tree tree;
    const cross_key *key;
    const cross_params *params;
    size_t bytes;
    size_t workers;      /* each has a scratch */
    size_t piece_rounds; /* PIECE_ROUNDS, or t for one worker */

    uint8_t salt[CROSS_MAX_DIGEST_BYTES];
    uint8_t root[CROSS_MAX_DIGEST_BYTES]; /* of cmt0 */
    uint8_t digest_cmt[CROSS_MAX_DIGEST_BYTES];
    uint8_t digest_chall1[CROSS_MAX_DIGEST_BYTES];
    uint8_t digest_chall2[CROSS_MAX_DIGEST_BYTES];
    cthash_sponge cmt1_hash, y_hash;

    /* What either challenge is sampled from, and room to read past it. */
    uint8_t stream[ROUND_UP(MAX_CHALL2_BYTES, 8) + KERNEL_SLACK];
    uint16_t a[MAX_ROUNDS]; /* the first challenge */
    /* The second challenge. Until it is known, the signer counts every round as seeded. */
    uint16_t seeded[MAX_ROUNDS], answered[MAX_ROUNDS], seeded_before[MAX_ROUNDS + 1];

    uint8_t *cmt1; /* by round */
    /* `piece_bytes` for each piece, which start with pack(y) of its rounds. Until those are known,
     * the signer keeps the rounds' vectors there. */
    uint8_t *pieces;
    size_t piece_bytes;
    uint8_t *scratches;

    const uint8_t *signature; /* the verifier's */
    bool canonical;
} cross_workspace;

typedef enum cross_role { ROLE_SIGNER, ROLE_VERIFIER } cross_role;

/* How many threads can share one operation with this key. */
size_t cross_key_workers(const cross_key *key);
/* A multiple of ALIGNMENT, and the same for all keys of one set and back end. */
size_t cross_workspace_bytes(const cross_key *key, cross_role role, size_t workers);
/* `memory` is aligned, and has that many bytes. */
cross_workspace *cross_workspace_init(void *memory, const cross_key *key, cross_role role,
                                      size_t workers, const uint8_t *salt);
/* Wipes a signer's workspace, on its key's threads if it has several workers. */
void cross_workspace_wipe(cross_workspace *work);
cross_scratch *cross_workspace_scratch(const cross_workspace *work, size_t worker);

INLINE round_range all_rounds(const cross_workspace *work)
{
    return (round_range){0, work->params->t};
}

INLINE round_list seeded_in(const cross_workspace *work, round_range range)
{
    const size_t before = work->seeded_before[range.first];
    return (round_list){work->seeded + before, work->seeded_before[range.end] - before, before};
}

INLINE round_list answered_in(const cross_workspace *work, round_range range)
{
    const round_list seeded = seeded_in(work, range);
    const size_t before = range.first - seeded.before;
    return (round_list){work->answered + before, range.end - range.first - seeded.count, before};
}

INLINE uint8_t *round_cmt1(const cross_workspace *work, size_t round)
{
    return work->cmt1 + round * work->params->set.digest_bytes;
}

INLINE size_t place_in_piece(const cross_workspace *work, size_t round)
{
    return work->workers > 1 ? round % PIECE_ROUNDS : round;
}

INLINE uint8_t *piece_of(const cross_workspace *work, size_t round)
{
    return work->pieces + (work->workers > 1 ? round / PIECE_ROUNDS * work->piece_bytes : 0);
}

INLINE uint8_t *round_y(const cross_workspace *work, size_t round)
{
    return piece_of(work, round) + place_in_piece(work, round) * work->params->y_bytes;
}

#endif
