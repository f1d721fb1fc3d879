/* How kernels walk a polynomial. */
#ifndef LATTICE_LOOPS_H
#define LATTICE_LOOPS_H

#include "hash/secrets.h"
#include "reduce.h"

#define EACH_VECTOR(i, lanes) ONE_AT_A_TIME for (size_t i = 0; (i) < N; (i) += (lanes))

#define AT16(poly, i) (*(v16 *)&(poly)->at[i])
#define AT32(poly, i) (*(v32 *)&(poly)->at[i])

/* A `case` that calls a function with that constant as its last argument. */
#define WITH(constant, function, ...)                                                              \
    case constant:                                                                                 \
        function(__VA_ARGS__, constant);                                                           \
        break

#ifndef NTT_HEADER
#define NTT_HEADER "ntt.h"
#endif

#ifndef below16
#define below16(a, b) signs16((v16)((a) - (b)))
#endif

/* A bit for each of the lanes that are left of `count` candidates. */
INLINE uint32_t lanes_left(size_t count, size_t lanes)
{
    return (uint32_t)((UINT64_C(1) << MIN(count, lanes)) - 1);
}

#endif
