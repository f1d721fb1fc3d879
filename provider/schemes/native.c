#include "schemes/native.h"

#include "core/options.h"
#include "core/pool.h"
#include "core/provider.h"
#include "schemes/oqs_encoding.h"

#include <openssl/core_names.h>
#include <string.h>

_Static_assert(ENGINE_MAX_DIGEST_BYTES <= MAX_DIGEST_BYTES, "a digest must fit its buffer");

/* Raises the error for any status but ENGINE_OK. */
static bool succeeded(const struct algorithm *algorithm, engine_status status)
{
    const char *text = engine_status_text(status);

    switch (status) {
    case ENGINE_OK:
        return true;
    case ENGINE_ERROR_STREAM: /* input_piece has said why */
        return false;
    case ENGINE_ERROR_MEMORY:
        return FAIL_MEMORY(algorithm);
    case ENGINE_ERROR_KEY:
        return FAIL(algorithm, PROV_R_INVALID_KEY, "%s",
                    native_of(algorithm)->bad_key != NULL ? native_of(algorithm)->bad_key : text);
    case ENGINE_ERROR_SIGNATURE:
    case ENGINE_ERROR_CIPHERTEXT:
        return FAIL(algorithm, PROV_R_INVALID_DATA, "%s", text);
    case ENGINE_ERROR_DIGEST_LENGTH:
        return FAIL(algorithm, PROV_R_BAD_LENGTH, "%s", text);
    case ENGINE_ERROR_RANDOMNESS: /* as has `draw`, if the engine was lent it */
        return native_of(algorithm)->options.random == NULL &&
               FAIL(algorithm, PROV_R_ERROR_RETRIEVING_ENTROPY, "%s", text);
    case ENGINE_ERROR_FAULT:
        return FAIL(algorithm, PROV_R_FAILED_TO_SIGN, "%s", text);
    default:
        return FAIL(algorithm, ERR_R_OPERATION_FAIL, "%s", text);
    }
}

/* What the engine borrows. Its context is the row. */

static bool draw(void *algorithm, uint8_t *bytes, size_t length)
{
    return algorithm_draw_random(algorithm, bytes, length);
}

void *native_allocate_secret(void *algorithm, size_t length)
{
    (void)algorithm;
    return OPENSSL_secure_malloc(length);
}

void native_free_secret(void *algorithm, void *memory, size_t length)
{
    (void)algorithm;
    (void)length;
    OPENSSL_secure_free(memory); /* which the engine has wiped */
}

void native_spread(void *algorithm, size_t count, void (*task)(void *, size_t), void *argument)
{
    (void)algorithm;
    pool_run(count, task, argument);
}

/* Keys */

static bool load(struct key *key, __typeof__(engine_key_from_seed) *from, struct bytes bytes)
{
    const struct native *native = native_of(key->algorithm);
    engine_key *loaded = NULL;
    engine_status status = from(&loaded, &native->set, bytes.data, bytes.length, &native->options);

    key->state = loaded;
    if (status == ENGINE_ERROR_UNSUPPORTED && native->options.masked)
        return FAIL(key->algorithm, PROV_R_NOT_SUPPORTED, "%s", native->cannot_mask);
    return succeeded(key->algorithm, status) &&
           (from == engine_key_from_public ||
            key_adopt_public(key, (struct bytes){engine_key_public(loaded, NULL),
                                                 native->set.public_key_bytes}));
}

bool native_prepare(struct key *key)
{
    bool is_seed = key->secret_key.length == native_of(key->algorithm)->set.seed_bytes;

    if (key->secret_key.data == NULL)
        return load(key, engine_key_from_public, key_public(key));
    return load(key, is_seed ? engine_key_from_seed : engine_key_from_secret, key_secret(key));
}

bool native_derive(struct key *key, const uint8_t *seed)
{
    size_t length = native_of(key->algorithm)->set.seed_bytes;

    return load(key, engine_key_from_seed, (struct bytes){seed, length}) &&
           succeeded(key->algorithm, engine_key_export(key->state, key->secret_key.data));
}

static bool generate(struct key *key, const OSSL_PARAM options[])
{
    const struct algorithm *algorithm = key->algorithm;
    size_t length = native_of(algorithm)->set.seed_bytes;
    uint8_t seed[ENGINE_MAX_RANDOM_BYTES];

    (void)options;
    if (!key_allocate_secret(key, algorithm->secret_key.least))
        return false;
    if (key->secret_key.length == length)
        return algorithm_draw_random(algorithm, key->secret_key.data, length) &&
               algorithm->scheme->prepare(key);

    bool ok = algorithm_draw_random(algorithm, seed, length) && native_derive(key, seed);
    OPENSSL_cleanse(seed, length);
    return ok;
}

bool native_check(struct key *key)
{
    return succeeded(key->algorithm, engine_key_check(key->state));
}

static bool check_by_use(struct key *key)
{
    return native_check(key) &&
           (algorithm_signs(key->algorithm) ? key_check_by_signing : key_check_by_exchange)(key);
}

static void free_state(struct key *key)
{
    engine_key_free(key->state);
}

/* Options */

