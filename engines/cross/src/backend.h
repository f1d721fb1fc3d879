/* Which build of rounds.c a back end runs: one on the kernels (kernels.h) of each width. */
#ifndef CROSS_BACKEND_H
#define CROSS_BACKEND_H

#include "engine/backend.h"
#include "shapes.h"

extern engine_choice cross_choice;

const struct cross_rounds *cross_rounds_for(cthash_width width, cross_shape shape);

#endif
