/* Composite ML-DSA (draft-ietf-lamps-pq-composite-sigs-19), and CROSS in the same construction.
 * Both halves sign
 *
 *   M' = Prefix || Label || len(ctx) || ctx || PH(M)
 *
 * so neither is a signature of M, nor fits another composite. */
#include "schemes/composite/signature.h"
#include "schemes/prehash.h"

#include <string.h>

#define PREFIX "CompositeAlgorithmSignatures2025"
#define LABEL_START "COMPSIG-"

enum { LONG_PREHASH_BYTES = 64 }; /* SHA512, and as much of SHAKE256 */

static bool open_row(struct algorithm *algorithm)
{
    if (!pair_open(algorithm, LAYOUT_PLAIN, pair_open_signatures))
        return false;

    struct pairing *pairing = algorithm->detail;
    if (pairing->words.label[0] == '\0')
        (void)OPENSSL_strlcpy(pairing->words.label, algorithm->name, sizeof pairing->words.label);
    algorithm->prehash = pairing->words.prehash;
    algorithm->digest_bytes = strcmp(algorithm->prehash, "SHA256") == 0 ? 32 : LONG_PREHASH_BYTES;
    return true;
}

/* M', and the context of the post-quantum half. Both point into `room`. */
struct representative {
    struct input input;
    struct bytes context;
    char room[sizeof PREFIX LABEL_START + WORD_BYTES + 1 + MAX_CONTEXT_BYTES + MAX_DIGEST_BYTES];
};

static bool represent(const struct key *key, struct input input, struct representative *out)
{
    struct bytes context;

    if (!pair_read_context(key->algorithm, input, &context))
        return false;

    char *label = stpcpy(out->room, PREFIX);
    char *next = stpcpy(stpcpy(label, LABEL_START), pairing_of(key)->words.label);
    /* ML-DSA takes the label as its context too. CROSS has no context. */
    out->context = pair_post_quantum_takes_context(key)
                       ? (struct bytes){(uint8_t *)label, (size_t)(next - label)}
                       : NO_BYTES;
    *next++ = (char)context.length;
    if (context.length != 0)
        next = mempcpy(next, context.data, context.length);
    next = mempcpy(next, input.message.data, input.message.length);
    out->input = (struct input){.message = {(uint8_t *)out->room, (size_t)(next - out->room)}};
    return true;
}

static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    struct representative signed_part;

    return represent(key, input, &signed_part) &&
           pair_sign(key, signed_part.input, signed_part.context, signature, length);
}

static bool verify(struct key *key, struct input input, struct bytes signature)
{
    struct representative signed_part;

    return represent(key, input, &signed_part) &&
           pair_verify(key, signed_part.input, signed_part.context, signature);
}

const struct scheme composite_scheme = {
    .open = open_row,
    .close = pair_close,
    .generate = pair_generate,
    .prepare = pair_prepare,
    .check = pair_check,
    .free_state = pair_free_state,
    .digester = &prehash_digester,
    .signature_options = context_string_only,
    /* The draft has its own pre-hash. No other verifier would expect a second one. */
    .refuses_digest = true,
    .tls_on_request = true,
    .sign = sign,
    .verify = verify,
};
