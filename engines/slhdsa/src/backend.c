/* The back ends, and their kernels. */
#include "kernels.h"

#define DECLARE(name, index) extern const slhdsa_kernels slhdsa_sha2_##name, slhdsa_shake_##name;
#define ROW(name, index) [index] = {&slhdsa_sha2_##name, &slhdsa_shake_##name},

EACH_WIDTH(DECLARE)
const slhdsa_kernels *const slhdsa_kernels_by_width[WIDTH_COUNT][2] = {EACH_WIDTH(ROW)};

engine_choice slhdsa_choice_of_backend = {.work = WORK_SHA2, .variable = "SLHDSA_BACKEND"};

const cthash_backend *slhdsa_default_backend(void)
{
    return cthash_hashing(engine_backend_chosen(&slhdsa_choice_of_backend));
}

const char *slhdsa_backend_name(void)
{
    return backend_name(engine_backend_chosen(&slhdsa_choice_of_backend));
}

const char *slhdsa_backend_at(size_t index)
{
    return backend_name(engine_backend_for(WORK_SHA2, index));
}
