#include "core/oid.h"

#include "core/error.h"
#include "core/provider.h"

#include <openssl/objects.h>
#include <string.h>

/* OpenSSL cuts an OID's long name to fit this before it looks for a decoder. */
enum { DECODER_NAME_BYTES = 50 };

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

/* OpenSSL succeeds if it knows the OID, by any name. It fails if another OID has the name, or if
 * another thread enters this one between its look-up and its write. A second try mends both. A lock
 * would not do: the call may load openssl.cnf, and with it this provider. */
static bool create_object(const struct algorithm *algorithm)
{
    const struct provider *provider = algorithm->provider;
    const char *oid = algorithm->oid_text;

    (void)ERR_set_mark();
    bool named = provider->core.obj_create(provider->handle, oid, algorithm->name, algorithm->name);
    (void)ERR_pop_to_mark();
    return named || provider->core.obj_create(provider->handle, oid, oid, oid);
}

/* OpenSSL asks for a key's type by its OID, and by both names of that, whoever gave them. CMS finds
 * the OID from the first name in the list. */
static bool list_names(struct algorithm *algorithm)
{
    int nid = OBJ_obj2nid(algorithm->oid);
    const char *short_name = algorithm->name;
    char long_name[DECODER_NAME_BYTES] = "";

    (void)OBJ_obj2txt(long_name, sizeof long_name, algorithm->oid, 0);
    if (nid != NID_undef && OBJ_nid2sn(nid) != NULL)
        short_name = OBJ_nid2sn(nid);
    if (strcmp(long_name, algorithm->name) != 0)
        algorithm->object_name = short_name;

    const char *names[] = {algorithm->object_name, algorithm->name, short_name, algorithm->oid_text,
                           long_name};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        const char *name = names[index];

        if (strchr(name, ':') != NULL)
            error_warn("%s will not work in certificates, since its OID has the name \"%s\": "
                       "leave out the colon",
                       algorithm->name, name);
        else if (*name != '\0' && (index == 0 || strcmp(name, names[0]) != 0) &&
                 !add_name(algorithm, name))
            return false;
    }
    return true;
}

bool oid_register(struct algorithm *algorithm)
{
    const struct provider *provider = algorithm->provider;
    const char *oid = algorithm->oid_text;

    algorithm->object_name = algorithm->name;
    if (oid == NULL)
        return add_name(algorithm, algorithm->name);
    algorithm->oid = OBJ_txt2obj(oid, 1);
    if (algorithm->oid == NULL || !create_object(algorithm) ||
        (algorithm_signs(algorithm) &&
         !provider->core.obj_add_sigid(provider->handle, oid, "", oid)))
        return REFUSE_TO_LOAD(provider, "cannot register %s as %s", algorithm->name, oid);
    return list_names(algorithm) && (algorithm_signs(algorithm) || *algorithm->alias == '\0' ||
                                     add_name(algorithm, algorithm->alias));
}
