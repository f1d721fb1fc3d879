/* crosstls-examine LIBRARY: learns the sizes of a library with NIST's signature or KEM API, and
 * checks that it works. It prints a line "KEY VALUE" for each finding. A "step" line precedes each
 * call into the library, so that a crash or a hang can be named. */
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "library.h"
#include "stack.h"

/* Signatures may vary in size, and a KEM may fail at times, so many tries are made if quick. */
enum { MOST_TRIES = 200, LEAST_TRIES = 3, TRYING_CLOCKS = CLOCKS_PER_SEC / 4 };

enum { MESSAGE_BYTES = 130 }; /* as in a CertificateVerify */

static struct library library;
static unsigned char public_key[MAX_PUBLIC_BYTES];
static unsigned char secret_key[MAX_SECRET_BYTES];
static unsigned char signature[MAX_PUBLIC_BYTES];
static unsigned char message[MESSAGE_BYTES];
static unsigned char ciphertext[MAX_PUBLIC_BYTES];
static unsigned char sent[MAX_SHARED_BYTES];
static unsigned char received[MAX_SHARED_BYTES];
static int findings;

/* An output ends at the last byte that the library writes. A byte that it writes is missed only if
 * it equals the fill in all four tries. The last try is in zeroed memory, as in the provider. */
static const unsigned char FILLS[] = {0xA5, 0x5A, 0xFF, 0x00};

__attribute__((format(printf, 1, 2))) static void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vdprintf(findings, format, arguments);
    va_end(arguments);
}

static _Noreturn void refuse(const char *fault)
{
    say("fault %s\n", fault);
    _exit(EXIT_FAILURE);
}

static void widen(size_t *extent, const unsigned char *bytes, size_t room, unsigned char fill)
{
    enum { BLOCK = 4096 };
    unsigned char untouched[BLOCK];
    memset(untouched, fill, BLOCK);
    while (room >= BLOCK && memcmp(bytes + room - BLOCK, untouched, BLOCK) == 0)
        room -= BLOCK;
    while (room > 0 && bytes[room - 1] == fill)
        room--;
    if (room > *extent)
        *extent = room;
}

static bool tries_again(int tries, clock_t start)
{
    return tries < LEAST_TRIES || (tries < MOST_TRIES && clock() - start < TRYING_CLOCKS);
}

static void learn_keys(void)
{
    size_t public_size = 0;
    size_t secret_size = 0;
    for (size_t i = 0; i < sizeof FILLS; i++) {
        memset(public_key, FILLS[i], sizeof public_key);
        memset(secret_key, FILLS[i], sizeof secret_key);
        say("step %s\n", library_keypair_name(&library));
        if (!library_call(
                &(struct call){&library, KEYPAIR, .out = public_key, .secret_out = secret_key}))
            refuse(library.is_kem ? "crypto_kem_keypair returns an error"
                                  : "crypto_sign_keypair returns an error");
        widen(&public_size, public_key, sizeof public_key, FILLS[i]);
        widen(&secret_size, secret_key, sizeof secret_key, FILLS[i]);
    }
    if (public_size == 0 || secret_size == 0)
        refuse(library.is_kem ? "crypto_kem_keypair leaves a key empty"
                              : "crypto_sign_keypair leaves a key empty");
    say("public_key %zu\nsecret_key %zu\n", public_size, secret_size);
}

static void learn_signatures(void)
{
    size_t largest = 0;
    size_t before = 0;
    size_t after = 0;
    bool varies = false;
    bool same_before = true;
    bool same_after = true;
    const clock_t start = clock();
    say("step crypto_sign\n");
    for (int i = 0; tries_again(i, start); i++) {
        struct call call = {
            &library,         SIGN, .out = signature, .in = message, .in_size = sizeof message,
            .key = secret_key};
        randombytes(message, sizeof message);
        if (!library_call(&call))
            refuse("crypto_sign returns an error");
        if (call.out_size <= sizeof message || call.out_size > sizeof signature)
            refuse("crypto_sign gives an impossible length");
        const unsigned char *found = memmem(signature, call.out_size, message, sizeof message);
        if (found == NULL)
            refuse("crypto_sign's output does not hold the message as it is, so TLS cannot send "
                   "the signature apart from it");
        const size_t size = call.out_size - sizeof message;
        const size_t place = (size_t)(found - signature);
        same_before &= i == 0 || place == before;
        same_after &= i == 0 || size - place == after;
        varies |= i > 0 && size != largest;
        before = place;
        after = size - place;
        largest = size > largest ? size : largest;
    }
    if (!same_before && !same_after)
        refuse("crypto_sign puts the message at no fixed distance from either end of its output");
    /* A few signatures of one size do not show that all have it. With the message last, counting
     * from the end is right either way. */
    library.margin_follows = after == 0 || !same_before;
    library.margin = library.margin_follows ? after : before;
    say("varies %d\n", varies);
    say("signature %zu\nmargin %zu\nmargin_follows %d\n", largest, library.margin,
        library.margin_follows);
}

