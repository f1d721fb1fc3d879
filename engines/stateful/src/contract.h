/* This engine's statuses, as the contract has them. */
#ifndef STATEFUL_CONTRACT_H
#define STATEFUL_CONTRACT_H

#include "crosstls/engine.h"
#include "stateful.h"

static inline engine_status translated(stateful_status status)
{
    switch (status) {
    case STATEFUL_OK:
        return ENGINE_OK;
    case STATEFUL_ERROR_MEMORY:
        return ENGINE_ERROR_MEMORY;
    case STATEFUL_ERROR_KEY_TYPE:
        return ENGINE_ERROR_KEY;
    case STATEFUL_ERROR_KEY_LENGTH:
        return ENGINE_ERROR_KEY_LENGTH;
    case STATEFUL_ERROR_SIGNATURE_LENGTH: /* its own type codes ask for another length */
    case STATEFUL_ERROR_SIGNATURE:
        return ENGINE_ERROR_SIGNATURE;
    case STATEFUL_ERROR_READ:
        return ENGINE_ERROR_STREAM;
    default:
        return ENGINE_ERROR_ARGUMENT;
    }
}

#endif
