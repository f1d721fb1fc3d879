/* Finds the chain in a file as a user keeps it: in any order, and among keys and text. */
#include <arpa/inet.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/pem.h>

#include "certify.h"
#include "sct.h"

enum { MAX_FILE_BYTES = 16 << 20, MAX_CERTIFICATES = 1000, NAME_BYTES = 256 };

/* A trusted certificate has its trust settings behind it, which d2i_X509 leaves unread. */
static const char *const LABELS[] = {"CERTIFICATE", "TRUSTED CERTIFICATE", "X509 CERTIFICATE"};
static const char DASHES[] = "-----";

struct name {
    char text[NAME_BYTES];
};

static struct name show(const X509_NAME *name)
{
    struct name shown = {""};
    X509_NAME_oneline(name, shown.text, sizeof shown.text);
    return shown;
}

#define SUBJECT(certificate) show(X509_get_subject_name(certificate)).text

static char *read_text(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    char *text = file != NULL ? OPENSSL_malloc(MAX_FILE_BYTES + 1) : NULL;
    if (text == NULL)
        fail("cannot read %s: %s", path, strerror(errno));
    *size = fread(text, 1, MAX_FILE_BYTES + 1, file);
    if (ferror(file))
        fail("cannot read %s: %s", path, strerror(errno));
    (void)fclose(file);
    if (*size > MAX_FILE_BYTES)
        fail("%s is no chain: it is over %d MiB", path, MAX_FILE_BYTES >> 20);
    return text;
}

static X509 *decode(const char *base64, int size)
{
    EVP_ENCODE_CTX *context = EVP_ENCODE_CTX_new();
    unsigned char *der = OPENSSL_malloc((size_t)size + 1);
    const unsigned char *cursor = der;
    int most = 0;
    int rest = 0;
    X509 *certificate = NULL;
    if (context != NULL && der != NULL) {
        EVP_DecodeInit(context);
        if (EVP_DecodeUpdate(context, der, &most, (const unsigned char *)base64, size) >= 0 &&
            EVP_DecodeFinal(context, der + most, &rest) == 1)
            certificate = d2i_X509(NULL, &cursor, most + rest);
    }
    OPENSSL_free(der);
    EVP_ENCODE_CTX_free(context);
    return certificate;
}

static const char *what_instead(const char *text, size_t size)
{
    static const struct {
        const char *mark;
        const char *meaning;
    } KINDS[] = {
        {"CERTIFICATE REQUEST-", "it is a certificate request"},
        {"PKCS7-", "it is PKCS#7, which `openssl pkcs7 -print_certs` converts"},
        {"PRIVATE KEY-", "it holds only a private key"},
    };
    for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++)
        if (memmem(text, size, KINDS[i].mark, strlen(KINDS[i].mark)) != NULL)
            return KINDS[i].meaning;
    return size == 0 ? "it is empty"
                     : "it has no line -----BEGIN CERTIFICATE-----. Save the chain as PEM text in "
                       "UTF-8; `openssl x509`, `pkcs7` and `pkcs12` convert other formats";
}

static bool starts_with(const char *at, const char *limit, const char *word)
{
    return (size_t)(limit - at) >= strlen(word) && memcmp(at, word, strlen(word)) == 0;
}

/* The first `edge` that a certificate's label follows, or NULL. `after` is set past that label. */
static const char *find_marker(const char *at, const char *limit, const char *edge,
                               const char **after)
{
    for (; (at = memmem(at, (size_t)(limit - at), edge, strlen(edge))) != NULL; at++) {
        const char *label = at + strlen(edge);
        for (size_t i = 0; i < sizeof LABELS / sizeof *LABELS; i++) {
            if (starts_with(label, limit, LABELS[i]) &&
                !starts_with(label + strlen(LABELS[i]), limit, " REQUEST")) {
                *after = label + strlen(LABELS[i]);
                return at;
            }
        }
    }
    return NULL;
}

/* A chain that lacks a certificate would pass for a shorter one. */
static void refuse_unread(const char *text, size_t size, int count, const char *path)
{
    for (const char *at = text; find_marker(at, text + size, "END ", &at) != NULL;)
        if (--count < 0)
            fail("a certificate in %s is damaged: its line BEGIN CERTIFICATE needs five plain "
                 "dashes on each side",
                 path);
    if (memmem(text, size, "BEGIN PKCS7-", strlen("BEGIN PKCS7-")) != NULL)
        fail("%s has a PKCS7 block, which `openssl pkcs7 -print_certs` converts", path);
}

