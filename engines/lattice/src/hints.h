/* The hints of an ML-DSA signature, as a verifier sees them. */
#ifndef LATTICE_HINTS_H
#define LATTICE_HINTS_H

#include "../kernels/reduce.h"
#include "params.h"

/* The rules of HintBitUnpack, by which a signature has only one encoding. */
static inline bool hints_are_valid(const lattice_params *params, const uint8_t *hints)
{
    bool valid = true;
    size_t first = 0;
    for (size_t i = 0; i < params->k; i++) {
        const size_t end = hints[params->omega + i];
        if (end < first || end > params->omega)
            return false;
        for (size_t n = first + 1; n < end; n++)
            valid &= hints[n - 1] < hints[n];
        first = end;
    }
    for (size_t n = first; n < params->omega; n++)
        valid &= hints[n] == 0;
    return valid;
}

/* UseHint: moves each hinted coefficient of row i to where HighBits gives its result. */
static inline void use_hints(const lattice_params *params, dsa_poly *w, const uint8_t *hints,
                             size_t i)
{
    const dsa_rounding by = params->rounding;
    const uint8_t *ends = hints + params->omega;
    for (size_t n = i > 0 ? ends[i - 1] : 0; n < ends[i]; n++) {
        const decomposed parts = dsa_decompose(w->at[hints[n]], by);
        const int32_t high = parts.high - 1 + 2 * (parts.low > 0);
        w->at[hints[n]] = lift32(high, by.steps) * 2 * by.gamma2;
    }
}

#endif
