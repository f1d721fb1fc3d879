#include "library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Some libraries work in the whole of their largest signature before they know the real size. */
enum { SCRATCH_BYTES = 4096 };

static void *find(void *handle, const char *symbol, char fault[LIBRARY_FAULT_BYTES])
{
    void *address = dlsym(handle, symbol);
    const size_t used = strlen(fault);
    if (address == NULL)
        (void)snprintf(fault + used, LIBRARY_FAULT_BYTES - used, "%s %s",
                       used == 0 ? "it does not export" : ",", symbol);
    return address;
}

bool library_load(struct library *library, const char *path, char fault[LIBRARY_FAULT_BYTES])
{
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (handle == NULL) {
        (void)snprintf(fault, LIBRARY_FAULT_BYTES, "it does not load: %s", dlerror());
        return false;
    }
    fault[0] = '\0';
    library->keypair = find(handle, "crypto_sign_keypair", fault);
    library->sign = find(handle, "crypto_sign", fault);
    library->open = find(handle, "crypto_sign_open", fault);
    return fault[0] == '\0';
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
    unsigned long long total = 0;
    bool done = wrapped != NULL &&
                library->sign(wrapped, &total, message, message_size, secret_key) == 0 &&
                total >= message_size + library->margin && total - message_size <= *size;
    if (done) {
        *size = total - message_size;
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
    unsigned char *opened = wrapped + total;
    unsigned long long opened_size = 0;
    const bool verified = library->open(opened, &opened_size, wrapped, total, public_key) == 0 &&
                          opened_size == message_size && memcmp(opened, message, message_size) == 0;
    free(wrapped);
    return verified;
}
