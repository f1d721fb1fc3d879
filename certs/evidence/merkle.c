#include "merkle.h"

#include <string.h>

#include <openssl/rand.h>

/* Under the enterprise number that is set aside for examples. */
#define PROOF_OID "1.3.6.1.4.1.32473.2"

enum { HASH_BYTES = SHA256_DIGEST_LENGTH, COSIGNER_ID_BYTES = 8, MAX_HEIGHT = 32 };
/* Beside each signature, the draft has a byte for the id's length, the id, and two for its own. */
enum { MAX_COSIGNATURES_BYTES = 0xFFFF, COSIGNATURE_FRAME_BYTES = 1 + COSIGNER_ID_BYTES + 2 };
enum { LEAF_PREFIX = 0, NODE_PREFIX = 1 };

/* Hashes the TBSCertificate as it was received. */
static bool hash_entry(const X509 *leaf, unsigned char hash[HASH_BYTES])
{
    unsigned char *der = NULL;
    const int size = i2d_X509(leaf, &der);
    if (size <= 0)
        return false;
    const unsigned char *body = der;
    long length = 0;
    int tag = 0;
    int tag_class = 0;
    ASN1_get_object(&body, &length, &tag, &tag_class, size);
    const unsigned char *content = body;
    bool hashed =
        ASN1_get_object(&content, &length, &tag, &tag_class, length) == V_ASN1_CONSTRUCTED;
    if (hashed) {
        unsigned char *prefix = der + (body - der - 1); /* the last byte of the outer header */
        *prefix = LEAF_PREFIX;
        hashed = SHA256(prefix, (size_t)(content + length - prefix), hash) != NULL;
    }
    OPENSSL_free(der);
    return hashed;
}

/* Follows the path from the leaf, whose serial number is its index, up to its subtree. */
static struct writer climb(const X509 *leaf, struct reader path)
{
    const size_t height = path.size / HASH_BYTES;
    unsigned char hash[HASH_BYTES];
    uint64_t index = 0;
    struct writer subtree = {0};
    if (path.failed || path.size % HASH_BYTES != 0 || height > MAX_HEIGHT ||
        ASN1_INTEGER_get_uint64(&index, X509_get0_serialNumber(leaf)) != 1 ||
        !hash_entry(leaf, hash))
        return (struct writer){.failed = true};
    for (size_t level = 0; level < height; level++) {
        unsigned char node[1 + 2 * HASH_BYTES] = {NODE_PREFIX};
        const size_t side = index >> level & 1;
        memcpy(node + 1 + side * HASH_BYTES, hash, HASH_BYTES);
        memcpy(node + 1 + (1 - side) * HASH_BYTES, path.data + level * HASH_BYTES, HASH_BYTES);
        subtree.failed |= SHA256(node, sizeof node, hash) == NULL;
    }
    const uint64_t start = index >> height << height;
    write_number(&subtree, start, 8);
    write_number(&subtree, start + (UINT64_C(1) << height), 8);
    write_bytes(&subtree, hash, sizeof hash);
    return subtree;
}

static struct writer cosigned_part(const struct witness *cosigner, const struct writer *subtree)
{
    static const char LABEL[] = "imitated subtree";
    struct writer message = {0};
    write_bytes(&message, LABEL, sizeof LABEL);
    write_bytes(&message, cosigner->id, COSIGNER_ID_BYTES);
    write_bytes(&message, subtree->data, subtree->size);
    return message;
}

static bool name_proof(const X509_ALGOR *algorithm)
{
    /* libcrypto has no setter for a certificate's algorithms but signing it. */
    return X509_ALGOR_set0((X509_ALGOR *)algorithm, OBJ_txt2obj(PROOF_OID, 1), V_ASN1_UNDEF, NULL);
}

/* Gives the leaf a random index in a log of some billions of entries. */
static bool make_entry(X509 *leaf)
{
    const X509_ALGOR *outer = NULL;
    uint32_t index = 0;
    X509_get0_signature(NULL, &outer, leaf);
    return RAND_bytes((unsigned char *)&index, sizeof index) == 1 &&
           ASN1_INTEGER_set_uint64(X509_get_serialNumber(leaf), UINT64_C(1) << 32 | index) == 1 &&
           name_proof(outer) && name_proof(X509_get0_tbs_sigalg(leaf)) &&
           i2d_re_X509_tbs(leaf, NULL) > 0;
}

