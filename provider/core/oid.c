#include "core/oid.h"

#include "core/error.h"
#include "core/provider.h"

#include <openssl/objects.h>
#include <string.h>

static bool add_name(struct algorithm *algorithm, const char *name)
{
    size_t before = algorithm->names != NULL ? strlen(algorithm->names) + 1 : 0;
    char *names = OPENSSL_realloc(algorithm->names, before + strlen(name) + 1);

    if (names == NULL)
        return REFUSE_TO_LOAD(algorithm->provider, "out of memory");
    if (before != 0)
        names[before - 1] = ':';
    memcpy(names + before, name, strlen(name) + 1);
    algorithm->names = names;
    return true;
}

bool oid_register(struct algorithm *algorithm)
{
    const struct provider *provider = algorithm->provider;
    const char *oid = algorithm->oid_text;

    if (!add_name(algorithm, algorithm->name))
        return false;
    if (oid == NULL)
        return true;
    algorithm->oid = OBJ_txt2obj(oid, 1);
    if (algorithm->oid == NULL ||
        !provider->core.obj_create(provider->handle, oid, algorithm->name, algorithm->name) ||
        (algorithm_signs(algorithm) &&
         !provider->core.obj_add_sigid(provider->handle, oid, "", oid)))
        return REFUSE_TO_LOAD(provider, "cannot register %s as %s: does another OID have the name?",
                              algorithm->name, oid);
    /* OpenSSL names a key's type by its OID when decoding. */
    return add_name(algorithm, oid);
}
