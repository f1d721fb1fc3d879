/* Which algorithms TLS 1.3 is offered, and under which code points. */
#include "core/provider.h"
#include "scheme.h"

#include <fnmatch.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/params.h>
#include <openssl/prov_ssl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SEPARATORS ",: \t"

enum { VARIABLE_BYTES = 96, DTLS_1_3 = 0xfefc, ANY_LATER = 0, NEVER = -1 };

/* It brought DTLS 1.3, and SLH-DSA in TLS. A module built for 4.0 may be running on it. */
static bool is_openssl_4_1_or_later(void)
{
    return OPENSSL_version_major() > 4 ||
           (OPENSSL_version_major() == 4 && OPENSSL_version_minor() >= 1);
}

/* libssl heeds only the provider that gets a scheme's keys. So where that is this one, leaving out
 * a scheme of OpenSSL's own would take it away. */
static bool openssl_offers(const struct algorithm *algorithm)
{
    return algorithm->scheme != NULL &&
           (algorithm->tls_circle == OPENSSLS_OWN ||
            (is_openssl_4_1_or_later() &&
             strncmp(algorithm->name, "SLH-DSA-", strlen("SLH-DSA-")) == 0));
}

static bool can_sign_handshake(const struct algorithm *algorithm)
{
    return algorithm_signs(algorithm) && algorithm->code_point != 0;
}

static const char *why_no_handshake(const struct algorithm *algorithm)
{
    const struct scheme *scheme = algorithm->scheme;

    if (scheme == NULL)
        return "it needs a build with a liboqs that has it";
    if (!algorithm_signs(algorithm))
        return "it is a group, which TLS offers if `Groups` or `-groups` names it";
    if (strstr(algorithm->name, "-PKCS15-") != NULL)
        return "the draft on composites in TLS lets PKCS#1 v1.5 sign certificates, but no "
               "handshake";
    return scheme->why_no_handshake != NULL ? scheme->why_no_handshake
                                            : "its signature does not fit a TLS handshake";
}

/* Decimal, as oqs-provider reads it, or hexadecimal after 0x. Returns 0 for anything else. */
static unsigned parse_code_point(const char *text)
{
    char *rest = NULL;
    unsigned long value = strtoul(text, &rest, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);

    return *rest == '\0' && value <= UINT16_MAX ? (unsigned)value : 0;
}

static bool override_code_point(struct algorithm *algorithm, const char *name)
{
    char variable[VARIABLE_BYTES];

    (void)snprintf(variable, sizeof variable, "OQS_CODEPOINT_%s", name);
    for (char *letter = variable; *letter != '\0'; letter++)
        if (*letter >= 'a' && *letter <= 'z') /* toupper would follow the locale */
            *letter = (char)(*letter - 'a' + 'A');
        else if (*letter == '-') /* which a shell allows in no name */
            *letter = '_';

    const char *text = secure_getenv(variable);
    if (text == NULL || *name == '\0' || algorithm->scheme == NULL ||
        algorithm->tls_circle == OPENSSLS_OWN)
        return true;
    if (algorithm->code_point == 0)
        return REFUSE_TO_LOAD(algorithm->provider, "%s is set, but %s", variable,
                              why_no_handshake(algorithm));
    algorithm->code_point = parse_code_point(text);
    if (algorithm->code_point == 0)
        return REFUSE_TO_LOAD(algorithm->provider,
                              "%s=%s: give a number from 1 to 65535, or from 0x1 to 0xffff",
                              variable, text);
    return true;
}

/* Some servers hang up at about 40 entries beyond OpenSSL's own, so `usual` does without these.
 * SPHINCS+ is superseded. mayo2, and several sets each of UOV and SNOVA, are below their category.
 */
static bool is_unusual(const struct algorithm *algorithm)
{
    static const char *const patterns[] = {"sphincs*", "mayo2", "OV_*", "snova*"};

    for (size_t index = 0; index < sizeof patterns / sizeof *patterns; index++)
        if (fnmatch(patterns[index], algorithm->name, 0) == 0)
            return true;
    return false;
}

/* A bare `*` means what it did in release 0.1.0, so that a stored file's ClientHello stays.
 * No word can be "default": OpenSSL would take that value for the section of the same name. */
static bool matches(const char *pattern, const struct algorithm *algorithm)
{
    if (algorithm->tls_circle == OPENSSLS_OWN)
        return false;
    if (strcmp(pattern, "*") == 0)
        return can_sign_handshake(algorithm) && algorithm->tls_circle == IN_STAR;
    if (strcasecmp(pattern, "usual") == 0)
        return can_sign_handshake(algorithm) && algorithm->tls_circle != IN_ALL &&
               !is_unusual(algorithm);
    return strcasecmp(pattern, "all") == 0 ||
           fnmatch(pattern, algorithm->name, FNM_CASEFOLD) == 0 ||
           (*algorithm->alias != '\0' && fnmatch(pattern, algorithm->alias, FNM_CASEFOLD) == 0);
}

/* A pattern that adds nothing is a mistake that would otherwise show only as failed handshakes.
 * As in OpenSSL's own lists, a leading `?` excuses it. */
static bool choose_matches(const struct provider *provider, const char *pattern,
                           bool chosen[ROW_COUNT])
{
    const char *obstacle =
        "no algorithm has this name in this provider; see `openssl list -signature-algorithms`";
    bool optional = *pattern == '?';
    bool found = optional || strcasecmp(pattern, "none") == 0;

    for (size_t row = 0; row < ROW_COUNT; row++) {
        const struct algorithm *algorithm = &provider->algorithms[row];

        if (!matches(pattern + optional, algorithm))
            continue;
        if (can_sign_handshake(algorithm))
            found = chosen[row] = true;
        else
            obstacle = why_no_handshake(algorithm);
    }
    return found || REFUSE_TO_LOAD(provider, "tls_algorithms: %s: %s", pattern, obstacle);
}

