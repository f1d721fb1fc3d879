/* libcross's statuses as OpenSSL's errors. */
#ifndef PROVIDER_SCHEMES_CROSS_STATUS_H
#define PROVIDER_SCHEMES_CROSS_STATUS_H

#include "scheme.h"

#include <cross.h>

static inline int cross_reason(cross_status status)
{
    switch (status) {
    case CROSS_ERROR_MEMORY:
        return ERR_R_MALLOC_FAILURE;
    case CROSS_ERROR_KEY_ENCODING:
        return PROV_R_INVALID_KEY;
    case CROSS_ERROR_SIGNATURE:
        return PROV_R_INVALID_DATA;
    default:
        return ERR_R_OPERATION_FAIL;
    }
}

/* Raises the error for any status but CROSS_OK. */
static inline bool cross_succeeded(const struct algorithm *algorithm, cross_status status)
{
    return status == CROSS_OK ||
           FAIL(algorithm, cross_reason(status), "%s", cross_status_text(status));
}

#endif
