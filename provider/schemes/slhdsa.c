/* What libslhdsa's sets add to the native scheme: SLH-DSA as OpenSSL presents it, HashSLH-DSA, and
 * SPHINCS+ as oqs-provider does. */
#include "core/provider.h"
#include "schemes/liboqs/liboqs.h"
#include "schemes/native.h"
#include "schemes/prehash.h"

#include <openssl/core_names.h>
#include <openssl/rand.h>
#include <slhdsa.h>
#include <string.h>

/* With the generators that OpenSSL's SLH-DSA takes, and like it asking for no strength, so that
 * every [random] section serves both alike. */
static bool draw(const struct algorithm *algorithm, bool secret, uint8_t *out, size_t length)
{
    OSSL_LIB_CTX *library = algorithm->provider->library;

    return (secret ? RAND_priv_bytes_ex : RAND_bytes_ex)(library, out, length, 0) > 0 ||
           FAIL(algorithm, PROV_R_ERROR_RETRIEVING_ENTROPY,
                "no random bytes: is the default provider active too, and [random] right?");
}

static bool check_seed(const struct algorithm *algorithm, const OSSL_PARAM *seed)
{
    return algorithm_check_length(algorithm, PROV_R_INVALID_SEED_LENGTH, "seed", seed->data_size,
                                  EXACTLY(native_of(algorithm)->set.seed_bytes));
}

/* As in OpenSSL, a seed of the wrong length fails when it is used, unless no set has room. */
static bool accepts(const struct algorithm *algorithm, const OSSL_PARAM *option)
{
    if (strcmp(option->key, OSSL_PKEY_PARAM_SLH_DSA_SEED) == 0)
        return option->data_size <= SLHDSA_MAX_SEED_BYTES || check_seed(algorithm, option);
    return native_accepts(algorithm, option);
}

static bool generate(struct key *key, const OSSL_PARAM options[])
{
    const struct algorithm *algorithm = key->algorithm;
    const OSSL_PARAM *seed = OSSL_PARAM_locate_const(options, OSSL_PKEY_PARAM_SLH_DSA_SEED);
    size_t n = algorithm->randomness_bytes;

    if (!key_allocate_secret(key, algorithm->secret_key.most))
        return false;
    if (seed != NULL && seed->data_size != 0)
        return check_seed(algorithm, seed) && native_derive(key, seed->data);

    uint8_t *seeds = key->secret_key.data;
    return draw(algorithm, true, seeds, 2 * n) && draw(algorithm, false, seeds + 2 * n, n) &&
           native_derive(key, seeds);
}

/* OpenSSL also takes SK.seed and SK.prf alone, if the public key comes with them. */
static bool import(struct key *key, struct bytes secret_key, struct bytes public_key)
{
    size_t half = key->algorithm->public_key.most;
    uint8_t whole[SLHDSA_MAX_SECRET_KEY_BYTES];

    if (secret_key.length != half || public_key.length != half)
        return key_fill(key, secret_key, public_key);
    memcpy(mempcpy(whole, secret_key.data, half), public_key.data, half);

    bool ok = key_fill(key, (struct bytes){whole, 2 * half}, public_key);
    OPENSSL_cleanse(whole, sizeof whole);
    return ok;
}

static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    const engine_signing asked = native_signing(input);
    uint8_t drawn[SLHDSA_MAX_RANDOMNESS_BYTES];
    /* PK.seed makes it deterministic, which is safe since input_piece compares the passes. */
    const uint8_t *given = asked.deterministic ? key->public_key.data : asked.hazardous_randomness;
    const engine_signing how = {.hazardous_randomness = given != NULL ? given : drawn};
    bool ok =
        (given != NULL || draw(key->algorithm, true, drawn, key->algorithm->randomness_bytes)) &&
        native_sign_with(key, input, how, signature, length);

    OPENSSL_cleanse(drawn, sizeof drawn);
    return ok;
}

static struct native *open_set(struct algorithm *algorithm, const char *name, unsigned hidden)
{
    const struct settings *settings = &algorithm->provider->settings;
    size_t cache_bytes = (size_t)settings->slhdsa_cache_kib * 1024;
    struct native *native = native_open(algorithm, name, hidden);

