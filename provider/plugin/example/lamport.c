/* An example of a plug-in library: Lamport's one-time signature over SHA-256.
 *
 *     cc -shared -fPIC -O2 -o liblamport.so lamport.c -lcrypto
 *
 * It is here to show the API. A key that signs twice can be forged for, so never use it. */
#include <string.h>

#include <openssl/sha.h>

enum { HASH = SHA256_DIGEST_LENGTH, BITS = 8 * HASH };

/* A key has two values for each bit of the message's digest. A signature reveals one of them. */
enum { KEY_BYTES = 2 * BITS * HASH, SIGNATURE_BYTES = BITS * HASH };

/* The harness provides this. */
int randombytes(unsigned char *bytes, unsigned long long size);

static size_t chosen(const unsigned char digest[HASH], size_t bit)
{
    return (2 * bit + (digest[bit / 8] >> bit % 8 & 1)) * HASH;
}

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk)
{
    randombytes(sk, KEY_BYTES);
    for (size_t at = 0; at < KEY_BYTES; at += HASH)
        SHA256(sk + at, HASH, pk + at);
    return 0;
}

int crypto_sign(unsigned char *sm, unsigned long long *smlen, const unsigned char *m,
                unsigned long long mlen, const unsigned char *sk)
{
    unsigned char digest[HASH];
    SHA256(m, mlen, digest);
    memmove(sm + SIGNATURE_BYTES, m, mlen);
    for (size_t bit = 0; bit < BITS; bit++)
        memcpy(sm + bit * HASH, sk + chosen(digest, bit), HASH);
    *smlen = SIGNATURE_BYTES + mlen;
    return 0;
}

int crypto_sign_open(unsigned char *m, unsigned long long *mlen, const unsigned char *sm,
                     unsigned long long smlen, const unsigned char *pk)
{
    unsigned char digest[HASH];
    unsigned char image[HASH];
    if (smlen < SIGNATURE_BYTES)
        return -1;
    SHA256(sm + SIGNATURE_BYTES, smlen - SIGNATURE_BYTES, digest);
    for (size_t bit = 0; bit < BITS; bit++)
        if (memcmp(SHA256(sm + bit * HASH, HASH, image), pk + chosen(digest, bit), HASH) != 0)
            return -1;
    *mlen = smlen - SIGNATURE_BYTES;
    memmove(m, sm + SIGNATURE_BYTES, *mlen);
    return 0;
}