static bool verifies(size_t size)
{
    return library_verify(&library, signature, size, message, sizeof message, public_key);
}

static void check_verification(void)
{
    size_t size = sizeof signature;
    if (!library_sign(&library, signature, &size, message, sizeof message, secret_key))
        refuse("crypto_sign does not work every time");
    say("step crypto_sign_open\n");
    if (!verifies(size))
        refuse("its signature does not verify: crypto_sign_open rejects what crypto_sign made");
    message[0] ^= 1;
    if (verifies(size))
        refuse("crypto_sign_open accepts a changed message");
    message[0] ^= 1;
    /* Any one byte may be padding, so one rejection in three is enough. */
    bool rejected = false;
    for (size_t quarter = 1; quarter <= 3 && !rejected; quarter++) {
        signature[size * quarter / 4] ^= 1;
        rejected = !verifies(size);
    }
    if (!rejected)
        refuse("crypto_sign_open accepts a changed signature");
}

static void encapsulate(size_t ciphertext_room, unsigned char fill)
{
    memset(ciphertext, fill, ciphertext_room);
    memset(sent, fill, sizeof sent);
    say("step crypto_kem_enc\n");
    if (!library_call(&(struct call){&library, ENCAPSULATE, .out = ciphertext, .secret_out = sent,
                                     .key = public_key}))
        refuse("crypto_kem_enc returns an error");
}

static bool decapsulates(unsigned char fill)
{
    memset(received, fill, sizeof received);
    say("step crypto_kem_dec\n");
    return library_call(&(struct call){&library, DECAPSULATE, .secret_out = received,
                                       .in = ciphertext, .key = secret_key});
}

/* Returns the ciphertext's size. The secret's is the most that either side writes. */
static size_t learn_exchange(void)
{
    size_t size = 0;
    size_t shared_size = 0;
    for (size_t i = 0; i < sizeof FILLS; i++) {
        encapsulate(sizeof ciphertext, FILLS[i]);
        widen(&size, ciphertext, sizeof ciphertext, FILLS[i]);
        widen(&shared_size, sent, sizeof sent, FILLS[i]);
        (void)decapsulates(FILLS[i]);
        widen(&shared_size, received, sizeof received, FILLS[i]);
    }
    if (size == 0 || shared_size == 0)
        refuse("crypto_kem_enc leaves the ciphertext or the secret empty");
    say("ciphertext %zu\nshared_secret %zu\n", size, shared_size);
    return size;
}

static void check_exchange(size_t size)
{
    const clock_t start = clock();
    for (int i = 0; tries_again(i, start); i++) {
        encapsulate(size, 0);
        if (!decapsulates(0))
            refuse("crypto_kem_dec rejects what crypto_kem_enc made");
        if (memcmp(sent, received, sizeof sent) != 0)
            refuse("its secrets disagree: crypto_kem_dec does not give crypto_kem_enc's");
    }
    /* A KEM may correct small errors, so all of the ciphertext changes. */
    for (size_t i = 0; i < size; i++)
        ciphertext[i] ^= (unsigned char)(1 + i % UCHAR_MAX);
    if (decapsulates(0) && memcmp(sent, received, sizeof sent) == 0)
        refuse("crypto_kem_dec gives the same secret for a changed ciphertext");
}

static void name_overflow(int number, siginfo_t *fault, void *context)
{
    (void)context;
    static const char OVERFLOW[] = "overflow 1\n";
    if (is_overflow(fault->si_addr) && write(findings, OVERFLOW, sizeof OVERFLOW - 1) < 0)
        _exit(EXIT_FAILURE);
    (void)raise(number);
}

static void do_nothing(void *unused)
{
    (void)unused;
}

static void watch_the_stack(void)
{
    static char spare[1 << 16];
    const struct sigaction action = {.sa_sigaction = name_overflow,
                                     .sa_flags = (int)(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND)};
    sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
    sigaction(SIGSEGV, &action, NULL);
    if (!call_on_large_stack(do_nothing, NULL))
        refuse("there is no room for its stack: it takes 2 GiB of address space, see `ulimit -v`");
}

int main(int argc, char **argv)
{
    char fault[LIBRARY_FAULT_BYTES];
    /* What the library prints is kept apart, to be counted. */
    findings = dup(STDOUT_FILENO);
    dup2(memfd_create("printed", 0), STDOUT_FILENO);
    if (argc != 2)
        refuse("usage: crosstls-examine LIBRARY");
    watch_the_stack();
    say("step its start-up code\n");
    if (!library_load(&library, argv[1], fault))
        refuse(fault);
    learn_keys();
    if (library.is_kem) {
        check_exchange(learn_exchange());
    } else {
        learn_signatures();
        check_verification();
    }
    if (fflush(stdout) != 0 || lseek(STDOUT_FILENO, 0, SEEK_CUR) > 0)
        refuse("it prints to standard output, where the probe reports; remove the printing");
    say("works 1\n");
    return EXIT_SUCCESS;
}
