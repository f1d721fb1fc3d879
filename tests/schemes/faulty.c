/* A toy with NIST's signature API. A macro gives it one habit or one fault of real libraries. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { KEY = 40, TAG = 48, HEAD = 42, HANDSHAKE_MESSAGE = 146 };
typedef unsigned long long length;

#if defined(UNRESOLVED)
#define randombytes missing_helper
#endif
int randombytes(unsigned char *bytes, length size);

static void tag(unsigned char *out, const unsigned char *m, length mlen, const unsigned char *key)
{
    length state = 0;
    for (length i = 0; i < KEY + mlen; i++)
        state = (state ^ (i < KEY ? key[i] : m[i - KEY])) * 0x100000001B3ULL;
    for (int i = 0; i < TAG; i++)
        out[i] = (unsigned char)((state = state * 0x100000001B3ULL + 1) >> 32);
}

/* As in Falcon, the message may sit inside a signature whose size varies. */
#if defined(MESSAGE_INSIDE)
#define BEFORE HEAD
#define EXTRA(m) ((m)[0] % 8)
#elif defined(MESSAGE_FIRST)
#define BEFORE 0
#define EXTRA(m) 0
#else
#define BEFORE TAG
#define EXTRA(m) 0
#endif

#if defined(OWN_NAMES)
/* libcrypto has the first, and libc the second. Neither of theirs returns this. */
unsigned char *SHA256(const unsigned char *in, size_t size, unsigned char *out)
{
    (void)in, (void)size, (void)out;
    return NULL;
}

int getpagesize(void)
{
    return 7;
}
#endif

static int runs_as_written(void)
{
#if defined(OWN_NAMES)
    unsigned char digest[32] = {0};
    return SHA256(digest, 1, digest) == NULL && getpagesize() == 7;
#elif defined(FRAME_MIB)
    volatile char frame[(size_t)FRAME_MIB << 20];
    frame[0] = frame[sizeof frame - 1] = 1;
    return frame[0];
#else
    return 1;
#endif
}

#if defined(OWN_GENERATOR)
static unsigned char seed[48];

void randombytes_init(unsigned char *entropy, unsigned char *personal, int bits)
{
    (void)personal, (void)bits;
    memcpy(seed, entropy, sizeof seed);
}

int randombytes(unsigned char *bytes, length size)
{
    memcpy(bytes, seed, size);
    return 0;
}
#endif

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk)
{
#if defined(CRASH_IN_KEYPAIR)
    (void)raise(SIGSEGV);
#endif
    randombytes(sk, KEY);
    sk[KEY - 1] = 0;
    memcpy(pk, sk, KEY);
#if defined(OWN_GENERATOR)
    if (memcmp(sk, seed, KEY - 1) != 0 || memcmp(seed, (char[KEY]){0}, KEY) == 0)
        return -1;
#endif
    return !runs_as_written();
}

int crypto_sign(unsigned char *sm, length *smlen, const unsigned char *m, length mlen,
                const unsigned char *sk)
{
    unsigned char signature[TAG + 8] = {0};
#if defined(HANG_IN_SIGN)
    pause();
#elif defined(TALKATIVE)
    (void)puts("signing");
#elif defined(HANG_IN_CERTIFICATE)
    if (mlen > HANDSHAKE_MESSAGE)
        pause();
#elif defined(CRASH_IN_HANDSHAKE)
    if (memcmp(m, "        ", 8) == 0)
        (void)raise(SIGSEGV);
#endif
    tag(signature, m, mlen, sk);
    *smlen = TAG + EXTRA(m) + mlen;
    memcpy(sm, signature, BEFORE);
    memcpy(sm + BEFORE, m, mlen);
    memcpy(sm + BEFORE + mlen, signature + BEFORE, TAG + EXTRA(m) - BEFORE);
#if defined(MESSAGE_HIDDEN)
    sm[BEFORE] ^= 1;
#endif
    return !runs_as_written();
}

#if !defined(NO_OPEN)
int crypto_sign_open(unsigned char *m, length *mlen, const unsigned char *sm, length smlen,
                     const unsigned char *pk)
{
    unsigned char expected[TAG];
    *mlen = smlen - TAG - EXTRA(sm + BEFORE);
    memcpy(m, sm + BEFORE, *mlen);
    tag(expected, m, *mlen, pk);
#if defined(REJECTS_ALL)
    return -1;
#elif defined(ACCEPTS_ALL)
    return 0;
#elif defined(HANG_IN_HANDSHAKE)
    if (memcmp(m, "        ", 8) == 0)
        pause();
#endif
    return !runs_as_written() || memcmp(sm, expected, BEFORE) != 0 ||
           memcmp(sm + BEFORE + *mlen, expected + BEFORE, TAG - BEFORE) != 0;
}
#endif
