#include "sct.h"

#include <string.h>
#include <time.h>

#include <openssl/x509v3.h>

enum { VERSION_1 = 0, CERTIFICATE_TIMESTAMP = 0, PRECERTIFICATE_ENTRY = 1 };

/* RFC 6962 has codes for these two only. Any other key gets the first one for private use. */
enum { ECDSA_SHA256 = 0x0403, RSA_SHA256 = 0x0401, BY_THE_LOGS_KEY = 0xFE00 };

/* The list has a 16-bit length. An SCT's fields, with its own length, come to 49 bytes. */
enum { MAX_LIST_BYTES = 0xFFFF, SCT_FRAME_BYTES = 49 };

/* The two hosts of a measurement need not have the same time. */
enum { CLOCK_SLACK_MS = 300 * 1000 };

static unsigned algorithm_code(const EVP_PKEY *key)
{
    if (EVP_PKEY_is_a(key, "EC"))
        return ECDSA_SHA256;
    return EVP_PKEY_is_a(key, "RSA") ? RSA_SHA256 : BY_THE_LOGS_KEY;
}

static uint64_t now_ms(void)
{
    return (uint64_t)time(NULL) * 1000;
}

/* The PreCert of section 3.2, for a leaf that has no SCTs. */
static struct writer precertificate(X509 *leaf, const X509 *issuer)
{
    unsigned char issuer_hash[SHA256_DIGEST_LENGTH] = {0};
    struct writer entry = {.failed = !hash_public_key(X509_get_X509_PUBKEY(issuer), issuer_hash)};
    struct writer body = {0};
    const int size = i2d_re_X509_tbs(leaf, &body.data);
    body.failed = size <= 0;
    body.size = body.failed ? 0 : (size_t)size;
    write_bytes(&entry, issuer_hash, sizeof issuer_hash);
    write_vector(&entry, &body, 3);
    return entry;
}

static struct writer signed_part(const struct writer *entry, uint64_t timestamp)
{
    struct writer message = {.failed = entry->failed};
    write_number(&message, VERSION_1, 1);
    write_number(&message, CERTIFICATE_TIMESTAMP, 1);
    write_number(&message, timestamp, 8);
    write_number(&message, PRECERTIFICATE_ENTRY, 2);
    write_bytes(&message, entry->data, entry->size);
    write_number(&message, 0, 2); /* no extensions */
    return message;
}

static void write_sct(struct writer *list, const struct writer *entry, const struct witness *log)
{
    const uint64_t timestamp = now_ms();
    struct writer message = signed_part(entry, timestamp);
    struct writer sct = {0};
    write_number(&sct, VERSION_1, 1);
    write_bytes(&sct, log->id, sizeof log->id);
    write_number(&sct, timestamp, 8);
    write_number(&sct, 0, 2);
    write_number(&sct, algorithm_code(log->key), 2);
    witness_sign(log, &message, &sct, 2);
    write_vector(list, &sct, 2);
}

bool add_octets(X509 *certificate, const char *oid, const struct writer *value)
{
    ASN1_OCTET_STRING inner = {.length = (int)value->size, .data = value->data};
    ASN1_OCTET_STRING *outer = ASN1_item_pack(&inner, ASN1_ITEM_rptr(ASN1_OCTET_STRING), NULL);
    ASN1_OBJECT *object = OBJ_txt2obj(oid, 0);
    X509_EXTENSION *extension =
        outer != NULL ? X509_EXTENSION_create_by_OBJ(NULL, object, 0, outer) : NULL;
    const bool added =
        !value->failed && extension != NULL && X509_add_ext(certificate, extension, -1) == 1;
    X509_EXTENSION_free(extension);
    ASN1_OBJECT_free(object);
    ASN1_OCTET_STRING_free(outer);
    return added;
}

