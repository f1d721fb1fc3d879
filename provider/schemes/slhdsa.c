/* From libslhdsa: SLH-DSA as OpenSSL presents it, HashSLH-DSA, and SPHINCS+ as oqs-provider does.
 *
 * A private key's state is its slhdsa_key. A public key needs none. */
#include "core/provider.h"
#include "schemes/engines.h"
#include "schemes/liboqs/liboqs.h"
#include "schemes/oqs_encoding.h"
#include "schemes/prehash.h"

#include <openssl/core_names.h>
#include <openssl/params.h>
#include <openssl/rand.h>
#include <slhdsa.h>
#include <string.h>

static const slhdsa_set *set_of(const struct algorithm *algorithm)
{
    return algorithm->detail;
}

static int reason_for(slhdsa_status status)
{
    switch (status) {
    case SLHDSA_ERROR_MEMORY:
        return ERR_R_MALLOC_FAILURE;
    case SLHDSA_ERROR_SIGNATURE:
        return PROV_R_INVALID_DATA;
    case SLHDSA_ERROR_RANDOMNESS:
        return PROV_R_ERROR_RETRIEVING_ENTROPY;
    case SLHDSA_ERROR_FAULT:
        return PROV_R_FAILED_TO_SIGN;
    default:
        return ERR_R_OPERATION_FAIL;
    }
}

static bool succeeded(const struct algorithm *algorithm, slhdsa_status status)
{
    switch (status) {
    case SLHDSA_OK:
        return true;
    case SLHDSA_ERROR_STREAM:
        return false; /* input_piece has said why */
    case SLHDSA_ERROR_KEY_MISMATCH:
        return FAIL(algorithm, PROV_R_INVALID_KEY, KEY_HALVES_DIFFER ": the root is wrong");
    case SLHDSA_ERROR_MASKING:
        return FAIL(algorithm, PROV_R_NOT_SUPPORTED,
                    "slhdsa_masking is on, and only the SHAKE sets can be masked");
    case SLHDSA_ERROR_ENCODING:
        return FAIL(algorithm, PROV_R_NOT_SUPPORTED,
                    "a context string has no place with message-encoding 0");
    default:
        return FAIL(algorithm, reason_for(status), "%s", slhdsa_status_text(status));
    }
}

static bool open_set(struct algorithm *algorithm, const char *name)
{
    const slhdsa_set *set = slhdsa_set_by_name(name);

    if (set == NULL)
        return false;
    algorithm->detail = (void *)set;
    algorithm->public_key = EXACTLY(set->public_key_bytes);
    algorithm->secret_key = EXACTLY(set->secret_key_bytes);
    algorithm->signature = EXACTLY(set->signature_bytes);
    return true;
}

static bool open_slhdsa(struct algorithm *algorithm)
{
    if (!open_set(algorithm, algorithm->name))
        return false;
    /* OpenSSL's own then serves the sets that we cannot mask. */
    if (algorithm->provider->settings.slhdsa_masking && !set_of(algorithm)->shake)
        return false;
    /* libssl drops these unless the configuration prefers this provider, which is the switch. */
    algorithm->tls_circle = IN_USUAL;
    algorithm->key_bits = 8 * (unsigned)algorithm->public_key.most;
    (void)OPENSSL_strlcpy(algorithm->alias, algorithm->variant, sizeof algorithm->alias);
    return true;
}

static bool open_sphincs(struct algorithm *algorithm)
{
    if (algorithm->provider->settings.stock_sphincs)
        return algorithm_open_as(algorithm, &liboqs_scheme);
    if (liboqs_version == NULL) /* such a build's ClientHello has never had them */
        algorithm->tls_circle = IN_ALL;
    return open_set(algorithm, algorithm->name);
}

struct prehash {
    const char *digest;
    slhdsa_encoding encoding;
};

/* RFC 9909 fixes one for each set. */
static struct prehash prehash_of(const struct algorithm *algorithm)
{
    static const struct prehash choices[2][2] = {
        {{"SHA256", SLHDSA_PREHASH_SHA2_256}, {"SHA512", SLHDSA_PREHASH_SHA2_512}},
        {{"SHAKE128", SLHDSA_PREHASH_SHAKE128}, {"SHAKE256", SLHDSA_PREHASH_SHAKE256}},
    };

    return choices[set_of(algorithm)->shake][set_of(algorithm)->category > 1];
}

static bool open_prehash(struct algorithm *algorithm)
{
    if (!open_set(algorithm, algorithm->variant))
        return false;
    algorithm->key_bits = 8 * (unsigned)algorithm->public_key.most;
    algorithm->digest_bytes = slhdsa_digest_bytes(prehash_of(algorithm).encoding);
    return true;
}

static void *start_prehash(const struct algorithm *algorithm)
{
    return prehash_start(algorithm, prehash_of(algorithm).digest);
}

/* With the generators that OpenSSL's SLH-DSA takes, and like it asking for no strength, so that
 * every [random] section serves both alike. */