/* libcrypto's PEM reader wants each marker alone on its line. Files that were joined by `cat`, or
 * indented in a configuration, are not like that. */
static STACK_OF(X509) * read_all(const char *path)
{
    size_t size = 0;
    char *text = read_text(path, &size);
    const char *const limit = text + size;
    STACK_OF(X509) *all = sk_X509_new_null();
    int count = 0;
    for (const char *at = text; find_marker(at, limit, "-----BEGIN ", &at) != NULL;) {
        if (++count > MAX_CERTIFICATES)
            fail("%s is no chain: it has over %d certificates", path, MAX_CERTIFICATES);
        const char *body = starts_with(at, limit, DASHES) ? at + strlen(DASHES) : limit;
        const char *end = find_marker(body, limit, "-----END ", &at);
        X509 *certificate = end != NULL ? decode(body, (int)(end - body)) : NULL;
        if (certificate == NULL)
            fail("certificate %d in %s is damaged or cut short", count, path);
        if (X509_add_cert(all, certificate, X509_ADD_FLAG_UP_REF | X509_ADD_FLAG_NO_DUP) != 1)
            fail("out of memory");
        X509_free(certificate);
    }
    if (count == 0)
        fail("%s is no chain: %s", path, what_instead(text, size));
    refuse_unread(text, size, count, path);
    OPENSSL_clear_free(text, size); /* It may hold a private key. */
    return all;
}

/* By names alone: the signatures may be of an algorithm that no provider here has. */
static bool issued(X509 *issuer, X509 *subject)
{
    const ASN1_OCTET_STRING *has = X509_get0_subject_key_id(issuer);
    const ASN1_OCTET_STRING *wanted = X509_get0_authority_key_id(subject);
    return X509_NAME_cmp(X509_get_subject_name(issuer), X509_get_issuer_name(subject)) == 0 &&
           (has == NULL || wanted == NULL || ASN1_OCTET_STRING_cmp(has, wanted) == 0);
}

static bool is_root(X509 *certificate)
{
    return issued(certificate, certificate);
}

/* `openssl req -x509` marks even a server's certificate as a CA, so names count too. */
static bool is_leaf(X509 *certificate, const STACK_OF(X509) * all)
{
    for (int i = 0; i < sk_X509_num(all); i++)
        if (issued(certificate, sk_X509_value(all, i)))
            return false;
    return X509_check_ca(certificate) == 0 ||
           X509_get_ext_by_NID(certificate, NID_subject_alt_name, -1) >= 0;
}

static X509 *find_leaf(const STACK_OF(X509) * all, const char *path)
{
    X509 *leaf = NULL;
    for (int i = 0; i < sk_X509_num(all); i++) {
        X509 *candidate = sk_X509_value(all, i);
        if (!is_leaf(candidate, all))
            continue;
        if (leaf != NULL)
            fail("%s holds two servers' certificates, %s and %s; keep one", path, SUBJECT(leaf),
                 SUBJECT(candidate));
        leaf = candidate;
    }
    if (leaf == NULL && sk_X509_num(all) == 1 && is_root(sk_X509_value(all, 0)))
        fail("%s is no chain: its one certificate is self-signed", path);
    if (leaf == NULL)
        fail("%s has CAs' certificates but no server's; give the full chain", path);
    return leaf;
}

/* Removes from `rest` the intermediate that issued `subject`. A cross-signed root is one. */
static X509 *take_issuer(STACK_OF(X509) * rest, X509 *subject)
{
    for (int i = 0; i < sk_X509_num(rest); i++)
        if (!is_root(sk_X509_value(rest, i)) && issued(sk_X509_value(rest, i), subject))
            return sk_X509_delete(rest, i);
    return NULL;
}

/* What is left over must be a root of the chain. Anything else shows that a link is missing. */
static void refuse_strays(const STACK_OF(X509) * rest, const STACK_OF(X509) * chain,
                          const char *path)
{
    const X509 *top = sk_X509_value(chain, sk_X509_num(chain) - 1);
    for (int i = 0; i < sk_X509_num(rest); i++) {
        X509 *stray = sk_X509_value(rest, i);
        bool belongs = false;
        for (int j = 0; j < sk_X509_num(chain); j++)
            belongs |= issued(stray, sk_X509_value(chain, j));
        if (belongs && !is_root(stray))
            fail("%s has two certificates for the CA %s; keep the one that the server sends", path,
                 SUBJECT(stray));
        if (!belongs)
            fail("%s is no single chain: the server's certificate leads up to %s, and never to %s. "
                 "Add the missing intermediate, or remove that certificate",
                 path, show(X509_get_issuer_name(top)).text, SUBJECT(stray));
    }
}