bool native_accepts(const struct algorithm *algorithm, const OSSL_PARAM *option)
{
    int number = 0;

    if (strcmp(option->key, OSSL_SIGNATURE_PARAM_TEST_ENTROPY) == 0)
        return algorithm_check_length(algorithm, PROV_R_INVALID_SEED_LENGTH, "test-entropy",
                                      option->data_size,
                                      EXACTLY(native_of(algorithm)->set.randomness_bytes));
    if (strcmp(option->key, OSSL_SIGNATURE_PARAM_CONTEXT_STRING) == 0)
        return algorithm_check_length(algorithm, PROV_R_BAD_LENGTH, "context string",
                                      option->data_size,
                                      (struct lengths){0, ENGINE_MAX_CONTEXT_BYTES});
    return option->data_type > OSSL_PARAM_UNSIGNED_INTEGER || OSSL_PARAM_get_int(option, &number) ||
           FAIL(algorithm, PROV_R_FAILED_TO_GET_PARAMETER, "\"%s\" must be 0 or 1", option->key);
}

static bool flag(const OSSL_PARAM options[], const char *name, bool usual)
{
    const OSSL_PARAM *option = OSSL_PARAM_locate_const(options, name);
    int number = 0;

    return option != NULL && OSSL_PARAM_get_int(option, &number) ? number != 0 : usual;
}

static engine_encoding encoding_of(const OSSL_PARAM options[])
{
    if (flag(options, OSSL_SIGNATURE_PARAM_MU, false))
        return ENGINE_DIGEST;
    return flag(options, OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, true) ? ENGINE_PURE
                                                                      : ENGINE_INTERNAL;
}

engine_signing native_signing(struct input input)
{
    const uint8_t *given = param_value(input.options, OSSL_SIGNATURE_PARAM_TEST_ENTROPY).data;

    return (engine_signing){
        .hazardous_randomness = given,
        .deterministic =
            given == NULL && flag(input.options, OSSL_SIGNATURE_PARAM_DETERMINISTIC, false),
    };
}

/* Messages in pieces */

static bool digest_suits(const OSSL_PARAM options[])
{
    return encoding_of(options) == ENGINE_PURE;
}

static void *start_digest(const struct key *key, const OSSL_PARAM options[])
{
    struct bytes context = param_value(options, OSSL_SIGNATURE_PARAM_CONTEXT_STRING);
    engine_digest *state = OPENSSL_malloc(sizeof *state);

    if (state != NULL &&
        engine_digest_start(state, key->state, context.data, context.length) == ENGINE_OK)
        return state;
    OPENSSL_free(state);
    return NULL;
}

static void *copy_digest(const void *state)
{
    return OPENSSL_memdup(state, sizeof(engine_digest));
}

static bool add_to_digest(void *state, struct bytes piece)
{
    engine_digest_add(state, piece.data, piece.length);
    return true;
}

static bool finish_digest(void *state, uint8_t *digest)
{
    return engine_digest_finish(state, digest) == ENGINE_OK;
}

static void end_digest(void *state)
{
    OPENSSL_clear_free(state, sizeof(engine_digest));
}

static bool next_piece(void *input, uint64_t offset, const uint8_t **bytes, size_t *length)
{
    struct bytes piece = NO_BYTES;
    bool ok = input_piece(*(const struct input *)input, offset, &piece);

    *bytes = piece.data;
    *length = piece.length;
    return ok;
}

/* Signatures */

/* `source` must outlive the message. */
static bool make_message(const struct algorithm *algorithm, struct input input,
                         const engine_source *source, engine_message *message)
{
    const struct native *native = native_of(algorithm);
    engine_encoding encoding =
        input.is_digest ? native->digest_encoding : encoding_of(input.options);
    struct bytes context = param_value(input.options, OSSL_SIGNATURE_PARAM_CONTEXT_STRING);

    if (encoding == ENGINE_INTERNAL && context.length != 0 && !native->ignores_unused_context)
        return FAIL(algorithm, PROV_R_NOT_SUPPORTED,
                    "a context string has no place with message-encoding 0");
    *message = (engine_message){
        .bytes = input.message.data,
        .length = input.message.length,
        .source = input.reader != NULL ? source : NULL,
        .context = context.data,
        .context_length = encoding < ENGINE_INTERNAL ? context.length : 0,
        .encoding = encoding,
    };
    return true;
}

bool native_sign_with(struct key *key, struct input input, engine_signing how, uint8_t *signature,
                      size_t *length)
{
    const engine_source source = {next_piece, &input};
    engine_message message;

    if (!make_message(key->algorithm, input, &source, &message) ||
        !succeeded(key->algorithm, engine_sign_with(key->state, signature, &message, &how)))
        return false;
    *length = key->algorithm->signature.most;
    return true;
}

bool native_sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    return native_sign_with(key, input, native_signing(input), signature, length);
}

static bool verify(struct key *key, struct input input, struct bytes signature)
{
    const engine_source source = {next_piece, &input};
    engine_message message;

    return make_message(key->algorithm, input, &source, &message) &&
           succeeded(key->algorithm,
                     engine_verify(key->state, signature.data, signature.length, &message));
}

