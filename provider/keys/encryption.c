/* How a key is encrypted: the AlgorithmIdentifier of PKCS#8's EncryptedPrivateKeyInfo. */
#include "keys/key_file.h"

#include <openssl/asn1.h>
#include <openssl/evp.h>

/* 16 MiB, since OpenSSL opens no key whose scrypt takes 32. The lanes add time instead. */
enum { SCRYPT_COST = 1 << 14, SCRYPT_BLOCK = 8, SCRYPT_LANES = 5, SALT_BYTES = 16 };

X509_ALGOR *encryption_strong(void)
{
    return PKCS5_pbe2_set_scrypt(EVP_aes_256_cbc(), NULL, SALT_BYTES, NULL, SCRYPT_COST,
                                 SCRYPT_BLOCK, SCRYPT_LANES);
}

static X509_ALGOR *scrypt_like(const EVP_CIPHER *cipher, const X509_ALGOR *derivation)
{
    SCRYPT_PARAMS *old =
        ASN1_TYPE_unpack_sequence(ASN1_ITEM_rptr(SCRYPT_PARAMS), derivation->parameter);
    uint64_t cost = 0;
    uint64_t block = 0;
    uint64_t lanes = 0;
    X509_ALGOR *fresh = NULL;

    if (old != NULL && ASN1_INTEGER_get_uint64(&cost, old->costParameter) &&
        ASN1_INTEGER_get_uint64(&block, old->blockSize) &&
        ASN1_INTEGER_get_uint64(&lanes, old->parallelizationParameter))
        fresh = PKCS5_pbe2_set_scrypt(cipher, NULL, SALT_BYTES, NULL, cost, block, lanes);
    SCRYPT_PARAMS_free(old);
    return fresh;
}

static X509_ALGOR *pbkdf2_like(const EVP_CIPHER *cipher, const X509_ALGOR *derivation)
{
    PBKDF2PARAM *old =
        ASN1_TYPE_unpack_sequence(ASN1_ITEM_rptr(PBKDF2PARAM), derivation->parameter);
    X509_ALGOR *fresh = NULL;

    if (old != NULL)
        fresh = PKCS5_pbe2_set_iv(cipher, (int)ASN1_INTEGER_get(old->iter), NULL, SALT_BYTES, NULL,
                                  old->prf ? OBJ_obj2nid(old->prf->algorithm) : NID_hmacWithSHA1);
    PBKDF2PARAM_free(old);
    return fresh;
}

static X509_ALGOR *pbes2_like(const X509_ALGOR *scheme)
{
    PBE2PARAM *old = ASN1_TYPE_unpack_sequence(ASN1_ITEM_rptr(PBE2PARAM), scheme->parameter);
    const EVP_CIPHER *cipher = old ? EVP_get_cipherbyobj(old->encryption->algorithm) : NULL;
    X509_ALGOR *fresh = NULL;

    if (cipher != NULL)
        fresh = OBJ_obj2nid(old->keyfunc->algorithm) == NID_id_scrypt
                    ? scrypt_like(cipher, old->keyfunc)
                    : pbkdf2_like(cipher, old->keyfunc);
    PBE2PARAM_free(old);
    return fresh;
}

/* PKCS#5 1.5 and PKCS#12, whose identifier names the cipher and the hash. */
static X509_ALGOR *pbes1_like(const X509_ALGOR *scheme)
{
    PBEPARAM *old = ASN1_TYPE_unpack_sequence(ASN1_ITEM_rptr(PBEPARAM), scheme->parameter);
    X509_ALGOR *fresh = NULL;

    if (old != NULL)
        fresh = PKCS5_pbe_set(OBJ_obj2nid(scheme->algorithm), (int)ASN1_INTEGER_get(old->iter),
                              NULL, 0);
    PBEPARAM_free(old);
    return fresh;
}

X509_ALGOR *encryption_like(const X509_ALGOR *old)
{
    return OBJ_obj2nid(old->algorithm) == NID_pbes2 ? pbes2_like(old) : pbes1_like(old);
}
