/* HSS, XMSS and XMSS^MT from libstateful, behind a state file that lets no index sign twice. */
#include "scheme.h"

#include "schemes/stateful/keygen.h"
#include "schemes/stateful/trees.h"

#include <inttypes.h>
#include <openssl/asn1.h>
#include <stdatomic.h>
#include <string.h>

enum { OCTET_STRING_HEADER_BYTES = 3 };

/* What a key with a private half keeps between signatures. It needs no lock that a fork could leave
 * held: the state's keeps threads apart, and a child that finds no signer here loads another. */
struct private_half {
    struct secret secret;
    _Atomic(stateful_signer *) idle_signer;
    _Atomic(uint64_t) first_unused; /* every index that this object has used is lower */
};

static bool open_row(struct algorithm *algorithm)
{
    algorithm->public_key =
        (struct lengths){1, STATEFUL_MAX_PUBLIC_KEY_BYTES + OCTET_STRING_HEADER_BYTES};
    algorithm->secret_key = (struct lengths){1, SECRET_MAX_BYTES};
    algorithm->signature = (struct lengths){1, STATEFUL_MAX_SIGNATURE_BYTES};
    return true;
}

/* Encoders from before RFC 9802 put an OCTET STRING around the key, which itself starts with 0. */
static void unwrap(struct buffer *public_key)
{
    const uint8_t *next = public_key->data;

    if (*next != V_ASN1_OCTET_STRING)
        return;
    (void)ERR_set_mark();
    ASN1_OCTET_STRING *inner = d2i_ASN1_OCTET_STRING(NULL, &next, (long)public_key->length);
    (void)ERR_pop_to_mark();
    if (inner != NULL && next == public_key->data + public_key->length) {
        public_key->length = (size_t)ASN1_STRING_length(inner);
        memmove(public_key->data, next - public_key->length, public_key->length);
    }
    ASN1_OCTET_STRING_free(inner);
}

static bool inspect(const struct key *key, stateful_key_info *info)
{
    return engine_succeeded(key->algorithm, PROV_R_INVALID_KEY,
                            stateful_inspect_public_key(info, scheme_of(key->algorithm),
                                                        key->public_key.data,
                                                        key->public_key.length));
}

static unsigned category_of(const stateful_key_info *info)
{
    if (info->hash == STATEFUL_SHAKE128)
        return 2;
    return info->n == 24 ? 3 : 5;
}

static bool prepare_private(struct key *key)
{
    struct private_half *half = OPENSSL_zalloc(sizeof *half);

    key->state = half;
    if (half == NULL)
        return FAIL_MEMORY(key->algorithm);
    return secret_read(&half->secret, key->algorithm, key_secret(key)) &&
           key_adopt_public(key, half->secret.public_key);
}

/* Opens no file, so a key without its state still loads, verifies and gives its public half. */
static bool prepare(struct key *key)
{
    stateful_key_info info;

    if (key->public_key.data != NULL)
        unwrap(&key->public_key);
    if ((key->secret_key.data != NULL && !prepare_private(key)) || !inspect(key, &info))
        return false;

    const struct private_half *half = key->state;
    key->signature_bytes =
        half != NULL ? half->secret.params.signature_bytes : info.max_signature_bytes;
    key->category = category_of(&info);
    return true;
}

static void free_state(struct key *key)
{
    struct private_half *half = key->state;

    stateful_signer_free(half->idle_signer);
    OPENSSL_clear_free(half, sizeof *half);
}

/* Derives the public key again, since a trial signature would spend an index. */
static bool check(struct key *key)
{
    const struct private_half *half = key->state;
    stateful_signer *signer = trees_load(key->algorithm, &half->secret);
    uint8_t derived[STATEFUL_MAX_PUBLIC_KEY_BYTES];
    bool ok = signer != NULL &&
              engine_succeeded(key->algorithm, PROV_R_INVALID_KEY,
                               stateful_public_key(signer, derived)) &&
              key_adopt_public(key, (struct bytes){derived, half->secret.params.public_key_bytes});

    stateful_signer_free(signer);
    return ok;
}

static bool verify(struct key *key, struct input input, struct bytes signature)
{
    return engine_succeeded(key->algorithm, PROV_R_INVALID_DATA,
                            stateful_verify(scheme_of(key->algorithm), signature.data,
                                            signature.length, input.message.data,
                                            input.message.length, key->public_key.data,
                                            key->public_key.length));
}

/* Leaves the state's range at an index that may be used. */
static bool find_index(struct state_file *file, struct private_half *half)
{
    struct range *range = &file->state.range;
    uint64_t recorded = range->next;

    if (!anchor_consult(file->algorithm, &file->state.anchor, range))
        return false;
    if (range->next != recorded)
        error_warn("the state %s was behind its TPM, after a crash or a restore: going on from "
                   "index %" PRIu64 " in place of %" PRIu64,
                   file->path, range->next, recorded);
    if (range_size(*range) == 0)
        return FAIL_STATE(file, "is exhausted: it has no index left");
    return range->next >= half->first_unused ||
           FAIL_STATE(file, "has gone back to index %" PRIu64 ", as a restored copy would",
                      range->next);
}

