#include "library.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "stack.h"

/* Some libraries work in the whole of their largest signature before they know the real size. */
enum { SCRATCH_BYTES = 4096 };

/* NIST's API leaves this function to the caller. A library that brings its own runs that. */
__attribute__((visibility("default"))) int randombytes(unsigned char *bytes,
                                                       unsigned long long size)
{
    while (size > 0) {
        const ssize_t got = getrandom(bytes, size, 0);
        if (got < 0 && errno != EINTR)
            abort(); /* Callers seldom look at the result. */
        if (got > 0) {
            bytes += got;
            size -= (size_t)got;
        }
    }
    return 0;
}

static void *find(void *handle, const char *symbol, char fault[LIBRARY_FAULT_BYTES])
{
    void *address = dlsym(handle, symbol);
    const size_t used = strlen(fault);
    if (address == NULL)
        (void)snprintf(fault + used, LIBRARY_FAULT_BYTES - used, "%s %s",
                       used == 0 ? "it does not export" : ",", symbol);
    return address;
}

/* NIST's test generator gives everyone the same keys until it is seeded. */
static void seed_own_generator(void *handle)
{
    void (*seed)(unsigned char *entropy, unsigned char *personal, int bits) =
        dlsym(handle, "randombytes_init");
    unsigned char entropy[48];
    randombytes(entropy, sizeof entropy);
    if (seed != NULL)
        seed(entropy, NULL, 256);
    explicit_bzero(entropy, sizeof entropy);
}

const char *library_keypair_name(const struct library *library)
{
    return library->is_kem ? "crypto_kem_keypair" : "crypto_sign_keypair";
}

bool library_load(struct library *library, const char *path, char fault[LIBRARY_FAULT_BYTES])
{
    /* Without RTLD_DEEPBIND, the library's own SHA256 would give way to libcrypto's. */
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
    if (handle == NULL) {
        (void)snprintf(fault, LIBRARY_FAULT_BYTES, "it does not load: %s", dlerror());
        return false;
    }
    fault[0] = '\0';
    library->is_kem =
        dlsym(handle, "crypto_sign") == NULL &&
        (dlsym(handle, "crypto_kem_keypair") != NULL || dlsym(handle, "crypto_kem_enc") != NULL);
    library->keypair = find(handle, library_keypair_name(library), fault);
    if (library->is_kem) {
        library->encapsulate = find(handle, "crypto_kem_enc", fault);
        library->decapsulate = find(handle, "crypto_kem_dec", fault);
    } else {
        library->sign = find(handle, "crypto_sign", fault);
        library->open = find(handle, "crypto_sign_open", fault);
        if (library->keypair == NULL && library->sign == NULL) {
            const size_t used = strlen(fault);
            (void)snprintf(fault + used, LIBRARY_FAULT_BYTES - used,
                           ", nor a KEM's crypto_kem_keypair, crypto_kem_enc, crypto_kem_dec");
        }
    }
    seed_own_generator(handle);
    return fault[0] == '\0';
}

static void enter_library(void *argument)
{
    struct call *call = argument;
    const struct library *library = call->library;
    switch (call->function) {
    case KEYPAIR:
        call->status = library->keypair(call->out, call->secret_out);
        break;
    case SIGN:
    case OPEN:
        call->status = (call->function == SIGN ? library->sign : library->open)(
            call->out, &call->out_size, call->in, call->in_size, call->key);
        break;
    case ENCAPSULATE:
        call->status = library->encapsulate(call->out, call->secret_out, call->key);
        break;
    case DECAPSULATE:
        call->status = library->decapsulate(call->secret_out, call->in, call->key);
        break;
    }
}

bool library_call(struct call *call)
{
    return call_on_large_stack(enter_library, call) && call->status == 0;
}

static size_t bytes_before_message(const struct library *library, size_t signature_size)
{
    return library->margin_follows ? signature_size - library->margin : library->margin;
}

bool library_sign(const struct library *library, unsigned char *signature, size_t *size,
                  const unsigned char *message, size_t message_size,
                  const unsigned char *secret_key)
{
    unsigned char *wrapped = malloc(message_size + 2 * *size + SCRATCH_BYTES);
    struct call call = {
        library, SIGN, .out = wrapped, .in = message, .in_size = message_size, .key = secret_key};
    bool done = wrapped != NULL && library_call(&call) &&
                call.out_size >= message_size + library->margin &&
                call.out_size - message_size <= *size;
    if (done) {
        *size = call.out_size - message_size;
        const size_t before = bytes_before_message(library, *size);
        memcpy(signature, wrapped, before);
        memcpy(signature + before, wrapped + before + message_size, *size - before);
        done = memcmp(wrapped + before, message, message_size) == 0;
    }
    free(wrapped);
    return done;
}

bool library_verify(const struct library *library, const unsigned char *signature, size_t size,
                    const unsigned char *message, size_t message_size,
                    const unsigned char *public_key)
{
    const size_t total = size + message_size;
    unsigned char *wrapped = size >= library->margin ? malloc(2 * total + SCRATCH_BYTES) : NULL;
    if (wrapped == NULL)
        return false;
    const size_t before = bytes_before_message(library, size);
    memcpy(wrapped, signature, before);
    memcpy(wrapped + before, message, message_size);
    memcpy(wrapped + before + message_size, signature + before, size - before);
    struct call call = {
        library, OPEN, .out = wrapped + total, .in = wrapped, .in_size = total, .key = public_key};
    const bool verified = library_call(&call) && call.out_size == message_size &&
                          memcmp(call.out, message, message_size) == 0;
    free(wrapped);
    return verified;
}