static void write_cosignatures(struct writer *proof, const struct witnesses *cosigners,
                               const struct writer *subtree)
{
    struct writer list = {0};
    for (int i = 0; i < cosigners->count; i++) {
        struct writer message = cosigned_part(&cosigners->each[i], subtree);
        write_bytes(&list, cosigners->each[i].id, COSIGNER_ID_BYTES);
        witness_sign(&cosigners->each[i], &message, &list, 3);
    }
    write_vector(proof, &list, 3);
}

bool merkle_cosignatures_fit(const struct witnesses *cosigners)
{
    long needed = 0;
    for (int i = 0; i < cosigners->count; i++)
        needed += COSIGNATURE_FRAME_BYTES + EVP_PKEY_get_size(cosigners->each[i].key);
    return needed <= MAX_COSIGNATURES_BYTES;
}

bool merkle_certify(X509 *leaf, const struct witnesses *cosigners,
                    unsigned char subtree[MERKLE_SUBTREE_BYTES])
{
    /* The other entries of the log are never seen, so random hashes stand for them. */
    unsigned char path[MERKLE_LANDMARK_HEIGHT * HASH_BYTES];
    const size_t size = cosigners->count > 0 ? MERKLE_STANDALONE_HEIGHT * HASH_BYTES : sizeof path;
    if (RAND_bytes(path, sizeof path) != 1 || !make_entry(leaf))
        return false;
    struct writer reached = climb(leaf, (struct reader){.data = path, .size = size});
    struct writer proof = {.failed = reached.failed};
    if (!reached.failed) {
        memcpy(subtree, reached.data, MERKLE_SUBTREE_BYTES);
        write_bytes(&proof, subtree, MERKLE_SUBTREE_BYTES - HASH_BYTES);
        write_number(&proof, size, 2);
        write_bytes(&proof, path, size);
        write_cosignatures(&proof, cosigners, &reached);
    }
    const ASN1_BIT_STRING *signature = NULL;
    X509_get0_signature(&signature, NULL, leaf);
    /* The signature was read from DER, so it keeps its count of no unused bits. */
    const bool done = !proof.failed &&
                      ASN1_STRING_set((ASN1_STRING *)signature, proof.data, (int)proof.size) == 1;
    writer_free(&proof);
    writer_free(&reached);
    return done;
}

static const char *check_cosignatures(struct reader list, const struct witnesses *cosigners,
                                      const struct writer *subtree)
{
    for (int i = 0; i < cosigners->count; i++) {
        const struct witness *cosigner = &cosigners->each[i];
        const struct reader id = read_bytes(&list, COSIGNER_ID_BYTES);
        if (id.failed || memcmp(id.data, cosigner->id, COSIGNER_ID_BYTES) != 0)
            return "a trusted cosigner's signature is missing";
        struct writer message = cosigned_part(cosigner, subtree);
        if (!witness_verify(cosigner, &message, read_vector(&list, 3)))
            return "a cosignature does not verify for the inclusion proof";
    }
    return read_whole(&list) ? NULL : "a cosignature comes from an unknown cosigner";
}

static struct reader open_proof(const X509 *leaf)
{
    const ASN1_BIT_STRING *signature = NULL;
    const X509_ALGOR *outer = NULL;
    char oid[sizeof PROOF_OID + 1] = "";
    X509_get0_signature(&signature, &outer, leaf);
    OBJ_obj2txt(oid, sizeof oid, outer->algorithm, 1);
    const bool has_unused_bits = (signature->flags & 7) != 0;
    return (struct reader){
        .data = ASN1_STRING_get0_data(signature),
        .size = (size_t)ASN1_STRING_length(signature),
        .failed = strcmp(oid, PROOF_OID) != 0 || has_unused_bits,
    };
}

const char *merkle_check(const X509 *leaf, const struct witnesses *cosigners,
                         const unsigned char *landmark)
{
    struct reader proof = open_proof(leaf);
    const struct reader range = read_bytes(&proof, MERKLE_SUBTREE_BYTES - HASH_BYTES);
    struct writer subtree = climb(leaf, read_vector(&proof, 2));
    const struct reader cosignatures = read_vector(&proof, 3);
    const char *fault = NULL;
    if (!read_whole(&proof) || subtree.failed || memcmp(range.data, subtree.data, range.size) != 0)
        fault = "the inclusion proof is missing or malformed";
    else if (landmark == NULL && cosigners->count == 0)
        fault = "neither a landmark nor a cosigner is trusted";
    else if (landmark != NULL && memcmp(subtree.data, landmark, MERKLE_SUBTREE_BYTES) != 0)
        fault = "the inclusion proof does not lead to the landmark";
    else
        fault = check_cosignatures(cosignatures, cosigners, &subtree);
    writer_free(&subtree);
    return fault;
}
