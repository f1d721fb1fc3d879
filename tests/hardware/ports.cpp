// Lets Python drive any Verilated unit. The build defines PORTS as PORT(a) PORT(b) and so on.
#include <cstring>

#include "Vtop.h"

#define EXPORT extern "C" __attribute__((visibility("default")))

// Registers and memories power up with arbitrary values, so that a missing reset shows.
EXPORT Vtop *unit_new()
{
    auto *context = new VerilatedContext;
    context->threads(1);
    context->randReset(2);
    Verilated::threadContextp(context);
    return new Vtop(context);
}

EXPORT void unit_eval(Vtop *unit)
{
    unit->eval();
}

EXPORT void *unit_port(Vtop *unit, const char *name, size_t *size)
{
#define PORT(port)                                                                                 \
    if (std::strcmp(name, #port) == 0) {                                                           \
        *size = sizeof unit->port;                                                                 \
        return &unit->port;                                                                        \
    }
    PORTS
    return nullptr;
}