static bool draw(const struct algorithm *algorithm, bool secret, uint8_t *out, size_t length)
{
    OSSL_LIB_CTX *library = algorithm->provider->library;

    return (secret ? RAND_priv_bytes_ex : RAND_bytes_ex)(library, out, length, 0) > 0 ||
           FAIL(algorithm, PROV_R_ERROR_RETRIEVING_ENTROPY,
                "no random bytes: is the default provider active too, and [random] right?");
}

/* Keys */

static slhdsa_key_options options_for(const struct algorithm *algorithm)
{
    const struct settings *settings = &algorithm->provider->settings;
    size_t cache_bytes = (size_t)settings->slhdsa_cache_kib * 1024;

    return (slhdsa_key_options){
        .secret_alloc = engine_allocate_secret,
        .secret_free = engine_free_secret,
        .threads = settings->threads,
        .parallel_for = settings->threads > 1 ? engine_parallel_for : NULL,
        .cache_bytes = cache_bytes != 0 ? cache_bytes : SLHDSA_NO_CACHE,
        .masked = settings->slhdsa_masking,
        .verify_after_sign = settings->slhdsa_verify,
    };
}

static bool adopt_pair(struct key *key, slhdsa_key *pair)
{
    key->state = pair;
    return key_adopt_public(
        key, (struct bytes){slhdsa_key_public(pair), key->algorithm->public_key.most});
}

/* Checking the root costs as much as making the key, so `check` and signing do that. */
static bool prepare(struct key *key)
{
    const struct algorithm *algorithm = key->algorithm;
    const slhdsa_key_options options = options_for(algorithm);
    slhdsa_key *pair = NULL;

    return key->secret_key.data == NULL ||
           (succeeded(algorithm,
                      slhdsa_key_from_secret(&pair, set_of(algorithm), key->secret_key.data,
                                             key->secret_key.length, &options)) &&
            adopt_pair(key, pair));
}

static bool derive(struct key *key, const uint8_t *seed)
{
    const struct algorithm *algorithm = key->algorithm;
    const slhdsa_set *set = set_of(algorithm);
    const slhdsa_key_options options = options_for(algorithm);
    slhdsa_key *pair = NULL;

    return succeeded(algorithm,
                     slhdsa_key_from_seed(&pair, set, seed, set->seed_bytes, &options)) &&
           adopt_pair(key, pair) &&
           succeeded(algorithm, slhdsa_key_export(pair, key->secret_key.data));
}

static bool check_seed(const struct algorithm *algorithm, const OSSL_PARAM *seed)
{
    return algorithm_check_length(algorithm, PROV_R_INVALID_SEED_LENGTH, "seed", seed->data_size,
                                  EXACTLY(set_of(algorithm)->seed_bytes));
}

static bool generate(struct key *key, const OSSL_PARAM options[])
{
    const struct algorithm *algorithm = key->algorithm;
    const OSSL_PARAM *seed = OSSL_PARAM_locate_const(options, OSSL_PKEY_PARAM_SLH_DSA_SEED);

    if (!key_allocate_secret(key, algorithm->secret_key.most))
        return false;
    if (seed != NULL && seed->data_size != 0)
        return check_seed(algorithm, seed) && derive(key, seed->data);

    size_t n = set_of(algorithm)->seed_bytes / 3;
    uint8_t *seeds = key->secret_key.data;
    return draw(algorithm, true, seeds, 2 * n) && draw(algorithm, false, seeds + 2 * n, n) &&
           derive(key, seeds);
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

static bool check(struct key *key)
{
    return succeeded(key->algorithm, slhdsa_key_check(key->state));
}

static void free_state(struct key *key)
{
    slhdsa_key_free(key->state);
}

/* Options */

static const OSSL_PARAM keygen_options[] = {
    OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_SLH_DSA_SEED, NULL, 0),
    /* OpenSSL's own fetches its hashes by this query. We fetch none, so any query will do. */
    OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_PROPERTIES, NULL, 0),
    OSSL_PARAM_END,
};

static const OSSL_PARAM signature_options[] = {
    OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, NULL, 0),
    OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_TEST_ENTROPY, NULL, 0),
    OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_DETERMINISTIC, NULL),
    OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, NULL),
    OSSL_PARAM_END,
};

static const OSSL_PARAM prehash_options[] = {
    OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, NULL, 0),
    OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_TEST_ENTROPY, NULL, 0),
    OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_DETERMINISTIC, NULL),
    OSSL_PARAM_END,
};

static bool accepts(const struct algorithm *algorithm, const OSSL_PARAM *option)
{
    const slhdsa_set *set = set_of(algorithm);
    int number = 0;

    /* As in OpenSSL, a seed of the wrong length fails when it is used, unless no set has room. */
    if (strcmp(option->key, OSSL_PKEY_PARAM_SLH_DSA_SEED) == 0)
        return option->data_size <= SLHDSA_MAX_SEED_BYTES || check_seed(algorithm, option);
    if (strcmp(option->key, OSSL_SIGNATURE_PARAM_TEST_ENTROPY) == 0)
        return algorithm_check_length(algorithm, PROV_R_INVALID_SEED_LENGTH, "test-entropy",
                                      option->data_size, EXACTLY(set->randomness_bytes));
    if (strcmp(option->key, OSSL_SIGNATURE_PARAM_CONTEXT_STRING) == 0)
        return algorithm_check_length(algorithm, PROV_R_BAD_LENGTH, "context string",
                                      option->data_size,
                                      (struct lengths){0, SLHDSA_MAX_CONTEXT_BYTES});
    return option->data_type == OSSL_PARAM_UTF8_STRING || OSSL_PARAM_get_int(option, &number) ||
           FAIL(algorithm, PROV_R_FAILED_TO_GET_PARAMETER, "\"%s\" must be 0 or 1", option->key);
}

