/* The functions that need no secret. */
#include "family.h"

stateful_status stateful_params_parse(stateful_params *params, stateful_scheme scheme,
                                      const char *text)
{
    if (params == NULL || family_of(scheme) == NULL || text == NULL)
        return STATEFUL_ERROR_ARGUMENT;
    return family_of(scheme)->parse(params, scheme, text);
}

stateful_status stateful_inspect_public_key(stateful_key_info *info, stateful_scheme scheme,
                                            const uint8_t *public_key, size_t length)
{
    if (info == NULL || family_of(scheme) == NULL || public_key == NULL)
        return STATEFUL_ERROR_ARGUMENT;
    return family_of(scheme)->inspect(info, scheme, public_key, length);
}

static stateful_status verify(stateful_scheme scheme, const uint8_t *signature,
                              size_t signature_length, const engine_message *message,
                              const uint8_t *public_key, size_t public_key_length)
{
    if (family_of(scheme) == NULL || (signature == NULL && signature_length > 0) ||
        public_key == NULL)
        return STATEFUL_ERROR_ARGUMENT;
    const cthash_backend *backend = stateful_default_backend();
    if (backend == NULL)
        return STATEFUL_ERROR_BACKEND;
    return family_of(scheme)->verify(backend, scheme, signature, signature_length, message,
                                     public_key, public_key_length);
}

stateful_status stateful_verify(stateful_scheme scheme, const uint8_t *signature,
                                size_t signature_length, const uint8_t *message,
                                size_t message_length, const uint8_t *public_key,
                                size_t public_key_length)
{
    if (message == NULL && message_length > 0)
        return STATEFUL_ERROR_ARGUMENT;
    return verify(scheme, signature, signature_length,
                  &(engine_message){.bytes = message, .length = message_length}, public_key,
                  public_key_length);
}

stateful_status stateful_verify_pieces(stateful_scheme scheme, const uint8_t *signature,
                                       size_t signature_length, const stateful_reader *message,
                                       const uint8_t *public_key, size_t public_key_length)
{
    if (message == NULL || message->next == NULL)
        return STATEFUL_ERROR_ARGUMENT;
    const engine_source pieces = {next_piece, (void *)message};
    return verify(scheme, signature, signature_length, &(engine_message){.source = &pieces},
                  public_key, public_key_length);
}
