/* A post-quantum and a classical signature as one, in two constructions.
 *
 * Composite ML-DSA (draft-ietf-lamps-pq-composite-sigs-19), and CROSS like it, have LAYOUT_PLAIN.
 * Both halves sign
 *
 *   M' = Prefix || Label || len(ctx) || ctx || PH(M)
 *
 * so neither is a signature of M, nor fits another composite. oqs-provider's hybrids have
 * LAYOUT_OQS. Both halves sign the message as it is, so each is also a valid signature alone. */
#include "core/options.h"
#include "core/provider.h"
#include "operations/message.h"
#include "schemes/classical/classical.h"
#include "schemes/oqs_encoding.h"
#include "schemes/pair.h"
#include "schemes/prehash.h"

#include <openssl/core_names.h>
#include <stdio.h>
#include <string.h>

#define PREFIX "CompositeAlgorithmSignatures2025"
#define LABEL_START "COMPSIG-"

enum { POST_QUANTUM = FIRST, CLASSICAL = SECOND, MAX_CONTEXT_BYTES = 255 };
enum { LONG_PREHASH_BYTES = 64 }; /* SHA512, and as much of SHAKE256 */

const OSSL_PARAM context_string_only[] = {
    OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, NULL, 0), OSSL_PARAM_END};

/* Rows */

static bool open_post_quantum(const struct algorithm *algorithm, struct pairing *pairing)
{
    for (const struct algorithm *row = algorithm->provider->algorithms; row < algorithm; row++) {
        if (strcmp(row->name, pairing->words.variants[POST_QUANTUM]) == 0) {
            pairing->of[POST_QUANTUM] = row;
            return row->scheme != NULL;
        }
    }
    return mldsa_open(&pairing->own[POST_QUANTUM], pairing->layout == LAYOUT_PLAIN);
}

static bool open_parts(struct algorithm *algorithm, struct pairing *pairing)
{
    char *digest = pairing->words.digest;

    _Static_assert(WORD_BYTES == 39 + 1, "the widths below leave room for a terminator");
    (void)sscanf(algorithm->variant, "%39s %39s %39s %39s %39s",
                 pairing->words.variants[POST_QUANTUM], pairing->words.variants[CLASSICAL], digest,
                 pairing->words.prehash, pairing->words.label);
    return open_post_quantum(algorithm, pairing) &&
           classical_open(&pairing->own[CLASSICAL], strcmp(digest, "-") != 0 ? digest : NULL,
                          pairing->layout == LAYOUT_OQS);
}

static bool open_composite(struct algorithm *algorithm)
{
    if (!pair_open(algorithm, LAYOUT_PLAIN, open_parts))
        return false;

    struct pairing *pairing = algorithm->detail;
    if (pairing->words.label[0] == '\0')
        (void)OPENSSL_strlcpy(pairing->words.label, algorithm->name, sizeof pairing->words.label);
    algorithm->prehash = pairing->words.prehash;
    algorithm->digest_bytes = strcmp(algorithm->prehash, "SHA256") == 0 ? 32 : LONG_PREHASH_BYTES;
    return true;
}

static bool open_hybrid(struct algorithm *algorithm)
{
    return pair_open(algorithm, LAYOUT_OQS, open_parts);
}

/* Keys */

static const struct scheme *post_quantum_scheme(const struct key *key)
{
    return pairing_of(key)->of[POST_QUANTUM]->scheme;
}

static bool check(struct key *key)
{
    return classical_scheme.check(pair_part(key, CLASSICAL)) &&
           pair_relay(key, POST_QUANTUM,
                      post_quantum_scheme(key)->check(pair_part(key, POST_QUANTUM)));
}

/* In a hybrid's file, only the post-quantum half's public key follows the secret key. */
static bool encode_private(const struct key *key, struct buffer *out)
{
    struct key stored = *key;

    stored.public_key = pair_part(key, POST_QUANTUM)->public_key;
    return oqs_encode_private(&stored, out);
}

static bool decode_private(struct key *key, struct bytes der)
{
    const struct algorithm *post_quantum = pairing_of(key)->of[POST_QUANTUM];
    size_t secret_bytes = post_quantum->secret_key.most;
    size_t public_bytes = post_quantum->public_key.most;
    struct bytes content;
    struct parts parts;

    if (!oqs_unwrap_private(key->algorithm, der, &content) ||
        !pair_split(key->algorithm, "private key", content,
                    (struct lengths){secret_bytes, secret_bytes + public_bytes}, &parts))
        return false;
    if (parts.of[POST_QUANTUM].length != secret_bytes + public_bytes)
        return key_fill(key, content, NO_BYTES);
    /* key_fill would want the whole public key, and this is only a part of it. */
    content.length -= public_bytes;
    const struct parts public_key = {{{content.data + content.length, public_bytes}, NO_BYTES}};
    return algorithm_check_length(key->algorithm, PROV_R_INVALID_KEY_LENGTH, "private key",
                                  content.length, key->algorithm->secret_key) &&
           key_set_secret(key, content) && pair_prepare_with(key, public_key);
}

/* Signatures */

