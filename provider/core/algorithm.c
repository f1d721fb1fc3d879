#include "core/algorithm.h"

#include "core/oid.h"
#include "core/provider.h"
#include "scheme.h"

#include <openssl/asn1.h>
#include <openssl/rand.h>

#define ALGORITHM(...) extern const struct scheme SCHEME;
#include "algorithms.def"
#undef ALGORITHM

static const struct algorithm rows[ROW_COUNT] = {
#define ALGORITHM(bare_name, nist_category, dotted_oid, tls_code_point, name_in_scheme)            \
    {.name = #bare_name,                                                                           \
     .category = (nist_category),                                                                  \
     .oid_text = (dotted_oid),                                                                     \
     .code_point = (tls_code_point),                                                               \
     .variant = (name_in_scheme),                                                                  \
     .scheme = &SCHEME},
#include "algorithms.def"
#undef ALGORITHM
};

bool algorithms_open(struct provider *provider)
{
    for (size_t row = 0; row < ROW_COUNT; row++) {
        struct algorithm *algorithm = &provider->algorithms[row];

        *algorithm = rows[row];
        algorithm->provider = provider;
        algorithm->tls_circle = algorithm->scheme->tls_on_request ? IN_ALL : IN_STAR;
        if (algorithm_open_as(algorithm, algorithm->scheme) && !oid_register(algorithm))
            return false;
    }
    return true;
}

bool algorithm_open_as(struct algorithm *algorithm, const struct scheme *scheme)
{
    algorithm->scheme = scheme;
    if (!scheme->open(algorithm))
        algorithm->scheme = NULL;
    return algorithm->scheme != NULL;
}

void algorithm_close(struct algorithm *algorithm)
{
    if (algorithm->scheme != NULL && algorithm->scheme->close != NULL)
        algorithm->scheme->close(algorithm);
}

void algorithms_close(struct provider *provider)
{
    for (size_t row = 0; row < ROW_COUNT; row++) {
        struct algorithm *algorithm = &provider->algorithms[row];

        algorithm_close(algorithm);
        ASN1_OBJECT_free(algorithm->oid);
        OPENSSL_free(algorithm->names);
    }
}

bool algorithm_signs(const struct algorithm *algorithm)
{
    return algorithm->scheme != NULL && algorithm->scheme->sign != NULL;
}

bool algorithm_exchanges_keys(const struct algorithm *algorithm)
{
    return algorithm->scheme != NULL && algorithm->scheme->encapsulate != NULL;
}

unsigned category_bits(unsigned category)
{
    /* Categories 1 and 2 are 128 bits, 3 and 4 are 192, and 5 is 256. */
    return 128 + 64 * ((category - 1) / 2);
}

unsigned algorithm_security_bits(const struct algorithm *algorithm)
{
    return category_bits(algorithm->category);
}

bool algorithm_check_length(const struct algorithm *algorithm, int reason, const char *what,
                            size_t length, struct lengths allowed)
{
    if (length >= allowed.least && length <= allowed.most)
        return true;
    if (allowed.least == allowed.most)
        return FAIL(algorithm, reason, "the %s has %zu bytes, not %zu", what, length, allowed.most);
    return FAIL(algorithm, reason, "the %s has %zu bytes, not %zu to %zu", what, length,
                allowed.least, allowed.most);
}

bool algorithm_draw_random(const struct algorithm *algorithm, uint8_t *out, size_t length)
{
    /* OpenSSL's signatures and X25519 ask for no strength, so any [random] section serves them. */
    bool takes_any = algorithm->scheme->stands_in && !algorithm_exchanges_keys(algorithm);
    unsigned strength = takes_any ? 0 : algorithm_security_bits(algorithm);

    return RAND_priv_bytes_ex(algorithm->provider->library, out, length, strength) > 0 ||
           FAIL(algorithm, PROV_R_ERROR_RETRIEVING_ENTROPY,
                "no random bytes of %u bits' strength: is the default provider active too, and "
                "[random] right?",
                algorithm_security_bits(algorithm));
}
