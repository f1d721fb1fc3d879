/* Composite ML-DSA (draft-ietf-lamps-pq-composite-sigs-19), and CROSS in the same construction.
 * Both halves sign
 *
 *   M' = Prefix || Label || len(ctx) || ctx || PH(M)
 *
 * so neither is a signature of M, nor fits another composite. */
#include "core/provider.h"
#include "schemes/composite_mldsa.h"
#include "schemes/composite_pair.h"

#include <string.h>

#define PREFIX "CompositeAlgorithmSignatures2025"
#define LABEL_START "COMPSIG-"

enum { LONG_PREHASH_BYTES = 64 }; /* SHA512, and as much of SHAKE256 */

static bool open_row(struct algorithm *algorithm)
{
    if (!pair_open(algorithm, LAYOUT_DRAFT))
        return false;

    struct pairing *pairing = algorithm->detail;
    if (pairing->words.label[0] == '\0')
        (void)OPENSSL_strlcpy(pairing->words.label, algorithm->name, sizeof pairing->words.label);
    algorithm->digest_bytes =
        strcmp(pairing->words.prehash, "SHA256") == 0 ? 32 : LONG_PREHASH_BYTES;
    return true;
}

/* M', and the context of the post-quantum half. Both point into `room`. */
struct representative {
    struct bytes message;
    struct bytes context;
    char room[sizeof PREFIX LABEL_START + WORD_BYTES + 1 + MAX_CONTEXT_BYTES + MAX_DIGEST_BYTES];
};

static bool represent(const struct key *key, struct input input, struct representative *out)
{
    const struct pairing *pairing = pairing_of(key);
    struct bytes context;

    if (!pair_read_context(key->algorithm, input, &context))
        return false;

    char *label = stpcpy(out->room, PREFIX);
    char *next = stpcpy(stpcpy(label, LABEL_START), pairing->words.label);
    /* ML-DSA takes the label as its context too. CROSS has no context. */
    out->context = pair_post_quantum_takes_context(pairing)
                       ? (struct bytes){(uint8_t *)label, (size_t)(next - label)}
                       : NO_BYTES;
    *next++ = (char)context.length;
    next = mempcpy(next, context.data, context.length);
    next = mempcpy(next, input.message.data, input.message.length);
    out->message = (struct bytes){(uint8_t *)out->room, (size_t)(next - out->room)};
    return true;
}

static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    struct representative signed_part;

    return represent(key, input, &signed_part) &&
           pair_sign(key, signed_part.message, signed_part.context, signature, length);
}

static bool verify(struct key *key, struct input input, struct bytes signature)
{
    struct representative signed_part;

    return represent(key, input, &signed_part) &&
           pair_verify(key, signed_part.message, signed_part.context, signature);
}

static void end_prehash(void *state)
{
    EVP_MD_CTX_free(state);
}

static void *start_prehash(const struct algorithm *algorithm)
{
    const struct pairing *pairing = algorithm->detail;
    EVP_MD *hash = EVP_MD_fetch(algorithm->provider->library, pairing->words.prehash, NULL);
    EVP_MD_CTX *state = hash != NULL ? EVP_MD_CTX_new() : NULL;
    bool ok = state != NULL && EVP_DigestInit_ex2(state, hash, NULL);

    EVP_MD_free(hash);
    if (ok)
        return state;
    end_prehash(state);
    return NULL;
}

static void *copy_prehash(const void *state)
{
    EVP_MD_CTX *copy = EVP_MD_CTX_new();

    if (copy != NULL && EVP_MD_CTX_copy_ex(copy, state))
        return copy;
    end_prehash(copy);
    return NULL;
}

static bool add_to_prehash(void *state, struct bytes piece)
{
    return EVP_DigestUpdate(state, piece.data, piece.length);
}

static bool finish_prehash(void *state, uint8_t *digest)
{
    if (EVP_MD_get_flags(EVP_MD_CTX_get0_md(state)) & EVP_MD_FLAG_XOF)
        return EVP_DigestFinalXOF(state, digest, LONG_PREHASH_BYTES);
    return EVP_DigestFinal_ex(state, digest, NULL);
}

static const struct digester prehash = {start_prehash, copy_prehash, add_to_prehash, finish_prehash,
                                        end_prehash};

const struct scheme composite_scheme = {
    .open = open_row,
    .close = pair_close,
    .generate = pair_generate,
    .prepare = pair_prepare,
    .check = pair_check,
    .free_state = pair_free_state,
    .digester = &prehash,
    .signature_options = context_string_only,
    /* The draft has its own pre-hash. No other verifier would expect a second one. */
    .refuses_digest = true,
    .tls_on_request = true,
    .sign = sign,
    .verify = verify,
};
