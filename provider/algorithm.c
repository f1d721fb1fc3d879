#include "algorithm.h"

#include "engine.h"
#include "error.h"
#include "provider.h"

#include <openssl/x509.h>

static const struct algorithm rows[ROW_COUNT] = {
#define ALGORITHM(id, nist_category, dotted_oid, tls_code_point, name_in_liboqs)                   \
    {.name = #id,                                                                                  \
     .category = (nist_category),                                                                  \
     .oid_text = (dotted_oid),                                                                     \
     .code_point = (tls_code_point),                                                               \
     .liboqs_name = (name_in_liboqs)},
#include "algorithms.def"
#undef ALGORITHM
};

/* X.509 finds a signature's key type through OpenSSL's table of objects. */
static bool register_oid(struct algorithm *algorithm)
{
    const struct provider *provider = algorithm->provider;
    const char *oid = algorithm->oid_text;

    algorithm->oid = OBJ_txt2obj(oid, 1);
    if (algorithm->oid == NULL ||
        !provider->core.obj_create(provider->handle, oid, algorithm->name, algorithm->name) ||
        !provider->core.obj_add_sigid(provider->handle, oid, "", oid))
        return REFUSE_TO_LOAD(provider, "cannot register %s as %s: does another OID have the name?",
                              algorithm->name, oid);
    return true;
}

bool algorithms_open(struct provider *provider)
{
    for (size_t row = 0; row < ROW_COUNT; row++) {
        struct algorithm *algorithm = &provider->algorithms[row];

        *algorithm = rows[row];
        algorithm->provider = provider;
        algorithm->set = cross_set_by_name(algorithm->name);

        const struct engine *engine = algorithm->set ? provider->cross_engine : LIBOQS_ENGINE;
        if (engine == NULL || !engine->open(algorithm))
            continue;
        algorithm->engine = engine;
        if (!register_oid(algorithm))
            return false;
    }
    return true;
}

void algorithms_close(struct provider *provider)
{
    for (size_t row = 0; row < ROW_COUNT; row++) {
        struct algorithm *algorithm = &provider->algorithms[row];

        if (algorithm->engine != NULL && algorithm->engine->close != NULL)
            algorithm->engine->close(algorithm);
        ASN1_OBJECT_free(algorithm->oid);
    }
}

unsigned algorithm_security_bits(const struct algorithm *algorithm)
{
    /* Categories 1 and 2 are 128 bits, 3 and 4 are 192, and 5 is 256. */
    return 128 + 64 * ((algorithm->category - 1) / 2);
}

bool algorithm_identify(const struct algorithm *algorithm, X509_ALGOR *identifier)
{
    ASN1_OBJECT *oid = OBJ_dup(algorithm->oid);

    if (oid != NULL && X509_ALGOR_set0(identifier, oid, V_ASN1_UNDEF, NULL))
        return true;
    ASN1_OBJECT_free(oid);
    return FAIL_MEMORY(algorithm);
}
