/* Between the contract's types and this engine's. */
#ifndef SLHDSA_CONTRACT_H
#define SLHDSA_CONTRACT_H

#include "crosstls/engine.h"
#include "slhdsa.h"

_Static_assert((int)SLHDSA_ERROR_RANDOMNESS == ENGINE_ERROR_RANDOMNESS &&
                   (int)SLHDSA_ERROR_ENCODING == ENGINE_ERROR_UNSUPPORTED &&
                   (int)SLHDSA_INTERNAL == ENGINE_INTERNAL,
               "the enumerations must begin alike");

/* The front has ruled out the other statuses past those that are shared. */
static inline engine_status translated(slhdsa_status status)
{
    return status == SLHDSA_ERROR_FAULT    ? ENGINE_ERROR_FAULT
           : status == SLHDSA_ERROR_STREAM ? ENGINE_ERROR_STREAM
                                           : (engine_status)status;
}

/* Unlike the contract's callers, this engine's may have a source follow some bytes. */
static inline engine_message whole_message(const slhdsa_message *message, const engine_source *rest)
{
    return (engine_message){.bytes = message->bytes,
                            .length = message->length,
                            .source = rest,
                            .context = message->context,
                            .context_length = message->context_length,
                            .encoding = (engine_encoding)message->encoding};
}

#endif