/* What each half is given. The first two point into the rest. */
struct request {
    struct input classical;
    struct gathered post_quantum;
    OSSL_PARAM options[2];
    char representative[sizeof PREFIX LABEL_START + WORD_BYTES + 1 + MAX_CONTEXT_BYTES +
                        MAX_DIGEST_BYTES];
};

/* Puts M' in the place of the message's hash. Returns the label in it. */
static struct bytes represent(const struct key *key, struct bytes context, struct request *request)
{
    const struct bytes hash = request->classical.message;
    char *start = request->representative;
    char *label = stpcpy(start, PREFIX);
    char *next = stpcpy(stpcpy(label, LABEL_START), pairing_of(key)->words.label);
    const size_t label_bytes = (size_t)(next - label);

    *next++ = (char)context.length;
    if (context.length != 0)
        next = mempcpy(next, context.data, context.length);
    next = mempcpy(next, hash.data, hash.length);
    request->classical = (struct input){.message = {(uint8_t *)start, (size_t)(next - start)}};
    return (struct bytes){(uint8_t *)label, label_bytes};
}

static bool make_request(const struct key *key, struct input input, struct request *request)
{
    const struct key *half = pair_part(key, POST_QUANTUM);
    const bool takes_context = OSSL_PARAM_locate_const(post_quantum_scheme(key)->signature_options,
                                                       OSSL_SIGNATURE_PARAM_CONTEXT_STRING) != NULL;
    struct bytes context = param_value(input.options, OSSL_SIGNATURE_PARAM_CONTEXT_STRING);

    *request = (struct request){.classical = input};
    if (!algorithm_check_length(key->algorithm, PROV_R_BAD_LENGTH, "context string", context.length,
                                (struct lengths){0, MAX_CONTEXT_BYTES}))
        return false;
    /* In a composite, ML-DSA takes the label as its context too. CROSS has no context. */
    if (pairing_of(key)->layout == LAYOUT_PLAIN)
        context = represent(key, context, request);
    else if (context.length != 0 && !takes_context)
        return FAIL(key->algorithm, PROV_R_NOT_SUPPORTED, "%s has no context string",
                    half->algorithm->name);
    if (context.length != 0 && takes_context)
        request->options[0] = OSSL_PARAM_construct_octet_string(
            OSSL_SIGNATURE_PARAM_CONTEXT_STRING, (void *)context.data, context.length);
    return message_whole(half, request->options, request->classical.message,
                         &request->post_quantum);
}

/* The halves are made in memory of our own, so that a failure never hands out one without the
 * other. */
static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    const struct pairing *pairing = pairing_of(key);
    uint8_t *post_quantum = OPENSSL_malloc(key->algorithm->signature.most);
    struct request request;

    if (post_quantum == NULL)
        return FAIL_MEMORY(key->algorithm);

    uint8_t *classical = post_quantum + pairing->of[POST_QUANTUM]->signature.most;
    struct parts parts = {{{post_quantum, 0}, {classical, 0}}};
    bool ok = make_request(key, input, &request) &&
              pair_relay(key, POST_QUANTUM,
                         post_quantum_scheme(key)->sign(pair_part(key, POST_QUANTUM),
                                                        request.post_quantum.input, post_quantum,
                                                        &parts.of[POST_QUANTUM].length)) &&
              classical_scheme.sign(pair_part(key, CLASSICAL), request.classical, classical,
                                    &parts.of[CLASSICAL].length);
    if (ok) {
        pair_join(pairing, parts, signature);
        *length = pair_joined_length(pairing, parts);
    }
    OPENSSL_clear_free(post_quantum, key->algorithm->signature.most);
    return ok;
}

static bool verify(struct key *key, struct input input, struct bytes signature)
{
    struct key *half = pair_part(key, POST_QUANTUM);
    struct request request;
    struct parts parts;

    return make_request(key, input, &request) &&
           pair_split(key->algorithm, "signature", signature, half->algorithm->signature, &parts) &&
           pair_relay(key, POST_QUANTUM,
                      post_quantum_scheme(key)->verify(half, request.post_quantum.input,
                                                       parts.of[POST_QUANTUM])) &&
           classical_scheme.verify(pair_part(key, CLASSICAL), request.classical,
                                   parts.of[CLASSICAL]);
}

const struct scheme composite_scheme = {
    .open = open_composite,
    .close = pair_close,
    .generate = pair_generate,
    .prepare = pair_prepare,
    .check = check,
    .free_state = pair_free_state,
    .digester = &prehash_digester,
    .signature_options = context_string_only,
    /* The draft has its own pre-hash. No other verifier would expect a second one. */
    .refuses_digest = true,
    .tls_on_request = true,
    .sign = sign,
    .verify = verify,
};

const struct scheme hybrid_scheme = {
    .open = open_hybrid,
    .close = pair_close,
    .generate = pair_generate,
    .prepare = pair_prepare,
    .check = check,
    .free_state = pair_free_state,
    .encode_private = encode_private,
    .decode_private = decode_private,
    .signature_options = context_string_only,
    .tls_on_request = true,
    .sign = sign,
    .verify = verify,
};
