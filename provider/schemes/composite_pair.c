#include "schemes/composite_pair.h"

#include "core/options.h"
#include "core/provider.h"
#include "operations/message.h"
#include "schemes/composite_mldsa.h"

#include <openssl/byteorder.h>
#include <openssl/core_names.h>
#include <openssl/params.h>
#include <stdio.h>
#include <string.h>

static const struct algorithm *find_post_quantum(const struct algorithm *algorithm,
                                                 struct pairing *pairing)
{
    const char *name = pairing->words.post_quantum;

    for (const struct algorithm *row = algorithm->provider->algorithms; row < algorithm; row++)
        if (strcmp(row->name, name) == 0)
            return row->scheme != NULL ? row : NULL;
    pairing->mldsa = (struct algorithm){
        .name = algorithm->name,
        .variant = name,
        .category = algorithm->category,
        .scheme = pairing->layout == LAYOUT_DRAFT ? &mldsa_seed_scheme : &mldsa_expanded_scheme,
        .provider = algorithm->provider,
    };
    return pairing->mldsa.scheme->open(&pairing->mldsa) ? &pairing->mldsa : NULL;
}

static size_t header_bytes(const struct pairing *pairing)
{
    return pairing->layout == LAYOUT_OQS ? OQS_LENGTH_BYTES : 0;
}

static struct lengths joined(const struct pairing *pairing, struct lengths one, struct lengths other)
{
    return (struct lengths){header_bytes(pairing) + one.least + other.least,
                            header_bytes(pairing) + one.most + other.most};
}

bool pair_open(struct algorithm *algorithm, enum layout layout)
{
    struct pairing *pairing = OPENSSL_zalloc(sizeof *pairing);

    if (pairing == NULL)
        return false;
    _Static_assert(WORD_BYTES == 39 + 1, "the widths below leave room for a terminator");
    (void)sscanf(algorithm->variant, "%39s %39s %39s %39s %39s", pairing->words.post_quantum,
                 pairing->words.classical, pairing->words.digest, pairing->words.prehash,
                 pairing->words.label);
    pairing->layout = layout;

    const struct algorithm *post_quantum = find_post_quantum(algorithm, pairing);
    const struct classical_kind *kind = classical_kind_named(pairing->words.classical);
    if (post_quantum == NULL || kind == NULL) {
        OPENSSL_free(pairing);
        return false;
    }
    pairing->post_quantum = post_quantum;
    pairing->classical = (struct classical){
        .algorithm = algorithm,
        .kind = kind,
        .digest = strcmp(pairing->words.digest, "-") != 0 ? pairing->words.digest : NULL,
        .secret_holds_public = layout == LAYOUT_OQS,
    };
    algorithm->detail = pairing;
    algorithm->public_key = joined(pairing, post_quantum->public_key, EXACTLY(kind->public_bytes));
    algorithm->secret_key =
        joined(pairing, post_quantum->secret_key, (struct lengths){1, kind->most_secret_bytes});
    algorithm->signature = joined(pairing, post_quantum->signature, kind->signature);
    return true;
}

void pair_close(struct algorithm *algorithm)
{
    OPENSSL_free(algorithm->detail);
}

/* Layouts */

bool pair_split(const struct algorithm *algorithm, const char *what, struct bytes whole,
                struct lengths post_quantum, struct parts *parts)
{
    const struct pairing *pairing = algorithm->detail;
    uint32_t stated = 0;

    if (whole.length <= header_bytes(pairing) + post_quantum.least)
        return FAIL(algorithm, PROV_R_BAD_LENGTH, "the %s has only %zu bytes", what, whole.length);
    if (pairing->layout == LAYOUT_DRAFT) {
        parts->post_quantum = (struct bytes){whole.data, post_quantum.least};
        parts->classical =
            (struct bytes){whole.data + post_quantum.least, whole.length - post_quantum.least};
        return true;
    }

    const uint8_t *body = OPENSSL_load_u32_be(&stated, whole.data);
    size_t room = whole.length - OQS_LENGTH_BYTES;
    if (stated > room - post_quantum.least || room - stated > post_quantum.most)
        return FAIL(algorithm, PROV_R_BAD_LENGTH,
                    "the %s has %zu bytes, so its classical half cannot have the %lu that it states",
                    what, whole.length, (unsigned long)stated);
    parts->classical = (struct bytes){body, stated};
    parts->post_quantum = (struct bytes){body + stated, room - stated};
    return true;
}

