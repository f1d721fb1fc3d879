/* HSS, XMSS and XMSS^MT from libstateful, behind a state and a log that let no index sign twice. */
#include "scheme.h"

#include "core/oid.h"
#include "schemes/oqs_encoding.h"
#include "schemes/stateful/actions.h"
#include "schemes/stateful/ledger.h"
#include "schemes/stateful/message.h"
#include "schemes/stateful/status.h"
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
    struct bytes rest = BYTES_OF(*public_key);
    struct bytes inner;

    if (*rest.data != V_ASN1_OCTET_STRING)
        return;
    (void)ERR_set_mark();
    if (der_take(&rest, V_ASN1_OCTET_STRING, &inner) && rest.length == 0) {
        memmove(public_key->data, inner.data, inner.length);
        public_key->length = inner.length;
    }
    (void)ERR_pop_to_mark();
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

/* Leaves the state's range at an index that may be used. */
static bool find_index(struct ledger *ledger, const struct private_half *half)
{
    const struct range *range = &ledger->file.state.range;

    if (!ledger_consult(ledger) || !ledger_require_index(ledger))
        return false;
    ledger_warn_of_skip(ledger);
    return range->next >= half->first_unused ||
           FAIL_STATE(&ledger->file, "has gone back to index %" PRIu64 ", as a restored copy would",
                      range->next);
}

/* The only call that signs. The trees and the message come first, so that interrupting either loses
 * nothing. The engine verifies what it made, since a fault in a lower tree would make the leaf
 * above it sign a second value. */
static bool spend_and_sign(struct ledger *ledger, struct private_half *half,
                           stateful_signer *signer, struct input input, uint8_t *signature)
{
    const struct algorithm *algorithm = ledger->file.algorithm;
    uint64_t index = ledger->file.state.range.next;
    struct message_digest digest;

    if (!message_hash(algorithm, &half->secret.params, signer, index, input, &digest) ||
        !ledger_spend(ledger, &digest))
        return false;
    half->first_unused = index + 1;
    return engine_succeeded(algorithm, PROV_R_FAILED_TO_SIGN,
                            stateful_hazardous_sign_hash_at(signer, index, signature,
                                                            &digest.salted,
                                                            half->secret.public_key.data));
}

static bool sign_locked(struct ledger *ledger, struct private_half *half, struct input input,
                        uint8_t *signature)
{
    const struct stateful_caller caller = caller_among(input.options);
    stateful_signer *signer = atomic_exchange(&half->idle_signer, NULL);

    if (signer == NULL)
        signer = trees_load(ledger->file.algorithm, &half->secret);
    stateful_signer_watch(signer, caller.progress, caller.context);

    bool ok = signer != NULL && spend_and_sign(ledger, half, signer, input, signature);
    if (ok && stateful_cache_worth_storing(signer))
        trees_store(signer, &ledger->file);
    stateful_signer_free(atomic_exchange(&half->idle_signer, signer));
    return ok;
}

static bool sign(struct key *key, struct input input, uint8_t *signature, size_t *length)
{
    struct private_half *half = key->state;
    struct ledger ledger;

    if (!ledger_open(&ledger, key->algorithm, half->secret.state_path, half->secret.id,
                     STATE_CHANGE))
        return false;

    bool ok = find_index(&ledger, half) && sign_locked(&ledger, half, input, signature);
    ledger_close(&ledger);
    if (ok)
        *length = key->signature_bytes;
    return ok;
}

static bool describe(const struct key *key, BIO *out)
{
    const struct private_half *half = key->state;
    stateful_key_info info;

    if (half != NULL)
        return status_print(key->algorithm, &half->secret, out);
    return inspect(key, &info) &&
           BIO_printf(out, "%s: %s\nlevels: %u\n",
                      scheme_of(key->algorithm) == STATEFUL_HSS ? "top level" : "parameters",
                      info.name, info.levels) > 0;
}

static bool get_params(const struct key *key, OSSL_PARAM params[])
{
    const struct private_half *half = key->state;

    return half == NULL || status_answer(key->algorithm, &half->secret, params);
}

/* OpenSSL 4.1, if built with enable-lms, has a verifier named LMS under the OID of our HSS. The two
 * then share their names, and a property query sends its keys to us. It takes the bare LMS of RFC
 * 8554, without the word that starts an HSS key or signature. What follows keeps that working,
 * where OpenSSL has it. */
enum { WORD_BYTES = 4, SHORT_KEY_BYTES = 48, LONG_KEY_BYTES = 56 };

static const uint8_t one_level[WORD_BYTES] = {0, 0, 0, 1};

static bool stands_in(const struct key *key)
{
    return OPENSSL_HAS_LMS && strcmp(key->algorithm->name, "HSS") == 0;
}

/* Also takes a bare LMS public key. */
static bool import(struct key *key, struct bytes secret_key, struct bytes public_key)
{
    uint8_t whole[WORD_BYTES + LONG_KEY_BYTES];

    if (stands_in(key) && public_key.data != NULL &&
        (public_key.length == SHORT_KEY_BYTES || public_key.length == LONG_KEY_BYTES)) {
        memcpy(mempcpy(whole, one_level, WORD_BYTES), public_key.data, public_key.length);
        public_key = (struct bytes){whole, WORD_BYTES + public_key.length};
    }
    return key_fill(key, secret_key, public_key);
}

/* Also takes a bare LMS signature. */
static bool verify(struct key *key, struct input input, struct bytes signature)
{
    size_t length = WORD_BYTES + signature.length;

    /* A bare signature is three words, and hashes of 24 or 32 bytes. */
    if (!stands_in(key) || signature.length % 8 != WORD_BYTES ||
        memcmp(key_public(key).data, one_level, WORD_BYTES) != 0)
        return message_verify(key, input, signature);

    uint8_t *whole = OPENSSL_zalloc(length); /* which starts with the count of signed keys, 0 */
    if (whole == NULL)
        return FAIL_MEMORY(key->algorithm);
    memcpy(whole + WORD_BYTES, signature.data, signature.length);

    bool valid = message_verify(key, input, (struct bytes){whole, length});
    OPENSSL_free(whole);
    return valid;
}

static const OSSL_PARAM signature_options[] = {
    OSSL_PARAM_octet_ptr(STATEFUL_OPTION_CALLER, NULL, 0), OSSL_PARAM_END};

const struct scheme stateful_keys_scheme = {
    .open = open_row,
    .keygen_options = stateful_keygen_options,
    .generate = stateful_keygen,
    .import = import,
    .prepare = prepare,
    .check = check,
    .free_state = free_state,
    .describe = describe,
    .get_params = get_params,
    .reading = READS_ONCE,
    .signature_options = signature_options,
    .refuses_digest = true,
    .why_no_handshake = "a stateful key signs certificates, CRLs and files, and never handshakes, "
                        "since any client could use up its indexes",
    .sign = sign,
    .verify = verify,
};
