/* A toy with NIST's KEM API and no security. A macro gives it one habit or fault. */
#include <signal.h>
#include <string.h>

#ifndef KEY_BYTES
#define KEY_BYTES 700
#endif
enum { CIPHERTEXT_BYTES = 900, SECRET_BYTES = 24 };

int randombytes(unsigned char *bytes, unsigned long long size);

int crypto_kem_keypair(unsigned char *public_key, unsigned char *secret_key)
{
    randombytes(public_key, KEY_BYTES);
    memcpy(secret_key, public_key, SECRET_BYTES);
    return 0;
}

static void mix(unsigned char *shared, const unsigned char *ciphertext, const unsigned char *key)
{
    for (int i = 0; i < SECRET_BYTES; i++)
#ifdef IGNORES_CIPHERTEXT
        shared[i] = key[i];
#else
        shared[i] = key[i] ^ ciphertext[i];
#endif
}

int crypto_kem_enc(unsigned char *ciphertext, unsigned char *shared, const unsigned char *key)
{
    randombytes(ciphertext, CIPHERTEXT_BYTES - 1);
    ciphertext[CIPHERTEXT_BYTES - 1] = 0;
    mix(shared, ciphertext, key);
    return 0;
}

#ifndef NO_DEC
int crypto_kem_dec(unsigned char *shared, const unsigned char *ciphertext, const unsigned char *key)
{
    mix(shared, ciphertext, key);
#if defined DISAGREES
    shared[SECRET_BYTES - 1] ^= 1;
#elif defined CRASH_IN_DEC
    (void)raise(SIGSEGV);
#elif defined REJECTS_ALL
    return -1;
#endif
    return 0;
}
#endif