static size_t joined_length(const struct pairing *pairing, struct parts parts)
{
    return header_bytes(pairing) + parts.post_quantum.length + parts.classical.length;
}

static void join(const struct pairing *pairing, struct parts parts, uint8_t *out)
{
    struct bytes first = pairing->layout == LAYOUT_OQS ? parts.classical : parts.post_quantum;
    struct bytes second = pairing->layout == LAYOUT_OQS ? parts.post_quantum : parts.classical;

    if (pairing->layout == LAYOUT_OQS)
        out = OPENSSL_store_u32_be(out, (uint32_t)first.length);
    memcpy(mempcpy(out, first.data, first.length), second.data, second.length);
}

/* Keys */

/* NULL after an error. */
static struct pair *start_pair(struct key *key)
{
    struct pair *pair = OPENSSL_zalloc(sizeof *pair);

    if (pair == NULL) {
        (void)FAIL_MEMORY(key->algorithm);
        return NULL;
    }
    key->state = pair;
    pair->post_quantum = key_new(pairing_of(key)->post_quantum);
    return pair->post_quantum != NULL ? pair : NULL;
}

void pair_free_state(struct key *key)
{
    struct pair *pair = key->state;

    key_free(pair->post_quantum);
    EVP_PKEY_free(pair->classical);
    OPENSSL_free(pair);
}

static bool adopt_public(struct key *key)
{
    const struct pairing *pairing = pairing_of(key);
    const struct pair *pair = key->state;
    size_t length = key->algorithm->public_key.most;
    uint8_t *whole = OPENSSL_malloc(length);
    struct buffer classical = {NULL, 0};
    bool ok = whole != NULL
                  ? classical_write_public(&pairing->classical, pair->classical, &classical)
                  : FAIL_MEMORY(key->algorithm);

    if (ok) {
        join(pairing, (struct parts){key_public(pair->post_quantum), BYTES_OF(classical)}, whole);
        ok = key_adopt_public(key, (struct bytes){whole, length});
    }
    OPENSSL_free(classical.data);
    OPENSSL_free(whole);
    return ok;
}

static bool keep_secret(struct key *key)
{
    const struct pairing *pairing = pairing_of(key);
    const struct pair *pair = key->state;
    struct buffer classical = {NULL, 0};
    bool ok = classical_write_secret(&pairing->classical, pair->classical, &classical);
    const struct parts parts = {key_secret(pair->post_quantum), BYTES_OF(classical)};

    ok = ok && key_allocate_secret(key, joined_length(pairing, parts));
    if (ok)
        join(pairing, parts, key->secret_key.data);
    OPENSSL_clear_free(classical.data, classical.length);
    return ok;
}

bool pair_generate(struct key *key, const OSSL_PARAM options[])
{
    const struct pairing *pairing = pairing_of(key);
    struct pair *pair = start_pair(key);

    if (pair == NULL || !pairing->post_quantum->scheme->generate(pair->post_quantum, options))
        return false;
    pair->classical = classical_generate(&pairing->classical);
    return pair->classical != NULL && keep_secret(key) && adopt_public(key);
}

bool pair_prepare_secret(struct key *key, struct bytes post_quantum_public)
{
    const struct pairing *pairing = pairing_of(key);
    struct pair *pair = start_pair(key);
    struct parts secret;

    if (pair == NULL || !pair_split(key->algorithm, "private key", key_secret(key),
                                    pairing->post_quantum->secret_key, &secret))
        return false;
    pair->classical = classical_read_secret(&pairing->classical, secret.classical);
    return pair->classical != NULL &&
           key_fill(pair->post_quantum, secret.post_quantum, post_quantum_public) &&
           (pair->post_quantum->public_key.data == NULL || adopt_public(key));
}

