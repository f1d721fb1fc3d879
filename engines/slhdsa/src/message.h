/* From a message to the leaves that sign it (FIPS 205, algorithms 19, 22 and 23). */
#ifndef SLHDSA_MESSAGE_H
#define SLHDSA_MESSAGE_H

#include "contract.h"
#include "kernels.h"

typedef struct slhdsa_choice {
    slhdsa_place place; /* on the lowest layer */
    union {
        uint8_t digest[ROUND_UP(MAX_DIGEST, 4)];
        uint8_t digits[MAX_CHAINS]; /* of a layer, once FORS has no more use for the digest */
    };
} slhdsa_choice;

/* A signature in a batch. */
struct slhdsa_claim {
    const slhdsa_hasher *hasher;
    const uint8_t *signature; /* past R, once the choice is made */
    slhdsa_choice choice;
    uint8_t root[MAX_N];
};

slhdsa_status slhdsa_check_message(const slhdsa_set *set, const slhdsa_message *message);
/* For a message with a source, in place of that. */
slhdsa_status slhdsa_check_source(const slhdsa_set *set, const slhdsa_message *message,
                                  const slhdsa_source *source);

/* The next two take a message that has been checked, and return false if its source failed. */

/* R = PRF_msg. `randomness` is NULL for a deterministic signature. Leaves secrets on the stack. */
bool slhdsa_randomize(const slhdsa_hasher *hasher, uint8_t *r, const engine_message *message,
                      const uint8_t *randomness);
/* H_msg, and the place that it names. */
bool slhdsa_choose(const slhdsa_hasher *hasher, slhdsa_choice *choice, const uint8_t *r,
                   const engine_message *message);

/* The leaf that signs in one of the choice's FORS trees. */
uint32_t slhdsa_fors_leaf(const slhdsa_params *params, const slhdsa_choice *choice, size_t number);

/* That tree, with no results yet. */
INLINE slhdsa_tree slhdsa_fors_tree(const slhdsa_params *params, const slhdsa_choice *choice,
                                    size_t number)
{
    return (slhdsa_tree){.place = choice->place,
                         .number = (uint32_t)number,
                         .chosen = slhdsa_fors_leaf(params, choice, number)};
}

#endif
