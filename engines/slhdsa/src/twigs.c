#include "twigs.h"

void slhdsa_twigs_add(slhdsa_twigs *twigs, const slhdsa_params *params, const slhdsa_tree *crown,
                      bool has_leaves)
{
    const size_t height = twig_height(params);
    for (uint32_t number = 0; number < UINT32_C(1) << crown_height(params); number++) {
        const bool on_path = height > 0 && number == crown->chosen >> height;
        if (on_path || !has_leaves)
            twigs->all[twigs->count++] = (slhdsa_tree){
                .place = crown->place,
                .number = number,
                .chosen = crown->chosen & ((UINT32_C(1) << height) - 1),
                .path = on_path ? crown->path : NULL,
                .root = has_leaves ? NULL : crown->leaves + number * params->n,
            };
    }
}

static size_t twigs_per_unit(const slhdsa_hasher *hasher)
{
    return MAX(hasher->kernels->lanes >> twig_height(hasher->params), 1);
}

size_t slhdsa_twigs_units(const slhdsa_twigs *twigs, const slhdsa_hasher *hasher)
{
    return CEIL_DIV(twigs->count, twigs_per_unit(hasher));
}

void slhdsa_twigs_grow(const slhdsa_hasher *hasher, void *twigs, size_t unit)
{
    const slhdsa_twigs *it = twigs;
    const size_t first = unit * twigs_per_unit(hasher);
    hasher->kernels->grow_trees(hasher, TWIG, it->all + first,
                                MIN(twigs_per_unit(hasher), it->count - first));
}
