/* Everything that one signing or one verification keeps, in a single allocation. */
#ifndef CROSS_WORKSPACE_H
#define CROSS_WORKSPACE_H

#include "key.h"
#include "tree.h"

/* A list of rounds, rising. */
typedef struct round_list {
    size_t count;
    uint16_t index[MAX_ROUNDS];
} round_list;

typedef struct cross_workspace {
    cross_batch batch;
    cross_tree tree;
    const cross_key *key;
    const cross_params *params;
    uint8_t salt[CROSS_MAX_DIGEST_BYTES];
    uint16_t a[MAX_ROUNDS]; /* the first challenge */
    round_list seeded;      /* the second challenge; until it is known, the signer lists all here */
    round_list answered;
    uint8_t *cmt1; /* by round */
    uint8_t *y;    /* the verifier's packed y, by round */
    void *vectors; /* what the signer keeps of each round between the phases */
    void *tile;    /* the temporaries of the phases */
    size_t secret_bytes;
} cross_workspace;

typedef enum cross_role { ROLE_SIGNER, ROLE_VERIFIER } cross_role;

/* NULL if there is no memory. */
cross_workspace *cross_workspace_new(const cross_key *key, cross_role role, const uint8_t *salt);
/* Wipes a signer's workspace, and the stack that it used. */
void cross_workspace_free(cross_workspace *work);

INLINE uint8_t *round_cmt1(const cross_workspace *work, size_t round)
{
    return work->cmt1 + round * work->params->set.digest_bytes;
}

#endif
