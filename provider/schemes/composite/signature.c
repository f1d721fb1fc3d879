/* Signing and verifying with both halves. */
#include "core/options.h"
#include "operations/message.h"
#include "schemes/composite/pair.h"

#include <openssl/core_names.h>
#include <openssl/params.h>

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

/* What the post-quantum scheme is given. `message` points at `options`. */
struct request {
    struct gathered message;
    OSSL_PARAM options[2];
};

static bool make_request(const struct key *key, struct bytes message, struct bytes context,
                         struct request *request)
{
    const struct pairing *pairing = pairing_of(key);
    const struct pair *pair = key->state;

    request->options[0] = request->options[1] = OSSL_PARAM_construct_end();
    if (context.length != 0) {
        if (!pair_post_quantum_takes_context(pairing))
            return FAIL(key->algorithm, PROV_R_NOT_SUPPORTED, "%s has no context string",
                        pairing->post_quantum->name);
        request->options[0] = OSSL_PARAM_construct_octet_string(
            OSSL_SIGNATURE_PARAM_CONTEXT_STRING, (void *)context.data, context.length);
    }
    return message_whole(pair->post_quantum, request->options, message, &request->message);
}

/* The halves are made in memory of our own, so that a failure never hands out one without the
 * other. */
bool pair_sign(struct key *key, struct bytes message, struct bytes context, uint8_t *signature,
               size_t *length)
{
    const struct pairing *pairing = pairing_of(key);
    const struct pair *pair = key->state;
    uint8_t *post_quantum = OPENSSL_malloc(key->algorithm->signature.most);
    struct request request = {0};

    if (post_quantum == NULL)
        return FAIL_MEMORY(key->algorithm);

    uint8_t *classical = post_quantum + pairing->post_quantum->signature.most;
    struct parts parts = {{post_quantum, 0}, {classical, 0}};
    bool ok =
        make_request(key, message, context, &request) &&
        pair_relay(key,
                   pairing->post_quantum->scheme->sign(pair->post_quantum, request.message.input,
                                                       post_quantum, &parts.post_quantum.length)) &&
        classical_sign(&pairing->classical, pair->classical, message, classical,
                       &parts.classical.length);
    if (ok) {
        pair_join(pairing, parts, signature);
        *length = pair_joined_length(pairing, parts);
    }
    OPENSSL_clear_free(post_quantum, key->algorithm->signature.most);
    return ok;
}

bool pair_verify_post_quantum(struct key *key, struct bytes message, struct bytes context,
                              struct bytes signature, struct bytes *classical)
{
    const struct pairing *pairing = pairing_of(key);
    const struct pair *pair = key->state;
    struct request request = {0};
    struct parts parts;

    if (!make_request(key, message, context, &request) ||
        !pair_split(key->algorithm, "signature", signature, pairing->post_quantum->signature,
                    &parts))
        return false;
    *classical = parts.classical;
    return pair_relay(key, pairing->post_quantum->scheme->verify(
                               pair->post_quantum, request.message.input, parts.post_quantum));
}

bool pair_verify_classical(const struct key *key, struct bytes message, struct bytes classical)
{
    const struct pair *pair = key->state;

    return classical_verify(&pairing_of(key)->classical, pair->classical, message, classical);
}
