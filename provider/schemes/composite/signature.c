#include "schemes/composite/signature.h"

#include "core/options.h"
#include "core/provider.h"
#include "operations/message.h"
#include "schemes/classical/classical.h"

#include <openssl/core_names.h>
#include <stdio.h>
#include <string.h>

const OSSL_PARAM context_string_only[] = {
    OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, NULL, 0), OSSL_PARAM_END};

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

bool pair_open_signatures(struct algorithm *algorithm, struct pairing *pairing)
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

static const struct scheme *post_quantum_scheme(const struct key *key)
{
    return pairing_of(key)->of[POST_QUANTUM]->scheme;
}

bool pair_check(struct key *key)
{
    return classical_scheme.check(pair_part(key, CLASSICAL)) &&
           pair_relay(key, POST_QUANTUM,
                      post_quantum_scheme(key)->check(pair_part(key, POST_QUANTUM)));
}

bool pair_read_context(const struct algorithm *algorithm, struct input input, struct bytes *context)
{
    *context = param_value(input.options, OSSL_SIGNATURE_PARAM_CONTEXT_STRING);
    return algorithm_check_length(algorithm, PROV_R_BAD_LENGTH, "context string", context->length,
                                  (struct lengths){0, MAX_CONTEXT_BYTES});
}

bool pair_post_quantum_takes_context(const struct key *key)
{
    return OSSL_PARAM_locate_const(post_quantum_scheme(key)->signature_options,
                                   OSSL_SIGNATURE_PARAM_CONTEXT_STRING) != NULL;
}

/* What the post-quantum scheme is given. `gathered` points at `options`. */
struct request {
    struct gathered gathered;
    OSSL_PARAM options[2];
};

static bool make_request(const struct key *key, struct bytes message, struct bytes context,
                         struct request *request)
{
    const struct key *half = pair_part(key, POST_QUANTUM);

    request->options[0] = request->options[1] = OSSL_PARAM_construct_end();
    if (context.length != 0) {
        if (!pair_post_quantum_takes_context(key))
            return FAIL(key->algorithm, PROV_R_NOT_SUPPORTED, "%s has no context string",
                        half->algorithm->name);
        request->options[0] = OSSL_PARAM_construct_octet_string(
            OSSL_SIGNATURE_PARAM_CONTEXT_STRING, (void *)context.data, context.length);
    }
    return message_whole(half, request->options, message, &request->gathered);
}

/* The halves are made in memory of our own, so that a failure never hands out one without the
 * other. */
bool pair_sign(struct key *key, struct input input, struct bytes context, uint8_t *signature,
               size_t *length)
{
    const struct pairing *pairing = pairing_of(key);
    uint8_t *post_quantum = OPENSSL_malloc(key->algorithm->signature.most);
    struct request request = {0};

    if (post_quantum == NULL)
        return FAIL_MEMORY(key->algorithm);

    uint8_t *classical = post_quantum + pairing->of[POST_QUANTUM]->signature.most;
    struct parts parts = {{{post_quantum, 0}, {classical, 0}}};
    bool ok = make_request(key, input.message, context, &request) &&
              pair_relay(key, POST_QUANTUM,
                         post_quantum_scheme(key)->sign(pair_part(key, POST_QUANTUM),
                                                        request.gathered.input, post_quantum,
                                                        &parts.of[POST_QUANTUM].length)) &&
              classical_scheme.sign(pair_part(key, CLASSICAL), input, classical,
                                    &parts.of[CLASSICAL].length);
    if (ok) {
        pair_join(pairing, parts, signature);
        *length = pair_joined_length(pairing, parts);
    }
    OPENSSL_clear_free(post_quantum, key->algorithm->signature.most);
    return ok;
}

bool pair_verify(struct key *key, struct input input, struct bytes context, struct bytes signature)
{
    struct key *half = pair_part(key, POST_QUANTUM);
    struct request request = {0};
    struct parts parts;

    return make_request(key, input.message, context, &request) &&
           pair_split(key->algorithm, "signature", signature, half->algorithm->signature, &parts) &&
           pair_relay(key, POST_QUANTUM,
                      post_quantum_scheme(key)->verify(half, request.gathered.input,
                                                       parts.of[POST_QUANTUM])) &&
           classical_scheme.verify(pair_part(key, CLASSICAL), input, parts.of[CLASSICAL]);
}
