/* The types of streams.h. */
#ifndef HASH_SHA2_QUAD_H
#define HASH_SHA2_QUAD_H

#include "hash/compiler.h"

/* Four words of one message, or one word of four lanes. */
typedef uint32_t quad __attribute__((vector_size(16), may_alias));
typedef uint8_t quad_bytes __attribute__((vector_size(16)));

/* The variables a to d, and e to h. */
typedef struct halves {
    quad first, second;
} halves;

/* The same eight, in the order that the instructions want. */
typedef halves stream;

#endif