    if (native == NULL)
        return NULL;
    native->options.random = NULL; /* masks come from the system, on any thread */
    native->options.cache_bytes = cache_bytes != 0 ? cache_bytes : SLHDSA_NO_CACHE;
    native->options.masked = settings->slhdsa_masking;
    native->cannot_mask = "slhdsa_masking is on, and only the SHAKE sets can be masked";
    native->options.verify_after_sign = settings->slhdsa_verify;
    /* Checking the root costs as much as making the key, so `check` and signing do that. */
    native->bad_key = KEY_HALVES_DIFFER ": the root is wrong";
    native->scheme.check = native_check;
    native->scheme.generate = generate;
    native->scheme.sign = sign;
    return native;
}

static struct native *open_fips_205(struct algorithm *algorithm, const char *name, unsigned hidden)
{
    static const OSSL_PARAM keygen_options[] = {
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_SLH_DSA_SEED, NULL, 0),
        /* OpenSSL's own fetches its hashes by this query. We fetch none, so any query will do. */
        OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_PROPERTIES, NULL, 0),
        OSSL_PARAM_END,
    };
    struct native *native = open_set(algorithm, name, hidden);

    if (native == NULL)
        return NULL;
    algorithm->key_bits = 8 * (unsigned)algorithm->public_key.most;
    native->scheme.accepts = accepts;
    native->scheme.keygen_options = keygen_options;
    native->scheme.import = import;
    native->scheme.encode_private = NULL;
    native->scheme.decode_private = NULL;
    native->scheme.refuses_digest = true;
    return native;
}

static bool open_slhdsa(struct algorithm *algorithm)
{
    /* OpenSSL's own then serves the sets that we cannot mask. */
    if ((algorithm->provider->settings.slhdsa_masking && strstr(algorithm->name, "SHA2") != NULL) ||
        open_fips_205(algorithm, algorithm->name, 0) == NULL)
        return false;
    native_of(algorithm)->scheme.stands_in = true;
    /* libssl drops these unless the configuration prefers this provider, which is the switch. */
    algorithm->tls_circle = IN_USUAL;
    (void)OPENSSL_strlcpy(algorithm->alias, algorithm->variant, sizeof algorithm->alias);
    return true;
}

static bool open_prehash(struct algorithm *algorithm)
{
    static const engine_encoding encodings[2][2] = {
        {ENGINE_PREHASH_SHA2_256, ENGINE_PREHASH_SHA2_512},
        {ENGINE_PREHASH_SHAKE128, ENGINE_PREHASH_SHAKE256},
    };
    struct native *native = open_fips_205(algorithm, algorithm->variant, ENGINE_UNENCODED);
    bool is_long = algorithm->category > 1;

    if (native == NULL)
        return false;
    /* The row's name ends with the hash that RFC 9909 fixes for its set. */
    algorithm->prehash = strrchr(algorithm->name, '-') + 1;
    algorithm->digest_bytes = is_long ? 64 : 32;
    native->digest_encoding = encodings[strstr(algorithm->name, "SHAKE") != NULL][is_long];
    native->scheme.digester = &prehash_digester;
    native->scheme.reading = READS_WHOLE;
    native->scheme.why_no_handshake = "TLS has code points only for pure SLH-DSA";
    return true;
}

static bool open_sphincs(struct algorithm *algorithm)
{
    if (algorithm->provider->settings.stock_sphincs)
        return algorithm_open_as(algorithm, &liboqs_scheme);
    if (liboqs_version == NULL) /* such a build's ClientHello has never had them */
        algorithm->tls_circle = IN_ALL;
    return open_set(algorithm, algorithm->name, ENGINE_DETERMINISTIC) != NULL;
}

const struct scheme slhdsa_scheme = {.open = open_slhdsa};
const struct scheme slhdsa_prehash_scheme = {.open = open_prehash};
const struct scheme sphincs_scheme = {.open = open_sphincs};
