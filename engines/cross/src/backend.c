#include "backend.h"

#include "cross.h"
#include "rounds.h"

#define DECLARE(shape, isa) extern const cross_rounds cross_rounds_##isa##_##shape;
#define POINT_AT(shape, isa) &cross_rounds_##isa##_##shape,

EACH_SHAPE(DECLARE, portable)
EACH_SHAPE(DECLARE, neon)
EACH_SHAPE(DECLARE, avx2)
EACH_SHAPE(DECLARE, avx512)

static const cross_rounds *const rounds[WIDTH_COUNT][SHAPE_COUNT] = {
    [WIDTH_PORTABLE] = {EACH_SHAPE(POINT_AT, portable)},
#ifdef CTHASH_HAVE_NEON
    [WIDTH_NEON] = {EACH_SHAPE(POINT_AT, neon)},
#endif
#ifdef CTHASH_HAVE_AVX2
    [WIDTH_AVX2] = {EACH_SHAPE(POINT_AT, avx2)},
    [WIDTH_AVX512] = {EACH_SHAPE(POINT_AT, avx512)},
#endif
};

engine_choice cross_choice = {.work = WORK_ARITHMETIC, .variable = "CROSS_BACKEND"};

const cross_rounds *cross_rounds_for(cthash_width width, cross_shape shape)
{
    return rounds[width][shape];
}

const char *cross_backend_name(void)
{
    return backend_name(engine_backend_chosen(&cross_choice));
}

const char *cross_backend_at(size_t index)
{
    return backend_name(engine_backend_for(WORK_ARITHMETIC, index));
}