const char *sct_embed(X509 *leaf, const X509 *issuer, const struct witnesses *logs)
{
    long needed = 0;
    for (int i = 0; i < logs->count; i++)
        needed += SCT_FRAME_BYTES + EVP_PKEY_get_size(logs->each[i].key);
    if (needed > MAX_LIST_BYTES)
        return "the SCTs exceed the 65,535 bytes that RFC 6962 allows them together";

    struct writer entry = precertificate(leaf, issuer);
    struct writer list = {0};
    struct writer value = {0};
    for (int i = 0; i < logs->count; i++)
        write_sct(&list, &entry, &logs->each[i]);
    write_vector(&value, &list, 2);
    const bool added = add_octets(leaf, SN_ct_precert_scts, &value);
    writer_free(&value);
    writer_free(&entry);
    return added ? NULL : "a log cannot sign";
}

/* The list inside the extension's OCTET STRING. */
static struct reader open_list(X509_EXTENSION *extension)
{
    const ASN1_OCTET_STRING *outer = X509_EXTENSION_get_data(extension);
    const unsigned char *start = ASN1_STRING_get0_data(outer);
    const unsigned char *end = start + ASN1_STRING_length(outer);
    long size = 0;
    int tag = 0;
    int tag_class = 0;
    if (ASN1_get_object(&start, &size, &tag, &tag_class, end - start) != 0 ||
        tag != V_ASN1_OCTET_STRING || tag_class != V_ASN1_UNIVERSAL || size != end - start)
        return (struct reader){.failed = true};
    struct reader value = {.data = start, .size = (size_t)size};
    struct reader list = read_vector(&value, 2);
    list.failed |= !read_whole(&value);
    return list;
}

static const char *check_sct(struct reader sct, const struct writer *entry,
                             const struct witness *log)
{
    const uint64_t version = read_number(&sct, 1);
    const struct reader id = read_bytes(&sct, sizeof log->id);
    const uint64_t timestamp = read_number(&sct, 8);
    const uint64_t extension_bytes = read_number(&sct, 2);
    const uint64_t algorithm = read_number(&sct, 2);
    const struct reader signature = read_vector(&sct, 2);
    if (!read_whole(&sct) || version != VERSION_1 || extension_bytes != 0)
        return "an SCT is missing or malformed";
    if (memcmp(id.data, log->id, sizeof log->id) != 0 || algorithm != algorithm_code(log->key))
        return "an SCT comes from an unknown log";
    if (timestamp > now_ms() + CLOCK_SLACK_MS)
        return "an SCT is dated in the future";
    struct writer message = signed_part(entry, timestamp);
    return witness_verify(log, &message, signature) ? NULL : "an SCT's signature does not verify";
}

const char *sct_check(X509 *leaf, const X509 *issuer, const struct witnesses *logs)
{
    const int place = X509_get_ext_by_NID(leaf, NID_ct_precert_scts, -1);
    if (place < 0)
        return "the certificate has no SCTs";
    /* The extension is taken out and put back, since a copy of the leaf would decode its key
     * again, and add to the time that is being measured. */
    X509_EXTENSION *extension = X509_delete_ext(leaf, place);
    struct writer entry = precertificate(leaf, issuer);
    const char *fault = X509_add_ext(leaf, extension, place) == 1 ? NULL : "out of memory";
    struct reader list = open_list(extension);
    for (int i = 0; fault == NULL && i < logs->count; i++)
        fault = check_sct(read_vector(&list, 2), &entry, &logs->each[i]);
    if (fault == NULL && !read_whole(&list))
        fault = "an SCT comes from an unknown log";
    writer_free(&entry);
    X509_EXTENSION_free(extension);
    return fault;
}

int sct_count(const X509 *leaf)
{
    const int place = X509_get_ext_by_NID(leaf, NID_ct_precert_scts, -1);
    if (place < 0)
        return 0;
    struct reader list = open_list(X509_get_ext(leaf, place));
    int count = 0;
    while (!read_vector(&list, 2).failed)
        count++;
    return count;
}
