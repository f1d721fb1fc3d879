/* The twigs that some XMSS trees need grown, in units of work that fill the lanes. */
#ifndef SLHDSA_TWIGS_H
#define SLHDSA_TWIGS_H

#include "kernels.h"

/* Room for those of MAX_LAYERS trees. */
typedef struct slhdsa_twigs {
    size_t count;
    slhdsa_tree all[MAX_LAYERS << MAX_CROWN_HEIGHT];
} slhdsa_twigs;

/* Adds the twigs that give a crown its leaves, unless it `has_leaves`, and the start of its path.
 */
void slhdsa_twigs_add(slhdsa_twigs *twigs, const slhdsa_params *params, const slhdsa_tree *crown,
                      bool has_leaves);
size_t slhdsa_twigs_units(const slhdsa_twigs *twigs, const slhdsa_hasher *hasher);
/* A slhdsa_step. */
void slhdsa_twigs_grow(const slhdsa_hasher *hasher, void *twigs, size_t unit);

#endif
