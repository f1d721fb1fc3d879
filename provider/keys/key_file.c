#include "keys/key_file.h"

#include "keys/library.h"
#include "keys/report.h"

#include <errno.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <string.h>

#define PEM_START "-----BEGIN"

/* The first of each kind in a file. */
struct contents {
    PKCS8_PRIV_KEY_INFO *plain;
    X509_SIG *encrypted;
    X509_PUBKEY *public_key;
    bool der;
    bool broken_pem;
    unsigned blocks;
};

static X509_PUBKEY *public_key_in(const uint8_t *der, long length)
{
    const uint8_t *next = der;
    X509 *certificate = must(X509_new_ex(NULL, PREFER_OURS));
    X509_PUBKEY *key =
        d2i_X509(&certificate, &next, length) != NULL
            ? X509_PUBKEY_dup(X509_get_X509_PUBKEY(certificate))
            : (X509_PUBKEY *)ASN1_item_d2i_ex(NULL, &der, length, ASN1_ITEM_rptr(X509_PUBKEY), NULL,
                                              PREFER_OURS);

    X509_free(certificate);
    return key;
}

/* By structure, and not by label, which DER lacks. */
static void note(struct contents *found, const uint8_t *der, long length, bool public_too)
{
    if (found->plain == NULL && found->encrypted == NULL)
        found->plain = d2i_PKCS8_PRIV_KEY_INFO(NULL, &(const uint8_t *){der}, length);
    if (found->plain == NULL && found->encrypted == NULL)
        found->encrypted = d2i_X509_SIG(NULL, &(const uint8_t *){der}, length);
    if (found->public_key == NULL && public_too)
        found->public_key = public_key_in(der, length);
}

static struct contents parse(struct blob file, bool public_too)
{
    struct contents found = {0};
    const uint8_t *end = file.data + file.length;

    for (const uint8_t *block = file.data;
         (block = memmem(block, (size_t)(end - block), PEM_START, strlen(PEM_START))) != NULL;
         block++) {
        BIO *in = must(BIO_new_mem_buf(block, (int)(end - block)));
        char *label = NULL;
        char *header = NULL;
        uint8_t *der = NULL;
        long length = 0;

        found.blocks++;
        if (PEM_read_bio_ex(in, &label, &header, &der, &length,
                            PEM_FLAG_SECURE | PEM_FLAG_EAY_COMPATIBLE))
            note(&found, der, length, public_too);
        else
            found.broken_pem = true;
        OPENSSL_secure_free(label);
        OPENSSL_secure_free(header);
        OPENSSL_secure_clear_free(der, (size_t)length);
        BIO_free(in);
    }
    found.der = found.blocks == 0 || (found.broken_pem && *file.data == '\x30');
    if (found.der)
        note(&found, file.data, (long)file.length, public_too);
    ERR_clear_error();
    return found;
}

static void contents_free(struct contents *found)
{
    PKCS8_PRIV_KEY_INFO_free(found->plain);
    X509_SIG_free(found->encrypted);
    X509_PUBKEY_free(found->public_key);
}

bool holds_key_or_certificate(struct blob content)
{
    struct contents found = parse(content, true);
    bool holds = found.blocks > 0 || found.plain || found.encrypted || found.public_key;

    contents_free(&found);
    return holds;
}

bool algorithm_is_stateful(const char *algorithm)
{
    return strcmp(algorithm, "HSS") == 0 || strcmp(algorithm, "XMSS") == 0 ||
           strcmp(algorithm, "XMSSMT") == 0;
}

bool key_is_stateful(const EVP_PKEY *key)
{
    return algorithm_is_stateful(EVP_PKEY_get0_type_name(key));
}

/* Without decoding the key, which may be damaged, or of an algorithm that nothing here knows. */
static bool names_stateful_algorithm(const PKCS8_PRIV_KEY_INFO *info)
{
    const ASN1_OBJECT *oid = NULL;
    char digits[128];

    if (!PKCS8_pkey_get0(&oid, NULL, NULL, NULL, info) ||
        OBJ_obj2txt(digits, sizeof digits, oid, 1) <= 0)
        return false;

    EVP_KEYMGMT *algorithm = EVP_KEYMGMT_fetch(NULL, digits, PREFER_OURS);
    bool stateful = algorithm != NULL && algorithm_is_stateful(EVP_KEYMGMT_get0_name(algorithm));
    EVP_KEYMGMT_free(algorithm);
    ERR_clear_error();
    return stateful;
}

static PKCS8_PRIV_KEY_INFO *decrypted(const X509_SIG *encrypted, const struct form *form)
{
    return PKCS8_decrypt(encrypted, form->passphrase.text, (int)strlen(form->passphrase.text));
}

static bool decrypt(struct key_file *file, struct contents *found, bool may_ask)
{
    const char *phrase = file->form.passphrase.text;
    const X509_ALGOR *encryption = NULL;

    if (!passphrase_of(&file->form.passphrase, file->path, may_ask))
        return false;
    X509_SIG_get0(found->encrypted, &encryption, NULL);
    file->form.encryption = must(X509_ALGOR_dup(encryption));
    found->plain = decrypted(found->encrypted, &file->form);
    if (found->plain != NULL)
        return true;

    /* A wrong key shows as bad padding or, once in 256 times, as bad DER. */
    int reason = ERR_GET_REASON(ERR_peek_last_error());
    bool wrong = reason == PKCS12_R_PKCS12_CIPHERFINAL_ERROR || reason == PKCS12_R_DECODE_ERROR;
    const char *cause = library_cause();
    if (!wrong)
        return FAIL("cannot decrypt %s: %s", file->path, cause);
    return FAIL("cannot read %s: the passphrase is wrong%s", file->path,
                path_ends_with(phrase, "\r") ? " (it ends in a carriage return)" : "");
}

