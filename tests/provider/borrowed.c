/* provider-borrowed CHECK ALGORITHM...: what the provider adds to code that it borrows.
 *
 *   residue     Making and using a key leaves nothing on the stack, nor in what the module frees.
 *   encodings   Nothing near a signature verifies: no other length, and no changed bit.
 *   bare-lms    The files `key`, `message` and `signature` verify as "LMS", made from parameters.
 */
#include <dlfcn.h>
#include <malloc.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))

enum {
    STACK_BYTES = 6 << 20,
    PAINT = 0x5a,
    ABOVE_LIBOQS_BYTES = 6 << 10, /* the frames of OpenSSL and of the provider */
    STRAY_BYTES = 64,             /* the wiping call's own return address */
    ROOM_BYTES = 1 << 17,
    EVERY_BIT_UP_TO_BYTES = 700,
    EDGE_BYTES = 12,
};

static const char *algorithm;
static const uint8_t message[] = "A message";
static uint8_t output[ROOM_BYTES];
static size_t output_bytes;
static EVP_PKEY *key;

static _Noreturn void fail(int line, const char *condition)
{
    (void)fprintf(stderr, "%s: line %d: %s\n", algorithm, line, condition);
    ERR_print_errors_fp(stderr);
    _Exit(EXIT_FAILURE);
}

static void generate(void)
{
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, algorithm, NULL);

    EVP_PKEY_free(key);
    key = NULL;
    CHECK(EVP_PKEY_keygen_init(context) == 1 && EVP_PKEY_keygen(context, &key) == 1);
    EVP_PKEY_CTX_free(context);
}

static void sign(void)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();

    output_bytes = sizeof output;
    CHECK(EVP_DigestSignInit_ex(context, NULL, NULL, NULL, NULL, key, NULL) == 1);
    CHECK(EVP_DigestSign(context, output, &output_bytes, message, sizeof message) == 1);
    EVP_MD_CTX_free(context);
}

static bool verifies(size_t length, const uint8_t *text, size_t text_bytes)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();

    CHECK(EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL, NULL, key, NULL) == 1);

    bool valid = EVP_DigestVerify(context, output, length, text, text_bytes) == 1;
    EVP_MD_CTX_free(context);
    ERR_clear_error();
    return valid;
}

static void exchange(bool receives)
{
    static uint8_t secret[64];
    size_t secret_bytes = sizeof secret;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);

    if (receives) {
        CHECK(EVP_PKEY_decapsulate_init(context, NULL) == 1);
        CHECK(EVP_PKEY_decapsulate(context, secret, &secret_bytes, output, output_bytes) == 1);
    } else {
        output_bytes = sizeof output;
        CHECK(EVP_PKEY_encapsulate_init(context, NULL) == 1);
        CHECK(EVP_PKEY_encapsulate(context, output, &output_bytes, secret, &secret_bytes) == 1);
    }
    EVP_PKEY_CTX_free(context);
}

static void encapsulate(void)
{
    exchange(false);
}

static void decapsulate(void)
{
    exchange(true);
}

/* Residue */

static bool watches_heap;
static size_t unwiped_blocks;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
 */
void __libc_free(void *memory);

/* What OpenSSL frees for the provider goes past the watch, which is for liboqs. */
static void free_for_openssl(void *memory, const char *file, int line)
{
    (void)file, (void)line;
    __libc_free(memory);
}

void free(void *memory)
{
    Dl_info caller;

    if (watches_heap && memory != NULL && dladdr(__builtin_return_address(0), &caller) != 0 &&
        strstr(caller.dli_fname, "cross.so") != NULL) {
        const uint8_t *block = memory;

        unwiped_blocks +=
            block[0] != 0 || memcmp(block, block + 1, malloc_usable_size(memory) - 1) != 0;
    }
    __libc_free(memory);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-inconsistent-declaration-parameter-name)
 */

static void *allocate(size_t length, const char *file, int line)
{
    (void)file, (void)line;
    return malloc(length);
}

static void *reallocate(void *memory, size_t length, const char *file, int line)
{
    (void)file, (void)line;
    return realloc(memory, length);
}

static uint8_t stack[STACK_BYTES] __attribute__((aligned(4096)));

/* The first run binds symbols and fills caches, which takes stack of its own. */
static void *run_and_search(void *opaque)
{
    void (*const *operation)(void) = opaque;
    size_t depth = (size_t)((uint8_t *)__builtin_frame_address(0) - stack) - ABOVE_LIBOQS_BYTES;
    size_t left = 0;

    (*operation)();
    memset(stack, PAINT, depth);
    watches_heap = true;
    (*operation)();
    watches_heap = false;
    for (size_t index = 0; index < depth; index++)
        left += stack[index] != PAINT && stack[index] != 0;
    CHECK(left <= STRAY_BYTES);
    CHECK(unwiped_blocks == 0);
    return NULL;
}

static void leaves_nothing(void (*operation)(void))
{
    pthread_attr_t attributes;
    pthread_t thread;

    CHECK(pthread_attr_init(&attributes) == 0 &&
          pthread_attr_setstack(&attributes, stack, sizeof stack) == 0 &&
          pthread_create(&thread, &attributes, run_and_search, (void *)&operation) == 0 &&
          pthread_join(thread, NULL) == 0);
}

static void residue(void)
{
    leaves_nothing(generate);
    if (EVP_PKEY_can_sign(key)) {
        leaves_nothing(sign);
    } else {
        leaves_nothing(encapsulate);
        leaves_nothing(decapsulate);
    }
}

/* Encodings */

static bool verifies_with(size_t length)
{
    return verifies(length, message, sizeof message);
}

static void encodings(void)
{
    generate();
    sign();
    memset(output + output_bytes, 0, sizeof output - output_bytes);
    CHECK(verifies_with(output_bytes));

    /* Padded Falcon has up to 30 bytes to strip, and the other may grow to its length. */
    for (size_t length = output_bytes - 40; length <= output_bytes + 40; length++)
        CHECK(length == output_bytes || !verifies_with(length));
    for (size_t bit = 0; bit < 8 * output_bytes; bit++) {
        size_t at = bit / 8;

        if (output_bytes > EVERY_BIT_UP_TO_BYTES && at >= EDGE_BYTES &&
            at < output_bytes - EDGE_BYTES)
            continue;
        output[at] ^= 1U << bit % 8;
        CHECK(!verifies_with(output_bytes));
        output[at] ^= 1U << bit % 8;
    }
}

/* LMS */

static size_t read_file(const char *name, uint8_t out[ROOM_BYTES])
{
    FILE *file = fopen(name, "rb");

    CHECK(file != NULL);

    size_t length = fread(out, 1, ROOM_BYTES, file);
    (void)fclose(file);
    return length;
}

static void bare_lms(void)
{
    static uint8_t text[ROOM_BYTES];

    key = EVP_PKEY_new_raw_public_key_ex(NULL, algorithm, NULL, text, read_file("key", text));
    CHECK(key != NULL);

    size_t length = read_file("signature", output);
    size_t text_bytes = read_file("message", text);
    CHECK(verifies(length, text, text_bytes) && !verifies(length, text, text_bytes - 1));
}

int main(int count, char **words)
{
    CHECK(count > 2);
    CHECK(CRYPTO_set_mem_functions(allocate, reallocate, free_for_openssl));
    for (int index = 2; index < count; index++) {
        algorithm = words[index];
        if (strcmp(words[1], "residue") == 0)
            residue();
        else if (strcmp(words[1], "encodings") == 0)
            encodings();
        else
            bare_lms();
    }
    EVP_PKEY_free(key);
    return EXIT_SUCCESS;
}