/* KEMs */

static bool encapsulate(const struct key *key, uint8_t *ciphertext, uint8_t *shared_secret)
{
    return succeeded(key->algorithm, engine_encapsulate(key->state, ciphertext, shared_secret));
}

static bool encapsulate_with(const struct key *key, uint8_t *ciphertext, uint8_t *shared_secret,
                             const uint8_t *randomness)
{
    return succeeded(key->algorithm,
                     engine_encapsulate_with(key->state, ciphertext, shared_secret, randomness));
}

static bool decapsulate(const struct key *key, const uint8_t *ciphertext, uint8_t *shared_secret)
{
    return succeeded(key->algorithm, engine_decapsulate(key->state, shared_secret, ciphertext,
                                                        key->algorithm->ciphertext_bytes));
}

/* Rows */

static void offer_signatures(struct native *native, unsigned features)
{
    static const struct {
        engine_feature feature;
        OSSL_PARAM option;
    } options[] = {
        {ENGINE_CONTEXT, OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, NULL, 0)},
        {ENGINE_DETERMINISTIC, OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_TEST_ENTROPY, NULL, 0)},
        {ENGINE_DETERMINISTIC, OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_DETERMINISTIC, NULL)},
        {ENGINE_UNENCODED, OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, NULL)},
    };
    struct scheme *scheme = &native->scheme;
    OSSL_PARAM *next = native->signature_options;

    for (size_t index = 0; index < sizeof options / sizeof *options; index++)
        if (features & options[index].feature)
            *next++ = options[index].option;
    if ((features & ENGINE_UNENCODED) && native->set.digest_bytes != 0)
        *next++ = (OSSL_PARAM)OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MU, NULL);
    if (next != native->signature_options)
        scheme->signature_options = native->signature_options;

    native->digester = (struct digester){start_digest,  copy_digest, add_to_digest,
                                         finish_digest, end_digest,  digest_suits};
    native->digest_encoding = ENGINE_DIGEST;
    if (native->set.digest_bytes != 0)
        scheme->digester = &native->digester;
    else if (features & ENGINE_PIECES)
        scheme->reading = READS_AGAIN;
    scheme->sign = native_sign;
    scheme->verify = verify;
}

struct native *native_open(struct algorithm *algorithm, const char *name, unsigned hidden)
{
    engine_set set;

    /* A stateful set needs a record of its spent indices, which schemes/stateful/ keeps. */
    if (engine_set_named(&set, name, NULL) != ENGINE_OK ||
        (set.features & (ENGINE_STATEFUL | ENGINE_ANY_OF_FAMILY)))
        return NULL;

    struct native *native = OPENSSL_zalloc(sizeof *native);
    if (native == NULL)
        return NULL;
    native->set = set;
    native->options = (engine_options){.random = draw,
                                       .secret_alloc = native_allocate_secret,
                                       .secret_free = native_free_secret,
                                       .threads = algorithm->provider->settings.threads,
                                       .parallel_for = native_spread,
                                       .context = algorithm};
    native->scheme = native_scheme;
    if (set.kind == ENGINE_SIGNATURE) {
        offer_signatures(native, set.features & ~hidden);
    } else {
        native->scheme.encapsulate = encapsulate;
        native->scheme.encapsulate_with = set.randomness_bytes != 0 ? encapsulate_with : NULL;
        native->scheme.decapsulate = decapsulate;
    }
    algorithm->scheme = &native->scheme;
    algorithm->detail = native;
    algorithm->public_key = EXACTLY(set.public_key_bytes);
    algorithm->secret_key = EXACTLY(set.secret_key_bytes);
    algorithm->signature = EXACTLY(set.signature_bytes);
    algorithm->secret_is_seed = set.seed_bytes == set.secret_key_bytes;
    algorithm->digest_bytes = set.digest_bytes;
    algorithm->ciphertext_bytes = set.ciphertext_bytes;
    algorithm->shared_secret_bytes = set.shared_secret_bytes;
    algorithm->randomness_bytes = set.randomness_bytes;
    return native;
}

bool native_open_part(struct algorithm *algorithm, const char *name, bool secret_is_seed)
{
    const struct native *native = native_open(algorithm, name, 0);

    if (native != NULL && secret_is_seed)
        algorithm->secret_key = EXACTLY(native->set.seed_bytes);
    return native != NULL;
}

static bool open_row(struct algorithm *algorithm)
{
    const struct scheme *stock = engines_stock_scheme(algorithm->provider, algorithm->variant);

    if (stock != NULL)
        return algorithm_open_as(algorithm, stock);
    return native_open(algorithm, algorithm->variant, 0) != NULL;
}

static void close_row(struct algorithm *algorithm)
{
    OPENSSL_free(algorithm->detail);
}

const struct scheme native_scheme = {
    .open = open_row,
    .close = close_row,
    .accepts = native_accepts,
    .generate = generate,
    .prepare = native_prepare,
    .check = check_by_use,
    .free_state = free_state,
    .encode_private = oqs_encode_private,
    .decode_private = oqs_decode_private,
};