static bool refuse_contents(const char *path, const struct contents *found, enum wanted wanted)
{
    if (found->broken_pem)
        return FAIL("%s is damaged: its PEM text is cut short or altered", path);
    if (wanted == WANT_PUBLIC)
        return FAIL("%s is no public key, certificate or private key, in PEM or DER", path);
    return FAIL("%s is not a %sprivate key in PKCS#8, as PEM or DER", path,
                wanted == WANT_PRIVATE ? "" : "stateful ");
}

static bool take_key(struct key_file *file, struct contents *found, enum wanted wanted)
{
    if (found->public_key != NULL) {
        file->key = X509_PUBKEY_get(found->public_key);
        ERR_clear_error();
        return file->key != NULL ||
               FAIL("the public key in %s is damaged, or of an unknown algorithm", file->path);
    }
    if (found->encrypted != NULL && !decrypt(file, found, wanted < WANT_STATEFUL_UNASKED))
        return false;
    if (found->plain == NULL)
        return wanted == WANT_ANY_STATEFUL || refuse_contents(file->path, found, wanted);
    if (wanted >= WANT_STATEFUL && !names_stateful_algorithm(found->plain))
        return wanted == WANT_ANY_STATEFUL ||
               FAIL("%s is not a key of HSS, XMSS or XMSSMT", file->path);
    file->key = EVP_PKCS82PKEY_ex(found->plain, NULL, PREFER_OURS);
    return file->key != NULL || FAIL("cannot read %s: %s", file->path, library_cause());
}

bool key_file_open(struct key_file *file, const char *path, enum wanted wanted)
{
    struct blob content;

    *file = (struct key_file){.path = path};
    if (!file_read(path, SMALL_FILE_BYTES, &content)) {
        if (errno == ENOENT)
            return wanted == WANT_ANY_STATEFUL || FAIL("%s does not exist", path);
        if (errno == EFBIG)
            return wanted == WANT_ANY_STATEFUL || FAIL("%s is too large to be a key", path);
        return FAIL("cannot read %s: %m", path);
    }

    struct contents found = parse(content, wanted == WANT_PUBLIC);
    blob_wipe(&content);
    file->form.der = found.der;
    file->alone = found.blocks <= 1;

    bool ok = take_key(file, &found, wanted);
    contents_free(&found);
    return ok;
}

void form_clear(struct form *form)
{
    X509_ALGOR_free(form->encryption);
    OPENSSL_cleanse(form, sizeof *form);
}

void key_file_close(struct key_file *file)
{
    EVP_PKEY_free(file->key);
    file->key = NULL;
    form_clear(&file->form);
}

static bool write_info(BIO *out, PKCS8_PRIV_KEY_INFO *info, const struct form *form)
{
    if (form->encryption == NULL)
        return form->der ? i2d_PKCS8_PRIV_KEY_INFO_bio(out, info)
                         : PEM_write_bio_PKCS8_PRIV_KEY_INFO(out, info);

    const char *phrase = form->passphrase.text;
    X509_ALGOR *fresh = encryption_like(form->encryption);
    X509_SIG *sealed = fresh ? PKCS8_set0_pbe(phrase, (int)strlen(phrase), info, fresh) : NULL;
    bool ok = sealed && (form->der ? i2d_PKCS8_bio(out, sealed) : PEM_write_bio_PKCS8(out, sealed));

    if (sealed == NULL)
        X509_ALGOR_free(fresh);
    X509_SIG_free(sealed);
    return ok;
}

static bool reads_back(struct blob encoding, const struct form *form, const EVP_PKEY *key)
{
    struct contents found = parse(encoding, false);

    if (found.encrypted != NULL)
        found.plain = decrypted(found.encrypted, form);

    EVP_PKEY *again = found.plain ? EVP_PKCS82PKEY_ex(found.plain, NULL, PREFER_OURS) : NULL;
    bool same = again != NULL && EVP_PKEY_eq(again, key) == 1;
    EVP_PKEY_free(again);
    contents_free(&found);
    return same;
}

bool key_encode(EVP_PKEY *key, const struct form *form, struct blob *out)
{
    PKCS8_PRIV_KEY_INFO *info = EVP_PKEY2PKCS8(key);
    BIO *memory = must(BIO_new(BIO_s_secmem()));
    char *data = NULL;
    bool ok = info != NULL && write_info(memory, info, form);

    *out = (struct blob){0};
    if (ok) {
        out->length = (size_t)BIO_get_mem_data(memory, &data);
        out->data = must(OPENSSL_memdup(data, out->length));
    }
    BIO_free(memory);
    PKCS8_PRIV_KEY_INFO_free(info);
    return (ok && reads_back(*out, form, key)) ||
           FAIL("cannot encode the key: %s", library_cause());
}