static bool choose(const struct provider *provider, const char *patterns, bool chosen[ROW_COUNT])
{
    char *copy = OPENSSL_strdup(patterns);
    char *rest = NULL;

    if (copy == NULL)
        return REFUSE_TO_LOAD(provider, "out of memory");

    const char *pattern = strtok_r(copy, SEPARATORS, &rest);
    bool ok =
        pattern != NULL || REFUSE_TO_LOAD(provider, "tls_algorithms is empty: give names, or none");
    for (; ok && pattern != NULL; pattern = strtok_r(NULL, SEPARATORS, &rest))
        ok = choose_matches(provider, pattern, chosen);
    OPENSSL_free(copy);
    return ok;
}

/* Groups and signatures are numbered apart. */
static bool check_code_points_differ(const struct provider *provider)
{
    const struct algorithm *end = provider->algorithms + ROW_COUNT;

    for (const struct algorithm *one = provider->algorithms; one < end; one++)
        for (const struct algorithm *other = one + 1; other < end; other++)
            if (one->code_point != 0 && one->code_point == other->code_point &&
                algorithm_signs(one) == algorithm_signs(other))
                return REFUSE_TO_LOAD(provider, "%s and %s share the code point 0x%04x", one->name,
                                      other->name, one->code_point);
    return true;
}

bool tls_configure(struct provider *provider)
{
    bool chosen[ROW_COUNT] = {false};

    if (!choose(provider, provider->settings.text.tls_algorithms, chosen))
        return false;
    for (size_t row = 0; row < ROW_COUNT; row++) {
        struct algorithm *algorithm = &provider->algorithms[row];

        if (!override_code_point(algorithm, algorithm->alias) ||
            !override_code_point(algorithm, algorithm->name))
            return false;
        /* libssl offers a provider's group only if it is asked to. */
        if (!chosen[row] && !algorithm_exchanges_keys(algorithm) && !openssl_offers(algorithm))
            algorithm->code_point = 0;
    }
    return check_code_points_differ(provider);
}

/* What a signature and a group both declare, under names that differ only in `kind`. */
#define IN_TLS_1_3(kind, algorithm)                                                                \
    OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_##kind##_SECURITY_BITS,                                    \
                    &(unsigned){algorithm_security_bits(algorithm)}),                              \
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_##kind##_MIN_TLS, &(int){TLS1_3_VERSION}),              \
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_##kind##_MAX_TLS, &(int){ANY_LATER}),                   \
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_##kind##_MIN_DTLS, &(int){IF_DTLS(DTLS_1_3)}),          \
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_##kind##_MAX_DTLS, &(int){IF_DTLS(ANY_LATER)})
#define IF_DTLS(version) (is_openssl_4_1_or_later() ? (version) : NEVER)
#define TEXT(name, text)                                                                           \
    OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_##name, (char *)(text), 0)

static int announce_signature(const struct algorithm *algorithm, OSSL_CALLBACK *callback,
                              void *argument)
{
    const OSSL_PARAM params[] = {
        TEXT(SIGALG_IANA_NAME, *algorithm->alias != '\0' ? algorithm->alias : algorithm->name),
        TEXT(SIGALG_NAME, algorithm->object_name), /* libssl finds the OID by it */
        TEXT(SIGALG_OID, algorithm->oid_text),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_SIGALG_CODE_POINT, &(unsigned){algorithm->code_point}),
        IN_TLS_1_3(SIGALG, algorithm),
        OSSL_PARAM_END,
    };

    return callback(params, argument);
}

/* libssl takes a second entry with the same code point for another name of the first. */
static int announce_group(const struct algorithm *algorithm, const char *name,
                          OSSL_CALLBACK *callback, void *argument)
{
    const OSSL_PARAM params[] = {
        TEXT(GROUP_NAME, name),
        TEXT(GROUP_NAME_INTERNAL, algorithm->name),
        TEXT(GROUP_ALG, algorithm->name),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_ID, &(unsigned){algorithm->code_point}),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_IS_KEM, &(unsigned){1}),
        IN_TLS_1_3(GROUP, algorithm),
        OSSL_PARAM_END,
    };

    return *name == '\0' || callback(params, argument);
}

int tls_capabilities(void *provctx, const char *capability, OSSL_CALLBACK *cb, void *arg)
{
    const struct provider *provider = provctx;
    bool signatures = strcasecmp(capability, "TLS-SIGALG") == 0;
    bool groups = strcasecmp(capability, "TLS-GROUP") == 0;

    /* OpenSSL's own come first. In each handshake, libssl searches this list by name for a key. */
    for (size_t turn = 0; turn < 2 * (size_t)ROW_COUNT; turn++) {
        const struct algorithm *algorithm = &provider->algorithms[turn % ROW_COUNT];

        if ((algorithm->tls_circle == OPENSSLS_OWN) != (turn < ROW_COUNT))
            continue;
        if (signatures && can_sign_handshake(algorithm) && !announce_signature(algorithm, cb, arg))
            return 0;
        if (groups && algorithm_exchanges_keys(algorithm) && algorithm->code_point != 0 &&
            !(announce_group(algorithm, algorithm->name, cb, arg) &&
              announce_group(algorithm, algorithm->alias, cb, arg)))
            return 0;
    }
    return 1;
}
