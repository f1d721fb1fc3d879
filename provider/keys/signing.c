/* Detached signatures of files: sign and verify. */
#include "keys/action.h"
#include "keys/library.h"
#include "keys/message.h"
#include "keys/status.h"
#include "keys/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define OUR_FILES_START "crosstls "

enum { MOST_SIGNATURE_BYTES = 1 << 20, PIECE_BYTES = 1 << 16, MU_BYTES = 64 };
enum { ECDSA_SLACK = 8 }; /* by which a composite's signature may be shorter than the longest */

/* What OpenSSL's call is given: nothing if the provider reads the message for itself. */
struct input {
    uint8_t mu[MU_BYTES];
    size_t length;
};

static bool start(EVP_MD_CTX *context, const struct key_file *file, struct message *message)
{
    int takes_mu = is_ml_dsa(EVP_PKEY_get0_type_name(file->key));
    const OSSL_PARAM mu[] = {OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MU, &takes_mu), OSSL_PARAM_END};
    const cross_message_source source = {message_read, message};
    EVP_PKEY_CTX *operation = NULL;
    bool started =
        (message->signing ? EVP_DigestSignInit_ex : EVP_DigestVerifyInit_ex)(
            context, &operation, NULL, NULL, PREFER_OURS, file->key, takes_mu ? mu : NULL) > 0;

    if (started && message->signing && key_is_stateful(file->key))
        (void)show_tree_building(operation);
    if (started && (takes_mu || cross_set_message_source(operation, source)))
        return true;
    return FAIL("%s is a key of %s, which the provider does not sign with; try `openssl pkeyutl`",
                file->path, EVP_PKEY_get0_type_name(file->key));
}

/* ML-DSA may be OpenSSL's own, which reads no source. But it takes FIPS 204's mu, the hash of the
 * public key's hash, an empty context and the message. */
static bool gather(struct input *input, const struct key_file *file, struct message *message)
{
    static const uint8_t no_context[2];
    static uint8_t piece[PIECE_BYTES];
    size_t length = sizeof piece;

    input->length = is_ml_dsa(EVP_PKEY_get0_type_name(file->key)) ? MU_BYTES : 0;
    if (input->length == 0)
        return true;

    EVP_MD_CTX *hash = must(EVP_MD_CTX_new());
    bool ok = EVP_PKEY_get_raw_public_key(file->key, piece, &length) &&
              EVP_DigestInit(hash, EVP_shake256()) && EVP_DigestUpdate(hash, piece, length) &&
              EVP_DigestFinalXOF(hash, input->mu, MU_BYTES) &&
              EVP_DigestInit(hash, EVP_shake256()) && EVP_DigestUpdate(hash, input->mu, MU_BYTES) &&
              EVP_DigestUpdate(hash, no_context, sizeof no_context);
    for (uint64_t offset = 0; ok && length != 0; offset += length)
        ok = message_read(message, offset, piece, sizeof piece, &length) &&
             EVP_DigestUpdate(hash, piece, length);
    ok = ok && EVP_DigestFinalXOF(hash, input->mu, MU_BYTES);
    EVP_MD_CTX_free(hash);
    return ok || (!message->failed && FAIL("cannot hash %s: %s", message->name, library_cause()));
}

/* An old signature is replaced, which is known by its name or by its length. Arguments in the wrong
 * order must not cost anything else. */
static bool may_replace(const char *out, const char *signed_file, size_t most_bytes)
{
    struct blob old;

    if (file_is_same(out, signed_file))
        return FAIL("%s is the file to sign; the signature needs a file of its own", out);
    if (!file_read(out, MOST_SIGNATURE_BYTES, &old) && errno != EFBIG)
        return errno == ENOENT || FAIL("cannot write %s: %m", out);

    const bool named = path_ends_with(out, "sig") || path_ends_with(out, "signature");
    const bool fits = old.length <= most_bytes && old.length + ECDSA_SLACK >= most_bytes;
    bool precious = old.data == NULL || !(old.length == 0 || fits || named) ||
                    holds_key_or_certificate(old) ||
                    (old.length >= strlen(OUR_FILES_START) &&
                     memcmp(old.data, OUR_FILES_START, strlen(OUR_FILES_START)) == 0) ||
                    (path_ends_with(signed_file, ".sig") && !path_ends_with(out, ".sig"));
    blob_wipe(&old);
    return !precious || FAIL("%s exists and is no signature, so it is not overwritten", out);
}