static bool flag(const OSSL_PARAM options[], const char *name, bool usual)
{
    const OSSL_PARAM *option = OSSL_PARAM_locate_const(options, name);
    int number = 0;

    return option != NULL && OSSL_PARAM_get_int(option, &number) ? number != 0 : usual;
}

/* Signatures */

static bool next_piece(void *input, uint64_t offset, const uint8_t **bytes, size_t *length)
{
    struct bytes piece = NO_BYTES;
    bool ok = input_piece(*(const struct input *)input, offset, &piece);

    *bytes = piece.data;
    *length = piece.length;
    return ok;
}

/* Has no bytes if next_piece is to give them. */
static slhdsa_message message_of(const struct algorithm *algorithm, struct input input)
{
    const OSSL_PARAM *context =
        OSSL_PARAM_locate_const(input.options, OSSL_SIGNATURE_PARAM_CONTEXT_STRING);
    bool encoded = flag(input.options, OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, true);

    slhdsa_message message = {
        .context = context != NULL ? context->data : NULL,
        .context_length = context != NULL ? context->data_size : 0,
        .encoding = encoded ? SLHDSA_PURE : SLHDSA_INTERNAL,
    };

    if (algorithm->scheme->digester != NULL) {
        message.bytes = input.message.data;
        message.length = input.message.length;
        message.encoding = prehash_of(algorithm).encoding;
    }
    return message;
}

static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    const struct algorithm *algorithm = key->algorithm;
    const slhdsa_message message = message_of(algorithm, input);
    const OSSL_PARAM *given =
        OSSL_PARAM_locate_const(input.options, OSSL_SIGNATURE_PARAM_TEST_ENTROPY);
    bool draws = given == NULL && !flag(input.options, OSSL_SIGNATURE_PARAM_DETERMINISTIC, false);
    uint8_t drawn[SLHDSA_MAX_RANDOMNESS_BYTES];
    /* PK.seed makes it deterministic, which is safe since input_piece compares the passes. */
    const uint8_t *randomness = given != NULL ? given->data : draws ? drawn : key->public_key.data;
    const slhdsa_source source = {next_piece, &input};
    bool ok =
        (!draws || draw(algorithm, true, drawn, set_of(algorithm)->randomness_bytes)) &&
        succeeded(algorithm, message.bytes != NULL
                                 ? slhdsa_key_sign_with(key->state, signature, &message, randomness)
                                 : slhdsa_key_sign_source(key->state, signature, &message, &source,
                                                          randomness));

    OPENSSL_cleanse(drawn, sizeof drawn);
    if (ok)
        *length = algorithm->signature.most;
    return ok;
}

static bool verify(struct key *key, struct input input, struct bytes signature)
{
    const slhdsa_set *set = set_of(key->algorithm);
    const slhdsa_message message = message_of(key->algorithm, input);
    const slhdsa_source source = {next_piece, &input};
    const struct bytes public_key = key_public(key);

    return succeeded(key->algorithm,
                     message.bytes != NULL
                         ? slhdsa_verify(set, signature.data, signature.length, &message,
                                         public_key.data, public_key.length)
                         : slhdsa_verify_source(set, signature.data, signature.length, &message,
                                                &source, public_key.data, public_key.length));
}

const struct scheme slhdsa_scheme = {
    .open = open_slhdsa,
    .stands_in = true,
    .accepts = accepts,
    .keygen_options = keygen_options,
    .generate = generate,
    .import = import,
    .prepare = prepare,
    .check = check,
    .free_state = free_state,
    .reading = READS_AGAIN,
    .signature_options = signature_options,
    .refuses_digest = true,
    .sign = sign,
    .verify = verify,
};

static const struct digester prehash_digester = PREHASH_DIGESTER(start_prehash);

const struct scheme slhdsa_prehash_scheme = {
    .open = open_prehash,
    .accepts = accepts,
    .keygen_options = keygen_options,
    .generate = generate,
    .import = import,
    .prepare = prepare,
    .check = check,
    .free_state = free_state,
    .digester = &prehash_digester,
    .signature_options = prehash_options,
    .refuses_digest = true,
    .why_no_handshake = "TLS has code points only for pure SLH-DSA",
    .sign = sign,
    .verify = verify,
};

const struct scheme sphincs_scheme = {
    .open = open_sphincs,
    .generate = generate,
    .prepare = prepare,
    .check = check,
    .free_state = free_state,
    .encode_private = oqs_encode_private,
    .decode_private = oqs_decode_private,
    .reading = READS_AGAIN,
    .sign = sign,
    .verify = verify,
};
