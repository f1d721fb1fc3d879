#include "schemes/stateful/request.h"

#include "core/error.h"

#include <openssl/params.h>

#define FAIL_KEY_FILE(key)                                                                         \
    FAIL((key)->algorithm, ERR_R_OPERATION_FAIL, "the key file was not written")

struct stateful_caller caller_among(const OSSL_PARAM options[])
{
    const OSSL_PARAM *given = OSSL_PARAM_locate_const(options, STATEFUL_OPTION_CALLER);
    const void *caller = NULL;

    if (given == NULL || given->data_size != sizeof caller ||
        !OSSL_PARAM_get_octet_ptr(given, &caller, NULL) || caller == NULL)
        return (struct stateful_caller){0};
    return *(const struct stateful_caller *)caller;
}

bool request_write_key(const struct request *request, const struct key *key)
{
    const struct stateful_caller *caller = &request->caller;

    return caller->write_key == NULL ||
           caller->write_key(caller->context, key->secret_key.data, key->secret_key.length) ||
           FAIL_KEY_FILE(key);
}

bool request_publish_key(const struct request *request, const struct key *key)
{
    const struct stateful_caller *caller = &request->caller;

    return caller->publish_key == NULL || caller->publish_key(caller->context) ||
           FAIL_KEY_FILE(key);
}

void request_withdraw_key(const struct request *request)
{
    if (request->caller.withdraw_key != NULL)
        request->caller.withdraw_key(request->caller.context);
}