bool pair_prepare(struct key *key)
{
    const struct pairing *pairing = pairing_of(key);
    struct parts given = {NO_BYTES, NO_BYTES};

    if (key->public_key.data != NULL && !pair_split(key->algorithm, "public key", key_public(key),
                                                    pairing->post_quantum->public_key, &given))
        return false;
    if (key->secret_key.data != NULL)
        return pair_prepare_secret(key, given.post_quantum);

    struct pair *pair = start_pair(key);
    if (pair == NULL)
        return false;
    pair->classical = classical_read_public(&pairing->classical, given.classical);
    return pair->classical != NULL && key_fill(pair->post_quantum, NO_BYTES, given.post_quantum);
}

bool pair_check(struct key *key)
{
    const struct pairing *pairing = pairing_of(key);
    const struct pair *pair = key->state;

    return classical_check(&pairing->classical, pair->classical) &&
           pairing->post_quantum->scheme->check(pair->post_quantum);
}

/* Signatures */

bool pair_read_context(const struct algorithm *algorithm, struct input input, struct bytes *context)
{
    const OSSL_PARAM *param =
        OSSL_PARAM_locate_const(input.options, OSSL_SIGNATURE_PARAM_CONTEXT_STRING);

    *context = (struct bytes){(const uint8_t *)"", 0};
    return (param == NULL || bytes_from_param(algorithm, param, context)) &&
           algorithm_check_length(algorithm, PROV_R_BAD_LENGTH, "context string", context->length,
                                  (struct lengths){0, MAX_CONTEXT_BYTES});
}

bool pair_post_quantum_takes_context(const struct pairing *pairing)
{
    return OSSL_PARAM_locate_const(pairing->post_quantum->scheme->signature_options,
                                   OSSL_SIGNATURE_PARAM_CONTEXT_STRING) != NULL;
}

/* What the post-quantum scheme is given. `input` points into the rest. */
struct request {
    struct input input;
    struct gathered message;
    OSSL_PARAM options[2];
};

static bool make_request(const struct key *key, struct bytes message, struct bytes context,
                         struct request *request)
{
    const struct pairing *pairing = pairing_of(key);

    request->options[0] = request->options[1] = OSSL_PARAM_construct_end();
    if (context.length != 0) {
        if (!pair_post_quantum_takes_context(pairing))
            return FAIL(key->algorithm, PROV_R_NOT_SUPPORTED, "%s has no context string",
                        pairing->post_quantum->name);
        request->options[0] = OSSL_PARAM_construct_octet_string(
            OSSL_SIGNATURE_PARAM_CONTEXT_STRING, (void *)context.data, context.length);
    }
    if (!message_whole(pairing->post_quantum, message, &request->message))
        return false;
    request->input = (struct input){request->message.bytes, request->options};
    return true;
}

/* The halves are made in memory of our own, so that a failure never hands out one without the
 * other. */
bool pair_sign(struct key *key, struct bytes message, struct bytes context, uint8_t *signature,
               size_t *length)
{
    const struct pairing *pairing = pairing_of(key);
    const struct pair *pair = key->state;
    uint8_t *post_quantum = OPENSSL_malloc(key->algorithm->signature.most);
    struct request request;

    if (post_quantum == NULL)
        return FAIL_MEMORY(key->algorithm);

    uint8_t *classical = post_quantum + pairing->post_quantum->signature.most;
    struct parts parts = {{post_quantum, 0}, {classical, 0}};
    bool ok = make_request(key, message, context, &request) &&
              pairing->post_quantum->scheme->sign(pair->post_quantum, request.input, post_quantum,
                                                  &parts.post_quantum.length) &&
              classical_sign(&pairing->classical, pair->classical, message, classical,
                             &parts.classical.length);
    if (ok) {
        join(pairing, parts, signature);
        *length = joined_length(pairing, parts);
    }
    OPENSSL_clear_free(post_quantum, key->algorithm->signature.most);
    return ok;
}

bool pair_verify(struct key *key, struct bytes message, struct bytes context,
                 struct bytes signature)
{
    const struct pairing *pairing = pairing_of(key);
    const struct pair *pair = key->state;
    struct request request;
    struct parts parts;

    return make_request(key, message, context, &request) &&
           pair_split(key->algorithm, "signature", signature, pairing->post_quantum->signature,
                      &parts) &&
           pairing->post_quantum->scheme->verify(pair->post_quantum, request.input,
                                                 parts.post_quantum) &&
           classical_verify(&pairing->classical, pair->classical, message, parts.classical);
}
