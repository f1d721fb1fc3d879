#include "core/oid.h"

#include "core/error.h"
#include "core/provider.h"

#include <openssl/objects.h>
#include <string.h>

/* OpenSSL cuts an OID's long name to fit this before it looks for a decoder. */
enum { DECODER_NAME_BYTES = 50 };

/* Keys and certificates under these are read. Nothing is written under an earlier OID. */
static const char *earlier_oid(const struct algorithm *algorithm)
{
    static const struct {
        const char *name;
        const char *oid;
    } earlier[] = {
        /* ETSI's arc, which Botan, Bouncy Castle and ISARA used before RFC 9802. */
        {"XMSS", "0.4.0.127.0.15.1.1.13.0"},
        {"XMSSMT", "0.4.0.127.0.15.1.1.14.0"},
        /* As Bouncy Castle 1.80 has them. */
        {"falcon512", "1.3.9999.3.6"},
        {"falcon1024", "1.3.9999.3.9"},
    };

    for (size_t index = 0; index < sizeof earlier / sizeof *earlier; index++)
        if (strcmp(algorithm->name, earlier[index].name) == 0)
            return earlier[index].oid;
    return NULL;
}

bool oid_names(const ASN1_OBJECT *oid, const struct algorithm *algorithm)
{
    const char *earlier = earlier_oid(algorithm);
    char text[DECODER_NAME_BYTES];

    return OBJ_cmp(oid, algorithm->oid) == 0 ||
           (earlier != NULL && OBJ_obj2txt(text, sizeof text, oid, 1) > 0 &&
            strcmp(text, earlier) == 0);
}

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
static bool create_object(const struct provider *provider, const char *oid, const char *name)
{
    (void)ERR_set_mark();
    bool named = provider->core.obj_create(provider->handle, oid, name, name);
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

static bool register_earlier(struct algorithm *algorithm)
{
    const struct provider *provider = algorithm->provider;
    const char *earlier = earlier_oid(algorithm);
    char known_as[DECODER_NAME_BYTES] = "";

    if (earlier == NULL)
        return true;

    ASN1_OBJECT *oid = OBJ_txt2obj(earlier, 1);
    bool ok = oid != NULL && create_object(provider, earlier, earlier) &&
              provider->core.obj_add_sigid(provider->handle, earlier, "", algorithm->oid_text) &&
              OBJ_obj2txt(known_as, sizeof known_as, oid, 0) > 0;
    ASN1_OBJECT_free(oid);
    if (!ok)
        return REFUSE_TO_LOAD(provider, "cannot register %s as %s", algorithm->name, earlier);
    return strchr(known_as, ':') != NULL || add_name(algorithm, known_as);
}

bool oid_register(struct algorithm *algorithm)
{
    const struct provider *provider = algorithm->provider;
    const char *oid = algorithm->oid_text;

    algorithm->object_name = algorithm->name;
    if (oid == NULL)
        return add_name(algorithm, algorithm->name);
    algorithm->oid = OBJ_txt2obj(oid, 1);
    if (algorithm->oid == NULL || !create_object(provider, oid, algorithm->name) ||
        (algorithm_signs(algorithm) &&
         !provider->core.obj_add_sigid(provider->handle, oid, "", oid)))
        return REFUSE_TO_LOAD(provider, "cannot register %s as %s", algorithm->name, oid);
    /* Without that name too, ours may get the OID first, and OpenSSL then drops its own. */
    bool shares_lms = OPENSSL_HAS_LMS && strcmp(algorithm->name, "HSS") == 0;
    return list_names(algorithm) && register_earlier(algorithm) &&
           (!shares_lms || add_name(algorithm, "LMS")) &&
           (algorithm_signs(algorithm) || *algorithm->alias == '\0' ||
            add_name(algorithm, algorithm->alias));
}