/* The only call that signs. The trees come first, so that interrupting a long build loses nothing.
 */
static bool spend_and_sign(struct state_file *file, struct private_half *half,
                           stateful_signer *signer, struct bytes message, uint8_t *signature)
{
    const struct algorithm *algorithm = file->algorithm;
    uint64_t index = file->state.range.next;

    if (!engine_succeeded(algorithm, PROV_R_FAILED_TO_SIGN, stateful_prepare(signer, index)) ||
        !anchor_spend(algorithm, &file->state.anchor, &file->state.range) || !state_store(file))
        return false;
    half->first_unused = index + 1;
    return engine_succeeded(
        algorithm, PROV_R_FAILED_TO_SIGN,
        stateful_hazardous_sign_at(signer, index, signature, message.data, message.length));
}

static bool sign_locked(struct state_file *file, struct private_half *half, struct bytes message,
                        uint8_t *signature)
{
    stateful_signer *signer = atomic_exchange(&half->idle_signer, NULL);

    if (signer == NULL)
        signer = trees_load(file->algorithm, &half->secret);

    bool ok = signer != NULL && spend_and_sign(file, half, signer, message, signature);
    if (ok && stateful_cache_worth_storing(signer))
        trees_store(signer, file);
    stateful_signer_free(atomic_exchange(&half->idle_signer, signer));
    return ok;
}

static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    struct private_half *half = key->state;
    struct state_file file;

    if (!state_open(&file, key->algorithm, half->secret.state_path, half->secret.id, STATE_CHANGE))
        return false;

    bool ok = find_index(&file, half) && sign_locked(&file, half, input.message, signature);
    state_close(&file);
    /* A fault in a lower tree would make the leaf above it sign a second value. */
    if (ok && verify(key, input, (struct bytes){signature, key->signature_bytes})) {
        *length = key->signature_bytes;
        return true;
    }
    OPENSSL_cleanse(signature, key->signature_bytes);
    return false;
}

/* Prints the newest error, without the algorithm's name before it. */
static bool describe_refusal(const struct algorithm *algorithm, BIO *out)
{
    const char *text = "";

    (void)ERR_peek_last_error_data(&text, NULL);
    if (strstr(text, algorithm->name) == text)
        text += strlen(algorithm->name);
    return BIO_printf(out, "cannot sign: %s\n", text + strspn(text, ": ")) > 0;
}

static bool describe_state(const struct algorithm *algorithm, const struct secret *secret, BIO *out)
{
    struct state_file file;
    struct state *state = &file.state;

    if (!state_open(&file, algorithm, secret->state_path, secret->id, STATE_READ))
        return describe_refusal(algorithm, out);

    bool answered = anchor_consult(algorithm, &state->anchor, &state->range);
    struct range range = state->range;
    char tpm[TPM_ADDRESS_ROOM];
    memcpy(tpm, state->anchor.address, sizeof tpm);
    state_close(&file); /* before the output, which may block */
    if (*tpm != '\0' && BIO_printf(out, "tpm: %s\n", tpm) <= 0)
        return false;
    return answered ? BIO_printf(out, "next index: %" PRIu64 "\nremaining: %" PRIu64 "\n",
                                 range.next, range_size(range)) > 0
                    : describe_refusal(algorithm, out);
}

/* `crosstls keys` reads these lines. */
static bool describe(const struct key *key, BIO *out)
{
    const struct private_half *half = key->state;
    stateful_key_info info;

    if (half == NULL)
        return inspect(key, &info) &&
               BIO_printf(out, "%s: %s\nlevels: %u\n",
                          scheme_of(key->algorithm) == STATEFUL_HSS ? "top level" : "parameters",
                          info.name, info.levels) > 0;

    const struct secret *secret = &half->secret;
    (void)ERR_set_mark();
    bool ok = BIO_printf(out, "parameters: %s\ncapacity: %" PRIu64 "\nstate: %s\n",
                         secret->params.name, secret->params.signatures, secret->state_path) > 0 &&
              describe_state(key->algorithm, secret, out);
    (void)ERR_pop_to_mark();
    return ok;
}

const struct scheme stateful_keys_scheme = {
    .open = open_row,
    .keygen_options = stateful_keygen_options,
    .generate = stateful_keygen,
    .prepare = prepare,
    .check = check,
    .free_state = free_state,
    .describe = describe,
    .refuses_digest = true,
    .why_no_handshake = "a stateful key signs certificates, CRLs and files, and never handshakes, "
                        "since any client could use up its indexes",
    .sign = sign,
    .verify = verify,
};
