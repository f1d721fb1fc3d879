#include "kernels.h"

#define DECLARE(name, index) extern const kernels stateful_lms_##name, stateful_xmss_##name;
#define ROW(name, index) [index] = {&stateful_lms_##name, &stateful_xmss_##name},

EACH_WIDTH(DECLARE)
static const struct {
    const kernels *lms, *xmss;
} widths[WIDTH_COUNT] = {EACH_WIDTH(ROW)};

const kernels *stateful_lms_kernels(const cthash_backend *backend)
{
    return widths[backend->width].lms;
}

const kernels *stateful_xmss_kernels(const cthash_backend *backend)
{
    return widths[backend->width].xmss;
}

engine_choice stateful_choice = {.work = WORK_SHA2, .variable = "STATEFUL_BACKEND"};

const cthash_backend *stateful_default_backend(void)
{
    return cthash_hashing(engine_backend_chosen(&stateful_choice));
}

const char *stateful_backend_name(void)
{
    return backend_name(engine_backend_chosen(&stateful_choice));
}

const char *stateful_backend_at(size_t index)
{
    return backend_name(engine_backend_for(WORK_SHA2, index));
}
