#include "backend.h"

#include "cross.h"
#include "rounds.h"

#define DECLARE(shape, isa) extern const cross_rounds cross_rounds_##isa##_##shape;
#define POINT_AT(shape, isa) &cross_rounds_##isa##_##shape,
#define DECLARE_ROW(isa, index) EACH_SHAPE(DECLARE, isa)
#define ROW(isa, index) [index] = {EACH_SHAPE(POINT_AT, isa)},

EACH_WIDTH(DECLARE_ROW)
static const cross_rounds *const rounds[WIDTH_COUNT][SHAPE_COUNT] = {EACH_WIDTH(ROW)};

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
