/* A certificate like one of the user's, with another key. */
#include <stdbool.h>
#include <stdlib.h>

#include <openssl/rand.h>

#include "certify.h"
#include "sct.h"

/* The extension that issue.sh pads with. */
#define PADDING_OID "1.3.6.1.4.1.32473.1"

/* Key identifiers are copied too: they are opaque, and still lead from each level to the next.
 * SCTs are left out, since their signatures would no longer hold. */
static bool copy_fields(X509 *copy, X509 *model)
{
    bool done = X509_set_serialNumber(copy, X509_get_serialNumber(model)) == 1 &&
                X509_set_subject_name(copy, X509_get_subject_name(model)) == 1 &&
                X509_set_issuer_name(copy, X509_get_issuer_name(model)) == 1;
    for (int i = 0; done && i < X509_get_ext_count(model); i++) {
        X509_EXTENSION *extension = X509_get_ext(model, i);
        if (OBJ_obj2nid(X509_EXTENSION_get_object(extension)) != NID_ct_precert_scts)
            done = X509_add_ext(copy, extension, -1) == 1;
    }
    return done;
}

static bool add_extension(X509 *certificate, X509_EXTENSION *extension)
{
    const bool added = extension != NULL && X509_add_ext(certificate, extension, -1) == 1;
    X509_EXTENSION_free(extension);
    return added;
}

/* A root is never sent, so what the certificate below it says of it is enough. */
static bool infer_root(X509 *root, X509 *below)
{
    const ASN1_INTEGER *serial = X509_get0_authority_serial(below);
    const ASN1_OCTET_STRING *key_id = X509_get0_authority_key_id(below);
    return (serial != NULL ? X509_set_serialNumber(root, (ASN1_INTEGER *)serial)
                           : ASN1_INTEGER_set(X509_get_serialNumber(root), 1)) == 1 &&
           X509_set_subject_name(root, X509_get_issuer_name(below)) == 1 &&
           X509_set_issuer_name(root, X509_get_issuer_name(below)) == 1 &&
           add_extension(
               root, X509V3_EXT_conf_nid(NULL, NULL, NID_basic_constraints, "critical, CA:TRUE")) &&
           add_extension(root, X509V3_EXT_conf_nid(NULL, NULL, NID_key_usage,
                                                   "critical, keyCertSign, cRLSign")) &&
           (key_id == NULL ||
            add_extension(root, X509V3_EXT_i2d(NID_subject_key_identifier, 0, (void *)key_id)));
}

static bool pad(X509 *certificate, int size)
{
    if (size == 0)
        return true;
    struct writer noise = {.data = OPENSSL_malloc((size_t)size), .size = (size_t)size};
    const bool added = noise.data != NULL && RAND_bytes(noise.data, size) == 1 &&
                       add_octets(certificate, PADDING_OID, &noise);
    writer_free(&noise);
    return added;
}

static int number(const char *text)
{
    char *end = NULL;
    const long value = strtol(text, &end, 10);
    if (end == text || *end != '\0' || value < 0 || value > INT_MAX)
        fail("'%s' is no whole number", text);
    return (int)value;
}

/* Past the chain's end, the model is the root. */
void run_copy(char **operands)
{
    STACK_OF(X509) *chain = read_chain(operands[0]);
    EVP_PKEY *key = read_key(operands[2]);
    EVP_PKEY *issuer_key = read_key(operands[3]);
    const int place = number(operands[1]);
    const int days = number(operands[4]);
    const int padding = number(operands[5]);
    const int sent = sk_X509_num(chain);
    X509 *copy = X509_new();
    if (copy == NULL || X509_set_version(copy, X509_VERSION_3) != 1 ||
        !(place < sent ? copy_fields(copy, sk_X509_value(chain, place))
                       : infer_root(copy, sk_X509_value(chain, sent - 1))) ||
        X509_gmtime_adj(X509_getm_notBefore(copy), 0) == NULL ||
        X509_time_adj_ex(X509_getm_notAfter(copy), days, 0, NULL) == NULL ||
        X509_set_pubkey(copy, key) != 1 || !pad(copy, padding))
        fail("cannot put a key of %s into a certificate", EVP_PKEY_get0_type_name(key));
    sign_and_print(copy, issuer_key);
    X509_free(copy);
    EVP_PKEY_free(issuer_key);
    EVP_PKEY_free(key);
    sk_X509_pop_free(chain, X509_free);
}