STACK_OF(X509) * read_chain(const char *path)
{
    STACK_OF(X509) *rest = read_all(path);
    STACK_OF(X509) *chain = sk_X509_new_null();
    X509 *leaf = sk_X509_delete_ptr(rest, find_leaf(rest, path));
    for (X509 *next = leaf; next != NULL; next = take_issuer(rest, next))
        if (sk_X509_push(chain, next) <= 0)
            fail("out of memory");
    refuse_strays(rest, chain, path);
    if (sk_X509_num(chain) > MAX_SENT)
        fail("%s has %d intermediates, and the limit is %d", path, sk_X509_num(chain) - 1,
             MAX_SENT - 1);
    if (sct_count(leaf) > MAX_WITNESSES)
        fail("%s has %d SCTs, and the limit is %d", path, sct_count(leaf), MAX_WITNESSES);
    /* Public CAs issue from intermediates, so this file would understate what is sent. */
    if (sk_X509_num(chain) == 1 && sk_X509_num(rest) == 0 && sct_count(leaf) > 0)
        fail("%s has a public CA's server certificate without its intermediates; give the full "
             "chain",
             path);
    sk_X509_pop_free(rest, X509_free);
    return chain;
}

/* A name that a client can ask for: `*.example.org` gives `www.example.org`. */
static bool use_name(struct name *host, const ASN1_STRING *given, X509 *leaf)
{
    unsigned char *text = NULL;
    if (ASN1_STRING_to_UTF8(&text, given) <= 0)
        return false;
    const bool wild = text[0] == '*';
    (void)snprintf(host->text, sizeof host->text, "%s%s", wild ? "www" : "", text + wild);
    OPENSSL_free(text);
    for (const char *letter = host->text; *letter != '\0'; letter++)
        if (*letter < ' ' || *letter > '~')
            return false;
    return X509_check_host(leaf, host->text, 0, 0, NULL) == 1;
}

static bool use_address(struct name *host, const ASN1_OCTET_STRING *given)
{
    const int size = ASN1_STRING_length(given);
    return (size == 4 || size == 16) &&
           inet_ntop(size == 4 ? AF_INET : AF_INET6, ASN1_STRING_get0_data(given), host->text,
                     sizeof host->text) != NULL;
}

static struct name host_name(X509 *leaf, const char *path)
{
    struct name host = {""};
    bool found = false;
    GENERAL_NAMES *names = X509_get_ext_d2i(leaf, NID_subject_alt_name, NULL, NULL);
    for (int i = 0; !found && i < sk_GENERAL_NAME_num(names); i++) {
        const GENERAL_NAME *name = sk_GENERAL_NAME_value(names, i);
        found = name->type == GEN_DNS && use_name(&host, name->d.dNSName, leaf);
    }
    for (int i = 0; !found && i < sk_GENERAL_NAME_num(names); i++) {
        const GENERAL_NAME *name = sk_GENERAL_NAME_value(names, i);
        found = name->type == GEN_IPADD && use_address(&host, name->d.iPAddress);
    }
    GENERAL_NAMES_free(names);
    const X509_NAME *subject = X509_get_subject_name(leaf);
    const int common = X509_NAME_get_index_by_NID(subject, NID_commonName, -1);
    if (!found && common >= 0)
        found =
            use_name(&host, X509_NAME_ENTRY_get_data(X509_NAME_get_entry(subject, common)), leaf);
    if (!found)
        fail("the certificate %s in %s names no host", SUBJECT(leaf), path);
    return host;
}

/* Prints what the harness must know of the chain, and then its certificates. */
void run_outline(char **operands)
{
    const char *path = operands[0];
    STACK_OF(X509) *chain = read_chain(path);
    X509 *leaf = sk_X509_value(chain, 0);
    if ((X509_get_extended_key_usage(leaf) & XKU_SSL_SERVER) == 0)
        fail("the certificate %s in %s is not for a TLS server", SUBJECT(leaf), path);
    printf("host: %s\nlevels: %d\nscts: %d\n", host_name(leaf, path).text, sk_X509_num(chain) + 1,
           sct_count(leaf));
    for (int i = 0; i < sk_X509_num(chain); i++)
        PEM_write_X509(stdout, sk_X509_value(chain, i));
    sk_X509_pop_free(chain, X509_free);
}
