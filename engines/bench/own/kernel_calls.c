/* Compiled once for each instruction set. */
#include "kernel_calls.h"

#include "kernels.h"

static bool exponentiate_127(void *operands)
{
    kernel_operands *it = operands;
    f127_exponentiate((uint8_t *)it->out, (const uint8_t *)it->in, 251);
    return true;
}

static bool exponentiate_509(void *operands)
{
    kernel_operands *it = operands;
    f509_exponentiate(it->out, (const uint8_t *)it->in, 251);
    return true;
}

__attribute__((nonnull)) static bool product_127(void *operands)
{
    kernel_operands *it = operands;
    const uint8_t *vector = (const uint8_t *)it->in;
    f127_product((uint8_t *)it->out, vector, it->matrix, 150, 251 - 150, vector + 150);
    return true;
}

__attribute__((nonnull)) static bool product_509(void *operands)
{
    kernel_operands *it = operands;
    f509_product(it->out, it->in, it->matrix, 69, 106 - 69, it->in + 69);
    return true;
}

const kernel_call CONCAT(kernel_calls_, CROSS_ISA)[KERNEL_CALLS] = {
    {"2^c mod 127, 251 elements", exponentiate_127},
    {"16^c mod 509, 251 elements", exponentiate_509},
    {"Vector times matrix mod 127, n = 251, k = 150", product_127},
    {"Vector times matrix mod 509, n = 106, k = 69", product_509},
};
