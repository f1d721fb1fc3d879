#include "core/options.h"

#include "scheme.h"

#include <openssl/params.h>
#include <string.h>

/* OpenSSL's getters convert between the two kinds of integer. */
static unsigned kind(const OSSL_PARAM *param)
{
    return param->data_type == OSSL_PARAM_UNSIGNED_INTEGER ? OSSL_PARAM_INTEGER : param->data_type;
}

bool options_set(struct options *options, const struct algorithm *algorithm,
                 const OSSL_PARAM *known, const OSSL_PARAM *param)
{
    OSSL_PARAM *slot = options->given;

    while (slot->key != NULL && slot->key != known->key)
        slot++;
    if (slot == options->given + MAX_OPTIONS)
        return FAIL(algorithm, ERR_R_INTERNAL_ERROR, "the scheme has too many options");
    if (kind(param) != kind(known) || (param->data == NULL && param->data_size != 0))
        return FAIL(algorithm, PROV_R_FAILED_TO_GET_PARAMETER, "\"%s\" has the wrong type",
                    param->key);
    if (algorithm->scheme->accepts != NULL && !algorithm->scheme->accepts(algorithm, param))
        return false;

    void *value = OPENSSL_zalloc(param->data_size + 1); /* a text ends with a zero */
    if (value == NULL)
        return FAIL_MEMORY(algorithm);
    if (param->data_size != 0)
        memcpy(value, param->data, param->data_size);
    OPENSSL_clear_free(slot->data, slot->data_size);
    *slot = (OSSL_PARAM){known->key, param->data_type, value, param->data_size, 0};
    return true;
}

bool options_copy(struct options *copy, const struct algorithm *algorithm,
                  const struct options *options)
{
    for (const OSSL_PARAM *param = options->given; param->key != NULL; param++)
        if (!options_set(copy, algorithm, param, param))
            return false;
    return true;
}

void options_drop(struct options *options, OSSL_PARAM *param)
{
    OPENSSL_clear_free(param->data, param->data_size);
    memmove(param, param + 1, (size_t)(options->given + MAX_OPTIONS - param) * sizeof *param);
}

void options_clear(struct options *options)
{
    while (options->given[0].key != NULL)
        options_drop(options, options->given);
}

static OSSL_PARAM *append(OSSL_PARAM *next, const OSSL_PARAM *list, const OSSL_PARAM *except)
{
    for (size_t index = 0; index < MAX_OPTIONS && list[index].key != NULL; index++)
        if (OSSL_PARAM_locate_const(except, list[index].key) == NULL)
            *next++ = list[index];
    return next;
}

const OSSL_PARAM *options_settable(struct options *options, const OSSL_PARAM *common,
                                   const OSSL_PARAM *own)
{
    if (own == NULL)
        return common;
    if (options == NULL)
        return own;
    *append(append(options->settable, own, NULL), common, own) = OSSL_PARAM_construct_end();
    return options->settable;
}

bool param_is_repeat(const OSSL_PARAM params[], const OSSL_PARAM *param)
{
    return OSSL_PARAM_locate_const(params, param->key) != param;
}

struct bytes param_value(const OSSL_PARAM params[], const char *name)
{
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, name);

    return param != NULL ? (struct bytes){param->data, param->data_size} : NO_BYTES;
}

bool bytes_from_param(const struct algorithm *algorithm, const OSSL_PARAM *param, struct bytes *out)
{
    if (param->data_type != OSSL_PARAM_OCTET_STRING ||
        (param->data == NULL && param->data_size != 0))
        return FAIL(algorithm, PROV_R_FAILED_TO_GET_PARAMETER, "\"%s\" must be an octet string",
                    param->key);
    out->data = param->data != NULL ? param->data : (const void *)"";
    out->length = param->data_size;
    return true;
}