/* Opens a pipe or a device. For a file, leaves `*stream` negative and tries that the signature
 * fits, before an index is spent on it. */
static bool prepare_output(const struct request *request, struct blob room, int *stream)
{
    const char *out = request->options[OUT];
    struct stat status;

    if (strcmp(out, "-") == 0 || strcmp(out, "/dev/stdout") == 0) {
        if (isatty(STDOUT_FILENO))
            return FAIL("a signature is binary; give --out a file, or redirect the output");
        *stream = dup(STDOUT_FILENO);
    } else if (stat(out, &status) == 0 && !S_ISREG(status.st_mode)) {
        if (S_ISBLK(status.st_mode))
            return FAIL("%s is a disk, so it is not overwritten", out);
        *stream = open(out, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    } else {
        return may_replace(out, request->arguments[1], room.length) && file_would_fit(out, room);
    }
    return *stream >= 0 || FAIL("cannot write %s: %m", out);
}

static bool deliver(const char *out, int stream, struct blob signature)
{
    struct draft draft = {0};

    if (stream >= 0)
        return file_write_all(stream, signature) || FAIL("cannot write %s: %m", out);
    if (!worker_start())
        return false;
    worker_commit();

    bool ok = draft_write(&draft, out, DRAFT_SIGNATURE, signature) && draft_publish(&draft);
    draft_discard(&draft);
    return ok;
}

enum outcome command_sign(const struct request *request)
{
    const struct key_file *file = request->key;
    struct message message;
    EVP_MD_CTX *context = must(EVP_MD_CTX_new());
    struct blob signature = {NULL, (size_t)EVP_PKEY_get_size(file->key)};
    int stream = -1;
    struct status status;
    struct input input;

    signature.data = must(OPENSSL_zalloc(signature.length + 1));

    bool ok =
        message_open(&message, request->arguments[1], true) && start(context, file, &message) &&
        prepare_output(request, signature, &stream) && gather(&input, file, &message) &&
        (EVP_DigestSign(context, signature.data, &signature.length, input.mu, input.length) > 0 ||
         (!message.failed && FAIL("%s cannot sign: %s", file->path, library_cause())));
    progress_end();
    if (ok && key_is_stateful(file->key) && status_read(&status, file))
        status_warn_if_low(&status);
    ok = ok && deliver(request->options[OUT], stream, signature);
    if (stream >= 0)
        (void)close(stream);
    blob_wipe(&signature);
    EVP_MD_CTX_free(context);
    message_close(&message);
    return ok ? DONE : FAILED;
}

static enum outcome verify(const char *name, const struct key_file *file, struct message *message)
{
    struct blob signature;

    if (!file_read(name, MOST_SIGNATURE_BYTES, &signature)) {
        if (errno == EFBIG)
            say("%s is too large to be a signature; the order is KEY FILE SIGNATURE", name);
        else
            say("cannot read %s: %m", name);
        return FAILED;
    }

    EVP_MD_CTX *context = must(EVP_MD_CTX_new());
    enum outcome outcome = FAILED;
    struct input input;
    if (start(context, file, message) && gather(&input, file, message)) {
        if (EVP_DigestVerify(context, signature.data, signature.length, input.mu, input.length) ==
            1)
            outcome = DONE;
        else if (!message->failed)
            outcome = ANSWER_IS_NO;
    }
    progress_end();
    if (outcome == DONE)
        tell("%s is a signature of %s by %s.", name, message->name, file->path);
    if (outcome == ANSWER_IS_NO)
        say("%s is NOT a signature of %s by %s: %s", name, message->name, file->path,
            library_cause());
    EVP_MD_CTX_free(context);
    blob_wipe(&signature);
    return outcome;
}

enum outcome command_verify(const struct request *request)
{
    struct message message;
    enum outcome outcome = message_open(&message, request->arguments[1], false)
                               ? verify(request->arguments[2], request->key, &message)
                               : FAILED;

    message_close(&message);
    return outcome;
}
